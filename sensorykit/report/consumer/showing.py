"""The figures and tables of just-about-right answers, lifts and the ideal product."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from ... import consumer, plots, show
from ...consumer.advice import LEAST_PROPORTION
from ...messages import Text, column, joined, message
from ...study import Profile
from ...words import MISSING, listing, number, percent, series, whole_percent
from .. import parts
from ..settings import Settings
from . import sentences

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_IN_A_CELL = 3
MOST_TERMS = {"page": 36, "slide": 16}  # rows of a figure


def show_changes(study: Profile, settings: Settings, products: Sequence[str] | None = None) -> None:
    """Show a table of the attributes to increase and to reduce in each product.

    Parameters
    ----------
    study : Profile
        A consumer test with just-about-right attributes, or CATA terms with liking or an ideal.
    settings : Settings
        Its alpha is used.
    products : list of str, optional
        The rows, in order. By default, all products. Nothing is shown if none needs a change.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.consumer(offset=1)
    >>> sk.report.consumer.show_changes(study, sk.report.Settings())  # doctest: +SKIP
    """
    table = sentences.changes(study, settings.alpha)
    if table.empty:
        return
    divided = table.duplicated(["product", "attribute"], keep=False)
    with_figures = partial(_with_figures, study)
    columns: dict[Text, tuple[pd.DataFrame, Callable[[pd.DataFrame], Text]]] = {
        message("Increase"): (table[~divided & (table["change"] == "more")], with_figures),
        message("Reduce"): (table[~divided & (table["change"] == "less")], with_figures),
        message("Consumers are divided"): (table[divided], _names),
    }
    shown = list(products or study.products)
    cells = {
        heading: [printed(rows[rows["product"] == product]) or MISSING for product in shown]
        for heading, (rows, printed) in columns.items()
        if len(rows)
    }
    headings = pd.Index(list(cells), dtype=object)
    note = message("Liking is compared with that of the consumers who say “just about right”.")
    show.table(
        table,
        message("What the consumers’ answers suggest changing."),
        shown=pd.DataFrame(list(cells.values()), headings, shown, dtype=object).T,
        sheet=message("Changes"),
        note=note if study.jar and study.liking else "",
        finding=sentences.changes_finding(study, settings),
    )


def show_jar(study: Profile, settings: Settings) -> None:
    """Show the just-about-right answers as stacked bars, with a panel for each attribute.

    Parameters
    ----------
    study : Profile
        A consumer test with just-about-right attributes.
    settings : Settings
        The settings of the report.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.consumer(offset=1)
    >>> sk.report.consumer.show_jar(study, sk.report.Settings())  # doctest: +SKIP
    """
    row_height = 0.35 + plots.arrange.row_height(study.products, 0.17) * len(study.products)
    rows = max(int((plots.style.sizes().max_height - 0.35) // row_height), 1)
    names = [name for name in study.attributes if name in study.jar]
    most_columns = 6 if plots.style.sizes().medium == "slide" else 3
    for page in parts.pages(names, rows * most_columns):
        columns = max(-(-len(page) // rows), min(len(page), 3))
        caption = message("Just-about-right answers, in percent of the consumers.")
        finding = sentences.jar_finding(study, settings, page)
        _show_figure(plots.jar_panels(study, page, columns), finding, caption)


def show_penalties(
    study: Profile, settings: Settings, products: Sequence[str] | None = None
) -> None:
    """Show each product's just-about-right answers beside its penalty plot.

    Parameters
    ----------
    study : Profile
        A consumer test with liking and just-about-right attributes.
    settings : Settings
        Its alpha is used.
    products : list of str, optional
        The products that get a figure, in order. By default, all.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.consumer(offset=1)
    >>> sk.report.consumer.show_penalties(study, sk.report.Settings())  # doctest: +SKIP
    """
    key = message(
        "A filled marker is a significant drop. The shading starts at {least} of the consumers.",
        least=percent(LEAST_PROPORTION),
    )
    for product in products or study.products:
        finding = sentences.advice(study, settings, product)
        figure = plots.jar_and_penalties(study, product, settings.alpha)
        _show_figure(figure, finding, key)


def show_lifts(study: Profile, settings: Settings) -> None:
    """Show the CATA terms' lifts in liking. Of a long list, the largest are drawn.

    Parameters
    ----------
    study : Profile
        A CATA study with a liking score.
    settings : Settings
        Its alpha is used.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.cata(lift=0.5, ideal=0.6)
    >>> sk.report.consumer.show_lifts(study, sk.report.Settings())  # doctest: +SKIP
    """
    table = consumer.lifts(study, alpha=settings.alpha)
    finding = sentences.lifts_finding(table, settings.alpha)
    terms = _largest(table["lift"].abs())
    if not terms:
        show.text(finding)
        return
    caption = message(
        "How much more a consumer likes a product for which they cite the term. A grey bar is "
        "not significant."
    )
    figure = plots.lifts(study, attributes=terms, alpha=settings.alpha)
    _show_figure(figure, finding, caption, _selection(study, terms))


def show_ideal(study: Profile, settings: Settings, products: Sequence[str] | None = None) -> None:
    """Show how often each CATA term is cited for the ideal product, beside the real ones.

    Parameters
    ----------
    study : Profile
        A CATA study with an ideal product.
    settings : Settings
        The settings of the report.
    products : list of str, optional
        The products in order of interest. The first eight are drawn.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.cata(lift=0.5, ideal=0.6)
    >>> sk.report.consumer.show_ideal(study, sk.report.Settings())  # doctest: +SKIP
    """
    table = consumer.against_ideal(study).groupby(level="attribute")
    wanted = table["reference"].mean()
    terms = _largest(table[["share", "reference"]].max().max(axis="columns"))
    if not terms:
        return
    caption = message("Citation frequencies for the ideal product, and for the real ones.")
    show.figure(
        plots.ideal(study, products=list(products or study.products)[:8], attributes=terms),
        joined([caption, _selection(study, terms)]),
        finding=message(
            "The ideal product is most often described as {terms}.",
            terms=listing(wanted[wanted >= wanted.max() / 2].nlargest(3).index),
        ),
    )


def show_tables(study: Profile, settings: Settings) -> None:
    """Show the full tables of proportions, penalties, lifts and the ideal, where they apply.

    Parameters
    ----------
    study : Profile
        A consumer test.
    settings : Settings
        Its alpha is used.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.consumer(offset=1)
    >>> sk.report.consumer.show_tables(study, sk.report.Settings())  # doctest: +SKIP
    """
    applies, alpha = sentences.sections(study, settings), settings.alpha
    if "jar" in applies:
        caption = message("Just-about-right answers, in percent of the consumers.")
        table = consumer.jar(study)
        cells = [joined([number(100 * part, 0) for part in row], " / ") for row in table.to_numpy()]
        shown = column(cells, table.index).unstack(sort=False)
        key = message("Each cell gives too little, just about right and too much.")
        show.table(table, caption, shown=shown, sheet=message("JAR"), note=key)
    if "penalties" in applies:
        table = consumer.penalties(study, alpha=alpha)
        caption = message("Penalty analysis: the mean drop in liking.")
        show.table(table, caption, sheet=message("Penalties"))
    if "lifts" in applies:
        caption = message("The lift in liking that goes with each term.")
        show.table(consumer.lifts(study, alpha=alpha), caption, sheet=message("Lifts"))
    if "ideal" in applies:
        table = consumer.against_ideal(study, alpha=alpha)
        caption = message("Citation frequencies for the ideal product, and for the real ones.")
        formats = dict.fromkeys(["reference", "difference", "lower", "upper"], whole_percent)
        show.table(table, caption, formats=formats, sheet=message("Ideal product"))


def _show_figure(figure: "Figure | Axes", finding: str, *caption: str) -> None:
    """The finding is a slide's headline, and on a page it opens the caption."""
    on_page = finding if plots.style.sizes().medium == "page" else ""
    show.figure(figure, joined([on_page, *caption]), finding=finding)


