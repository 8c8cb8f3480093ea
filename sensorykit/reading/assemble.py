"""From a table to a study, step by step."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import limits
from ..errors import DataError, require_choice
from ..notes import Note, people
from ..study import KEYS, Array, Paired, Profile
from ..words import listing
from . import choices, keys, names, outliers, replicates, roles, rows, scores
from .cells import Codes, Column, Mask
from .options import Options, quote
from .patterns import first_rows, follows, groups, occurrence
from .replicates import Keys
from .table import Table


@dataclass(frozen=True)
class Servings:
    """One row per serving, whatever the layout was."""

    labels: pd.DataFrame
    attributes: list[str]
    values: Array
    paired: bool


def interpret(table: Table, options: Options) -> Servings:
    """Give every column its role, and read the answers."""
    if not len(table):
        raise DataError("There are column names, and no rows under them. Export the data again.")
    keys.find(table, options)
    # Up to twice the limit, some labels may yet prove to be summaries or remarks.
    if (products := keys.labels(table, "product").levels) > 2 * limits.PRODUCTS:
        limits.require_products(products)
    rows.tidy(table)
    attribute = _attribute_names(table, options)
    counts = choices.find_trials(table, options)
    key = replicates.resolve(table, options, attribute)
    columns = roles.find_answers(table, options, key)
    limits.require_scores(len(table) * len(columns))
    rows.require_full_length(table, columns)
    columns = scores.without_codes(table, columns, options)
    layout = _Layout(key)
    if counts:
        attributes, chosen, trials = choices.read_counts(table, columns, options)
        labels, values = _one_row_per_trial(layout, layout.widen(chosen), layout.widen(trials))
        servings = Servings(labels, layout.attributes or attributes, values, paired=True)
    else:
        values, paired = choices.read(table, columns, key.product, options)
        attributes = layout.attributes or [column.name for column in columns]
        servings = Servings(layout.labels, attributes, layout.widen(values), paired)
    _remark(table, key, servings, layout)
    return servings


def build(table: Table, servings: Servings, options: Options) -> Profile | Paired:
    """The validated study."""
    kept = _with_answers(table, servings)
    arguments = servings.labels[kept], servings.values[kept], servings.attributes
    columns = [(_shown(table, column), table.roles[column.name]) for column in table.columns]
    if not servings.paired:
        return Profile.from_rows(*arguments, notes=table.notes, columns=columns)
    stated = [column[0] for column in table.having("set aside: name of the control")]
    control = options.control or next(filter(None, stated), None)
    return Paired.from_rows(*arguments, notes=table.notes, columns=columns, control=control)


def _shown(table: Table, column: Column) -> str:
    private = table.roles[column.name].startswith("set aside") and table.mentions_someone(
        column.name
    )
    return table.public(column) if private else column.name


def _attribute_names(table: Table, options: Options) -> Column | None:
    """In the long layout, each row's attribute, once the rows to analyse are all that is left."""
    column = roles.find_long(table, options)
    if column is None:
        return None
    column = rows.complete(table, column, "attribute")
    if options.attributes:
        for name in options.attributes:
            require_choice(name, list(column.texts), "attribute")
        table.leave_out(column.where(lambda t: t not in options.attributes), "other attributes")
    else:
        table.leave_out(column.where(names.is_bookkeeping), "comments, times or serving orders")
    column = table[column.name]
    limits.require_attributes(column.levels)
    return column


class _Layout:
    """Where each row of the table goes among the servings."""

    def __init__(self, key: Keys) -> None:
        columns = (key.assessor, key.product, key.replicate)
        self.attribute = key.attribute
        self.attributes: list[str] = list(key.attribute.texts) if key.attribute else []
        self.serving = groups(*(column.codes for column in columns))
        first = first_rows(self.serving)
        self.cell = groups(key.assessor.codes[first], key.product.codes[first])
        self.labels = pd.DataFrame(
            {name: c.texts[c.codes[first]] for name, c in zip(KEYS, columns, strict=True)},
            dtype=object,
        )

    def widen(self, values: Array) -> Array:
        """One column per attribute."""
        if self.attribute is None:
            return values
        if values.shape[1] > 1:
            raise DataError("With a column of attributes, head the counts Chosen and Trials.")
        limits.require_scores(len(self.labels) * self.attribute.levels)
        wide = np.full((len(self.labels), self.attribute.levels), np.nan)
        wide[self.serving, self.attribute.codes] = values[:, 0]
        return wide

    def source_row(self, serving: int, attribute: int) -> int:
        if self.attribute is None:
            return serving
        return int(((self.serving == serving) & (self.attribute.codes == attribute)).argmax())


def _one_row_per_trial(layout: _Layout, chosen: Array, trials: Array) -> tuple[pd.DataFrame, Array]:
    depth = np.nan_to_num(trials).max(axis=1)
    limits.require_scores(depth.sum() * trials.shape[1])
    source: Codes = np.repeat(np.arange(len(depth)), depth.astype(np.intp))
    trial = occurrence(source)[:, None]
    values = np.where(trial < trials[source], trial < chosen[source], np.nan)
    position = occurrence(layout.cell[source])
    numbers = np.array([str(n + 1) for n in range(position.max(initial=0) + 1)], dtype=object)
    return layout.labels.iloc[source].assign(replicate=numbers[position]), values


def _with_answers(table: Table, servings: Servings) -> Mask:
    """Which servings stay: all but those of an assessor or a product with no answer at all."""
    answered = np.asarray(~np.isnan(servings.values).all(axis=1))
    kept: Mask = np.ones(len(answered), dtype=bool)
    for role in ("assessor", "product") if answered.any() else ():
        codes, labels = pd.factorize(servings.labels[role])
        empty = np.bincount(codes, answered) == 0
        if empty.any():
            kept &= ~empty[codes]
            absent: Sequence[str] = list(labels[empty])
            shown = people(absent) if role == "assessor" else [listing(absent, most=8)]
            plural = "s" if len(absent) > 1 else ""
            table.notes.append(
                Note(f"Left out, with no answers at all: {role}{plural} ", *shown, ".")
            )
    return kept


def _remark(table: Table, key: Keys, servings: Servings, layout: _Layout) -> None:
    roles.remark(table)
    for role in KEYS:
        keys.point_out_lookalikes(table, getattr(key, role), role)
    attributes = Column.of("", servings.attributes, np.arange(len(servings.attributes)))
    keys.point_out_lookalikes(table, attributes, "attribute")
    keys.point_out_blinding_codes(table, key.product, key.replicate)
    if servings.paired:
        return

    def place(serving: int, attribute: int) -> str:
        return table.places([layout.source_row(serving, attribute)])

    for sentence in outliers.remarks(servings.values, servings.attributes, place):
        table.note(sentence)
    unanimous = [
        quote(column.name)
        for column in table.having("attribute")
        if column.levels > 1 and key.assessor.levels > 3 and follows(column, key.product.codes)
    ]
    if unanimous:
        table.note(
            f"Every assessor has the same scores for {listing(unanimous, most=6)}. A column that "
            "describes the products, such as a recipe, should be left out of the attributes."
        )
