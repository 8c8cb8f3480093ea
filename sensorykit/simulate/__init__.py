"""Simulated studies with a known truth, for teaching, planning and testing."""

from .choices import discrimination, paired
from .consumers import cata, consumer
from .orders import pairs, ranking
from .scores import profile

__all__ = ["cata", "consumer", "discrimination", "paired", "pairs", "profile", "ranking"]
