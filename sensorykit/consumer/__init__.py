"""Consumer tests: just-about-right (JAR) answers, and what goes with liking.

The liking score itself, and how often each CATA term is cited, are compared by `sk.profile`.
"""

from .advice import changes
from .cata import against_ideal, lifts
from .just_right import jar, penalties

__all__ = ["against_ideal", "changes", "jar", "lifts", "penalties"]
