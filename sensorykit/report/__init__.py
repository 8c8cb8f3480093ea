"""Panel reports: the sentences that they are made of, and writing one from a study or notebook."""

from . import paired, profile
from .parts import Summary, design_table, pages, software
from .writing import Written, write

__all__ = ["Summary", "Written", "design_table", "pages", "paired", "profile", "software", "write"]
