"""Serving orders from Williams squares (Williams 1949; MacFie et al. 1989)."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
from scipy.optimize import linear_sum_assignment

from ..common.arrays import Codes

# With several sessions, each square takes the best of this many assignments of the products.
_CANDIDATES = 30


def williams(n: int) -> Codes:
    """Orders of `n` items in which each is equally often in each position and after each other.

    An odd number of items needs the square and its mirror image.

    >>> williams(4).tolist()
    [[0, 1, 3, 2], [1, 2, 0, 3], [2, 3, 1, 0], [3, 0, 2, 1]]
    """
    first = [(k + 1) // 2 if k % 2 else -(k // 2) for k in range(n)]  # 0, 1, -1, 2, -2, ...
    square = (np.arange(n)[:, None] + first) % n
    if n % 2 and n > 1:
        return np.vstack([square, square[:, ::-1]])
    return square


def session_of_position(n: int, per_session: int | None) -> Codes:
    """The session, from 0, of each of `n` servings: as few sessions as fit, evenly filled.

    >>> session_of_position(7, 3).tolist()
    [0, 0, 0, 1, 1, 2, 2]
    """
    n_sessions = -(-n // (per_session or n))
    return np.sort(np.arange(n) % n_sessions)


def balanced_orders(
    n_assessors: int, n_replicates: int, sessions: Codes, rng: np.random.Generator
) -> Codes:
    """Replicates × assessors × positions: the item that is served there.

    The assessors are taken in groups that each fill one Williams design, so the first of them are
    balanced even if the last do not come. Those who are left over work through one further
    design, which goes on from one replicate to the next.
    """
    design = williams(len(sessions))
    n_rest = n_assessors % len(design)
    meetings = _Meetings(sessions)
    for_the_rest = _in_turn(rng.permutation(len(sessions))[design], sessions, n_rest)
    orders = np.empty((n_replicates, n_assessors, len(sessions)), dtype=np.intp)
    for replicate in range(n_replicates):
        for start in range(0, n_assessors, len(design)):
            is_complete = start < n_assessors - n_rest
            rows = meetings.best_of(design, rng) if is_complete else next(for_the_rest)
            group = slice(start, start + len(rows))
            orders[replicate, group] = _dealt(rows, orders[:replicate, group], rng)
    return orders


def _in_turn(design: Codes, sessions: Codes, size: int) -> Iterator[Codes]:
    """The design's rows, `size` at a time, so that each item is spread over the sessions.

    Neighbouring rows put nearly the same items in a session, which would tie those to a day. One
    Latin square is used up before the next, and that keeps the positions balanced.
    """
    session = sessions[design.argsort(axis=1)]
    alike = np.array([(session == row).sum(axis=1) for row in session])
    squares = cycle(np.arange(len(design)).reshape(-1, len(sessions)))
    unused: list[int] = []
    while True:
        rows: list[int] = []
        for _ in range(size):
            unused = unused or list(next(squares))
            rows.append(unused.pop(alike[np.ix_(unused, rows)].sum(axis=1).argmin()))
        yield design[rows]


def _dealt(rows: Codes, earlier: Codes, rng: np.random.Generator) -> Codes:
    """The rows dealt to assessors at random, with as few items as possible in an earlier place."""
    rows = rng.permutation(rows)
    repeats = np.zeros((len(rows), len(rows)))
    for orders in earlier:
        repeats += (orders[:, None, :] == rows[None, :, :]).sum(axis=2)
    return rows[linear_sum_assignment(repeats)[1]]


class _Meetings:
    """How often two items have shared a session, and followed one another within one.

    Cutting a Williams design into sessions keeps its positions balanced, but not these.
    """

    def __init__(self, sessions: Codes) -> None:
        n = len(sessions)
        together = sessions[:, None] == sessions[None, :]
        self._is_cut = not together.all()
        self._pairs_of_positions = [
            np.nonzero(together & ~np.eye(n, dtype=bool)),
            np.nonzero(together & np.eye(n, k=1, dtype=bool)),
        ]
        self._counts = np.zeros((2, n, n))

    def best_of(self, design: Codes, rng: np.random.Generator) -> Codes:
        """The design with its items assigned so that the counts stay as even as possible."""
        n = design.shape[1]
        if not self._is_cut:
            return rng.permutation(n)[design]
        added = np.zeros((2, n, n))
        for counts, (first, second) in zip(added, self._pairs_of_positions, strict=True):
            np.add.at(counts, (design[:, first], design[:, second]), 1)
        candidates = [rng.permutation(n) for _ in range(_CANDIDATES)]
        items = min(candidates, key=lambda items: np.sum(self._between(items) * added))
        self._counts[:, items[:, None], items] += added
        return items[design]

    def _between(self, items: Codes) -> np.ndarray:
        return self._counts[:, items[:, None], items]
