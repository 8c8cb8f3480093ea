"""How far a file may depart from a rule and still be said to follow it.

Real files have missing rows and typing slips, so few rules hold in every row. Each rule of the
reader is exact, or allows for them in one of the three ways below. The cells that break a rule are
then refused by their place.
"""

import numpy as np

from ..common.arrays import Mask

# A pattern counts once scores would show it by chance less than once in exp(EVIDENCE) tries.
EVIDENCE = 10
# Where that chance is not known, a pattern needs this many cases, or any small file would show one.
ENOUGH_CASES = 8
# Absences and spoilt servings take up to a tenth of an ordinary study.
NEARLY_ALL = 0.9
# Typing slips are rarer. One of ten products that is served twice in each session is no slip.
SLIPS = 0.02


def most(cases: Mask) -> bool:
    """Whether more than half of the cases hold."""
    return bool(2 * np.count_nonzero(cases) > len(cases))


def nearly_all(cases: Mask) -> bool:
    """Whether there are cases, and they hold but for what absences explain."""
    return bool(np.count_nonzero(cases) >= NEARLY_ALL * len(cases) > 0)


def are_slips(exceptions: int, cases: int) -> bool:
    """Whether so few exceptions may be typing slips."""
    return bool(exceptions <= SLIPS * cases)
