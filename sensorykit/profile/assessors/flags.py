"""Which of an assessor's weaknesses are more than chance.

Scores pile up at the ends of a scale, mostly at 0. Whoever starts lower is then cut off more, and
records smaller differences and smaller errors with no less skill. Every test here allows for that.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from ...common.arrays import Array, Mask
from ...common.multiplicity import holm
from ...messages import message
from ...study import Profile, once
from ..cells import TINY, Attribute, divide
from ..methods.permutation_results import PermutationTest
from ..products.verdicts import verdicts
from ..results import analysis, block_per_attribute
from .days import without_drift, without_other_days
from .performance import Assessors, p_against_others, p_ratio

FLAGS = {
    "reversed": message("ranks the products the other way round"),
    "disagrees": message("finds other differences than the panel does"),
    "noisy": message("repeats their own scores poorly"),
    "flat": message("gave every product the same score"),
    "narrow": message("finds much smaller differences than the panel"),
    "wide": message("finds much larger differences than the panel"),
}
SLOPE_FACTOR = 1.5  # a slope is worth a flag from this factor above or below the usual one


@analysis
def feedback(
    study: Profile, *, alpha: float = 0.05, test: PermutationTest | None = None
) -> pd.DataFrame:
    """Flag the significant weaknesses of each assessor on each attribute.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    alpha : float
        The chance that a sound panel gets any flag at all.
    test : PermutationTest, optional
        A `permutation_test` of this study to take the verdicts from.

    Returns
    -------
    pandas.DataFrame
        Index (attribute, assessor), with a true or false column for each of `FLAGS`: `reversed`,
        `disagrees`, `noisy`, `flat`, `narrow` and `wide`.

    See Also
    --------
    performance : The measures behind the flags.

    Notes
    -----
    Holm's adjustment runs over every test of the study. All but `noisy` are judged only on
    attributes that separate the products. A flag must also remain once session effects are removed.

    Examples
    --------
    >>> import sensorykit as sk
    >>> slopes = [-1, 1, 1, 1, 1, 1, 1, 1]  # the first assessor reverses the scale
    >>> study = sk.simulate.profile(8, 6, attributes=["Sweet", "Sour"], effects=3, scaling=slopes)
    >>> bool(sk.profile.feedback(study).loc[("Sweet", "1"), "reversed"])
    True
    """
    separates = verdicts(study, alpha=alpha, test=test)["significant"]
    p = _evidence(study).copy()
    for excused, flags in (
        (without_other_days(study), [flag for flag in FLAGS if flag != "flat"]),
        (without_drift(study), ["disagrees", "noisy"]),
    ):
        if excused:
            p[flags] = np.maximum(p[flags], _evidence(excused)[flags])
    judged = separates[p.index.get_level_values("attribute")].to_numpy()
    p.loc[~judged, p.columns.drop("noisy")] = np.nan
    return pd.DataFrame(holm(p) <= alpha, p.index, p.columns)


@once
def _evidence(study: Profile) -> pd.DataFrame:
    """A p-value for each flag; NaN where it cannot be judged."""

    def block(_: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {}
        panel = Assessors(data)
        inside = (data.scores > np.nanmin(data.scores)) & (data.scores < np.nanmax(data.scores))
        p_values = {
            "disagrees": _p_disagrees(panel, inside),
            "noisy": _p_noisy(panel, inside),
            "flat": _p_flat(panel),
            **_p_slopes(panel),
        }
        return {flag: data.per_assessor(p) for flag, p in p_values.items()}

    rows = pd.Index(study.assessors, name="assessor")
    return block_per_attribute(study, rows, list(FLAGS), block).drop(columns="note")


def _p_slopes(panel: Assessors) -> dict[str, Array]:
    """Whether a slope on the panel is negative, or far below or above the usual one."""
    design, slope = panel.data.design, panel.slope
    df = np.where(panel.constant, 0, np.maximum(panel.df_disagreement, 0))
    # At least the panel's noise, so that one lucky small residual cannot make a slope certain.
    typical = divide(panel.disagreement.sum(), df.sum(), np.nan)
    noise = np.maximum(divide(panel.disagreement, df, np.nan), np.maximum(typical, TINY))
    information = np.maximum(panel.spread, TINY) * design.own_replicates
    se = np.sqrt(noise / information)
    # An assessor is part of the panel, so unusual noise of their own raises their slope.
    raised = panel.df_products * (noise - typical) / (design.n_assessors * information)

    # Slopes average 1, so one reversed assessor raises all the others: go by the median.
    usual = np.median(np.nan_to_num(slope[~panel.constant], nan=1))
    for_room = usual * _room(panel)
    least, most = np.minimum(usual, for_room), np.maximum(usual, for_room)

    df = np.minimum(2 * df, df.sum())
    p_below = stdtr(df, (slope - least - raised) / se)
    p_above = stdtr(df, (most + raised - slope) / se)
    backwards = slope < -2 * se
    narrow = np.where(slope > least / SLOPE_FACTOR, 1, p_below)
    return {
        "reversed": np.where(backwards, p_below, np.nan),
        "narrow": np.where(backwards, np.nan, narrow),
        "wide": np.where(slope < most * SLOPE_FACTOR, 1, p_above),
    }


def _room(panel: Assessors) -> Array:
    """How far each assessor's level alone may stretch or shrink their slope.

    Where half of the scores lie at one end of the scale, differences grow in step with an
    assessor's distance from it. Where none do, level does not matter.
    """
    scores = panel.data.scores
    given = scores[np.isfinite(scores)]
    end = max(given.min(), given.max(), key=lambda score: np.sum(given == score))
    distance = np.nanmean(np.abs(scores - end), axis=(1, 2))
    relative = distance / np.median(distance[~panel.constant])
    return np.asarray(relative ** min(2 * np.mean(given == end), 1))


def _p_disagrees(panel: Assessors, inside: Mask) -> Array:
    """Every panel disagrees a little, so the misses must pass their own noise and the others'."""
    cells, design = panel.data.cells, panel.data.design
    df = np.where(panel.constant, 0, np.maximum(panel.df_disagreement, 0))
    beyond_noise = np.nan_to_num(p_ratio(panel.disagreement, df, panel.error, panel.df_error))
    lines = design.centre(np.outer(np.nan_to_num(panel.slope), cells.effects[0]))
    misses = np.where(design.counts > 0, np.abs(cells.centred[0] - lines), np.nan)
    misses[panel.constant] = np.nan
    free = inside.any(axis=2)
    beyond_others = p_against_others(panel.disagreement, df * free.sum(axis=1) / design.n_cells)
    return np.max([beyond_noise, beyond_others, _p_larger(misses)], axis=0)


