"""Which of the other columns are attributes, and why the rest are not."""

import re
from collections.abc import Sequence

import numpy as np

from ..errors import DataError
from ..words import listing
from . import choices, names, patterns
from .cells import Codes, Column, is_date
from .options import Options, option, quote
from .replicates import Keys
from .sheets import SHEET
from .table import SET_ASIDE, Table

_NEVER_SCORES = {
    "assessor": "another label for the assessor",
    "product": "another label for the product",
    "sample": "another label for the product",
    "replicate": "another label for the replicate",
    "replicate or row number": "row number",
    "session": "session",
    "comments": "comments",
    "date or time": "date or time",
    "time": "date or time",
    "previous product": "previous product",
    "summary": "summary of other columns",
    "assessor details": "describes the assessor",
}
# Under these headers, scores with decimals are still an attribute.
_UNLESS_FRACTIONAL = {
    "maybe assessor": "another label for the assessor",
    "maybe product": "describes the product",
    "serving order": "serving order",
    "blinding code": "blinding code",
    "row number": "row number",
}


def find_long(table: Table, options: Options) -> Column | None:
    """In the long layout, give the column of attribute names and that of scores their roles."""
    labels = [c for c in table.free("attribute names") if not c.blank.all()]
    if not labels:
        return None
    label = min(
        labels, key=lambda c: (c.levels == 1, c.numeric, names.squash(c.header) == "question")
    )
    named = table.free("scores")
    unknown = [c for c in table.free(None) if c.numeric or choices.holds_words(c)]
    if (label.levels == 1 or label.numeric) and len(named + unknown) > 1:
        return None
    if label.numeric and not named:
        return None
    if not choices.trials_column(table, options):
        scores = [c for c in named if c.numeric] or named or unknown or table.free(None)
        if len(scores) != 1:
            raise DataError(
                f"The column {quote(label.name)} names attributes, so one column must hold the "
                f"scores; found {listing((quote(c.name) for c in scores), most=5) or 'none'}. Give "
                "each score a row of its own, in one column headed Score."
            )
        table.assign(scores[0], "scores")
    table.assign(label, "attribute names")
    return label


def find_answers(table: Table, options: Options, keys: Keys) -> list[Column]:
    """The columns to analyse. Every other column is set aside with its reason."""
    if options.attributes and not keys.attribute:
        for name in options.attributes:
            if table.roles.setdefault(table[name].name, "attribute") != "attribute":
                raise DataError(
                    f"The column {quote(name)} is the {table.roles[table[name].name]}, and cannot "
                    "be an attribute too. Leave it out of the attributes."
                )
    settled = bool(table.having("attribute") or table.having("scores"))
    judge = _Judge(table, options, keys)
    reasons = {column: judge.by_header(column) for column in table.free()}
    unknown = [column for column, reason in reasons.items() if not reason]
    by_pattern = {column: judge.by_pattern(column) for column in unknown}
    # Several columns of ranks are a ranking test, and a study needs something to analyse.
    ranks = [column for column in unknown if by_pattern[column] == "serving order"]
    if not settled and (len(ranks) > 2 or len(ranks) == len(unknown)):
        by_pattern.update(dict.fromkeys(ranks))
    if not settled and all(by_pattern.values()):
        by_pattern = {c: None if c.numeric and not c.whole else r for c, r in by_pattern.items()}
    for column in reasons:
        reason = reasons[column] or by_pattern[column] or judge.by_content(column)
        if reason or settled:
            table.set_aside(
                column, reason or ("not the scores" if keys.attribute else "not chosen")
            )
        else:
            table.assign(column, "attribute")
    _set_aside_lone_words(table, options)
    answers = table.having("attribute") + table.having("scores")
    _require_usable(table, answers)
    return answers


