"""Products that cross factors, and the table that a study gives of itself."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from ...description import Choice, Question
from ...messages import message
from ...study import FACTOR, KEYS
from ...study.factors import crossed
from ...words import natural_order
from .. import names
from ..column import Column, quote
from ..grouping import first_rows, follows, joined
from ..table import RawTable
from . import ideal, occasions


def _headed(table: RawTable) -> list[Column]:
    return [c for c in table.free() if c.header.casefold().startswith(FACTOR)]


def state_study_frame(table: RawTable) -> None:
    """The design columns of `Study.to_frame` mean what they say, as if they had been stated.

    Such a table is known by its first headers, and by having each assessor's servings of a
    product together. A column such as ``factor: Fat`` is a factor in any table.
    """
    options = table.options
    taken = {*options.ignore, *options.assessor, *options.product, *options.replicate}
    taken |= {*options.session, options.order or "", *options.keep, *options.attributes}
    factors = [column for column in _headed(table) if column.name not in taken]
    for column in factors:
        table.assign(column, "factor")
    headers = [
        c.header for c in table.columns if c.header and names.meaning(c.header) != "row number"
    ]
    design = [header for header in headers[3:5] if header in ("session", "order")]
    if tuple(headers[:3]) != KEYS or not (factors or (design and headers[3] in design)):
        return
    cell = joined([table["assessor"], table["product"]])
    if np.count_nonzero(np.diff(cell.codes)) >= cell.levels:
        return
    stated = {
        role: role if role == "order" else (role,)
        for role in (*KEYS, *design)
        if role not in taken and not getattr(options, role)
    }
    table.options = replace(options, **stated)  # type: ignore[arg-type]
    table.is_study_frame = True


def of_products(table: RawTable, products: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Each factor's level for each product, if the factors cross."""
    product, products = table.labels("product"), list(products)
    if len(columns := table.having("product")) < 2:
        columns = table.having("factor")
    if not columns:
        return {}
    order = table.orders.get(product.name, ())
    ordered = dict.fromkeys([*(p for p in order if p in products), *natural_order(products)])
    first = first_rows(product.codes)
    for column in table.having("factor"):
        real = ~ideal.rows(table)
        level = pd.Series(column.codes).groupby(product.codes).transform(lambda c: c.mode()[0])
        wrong = column.blank | (column.codes != level.to_numpy())
        table.refuse(column, wrong & real, "is not this product's one level of the factor.")
    row = dict(zip(product.texts, first, strict=True))
    factors = crossed({_name(c): [c[row[p]] for p in ordered] for c in columns})
    if not factors:
        table.note(message("The product columns do not make two or three crossed factors."))
    return factors


def _name(column: Column) -> str:
    return column.name[len(FACTOR) :] if column.name.casefold().startswith(FACTOR) else column.name


def require_comparable_levels(table: RawTable) -> None:
    """Ask where every session holds one level of a factor, as in a storage trial.

    A change between the levels cannot then be told from a change in the panel between its days.
    """
    factors = table.having("product")
    if len(factors) < 2 or table.options.session:
        return
    if sessions := table.having("session"):
        if factor := _coinciding(table, factors, joined(sessions)):
            stated = [column.name for column in sessions]
            raise Question(
                f"Each session in {quote(joined(sessions).name)} holds one level of "
                f"{quote(factor.name)}, so a difference between its levels could also be a "
                "difference in how the panel scored on those days.",
                Choice(
                    "the panel's level may differ between sessions, so that only products of "
                    "one session are compared",
                    {"session": stated},
                ),
                table.adding(
                    "the panel's level is steady, which the report then says was assumed",
                    "ignore",
                    *stated,
                ),
            )
        return
    for column in map(table.__getitem__, table.options.ignore):
        is_occasion = names.meaning(column.header) in ("session", "day", "date or time")
        is_occasion = is_occasion and occasions.is_shared(table, column)
        if is_occasion and (factor := _coinciding(table, factors, column)):
            text = message(
                "The levels of {factor} were assessed in different sessions. They are compared on "
                "the assumption that the panel scored at a steady level from session to session.",
                factor=factor.name,
            )
            table.note(text, warning=True, for_client=True)
            return


def _coinciding(table: RawTable, factors: list[Column], session: Column) -> Column | None:
    real = ~ideal.rows(table)
    levels = [factor.with_codes(factor.codes[real]) for factor in factors]
    return next((c for c in levels if c.levels > 1 and follows(c, session.codes[real])), None)
