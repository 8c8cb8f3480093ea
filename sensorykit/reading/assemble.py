"""From a table to a study, step by step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import DataError
from ..study import KEYS, PROTOCOLS, TIE, Array, Discrimination, Paired, Profile, Study, limits
from ..study.editing import crossed
from ..study.notes import SIMULATED, people
from ..words import listing, natural_order
from . import (
    apart,
    choices,
    columns,
    counts,
    keys,
    labels,
    names,
    occasions,
    rows,
    scores,
    sheets,
    spread,
)
from .cells import Codes, Column
from .grouping import first_rows, groups, occurrence
from .table import Table


@dataclass(frozen=True)
class Servings:
    """One row per serving, whatever the layout was. `rows` is the first of each in the table."""

    rows: Codes
    attributes: list[str]
    values: Array

    def only(self, kept: np.ndarray) -> "Servings":
        return replace(self, rows=self.rows[kept], values=self.values[kept])


def study(table: Table) -> Study:
    """Give every column its role, read the answers, and validate them."""
    attribute = _find_design(table)
    session = occasions.sessions(table)
    key = _keys(table, attribute)
    by_attribute = [attribute.codes] if attribute else []
    sitting = groups(key["assessor"].codes, (session or key["replicate"]).codes)
    positions = occasions.positions(table, groups(sitting, *by_attribute), session)
    design = {role: column.codes for role, column in key.items()} | {"sitting": sitting}
    design |= {} if positions is None else {"serving position": positions}

    found = columns.answers(table, design, key["product"])
    limits.require_scores(len(table) * len(found))
    rows.require_full_length(table, found)
    found = scores.without_codes(table, found)
    counted = bool(table.having("trials"))
    kind = choices.kind_of(table, found, key["product"], counted=counted)
    control = choices.control(table, found, key["product"]) if kind == "paired" else None

    serving = groups(*(column.codes for column in key.values()))
    if counted:
        attributes, tallies = counts.read(table, found, kind)
        servings = _one_row_per_trial([_wide(serving, attribute, attributes, t) for t in tallies])
    else:
        values = choices.read(table, found, key["product"], kind)
        servings = _wide(serving, attribute, [column.name for column in found], values)
    if kind == "profile":
        servings = _scores_only(table, servings, key, serving, attribute)
    servings = _with_answers(table, servings, key)

    frame = pd.DataFrame({r: c.texts[c.codes[servings.rows]] for r, c in key.items()}, dtype=object)
    if counted:
        frame["replicate"] = (frame.groupby(list(KEYS[:2])).cumcount() + 1).astype(str)
    if session:
        frame["session"] = session.texts[session.codes[servings.rows]]
    if positions is not None:
        frame["order"] = positions[servings.rows]
    return _built(table, kind, frame, servings, control)


def _find_design(table: Table) -> Column | None:
    """Give the design's columns their roles. Returns the long layout's column of attributes."""
    if not len(table):
        raise DataError("There are column names, and no rows under them. Export the data again.")
    keys.assign_stated(table)
    keys.find(table)
    _require_few_enough(table)
    if table.having("assessor", "product"):
        rows.tidy(table)
    if table.options.columns_are:
        spread.gather(table)
    choices.mark_against_odd(table)
    attribute = columns.attribute_names(table)
    counts.assign(table)
    occasions.assign(table)
    roles = ("assessor", "product", "replicate", "attribute names")
    for role in roles:
        for column in table.having(role):
            others = [c.codes for c in table.having(*roles, "session") if c is not column]
            ask = role in roles[:2] and not getattr(table.options, role) and not table.spread
            labels.respell(
                table, role.split()[0], column, groups(0 * column.codes, *others), ask=ask
            )
    return attribute and table[attribute.name]


def _require_few_enough(table: Table) -> None:
    """Refuse early what is far past a limit. Near it, a label may yet prove to be a summary."""
    found = (table.having(role) for role in ("assessor", "product"))
    assessors, products = (labels.joined(own).levels if own else 1 for own in found)
    if products > 2 * limits.PRODUCTS:
        limits.require_products(products)
    if assessors * products > 2 * limits.DENSE_CELLS:
        limits.require_combinations(assessors * products)


def _keys(table: Table, attribute: Column | None) -> dict[str, Column]:
    """Each row's assessor, product and replicate."""
    assessor = labels.joined(table.having("assessor"))
    if table.having("product"):
        product = labels.named_products(table, labels.joined(table.having("product")))
    else:
        product = Column.of("product", ["Test"], np.zeros(len(table), dtype=np.intp))
    cell = groups(*(column.codes for column in (assessor, product, attribute) if column))
    replicate = occasions.replicates(table, assessor, product, cell)
    return dict(zip(KEYS, (assessor, product, replicate), strict=True))


