"""From a table to a study, step by step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..common.arrays import Array, Codes, Mask, group_ids, occurrence
from ..errors import DataError
from ..study import (
    KEYS,
    LONE_PRODUCT,
    PROTOCOLS,
    TIE,
    Discrimination,
    Paired,
    Profile,
    Study,
    limits,
)
from ..study.editing import crossed
from ..study.notes import SIMULATED, people
from ..words import count, listing, natural_order
from .answers import choices, counts, difference_tests, kinds, off_scale, scores, summary_rows
from .column import Column
from .grouping import first_rows
from .loading import sheets
from .roles import excluded, keys, labels, long, occasions, other_columns, rows, spread
from .table import RawTable

_CLASSES: dict[str, type[Study]] = {"profile": Profile, "cata": Profile, "paired": Paired}


@dataclass(frozen=True)
class Servings:
    """One row per serving, whatever the layout was. `rows` is the first of each in the table."""

    rows: Codes
    attributes: list[str]
    values: Array

    def only(self, kept: Mask | Codes) -> "Servings":
        return replace(self, rows=self.rows[kept], values=self.values[kept])


def study(table: RawTable) -> Study:
    """Give every column its role, read the answers, and validate them."""
    _find_design(table)
    session = occasions.sessions(table)
    key = {role: table.labels(role) for role in ("assessor", "product")}
    key["replicate"] = occasions.replicates(table)
    sitting = group_ids(key["assessor"].codes, (session or key["replicate"]).codes)
    positions = occasions.positions(
        table, group_ids(sitting, table.group("attribute names")), session
    )
    design = {role: column.codes for role, column in key.items()} | {"sitting": sitting}
    if positions is not None:
        design["serving position"] = positions

    found = other_columns.answers(table, design)
    limits.require_scores(len(table) * len(found))
    found = scores.without_codes(table, excluded.blanked(table, found))
    rows.require_full_length(table, found)
    kind = kinds.kind_of(table, found)
    if kind in PROTOCOLS:
        difference_tests.require_products(table)
    serving = group_ids(*(column.codes for column in key.values()))
    counted = bool(table.having("trials"))
    if counted:
        attributes, tallies = counts.read(table, found, kind)
        servings = _one_row_per_trial([_wide(table, serving, attributes, t) for t in tallies])
    else:
        values = choices.read(table, found, kind)
        headers = [c.header if c.name in table.made else c.name for c in found]
        servings = _wide(table, serving, headers, values)
    if not np.isfinite(servings.values).any():
        raise DataError("There are no answers: every score is missing.")
    if kind == "profile":
        servings = _scores_only(table, servings, key, serving)
    servings = _with_answers(table, servings, key)

    labelled = {**key, "session": session} if session else key
    frame = pd.DataFrame({role: c.at(servings.rows) for role, c in labelled.items()}, dtype=object)
    if counted:
        frame["replicate"] = (frame.groupby(["assessor", "product"]).cumcount() + 1).astype(str)
    if positions is not None:
        frame["order"] = positions[servings.rows]
    frame, values = excluded.with_stand_ins(table, frame, servings.values)
    return _built(table, kind, frame, values, servings.attributes)


def _find_design(table: RawTable) -> None:
    """Give the columns of the design their roles, and leave only the rows of servings."""
    if not len(table):
        raise DataError("There are column names, and no rows under them. Export the data again.")
    keys.assign_stated(table)
    difference_tests.assign_protocol(table)
    keys.find(table)
    _require_few_enough(table)
    rows.tidy(table)
    if table.options.columns_are:
        spread.gather(table)
    difference_tests.mark_against_odd(table)
    long.assign(table)
    counts.assign(table)
    difference_tests.assign_answer(table)
    choices.name_lone_product(table)
    occasions.assign(table)
    labels.respell(table)
    labels.name_products(table)
    excluded.drop_repeats(table)


def _require_few_enough(table: RawTable) -> None:
    """Refuse early what is far past a limit. Near it, a label may yet prove to be a summary."""
    assessors, products = (table.labels(role).levels for role in ("assessor", "product"))
    if products > 2 * limits.PRODUCTS:
        limits.require_products(products)
    if assessors * products > 2 * limits.DENSE_CELLS:
        limits.require_combinations(assessors * products)


def _wide(table: RawTable, serving: Codes, headers: list[str], values: Array) -> Servings:
    """One column per attribute."""
    first = first_rows(serving)
    if not table.having("attribute names"):
        return Servings(first, headers, values)
    if values.shape[1] > 1:
        raise DataError("With a column of attributes, head the counts Chosen and Trials.")
    attribute = table.labels("attribute names")
    limits.require_scores(len(first) * attribute.levels)
    wide = np.full((len(first), attribute.levels), np.nan)
    wide[serving, attribute.codes] = values[:, 0]
    return Servings(first, list(attribute.texts), wide)


def _one_row_per_trial(tallies: Sequence[Servings]) -> Servings:
    chosen, ties, trials = (tally.values for tally in tallies)
    most = np.nan_to_num(trials).max(axis=1, initial=1)
    limits.require_scores(most.sum() * trials.shape[1])
    source: Codes = np.repeat(np.arange(len(most)), most.astype(np.intp))
    trial = occurrence(source)[:, None]
    before = [trial < limit[source] for limit in (chosen, chosen + ties, trials)]
    return replace(tallies[0].only(source), values=np.select(before, [1, TIE, 0], np.nan))


def _scores_only(
    table: RawTable, servings: Servings, key: dict[str, Column], serving: Codes
) -> Servings:
    """Leave out summaries that pass for servings, and ask about codes that pass for scores."""
    for role in KEYS:
        own = key[role].codes[servings.rows]
        others = [key[other].codes[servings.rows] for other in KEYS if other != role]
        summary = summary_rows.summaries(servings.values, own, others)[own]
        if summary.any():
            places = table.places(servings.rows[summary])
            table.note(f"Left out {places}: the mean, sum or SD of the other {role}s' scores.")
            servings = servings.only(~summary)

    def place(row: int, attribute: int) -> str:
        found = serving == serving[servings.rows[row]]
        for column in table.having("attribute names"):
            found &= column.codes == attribute
        return table.places([int(found.argmax())], private=True)

    product = key["product"].codes[servings.rows]
    off_scale.require_on_scale(table, servings.values, servings.attributes, product, place)
    return servings


def _with_answers(table: RawTable, servings: Servings, key: dict[str, Column]) -> Servings:
    """Without any assessor or product that has no answer at all."""
    answered = np.isfinite(servings.values).any(axis=1)
    kept = np.ones(len(servings.rows), bool)
    for role in ("assessor", "product"):
        codes = key[role].codes[servings.rows]
        empty = np.bincount(codes, answered)[codes] == 0
        kept &= ~empty
        absent = [t for t in key[role].texts[np.unique(codes[empty])] if t not in table.gone[role]]
        if absent and role == "assessor":  # a client's copy has this note, and not the next
            table.note(f"The analysis leaves out {count(len(absent), role)} with no answers.")
        if absent:
            shown = people(absent) if role == "assessor" else [listing(absent, most=8)]
            plural = "s" if len(absent) > 1 else ""
            table.note(f"Left out, with no answers at all: {role}{plural} ", *shown, ".")
    return servings if kept.all() else servings.only(kept)


def _built(
    table: RawTable, kind: str, frame: pd.DataFrame, values: Array, attributes: list[str]
) -> Study:
    options, product = table.options, table.having("product")
    if kind in PROTOCOLS:
        attributes = difference_tests.attribute_names(attributes)
        if not product:
            frame["product"] = LONE_PRODUCT
    factors = _factors(table, natural_order(frame["product"].unique())) if product[1:] else {}
    if len(product) == 1 and product[0].name in table.orders:
        order = dict.fromkeys([*table.orders[product[0].name], *frame["product"].unique()])
        frame["product"] = pd.Categorical(frame["product"], list(order), ordered=True)
    other_columns.remark(table)
    sheets.remark(table)
    fields: dict[str, Any] = {
        "kind": kind,
        "notes": [SIMULATED, *table.notes] if options.simulated else table.notes,
        "columns": tuple((_shown(table, c), table.roles[c.name]) for c in table.columns),
        "control": choices.control(table) if kind == "paired" else None,
        "factors": factors,
        "batches": bool(options.batches),
        "scale": options.scale,
    }
    return _CLASSES.get(kind, Discrimination).from_rows(frame, values, attributes, **fields)


def _factors(table: RawTable, products: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Each product column's level for each product, if the columns cross."""
    joined = table.labels("product")
    row = dict(zip(joined.texts, first_rows(joined.codes), strict=True))
    found = crossed({c.name: [c[row[p]] for p in products] for c in table.having("product")})
    if not found:
        table.note("The product columns do not make two or three crossed factors.")
    return found


def _shown(table: RawTable, column: Column) -> str:
    private = table.roles[column.name] != "attribute" and table.mentions_someone(column.name)
    return table.public(column) if private else column.name
