"""Action standards: what a product must be beside the control, and whether that is demonstrated.

The API calls an action standard a `wish`, and its outcomes "met", "missed" (not met) and
"undecided" (not demonstrated).
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ..errors import DataError, require_choice, require_probability
from ..messages import message
from ..words import percent
from .studies import Discrimination, Profile, Study

MET, MISSED, UNDECIDED = "met", "missed", "undecided"
STRONGER, WEAKER, UNCLEAR, NO_RESULT = "stronger", "weaker", "no clear difference", "no result"
DIFFERENT = "different"  # the verdict of a discrimination test, which has no direction
# How a report prints those values.
PRINTED = {
    MET: message("Met"),
    MISSED: message("Not met"),
    UNDECIDED: message("Not demonstrated"),
    STRONGER: message("Stronger"),
    WEAKER: message("Weaker"),
    DIFFERENT: message("Different"),
    UNCLEAR: message("Not significant"),
    NO_RESULT: message("Not compared"),
}
# The marks carry an outcome where its tint is lost, as in a grey copy.
MARKS = {MET: "✓", MISSED: "✗", UNDECIDED: "?", NO_RESULT: "–"}
TINTS = {MET: "#cfe9d8", MISSED: "#f6cfc6", UNDECIDED: "#efefef", NO_RESULT: "#ffffff"}

# The verdicts that meet a standard with no margin, and those that fail it.
DIRECTIONS = {
    "more": ([STRONGER], [WEAKER]),
    "less": ([WEAKER], [STRONGER]),
    "different": ([STRONGER, WEAKER, DIFFERENT], []),
}
# The differences that satisfy a standard with a margin, in margins.
RANGES = {"similar": (-1, 1), "not more": (-np.inf, 1), "not less": (-1, np.inf)}
CERTAIN_DPRIME = 10  # every answer is right, in any protocol

Wishes = Mapping[str, str | tuple[str, float | str]]


@dataclass(frozen=True)
class Wish:
    """One attribute's action standard. With `in_pd`, the margin is in discriminators (pd)."""

    kind: str
    margin: float = np.nan
    in_pd: bool = False

    @classmethod
    def parse(cls, given: object, attribute: str) -> "Wish":
        """Read "more", ("similar", 0.5), "similar:0.5", "similar:pd=0.3" and the like.

        >>> Wish.parse("Not-more: 0,5", "Sweet"), Wish.parse("similar:30%", "Sweet").setting
        (Wish(kind='not more', margin=0.5, in_pd=False), 'similar:pd=0.3')
        """
        parts = given if isinstance(given, tuple | list) and given else str(given).split(":")
        kind = " ".join(str(parts[0]).lower().replace("-", " ").replace("_", " ").split())
        require_choice(kind, [*DIRECTIONS, *RANGES], "action standard")
        if kind in DIRECTIONS:
            if len(parts) > 1:
                raise DataError(f"The action standard {kind!r} for {attribute!r} takes no margin.")
            return cls(kind)
        text = " ".join(map(str, parts[1:])).lower().replace(",", ".")
        figure, in_pd = re.subn(r"pd\s*=?|%", "", text)
        try:
            margin = float(figure) / (100 if "%" in text else 1)
        except ValueError:
            margin = np.nan
        if not 0 < margin < (1 if in_pd else np.inf):
            bounds, example = ("above 0 and below 100%", "30%") if in_pd else ("above 0", "0.5")
            raise DataError(
                f"The action standard {kind!r} for {attribute!r} needs a margin {bounds}: the "
                f"largest difference that does not matter to you, as in '{kind}:{example}'. "
                f"Got {given!r}."
            )
        return cls(kind, margin, bool(in_pd))

    @property
    def has_margin(self) -> bool:
        return self.kind in RANGES

    @property
    def setting(self) -> str:
        """The text that `parse` reads as this standard."""
        if not self.has_margin:
            return self.kind
        return f"{self.kind}:pd={self.margin}" if self.in_pd else f"{self.kind}:{self.margin}"

    def __str__(self) -> str:
        if not self.has_margin:
            return self.kind
        if self.in_pd:
            return f"{self.kind} (pd {percent(self.margin)})"
        if self.kind == "similar":
            return f"similar (±{self.margin:g})"
        return f"{self.kind} (margin {self.margin:g})"

    def level(self, alpha: float, products: int) -> float:
        """The level of the two-sided interval that goes with this standard.

        A margin takes two one-sided tests. The products share `alpha` between them, since a
        reader will pick whichever product meets the standard.
        """
        return 1 - 2 * alpha / max(products, 1) if self.has_margin else 1 - alpha

    def outcomes(self, verdicts: ArrayLike, lower: ArrayLike, upper: ArrayLike) -> NDArray[np.str_]:
        """Met, missed or undecided, from each product's verdict and its interval at `level`.

        A margin is met when the interval lies within it, and missed when the interval lies wholly
        beyond it and the verdict agrees. Other standards follow the verdict.
        """
        if self.has_margin:
            lower, upper = np.asarray(lower), np.asarray(upper)
            least, most = (self.margin * end for end in RANGES[self.kind])
            met = (lower >= least) & (upper <= most)
            above = (lower > most) & np.isin(verdicts, [STRONGER, DIFFERENT])
            missed = above | ((upper < least) & np.isin(verdicts, [WEAKER]))
        else:
            met, missed = (np.isin(verdicts, side) for side in DIRECTIONS[self.kind])
        return np.select([met, missed], [MET, MISSED], UNDECIDED)