class _Judge:
    """Each method gives the reason why a column is not an attribute, or None."""

    def __init__(self, table: Table, options: Options, keys: Keys) -> None:
        self.table, self.options, self.keys = table, options, keys
        who = keys.assessor.codes
        occasions = [keys.replicate, *table.free("session", "date or time")[:3]]
        self.sittings: list[Codes] = [who, *(patterns.groups(who, c.codes) for c in occasions)]
        self.products = [keys.product, *table.having("product"), *table.free(*names.PRODUCT)]
        self.tops = {
            c: np.nanquantile(c.numbers, 0.9, method="lower")
            for c in table.free(None, "scores")
            if c.numeric
        }

    def by_header(self, column: Column) -> str | None:
        meaning = names.meaning(column.header)
        fractional = column.numeric and not column.whole
        if not column.header:
            return "row number" if column.levels == len(self.table) else "no header"
        if column.name == SHEET and not column.numeric:
            return "sheet"
        if meaning in _NEVER_SCORES:
            return _NEVER_SCORES[meaning]
        if meaning in _UNLESS_FRACTIONAL and not fractional:
            return _UNLESS_FRACTIONAL[meaning]
        if meaning == "rank" and (not column.numeric or self._mostly_once(column)):
            return "serving order"
        if meaning == "test details" and not fractional and self._is_planned(column):
            return "test details"
        if meaning == "control" and column.levels == 1:
            return "name of the control"
        if meaning in {"scores", "attribute names"} and not column.answered.any():
            return "empty"
        return None

    def by_pattern(self, column: Column) -> str | None:
        if column.levels == 1 or choices.holds_two_answers(column):
            return None
        if choices.names_products(column, self.keys.product, self.options.control):
            return None
        if column.numeric and not column.whole:
            return self._by_key(column, "product")
        scale = self._scale(column)
        if patterns.is_row_number(column, scale):
            return "row number"
        if any(patterns.is_previous_product(column, p, self.sittings) for p in self.products):
            return "previous product"
        ranked = re.search(r"\b(rank|rang|prefer)", column.header.replace("_", " "), re.IGNORECASE)
        if not ranked and patterns.is_serving_order(column, self.sittings):
            return "serving order"
        for role in ("assessor", "product", "replicate"):
            if reason := self._by_key(column, role):
                return reason
        if not column.whole or scale > 100:
            return None
        if patterns.has_three_digits(column) and np.nanmax(column.numbers) > 300:
            return "blinding code"
        return "a code or a time, far off the scale" if np.nanmin(column.numbers) > 1e4 else None

    def by_content(self, column: Column) -> str | None:
        """Text is set aside, unless it may be scores with slips, which must be an error."""
        if column.numeric or not column.answered.any() or choices.holds_words(column):
            return None
        control = self.options.control
        if choices.names_products(column, self.keys.product, control):
            return None
        codes = {code.casefold() for code in self.options.missing}
        if column.share(column.where(lambda text: text.casefold() in codes)) > 0.5:
            return None
        numbers = column.share(~np.isnan(column.numbers))
        if not numbers and column.share(column.where(is_date)) > 0.9:
            return "date or time"
        near = column.where(lambda text: re.fullmatch(r"#.*[!?]|[-<>~]? ?\d.{0,24}", text))
        if column.levels > 1 and column.share(near) >= (0.2 if numbers else 0.8):
            return None
        return "text"

    def _by_key(self, column: Column, role: str) -> str | None:
        """A column that one key settles describes that key, given rows enough to tell."""
        key: Column = getattr(self.keys, role)
        spare = len(self.table) - key.levels
        if spare < 6 or not patterns.follows(column, key.codes):
            return None
        among_keys = column.position < max(
            c.position for r in ("assessor", "product", "replicate") for c in self.table.having(r)
        )
        if column.levels == key.levels and (key.levels > 2 or among_keys or spare >= 20):
            return f"another label for the {role}"
        # A whole panel can agree that a note is absent from all products but one.
        varied = np.bincount(column.codes).max() < 0.7 * len(self.table)
        if among_keys or not column.numeric or (role != "product" and varied and spare >= 12):
            return f"describes the {role}"
        return None

    def _scale(self, column: Column) -> float:
        """Where the other columns of numbers usually end."""
        tops = [top for other, top in self.tops.items() if other is not column]
        return float(np.quantile(tops, 0.5, method="lower")) if tops else np.inf

    def _mostly_once(self, column: Column) -> bool:
        return column.whole and any(
            patterns.repeats(sitting, column.codes) <= 0.05 * len(sitting)
            or patterns.balanced(column, sitting)
            for sitting in self.sittings
        )

    def _is_planned(self, column: Column) -> bool:
        """Set, Block and Test could be descriptors, unless the design accounts for them."""
        if not column.numeric:
            return not choices.holds_words(column) or column.levels == 1
        keys = [*self.sittings, self.keys.product.codes]
        return any(
            patterns.follows(column, key) or patterns.balanced(column, key) for key in keys
        ) or names.squash(column.header) not in {"set", "test", "block", "lab"}


