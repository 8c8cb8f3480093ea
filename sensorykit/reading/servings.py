"""From the rows of a table, in any layout, to one row for each serving."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Array, Codes, Mask, occurrence
from ..errors import DataError
from ..messages import plural
from ..study import KEYS, TIE, limits
from ..study.notes import assessors_named
from ..words import listing
from .answers import consumers, summary_rows
from .column import Column
from .grouping import first_rows
from .table import RawTable

Keys = Mapping[str, Column]  # each row's assessor, product and replicate


@dataclass(frozen=True)
class Servings:
    """One row per serving, whatever the layout was. `rows` is the first of each in the table."""

    rows: Codes
    attributes: list[str]
    values: Array

    def only(self, kept: Mask | Codes) -> "Servings":
        return replace(self, rows=self.rows[kept], values=self.values[kept])


def wide(table: RawTable, serving: Codes, headers: list[str], values: Array) -> Servings:
    """One column per attribute."""
    first = first_rows(serving)
    if not table.having("attribute names"):
        return Servings(first, headers, values)
    if values.shape[1] > 1:
        raise DataError("With a column of attributes, head the counts Chosen and Trials.")
    attribute = table.labels("attribute names")
    limits.require_scores(len(first) * attribute.levels)
    names = list(attribute.texts)
    spread = np.tile(consumers.without_a_row(table, names), (len(first), 1))
    spread[serving, attribute.codes] = values[:, 0]
    return Servings(first, names, spread)


def one_row_per_trial(tallies: Sequence[Servings]) -> Servings:
    """Counts of choices, of ties and of trials as that many single answers."""
    chosen, ties, trials = (tally.values for tally in tallies)
    most = np.nan_to_num(trials).max(axis=1, initial=1)
    limits.require_scores(most.sum() * trials.shape[1])
    source: Codes = np.repeat(np.arange(len(most)), most.astype(np.intp))
    trial = occurrence(source)[:, None]
    before = [trial < limit[source] for limit in (chosen, chosen + ties, trials)]
    return replace(tallies[0].only(source), values=np.select(before, [1, TIE, 0], np.nan))


def without_summaries(table: RawTable, servings: Servings, keys: Keys) -> Servings:
    """Without rows that pass for servings, but are the mean, sum or SD of the others."""
    for role in KEYS:
        labels = keys[role].codes[servings.rows]
        others = [keys[other].codes[servings.rows] for other in KEYS if other != role]
        is_summary = summary_rows.summaries(servings.values, labels, others)[labels]
        if is_summary.any():
            table.note_left_out(servings.rows[is_summary], summary_rows.REASON)
            servings = servings.only(~is_summary)
    return servings


def with_answers(table: RawTable, servings: Servings, keys: Keys) -> Servings:
    """Without any assessor or product that has no answer at all."""
    answered = np.isfinite(servings.values).any(axis=1)
    kept, absent = np.ones(len(servings.rows), bool), {}
    for role in ("assessor", "product"):
        codes = keys[role].codes[servings.rows]
        empty = np.bincount(codes, answered)[codes] == 0
        kept &= ~empty
        labels = keys[role].texts[np.unique(codes[empty])]
        absent[role] = [label for label in labels if label not in table.gone[role]]
    if labels := absent["assessor"]:
        text = plural(
            "The analysis leaves out {n} assessor with no answers.",
            "The analysis leaves out {n} assessors with no answers.",
            len(labels),
        )
        table.note(text, for_client=True)
        table.note(
            plural(
                "There are no answers from assessor {who}.",
                "There are no answers from assessors {who}.",
                len(labels),
                who=assessors_named(labels),
            )
        )
    if labels := absent["product"]:
        text = plural(
            "The analysis leaves out the product {labels}, which has no answers.",
            "The analysis leaves out the products {labels}, which have no answers.",
            len(labels),
            labels=listing(labels, most=8),
        )
        table.note(text, for_client=True)
    return servings if kept.all() else servings.only(kept)
