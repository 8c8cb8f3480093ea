"""Pairs: a winner and a loser, two products and a choice, or counts of those."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...common.arrays import Array, Codes, group_ids, occurrence
from ...description import Layout
from ...errors import DataError
from ...messages import message, plural
from ...reading import aside, assemble, names
from ...reading.answers.choices import among, holds_words, is_binary
from ...reading.column import Column, quote
from ...reading.grouping import first_rows, follows
from ...reading.roles import pairs as pair_columns, rows
from ...reading.table import RawTable
from ...study import TIE, limits
from ...words import listing, natural_order
from ..studies import CHOICE, Pairs
from . import choices, counts, naming


@dataclass(frozen=True)
class _Answers:
    """A row for each trial: its row in the table, and its outcome for each attribute."""

    rows: Codes
    attributes: list[str]
    outcomes: Array


def pairs(table: RawTable) -> Pairs:
    """The trials in a table."""
    _name_the_two_products(table)
    read = assemble.trials(table)
    tallies = counts.wins_losses_and_ties(table)
    design = read.keys.assign(**_occasions(table))
    answers = _answers(table, read.answers) if tallies is None else _counted(tallies)

    is_placebo = (design["first"] == design["second"]).to_numpy()
    if is_placebo.any():
        table.note_left_out(np.flatnonzero(is_placebo), message("the same product twice"))
    kept = ~is_placebo[answers.rows]
    trials, outcomes = design.iloc[answers.rows[kept]], answers.outcomes[kept]
    if not np.isfinite(outcomes).any():
        raise DataError("There are no answers: no row has a choice between two products.")

    attributes = answers.attributes
    if "attribute" in trials:
        trials, outcomes, attributes = _side_by_side(trials, outcomes)
    attributes, liking = naming.attributes_and_liking(table, attributes)
    if "assessor" not in trials:
        trials = trials.assign(assessor=np.arange(1, len(trials) + 1).astype(str))
        text = message(
            "The data name no assessors, so each trial is taken as a different person’s. If "
            "people made several trials, the results are less certain than they look."
        )
        table.note(text, warning=True, for_client=True)
    present = _with_answers(table, trials["assessor"], outcomes)
    fields = assemble.fields(table, "pairs")
    return Pairs.from_trials(
        trials[present], outcomes[present], attributes, liking=liking, **fields
    )


def _name_the_two_products(table: RawTable) -> None:
    """A preference test of two products may have no column but the product that was preferred."""
    if (
        table.options.pair
        or table.free(*names.PRODUCT, "control")
        or pair_columns.candidates(table)
    ):
        return
    stated = [table[name] for name in table.options.attributes]
    headed = [c for c in table.columns if names.has_word(c.header, names.PREFERRED)]
    for column in stated or headed or table.free(None, "scores"):
        missing = column.where(lambda text: text in table.options.missing)
        named = column.answered & ~among(column, names.NO_DIFFERENCE) & ~missing
        if tie := table.options.codes.get("tie"):
            named &= ~column.holding(tie)
        labels = {text.casefold(): text for text in column.at(np.flatnonzero(named))[::-1]}
        are_names = len(labels) == 2 and not is_binary(column) and not holds_words(column)
        if are_names and (stated or headed or len(table.free(None, "scores")) == 1):
            sides = ("first product", "second product")
            for side, label in zip(sides, natural_order(labels.values()), strict=True):
                table.add(Column.of(side, [label], np.zeros(len(table), dtype=np.intp)), "pair")
            table.options = replace(table.options, pair=sides)
            return


def _occasions(table: RawTable) -> dict[str, np.ndarray]:
    """Each row's replicate and session, where the table has them."""
    occasions = {}
    for role in ("replicate", "session"):
        headed = [c for c in table.columns if names.meaning(c.header) == role]
        headed = [c for c in headed if counts.is_open(table, c) and not c.blank.any()]
        for column in table.having(role) or headed[:1]:
            table.assign(rows.complete(table, column, role), role)
            occasions[role] = table.labels(role).at(np.arange(len(table)))
    return occasions


def _counted(tallies: Array) -> _Answers:
    """A trial for each win, loss and tie."""
    each = np.arange(len(tallies)).repeat(3)
    answers = _Answers(each, [CHOICE], np.tile([1, 0, TIE], len(tallies))[:, None])
    return _repeated(answers, tallies.ravel())


def _answers(table: RawTable, columns: list[Column]) -> _Answers:
    first = table.having("pair")[0]
    repeats = counts.repeats(table)
    names_winner = any(names.has_word(first.header, winner) for winner, _ in names.SIDES[:2])
    columns = [
        c for c in columns if c.name not in table.roles or c.name in table.options.attributes
    ]
    if columns and not names_winner:
        answers = _chosen(table, columns)
    else:
        answers = _first_was_chosen(table, names_winner)
    return answers if repeats is None else _repeated(answers, repeats)