def _set_aside_lone_words(table: Table, options: Options) -> None:
    """In a profile, a column of yes and no is a remark such as Completed, and not a score."""
    found = table.having("attribute")
    if options.attributes or options.paired:
        return
    graded = [c for c in found if c.numeric and not choices.holds_two_answers(c)]
    words = [c for c in found if not c.numeric and choices.holds_words(c)]
    if len(graded) >= len(words) and not any(choices.nearly_binary(c.numbers) for c in graded):
        for column in words:
            table.set_aside(column, "yes or no, among scores")


def _require_usable(table: Table, answers: Sequence[Column]) -> None:
    if not answers:
        aside = [
            f"{quote(name)} ({role.removeprefix(SET_ASIDE)})"
            for name, role in table.roles.items()
            if role.startswith(SET_ASIDE)
        ]
        seen = f" Set aside: {listing(aside, most=6)}." if aside else ""
        raise DataError(
            f"No column holds scores or paired answers.{seen} Write scores as numbers, or name "
            f"their columns with {option('attributes', 'NAME')}."
        )
    for column in answers:
        twins = [c.name for c in answers if column.header and c.header == column.header]
        if len(twins) > 1:
            raise DataError(
                f"More than one column is headed {quote(column.header)}: {listing(twins, most=4)}. "
                "Give each attribute its own name, and each replicate its own row."
            )


def remark(table: Table) -> None:
    """Say what was set aside, and point out attributes that may not be what they seem."""
    aside = [
        (column, table.roles[column.name].removeprefix(SET_ASIDE))
        for column in table.columns
        if table.roles[column.name].startswith(SET_ASIDE)
    ]
    if aside:
        shown = [
            table.public(column) + ("" if column.name.casefold() == reason else f" ({reason})")
            for column, reason in aside[:12]
        ]
        more = [f"{len(aside) - 12:,} more"] if len(aside) > 12 else []
        table.note(f"Set aside, and not analysed: {listing(shown + more)}.")
    numbered = r"(?<![a-z])(rep|replicate|session)[ _.]?\d"
    found = [c.name for c in table.having("attribute") if re.search(numbered, c.name, re.I)]
    if len(found) > 1:
        table.note(
            f"Columns such as {quote(found[0])} were read as separate attributes. To analyse "
            "them as replicates, give each replicate its own row."
        )


def so_far(table: Table) -> dict[str, str]:
    """Every column's role, with a guess for those that reading did not reach."""

    def guess(column: Column) -> str:
        meaning = str(names.meaning(column.header))
        if meaning in {"assessor", "product", "replicate"} and not table.having(meaning):
            return meaning
        if reason := (_NEVER_SCORES | _UNLESS_FRACTIONAL).get(meaning):
            return SET_ASIDE + reason
        return "attribute" if column.numeric or choices.holds_words(column) else "unknown"

    return {column.name: table.roles.get(column.name) or guess(column) for column in table.columns}
