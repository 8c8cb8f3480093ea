"""A table fitted to a page or a slide, in the same way for every format.

One that is too wide wraps its text, then takes smaller type, then turns its headers upright, and
at last is split into runs of columns that each repeat the row labels.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby

from ...errors import DataError
from ...show.grids import is_number
from .. import formulas
from ..nodes import Cell, Element, Formula, Node, Picture, Table, is_tag, plain, walk
from . import fonts

MAX_CELLS = 50_000  # about 80 pages of numbers, for which Typst needs 2 GB
_PADDINGS = (0.6, 0.5, 0.4)  # ems on either side of a cell, for each size of type
_LONGEST_WORD = 16  # ems
_NUMBER_FIRST = re.compile(r"([<>≤≥ ]*[-+−]?(?:[\d.,\u202f]*\d|∞)(?:[\xa0\u202f]?%)?)(?: .*|\D*)")


@dataclass(frozen=True)
class Part:
    """A run of a table's columns. The widths, the type size and the padding are in points."""

    head: list[list[Cell]]
    body: list[list[Cell]]
    widths: list[float]
    size: float
    padding: float

    @cached_property
    def is_shaded(self) -> bool:
        """Whether most cells are shaded. White lines then set them off, in place of rules."""
        fills = [cell.style.fill for row in self.body for cell in row if not cell.is_label]
        return sum(map(bool, fills)) > 0.7 * len(fills)


@dataclass(frozen=True)
class _Column:
    """What a column needs, in ems."""

    unwrapped: float
    body: float  # unwrapped, but for its header
    wrapped: float
    turned: float  # wrapped, under an upright header
    title: float
    numbers: list[float]  # the width of each cell's first number, in a column of numbers
    tail: float  # of the letters or intervals that follow them
    ragged: bool  # whether those differ, so that the numbers would not line up on the right


def require_printable(blocks: list[Node]) -> None:
    tables = (node for node in walk(blocks, into_tables=True) if isinstance(node, Table))
    if sum(len(row) for table in tables for row in table.body) > MAX_CELLS:
        raise DataError(
            f"The tables have over {MAX_CELLS:,} cells, too many for pages. Show part of the "
            "largest with .head(), tag its cell remove-output, or make the HTML report."
        )


def fit(
    table: Table,
    room: float,
    sizes: Sequence[float] = (9.5, 8.5, 8),
    can_turn: bool = True,
    stretch: float = 1,
) -> list[Part]:
    """The table in as few parts of `room` points as it takes, in the largest type that serves.

    `stretch` leaves room for a font that is so many times as wide as ours.
    """
    columns = [_measured(table, x) for x in range(len((table.head + table.body)[0]))]
    labels = min(max(table.labels, 1), len(columns) - 1)
    can_turn = can_turn and bool(table.head) and all(column.title < 22 for column in columns)
    plans = []
    orientations = [False, True] if can_turn else [False]
    for turned in orientations:
        for size, padding in zip(sizes, _PADDINGS, strict=True):
            needs = [
                c.turned if turned and x >= labels else c.wrapped for x, c in enumerate(columns)
            ]
            least = [(need * stretch + 2 * padding) * size for need in needs]
            runs = _runs(least, labels, room)
            cost = float(len(runs))
            if (
                len(runs) == 1
                and sum(_unbroken(columns, least, size * stretch, padding * size)) > room
            ):
                cost += 0.1 * size / max(sizes)  # smaller type is better than labels that wrap
            if turned:  # hard to read, so it must keep a table whole, or save two parts
                cost += 0.5 if len(runs) == 1 else 1.5
            plans.append((cost, runs, least, turned, size, padding * size))
    _, runs, least, turned, size, padding = min(plans, key=lambda plan: plan[0])
    is_ragged = any(column.numbers and column.ragged for column in columns)
    parts = []
    for run in runs:
        most = [max(columns[x].unwrapped * stretch * size + 2 * padding, least[x]) for x in run]
        unbroken = _unbroken(columns, least, size * stretch, padding)
        widths = _shared_out([least[x] for x in run], [unbroken[x] for x in run], room)
        widths = _aired(widths if turned else _shared_out(widths, most, room), room)
        head, body = ([_cut(row, run) for row in rows] for rows in (table.head, table.body))
        for n, x in enumerate(run):
            if is_ragged and columns[x].numbers:
                inside = widths[n] - 2 * padding
                _line_up([row[n] for row in body], columns[x], inside, size, stretch)
                for cell in (row[n] for row in head):
                    cell.style = replace(cell.style, align="center")
            if turned and x >= labels and head[-1][n].span == 1:
                title = columns[x].title
                head[-1][n].upright = (
                    size * stretch * min(title, max(columns[x].wrapped, 0.62 * title, 12))
                )
        parts.append(Part(head, body, widths, size, padding))
    return parts


def width(nodes: list[Node], bold: bool = False) -> float:
    """The ems that some nodes take on their longest line, with a little to spare."""
    drawn = 0.0
    for node in walk(nodes):
        if isinstance(node, Picture):
            drawn += node.width / 9
        elif isinstance(node, Table):
            drawn += _LONGEST_WORD
        elif is_tag(node, "apart"):
            drawn += 1
    lines = plain(_code_as_text(nodes), formulas.as_text).split("\n")
    return 1.03 * max(fonts.width(line, bold) for line in lines) + drawn


def _code_as_text(nodes: list[Node]) -> list[Node]:
    """Each sign of monospaced code is as wide as an "n" of the text face."""
    measurable = list(nodes)
    for place, node in enumerate(nodes):
        if is_tag(node, "code"):
            measurable[place] = re.sub(r"\S", "n", plain(node.children))
        elif isinstance(node, Element):
            measurable[place] = replace(node, children=_code_as_text(node.children))
    return measurable


