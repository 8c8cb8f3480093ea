"""The leading candidates: who meets the action standards, and how else each differs."""

import pandas as pd

from ... import plots, profile, show
from ...messages import Text, joined, message
from ...study import Profile
from ...study.wishes import MET, MISSED, UNDECIDED
from ...words import listing
from .. import standards
from ..answer import Answer
from ..parts import product_name
from ..settings import Settings
from . import findings, phrases
from .control import control_name, fewest_first, significant_differences

MOST_CANDIDATES, FEWEST_BARS = 4, 6


def with_standards(study: Profile, settings: Settings) -> Answer:
    """Which products meet the action standards, and how else the best one differs."""
    evidence = profile.wish_evidence(study, settings.wishes, alpha=settings.alpha)
    said, details = standards.answer(evidence), []
    leaders = standards.leaders(evidence)
    for product in leaders[:1]:
        sizes = significant_differences(study, product, settings.alpha)
        if len(sizes := sizes.drop(list(settings.wishes), errors="ignore")):
            lead_in = message("It differs in some other respects.") if len(leaders) == 1 else ""
            comparison = phrases.comparison(product_name(product), control_name(study), sizes)
            details.append(joined([lead_in, comparison]))
    return Answer(said.headline, [*said.details, *details], said.caveats)


def candidates(study: Profile, settings: Settings) -> list[str]:
    """Choose up to four products for a closer look, the most promising first.

    Parameters
    ----------
    study : Profile
        A study with a control.
    settings : Settings
        With action standards, the candidates are those that fail none and meet the most. Without,
        they are the products that differ significantly from the control on the fewest attributes.

    Returns
    -------
    list of str
        Only products that could be compared with the control.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(12, ["Now", "A", "B"], effects=[0, 4, 0]).to_frame()
    >>> sk.report.profile.candidates(sk.read(scores, control="Now"), sk.report.Settings())
    ['B', 'A']
    """
    table = findings.from_control(study, settings.alpha)
    ranked = fewest_first(table)
    if settings.wishes:
        grid = _outcomes(study, settings)
        is_promising = (grid != MISSED).all(axis=1) & (grid == MET).any(axis=1)
        ranked = list(grid.index[is_promising]) or list(grid.index[:1])
    skipped = findings.outcomes(table).not_compared
    return [product for product in ranked if product not in skipped][:MOST_CANDIDATES]


def show_candidate(study: Profile, product: str, settings: Settings, *, most: int = 10) -> None:
    """Show where one product differs most from the control, as bars with their intervals.

    Parameters
    ----------
    study : Profile
        A study with a control.
    product : str
        The product, such as one of `candidates`.
    settings : Settings
        Its alpha is used, and the headline says how many of its action standards are met.
    most : int, default 10
        The largest number of attributes to draw. Significant differences go first.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, 3, attributes=2, effects=2).to_frame()
    >>> study = sk.read(scores, control="P1")
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_candidate(study, "P2", settings)  # doctest: +ELLIPSIS
    Run the notebook to see this figure...
    """
    rows = findings.from_control(study, settings.alpha).xs(product, level="product")
    name, control = product_name(product), control_name(study)
    caption = message("Where {product} differs most from {other}.", product=name, other=control)
    sizes = findings.largest(study, rows)
    finding = phrases.pair_finding(study, name, control, rows) or caption
    if settings.wishes:
        outcomes = _outcomes(study, settings).loc[product]
        finding = _on_candidate(name, (outcomes == MET).sum(), len(outcomes), sizes)
        if len(unproven := outcomes.index[outcomes == UNDECIDED]):
            text = message("Not demonstrated: {attributes}.", attributes=listing(unproven, most=3))
            caption = joined([caption, text])
    if len(untested := rows.index[rows["p_value"].isna()]):
        caption = joined([caption, phrases.not_compared_for(untested)])
    attributes = phrases.most_different(study, rows, min(max(len(sizes), FEWEST_BARS), most))
    figure = plots.differences(study, product, attributes=attributes, alpha=settings.alpha)
    show.figure(figure, joined([caption, phrases.bars_key(rows.loc[attributes])]), finding=finding)


def _on_candidate(product: str, met: int, total: int, sizes: pd.Series) -> Text:
    values = {"product": product, "met": met, "total": total}
    if sizes.empty:
        return message("{product} meets {met} of {total} action standards.", **values)
    return message(
        "{product} meets {met} of {total} action standards, and differs most in {attributes}.",
        attributes=listing(sizes.index[:2]),
        **values,
    )


def _outcomes(study: Profile, settings: Settings) -> pd.DataFrame:
    return standards.outcomes(profile.wish_evidence(study, settings.wishes, alpha=settings.alpha))