def _names(rows: pd.DataFrame) -> Text:
    return listing(rows["attribute"].unique(), most=MOST_IN_A_CELL)


def _with_figures(study: Profile, rows: pd.DataFrame) -> Text:
    """A line for each of the weightiest changes, with the answers that suggest it."""
    lines = [
        parts.labelled(row.attribute, series([_answers(study, row), _penalty(study, row)]))
        for row in rows.head(MOST_IN_A_CELL).itertuples()
    ]
    if len(rows) > MOST_IN_A_CELL:
        lines.append(message("Also {attributes}", attributes=_names(rows.iloc[MOST_IN_A_CELL:])))
    return joined(lines, "\n")


def _answers(study: Profile, change: Any) -> Text:
    proportion = whole_percent(change.share)
    if change.attribute in study.jar and change.change == "more":
        return message("{percent} say too little", percent=proportion)
    if change.attribute in study.jar:
        return message("{percent} say too much", percent=proportion)
    figures = {"percent": proportion, "other": whole_percent(change.reference)}
    if study.ideal:
        return message("cited by {percent} (by {other} for the ideal)", **figures)
    return message("cited by {percent} (by {other} for the others)", **figures)


def _penalty(study: Profile, change: Any) -> str:
    """A just-about-right answer's penalty. The lifts of CATA terms have a figure of their own."""
    if change.attribute not in study.jar or pd.isna(change.gain):
        return ""
    return message("liking {size} lower", size=number(change.gain, 1))


def _largest(sizes: pd.Series) -> list[str]:
    return list(sizes.dropna().nlargest(MOST_TERMS[plots.style.sizes().medium]).index)


def _selection(study: Profile, terms: Sequence[str]) -> Text | str:
    if len(terms) == len(study.ticks):
        return ""
    return message("The figure has {n} of the {total} terms.", n=len(terms), total=len(study.ticks))
