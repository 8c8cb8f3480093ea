"""The products against their control: which differ, and in what."""

from collections.abc import Sequence

import pandas as pd

from ... import show
from ...messages import Text, joined, message, plural
from ...plots.units import printed, stretch, wide
from ...study import Profile
from ...words import MISSING, listing
from ..answer import Answer
from ..parts import product_name
from ..settings import Settings
from . import factors, findings, phrases
from .phrases import GREY, MOST_NAMED, NOT_COMPARED

MOST_ROWS = 12  # of a table on page one or on a slide


def answer(study: Profile, alpha: float) -> Answer:
    """Which products differ from the control. With no difference, what was not compared leads."""
    table, control = findings.from_control(study, alpha), control_name(study)
    outcomes = findings.outcomes(table)
    said: list[str | None] = []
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


def show_control_summary(study: Profile, settings: Settings) -> None:
    """Show a row for each product, with its largest significant differences from the control.

    Parameters
    ----------
    study : Profile
        A study with a control.
    settings : Settings
        Its alpha is used.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, 3, attributes=2, effects=2).to_frame()
    >>> study = sk.read(scores, control="P1")
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_control_summary(study, settings)  # doctest: +ELLIPSIS
    The largest significant differences from P1...
    """
    table = findings.from_control(study, settings.alpha)
    outcomes = findings.outcomes(table)
    rows: dict[str, list[str]] = {}
    n_compared = table["p_value"].groupby(level="product").count()
    same = outcomes.not_significant if len(outcomes.not_significant) > 3 else []
    apart = [p for p in fewest_first(table) if p not in (*same, *outcomes.not_compared)]
    if same:
        rows[listing(same, most=MOST_ROWS)] = [_count(0, n_compared[same[0]]), MISSING, MISSING]
    for product in apart[:MOST_ROWS]:
        sizes = significant_differences(study, product, settings.alpha)
        count = _count(len(sizes), n_compared[product])
        rows[product] = [count, *phrases.higher_and_lower(study, sizes, 2)]
    if outcomes.not_compared:
        rows[listing(outcomes.not_compared, most=MOST_ROWS)] = [NOT_COMPARED] * 3
    headings = [message("Attributes that differ"), phrases.HIGHER, phrases.LOWER]
    shown = phrases.frame(rows, message("Product"), headings)
    show.table(
        shown,
        message("The largest significant differences from {control}.", control=control_name(study)),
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

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, 3, attributes=2, effects=2).to_frame()
    >>> study = sk.read(scores, control="P1")
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_control_table(study, settings)  # doctest: +ELLIPSIS
    Each product minus P1...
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
        message("Each product minus {control}.", control=control_name(study)),
        shown=phrases.upright(shown, message("Product")),
        shade=phrases.upright(shade, message("Product")),
        sheet=message("Against the control"),
        note=joined(note),
        finding=_where_they_differ(study, table) if most else None,
    )


def control_name(study: Profile) -> str:
    return product_name(str(study.control))


def significant_differences(study: Profile, product: str, alpha: float) -> pd.Series:
    return findings.largest(study, findings.from_control(study, alpha).xs(product, level="product"))


def fewest_first(table: pd.DataFrame) -> list[str]:
    """The products with the fewest attributes that differ, or that were not compared, first."""
    doubtful = table["significant"] | table["p_value"].isna()
    counts = doubtful.groupby(level="product", sort=False).sum()
    return list(counts.sort_values(kind="stable").index)


def _count(n: int, total: int) -> Text:
    return message("{n} of {total}", n=n, total=total)


def _who_differs(study: Profile, products: Sequence[str], alpha: float) -> Text:
    control = control_name(study)
    if len(study.products) == 2:
        sizes = significant_differences(study, products[0], alpha)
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
        return message("Each product minus {control}.", control=control_name(study))
    return message(
        "The products most often differ from {control} in {attributes}.",
        control=control_name(study),
        attributes=listing(counts[counts > 0].nlargest(3).index),
    )


def _cell(study: Profile, attribute: str, row: pd.Series) -> str:
    size = printed(study, attribute, row["difference"], signed=True)
    if pd.isna(row["p_value"]):
        return MISSING if pd.isna(row["difference"]) else joined(["(", size, ")"], "")
    marks = {"higher": "△▲", "lower": "▽▼", "": ("", "")}[row["direction"]]
    return joined([size, marks[int(row["significant"])]], "")
