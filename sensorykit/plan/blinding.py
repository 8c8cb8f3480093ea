"""Three-digit blinding codes."""

import numpy as np

from ..common.arrays import Codes
from ..errors import DataError


def is_easy(code: int) -> bool:
    """Whether a code is easy to remember, and so could be preferred or recognised.

    >>> [code for code in (111, 121, 123, 246, 500, 750, 482) if not is_easy(code)]
    [482]
    """
    first, second, third = map(int, str(code))
    repeats_a_digit = len({first, second, third}) < 3
    is_a_run = second - first == third - second
    return repeats_a_digit or is_a_run or third == 0


CODES = np.array([code for code in range(100, 1000) if not is_easy(code)])


def draw_codes(shape: tuple[int, ...], rng: np.random.Generator) -> Codes:
    """An array of codes, all different."""
    needed = int(np.prod(shape))
    if needed > len(CODES):
        raise DataError(
            f"This plan needs {needed:,} three-digit codes, and there are {len(CODES)} that are "
            "hard to remember. Plan fewer products or replicates at a time."
        )
    return rng.choice(CODES, shape, replace=False)
