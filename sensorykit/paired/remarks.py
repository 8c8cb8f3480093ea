"""What a reader should be told about an analysis."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..common.arrays import Codes
from ..messages import column, joined, message, plural
from ..study.notes import assessors_named
from ..words import listing
from .analysis import Analysis
from .counts import NO_ANSWERS, why_no_assessor_effect, why_no_interaction, why_no_variation

NOT_CONVERGED = message("The fit did not converge, so it gives no estimates.")
ONCE_EACH = message(
    "The estimates are pooled instead, counting each assessor once for each product."
)
ONE_ASSESSOR = message("There is only one assessor, so the results describe that person alone.")


def on_fit(analysis: Analysis, products: Sequence[str]) -> Iterator[str]:
    if reason := why_no_variation(analysis.counts):
        yield reason
    if analysis.counts.trials.any():
        yield from _on_model(analysis)
        yield from _on_products(analysis, np.array(products, dtype=object))
    if analysis.chosen.model != "glm" and analysis.sd("assessor") == 0:
        yield message(
            "The assessor SD is 0: overall, assessors differ no more than chance would make them."
        )
    if analysis.chosen.model == "interaction" and analysis.sd("interaction") == 0:
        yield "The interaction SD is 0: there is no sign that assessors disagree about products."


def on_assessors(analysis: Analysis, assessors: Sequence[str]) -> Iterator[str]:
    if not analysis.chosen.usable or analysis.chosen.model == "glm":
        return
    test, control = analysis.counts.answers[:2].sum(axis=2)
    trials = analysis.counts.trials.sum(axis=1)
    labels = np.array(assessors, dtype=object)
    if names := list(labels[(control == trials) & (trials > 1)]):
        yield plural(
            "Assessor {who} chose the control every time.",
            "Assessors {who} chose the control every time.",
            len(names),
            who=assessors_named(names),
        )
    if names := list(labels[(test == trials) & (trials > 1)]):
        yield plural(
            "Assessor {who} chose the test product every time.",
            "Assessors {who} chose the test product every time.",
            len(names),
            who=assessors_named(names),
        )


def on_each_product(analysis: Analysis, index: pd.Index) -> pd.Series:
    """Why a product has no ordinary d-prime, or an empty string."""
    counts, fallback = analysis.counts, _fallback(analysis)
    notes: list[str] = []
    for effect, assessed in zip(counts.probits, counts.assessed, strict=True):
        if not assessed:
            notes.append(NO_ANSWERS)
        elif np.isnan(effect):
            notes.append(message("Every answer was “no difference”, which does not settle a d′."))
        elif effect == np.inf:
            notes.append(message("The control was never chosen, so only one limit can be given."))
        elif effect == -np.inf:
            notes.append(message("The product was never chosen, so only one limit can be given."))
        else:
            notes.append(fallback)
    return column(notes, index)


def on_each_pair(analysis: Analysis, first: Codes, second: Codes) -> pd.Series:
    one, other = analysis.counts.probits[first], analysis.counts.probits[second]
    cases = {
        message("One of the two has no d′ for this attribute."): np.isnan(one) | np.isnan(other),
        message("Both d′ values are infinite, so they cannot be ranked."): (
            np.isinf(one) & (one == other)
        ),
        message("A product was never or always chosen, so only one limit can be given."): (
            np.isinf(one) | np.isinf(other)
        ),
    }
    notes = [*cases, _fallback(analysis)]
    return column(notes[k] for k in np.select(list(cases.values()), range(len(cases)), -1))


def _fallback(analysis: Analysis) -> str:
    """Why the analysis is not the mixed model that was asked for, or an empty string."""
    converged = analysis.chosen.usable
    if analysis.endless_sds:
        cause = message(
            "The answers depend so completely on who gave them that the differences between "
            "assessors are too large to measure."
        )
        return joined([cause, ONCE_EACH if converged else f'{NOT_CONVERGED} Use model="auto".'])
    if not converged:
        return NOT_CONVERGED
    if not analysis.fullest.usable:
        return message("The fit for the intervals did not converge.")
    if analysis.requested != "glm" and (reason := why_no_assessor_effect(analysis.counts)):
        return ONE_ASSESSOR if analysis.counts.panel == 1 else joined([reason, ONCE_EACH])
    return ""


def _on_model(analysis: Analysis) -> Iterator[str]:
    if reason := _fallback(analysis):
        yield reason
    elif analysis.requested in ("auto", "interaction"):
        if reason := why_no_interaction(analysis.counts):
            yield reason
        elif analysis.requested == "auto" and analysis.chosen.model == "interaction":
            yield message(
                "Assessors disagree about the products: the assessor × product interaction is "
                "significant. Each d′ is that of a typical assessor."
            )


def _on_products(analysis: Analysis, labels: NDArray[np.object_]) -> Iterator[str]:
    counts = analysis.counts
    if names := list(labels[counts.probits == -np.inf]):
        yield plural(
            "{products} was never chosen, so its d′ is −∞ and the data give only a bound.",
            "{products} were never chosen, so their d′ is −∞ and the data give only a bound.",
            len(names),
            products=listing(names, most=8),
        )
    if names := list(labels[counts.probits == np.inf]):
        yield message(
            "The control was never chosen over {products}, so d′ is +∞ and the data give only a "
            "bound.",
            products=listing(names, most=8),
        )
    if np.isinf(counts.probits).any() and np.isfinite(analysis.consensus):
        yield message("The consensus is taken over the products with a finite d′.")
    if names := list(labels[~counts.assessed]):
        yield message("There are no answers for {products}.", products=listing(names, most=8))
    if names := list(labels[counts.assessed & np.isnan(counts.probits)]):
        yield message(
            "There is no d′ for {products}, as every answer was “no difference”.",
            products=listing(names, most=8),
        )
