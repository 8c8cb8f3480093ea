"""The products against their control: which differ, in what, and which are the candidates."""

from collections.abc import Sequence

import pandas as pd

from ... import plots, profile, show
from ...messages import Text, joined, message, plural
from ...plots.units import printed, stretch, wide
from ...study import Profile
from ...study.wishes import MET, MISSED, UNDECIDED
from ...words import MISSING, listing
from .. import standards
from ..answer import Answer
from ..parts import product_name
from ..settings import Settings
from . import factors, findings, phrases
from .phrases import GREY, MOST_NAMED, NOT_COMPARED

MOST_CANDIDATES, FEWEST_BARS = 4, 6
MOST_ROWS = 12  # of a table on page one or on a slide


def answer(study: Profile, alpha: float) -> Answer:
    """Which products differ from the control. With no difference, what was not compared leads."""
    table, control = findings.from_control(study, alpha), _control(study)
    outcomes, said = findings.outcomes(table), []
    if outcomes.significant:
        said.append(_who_differs(study, outcomes.significant, alpha))
        said.append(_largest(study, table[table["significant"]], tested=True))
    if skipped := outcomes.not_compared:
        said.append(
            plural(
                "{n} product could not be compared with {control}.",
                "{n} products could not be compared with {control}.",
                len(skipped),
                control=control,
            )
        )
        said.append(_largest(study, table[table.index.isin(skipped, "product")], tested=False))
    if partly := outcomes.partly_compared:
        said.append(
            message(
                "Some attributes could not be compared with the control for {products}.",
                products=phrases.names(study, partly),
            )
        )
    if same := outcomes.not_significant:
        said.append(
            message(
                "No significant difference from {control} was found for {products}.",
                control=control,
                products=phrases.names(study, same),
            )
        )
    if study.factors:
        said.append(factors.answer(study, alpha).headline)
    headline, *details = filter(None, said)
    same_rows = table[table.index.isin(same, level="product")]
    return Answer(headline, details, phrases.still_possible(study, same_rows))


