"""Which products meet the wishes for a new formula."""

import pandas as pd

from ..parallel import progress
from ..study import Paired, require_kind
from ..wishes import Wish, Wishes, outcome_table, parsed
from .comparisons import against_control
from .fitting import Fit, fit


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
    return outcome_table(wish_evidence(study, wanted, alpha=alpha, method=method))


def wish_evidence(
    study: Paired, wanted: Wishes, *, alpha: float = 0.05, method: str = "exact"
) -> pd.DataFrame:
    """The figures behind `wishes`.

    Indexed by attribute and product: wish, dprime, lower, upper, level (of that interval),
    outcome, note.
    """
    require_kind(study, Paired)
    tables = {
        attribute: _judge(fit(study, attribute, method=method), wish, alpha)
        for attribute, wish in progress(parsed(study, wanted, alpha).items(), "Wishes")
    }
    return pd.concat(tables, names=["attribute"])


def _judge(fitted: Fit, wish: Wish, alpha: float) -> pd.DataFrame:
    table, level = against_control(fitted, alpha), 1 - alpha
    if wish.has_margin:
        level = wish.level(alpha, 1)
        table[["lower", "upper"]] = fitted.intervals(level)[["lower", "upper"]]
    outcome = wish.outcomes(table["verdict"], table["lower"], table["upper"])
    table = table.assign(wish=str(wish), level=level, outcome=outcome)
    return table[["wish", "dprime", "lower", "upper", "level", "outcome", "note"]]
