"""Scores spread over columns, as `columns_are` states it, put under one another."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from ...description import Choice, Data, Layout
from ...errors import DataError, require_choice
from ...study import limits
from ...words import listing
from .. import jar_words, names
from ..answers import choices, consumers, terms
from ..column import Column, quote
from ..table import RawTable
from ..tolerance import NEARLY_ALL

_ROLES = {
    "assessor": "assessor",
    "product": "product",
    "replicate": "replicate",
    "attribute": "attribute names",
}
_SHAPES = ("{} [{}]", "{}[{}]", "{} ({})", "{} - {}", "{}: {}", "{}.{}", "{}_{}", "{}-{}", "{} {}")
_REPLICATE = re.compile(r"(.*?)((?:^|[ _.-]+)(?:rep|replicate|session|trial|triad)[ _.]?)\d+", re.I)


def parts(options: Data) -> list[str]:
    """What each header of the scores holds."""
    if options.columns_are is None:
        return []
    held = [require_choice(p, _ROLES, "part") for p in re.findall(r"{(.*?)}", options.columns_are)]
    if not held or len(set(held)) < len(held) or "}{" in options.columns_are:
        raise DataError(
            "columns_are holds {product}, {assessor}, {attribute} or {replicate}, each at most "
            'once and with the text between them, as in "{product} [{attribute}]".'
        )
    return held


def _pattern(columns_are: str) -> re.Pattern[str]:
    """An attribute takes as much as it can, being the likeliest to hold the separator itself."""
    pieces = re.split(r"{(.*?)}", columns_are)
    pieces[::2] = map(re.escape, pieces[::2])
    pieces[1::2] = (f"(?P<{p}>.+)" if p == "attribute" else f"(?P<{p}>.+?)" for p in pieces[1::2])
    return re.compile("".join(pieces), re.IGNORECASE)


def _answers(table: RawTable) -> list[Column]:
    """The columns that could hold scores. Headers such as "Sample 1" count, and Age does not."""
    stated = {*table.options.attributes, *table.options.keep}
    columns = table.free(None, *names.PRODUCT[:2]) + [c for c in table.columns if c.name in stated]
    texts = [c for c in columns if c.answered.any() and not choices.could_be_answers(c)]
    texts = [column for column in texts if not holds_worded_answers(column)]
    # Scores with many slips, and excluded ones, must not pass for text.
    gone = [label for labels in table.gone.values() for label in labels]
    texts = [
        c for c in texts if len(c.distinct_values) <= 2 and not any(g in c.header for g in gone)
    ]
    return sorted((c for c in columns if c.header and c not in texts), key=lambda c: c.position)


def holds_worded_answers(column: Column) -> bool:
    """Whether a column lists terms, or mostly has the words of a JAR or hedonic scale."""
    if terms.are_listed(column) or terms.repeats_header(column.header, column):
        return True
    known = (jar_words.is_middle, jar_words.side, consumers.hedonic)
    return column.mostly(column.where(lambda text: any(test(text) for test in known)))


def _strays(table: RawTable, columns: Sequence[Column]) -> list[str]:
    """Those that columns about the assessor or the test cut off from the longest run."""
    runs: list[list[str]] = [[]]
    for column in table.columns:
        if column in columns:
            runs[-1].append(column.name)
        elif names.meaning(column.header) != "comments":
            runs.append([])
    longest = max(reversed(runs), key=len)
    return [c.name for c in columns if c.name not in longest and c.name not in table.options.keep]


def crossed(table: RawTable, role: str) -> list[Choice]:
    """The two ways round, if the headers cross two lists, as "Tea A - Bitter" does."""
    columns = [] if table.options.columns_are else _answers(table)
    for shape in _SHAPES:
        patterns = [shape.format(*order) for order in permutations((f"{{{role}}}", "{attribute}"))]
        for pattern in patterns:
            matches = [m for c in columns if (m := _pattern(pattern).fullmatch(c.header))]
            sizes = [len({match[part] for match in matches}) for part in (role, "attribute")]
            if min(sizes) > 1 and len(matches) >= NEARLY_ALL * sizes[0] * sizes[1]:
                example = quote(matches[0].string)
                return [
                    Choice(f"headers such as {example} are {p}", {"columns_are": p})
                    for p in patterns
                ]
    return []


def one_each(table: RawTable, role: str) -> list[Choice]:
    """A column for each assessor or product. A table with neither is offered both ways round."""
    columns = [] if table.options.columns_are else _answers(table)
    if len(columns) < 2:
        return []
    strays = _strays(table, columns)
    ignored = {"ignore": [*table.options.ignore, *strays]} if strays else {}
    first = table.columns[0]
    is_taken = first in columns or first.name in table.roles
    if is_taken or table.having("assessor", "product") or first in table.free("date or time"):
        return [Choice(f"each {role} has a column", {"columns_are": f"{{{role}}}", **ignored})]
    return [
        Choice(
            f"each {across} has a column, and {quote(first.name)} is the {down}",
            {"columns_are": f"{{{across}}}", down: first.name, **ignored},
        )
        for across, down in permutations(("product", "assessor"))
    ]


def require_no_replicates(table: RawTable, columns: Sequence[Column]) -> None:
    """Headers such as "Sweet rep1" and "Sweet rep2" are hardly two attributes."""
    numbered = {c.name: m for c in columns if (m := _REPLICATE.fullmatch(c.header))}
    if len(numbered) > 1:
        first, match = next(iter(numbered.items()))
        stem, between = match.groups()
        pattern = ("{attribute}" if stem else "") + between + "{replicate}"
        raise Layout(
            f"Headers such as {quote(first)} seem to hold a replicate.",
            Choice("they do", {"columns_are": pattern}),
            table.adding("each is an attribute of its own", "keep", *numbered),
        )


def gather(table: RawTable) -> None:
    """Put the columns under one another, with a new column for each part of their headers."""
    stated, held = str(table.options.columns_are), parts(table.options)
    pattern, columns = _pattern(stated), _answers(table)
    columns = [column for column in columns if pattern.fullmatch(column.header)]
    if not columns:
        shown = listing((quote(column.name) for column in table.free()), most=6)
        raise Layout(f"No header of scores has the form {stated}. The headers are {shown}.")
    if len(held) == 1 and stated[0] + stated[-1] == "{}" and (strays := _strays(table, columns)):
        raise Layout(
            f"Other columns stand between {listing(map(quote, strays), most=4)} and the scores.",
            table.adding(f"these are no {held[0]}s", "ignore", *strays),
            table.adding(f"they are {held[0]}s too", "keep", *strays),
        )
    for part in held:
        if twice := table.having(_ROLES[part]):
            raise DataError(f"Both the headers and {quote(twice[0].name)} are to hold the {part}.")
    limits.require_scores(len(table) * len(columns))
    last = max(column.position for column in columns)
    block, row = np.divmod(np.arange(len(table) * len(columns)), len(table))
    table.spread = [column.name for column in columns]
    _number_rows(table, row, block)
    table.columns = [replace(c, codes=c.codes[row]) for c in table.columns if c not in columns]
    for part in held:
        texts = [match[part] for c in columns if (match := pattern.fullmatch(c.header))]
        table.add(Column.of(f"{part}s in the headers", texts, block, last), _ROLES[part])
    stacked = replace(Column.stacked(columns), name="scores under the headers", header="Score")
    table.add(replace(stacked, position=last), "scores")
    table.options = replace(table.options, keep=())


def _number_rows(table: RawTable, row: np.ndarray, block: np.ndarray) -> None:
    """Let a message name the row and the header under which a cell stood."""
    label = table.label
    private = table.private_label or table.label
    n = len(table.spread)
    table.rows, table.lengths = table.rows[row] * n + block, table.lengths[row]
    table.label = lambda number: label(number // n)
    table.private_label = lambda k: f"{private(k // n)} under {quote(table.spread[k % n])}"