def with_standards(study: Profile, settings: Settings) -> Answer:
    """Which products meet the action standards, and how else the best one differs."""
    evidence = profile.wish_evidence(study, settings.wishes, alpha=settings.alpha)
    said, details = standards.answer(evidence), []
    leaders = standards.leaders(evidence)
    for product in leaders[:1]:
        sizes = _differences(study, product, settings.alpha)
        if len(sizes := sizes.drop(list(settings.wishes), errors="ignore")):
            lead_in = message("It is not a match in other respects.") if len(leaders) == 1 else ""
            comparison = phrases.comparison(product_name(product), _control(study), sizes)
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
    ranked = _ranked(table)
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
    """
    rows = findings.from_control(study, settings.alpha).xs(product, level="product")
    name, control = product_name(product), _control(study)
    caption = message("Where {product} differs most from {other}.", product=name, other=control)
    sizes = findings.largest(study, rows)
    finding = phrases.comparison(name, control, sizes) if len(sizes) else caption
    if settings.wishes:
        outcomes = _outcomes(study, settings).loc[product]
        finding = _on_candidate(name, (outcomes == MET).sum(), len(outcomes), sizes)
        if len(unproven := outcomes.index[outcomes == UNDECIDED]):
            text = message("Not demonstrated: {attributes}.", attributes=listing(unproven, most=3))
            caption = joined([caption, text])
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


def show_control_summary(study: Profile, settings: Settings) -> None:
    """Show a row for each product, with its largest significant differences from the control.

    Parameters
    ----------
    study : Profile
        A study with a control.
    settings : Settings
        Its alpha is used.
    """
    table = findings.from_control(study, settings.alpha)
    outcomes, rows = findings.outcomes(table), {}
    n_compared = table["p_value"].groupby(level="product").count()
    same = outcomes.not_significant if len(outcomes.not_significant) > 3 else []
    apart = [p for p in _ranked(table) if p not in (*same, *outcomes.not_compared)]
    if same:
        rows[listing(same, most=MOST_ROWS)] = [_count(0, n_compared[same[0]]), MISSING, MISSING]
    for product in apart[:MOST_ROWS]:
        sizes = _differences(study, product, settings.alpha)
        count = _count(len(sizes), n_compared[product])
        rows[product] = [count, *phrases.higher_and_lower(study, sizes, 2)]
    if outcomes.not_compared:
        rows[listing(outcomes.not_compared, most=MOST_ROWS)] = [NOT_COMPARED] * 3
    headings = [message("Attributes that differ"), phrases.HIGHER, phrases.LOWER]
    shown = phrases.frame(rows, message("Product"), headings)
    show.table(
        shown,
        message("The largest significant differences from {control}.", control=_control(study)),
        shade=phrases.grey_where_not_compared(shown),
        note=phrases.left_off(len(apart[MOST_ROWS:])),
    )


def show_control_table(study: Profile, settings: Settings, *, most: int | None = None) -> None:
    """Show every product's difference from the control, shaded where it is significant.

    Parameters
    ----------
    study : Profile
        A study with a control.
    settings : Settings
        Its alpha is used.
    most : int, optional
        Show only this many attributes and products: those with the largest differences.
    """
    table = findings.from_control(study, settings.alpha)
    relative = table["difference"].mul(stretch(study), level="attribute").abs()
    scale = relative[table["significant"]].max() if table["significant"].any() else 1
    cells, shades = [], []
    for ((attribute, _), row), size in zip(table.iterrows(), relative, strict=True):
        cells.append(_cell(study, attribute, row))
        if pd.isna(row["p_value"]):
            shades.append(GREY)
        else:
            signed = size if row["difference"] > 0 else -size
            shades.append(phrases.tint(signed, scale) if row["significant"] else "")
    shown, shade = (wide(pd.Series(part, table.index, dtype=object)) for part in (cells, shades))
    if most:
        weights = wide(relative * (1 + 1000 * table["significant"]))
        kept = [weights.max(axis=axis).nlargest(most).index for axis in (1, 0)]
        place = shown.index.isin(kept[0]), shown.columns.isin(kept[1])
        shown, shade = shown.loc[place], shade.loc[place]
    note = [
        message(
            "▲ and ▼: significant by Dunnett’s test, also after adjustment for the number of "
            "attributes. △ and ▽: significant only before that adjustment."
        ),
        phrases.units_note(study),
    ]
    if table["p_value"].isna().any():
        note.append(message("Grey, in brackets: not compared, so the difference is untested."))
    show.table(
        table,
        message("Each product minus {control}.", control=_control(study)),
        shown=phrases.upright(shown, message("Product")),
        shade=phrases.upright(shade, message("Product")),
        sheet=message("Against the control"),
        note=joined(note),
        finding=_where_they_differ(study, table) if most else None,
    )


def _control(study: Profile) -> str:
    return product_name(str(study.control))


def _outcomes(study: Profile, settings: Settings) -> pd.DataFrame:
    return standards.outcomes(profile.wish_evidence(study, settings.wishes, alpha=settings.alpha))


def _differences(study: Profile, product: str, alpha: float) -> pd.Series:
    return findings.largest(study, findings.from_control(study, alpha).xs(product, level="product"))


def _ranked(table: pd.DataFrame) -> list[str]:
    """The products with the fewest attributes that differ, or that were not compared, first."""
    doubtful = table["significant"] | table["p_value"].isna()
    counts = doubtful.groupby(level="product", sort=False).sum()
    return list(counts.sort_values(kind="stable").index)


def _count(n: int, total: int) -> Text:
    return message("{n} of {total}", n=n, total=total)


def _who_differs(study: Profile, products: Sequence[str], alpha: float) -> Text:
    control = _control(study)
    if len(study.products) == 2:
        sizes = _differences(study, products[0], alpha)
        return phrases.comparison(product_name(products[0]), control, sizes)
    if len(products) == len(study.products) - 1:
        return message("Every product differs from {control}.", control=control)
    many = plural("{n} product", "{n} products", len(products))
    return plural(
        "{products} differs from {control}.",
        "{products} differ from {control}.",
        len(products),
        products=phrases.names(study, products) if len(products) < MOST_NAMED else many,
        control=control,
    )


def _largest(study: Profile, rows: pd.DataFrame, *, tested: bool) -> Text | None:
    sizes = rows["difference"].mul(stretch(study), level="attribute").abs().dropna()
    if sizes.empty:
        return None
    attribute, product = sizes.idxmax()
    size = phrases.amount(study, attribute, rows["difference"][attribute, product], signed=True)
    values = {"attribute": attribute, "size": size, "product": product_name(product)}
    if tested:
        return message("The largest difference is in {attribute}: {size} for {product}.", **values)
    return message(
        "The largest untested difference is in {attribute}: {size} for {product}.", **values
    )


def _where_they_differ(study: Profile, table: pd.DataFrame) -> Text:
    counts = table["significant"].groupby(level="attribute", sort=False).sum()
    if not counts.any():
        return message("Each product minus {control}.", control=_control(study))
    return message(
        "The products most often differ from {control} in {attributes}.",
        control=_control(study),
        attributes=listing(counts[counts > 0].nlargest(3).index),
    )


def _cell(study: Profile, attribute: str, row: pd.Series) -> str:
    size = printed(study, attribute, row["difference"], signed=True)
    if pd.isna(row["p_value"]):
        return MISSING if pd.isna(row["difference"]) else joined(["(", size, ")"], "")
    marks = {"higher": "△▲", "lower": "▽▼", "": ("", "")}[row["direction"]]
    return joined([size, marks[int(row["significant"])]], "")
