"""Whether an assessor follows the panel, judged once over all products and attributes."""

from itertools import permutations

import numpy as np
import pandas as pd
from scipy.special import stdtr

from ...common.arrays import Array, Codes
from ...errors import require_probability
from ...study import Profile, once
from ..cells import TINY, attributes, divide
from ..results import analysis
from .days import without_other_days

FOLLOWS, NOT_SHOWN, DIFFERS = "follows", "not shown", "differs"
MOST_ENUMERATED = 6  # products; the permutations of more are sampled
N_PERMUTATIONS = 1999


@analysis
def standing(study: Profile, *, alpha: float = 0.05) -> pd.DataFrame:
    """Test each assessor's agreement with the rest of the panel, over all attributes together.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    alpha : float
        The significance level.

    Returns
    -------
    pandas.DataFrame
        Index assessor. `agreement`, one correlation of their centred product means with the mean of
        the other assessors'; `p_follows`, the chance of so high an agreement with their products
        permuted; `p_differs`, the chance that anybody on a panel of like assessors agrees so much
        less than the others, or so clearly reverses the products; `standing`, which is "differs" or
        else "follows" where that p-value is at most alpha, and otherwise "not shown".

    See Also
    --------
    feedback : Weaknesses on single attributes.

    Notes
    -----
    Tests of one attribute at a time can miss someone who is a little wrong on every one. Each
    attribute is scaled to the same spread first. "not shown" is a lack of evidence: with three
    products, or with none that differ, nobody can be shown to agree.

    Examples
    --------
    >>> import sensorykit as sk
    >>> slopes = [-1, 1, 1, 1, 1, 1, 1, 1]  # the first assessor reverses the scale
    >>> study = sk.simulate.profile(8, 6, attributes=["Sweet", "Sour"], effects=3, scaling=slopes)
    >>> sk.profile.standing(study).loc["1", "standing"]
    'differs'
    """
    require_probability(alpha)
    table = _evidence(study)
    if excused := without_other_days(study):
        table = table.assign(
            p_differs=np.maximum(table["p_differs"], _evidence(excused)["p_differs"])
        )
    applies = [table["p_differs"] <= alpha, table["p_follows"] <= alpha]
    return table.assign(standing=np.select(applies, [DIFFERS, FOLLOWS], NOT_SHOWN))


@once
def _evidence(study: Profile) -> pd.DataFrame:
    theirs, others = _profiles(study)
    lengths = np.linalg.norm(theirs, axis=(1, 2)) * np.linalg.norm(others, axis=(1, 2))
    agreement = np.clip(divide(np.einsum("ijk,ijk->i", theirs, others), lengths, np.nan), -1, 1)
    judged = np.isfinite(agreement)

    p_follows, p_opposes = np.full((2, len(agreement)), np.nan)
    tasted = study.servings > 0
    orders = {n: _orders(n) for n in set(tasted.sum(axis=1))}
    for i in np.flatnonzero(judged):
        # Each row is a product as they scored it, and each column a product as the others did.
        matches = theirs[i, tasted[i]] @ others[i, tasted[i]].T / lengths[i]
        permuted = matches[np.arange(len(matches)), orders[len(matches)]].sum(axis=1)
        p_follows[i] = np.mean(permuted >= agreement[i] - 1e-9)
        p_opposes[i] = np.mean(permuted <= agreement[i] + 1e-9)

    p_outlier = np.full(len(agreement), np.nan)
    cells = np.count_nonzero(others, axis=(1, 2))
    p_outlier[judged] = _p_low_outlier(agreement[judged], cells[judged])
    # Two who are reversed hide each other from that test, but still oppose a panel that agrees.
    if np.sum(p_follows <= 0.05) > judged.sum() / 2:
        p_outlier = np.fmin(p_outlier, p_opposes)
    p_differs = np.minimum(p_outlier * judged.sum(), 1)
    columns = {"agreement": agreement, "p_follows": p_follows, "p_differs": p_differs}
    return pd.DataFrame(columns, pd.Index(study.assessors, name="assessor"))


def _profiles(study: Profile) -> tuple[Array, Array]:
    """Assessors × products × attributes: their centred means, and the others'. 0 if missing."""
    theirs, others = np.zeros((2, len(study.assessors), len(study.products), len(study.attributes)))
    for k, (_, data) in enumerate(attributes(study)):
        if data.obstacle:
            continue
        centred, tasted = data.cells.centred[0], data.design.tasted
        centred = centred / np.sqrt(np.sum(centred**2) / tasted.sum())
        rest = divide(centred.sum(axis=0) - centred, tasted.sum(axis=0) - tasted)
        place = np.ix_(data.assessors, data.products)
        theirs[..., k][place] = centred
        others[..., k][place] = data.design.centre(rest)
    return theirs, others


def _orders(products: int) -> Codes:
    """Orders of the products, one a row, with the true one among them."""
    if products <= MOST_ENUMERATED:
        return np.array(list(permutations(range(products))))
    orders = np.tile(np.arange(products), (N_PERMUTATIONS + 1, 1))
    orders[1:] = np.random.default_rng(0).permuted(orders[1:], axis=1)
    return orders


def _p_low_outlier(agreement: Array, cells: Array) -> Array:
    """The t test of each Fisher's z against what the other assessors' predict."""
    n = len(agreement)
    if n < 4:
        return np.full(n, np.nan)
    z = np.arctanh(np.clip(agreement, -0.999, 0.999))
    mean = (z.sum() - z) / (n - 1)
    variance = (np.sum(z**2) - z**2 - (n - 1) * mean**2) / (n - 2)
    # Someone who scored less than the rest has a less certain correlation.
    uncertainty = np.maximum(np.median(cells) / cells, 1) ** 2 + 1 / (n - 1)
    return np.asarray(stdtr(n - 2, (z - mean) / np.sqrt(np.maximum(variance, TINY) * uncertainty)))
