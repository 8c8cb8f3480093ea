"""From a table to a study, step by step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import DataError, require_choice
from ..study import KEYS, Array, Paired, Profile, limits
from ..study.notes import people
from ..words import listing
from . import choices, keys, names, outliers, replicates, roles, rows, scores
from .cells import Codes, Column, Mask
from .options import Options, quote
from .patterns import distinct, first_rows, follows, groups, occurrence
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
    _require_few_enough(table)
    rows.tidy(table)
    attribute = _attribute_names(table, options)
    counts = choices.find_trials(table, options)
    key = replicates.resolve(table, options, attribute)
    options = replace(
        options, control=options.control or choices.stated_control(table, key.product)
    )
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


def _require_few_enough(table: Table) -> None:
    """Refuse early what is far past a limit. Near it, a label may yet prove to be a summary."""
    assessors, products = (keys.labels(table, role).levels for role in ("assessor", "product"))
    if products > 2 * limits.PRODUCTS:
        limits.require_products(products)
    if assessors * products > 2 * limits.DENSE_CELLS:
        limits.require_combinations(assessors * products)


def _shown(table: Table, column: Column) -> str:
    private = table.roles[column.name] != "attribute" and table.mentions_someone(column.name)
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
        others = column.where(names.is_bookkeeping) | _open_questions(table, column)
        found = column.texts[np.unique(column.codes[others])]
        shown = ("another" if table.mentions_someone(text) else quote(text) for text in found)
        table.leave_out(others, f"no scores, but answers to {listing(shown, most=5)}")
    column = table[column.name]
    limits.require_attributes(column.levels)
    limits.require_scores(distinct(*table.codes("assessor", "product")) * column.levels)
    return column


def _open_questions(table: Table, attribute: Column) -> Mask:
    """Among scores on a scale, the rows of questions that are only ever answered in words."""
    rows = np.zeros(len(table), dtype=bool)
    for answers in table.having("scores"):
        if answers.numeric and np.isfinite(answers.distinct_numbers).sum() > 3:
            digits = answers.where(lambda text: any(map(str.isdigit, text[:3])))
            scored = np.bincount(attribute.codes, digits)
            answered = np.bincount(attribute.codes, answers.answered)
            rows |= (scored < 0.1 * answered)[attribute.codes]
    return rows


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
            table.note(f"Left out, with no answers at all: {role}{plural} ", *shown, ".")
    return kept


def _remark(table: Table, key: Keys, servings: Servings, layout: _Layout) -> None:
    roles.remark(table)
    for role in KEYS:
        keys.point_out_lookalikes(table, getattr(key, role), role)
    attributes = Column.of("", servings.attributes, np.arange(len(servings.attributes)))
    keys.point_out_lookalikes(table, attributes, "attribute")
    keys.point_out_blinding_codes(table, key.product, key.replicate)

    def place(serving: int, attribute: int) -> str:
        return table.places([layout.source_row(serving, attribute)])

    def settled_by(label: Column) -> str:
        varied = (column for column in table.having("attribute") if column.levels > 1)
        return listing((quote(c.name) for c in varied if follows(c, label.codes)), most=6)

    if not servings.paired:
        table.notes += outliers.remarks(servings.values, servings.attributes, place)
        if key.assessor.levels > 3 and (unanimous := settled_by(key.product)):
            table.note(
                f"Every assessor has the same scores for {unanimous}. A column that describes "
                "the products, such as a recipe, should be left out of the attributes.",
                warning=True,
            )
    elif len(table) >= 4 * key.assessor.levels and (personal := settled_by(key.assessor)):
        table.note(
            f"Each assessor always has the same answer for {personal}. A column that describes "
            "the assessors, such as a skin type, should be left out of the attributes.",
            warning=True,
        )
