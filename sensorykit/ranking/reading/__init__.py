"""From a table to a `Ranking` or to `Pairs`. `sensorykit.read` calls these, by `kinds`."""

from .ranks import ranks
from .trials import pairs

__all__ = ["pairs", "ranks"]
