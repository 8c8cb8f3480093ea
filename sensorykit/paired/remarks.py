"""What a reader should be told about an analysis."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Codes
from ..words import count, listing
from .analysis import Analysis
from .counts import why_no_assessor_effect, why_no_interaction, why_no_variation

NOT_CONVERGED = "The fit did not converge, so it gives no estimates."
ONCE_EACH = "The estimates are pooled instead, counting each assessor once for each product."


def on_fit(analysis: Analysis, products: Sequence[str]) -> Iterator[str]:
    if reason := why_no_variation(analysis.counts):
        yield reason
    if analysis.counts.trials.any():
        yield from _on_model(analysis)
        yield from _on_products(analysis, np.array(products, dtype=object))
    if analysis.chosen.model != "glm" and analysis.sd("assessor") == 0:
        yield "The assessor SD is 0: overall, assessors differ no more than chance would make them."
    if analysis.chosen.model == "interaction" and analysis.sd("interaction") == 0:
        yield "The interaction SD is 0: there is no sign that assessors disagree about products."


def on_assessors(analysis: Analysis, assessors: Sequence[str]) -> Iterator[str]:
    if not analysis.chosen.usable or analysis.chosen.model == "glm":
        return
    test, control = analysis.counts.answers[:2].sum(axis=2)
    trials = analysis.counts.trials.sum(axis=1)
    labels = np.array(assessors, dtype=object)
    for choice, times in (("control", control), ("test product", test)):
        if names := list(labels[(times == trials) & (trials > 1)]):
            who = "Assessor" if len(names) == 1 else "Assessors"
            yield (
                f"{who} {listing(names, most=8)} chose the {choice} every time. Their d-prime is "
                "still finite, as it is drawn towards the consensus."
            )


def on_each_product(analysis: Analysis) -> list[str]:
    """Why a product has no ordinary d-prime, or an empty string."""
    counts, fallback, said = analysis.counts, _fallback(analysis), []
    for effect, assessed, ties in zip(counts.probits, counts.assessed, counts.ties.T, strict=True):
        if not assessed:
            said.append("No answers for this attribute.")
        elif np.isnan(effect):
            said.append("Every answer was “no difference”, which does not settle a d-prime.")
        elif np.isinf(effect):
            how = "Always" if effect > 0 else "Never"
            aside = ", ties aside" if ties.any() else ""
            said.append(f"{how} chosen{aside}, so only one limit can be given.")
        else:
            said.append(fallback)
    return said


def on_each_pair(analysis: Analysis, first: Codes, second: Codes) -> list[str]:
    one, other = analysis.counts.probits[first], analysis.counts.probits[second]
    cases = {
        "One of the two has no d-prime for this attribute.": np.isnan(one) | np.isnan(other),
        "Both were always chosen, so they cannot be ranked.": (one == np.inf) & (one == other),
        "Both were never chosen, so they cannot be ranked.": (one == -np.inf) & (one == other),
        "A product was never or always chosen, so only one limit can be given.": (
            np.isinf(one) | np.isinf(other)
        ),
    }
    notes = np.array([*cases, _fallback(analysis)], dtype=object)
    return notes[np.select(list(cases.values()), range(len(cases)), -1)].tolist()


def _fallback(analysis: Analysis) -> str:
    """Why the analysis is not the mixed model that was asked for, or an empty string."""
    converged = analysis.chosen.usable
    if analysis.endless_sds:
        cause = (
            "Assessors repeated their own answers so faithfully"
            if "interaction" in analysis.endless_sds
            else "The answers depend so completely on who gave them"
        )
        remedy = ONCE_EACH if converged else f'{NOT_CONVERGED} Use model="auto".'
        return f"{cause} that the differences between assessors are too large to measure. {remedy}"
    if not converged:
        return NOT_CONVERGED
    if not analysis.fullest.usable:
        return "The fit for the intervals did not converge."
    if analysis.requested != "glm" and (reason := why_no_assessor_effect(analysis.counts)):
        if analysis.counts.panel == 1:
            return "There is only one assessor, so the results describe that person alone."
        return f"{reason} {ONCE_EACH}"
    return ""


def _on_model(analysis: Analysis) -> Iterator[str]:
    if reason := _fallback(analysis):
        yield reason
    elif analysis.requested in ("auto", "interaction"):
        if reason := why_no_interaction(analysis.counts):
            yield reason
        elif analysis.requested == "auto" and analysis.chosen.model == "interaction":
            yield (
                "Assessors disagree about the products (the interaction is significant). Each "
                "d-prime is that of an average assessor; individuals may see a product differently."
            )


def _on_products(analysis: Analysis, labels: NDArray[np.object_]) -> Iterator[str]:
    counts = analysis.counts
    aside = ", ties aside" if counts.endless_threshold else ""
    for word, sign, infinity in (("never", "−", -np.inf), ("always", "+", np.inf)):
        if names := list(labels[counts.probits == infinity]):
            was, its = ("was", "its") if len(names) == 1 else ("were", "their")
            yield (
                f"{listing(names, most=8)} {was} {word} chosen{aside}, so {its} d-prime is "
                f"{sign}∞: the data give only a bound."
            )
    if np.isinf(counts.probits).any() and np.isfinite(analysis.consensus):
        finite = count(int(counts.finite.sum()), "product")
        yield f"The consensus is taken over the {finite} with a finite d-prime."
    if names := list(labels[~counts.assessed]):
        yield f"There are no answers for {listing(names, most=8)}."
    if names := list(labels[counts.assessed & np.isnan(counts.probits)]):
        yield f"There is no d-prime for {listing(names, most=8)}, as every answer was a tie."
