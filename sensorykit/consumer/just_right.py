"""Just-about-right (JAR) answers, and penalty analysis."""

import numpy as np
import pandas as pd

from ..common.arrays import Array, Mask
from ..errors import DataError, require_probability
from ..study import Profile, require_kind
from .averages import (
    FEWEST,
    adjusted_within_products,
    mean_and_variance,
    mean_where,
    paired_test,
    t_test,
)

GROUPS = {"too_little": -1, "just_right": 0, "too_much": 1}
SIDES = {"too little": -1, "too much": 1}


def jar(study: Profile) -> pd.DataFrame:
    """The proportions of consumers who found an attribute too little, just right or too much.

    Parameters
    ----------
    study : Profile
        A consumer test with just-about-right (JAR) attributes, read with ``jar=``.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute and product. The proportions ``too_little``, ``just_right`` and
        ``too_much`` add up to 1.

    See Also
    --------
    penalties : How much less a product is liked by those who did not find it just right.

    Notes
    -----
    Every answer below the middle of the scale is "too little", and every answer above it is "too
    much". The answers are never averaged, because opposite complaints would cancel. A consumer
    who was served a product several times counts once.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.consumer(100, ["A", "B"], attributes=["Sweet"], offset=[0, 1])
    >>> sk.consumer.jar(study).loc["Sweet"].idxmax(axis="columns").tolist()
    ['just_right', 'too_much']
    """
    tables = {}
    for attribute, sides in _sides(study).items():
        proportions = {group: _proportion(sides, side) for group, side in GROUPS.items()}
        tables[attribute] = pd.DataFrame(proportions, index=study.products)
    return pd.concat(tables, names=["attribute", "product"])


def penalties(study: Profile, *, alpha: float = 0.05) -> pd.DataFrame:
    """Penalty analysis: the mean drop in liking that goes with "too little" or "too much".

    Parameters
    ----------
    study : Profile
        A consumer test with just-about-right (JAR) attributes. Without a liking score, only
        ``share`` is filled in.
    alpha : float, default 0.05
        The intervals have a confidence of 1 − `alpha`.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute, product and side ("too little" or "too much").

        - ``share``: the proportion of consumers on that side.
        - ``drop``: the mean liking of those who said "just right", minus that of this side.
        - ``lower``, ``upper``, ``p_value``: Welch's interval and test of the drop. They are NaN
          unless both groups have at least five consumers, and their liking varies.
        - ``p_adjusted``: Holm's adjustment over all the penalties of the product.

    See Also
    --------
    jar : The three proportions.
    changes : The penalties that are large and certain enough to act on.

    Notes
    -----
    A drop is an association. It does not prove that changing the attribute would raise liking.
    Repeated servings are first averaged within each consumer and group.

    References
    ----------
    Welch, B. L. (1947). The generalization of "Student's" problem when several different
    population variances are involved. Biometrika, 34, 28-35.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.consumer(200, ["A", "B"], attributes=["Sweet"], penalty=2)
    >>> round(sk.consumer.penalties(study).loc[("Sweet", "A", "too much"), "drop"])
    2
    """
    require_probability(alpha)
    tables = {}
    for attribute, sides in _sides(study).items():
        liking = study.scores(study.liking) if study.liking else np.full(sides.shape, np.nan)
        rated = np.isfinite(liking)
        content = mean_where(liking, rated & (sides == 0))
        for name, side in SIDES.items():
            drop = _welch(content, mean_where(liking, rated & (sides == side)), alpha)
            columns = {"share": _proportion(sides, side), **drop}
            tables[attribute, name] = pd.DataFrame(columns, index=study.products)
    table = pd.concat(tables, names=["attribute", "side", "product"]).swaplevel()
    # Levels in the study's order keep the index sorted, so that pandas can look up part of a key.
    levels = [list(_sides(study)), study.products, list(SIDES)]
    codes = np.indices([len(level) for level in levels]).reshape(3, -1)
    index = pd.MultiIndex(levels, codes, names=table.index.names)
    return adjusted_within_products(table.reindex(index))


def imbalance(study: Profile, alpha: float) -> pd.DataFrame:
    """By attribute and product: whether "too much" is said more often than "too little"."""
    tables = {}
    for attribute, sides in _sides(study).items():
        test = paired_test(mean_where(sides, np.isfinite(sides)), alpha)
        tables[attribute] = pd.DataFrame(test, index=study.products)
    return adjusted_within_products(pd.concat(tables, names=["attribute", "product"]))


def _sides(study: Profile) -> dict[str, Array]:
    """Each JAR attribute's answers as −1, 0 or 1, in consumers × products × replicates."""
    require_kind(study, Profile)
    if not study.jar:
        raise DataError(
            "This study has no just-about-right attributes. Name them when you read the data, "
            'as in jar=["Sweet", "Sour"].'
        )
    names = [name for name in study.attributes if name in study.jar]
    return {name: np.sign(study.scores(name) - study.jar[name]) for name in names}


def _proportion(sides: Array, side: int) -> Array:
    on_side: Mask = sides == side
    of_servings = mean_where(on_side, np.isfinite(sides))
    return mean_where(of_servings, np.isfinite(of_servings), axis=0)


def _welch(content: Array, critical: Array, alpha: float) -> dict[str, Array]:
    """The difference between two groups' liking, each given as consumers × products."""
    mean_1, variance_1, n_1 = mean_and_variance(content)
    mean_2, variance_2, n_2 = mean_and_variance(critical)
    drop, variance = mean_1 - mean_2, variance_1 + variance_2
    with np.errstate(divide="ignore", invalid="ignore"):
        df = variance**2 / (variance_1**2 / (n_1 - 1) + variance_2**2 / (n_2 - 1))
    df[np.minimum(n_1, n_2) < FEWEST] = np.nan
    return {"drop": drop, **t_test(drop, np.sqrt(variance), df, alpha)}