def _wide(serving: Codes, attribute: Column | None, headers: list[str], values: Array) -> Servings:
    """One column per attribute."""
    first = first_rows(serving)
    if attribute is None:
        return Servings(first, headers, values)
    if values.shape[1] > 1:
        raise DataError("With a column of attributes, head the counts Chosen and Trials.")
    limits.require_scores(len(first) * attribute.levels)
    wide = np.full((len(first), attribute.levels), np.nan)
    wide[serving, attribute.codes] = values[:, 0]
    return Servings(first, list(attribute.texts), wide)


def _one_row_per_trial(tallies: Sequence[Servings]) -> Servings:
    chosen, ties, trials = (tally.values for tally in tallies)
    most = np.nan_to_num(trials).max(axis=1)
    limits.require_scores(most.sum() * trials.shape[1])
    source: Codes = np.repeat(np.arange(len(most)), most.astype(np.intp))
    trial = occurrence(source)[:, None]
    before = [trial < limit[source] for limit in (chosen, chosen + ties, trials)]
    return replace(tallies[0].only(source), values=np.select(before, [1, TIE, 0], np.nan))


def _scores_only(
    table: Table, servings: Servings, key: dict[str, Column], serving: Codes, long: Column | None
) -> Servings:
    """Leave out summaries that pass for an assessor or a replicate, and ask about codes."""
    for role in KEYS:
        own, *others = (
            key[r].codes[servings.rows] for r in (role, *(k for k in KEYS if k != role))
        )
        summary = apart.summaries(servings.values, own, others)[own]
        if summary.any():
            places = table.places(servings.rows[summary])
            table.note(f"Left out {places}: the mean, sum or SD of the other {role}s' scores.")
            servings = servings.only(~summary)

    def place(row: int, attribute: int) -> str:
        found = serving == serving[servings.rows[row]]
        found &= long.codes == attribute if long else True
        return table.places([int(found.argmax())], private=True)

    if np.isfinite(servings.values).any():
        product = key["product"].codes[servings.rows]
        apart.require_on_scale(table, servings.values, servings.attributes, product, place)
    return servings


def _with_answers(table: Table, servings: Servings, key: dict[str, Column]) -> Servings:
    """Without any assessor or product that has no answer at all."""
    for role in ("assessor", "product") if np.isfinite(servings.values).any() else ():
        codes = key[role].codes[servings.rows]
        empty = np.bincount(codes, np.isfinite(servings.values).any(axis=1))[codes] == 0
        if empty.any():
            absent = list(key[role].texts[np.unique(codes[empty])])
            shown = people(absent) if role == "assessor" else [listing(absent, most=8)]
            plural = "s" if len(absent) > 1 else ""
            table.note(f"Left out, with no answers at all: {role}{plural} ", *shown, ".")
            servings = servings.only(~empty)
    return servings


def _built(
    table: Table, kind: str, frame: pd.DataFrame, servings: Servings, control: str | None
) -> Study:
    options, attributes, product = table.options, servings.attributes, table.having("product")
    if kind in PROTOCOLS:
        plain = names.RIGHT | names.CHOSEN | names.PICKED | {"result", "score", "outcome"}
        lone = attributes[0] if len(attributes) == 1 else ""
        if names.protocol(lone) or plain & set(names.words_in(lone)):
            attributes = ["Difference"]
        if not product:
            frame["product"] = "Test product"
    if len(product) == 1 and product[0].name in table.orders:
        order = [*table.orders[product[0].name], *frame["product"]]
        frame["product"] = pd.Categorical(
            frame["product"], list(dict.fromkeys(order)), ordered=True
        )
    columns.remark(table)
    sheets.remark(table)
    fields: dict[str, Any] = {
        "kind": kind,
        "notes": [SIMULATED, *table.notes] if options.simulated else table.notes,
        "columns": tuple((_shown(table, c), table.roles[c.name]) for c in table.columns),
        "control": control,
        "factors": _factors(table, frame, servings.rows) if options.product else {},
        "batches": bool(options.batches),
        "scale": options.scale,
    }
    made = Discrimination if kind in PROTOCOLS else Paired if kind == "paired" else Profile
    return made.from_rows(frame, servings.values, attributes, **fields)


def _factors(table: Table, frame: pd.DataFrame, source: Codes) -> dict[str, tuple[str, ...]]:
    """Each product column's level for each product, if the columns cross."""
    parts = table.having("product")
    if len(parts) < 2:
        return {}
    row = dict(zip(frame["product"], source, strict=True))
    products = natural_order(row)
    found = crossed({column.name: [column[row[p]] for p in products] for column in parts})
    if not found:
        table.note("The product columns do not make two or three crossed factors.")
    return found


def _shown(table: Table, column: Column) -> str:
    private = table.roles[column.name] != "attribute" and table.mentions_someone(column.name)
    return table.public(column) if private else column.name
