"""What a report claims about the products, as data. The other modules put it into words.

"Significant" here always means after adjustment for the number of attributes. A comparison that
could not be made has no p-value, and is kept apart from one that is not significant.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage

from ... import profile
from ...common.multiplicity import holm, over_attributes
from ...plots.adjusted import from_control as from_control, pairs as pairs
from ...plots.units import intensities, stretch, wide
from ...study import Profile, once

PAIR = ["product", "other"]


class Outcomes(NamedTuple):
    """Products, pairs or factors by what their tests showed. Each is in exactly one list."""

    significant: list  # for at least one attribute
    not_significant: list  # for every attribute
    partly_compared: list  # not significant where they were compared
    not_compared: list


class Winner(NamedTuple):
    """The highest mean, the rivals that are not significantly lower, and those not compared."""

    best: str
    rivals: list[str]
    not_compared: list[str]


@once
def verdicts(study: Profile, alpha: float) -> pd.DataFrame:
    return profile.verdicts(study, alpha=alpha).loc[intensities(study)]


def separating(study: Profile, alpha: float) -> list[str]:
    """The attributes with a significant product effect, the widest range of means first."""
    table = verdicts(study, alpha)
    means = profile.mean_table(study) * stretch(study)
    ranges = (means.max() - means.min())[table.index[table["survives"]]]
    return list(ranges.sort_values(ascending=False, kind="stable").index)


@once
def standouts(study: Profile, alpha: float) -> pd.DataFrame:
    """`standouts`, and whether each deviation from the average product is `significant`."""
    table = profile.standouts(study, alpha=alpha).drop(list(study.jar), level="attribute")
    counts = table.index.isin(separating(study, alpha), level="attribute")
    holds = counts & (table["direction"] != "") & (over_attributes(table["p_value"]) <= alpha)
    return table.assign(difference=table["deviation"], significant=holds)


@once
def effects(study: Profile, alpha: float) -> pd.DataFrame:
    """`effects`, and whether each is `significant`. The interactions share `alpha`."""
    table = profile.effects(study).drop(list(study.jar), level="attribute")
    terms, tested = table.index.get_level_values("term"), interactions(study)
    n_tests = np.where(terms.isin(tested), len(tested), 1)
    return table.assign(significant=table["p_adjusted"] * n_tests <= alpha)


def interactions(study: Profile) -> list[str]:
    return [term for term in profile.model(study).terms if term not in study.factors]


def affected(study: Profile, terms: list[str], alpha: float) -> list[str]:
    """The attributes for which any of these terms is significant, the largest F first."""
    table = effects(study, alpha)
    f = table["F"][table["significant"] & table.index.isin(terms, level="term")]
    return list(f.sort_values(ascending=False).index.unique("attribute"))


@once
def levels(study: Profile, factor: str, alpha: float) -> pd.DataFrame:
    """`factor_means`, and whether each deviation from the average level is `significant`."""
    table = profile.factor_means(study, factor, alpha=alpha).drop(list(study.jar), level=0)
    counts = table.index.isin(affected(study, [factor], alpha), level=0)
    holds = counts & (table["direction"] != "") & (over_attributes(table["p_value"]) <= alpha)
    return table.assign(difference=table["deviation"], significant=holds)


def outcomes(table: pd.DataFrame) -> Outcomes:
    """Sort a table's products, pairs or terms by their `significant` and `p_value` columns.

    An attribute on which nothing was compared, such as a constant one, is not held against any.
    """
    keys = [name for name in table.index.names if name != "attribute"]
    level = keys if len(keys) > 1 else keys[0]
    n_tested = table["p_value"].dropna().index.unique("attribute").size
    groups = table.groupby(level=level, sort=False)
    differs, n = groups["significant"].any(), groups["p_value"].count()
    kinds = np.select([differs, n == 0, n < n_tested], [0, 3, 2], 1)
    return Outcomes(*(list(differs.index[kinds == k]) for k in range(len(Outcomes._fields))))


def largest(study: Profile, rows: pd.DataFrame) -> pd.Series:
    """The significant differences among rows indexed by attribute, the largest first."""
    sizes = rows["difference"][rows["significant"]]
    return sizes.iloc[np.argsort(-(sizes * stretch(study)[sizes.index]).abs(), kind="stable")]


def reach(study: Profile, rows: pd.DataFrame) -> tuple[str, float] | None:
    """The attribute and the size of the confidence limit that lies furthest from zero."""
    limits = rows[["lower", "upper"]].abs().max(axis=1).dropna()
    if limits.empty:
        return None
    furthest = limits.mul(stretch(study), level="attribute").idxmax()
    return furthest[0], limits[furthest]


def main_contrast(study: Profile, alpha: float) -> tuple[str, str] | None:
    """The two products that lie furthest apart on their significant differences, if any do.

    The first is the one that scores higher where they differ most.
    """
    table = pairs(study, alpha).query("significant")
    if table.empty:
        return None
    distances = (table["difference"] ** 2).groupby(level=PAIR, sort=False).sum()
    first, second = distances.idxmax()
    rows = table.xs((first, second), level=PAIR)
    return (first, second) if largest(study, rows).iloc[0] > 0 else (second, first)


def between(study: Profile, product: str, other: str, alpha: float) -> pd.DataFrame:
    """The rows of `pairs` for one product minus another, indexed by attribute."""
    return pairs(study, alpha, (product, other)).droplevel(PAIR)


def alike(study: Profile, alpha: float) -> list[list[str]]:
    """Sets of two or more products that were fully compared, and share a letter throughout."""
    table = pairs(study, alpha)
    compared = outcomes(table.assign(significant=table["differ"])).not_significant
    distance = (table["difference"] ** 2).groupby(level=PAIR, sort=False).sum()
    apart = ~distance.index.isin(compared)
    # Under complete linkage, a set below height 1 holds no pair that is apart.
    tree = linkage(2 * apart + distance / (1 + distance), "complete")
    sets = pd.Series(study.products).groupby(fcluster(tree, 1.5, "distance"), sort=False).agg(list)
    return sorted((members for members in sets if len(members) > 1), key=len, reverse=True)


def winner(study: Profile, attribute: str, alpha: float) -> Winner:
    """The product with the highest mean, by Tukey's test on one attribute."""
    ranked = profile.mean_table(study)[attribute].sort_values(ascending=False, kind="stable").index
    table = pairs(study, alpha).loc[attribute]
    table = pd.concat([table, table.swaplevel().rename_axis(PAIR)])
    others = table.xs(ranked[0], level="product").loc[ranked[1:]]
    is_compared = others["p_value"].notna()
    rivals = others.index[is_compared & ~others["differ"]]
    return Winner(ranked[0], list(rivals), list(others.index[~is_compared]))


def best_level(study: Profile, attribute: str, alpha: float) -> tuple[str, Winner] | None:
    """The factor that moves an attribute most, and its highest level, unless factors interact."""
    if not study.factors or profile.model(study).apart or profile.model(study).confounded:
        return None
    is_significant = wide(effects(study, alpha)["significant"]).loc[attribute]
    factors = [factor for factor in study.factors if is_significant[factor]]
    if not factors or is_significant[interactions(study)].any():
        return None
    tables = {factor: levels(study, factor, alpha).loc[attribute] for factor in factors}
    factor = max(tables, key=lambda name: np.ptp(tables[name]["mean"].dropna()))
    letters = tables[factor].sort_values("mean", ascending=False)["letters"]
    best, others = letters.index[0], letters.iloc[1:]
    rivals = [level for level, marks in others.items() if set(marks) & set(letters[best])]
    return factor, Winner(best, rivals, list(others.index[others == ""]))


def shifted(effect: pd.DataFrame, alpha: float) -> list[str]:
    """The attributes whose `p_value` is significant after Holm's adjustment for their number."""
    return list(effect.index[holm(effect["p_value"]) <= alpha])
