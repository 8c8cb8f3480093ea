"""Panel reports: the sentences that they are made of, and writing one from a study or notebook."""

from typing import TYPE_CHECKING

from ..lazy import loader

if TYPE_CHECKING:
    from . import discrimination, paired, parts, profile  # noqa: F401
    from .feedback import write_feedback  # noqa: F401
    from .parts import Summary, design_table, pages, software  # noqa: F401
    from .writing import Written, write  # noqa: F401

_MODULES = ["discrimination", "paired", "parts", "profile"]
_NAMES = {
    "feedback": ["write_feedback"],
    "key": ["show_key"],
    "parts": ["Summary", "design_table", "pages", "software"],
    "writing": ["Written", "write"],
}
__all__ = _MODULES + [name for names in _NAMES.values() for name in names]
__getattr__ = loader(__name__, _MODULES, _NAMES)
