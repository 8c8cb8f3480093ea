"""From a table to a study, step by step.

A kind of study with a reader of its own takes `servings` or `trials`, and then `fields`.
"""

from dataclasses import dataclass, field, fields as fields_of
from typing import Any

import numpy as np
import pandas as pd

from ..common.arrays import Array, Codes, Mask, group_ids
from ..description import applicable
from ..errors import DataError
from ..kinds import Kind, kind_named
from ..study import LONE_PRODUCT, Study, limits
from ..study.notes import SIMULATED
from . import aside, servings as by_serving
from .answers import (
    choices,
    consumers,
    counts,
    difference_tests,
    jar,
    jar_in_words,
    kinds,
    off_scale,
    ranks,
    scores,
    terms,
)
from .column import Column
from .loading import sheets
from .roles import (
    excluded,
    factors,
    ideal,
    keys,
    labels,
    long,
    occasions,
    order,
    other_columns,
    pairs,
    places,
    rows,
    spread,
)
from .servings import Keys, Servings
from .table import RawTable


@dataclass(frozen=True)
class Read:
    """A study's servings, as `Study.from_rows` takes them, and the fields that their kind adds."""

    kind: Kind
    keys: pd.DataFrame
    values: Array
    attributes: list[str]
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Trials:
    """Pairs of products, with a row for each row of the table.

    `keys` has the text columns first and second, and assessor and attribute where the table has
    them. `answers` are the columns that could hold choices or counts.
    """

    keys: pd.DataFrame
    answers: list[Column]


def study(table: RawTable) -> Study:
    """Give every column its role, read the answers, and validate them."""
    if not len(table):
        raise DataError("There are column names, and no rows under them. Export the data again.")
    table.options = applicable.with_implied_kind(table.options)
    stated = kind_named(table.options.kind) if table.options.kind else None
    if stated and stated.reader:
        ranks.require_direction(table, stated)
        table.gone["product"].clear()  # the answers for the other products depend on these
        made: Study = stated.load("reader")(table)
        return made
    return _built(table, servings(table))


def servings(table: RawTable) -> Read:
    """The servings in a table of any layout, with their answers as numbers."""
    _find_design(table)
    session = occasions.sessions(table)
    key = {role: table.labels(role) for role in ("assessor", "product")}
    key["replicate"] = occasions.replicates(table)
    visit = group_ids(key["assessor"].codes, (session or key["replicate"]).codes)
    positions = order.positions(table, group_ids(visit, table.group("attribute names")), session)
    design = {role: column.codes for role, column in key.items()} | {"session": visit}
    if positions is not None:
        design["serving position"] = positions

    columns = other_columns.answers(table, design)
    limits.require_scores(len(table) * len(columns))
    rows.require_full_length(table, columns := excluded.blanked(table, columns))
    columns = scores.without_codes(table, consumers.with_blanks_filled(table, columns))
    kind = kinds.kind_of(table, columns)
    applicable.require_applicable(table.options, kind.name)
    read, more = _answers(table, kind, columns, key)
    read = by_serving.with_answers(table, read, key)

    labelled = {**key, "session": session} if session else key
    frame = pd.DataFrame({role: c.at(read.rows) for role, c in labelled.items()}, dtype=object)
    if table.having("trials"):
        frame["replicate"] = (frame.groupby(["assessor", "product"]).cumcount() + 1).astype(str)
    if positions is not None:
        frame["order"] = positions[read.rows]
    frame, values = excluded.with_stand_ins(table, frame, read.values)
    product = table.names("product")
    if len(product) == 1 and product[0] in table.orders:
        ordered = dict.fromkeys([*table.orders[product[0]], *frame["product"].unique()])
        frame["product"] = pd.Categorical(frame["product"], list(ordered), ordered=True)
    return Read(kind, frame, values, read.attributes, more)


def trials(table: RawTable) -> Trials:
    """The two products of each row, and who compared them."""
    table.gone.clear()
    keys.assign_stated(table)
    pairs.assign(table)
    keys.find_assessor(table)
    rows.tidy(table, ("assessor", "pair"))
    for column in table.having("attribute names") or table.free("attribute names")[:1]:
        if column.levels > 1:
            table.assign(rows.complete(table, column, "attribute"), "attribute names")
    labels.respell(table)
    first, second = pairs.respelled(table)
    columns = {"first": first, "second": second}
    for role, name in (("assessor", "assessor"), ("attribute names", "attribute")):
        if table.having(role):
            columns[name] = table.labels(role)
    frame = pd.DataFrame({name: c.texts[c.codes] for name, c in columns.items()}, dtype=object)
    return Trials(frame, scores.without_codes(table, pairs.answers(table)))


def fields(table: RawTable, kind: str) -> dict[str, Any]:
    """What every study keeps of its reading. A column that still has no role is set aside."""
    for column in table.columns:
        table.roles.setdefault(column.name, other_columns.reason_for(column) or aside.NOT_CHOSEN)
    other_columns.remark(table)
    sheets.remark(table)
    return {
        "kind": kind,
        "notes": [SIMULATED, *table.notes] if table.options.simulated else table.notes,
        "other_names": other_columns.names_of_people(table),
        "columns": tuple((column.name, table.roles[column.name]) for column in table.columns),
    }


