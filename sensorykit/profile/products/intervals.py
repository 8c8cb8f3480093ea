"""Differences between products, with intervals that allow for assessors' use of the scale."""

from typing import Any

import numpy as np
from scipy.special import stdtr, stdtrit

from ...common.arrays import Array
from ...common.multiplicity import Family, holm
from ..cells import TINY, Attribute, divide
from ..designs.estimates import Differences, Estimates
from ..methods.f_statistics import unavailable
from ..methods.scaling import Scaling
from ..results import OTHER_DAYS, notes_where


def compared(
    data: Attribute, differences: Differences, family: Family, alpha: float, *, widen: bool = True
) -> dict[str, Any]:
    """The columns of a table of differences, with limits and p-values that hold for the family."""
    size, se, df = differences
    margin = family.critical(alpha, df) * se
    lower, upper = limits(data, size, margin, alpha) if widen else (size - margin, size + margin)
    p = family.p_value(size / se, df)
    columns = {"difference": size, "se": se, "df": df, "lower": lower, "upper": upper, "p_value": p}
    return {**columns, "note": notes_where(len(p), (np.isnan(p), OTHER_DAYS))}


def from_average(estimates: Estimates, alpha: float, *, significant: bool) -> dict[str, Any]:
    """The columns of a table that tests each mean against their average, by Holm's method."""
    n = len(estimates.means)
    size, se, df = estimates.contrasts(np.eye(n) - 1 / n)
    p = 2 * stdtr(df, -np.abs(size / se))
    if n > 2:  # two deviations are one test, seen from both sides
        p = holm(p)
    direction = np.where(significant & (p <= alpha), np.where(size > 0, "high", "low"), "")
    return {"deviation": size, "t": size / se, "p_value": p, "direction": direction}


def limits(data: Attribute, size: Array, margin: Array, alpha: float) -> tuple[Array, Array]:
    """`size` ± `margin`, widened where slopes vary between assessors (Brockhoff et al. 2015).

    One chance event, the panel's average slope, stretches all differences together. So that part
    of a margin is one test at alpha / 2, however many differences there are. It casts doubt on
    the size of a difference, and none on a sign that `margin` has settled.
    """
    wider = np.maximum(margin, _scaling_margin(data, size, margin, alpha))
    lower = np.where(size > margin, np.maximum(size - wider, TINY * margin), size - wider)
    upper = np.where(size < -margin, np.minimum(size + wider, -TINY * margin), size + wider)
    if data.ticks:  # two frequencies are never more than 1 apart
        return lower.clip(-1, 1), upper.clip(-1, 1)
    return lower, upper


def _scaling_margin(data: Attribute, size: Array, margin: Array, alpha: float) -> Array:
    cells = data.cells
    if unavailable(data, "mam") or cells.ss_interaction[0] <= TINY:
        return margin
    split = Scaling(cells).split(adjusted=False)
    interaction = cells.ss_interaction[0] / data.design.df_interaction
    disagreement = (split.ss_disagreement / split.df_disagreement)[0]
    scaling = (split.ss_scaling / split.df_scaling)[0]
    if scaling <= disagreement:
        return margin
    slope_se = np.sqrt(divide(scaling - disagreement, cells.ss_product[0]))
    return np.hypot(
        margin * np.sqrt(disagreement / interaction),
        stdtrit(split.df_scaling[0], 1 - alpha / 4) * slope_se * size,
    )