def _title_width(cell: Cell) -> float:
    small: list[Node] = [node for node in cell.children if is_tag(node, "subheading")]
    large = [node for node in cell.children if node not in small]
    return max(width(large, bold=True), 0.88 * width(small))


def _longest_word(cell: Cell, bold: bool) -> float:
    nodes = walk(cell.children)
    if any(isinstance(node, Formula | Picture | Table) or is_tag(node, "apart") for node in nodes):
        return min(width(cell.children, bold), _LONGEST_WORD)
    words = re.split(r"[ \n]|(?<=[-/])(?=\D)", plain(_code_as_text(cell.children)))
    return min(1.03 * max(fonts.width(word, bold) for word in words), _LONGEST_WORD)


def _measured(table: Table, x: int) -> _Column:
    titles = [row[x] for row in table.head if row[x].span == 1]
    cells = [row[x] for row in table.body if row[x].span == 1]
    texts = [plain(cell.children) for cell in cells]
    widths = [width(cell.children, cell.style.bold) for cell in cells]
    whole = max(widths, default=0)
    least = max(
        (
            full if is_number(text) or whole < 8 else _longest_word(cell, cell.style.bold)
            for cell, text, full in zip(cells, texts, widths, strict=True)
        ),
        default=0,
    )
    numbers, tail = [], 0.0
    starts = [match[1] if (match := _NUMBER_FIRST.fullmatch(text)) else text for text in texts]
    tails = {text.removeprefix(start) for text, start in zip(texts, starts, strict=True)}
    is_numeric = len(cells) == len(table.body) and all(c.style.align == "right" for c in cells)
    if is_numeric and max(map(len, texts), default=99) <= 30:
        numbers = [fonts.width(s, c.style.bold) for s, c in zip(starts, cells, strict=True)]
        tail = max(full - number for full, number in zip(widths, numbers, strict=True))
        whole = least = max(numbers) + tail
    # The name of a group of columns takes an equal share from each.
    spanning = (next(c for c in row[x::-1] if c.span) for row in table.head + table.body)
    group = max((_longest_word(c, True) / c.span for c in spanning if c.span > 1), default=0)
    least = max(least, min(whole / 2.6, 11), group)  # a narrow column of words is hard to read
    title = max(map(_title_width, titles), default=0)
    wrapped = max(least, min(title / 3.5, 16), *(_longest_word(cell, True) for cell in titles))
    turned = max(least, 2.4 if title > 12 else 1.2)
    return _Column(max(whole, title), whole, wrapped, turned, title, numbers, tail, len(tails) > 1)


def _runs(widths: list[float], labels: int, room: float) -> list[list[int]]:
    """Runs of columns, each led by as many of the row labels as leave it room."""
    if sum(widths) <= room:
        return [list(range(len(widths)))]
    while sum(widths[:labels]) > 0.6 * room:
        labels -= 1
    runs = even_runs(widths[labels:], room - sum(widths[:labels]))
    return [[*range(labels), *(labels + n for n in run)] for run in runs]


def even_runs(lengths: Sequence[float], room: float) -> list[list[int]]:
    """Positions in runs that each fit: as few as possible, and then as even as possible.

    >>> even_runs([1, 1, 1, 1, 1, 1], room=5)
    [[0, 1, 2], [3, 4, 5]]
    """

    def pack(limit: float) -> list[list[int]]:
        runs: list[list[int]] = []
        used = float("inf")
        for n, length in enumerate(lengths):
            if used + length > limit:
                runs.append([])
                used = 0
            runs[-1].append(n)
            used += length
        return runs

    fewest = len(pack(room))
    tightest_first = (pack(room * (n / 50)) for n in range(25, 51))
    return next(runs for runs in tightest_first if len(runs) == fewest)


def _unbroken(
    columns: list[_Column], least: list[float], size: float, padding: float
) -> list[float]:
    """The widths at which no label wraps. A sentence may."""
    return [
        max(width, column.body * size + 2 * padding) if column.body <= _LONGEST_WORD else width
        for column, width in zip(columns, least, strict=True)
    ]


def _shared_out(least: list[float], most: list[float], room: float) -> list[float]:
    """Widths from `least` to `most`. Columns that need little get it first, so sentences wrap."""
    widths = list(least)
    order = sorted(range(len(least)), key=lambda x: most[x] - least[x])
    for done, x in enumerate(order):
        widths[x] += min(most[x] - least[x], max(room - sum(widths), 0) / (len(order) - done))
    return widths


def _aired(widths: list[float], room: float) -> list[float]:
    """What is left goes between the columns: all of it, unless the table is narrow."""
    air = (room - sum(widths)) / len(widths)
    return [width + (air if sum(widths) > 0.6 * room else min(air, room / 40)) for width in widths]


def _cut(row: list[Cell], columns: list[int]) -> list[Cell]:
    """Copies of a row's cells in these columns, with their spans cut to them."""
    owners = list(accumulate((x if cell.span else 0 for x, cell in enumerate(row)), max))
    cells = []
    for owner, covered in groupby(owners[x] for x in columns):
        span = len(list(covered))
        cells += [replace(row[owner], span=span), *(Cell(span=0) for _ in range(span - 1))]
    return cells


def _line_up(cells: list[Cell], column: _Column, room: float, size: float, stretch: float) -> None:
    """Centre cells such as ``5.32 ab`` as a block, in which their first numbers end together."""
    widest = max(column.numbers)
    margin = max(room - (widest + column.tail) * size * stretch, 0) / 2
    for cell, number in zip(cells, column.numbers, strict=True):
        cell.style = replace(cell.style, align="left")
        cell.indent = margin + (widest - number) * size