def _find_design(table: RawTable) -> None:
    """Give the columns of the design their roles, and leave only the rows of servings."""
    factors.state_study_frame(table)
    keys.assign_stated(table)
    rows.require_one_table(table)
    difference_tests.assign_protocol(table)
    difference_tests.set_aside_samples(table)
    places.to_ranks(table)
    pairs.require_none(table)
    keys.find(table)
    _require_few_enough(table)
    ideal.prepare(table)
    rows.tidy(table)
    if table.options.columns_are:
        spread.gather(table)
        ideal.prepare(table)
    difference_tests.mark_against_odd(table)
    pairs.mark_against_codes(table)
    ranks.assign(table)
    long.assign(table)
    consumers.name_lone_attribute(table)
    consumers.number_hedonic_words(table)
    jar_in_words.number_words(table)
    terms.split(table)
    terms.mark_repeated_headers(table)
    long.keep_attributes(table)
    counts.assign(table)
    difference_tests.assign_answer(table)
    choices.name_lone_product(table)
    occasions.assign(table)
    factors.require_comparable_levels(table)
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


def _answers(
    table: RawTable, kind: Kind, columns: list[Column], key: Keys
) -> tuple[Servings, dict[str, Any]]:
    """The answers of each serving, checked as their kind requires, and what they show."""
    if kind.answers == "right or wrong":
        difference_tests.require_products(table)
    serving = group_ids(*(column.codes for column in key.values()))
    if table.having("trials"):
        attributes, tallies = counts.read(table, columns, kind)
        read = by_serving.one_row_per_trial(
            [by_serving.wide(table, serving, attributes, tally) for tally in tallies]
        )
    else:
        headers = [c.header if c.name in table.made else c.name for c in columns]
        read = by_serving.wide(table, serving, headers, choices.read(table, columns, kind))
    if not np.isfinite(read.values).any():
        raise DataError("There are no answers: every score is missing.")
    if kind.answers in ("scores", "ranks"):
        read = by_serving.without_summaries(table, read, key)
    if kind.answers not in ("scores", "citations"):
        return read, {}
    product = key["product"].codes[read.rows]
    consumers.require_meaning_of_blanks(table, kind, read.attributes, read.values, product)
    _require_on_scale(table, kind, read, serving, product)
    liking = consumers.liking(table, read.attributes, read.values)
    return read, {"liking": liking, "jar": jar.middles(table, read.attributes, read.values, liking)}


def _require_on_scale(
    table: RawTable, kind: Kind, read: Servings, serving: Codes, product: Codes
) -> None:
    """Ask about codes that pass for scores. Just-about-right answers have a scale of their own."""

    def place(row: int, attribute: str) -> str:
        in_table = serving == serving[read.rows[row]]
        for column in table.having("attribute names"):
            in_table &= column.holding(attribute)
        return table.places([int(in_table.argmax())])

    names = np.array(read.attributes, dtype=object)
    is_jar = np.isin(names, jar.stated(table, read.attributes))
    scored = ~is_jar | bool(is_jar.all() and table.options.scale)
    if kind.answers == "citations":
        scored &= (np.isfinite(read.values) & ~np.isin(read.values, (0, 1))).any(axis=0)
    if scored.any():
        values = read.values if scored.all() else read.values[:, scored]
        whole_rows = product if scored.all() and table.options.blank is None else None
        off_scale.require_on_scale(table, values, list(names[scored]), whole_rows, place)
    if is_jar.any():
        off_scale.require_no_codes(table, read.values[:, is_jar], list(names[is_jar]), place)


def _built(table: RawTable, read: Read) -> Study:
    kind, frame, attributes = read.kind, read.keys, read.attributes
    cls: type[Study] = kind.load("study")
    if kind.answers == "right or wrong":
        attributes = difference_tests.attribute_names(attributes)
        if not table.having("product"):
            frame["product"] = LONE_PRODUCT
    imagined: Mask = ideal.among(table, frame["product"])
    shared = {**read.fields, "batches": bool(table.options.batches), "scale": table.options.scale}
    more: dict[str, Any] = {}
    if imagined.any():
        only_keys = frame.loc[imagined, ["assessor", "product", "replicate"]]
        if len(table.having("product")) > 1:
            only_keys["product"] = table.options.ideal
        # One product is no study that could be analysed, so only what holds for any is checked.
        lone = Study.from_rows(
            only_keys, read.values[imagined], attributes, kind=kind.name, **shared
        )
        more["ideal"] = cls(**{f.name: getattr(lone, f.name) for f in fields_of(lone)})
        frame = frame[~imagined]
    more["factors"] = factors.of_products(table, frame["product"].unique())
    more["control"] = choices.control(table) if kind.answers == "choices" else None
    values = read.values[~imagined] if imagined.any() else read.values
    return cls.from_rows(frame, values, attributes, **shared, **more, **fields(table, kind.name))
