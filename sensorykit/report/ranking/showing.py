"""The figures and tables of rankings and pairs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.colors import to_hex

from ... import plots, show
from ...messages import Text, joined, message, plural
from ...ranking.scales import DPRIME, MEAN_RANK
from ...ranking.studies import CHOICE, Comparative, Pairs
from ...words import MISSING, number, series, whole_percent
from .. import parts
from ..settings import Settings
from .results import Results, results_of
from .sentences import finding

MOST_PRODUCTS = {"page": 40, "slide": 14}  # in a figure
MOST_OPPONENTS = {"page": 12, "slide": 8}  # in a table of who beat whom
MOST_PAIRS = 120  # rows in print; the workbook has them all
MOST_ON_SLIDES = 6  # attributes

_LETTERS = message("Products that share a letter do not differ significantly.")


def show_overview(study: Comparative, settings: Settings) -> None:
    """Show what the answer rests on: one attribute's order, or a table of all the attributes.

    Parameters
    ----------
    study : Ranking or Pairs
        The study of the report.
    settings : Settings
        Its alpha, seed and permutations are used.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.ranking(attributes=["Sweet", "Sour"], dprime=[0, 0, 1, 2])
    >>> sk.report.ranking.show_overview(study, sk.report.Settings())  # doctest: +SKIP
    """
    results = results_of(study, settings)
    if results.main in results.by_interest:
        _show_order(results, settings, str(results.main))
    elif results.by_interest:
        _show_every_attribute(results)
    else:
        show.table(results.wins.dropna(), message("The comparisons that were made."))


def show_orders(study: Comparative, settings: Settings) -> None:
    """Show a figure for each attribute that `show_overview` did not draw.

    Parameters
    ----------
    study : Ranking or Pairs
        The study of the report.
    settings : Settings
        Its alpha, seed and permutations are used. A deck has the six most significant attributes.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.ranking(attributes=["Sweet", "Sour"], dprime=[0, 0, 1, 2])
    >>> sk.report.ranking.show_orders(study, sk.report.Settings())  # doctest: +SKIP
    """
    results = results_of(study, settings)
    names = [name for name in results.by_interest if name != results.main]
    if _medium() == "slide":
        names = names[:MOST_ON_SLIDES]
    for name in names:
        _show_order(results, settings, name)


def show_wins(study: Comparative, settings: Settings) -> None:
    """Show who beat whom, with the products in their order. A deck has one attribute's table.

    Parameters
    ----------
    study : Ranking or Pairs
        The study of the report.
    settings : Settings
        Its alpha, seed and permutations are used.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.ranking(attributes=["Sweet", "Sour"], dprime=[0, 0, 1, 2])
    >>> sk.report.ranking.show_wins(study, sk.report.Settings())  # doctest: +SKIP
    """
    results = results_of(study, settings)
    for name in results.by_interest[: 1 if _medium() == "slide" else None]:
        order = list(results.order(name).index)
        shown = order[: MOST_OPPONENTS[_medium()]]
        pairs = results.wins["share"].loc[name]
        won = pd.concat([pairs, 1 - pairs.swaplevel()]).unstack().reindex(order, columns=order)
        won = won.rename_axis(index=None, columns=None)
        cells = won.loc[shown, shown]
        if study.is_preference(name):
            caption = message("How often the row’s product was preferred to the column’s.")
        elif name == CHOICE:
            caption = message("How often the row’s product was chosen over the column’s.")
        else:
            caption = message("How often the row’s product was judged higher than the column’s.")
        notes = [_selection(shown, order)]
        if results.wins["ties"].loc[name].any():
            notes.append(message("A tie counts half each way."))
        if cells.isna().to_numpy().sum() > len(shown):
            notes.append(message("A dash means that the two products never met."))
        show.table(
            won,
            _for_attribute(study, name, caption),
            shown=cells.map(whole_percent).mask(np.eye(len(shown), dtype=bool), ""),
            shade=cells.map(_shade),
            sheet=name,
            note=joined(notes),
            finding=_for_attribute(study, name, _record(won)) if results.differs(name) else None,
        )


def show_tables(study: Comparative, settings: Settings) -> None:
    """Show the overall tests, the scale, and the pairs of products unless there are very many.

    Parameters
    ----------
    study : Ranking or Pairs
        The study of the report.
    settings : Settings
        Its alpha, seed and permutations are used.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.ranking(attributes=["Sweet", "Sour"], dprime=[0, 0, 1, 2])
    >>> sk.report.ranking.show_tables(study, sk.report.Settings())  # doctest: +SKIP
    """
    results, is_single = results_of(study, settings), len(study.attributes) == 1
    verdicts = results.verdicts.drop(columns=["p_adjusted"] if is_single else [])
    if is_single:
        verdicts = verdicts.reset_index(drop=True)
    if not is_single or _medium() == "page":
        show.table(verdicts, message("Whether the products differ."), sheet=message("Tests"))
    names = [name for name in study.attributes if name in results.by_interest]
    if not names:
        return
    scale = pd.concat({name: results.order(name) for name in names}, names=["attribute"])
    pairs, key = results.pairwise.loc[names], _key(results, names)
    if is_single:
        scale, pairs = scale.droplevel("attribute"), pairs.droplevel("attribute")
    show.table(
        scale.drop(columns="measure"),
        message("The order of the products."),
        sheet=message("Order"),
        note=joined([key, _LETTERS]),
    )
    if len(study.products) > 2 and len(pairs) <= MOST_PAIRS and _medium() == "page":
        adjusted = message("The limits and p-values allow for the number of pairs.")
        show.table(pairs, message("Every two products compared."), note=joined([key, adjusted]))


def show_study(study: Comparative) -> None:
    """Show who assessed what, and the notes on the data that a client may read.

    Parameters
    ----------
    study : Ranking or Pairs
        The study of the report. Pairs are counted as trials, and not as servings.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.ranking(attributes=["Sweet", "Sour"], dprime=[0, 0, 1, 2])
    >>> sk.report.ranking.show_study(study)  # doctest: +SKIP
    """
    table = parts.design_table(study).drop(index=["Servings", "Answers"])
    sizes = np.bincount(study.blocks[np.isfinite(study.values).any(axis=1)])
    sizes = sizes[sizes > 1]
    if sizes.min(initial=len(study.products)) == sizes.max(initial=0):
        details = plural("Each had {n} product", "Each had {n} products", sizes.max())
    else:
        details = message("Each had some of the products")
    blocks = message("Trials") if isinstance(study, Pairs) else message("Rankings")
    row = pd.DataFrame(
        [[len(sizes), details]], pd.Index([blocks], dtype=object), table.columns, object
    )
    show.table(
        pd.concat([table, row]),
        message("The design of the study."),
        formats=parts.COUNTS,
        sheet=message("Design"),
    )
    show.bullets(study.client_notes)


def _show_order(results: Results, settings: Settings, attribute: str) -> None:
    study, headline = results.study, finding(results.study, settings, attribute)
    order = list(results.order(attribute).index)
    shown = order[: MOST_PRODUCTS[_medium()]]
    if len(study.products) == 2:
        ax, subject, key = (
            plots.head_to_head(study, attribute),
            message("The answers, counted."),
            "",
        )
    else:
        scale = results.scale[results.scale.index.isin(shown, level="product")]
        ax = plots.ranking_scale(study, attribute, alpha=settings.alpha, scale=scale)
        subject = message("The order of the products.")
        key = "" if results.verdicts.loc[attribute, "note"] else _LETTERS
    is_stated_above = _medium() == "slide" or attribute == results.main
    caption = joined([subject if is_stated_above else headline, key, _selection(shown, order)])
    show.figure(ax, caption, finding=headline)


def _show_every_attribute(results: Results) -> None:
    """Attributes × products: each value with its letters, shaded where the products differ."""
    study, names = results.study, results.by_interest[: 12 if _medium() == "page" else 6]
    cells = pd.DataFrame(MISSING, names, list(study.products), dtype=object)
    shade = pd.DataFrame("", names, list(study.products))
    for name in names:
        order = results.order(name)
        position = (order["value"] - order["value"].iloc[-1]) / (np.ptp(order["value"]) or 1)
        for product, row in order.iterrows():
            differs = results.differs(name)
            cells.loc[name, product] = joined([number(row["value"], 1), row["letters"] * differs])
            shade.loc[name, product] = _shade(abs(position[product])) if differs else ""
    note = message(
        "Where the products differ, orange is the most and blue is the least, and products that "
        "share a letter do not differ significantly."
    )
    key = note if any(map(results.differs, names)) else ""
    omitted = message("The other attributes follow.") if names != results.by_interest else ""
    show.table(
        results.scale["value"].unstack(sort=False),
        message("The order of the products."),
        shown=cells,
        shade=shade,
        note=joined([_key(results, names), key, omitted]),
    )


def _key(results: Results, attributes: Sequence[str]) -> Text:
    """What the values are and which way they run, for each attribute if that varies."""
    measures = {MEAN_RANK: message("Mean rank"), DPRIME: "d′"}
    about: dict[Text, list[str]] = {}
    for name in attributes:
        measure = measures[results.order(name)["measure"].iloc[0]]
        direction = results.study.direction(name)
        key = message("{measure} ({direction})", measure=measure, direction=direction)
        about.setdefault(key, []).append(name)
    if len(about) == 1:
        return joined([*about, "."], "")
    keys = [parts.labelled(joined(names, ", "), key) for key, names in about.items()]
    return joined([series(keys), "."], "")


def _record(won: pd.DataFrame) -> Text:
    """The leader's results against its opponents."""
    product, against = parts.product_name(won.index[0]), won.iloc[0].dropna()
    if (against > 0.5).all():
        return message(
            "{product} won most of the comparisons against each opponent.", product=product
        )
    return message(
        "{product} won most of the comparisons against {n} of its {total} opponents.",
        product=product,
        n=int((against > 0.5).sum()),
        total=len(against),
    )


def _for_attribute(study: Comparative, attribute: str, text: Text) -> Text:
    return parts.labelled(attribute, text) if len(study.attributes) > 1 else text


def _selection(shown: Sequence[str], order: Sequence[str]) -> str:
    if len(shown) == len(order):
        return ""
    return message("These are the first {n} of {total} products.", n=len(shown), total=len(order))


def _shade(proportion: float) -> str:
    """Pale enough for black type."""
    return "" if np.isnan(proportion) else to_hex(plots.style.LOW_TO_HIGH(0.2 + 0.6 * proportion))


def _medium() -> str:
    return plots.style.sizes().medium
