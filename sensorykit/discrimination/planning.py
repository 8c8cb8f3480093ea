"""Exact power and panel size for a discrimination test in which each assessor makes one trial."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from pandas import DataFrame, Index, concat  # here `pd` is the proportion of discriminators
from scipy.special import betaincinv

from ..common.arrays import Array
from ..errors import DataError, require_count, require_probability
from ..study.wishes import Wish
from . import binomial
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
    """Compute the exact power of a discrimination test, for a difference or for similarity.

    Parameters
    ----------
    assessors : int or list of int
        The sample sizes. Each assessor makes one trial of a product.
    protocol : str or list of str
        "triangle", "tetrad", "duo-trio", "2-afc" or "3-afc". By default all five.
    dprime, pd : float, optional
        The true difference, as a d-prime or as a proportion of discriminators. By default it is a
        d-prime of 1, and with a `margin` it is 0.
    margin : float or str, optional
        For a similarity test, the largest difference that does not matter: a d-prime, or a
        proportion of discriminators such as "30%".
    products : int
        How many test products divide `alpha`. For a difference the power is then a lower bound.
    alpha : float
        The significance level.

    Returns
    -------
    pandas.DataFrame
        Indexed by protocol and assessors: power, from 0 to 1; and critical, the fewest correct
        answers that show a difference or the most that show similarity, missing if none would.

    See Also
    --------
    panel_size : The sample size for a given power.

    Notes
    -----
    Replicates count in full towards finding a difference if the assessors are alike, and for less
    towards similarity.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.power.discrimination(40, "tetrad", dprime=1).round(3).values.tolist()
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
    """Find the sample size of a discrimination test: how many assessors it needs.

    Parameters
    ----------
    protocol : str or list of str
        "triangle", "tetrad", "duo-trio", "2-afc" or "3-afc". By default all five.
    dprime, pd : float, optional
        The true difference, as a d-prime or as a proportion of discriminators. By default it is a
        d-prime of 1, and with a `margin` it is 0.
    margin : float or str, optional
        For a similarity test, the largest difference that does not matter: a d-prime, or a
        proportion of discriminators such as "30%".
    power : float
        The chance of success that is wanted.
    products : int
        How many test products divide `alpha`. For a difference the power is then a lower bound.
    alpha : float
        The significance level.

    Returns
    -------
    pandas.DataFrame
        Indexed by protocol. assessors is the smallest panel that reaches `power`, and critical and
        power are that panel's. stable is the size from which every panel does. A row is missing
        where that takes over 12,800 assessors.

    See Also
    --------
    discrimination : The power of given sample sizes.

    Notes
    -----
    Exact power rises in a sawtooth, so a panel slightly larger than assessors can fall short.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.power.panel_size(["triangle", "tetrad"], dprime=1)["stable"].tolist()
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
    needed = binomial.critical(trials, GUESSING[protocol], alpha)
    pc = betaincinv(needed, trials - needed + 1, power) if needed <= trials else 1
    return float(inverse_psychometric(pc, protocol))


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
    """A one-sided binomial test that the proportion correct is `null`, when it is `truth`."""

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
        needed = binomial.critical(trials, null, self.alpha)
        critical = trials - needed if self.similarity else needed
        possible = needed <= trials
        power = np.where(possible, binomial.at_least(needed, trials, truth), 0)
        return power, np.where(possible, critical, np.nan)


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
        raise DataError(f"pd is a proportion from 0 to 1, such as 0.3 for 30%; got {pd}.")
    if dprime is None:
        dprime = 1.0 if margin is None else 0.0
    if np.ndim(dprime) or np.isnan(dprime):
        raise DataError(f"dprime takes one number; got {dprime!r}.")
    standard = None if margin is None else Wish.parse(("similar", margin), "the plan")
    tests = {}
    for name in map(known, [protocol] if isinstance(protocol, str) else protocol):
        truth = psychometric(dprime, name) if pd is None else pc_from_pd(pd, name)
        null = GUESSING[name] if standard is None else margin_pc(standard, name)
        tests[name] = _Test(null, float(truth), alpha / products, standard is not None)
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