def parsed(study: Study, wanted: Wishes, alpha: float = 0.05) -> dict[str, Wish]:
    """Each attribute's action standard, once it is known to suit the study."""
    require_probability(alpha)
    if alpha >= 0.5:
        raise DataError(f"alpha must be below 0.5 to judge action standards; got {alpha}.")
    if not isinstance(wanted, Mapping) or not wanted:
        example = {study.attributes[0]: "similar:0.5"}
        raise DataError(f"Give at least one action standard, as in {example}.")
    standards = {}
    for attribute, given in wanted.items():
        require_choice(attribute, study.attributes, "attribute")
        standards[attribute] = _suited(Wish.parse(given, attribute), study, attribute)
    return standards


def _suited(standard: Wish, study: Study, attribute: str) -> Wish:
    """The standard in the attribute's unit. A margin that nothing could exceed lacks its % sign."""
    kind, margin = standard.kind, standard.margin
    is_discrimination, is_cata = isinstance(study, Discrimination), is_cata_term(study, attribute)
    if is_discrimination and kind not in ("similar", "different"):
        raise DataError(
            f"A discrimination test shows no direction, so the action standard for {attribute!r} "
            f"cannot be {kind!r}. Use 'different', or 'similar:1', or 'similar:30%'."
        )
    if (is_cata and margin >= 1) or (is_discrimination and margin >= CERTAIN_DPRIME):
        unit = "proportion" if is_cata else "d-prime"
        raise DataError(
            f"As a {unit}, {margin:g} is a margin that every product would meet on "
            f"{attribute!r}. If you mean percent, write '{kind}:{margin:g}%'."
        )
    if is_cata:
        return Wish(kind, margin)
    if standard.in_pd and not is_discrimination:
        raise DataError(
            f"A margin in % is for CATA terms and discrimination tests. For {attribute!r} give a "
            f"plain number, as in '{kind}:0.5'."
        )
    return standard


def is_cata_term(study: Study, attribute: str) -> bool:
    """Whether the attribute's margin is a difference in citation frequency."""
    return isinstance(study, Profile) and attribute in study.ticks


def outcome_table(evidence: pd.DataFrame) -> pd.DataFrame:
    """Products × standards, from the columns wish and outcome indexed by attribute and product."""
    parts = ((name, evidence.loc[name]) for name in evidence.index.unique("attribute"))
    columns = {f"{name}: {part['wish'].iloc[0]}": part["outcome"] for name, part in parts}
    return pd.DataFrame(columns).rename_axis(columns="wish")


def outcomes(evidence: pd.DataFrame) -> pd.DataFrame:
    """Products × attributes of outcomes, with "no result" where no comparison was made.

    The products that fail the fewest standards come first, and among them those that meet most.
    """
    is_judged = evidence[["lower", "upper"]].notna().any(axis=1) | (
        evidence["outcome"] != UNDECIDED
    )
    outcome = evidence["outcome"].where(is_judged, NO_RESULT)
    table = pd.DataFrame({name: outcome.loc[name] for name in evidence.index.unique("attribute")})
    failed, met, skipped = ((table == value).sum(axis=1) for value in (MISSED, MET, NO_RESULT))
    return table.iloc[np.lexsort([skipped, -met, failed])]