def _chosen(table: RawTable, columns: list[Column]) -> _Answers:
    """A column of choices for each attribute. Other numbers, such as times, are set aside."""
    stated = {*table.options.attributes, *table.options.keep}
    codings = {column: choices.coding_of(table, column) for column in columns}
    used = [c for c in columns if c.name in stated or c.mostly(codings[c].known)] or columns
    # Beside choices that are written in words, a column of 1 and 2 is something else.
    if any(not codings[column].code for column in used):
        used = [c for c in used if c.name in stated or not codings[c].code]
    assessor = table.group("assessor")
    if table.having("assessor") and len(table) >= 3 * (assessor.max() + 1):
        varied = [c for c in used if c.name in stated or not follows(c, assessor)]
        for column in set(used) - set(varied or used):
            table.assign(column, aside.ASSESSOR)
        used = varied or used
    if len(used) > 1 and table.having("attribute names"):
        raise Layout(
            "With a column of attributes, one column must hold the choices; found "
            f"{listing((quote(c.name) for c in used), most=5)}. Leave out the others with ignore."
        )
    outcomes = np.column_stack([choices.outcomes(table, c, codings[c]) for c in used])
    for column in used:
        table.assign(column, "attribute")
    for code in sorted({codings[column].code for column in used} - {""}):
        text = message(
            "The answer {code} means that the product in {column} was chosen.",
            code=code,
            column=table.cited(table.having("pair")[0]),
        )
        table.note(text)
    attributes = [column.name for column in used]
    if len(used) == 1:
        attributes = [naming.named_by(used[0].name)]
    return _Answers(np.arange(len(table)), attributes, outcomes)


def _first_was_chosen(table: RawTable, names_winner: bool) -> _Answers:
    first, outcomes = table.having("pair")[0], np.ones(len(table))
    for column in counts.tie_columns(table):
        is_tie = (column.numbers == 1) | among(column, names.YES | names.NO_DIFFERENCE)
        is_not = (column.numbers == 0) | among(column, names.NO) | ~column.answered
        table.refuse(column, ~is_tie & ~is_not, "is no mark of a tie. Write 1 or 0.")
        table.assign(column, "ties")
        outcomes[is_tie] = TIE
    unread = [c for c in table.columns if table.roles.get(c.name) == aside.TEXT and c.levels <= 3]
    if not names_winner and (unread := [column for column in unread if column.levels > 1]):
        raise Layout(
            f"The column {quote(unread[0].name)} may hold the choices. If it does, give its "
            'codes, as in answers={"first": "left", "second": "right"}.',
            table.adding(f"{quote(first.name)} was always chosen", "ignore", unread[0].name),
        )
    text = message("In each row, the product in {column} was chosen.", column=table.cited(first))
    table.note(text, warning=not names_winner)
    is_preference = naming.named_by(first.header) == naming.PREFERENCE
    attribute = naming.PREFERENCE if is_preference else CHOICE
    return _Answers(np.arange(len(table)), [attribute], outcomes[:, None])


def _repeated(answers: _Answers, times: Array) -> _Answers:
    limits.require_within(2 * times.sum(), limits.SCORES, "servings", "Check the counts.")
    each = np.arange(len(times)).repeat(times.astype(np.intp))
    return _Answers(answers.rows[each], answers.attributes, answers.outcomes[each])


def _side_by_side(trials: pd.DataFrame, outcomes: Array) -> tuple[pd.DataFrame, Array, list[str]]:
    """From a row for each trial and attribute, a row for each trial."""
    attribute, attributes = pd.factorize(trials["attribute"])
    trials = trials.drop(columns="attribute")
    design = group_ids(*(trials[name].to_numpy() for name in trials))
    trial = group_ids(design, occurrence(group_ids(design, attribute)))
    limits.require_scores(2 * (trial.max() + 1) * len(attributes))
    wide = np.full((trial.max() + 1, len(attributes)), np.nan)
    wide[trial, attribute] = outcomes[:, 0]
    return trials.iloc[first_rows(trial)], wide, list(attributes)


def _with_answers(table: RawTable, assessors: pd.Series, outcomes: Array) -> np.ndarray:
    """The trials of the assessors who answered at all."""
    present = assessors.isin(assessors[np.isfinite(outcomes).any(axis=1)]).to_numpy()
    if absent := assessors[~present].nunique():
        text = plural(
            "The analysis leaves out {n} assessor with no answers.",
            "The analysis leaves out {n} assessors with no answers.",
            absent,
        )
        table.note(text, for_client=True)
    return present