def _p_noisy(panel: Assessors, inside: Mask) -> Array:
    """The F test alone mistakes a few odd scores for noise, so Levene's must agree."""
    scores, counts = panel.data.standard, panel.data.design.counts
    means = np.nansum(scores, axis=2) / np.maximum(counts, 1)
    squares = np.nansum((scores - means[..., None]) ** 2, axis=2)
    # Repeats that all lie at one end of the scale agree for want of room, and do not count.
    counted = (inside.any(axis=2) | (squares > TINY)) & ~panel.constant[:, None]
    df = np.where(counted, counts - 1.0, 0)
    sds = np.sqrt(divide(squares, df, np.nan))
    return np.maximum(p_against_others(panel.error, df.sum(axis=1)), _p_larger(sds))


def _p_flat(panel: Assessors) -> Array:
    """The chance of one score throughout, for the other assessor who gives that score most."""
    scores, design = panel.data.scores, panel.data.design
    p = np.full(len(scores), np.nan)
    given = np.nanmax(scores, axis=(1, 2))
    for score in np.unique(given[panel.constant]):
        proportions = (scores == score).sum(axis=(1, 2)) / design.n_scores
        flat = panel.constant & (given == score)
        # Someone who is off the end of the scale for a product is so again on its repeats.
        at_an_end = score in (np.nanmin(scores), np.nanmax(scores))
        chances = design.n_cells if at_an_end else design.n_scores
        p[flat] = proportions[~panel.constant].max() ** chances[flat]
    return p


def _p_larger(sizes: Array) -> Array:
    """Levene's test, one-sided: a t test of each assessor's row of sizes against the other rows."""
    n, total = np.isfinite(sizes).sum(axis=1), np.nansum(sizes, axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean, others = total / n, (total.sum() - total) / (n.sum() - n)
        residual = np.nansum(sizes**2) - mean * total - others * (total.sum() - total)
        variance = np.maximum(residual, TINY) / (n.sum() - 2) * (1 / n + 1 / (n.sum() - n))
        return np.asarray(stdtr(n.sum() - 2, (others - mean) / np.sqrt(variance)))
