"""Products that combine the levels of factors, such as three fibres at two doses."""

from collections.abc import Mapping, Sequence
from itertools import combinations, compress
from math import prod

import numpy as np

from ..common.arrays import Mask, group_ids, linked

Factors = Mapping[str, Sequence[str]]  # each factor's level for each product
MOST_FACTORS = 3


def crossed(factors: Factors) -> dict[str, tuple[str, ...]]:
    """The factors that vary, if two or three make a factorial, with or without a control."""
    varied = {name: tuple(levels) for name, levels in factors.items() if len(set(levels)) > 1}
    if not 2 <= len(varied) <= MOST_FACTORS:
        return {}
    return varied if _is_factorial(varied) or outside_factorial(varied).any() else {}


def outside_factorial(factors: Factors) -> Mask:
    """For each product, whether it stands beside a factorial of the others, as a control may.

    Such a product has levels of two factors that the factorial never has, so the effect of one of
    them cannot be separated from that of the other.

    >>> outside_factorial({"Fibre": "-aabb", "Dose": "01212"}).tolist()
    [True, False, False, False, False]
    """
    codes = [group_ids(np.array(list(levels))) for levels in factors.values()]
    outside = np.zeros(len(codes[0]), dtype=bool)
    for first, second in combinations(codes, 2):
        group = linked(first, second)
        outside |= group != np.bincount(group).argmax()
    rest = {name: list(compress(levels, ~outside)) for name, levels in factors.items()}
    return outside & (outside.mean() < 1 / 2 and _is_factorial(rest))


def factor_sets(factors: Factors) -> list[tuple[str, ...]]:
    """The terms of a factorial: each factor, then each two, then each three."""
    return [names for size in range(MOST_FACTORS) for names in combinations(factors, size + 1)]


def _is_factorial(factors: Factors) -> bool:
    """Whether every factor varies, and most combinations of their levels are products."""
    sizes = [len(set(levels)) for levels in factors.values()]
    products = len(next(iter(factors.values())))
    return min(sizes) > 1 and products > prod(sizes) / 2
