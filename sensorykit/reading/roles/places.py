"""Rankings that name the product in each place, as web forms export them."""

from dataclasses import replace
from itertools import islice, zip_longest

import numpy as np
import pandas as pd

from ...common.arrays import Mask
from ...description import Layout
from ...study import limits
from ...words import listing, natural_order
from .. import aside, names
from ..answers import choices, ranks, terms
from ..column import Column, quote
from ..table import RawTable
from ..tolerance import nearly_all


def to_ranks(table: RawTable) -> None:
    """Give each product a column of ranks. With no kind stated, ask."""
    options = table.options
    if options.kind not in (None, "ranking") or options.product or options.columns_are:
        return
    if table.free(*names.PRODUCT, "rank") or table.having("protocol") or choices.odd_samples(table):
        return
    columns = [c for c in table.free(None, "scores") if c.three_digits or not c.numeric]
    columns = [column for column in columns if not choices.holds_words(column)]
    for held in [*_with_the_same_labels(columns), *([c] for c in columns)]:
        places = _places(held)
        if _rank_the_same_products(places) or _rank_some_products(held, places):
            _require_kind(table, held)
            return _spread(table, held, places)


def _with_the_same_labels(columns: list[Column]) -> list[list[Column]]:
    """The largest group of columns that share labels with one of them, if there is any."""
    closed = [column for column in columns if column.is_closed]
    labels = {column: {*column.texts} - {""} for column in closed}
    groups = [[other for other in closed if labels[one] & labels[other]] for one in closed]
    return [group for group in sorted(groups, key=len)[-1:] if len(group) > 1]


def _places(columns: list[Column]) -> pd.DataFrame:
    """The name in each place, from a column for each place or from one column of lists."""
    if len(columns) > 1:
        return pd.DataFrame(
            dict(enumerate(pd.Series(c.texts[c.codes]).where(c.answered) for c in columns))
        )
    by_place = islice(zip_longest(*terms.listed_in(columns[0])), limits.PRODUCTS + 1)
    return pd.DataFrame(dict(enumerate(by_place)), range(columns[0].levels)).iloc[columns[0].codes]


def _rank_the_same_products(places: pd.DataFrame) -> bool:
    """Whether the rows have the same three or more names, each once, in varying order."""
    given = places.dropna(how="all")
    if places.shape[1] <= 2 or given[0].nunique() == 1:
        return False
    usual = given.stack().value_counts().index[: places.shape[1]]
    is_complete: Mask = np.all([(given == name).any(axis=1) for name in usual], axis=0)
    return len(usual) == places.shape[1] and nearly_all(is_complete)


def _rank_some_products(columns: list[Column], places: pd.DataFrame) -> bool:
    """Whether three or more columns share their names, and next to no row has one twice."""
    given = places.dropna(how="all")
    if len(columns) <= 2 or given[0].nunique() == 1:
        return False
    return nearly_all((given.nunique(axis=1) == len(columns)).to_numpy())


def _require_kind(table: RawTable, columns: list[Column]) -> None:
    if not table.options.kind:
        shown = [column.name for column in columns]
        raise Layout(
            f"Every row names products in {listing(map(quote, shown), most=3)}, in an "
            "order of its own. In a ranking, the first that is named has rank 1.",
            *ranks.as_choices(),
            table.adding("that is no ranking", "ignore", *shown),
        )


def _spread(table: RawTable, columns: list[Column], places: pd.DataFrame) -> None:
    products = natural_order(places.stack().dropna().unique())
    limits.require_products(len(products))
    if len(products) > places.shape[1] and not _rank_the_same_products(places):
        ranks.require_meaning_of_unranked(table, places.shape[1], len(products))
    is_named = {product: (places == product).to_numpy() for product in products}
    for product, cells in is_named.items():
        twice = cells.sum(axis=1) > 1
        table.refuse(columns[0], twice, f"begins a ranking that has {quote(product)} twice.")
    for column in table.free(None):
        if column.numeric and column not in columns:
            table.assign(column, aside.NOT_CHOSEN)
    texts = [*map(str, range(1, places.shape[1] + 1)), ""]
    table.columns = [column for column in table.columns if column not in columns] + [
        Column.of(
            name, texts, np.where(cells.any(axis=1), cells.argmax(axis=1), -1), columns[0].position
        )
        for name, cells in is_named.items()
    ]
    table.options = replace(table.options, columns_are="{product}", keep=tuple(products))
