"""What to change in each product: the findings that are large and certain enough to act on."""

import numpy as np
import pandas as pd

from ..errors import require_probability
from ..study import Profile, require_kind
from .cata import against_ideal, against_others, lifts
from .just_right import imbalance, jar, penalties

LEAST_PROPORTION = 0.2  # of consumers, for a change to be advised
_ENOUGH = LEAST_PROPORTION - 1e-9
_COLUMNS = ["product", "attribute", "change", "share", "reference", "gain"]


def changes(study: Profile, *, alpha: float = 0.05) -> pd.DataFrame:
    """The attributes that consumers' answers suggest increasing or reducing in each product.

    Parameters
    ----------
    study : Profile
        A consumer test with just-about-right (JAR) attributes or CATA terms.
    alpha : float, default 0.05
        The significance level for each product.

    Returns
    -------
    pandas.DataFrame
        A row for each suggestion, with the weightiest of each product first. It may be empty.

        - ``product``, ``attribute``, ``change``: the change is "more" or "less".
        - ``share``: the proportion who gave that JAR answer, or who cited the CATA term.
        - ``reference``: for a CATA term, the proportion for the ideal product; with no ideal,
          for the other products.
        - ``gain``: the JAR penalty or the size of the term's lift, in points of liking.

    See Also
    --------
    penalties, lifts, against_ideal : The tests behind the suggestions.

    Notes
    -----
    A JAR answer counts if at least 20% give it and its drop in liking is significant. With no
    liking score, it must be significantly more frequent than the opposite answer instead. Both
    "more" and "less" can be listed for one attribute, when consumers are divided.

    A CATA term counts if it is cited significantly more or less than for the reference, by at
    least 20 percentage points. Where liking was scored, its lift must be significant and point
    the same way. All of these are associations, to be confirmed with a new recipe.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.consumer(150, ["A", "B"], attributes=["Sweet"], offset=[-1, 1])
    >>> sk.consumer.changes(study)[["product", "change"]].to_numpy().tolist()
    [['A', 'more'], ['B', 'less']]
    """
    require_kind(study, Profile)
    require_probability(alpha)
    tables = []
    if study.jar:
        tables.append(_penalised(study, alpha) if study.liking else _one_sided(study, alpha))
    if study.ticks and (_has_lifts(study) or study.ideal):
        tables.append(_terms(study, alpha))
    if not tables:
        return pd.DataFrame(columns=_COLUMNS)
    table = pd.concat([part.reset_index().reindex(columns=_COLUMNS) for part in tables])
    weight = (table["share"] - table["reference"].fillna(0)).abs() * table["gain"].fillna(1)
    order = np.lexsort([-weight, pd.Index(study.products).get_indexer(table["product"])])
    return table.iloc[order].reset_index(drop=True)


def _has_lifts(study: Profile) -> bool:
    """A lift compares the products that one consumer had."""
    return study.liking is not None and len(study.products) > 1


def _penalised(study: Profile, alpha: float) -> pd.DataFrame:
    table = penalties(study, alpha=alpha).reset_index("side")
    table["change"] = np.where(table["side"] == "too little", "more", "less")
    table["gain"] = table["drop"]
    return table[(table["share"] >= _ENOUGH) & (table["drop"] > 0) & (table["p_adjusted"] <= alpha)]


def _one_sided(study: Profile, alpha: float) -> pd.DataFrame:
    table = imbalance(study, alpha)
    table["change"] = np.where(table["difference"] < 0, "more", "less")
    table["share"] = jar(study)[["too_little", "too_much"]].max(axis="columns")
    return table[(table["share"] >= _ENOUGH) & (table["p_adjusted"] <= alpha)]


def _terms(study: Profile, alpha: float) -> pd.DataFrame:
    table = against_ideal(study, alpha=alpha) if study.ideal else against_others(study, alpha)
    table["change"] = np.where(table["difference"] < 0, "more", "less")
    advised = (table["difference"].abs() >= _ENOUGH) & (table["p_adjusted"] <= alpha)
    if _has_lifts(study):
        lift = lifts(study, alpha=alpha).reindex(table.index, level="attribute")
        table["gain"] = -np.sign(table["difference"]) * lift["lift"]
        advised &= (table["gain"] > 0) & (lift["p_adjusted"] <= alpha)
    return table[advised]
