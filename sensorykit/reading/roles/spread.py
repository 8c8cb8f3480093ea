"""Scores spread over columns, as `columns_are` states it, put under one another."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...description import Choice, Data, Question
from ...errors import DataError, require_choice
from ...study import limits
from ...words import listing
from .. import names
from ..answers import choices
from ..column import Column, quote
from ..table import RawTable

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
    found = [require_choice(p, _ROLES, "part") for p in re.findall(r"{(.*?)}", options.columns_are)]
    if not found or len(set(found)) < len(found) or "}{" in options.columns_are:
        raise DataError(
            "columns_are holds {product}, {assessor}, {attribute} or {replicate}, each at most "
            'once and with the text between them, as in "{product} [{attribute}]".'
        )
    return found


def _pattern(columns_are: str) -> re.Pattern[str]:
    """An attribute takes as much as it can, being the likeliest to hold the separator itself."""
    pieces = re.split(r"{(.*?)}", columns_are)
    pieces[::2] = map(re.escape, pieces[::2])
    pieces[1::2] = (f"(?P<{p}>.+)" if p == "attribute" else f"(?P<{p}>.+?)" for p in pieces[1::2])
    return re.compile("".join(pieces), re.IGNORECASE)


def _answers(table: RawTable) -> list[Column]:
    """The columns that could hold scores. Headers such as "Sample 1" count, and Age does not."""
    stated = {*table.options.attributes, *table.options.keep}
    found = table.free(None, *names.PRODUCT[:2]) + [c for c in table.columns if c.name in stated]
    texts = [c for c in found if c.answered.any() and not choices.could_be_answers(c)]
    # Scores with many slips, and excluded ones, must not pass for text.
    gone = [label for labels in table.gone.values() for label in labels]
    texts = [
        c for c in texts if len(c.distinct_values) < 3 and not any(g in c.header for g in gone)
    ]
    return sorted((c for c in found if c.header and c not in texts), key=lambda c: c.position)


def _strays(table: RawTable, found: Sequence[Column]) -> list[str]:
    """Those that columns about the assessor or the test cut off from the longest run."""
    runs: list[list[str]] = [[]]
    for column in table.columns:
        if column in found:
            runs[-1].append(column.name)
        elif names.meaning(column.header) != "comments":
            runs.append([])
    longest = max(reversed(runs), key=len)
    return [c.name for c in found if c.name not in longest and c.name not in table.options.keep]


def suggestions(table: RawTable, role: str) -> list[Choice]:
    """The ways in which the headers could hold the assessors or the products."""
    found = _answers(table)
    if len(found) < 2 or table.options.columns_are:
        return []
    for shape in _SHAPES:
        for order in ((role, "attribute"), ("attribute", role)):
            pattern = shape.format(*(f"{{{part}}}" for part in order))
            matches = [m for column in found if (m := _pattern(pattern).fullmatch(column.header))]
            own, attributes = ({match[part] for match in matches} for part in (role, "attribute"))
            crossed = 4 <= len(own) * len(attributes) <= 1.1 * len(matches)
            if crossed and min(len(own), len(attributes)) > 1:
                swapped = shape.format(*(f"{{{part}}}" for part in order[::-1]))
                both = [swapped, pattern] if _is_likelier(own, attributes) else [pattern, swapped]
                return [Choice(f"the headers are {p}", {"columns_are": p}) for p in both]
    if names.are_descriptors(column.header for column in found):
        return []
    settings: dict[str, object] = {"columns_are": f"{{{role}}}"}
    if strays := _strays(table, found):
        settings["ignore"] = [*table.options.ignore, *strays]
    return [Choice(f"each {role} has a column", settings)]


def _is_likelier(these: set[str], those: set[str]) -> bool:
    """Whether `these` are the attributes: known words, or words beside numbered labels."""
    if names.are_descriptors(these) != names.are_descriptors(those):
        return names.are_descriptors(these)
    return all(re.search(r"\d|\b\w$", text) for text in those)


def require_no_replicates(table: RawTable, found: Sequence[Column]) -> None:
    """Headers such as "Sweet rep1" and "Sweet rep2" are hardly two attributes."""
    numbered = {c.name: m for c in found if (m := _REPLICATE.fullmatch(c.header))}
    if len(numbered) > 1:
        first, match = next(iter(numbered.items()))
        stem, between = match.groups()
        pattern = ("{attribute}" if stem else "") + between + "{replicate}"
        raise Question(
            f"Headers such as {quote(first)} seem to hold a replicate.",
            Choice("they do", {"columns_are": pattern}),
            table.adding("each is an attribute of its own", "keep", *numbered),
        )


def gather(table: RawTable) -> None:
    """Put the columns under one another, with a new column for each part of their headers."""
    stated, held = str(table.options.columns_are), parts(table.options)
    pattern, found = _pattern(stated), _answers(table)
    found = [column for column in found if pattern.fullmatch(column.header)]
    if not found:
        shown = listing((quote(column.name) for column in table.free()), most=6)
        raise DataError(f"No header of scores has the form {stated}. The headers are {shown}.")
    if len(held) == 1 and stated[0] + stated[-1] == "{}" and (strays := _strays(table, found)):
        raise Question(
            f"Other columns stand between {listing(map(quote, strays), most=4)} and the scores.",
            table.adding(f"these are no {held[0]}s", "ignore", *strays),
            table.adding(f"they are {held[0]}s too", "keep", *strays),
        )
    for part in held:
        if twice := table.having(_ROLES[part]):
            raise DataError(f"Both the headers and {quote(twice[0].name)} are to hold the {part}.")
    limits.require_scores(len(table) * len(found))
    last = max(column.position for column in found)
    block, row = np.divmod(np.arange(len(table) * len(found)), len(table))
    table.spread = [column.name for column in found]
    _number_rows(table, row, block)
    table.columns = [replace(c, codes=c.codes[row]) for c in table.columns if c not in found]
    for part in held:
        texts = [match[part] for c in found if (match := pattern.fullmatch(c.header))]
        table.add(Column.of(f"{part}s in the headers", texts, block, last), _ROLES[part])
    stacked = replace(Column.stacked(found), name="scores under the headers", header="Score")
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
