"""The liking score of a consumer test, and empty scores that mean something."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...common.arrays import Array, Codes
from ...description import Choice, Question
from ...description.options import BLANK_IS_MISSING, NONE
from ...description.spelling import as_keywords
from ...errors import require_choice
from ...kinds import Kind
from ...messages import message
from ...words import brief, whole_percent
from .. import names
from ..column import Column, as_text
from ..table import RawTable
from ..tolerance import ENOUGH_CASES, most
from . import ranks

ABSENT = "an empty score means that the attribute is absent, as in rate-all-that-apply"
_MOST_FORGOTTEN = 1 / 4  # of the scores; more empty cells than this were left empty on purpose
# The nine-point hedonic scale: its middle, its two verbs, and their degrees from the middle out.
_HEDONIC_WORDS = [
    ("neither like nor dislike", "like", "dislike", "slightly, moderately, very much, extremely"),
    (
        "ni me gusta ni me disgusta",
        "me gusta",
        "me disgusta",
        "ligeramente, moderadamente, mucho, muchísimo",
    ),
]
_HEDONIC = {words[0]: 5 for words in _HEDONIC_WORDS} | {
    f"{verb} {degree}": 5 + sign * step
    for _, like, dislike, degrees in _HEDONIC_WORDS
    for verb, sign in ((like, 1), (dislike, -1))
    for step, degree in enumerate(degrees.split(", "), start=1)
}


def attribute_named(name: str, attributes: Sequence[str]) -> str:
    """The attribute that an option names, in any case."""
    alike = [attribute for attribute in attributes if attribute.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else require_choice(name, attributes, "attribute")


def name_lone_attribute(table: RawTable) -> None:
    """Where the headers hold the products or the assessors, `liking` can name the one attribute."""
    if not table.spread or table.having("attribute names"):
        return
    (scores,), stated = table.having("scores"), table.options.liking
    if stated and stated != NONE:
        table.put(replace(scores, header=stated))
    elif not stated and table.options.kind in (None, "profile") and scores.numeric:
        table.note(
            message("Nothing in the file names the attribute."),
            advice=f"If these are liking scores, give {as_keywords({'liking': 'Liking'})}.",
        )


def number_hedonic_words(table: RawTable) -> None:
    """Number the answers that are the standard words of the nine-point hedonic scale."""
    for name, column, rows in table.attributes(lambda column: any(map(hedonic, column.words))):
        if most(column.where(hedonic)[rows & column.answered]):
            table.reword(column, rows, {t: str(hedonic(t)) for t in column.words if hedonic(t)})
            text = message(
                "The answers for {attribute} were numbered from 1, dislike extremely, to 9, like "
                "extremely.",
                attribute=name,
            )
            table.note(text, for_client=True)


def hedonic(text: str) -> int | None:
    """The number of a standard answer of the nine-point hedonic scale."""
    return _HEDONIC.get(text.casefold())


def liking(table: RawTable, attributes: Sequence[str], values: Array) -> str | None:
    """The liking score: as stated, or the one attribute whose header says so."""
    if stated := table.options.liking:
        return None if stated == NONE else attribute_named(stated, attributes)
    left_out = {*table.gone["attribute"], *table.options.jar}
    headed = [name for name in attributes if names.is_liking(name) and name not in left_out]
    # "I like it" can be a CATA term.
    headed = [name for name in headed if (abs(values[:, attributes.index(name)]) > 1).any()]
    overall = [name for name in headed if names.is_overall_liking(name)]
    if len(chosen := overall or headed) == 1:
        return chosen[0]
    if chosen:
        table.note(
            message("Several attributes are liking scores, and none was taken as overall liking."),
            advice=f"To choose one, give an option such as {as_keywords({'liking': chosen[0]})}.",
        )
    return None


def _takes_blank(table: RawTable, attribute: str) -> bool:
    """An empty liking score or just-about-right answer is missing, whatever `blank` says."""
    if ranks.are_stated(table):  # an empty rank has a meaning only within its ranking
        return False
    stated = {name.casefold() for name in (table.options.liking or "", *table.options.jar)}
    return attribute.casefold() not in stated and not names.is_liking(attribute)


def without_a_row(table: RawTable, attributes: Sequence[str]) -> Array:
    """In the long layout, each attribute's value in a serving that has no row for it."""
    blank = np.nan if table.options.blank is None else table.options.blank
    return np.array([blank if _takes_blank(table, name) else np.nan for name in attributes])


def with_blanks_filled(table: RawTable, columns: Sequence[Column]) -> list[Column]:
    """The columns with the value of `blank` in the empty cells of those who were there."""
    if table.options.blank is None:
        return list(columns)
    is_long = bool(table.having("attribute names"))
    takes = [is_long or _takes_blank(table, column.header) for column in columns]
    answered = np.any([column.answered for column in columns], axis=0)
    # With a score that everybody gives, its absence shows that the serving did not take place.
    present = table.group("assessor", *([] if all(takes) else ["product", "replicate", "session"]))
    rows = (np.bincount(present, answered) > 0)[present]
    if is_long:
        rows &= table.labels("attribute names").where(lambda name: _takes_blank(table, name))
    text = message("An empty score was counted as {value}.", value=brief(table.options.blank))
    table.note(text, for_client=True)
    value = as_text(table.options.blank)
    return [
        c.with_texts([*c.texts, value], np.where(c.blank & rows, -1, c.codes)) if is_filled else c
        for c, is_filled in zip(columns, takes, strict=True)
    ]


def require_meaning_of_blanks(
    table: RawTable, kind: Kind, attributes: Sequence[str], values: Array, product: Codes
) -> None:
    """Ask where many scores are empty and none is 0, as when only what applies is rated."""
    options = table.options
    if options.blank is not None or BLANK_IS_MISSING in options.missing or kind.answers != "scores":
        return
    kept = [
        name not in table.gone["attribute"] and _takes_blank(table, name) for name in attributes
    ]
    given = np.isfinite(values)
    if given.all() or not any(kept):
        return
    served = given.any(axis=1)
    values, given, product = values[served][:, kept], given[served][:, kept], product[served]
    # An attribute that nobody scored for a product may not have been on its ballot.
    asked = np.stack([np.bincount(product, column) > 0 for column in given.T], axis=1)[product]
    empty = (asked & ~given).sum() / max(asked.sum(), 1)
    are_steps = (values[given] > 0).all() and not (values[given] % 1).any()
    if empty >= _MOST_FORGOTTEN and are_steps and (asked & ~given).sum() >= ENOUGH_CASES:
        raise Question(
            f"Of the scores, {whole_percent(empty)} are empty, and none is 0.",
            Choice(ABSENT, {"blank": 0}),
            table.adding("an empty score is a missing answer", "missing", BLANK_IS_MISSING),
        )
