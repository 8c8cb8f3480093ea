"""What a planned panel could detect, and how large a discrimination panel must be."""

from collections.abc import Callable, Iterable
from math import ceil

import numpy as np

from .. import power, profile, ranking, simulate
from ..discrimination.planning import detectable
from ..errors import DataError
from ..kinds import kind_named
from ..messages import Text, message
from ..report.settings import Settings
from ..words import brief, number, percent, whole_percent
from .questions import HEDONIC_SCALE, Questions
from .servings import ARRANGEMENTS

ALPHA = Settings.alpha  # that of the study's report
# The sizes of difference that are tried in turn: as d-primes, and in SDs of a repeated score.
_SIZES = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4)
_N_STUDIES = 200
# Past this many assessors × replicates × products, simulating would take minutes.
_MOST_SIMULATED = 20_000


def panel_for(
    kind: str, n_products: int, target: float, dprime: float | None, margin: float | str | None
) -> int:
    """The smallest panel that reaches the power, as all larger ones do, and is balanced."""
    sizes = power.panel_size(kind, dprime=dprime, margin=margin, power=target, products=n_products)
    if sizes["stable"].isna().any():
        raise DataError(
            "That power would take over 12,800 assessors. Plan for a larger difference."
        )
    n_orders = len(ARRANGEMENTS[kind])
    return n_orders * ceil(sizes["stable"].iloc[0] / n_orders)


def sensitivity(
    questions: Questions,
    n_products: int,
    n_assessors: int,
    n_replicates: int,
    *,
    target: float,
    margin: float | str | None = None,
) -> Text:
    """A sentence on the smallest difference that this panel detects with the `target` power.

    `n_products` leaves out a control.
    """
    answers = kind_named(questions.kind).answers
    if answers == "right or wrong":
        return _discrimination(
            questions.kind, n_products, n_assessors, n_replicates, target, margin
        )
    if n_assessors < 2 or n_assessors * n_replicates * n_products > _MOST_SIMULATED:
        return message("The power was not simulated for a panel of this size.")
    panel = n_assessors, n_products, n_replicates
    if answers == "scores":
        return _scores(questions, *panel, target)
    if answers == "citations":
        return _citations(*panel, target)
    return _choices(questions.kind, *panel, target)


def _discrimination(
    kind: str,
    n_products: int,
    n_assessors: int,
    n_replicates: int,
    target: float,
    margin: float | str | None,
) -> Text:
    if margin is not None:
        table = power.discrimination(n_assessors, kind, margin=margin, products=n_products)
        return message(
            "If a product is identical to the control, the chance of demonstrating similarity is "
            "at least {power}.",
            power=whole_percent(table["power"].iloc[0]),
        )
    dprime = detectable(n_assessors * n_replicates, kind, alpha=ALPHA / n_products, power=target)
    if np.isinf(dprime):
        return _too_small()
    if n_replicates > 1:
        return message(
            "This panel detects a d′ of {dprime} with a power of {power}, if the assessors are "
            "equally sensitive.",
            dprime=number(dprime),
            power=percent(target),
        )
    return message(
        "This panel detects a d′ of {dprime} with a power of {power}.",
        dprime=number(dprime),
        power=percent(target),
    )


def _scores(
    questions: Questions, n_assessors: int, n_products: int, n_replicates: int, target: float
) -> Text:
    """Typical SDs: a tenth of the scale for a trained panel's error, and more for consumers."""
    if questions.liking or not questions.attributes:
        (low, high), error, interaction = HEDONIC_SCALE, 1.0, 1.0
    else:
        low, high = questions.scale
        error, interaction = (high - low) / 10, (high - low) / 20

    def power_at(difference: float) -> float:
        table = power.profile(
            n_assessors,
            n_replicates,
            products=n_products,
            difference=difference,
            error=error,
            disagreement=interaction,
            n_studies=_N_STUDIES,
            n_jobs=1,
        )
        return float(table["power"].iloc[0])

    reached = _first_to_reach(target, power_at, [size * error for size in _SIZES])
    if reached is None:
        return _too_small()
    return message(
        "This panel detects a difference of {difference} between the highest and the lowest "
        "product, on the scale from {low} to {high}, with a power of about {power}. That assumes "
        "an SD of {error} for repeated scores, and of {interaction} for the assessor × product "
        "interaction.",
        difference=brief(reached[0]),
        low=brief(low),
        high=brief(high),
        power=whole_percent(reached[1]),
        error=brief(error),
        interaction=brief(interaction),
    )


def _citations(n_assessors: int, n_products: int, n_replicates: int, target: float) -> Text:
    def power_at(difference: float) -> float:
        citation = 0.5 + difference * _one_high_one_low(n_products)
        study = simulate.cata(
            n_assessors, n_products, n_replicates, attributes=_N_STUDIES, citation=citation
        )
        test = profile.permutation_test(study, methods="raw", n_resamples=199, rng=0)
        return float((test.table["p_value"] <= ALPHA).mean())

    reached = _first_to_reach(target, power_at, np.arange(1, 9) / 10)
    if reached is None:
        return _too_small()
    return message(
        "This panel detects citation frequencies of {low} for one product and {high} for another "
        "with a power of about {power}.",
        low=percent(0.5 - reached[0] / 2),
        high=percent(0.5 + reached[0] / 2),
        power=whole_percent(reached[1]),
    )


def _choices(
    kind: str, n_assessors: int, n_products: int, n_replicates: int, target: float
) -> Text:
    def against_control(dprime: float) -> float:
        # Holm's adjustment is never stricter than sharing alpha equally between the products.
        alpha = max(ALPHA / n_products, power.SMALLEST_ALPHA)
        table = power.paired(
            n_assessors, n_replicates, dprime=dprime, alpha=alpha, n_studies=_N_STUDIES, n_jobs=1
        )
        return float(table["power"].iloc[0])

    def among_products(dprime: float) -> float:
        study = kind_named(kind).load("simulator")(
            n_assessors,
            n_products,
            n_replicates,
            attributes=_N_STUDIES,
            dprime=dprime * _one_high_one_low(n_products),
        )
        return float((ranking.verdicts(study, n_resamples=199)["p_value"] <= ALPHA).mean())

    reached = _first_to_reach(
        target, against_control if kind == "paired" else among_products, _SIZES
    )
    if reached is None:
        return _too_small()
    return message(
        "This panel detects a d′ of {dprime} between two products with a power of about {power}.",
        dprime=brief(reached[0]),
        power=whole_percent(reached[1]),
    )


def _one_high_one_low(n_products: int) -> np.ndarray:
    """Two products one unit apart and the others midway, which is the hardest case to detect."""
    return np.r_[-0.5, np.zeros(n_products - 2), 0.5]


def _first_to_reach(
    target: float, power_at: Callable[[float], float], sizes: Iterable[float]
) -> tuple[float, float] | None:
    """The smallest of the rising `sizes` with the target power, and its power, by bisection."""
    remaining, smallest = list(sizes), None
    while remaining:
        middle = len(remaining) // 2
        if (reached := power_at(remaining[middle])) >= target:
            smallest, remaining = (remaining[middle], reached), remaining[:middle]
        else:
            remaining = remaining[middle + 1 :]
    return smallest


def _too_small() -> Text:
    return message("This panel is too small to detect even a large difference reliably.")
