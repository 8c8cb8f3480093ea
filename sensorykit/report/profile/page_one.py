"""Page one of the report: one answer, and the caveats that could change the decision."""

from collections.abc import Iterator

import numpy as np

from ... import profile
from ...messages import message
from ...study import Profile
from ...words import listing, whole_percent
from .. import consumer, parts
from ..answer import Answer
from ..settings import Settings
from . import (
    control,
    factors,
    findings,
    leaders,
    liking,
    occasions,
    one_product,
    panel,
    phrases,
    products,
    scope,
)

MANY_MISSING = 0.1


def answer(study: Profile, settings: Settings) -> Answer:
    """Give the one answer of a descriptive analysis or a consumer test.

    Parameters
    ----------
    study : Profile
        The study of the report.
    settings : Settings
        Its significance level, permutations and action standards are used.

    Returns
    -------
    Answer
        The headline, a few details, and the caveats that could change a decision.

    Notes
    -----
    The answer is about the first of these that the study has: action standards, a liking score,
    changes that consumers ask for, a control, and factors. Otherwise it gives the main contrast
    between the products. Every claim is adjusted for the number of attributes, and a comparison
    that could not be made is never reported as "no significant difference".

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["A", "B"], attributes=["Sweet"], effects=[0, 3])
    >>> sk.report.profile.answer(study, sk.report.Settings()).headline
    'Product B scores higher than Product A for Sweet.'
    """
    if len(study.products) == 1:
        return one_product.answer(study, settings)
    study, alpha = scope.prepared(study, settings), settings.alpha
    lead = scope.lead(study, settings)
    said = {
        "standards": lambda: leaders.with_standards(study, settings),
        "liking": lambda: liking.answer(study, settings),
        "changes": lambda: consumer.answer(study, settings),
        "control": lambda: control.answer(study, alpha),
        "factors": lambda: factors.answer(study, alpha),
        "products": lambda: products.answer(study, alpha),
    }[lead]()
    caveats = [*parts.public_warnings(study), *_on_the_design(study, alpha), *said.caveats]
    if lead == "products":
        caveats += _on_weak_evidence(study, alpha)
    for_panel = parts.assessor_warnings(study)
    if scope.is_trained_panel(study):
        for_panel += panel.caveats(study, alpha)
        if lead == "standards" and not study.liking:
            caveats.append(
                message(
                    "A trained panel measures differences. It does not say which product "
                    "consumers prefer."
                )
            )
    return Answer(said.headline, said.details, caveats, for_panel)


def _on_the_design(study: Profile, alpha: float) -> Iterator[str]:
    yield from profile.model(study).cautions
    verdicts = findings.verdicts(study, alpha)
    if len(untested := verdicts.index[verdicts["p_value"].isna()]):
        yield phrases.not_compared_for(untested)
    if len(small := verdicts.index[verdicts["p_smallest"] > alpha]):
        yield message(
            "Too few assessors gave the products different scores for {attributes}, so the overall "
            "test could not be significant there, whatever the differences.",
            attributes=listing(small, most=3),
        )
    yield from occasions.unstable(study, alpha)
    if (missing := np.isnan(study.values).mean()) >= MANY_MISSING:
        yield message(
            "{proportion} of the answers are missing. The means are adjusted for that.",
            proportion=whole_percent(missing),
        )


def _on_weak_evidence(study: Profile, alpha: float) -> Iterator[str]:
    verdicts = findings.verdicts(study, alpha)
    if verdicts["significant"].any() and not verdicts["survives"].any():
        yield message(
            "The differences in {attributes} are significant only before adjustment for the number "
            "of attributes, and may be due to chance.",
            attributes=listing(verdicts.index[verdicts["significant"]], most=3),
        )
