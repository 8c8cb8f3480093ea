"""Pairs that come as counts of wins, losses and ties."""

from collections.abc import Sequence

import numpy as np

from ...common.arrays import Array
from ...description import Layout
from ...reading import aside, names
from ...reading.column import Column
from ...reading.table import RawTable

_WINS = frozenset({"win", "wins", "won", "victories", "victoires", "siege", "victorias"})
_LOSSES = frozenset({"loss", "losses", "lost", "defeats", "defaites", "niederlagen", "derrotas"})
_TIES = names.NO_DIFFERENCE | {"ties", "draw", "draws", "egalites", "unentschieden", "empates"}
_TIMES = frozenset({"count", "counts", "n", "freq", "frequency", "times"})
_TRIALS = names.TRIALS | {"n", "total"}


def wins_losses_and_ties(table: RawTable) -> Array | None:
    """Three counts for each row, if the headers say that the answers are counts."""
    wins, losses, ties, trials = (headed(table, w) for w in (_WINS, _LOSSES, _TIES, _TRIALS))
    losses = losses or wins[1:]  # as in win1 and win2
    if wins and ties and not (losses or trials):
        raise Layout("Counts of wins and ties need a third column, headed Losses or Trials.")
    if not wins or not (losses or trials):
        return None
    won, tied = _counts(table, wins[0]), _counts(table, ties[0]) if ties else np.zeros(len(table))
    if losses:
        return np.column_stack([won, _counts(table, losses[0]), tied])
    lost = _counts(table, trials[0]) - won - tied
    table.refuse(trials[0], lost < 0, "is fewer than the wins and ties. Correct it.")
    return np.column_stack([won, lost, tied])


def repeats(table: RawTable) -> Array | None:
    """How many trials each row stands for, if a column says so."""
    columns = [c for c in headed(table, _TIMES | _WINS) if max(c.distinct_values) > 1]
    is_row_number = [len(table) > 3 and (np.diff(c.numbers) == 1).all() for c in columns]
    return _counts(table, columns[0]) if columns and not is_row_number[0] else None


def tie_columns(table: RawTable) -> Sequence[Column]:
    """Beside a winner and a loser: the columns that could mark a tie."""
    return [c for c in table.columns if names.squash(c.header) in _TIES and is_open(table, c)]


def headed(table: RawTable, words: frozenset[str]) -> list[Column]:
    columns = [c for c in table.columns if c.numeric and is_open(table, c)]
    return [column for column in columns if names.has_word(column.header, words)]


def is_open(table: RawTable, column: Column) -> bool:
    """Whether a column has no role, or was only set aside for its header."""
    role = table.roles.get(column.name)
    return role is None or (isinstance(role, aside.SetAside) and role != aside.AS_ASKED)


def _counts(table: RawTable, column: Column) -> Array:
    numbers = column.numbers
    is_count = (numbers >= 0) & (numbers % 1 == 0)
    table.refuse(column, column.answered & ~is_count, "is no count. Give a whole number from 0.")
    table.assign(column, "counts")
    return np.nan_to_num(numbers)
