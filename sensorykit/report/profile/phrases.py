"""The names, sentences and cells that several parts of the report share."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from ... import words
from ...messages import Text, joined, message, plural
from ...plots.units import printed, stretch
from ...study import Profile
from ...words import MISSING, listing
from ..parts import is_bare, product_name
from . import findings

MOST_NAMED = 4  # products or attributes in a sentence
MOST_IN_A_CELL = 3  # differences
NOT_COMPARED = message("Not compared")
HIGHER, LOWER = message("Scores higher for"), message("Scores lower for")
GREY = "#e4e4e4"  # the ground of a comparison that could not be made
TINTS = {"higher": ("#fdeadb", "#f8cba6", "#f0a869"), "lower": ("#e1eef7", "#b5d5ea", "#86b9dc")}


def level_name(factor: str, level: str) -> str:
    """A factor's level, with the factor's name if it is a bare number or letter."""
    return f"{factor} {level}" if is_bare(level) else level


def names(study: Profile, products: Sequence[str]) -> str:
    """Products in a sentence. A factorial's have long names, so several of them are counted."""
    if len(products) == 1:
        return product_name(products[0])
    if study.factors and len(products) > 3:
        return plural("{n} product", "{n} products", len(products))
    return listing(products, most=MOST_NAMED)


def amount(study: Profile, attribute: str, value: float, *, signed: bool = False) -> Text:
    """A mean or a difference with its unit: a percent sign for a CATA term, and otherwise none."""
    if attribute not in study.ticks:
        return printed(study, attribute, value, signed=signed)
    return joined(["+" if signed and value >= 0.005 else "", words.whole_percent(value)], "")


def comparison(product: str, other: str, sizes: pd.Series, most: int = 2) -> Text:
    """How a product differs from another, from its significant differences, the largest first."""
    higher, lower = (listing(sizes.index[side][:most]) for side in (sizes > 0, sizes < 0))
    pair = {"product": product, "other": other}
    if higher and lower:
        return message(
            "{product} scores higher than {other} for {higher}, and lower for {lower}.",
            higher=higher,
            lower=lower,
            **pair,
        )
    if higher:
        return message("{product} scores higher than {other} for {higher}.", higher=higher, **pair)
    if lower:
        return message("{product} scores lower than {other} for {lower}.", lower=lower, **pair)
    return message("No significant difference was found between {product} and {other}.", **pair)


def pair_finding(study: Profile, product: str, other: str, rows: pd.DataFrame) -> Text | None:
    """`comparison`, unless "no significant difference" would cover a comparison not made."""
    sizes = findings.largest(study, rows)
    if sizes.empty and rows["p_value"].isna().any():
        return None
    return comparison(product, other, sizes)


def not_compared_for(attributes: Iterable[str]) -> Text:
    names = listing(attributes, most=3)
    return message("The products could not be compared for {attributes}.", attributes=names)


def high_and_low(name: str, sizes: pd.Series, most: int = 2) -> Text:
    """Where a product or a level stands out, from one or more differences from the average."""
    high, low = (listing(sizes.index[side][:most]) for side in (sizes > 0, sizes < 0))
    if high and low:
        return message(
            "{name} scores high for {high}, and low for {low}.", name=name, high=high, low=low
        )
    if high:
        return message("{name} scores high for {high}.", name=name, high=high)
    return message("{name} scores low for {low}.", name=name, low=low)


def higher_and_lower(study: Profile, sizes: pd.Series, most: int = MOST_IN_A_CELL) -> list[str]:
    """Two cells: the largest significant differences upwards, and downwards."""
    cells = []
    for side in (sizes[sizes > 0], sizes[sizes < 0]):
        entries = [
            joined([attribute, amount(study, attribute, size, signed=True)], "\N{NO-BREAK SPACE}")
            for attribute, size in side.iloc[:most].items()
        ]
        if len(side) > most:
            entries.append(plural("and\xa0{n}\xa0more", "and\xa0{n}\xa0more", len(side) - most))
        cells.append(words.series(entries) or MISSING)
    return cells


def tint(size: float, scale: float) -> str:
    """The ground of a significant difference, which deepens with its size up to `scale`."""
    tints = TINTS["higher" if size > 0 else "lower"]
    return tints[min(int(len(tints) * abs(size) / scale), len(tints) - 1)]


def frame(rows: Mapping[str, Sequence[object]], title: str, columns: Iterable[str]) -> pd.DataFrame:
    """A table of printed cells, in which every message stays a message."""
    index, headings = pd.Index(list(rows), dtype=object), pd.Index(list(columns), dtype=object)
    return pd.DataFrame(list(rows.values()), index.rename(title), headings, dtype=object)


def grey_where_not_compared(cells: pd.DataFrame) -> pd.DataFrame | None:
    """The shading of a table of printed cells, if it needs any."""
    shade = cells.map(lambda cell: GREY if cell is NOT_COMPARED else "")
    return shade if (shade != "").any(axis=None) else None


def upright(table: pd.DataFrame, columns_title: str) -> pd.DataFrame:
    """A table of attributes by products or levels, turned so that its longer side runs down."""
    if len(table.columns) > max(len(table) + 2, 6):
        return table.T.rename_axis(index=columns_title, columns=message("Attribute"))
    return table.rename_axis(index=message("Attribute"), columns=columns_title)


def most_different(study: Profile, rows: pd.DataFrame, most: int) -> list[str]:
    """The attributes with the largest differences, the significant ones before any other."""
    sizes = (rows["difference"] * stretch(study)[rows.index]).abs()
    ranked = rows.assign(size=sizes).sort_values(["significant", "size"], ascending=False)
    return list(ranked.index[:most])


def bars_key(rows: pd.DataFrame) -> Text:
    """What the grey and the pale bars of a plot of these differences mean, if it has any."""
    has_direction, sentences = rows["direction"] != "", []
    if not has_direction.all():
        sentences.append(message("A grey bar is not significant."))
    if (has_direction & ~rows["significant"]).any():
        sentences.append(
            message(
                "A pale bar is significant only before adjustment for the number of attributes."
            )
        )
    return joined(sentences)


def still_possible(study: Profile, rows: pd.DataFrame) -> list[Text]:
    """A caveat on the furthest confidence limit of some differences that are not significant."""
    if not (reach := findings.reach(study, rows)):
        return []
    text = message(
        "“No significant difference” does not show that products are the same: a difference of "
        "up to {size} in {attribute} is still possible.",
        size=amount(study, *reach),
        attribute=reach[0],
    )
    return [text]


def units_note(study: Profile) -> str:
    return message("CATA terms are in percent of the assessors.") if study.ticks else ""


def left_off(n_products: int) -> str:
    if not n_products:
        return ""
    return plural(
        "The full table has {n} more product.", "The full table has {n} more products.", n_products
    )
