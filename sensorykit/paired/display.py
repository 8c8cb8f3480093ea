"""A fit in words: its notes, and how it presents itself in a terminal and in a notebook."""

from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..words import NO_MATHS, count, listing, number
from . import design

if TYPE_CHECKING:
    from .fitting import Fit

TITLES = {
    "glm": "pooled model (GLM)",
    "assessor": "mixed model with assessor effects",
    "interaction": "mixed model with assessor effects and interaction",
}
KINDS = {"wald": "95% Wald intervals", "adjusted": "95% intervals, adjusted for the panel's size"}
NOT_CONVERGED = "The fit did not converge, so it gives no estimates."
ONCE_EACH = "The estimates are pooled instead, counting each assessor once for each product."


def notes(fit: "Fit") -> Iterator[str]:
    counts = fit._models.counts
    if reason := design.why_no_variation(counts):
        yield reason
    if fit.n_answers:
        yield from _about_the_model(fit)
        yield from _about_products(fit)
    if fit.converged and fit.model != "glm":
        yield from _about_the_sds(fit)
        yield from _about_assessors(fit)


def about_product(effect: float) -> str:
    """Why a product with this pooled effect has no ordinary d-prime, or an empty string."""
    if np.isnan(effect):
        return "No answers for this attribute."
    if np.isinf(effect):
        return f"{'Always' if effect > 0 else 'Never'} chosen, so only one limit can be given."
    return ""


def trouble(fit: "Fit") -> str:
    """Why the fit is not the mixed model that was asked for, or an empty string."""
    if fit._runaway.any():
        cause = (
            "Assessors repeated their own answers so faithfully"
            if fit._runaway[1]
            else "The answers depend so completely on who gave them"
        )
        remedy = ONCE_EACH if fit.converged else f'{NOT_CONVERGED} Use model="auto".'
        return f"{cause} that the differences between assessors are too large to measure. {remedy}"
    if not (fit.converged and fit._full.usable):
        return NOT_CONVERGED if not fit.converged else "The fit for the intervals did not converge."
    counts = fit._models.counts
    if fit.requested != "glm" and (reason := design.why_no_assessor_effect(counts)):
        if counts.panel == 1:
            return "There is only one assessor, so the results describe that person alone."
        return f"{reason} {ONCE_EACH}"
    return ""


def _about_the_model(fit: "Fit") -> Iterator[str]:
    if reason := trouble(fit):
        yield reason
    elif fit.requested in ("auto", "interaction"):
        if reason := design.why_no_interaction(fit._models.counts):
            yield reason
        elif fit.requested == "auto" and fit.model == "interaction":
            yield (
                "Assessors disagree about the products (the interaction is significant). Each "
                "d-prime is that of an average assessor; individuals may see a product differently."
            )


def _about_products(fit: "Fit") -> Iterator[str]:
    probits, labels = fit._models.counts.probits, np.array(fit.study.products, dtype=object)
    for word, sign, infinity in (("never", "−", -np.inf), ("always", "+", np.inf)):
        if names := list(labels[probits == infinity]):
            was, its = ("was", "its") if len(names) == 1 else ("were", "their")
            yield (
                f"{listing(names, most=8)} {was} {word} chosen, so {its} d-prime is {sign}∞: the "
                "data give only a bound."
            )
    if np.isinf(probits).any() and np.isfinite(fit.consensus):
        finite = count(int(np.isfinite(probits).sum()), "product")
        yield f"The consensus is taken over the {finite} with a finite d-prime."
    if names := list(labels[np.isnan(probits)]):
        yield f"There are no answers for {listing(names, most=8)}."


def _about_the_sds(fit: "Fit") -> Iterator[str]:
    if fit.sd_assessor == 0:
        yield "The assessor SD is 0: overall, assessors differ no more than chance would make them."
    if fit.model == "interaction" and fit.sd_interaction == 0:
        yield "The interaction SD is 0: there is no sign that assessors disagree about products."


def _about_assessors(fit: "Fit") -> Iterator[str]:
    counts, labels = fit._models.counts, np.array(fit.study.assessors, dtype=object)
    chosen, trials = counts.chosen.sum(axis=1), counts.trials.sum(axis=1)
    for choice, constant in (("control", chosen == 0), ("test product", chosen == trials)):
        if names := list(labels[constant & (trials > 1)]):
            yield (
                f"Assessor{'s' * (len(names) > 1)} {listing(names, most=8)} chose the {choice} "
                "every time. Their d-prime is still finite, as it is drawn towards the consensus."
            )


def _title(fit: "Fit") -> str:
    method = "" if fit.model == "glm" else f", {fit.method.replace('lap', 'Lap')} likelihood"
    return f"{fit.attribute}: {TITLES[fit.model]}{method}"


def _figures(fit: "Fit") -> list[str]:
    scale = {"Consensus": fit.consensus}
    if fit.sd_assessor != 0 or fit.model != "glm":
        scale["assessor SD"] = fit.sd_assessor
    if fit.sd_interaction != 0 or fit.model == "interaction":
        scale["interaction SD"] = fit.sd_interaction
    quality = {"Log-likelihood": fit.loglik, "AIC": fit.aic, "BIC": fit.bic}
    lines = [", ".join(f"{k} {number(v)}" for k, v in part.items()) for part in (scale, quality)]
    return [*lines, f"{count(fit.n_answers, 'answer')}; {KINDS[fit.interval]}"]


def _table(fit: "Fit") -> pd.DataFrame:
    return fit.products.map(number).rename_axis(index=None, columns="product")


def as_text(fit: "Fit") -> str:
    body = [*_figures(fit), _table(fit).to_string()] if fit.converged else []
    return "\n".join([_title(fit), *body, *fit.notes])


def as_html(fit: "Fit") -> str:
    parts = [f"<p><strong>{escape(_title(fit))}</strong></p>"]
    if fit.converged:
        parts += [f"<p>{'<br>'.join(map(escape, _figures(fit)))}</p>", _table(fit).to_html()]
    if fit.notes:
        parts += ["<ul>", *(f"<li>{escape(note)}</li>" for note in fit.notes), "</ul>"]
    return f"<div {NO_MATHS}>{''.join(parts)}</div>"
