"""Which products meet the wishes for a new formula."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import DataError, require_choice, require_probability
from ..parallel import progress
from ..study import Paired, require_kind
from .comparisons import STRONGER, WEAKER, against_control
from .fitting import Fit, fit

MET, MISSED, UNDECIDED = "met", "missed", "undecided"
DIRECTIONS = {"more": (STRONGER, WEAKER), "less": (WEAKER, STRONGER)}
# The d-primes that satisfy a wish, in margins.
RANGES = {"similar": (-1, 1), "not more": (-np.inf, 1), "not less": (-1, np.inf)}

Wishes = Mapping[str, str | tuple[str, float]]


@dataclass(frozen=True)
class Wish:
    """What is wanted of one attribute, compared with the control."""

    kind: str
    margin: float = np.nan

    @classmethod
    def parse(cls, given: object, attribute: str) -> "Wish":
        """Read "more", ("similar", 0.5), "similar:0.5" and the like."""
        parts = given if isinstance(given, tuple | list) and given else str(given).split(":")
        kind = " ".join(str(parts[0]).lower().replace("-", " ").replace("_", " ").split())
        require_choice(kind, [*DIRECTIONS, *RANGES], "wish")
        if kind in DIRECTIONS:
            if len(parts) > 1:
                raise DataError(f"The wish {kind!r} for {attribute!r} takes no margin.")
            return cls(kind)
        try:
            (margin,) = (float(str(part).replace(",", ".")) for part in parts[1:])
        except ValueError:
            margin = np.nan
        if not 0 < margin < np.inf:
            raise DataError(
                f"The wish {kind!r} for {attribute!r} needs a margin above 0: the largest d-prime "
                f"that does not matter to you, as in '{kind}:0.5'. Got {given!r}."
            )
        return cls(kind, margin)

    def __str__(self) -> str:
        if self.kind in DIRECTIONS:
            return self.kind
        return f"{self.kind} ({'±' if self.kind == 'similar' else 'margin '}{self.margin:g})"


def wishes(
    study: Paired, wanted: Wishes, *, alpha: float = 0.05, method: str = "exact"
) -> pd.DataFrame:
    """Whether each product has "met" or "missed" each wish, or it is "undecided".

    Parameters
    ----------
    wanted
        A wish for each attribute that matters. "more" and "less" follow `verdicts`. "similar",
        "not more" and "not less" take a margin in d-prime, as ("similar", 0.5) or "similar:0.5".
        They are met when the 1 − 2 `alpha` interval is within the margin, and missed when it is
        wholly beyond and the product differs from the control.

    Returns
    -------
    DataFrame
        Products × wishes, with columns such as "Sticky: less". `wish_evidence` has the figures.

    Examples
    --------
    >>> from sensorykit.datasets import skin_cream
    >>> wishes(skin_cream(), {"Sticky 0 min": "less", "Silky 0 min": "more"}).loc["D"].tolist()
    ['met', 'met']
    """
    evidence = wish_evidence(study, wanted, alpha=alpha, method=method)
    parts = ((attribute, evidence.loc[attribute]) for attribute in wanted)
    columns = {f"{attribute}: {part['wish'].iloc[0]}": part["outcome"] for attribute, part in parts}
    return pd.DataFrame(columns).rename_axis(columns="wish")


def wish_evidence(
    study: Paired, wanted: Wishes, *, alpha: float = 0.05, method: str = "exact"
) -> pd.DataFrame:
    """The figures behind `wishes`.

    Indexed by attribute and product: wish, dprime, lower, upper, level (of that interval),
    outcome, note.
    """
    require_kind(study, Paired)
    require_probability(alpha)
    if alpha >= 0.5:
        raise DataError(f"alpha must be below 0.5 to judge wishes; got {alpha}.")
    if not isinstance(wanted, Mapping) or not wanted:
        raise DataError(f"Give at least one wish, as in {{{study.attributes[0]!r}: 'more'}}.")
    for attribute in wanted:
        require_choice(attribute, study.attributes, "attribute")
    parsed = {attribute: Wish.parse(given, attribute) for attribute, given in wanted.items()}
    tables = {
        attribute: _judge(fit(study, attribute, method=method), wish, alpha)
        for attribute, wish in progress(parsed.items(), "Wishes")
    }
    return pd.concat(tables, names=["attribute"])


def _judge(fitted: Fit, wish: Wish, alpha: float) -> pd.DataFrame:
    table, level = against_control(fitted, alpha), 1 - alpha
    verdict = table["verdict"]
    if wish.kind in DIRECTIONS:
        met, missed = (verdict == outcome for outcome in DIRECTIONS[wish.kind])
    else:
        level = 1 - 2 * alpha  # two one-sided tests, each at alpha
        table[["lower", "upper"]] = fitted.intervals(level)[["lower", "upper"]]
        least, most = (wish.margin * end for end in RANGES[wish.kind])
        met = (table["lower"] >= least) & (table["upper"] <= most)
        above = (table["lower"] > most) & (verdict == STRONGER)
        missed = above | ((table["upper"] < least) & (verdict == WEAKER))
    outcome = np.select([met, missed], [MET, MISSED], UNDECIDED)
    table = table.assign(wish=str(wish), level=level, outcome=outcome)
    return table[["wish", "dprime", "lower", "upper", "level", "outcome", "note"]]
