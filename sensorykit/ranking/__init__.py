"""Rankings, and paired comparisons without a common control."""

from .results import pairwise, scale, verdicts, wins
from .studies import Pairs, Ranking

__all__ = ["Pairs", "Ranking", "pairwise", "scale", "verdicts", "wins"]
