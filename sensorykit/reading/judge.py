"""Why a column is not an attribute: by its header, by its structure or by its content."""

import re

import numpy as np

from ..study import KEYS
from . import choices, names, patterns
from .cells import Codes, Column, is_date
from .options import Options
from .replicates import Keys
from .sheets import SHEET
from .table import Table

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
    "rank": "serving order",
    "test details": "test details",
    "blinding code": "blinding code",
    "row number": "row number",
}
BY_HEADER = _NEVER_SCORES | _UNLESS_FRACTIONAL


class Judge:
    """Each method gives the reason why a column is not an attribute, or None."""

    def __init__(self, table: Table, options: Options, keys: Keys) -> None:
        self.table, self.options, self.keys = table, options, keys
        who = keys.assessor.codes
        # Scores for Date or Round must not pass for the sessions that would explain them.
        days = [
            column
            for column in table.free("session", "date or time")
            if not (column.numeric and names.squash(column.header) in names.ALSO_DESCRIPTORS)
            or patterns.balanced(column, who)
        ]
        occasions = [keys.replicate, *days[:3]]
        self.sittings: list[Codes] = [who, *(patterns.groups(who, c.codes) for c in occasions)]
        rounds = patterns.groups(keys.product.codes, keys.replicate.codes)
        self.occasions = [key for key in (*self.sittings, rounds) if len(key) - key.max() > 20]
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
        if names.squash(column.header) in names.ALSO_DESCRIPTORS and self._could_be_scores(column):
            return None
        if meaning in _NEVER_SCORES:
            return _NEVER_SCORES[meaning]
        if meaning in _UNLESS_FRACTIONAL and not fractional:
            return _UNLESS_FRACTIONAL[meaning]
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
        scale = self._scale(column)
        if column.numeric and scale <= 100 and np.nanmin(column.distinct_numbers) > 1e4:
            return "a code or a time, far off the scale"
        if column.numeric and not column.whole:
            return self._by_key(column, "product")
        if (len(self.table) >= 12 or column.position == 0) and patterns.is_row_number(
            column, scale
        ):
            return "row number"
        if any(patterns.is_previous_product(column, p, self.sittings) for p in self.products):
            return "previous product"
        for role in ("assessor", "product", "replicate"):
            if reason := self._by_key(column, role):
                return reason
        ranked = re.search(r"\b(rank|rang|prefer)", column.header.replace("_", " "), re.IGNORECASE)
        if not ranked and patterns.is_serving_order(column, self.sittings):
            return "serving order"
        if not patterns.follows(column, self.keys.product.codes) and (
            reason := self._by_occasion(column)
        ):
            return reason
        coded = patterns.has_three_digits(column) and np.nanmax(column.numbers) > 300
        return "blinding code" if coded and scale <= 100 else None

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
        if not numbers and column.answered.mean() < 0.2:
            return "text"
        words = np.isnan(column.distinct_numbers).sum()
        if words <= 3 and column.levels - words >= 2:
            return None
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
        among_keys = column.position < max(c.position for c in self.table.having(*KEYS))
        if column.levels == key.levels and (among_keys or _could_be_codes(column, spare)):
            return f"another label for the {role}"
        varied = role != "product" and spare >= 12 and self._is_varied(column)
        if among_keys or varied or not column.numeric:
            return f"describes the {role}"
        return None

    def _scale(self, column: Column, quantile: float = 0.5) -> float:
        """Where the other columns of numbers end: usually, or at another `quantile` of them."""
        tops = [top for other, top in self.tops.items() if other is not column]
        return float(np.quantile(tops, quantile, method="lower")) if tops else np.inf

    def _could_be_scores(self, column: Column) -> bool:
        """Whether a column is on the others' scale, and the design does not account for it."""
        if column.levels == 1 or not (column.numeric or choices.holds_words(column)):
            return False
        highest = np.nanmax(column.distinct_numbers, initial=0)
        if highest > max(10, 1.5 * self._scale(column, 1), 2 * self._scale(column)):
            return False
        if any(patterns.follows(column, key) for key in self.occasions):
            return False
        return not column.whole or not any(
            patterns.repeats(sitting, column.codes) <= 0.05 * len(sitting)
            or patterns.balanced(column, sitting)
            for sitting in self.sittings
            if sitting.max() < len(sitting) / 1.2 and highest <= np.bincount(sitting).max() + 2
        )

    def _by_occasion(self, column: Column) -> str | None:
        """One value for each sitting of an assessor, or each serving round: a day or a booth."""
        planned = any(patterns.follows(column, key) for key in self.occasions)
        return "describes the session" if planned and self._is_varied(column) else None

    def _is_varied(self, column: Column) -> bool:
        """A whole panel can agree that a note is absent from all products but one."""
        return bool(np.bincount(column.codes).max() < 0.7 * len(self.table))


def _could_be_codes(column: Column, spare: int) -> bool:
    """With two or three values, unanimous scores are as likely as codes, unless they count up."""
    if not column.whole:
        return not column.numeric
    low, high = np.nanmin(column.distinct_numbers), np.nanmax(column.distinct_numbers)
    counts_up = low == 1 and high == column.levels and spare >= 12
    return bool(column.levels > 3 or low > 100 or counts_up)
