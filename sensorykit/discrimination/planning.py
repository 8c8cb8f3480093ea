"""Exact power and panel size for a difference test in which each assessor makes one trial."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from pandas import DataFrame, Index, concat  # here `pd` is the share who can tell
from scipy.special import betaincinv
from scipy.stats import binom

from ..common.arrays import Array
from ..errors import DataError, require_count, require_probability
from ..study.wishes import Wish
from .products import margin_pc
from .protocols import GUESSING, inverse_psychometric, known, pc_from_pd, psychometric

LARGEST_PANEL = 25_600
Protocols = str | Iterable[str]


def discrimination(
    assessors: int | Iterable[int] = range(5, 101),
    protocol: Protocols = tuple(GUESSING),
    *,
    dprime: float | None = None,
    pd: float | None = None,
    margin: float | str | None = None,
    products: int = 1,
    alpha: float = 0.05,
) -> DataFrame:
    """The exact chance that a difference test shows a difference, or with a `margin`, similarity.

    Parameters
    ----------
    assessors
        Each makes one trial of a product. Replicates count in full towards finding a difference if
        the assessors are alike, and for less towards similarity.
    dprime, pd
        The true difference, as a d-prime or as the share who can tell. By default a d-prime of 1,
        and with a `margin` 0.
    margin
        The largest difference that does not matter: a d-prime, or a pd such as "30%".
    products
        How many test products share `alpha`. For a difference the power is then a lower bound.

    Returns
    -------
    Index (protocol, assessors). `power`, from 0 to 1, and `critical`: the fewest right answers that
    show a difference, or the most that show similarity. It is missing if no number would.

    Examples
    --------
    >>> discrimination(40, "tetrad", dprime=1).round(3).values.tolist()
    [[0.653, 19]]
    """
    sizes = np.array(sizes_to_plan(assessors, "assessors", 1))
    tables = {}
    for name, test in _tests(protocol, dprime, pd, margin, products, alpha).items():
        power, critical = test.at(sizes)
        tables[name] = DataFrame({"power": power, "critical": critical}, Index(sizes))
    return concat(tables, names=["protocol", "assessors"]).astype({"critical": "Int64"})


def panel_size(
    protocol: Protocols = tuple(GUESSING),
    *,
    dprime: float | None = None,
    pd: float | None = None,
    margin: float | str | None = None,
    power: float = 0.8,
    products: int = 1,
    alpha: float = 0.05,
) -> DataFrame:
    """How many assessors a difference test needs. The settings are those of `discrimination`.

    Returns
    -------
    Index protocol. `assessors` is the smallest panel that reaches `power`, with its own `power` and
    `critical` count. Exact power rises in a sawtooth, so a slightly larger panel can fall short:
    from `stable` on, none does. A row is missing where that takes over 12,800 assessors.

    Examples
    --------
    >>> panel_size(["triangle", "tetrad"], dprime=1)["stable"].tolist()
    [220, 65]
    """
    require_probability(power, "power")
    tests = _tests(protocol, dprime, pd, margin, products, alpha)
    if not all(test.should_succeed for test in tests.values()):
        wanted = "above 0" if margin is None else "smaller than the margin"
        raise DataError(f"No panel is large enough. The true difference must be {wanted}.")
    rows = [_smallest_panel(test, power) for test in tests.values()]
    columns = ["assessors", "stable", "critical", "power"]
    table = DataFrame(rows, Index(list(tests), name="protocol"), columns)
    return table.astype(dict.fromkeys(columns[:3], "Int64"))


def detectable(trials: int, protocol: str, *, alpha: float = 0.05, power: float = 0.8) -> float:
    """The d-prime that this many trials find with this `power`: inf if they are too few for any.

    >>> round(detectable(220, "triangle"), 1)
    1.0
    """
    needed = binom.isf(alpha, trials, GUESSING[protocol]) + 1
    share = betaincinv(needed, trials - needed + 1, power) if needed <= trials else 1
    return float(inverse_psychometric(share, protocol))


def sizes_to_plan(given: int | Iterable[int], what: str, least: int) -> list[int]:
    """One number or several, checked and in order."""
    sizes = list(given) if isinstance(given, Iterable) else [given]
    if not sizes:
        raise DataError(f"Give at least one number of {what}.")
    for size in sizes:
        require_count(size, f"Each number of {what}", least)
    return sorted({int(size) for size in sizes})


@dataclass(frozen=True)
class _Test:
    """A one-sided binomial test of the share right being `null`, when in fact it is `truth`."""

    null: float
    truth: float
    alpha: float
    similarity: bool

    @property
    def should_succeed(self) -> bool:
        return self.truth < self.null if self.similarity else self.truth > self.null

    def at(self, trials: Array) -> tuple[Array, Array]:
        """The power and the critical number right."""
        # Similarity is shown by many wrong answers, as a difference is by many right ones.
        null, truth = (1 - p if self.similarity else p for p in (self.null, self.truth))
        needed = binom.isf(self.alpha, trials, null) + 1
        critical = trials - needed if self.similarity else needed
        return binom.sf(needed - 1, trials, truth), np.where(needed > trials, np.nan, critical)


def _tests(
    protocol: Protocols,
    dprime: float | None,
    pd: float | None,
    margin: float | str | None,
    products: int,
    alpha: float,
) -> dict[str, _Test]:
    require_probability(alpha)
    require_count(products, "products")
    if dprime is not None and pd is not None:
        raise DataError("Give the true difference as dprime or as pd, and not both.")
    if pd is not None and not 0 <= pd <= 1:
        raise DataError(f"pd is a share from 0 to 1, such as 0.3 for 30%; got {pd}.")
    if dprime is None:
        dprime = 1.0 if margin is None else 0.0
    if np.ndim(dprime) or np.isnan(dprime):
        raise DataError(f"dprime takes one number; got {dprime!r}.")
    wish = None if margin is None else Wish.parse(("similar", margin), "the plan")
    tests = {}
    for name in map(known, [protocol] if isinstance(protocol, str) else protocol):
        truth = psychometric(dprime, name) if pd is None else pc_from_pd(pd, name)
        null = GUESSING[name] if wish is None else margin_pc(wish, name)
        tests[name] = _Test(null, float(truth), alpha / products, wish is not None)
    if not tests:
        raise DataError("Give at least one protocol, such as 'triangle'.")
    return tests


def _smallest_panel(test: _Test, target: float) -> list[float]:
    """Look further until the power has stayed on target while the panel doubled."""
    largest = 100
    while largest <= LARGEST_PANEL:
        power, critical = test.at(np.arange(1.0, largest + 1))
        stable = np.flatnonzero(power < target).max(initial=-1) + 2
        if stable <= largest / 2:
            first = int(np.argmax(power >= target))
            return [first + 1, stable, critical[first], power[first]]
        largest *= 4
    return [np.nan] * 4
