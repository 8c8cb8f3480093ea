"""ANOVA tables: the mixed ANOVA, and the mixed assessor model."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from ...errors import DataError
from ...study import Array, Profile
from ..cells import TINY, Attribute, f_ratio
from ..results import per_attribute
from .f_statistics import unavailable
from .scaling import ALPHA_SCALING, Scaling

COLUMNS = ("ss", "df", "ms", "F", "p_value")


def anova(study: Profile) -> pd.DataFrame:
    """The mixed ANOVA of each attribute, with assessors random.

    Assessors and products are tested against their interaction, and the interaction against the
    error. With gaps this is least squares on the cell means that exist, each effect adjusted for
    the other; sums of squares are multiplied by the harmonic mean of the replicates.

    Returns
    -------
    Index (attribute, effect), with effects assessor, product, interaction and error. Columns `ss`,
    `df`, `ms`, `F`, `p_value` from the F table, and `note`, the reason for a missing result.

    Examples
    --------
    >>> import sensorykit as sk
    >>> anova(sk.simulate.profile(12, 14, 2))["df"].tolist()
    [11.0, 13.0, 143.0, 168.0]
    """

    def block(_: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {}
        ss, df = two_way(data)
        return _tested(data, ss, df, ss[[2, 2, 3]], df[[2, 2, 3]])

    effects = pd.Index(["assessor", "product", "interaction", "error"], name="effect")
    return per_attribute(study, effects, COLUMNS, block)


def mam(
    study: Profile, *, adjusted: bool = True, alpha_scaling: float | None = ALPHA_SCALING
) -> pd.DataFrame:
    """The mixed assessor model (Brockhoff et al. 2015): the interaction as scaling + disagreement.

    Parameters
    ----------
    adjusted
        Count an assessor with a negative slope as disagreeing, not as scaling.
    alpha_scaling
        Test products against disagreement only where scaling has p at most this, and otherwise
        against the whole interaction. With 1 or None, always against disagreement.

    Returns
    -------
    As `anova`, with effects assessor, product, scaling, disagreement and error. The product's
    `p_value` is from the F table, which is too hopeful where assessors' errors differ: for a
    verdict use `verdicts`.
    """
    if alpha_scaling is not None and not 0 <= alpha_scaling <= 1:
        raise DataError(f"alpha_scaling must lie from 0 to 1; got {alpha_scaling}.")

    def block(_: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {}
        ss, df = two_way(data)
        scaling = Scaling(data.cells)
        split = scaling.split(adjusted=adjusted)
        always = alpha_scaling is None or alpha_scaling == 1
        used = split if always else scaling.if_significant(split, alpha_scaling or 0)
        no_disagreement = split.ss_disagreement[0] <= TINY * max(ss[1] + ss[2], 1)
        against = np.r_[used.ss_disagreement, used.df_disagreement]
        if no_disagreement:
            against = np.r_[ss[2], df[2]]
        columns = _tested(
            data,
            np.r_[ss[:2], split.ss_scaling, split.ss_disagreement, ss[3]],
            np.r_[df[:2], split.df_scaling, split.df_disagreement, df[3]],
            np.r_[ss[2], against[0], split.ss_disagreement, ss[3]],
            np.r_[df[2], against[1], split.df_disagreement, df[3]],
        )
        if reason := unavailable(data, "mam"):
            untested = ["scaling", "disagreement", *(["product"] if always else [])]
        elif no_disagreement:
            untested, reason = ["scaling"], "No disagreement is left to test against."
        else:
            return columns
        blank = effects.isin(untested)
        return columns | {
            "F": np.where(blank, np.nan, columns["F"]),
            "p_value": np.where(blank, np.nan, columns["p_value"]),
            "note": np.where(blank, reason, columns["note"]),
        }

    effects = pd.Index(["assessor", "product", "scaling", "disagreement", "error"], name="effect")
    return per_attribute(study, effects, COLUMNS, block)


def two_way(data: Attribute) -> tuple[Array, Array]:
    """Sums of squares and df of assessor, product, interaction and error, as cell means."""
    design, cells = data.design, data.cells
    means = np.where(design.counts > 0, (data.cell_means - data.origin) / data.unit, np.nan)
    assessor = np.nansum((means - np.nanmean(means, axis=0)) ** 2) - cells.ss_interaction[0]
    error = cells.within.sum() / design.replicates if design.df_error else np.nan
    ss = [max(assessor, 0), cells.ss_product[0], cells.ss_interaction[0], error]
    df = [design.n_assessors - 1, design.df_product, design.df_interaction, design.df_error]
    return np.array(ss), np.array(df, dtype=float)


def _tested(
    data: Attribute, ss: Array, df: Array, ss_against: Array, df_against: Array
) -> dict[str, Any]:
    """The columns of a table whose last row, the error, is not tested."""
    f = f_ratio(ss[:-1], df[:-1], ss_against, df_against)
    ss = ss * data.design.replicates * data.unit**2
    unreplicated = (np.arange(len(ss)) >= len(ss) - 2) & (df[-1] == 0)
    return {
        "ss": ss,
        "df": df,
        "ms": ss / np.where(df > 0, df, np.nan),
        "F": np.r_[f, np.nan],
        "p_value": np.r_[fdtrc(df[:-1], df_against, f), np.nan],
        "note": np.where(unreplicated, "Without replicates there is no error to test against.", ""),
    }
