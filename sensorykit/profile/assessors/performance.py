"""How each assessor performs, on each attribute and over all of them."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import fdtrc

from ...common.arrays import Array
from ...messages import message
from ...study import Profile, once
from ..cells import TINY, Attribute, divide, f_ratio
from ..methods.f_statistics import TOO_FEW_PRODUCTS
from ..methods.permutation_results import PermutationTest
from ..methods.scaling import Scaling
from ..products.verdicts import verdicts
from ..results import NO_ERROR, analysis, block_per_attribute, notes_where
from .standing import standing

MEASURES = ("discrimination", "scaling", "disagreement", "repeatability")


@analysis
def performance(study: Profile) -> pd.DataFrame:
    """Measure each assessor's discrimination, agreement and repeatability on each attribute.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.

    Returns
    -------
    pandas.DataFrame
        Index (attribute, assessor). `discrimination`, their one-way product F; `scaling`, their
        slope on the panel's product effects; `disagreement`, the mean square that the slope leaves;
        `repeatability`, their error SD; an unadjusted p-value for each of those four,
        `p_discrimination` and so on; `level`, their mean minus the panel's; `correlation` of their
        profile with the panel's; `note`, the reason for a missing result.

    See Also
    --------
    feedback : The weaknesses that are significant after adjustment for multiple tests.

    Notes
    -----
    The measures come from the mixed assessor model, which is model (4) of Großmann et al. The slope
    is tested against 1, disagreement against the assessor's error, and that error for being larger
    than the other assessors'.

    References
    ----------
    Brockhoff, Schlich and Skovgaard (2015), Food Quality and Preference 39, 156-166.

    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> slopes = [-1, 1, 1, 1, 1, 1, 1, 1]  # the first assessor reverses the scale
    >>> study = sk.simulate.profile(8, 6, attributes=["Sweet", "Sour"], effects=3, scaling=slopes)
    >>> sk.profile.performance(study).loc["Sweet", "scaling"].idxmin()
    '1'
    """
    return _performance(study).copy()


@once
def _performance(study: Profile) -> pd.DataFrame:
    def block(_: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {}
        panel = Assessors(data)
        columns = {name: data.per_assessor(values) for name, values in panel.measures().items()}
        notes = notes_where(len(study.assessors), (True, message("Did not score this attribute.")))
        notes[data.assessors] = panel.notes()
        return {**columns, "note": notes}

    columns = [name for measure in MEASURES for name in (measure, f"p_{measure}")]
    rows = pd.Index(study.assessors, name="assessor")
    return block_per_attribute(study, rows, [*columns, "level", "correlation"], block)


@analysis
def assessor_summary(
    study: Profile, *, alpha: float = 0.05, test: PermutationTest | None = None
) -> pd.DataFrame:
    """Summarise each assessor's performance over all attributes.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    alpha : float
        The significance level.
    test : PermutationTest, optional
        A `permutation_test` of this study to take the verdicts from.

    Returns
    -------
    pandas.DataFrame
        Index assessor. Over the attributes that separate the products: `discriminates`, on how many
        their F has p ≤ alpha, and their median `correlation` and `scaling`. Over all attributes:
        their median `repeatability` SD, their mean `level`, and their `agreement` and `standing`.

    See Also
    --------
    performance : The measures on each attribute.
    standing : The test of agreement.

    Examples
    --------
    >>> import sensorykit as sk
    >>> slopes = [-1, 1, 1, 1, 1, 1, 1, 1]  # the first assessor reverses the scale
    >>> study = sk.simulate.profile(8, 6, attributes=["Sweet", "Sour"], effects=3, scaling=slopes)
    >>> sk.profile.assessor_summary(study)["agreement"].idxmin()
    '1'
    """
    table = performance(study)
    separates = verdicts(study, alpha=alpha, test=test)["significant"]
    judged = separates[table.index.get_level_values("attribute")].to_numpy()
    table.loc[~judged, ["p_discrimination", "correlation", "scaling"]] = np.nan
    p = table["p_discrimination"]
    table["discriminates"] = (p <= alpha).astype("Int64").where(p.notna())
    grouped = table.groupby(level="assessor", sort=False)
    parts = [
        grouped["discriminates"].sum(min_count=1),
        grouped[["correlation", "scaling", "repeatability"]].median(),
        grouped["level"].mean(),
        standing(study, alpha=alpha)[["agreement", "standing"]],
    ]
    return pd.concat(parts, axis=1)


class Assessors:
    """The sums of squares of one attribute's assessors, in units of single scores."""

    def __init__(self, data: Attribute) -> None:
        self.data, design, cells = data, data.design, data.cells
        scaling = Scaling(cells)
        self.spread = design.spread(cells.effects)[0]
        self.slope = np.where(self.spread > TINY, scaling.slopes[0], np.nan)
        self.between = cells.between[0] * design.own_replicates
        self.scaling = scaling.ss[0] * design.own_replicates
        explained = np.nan_to_num(self.slope) ** 2 * self.spread * design.own_replicates
        self.disagreement = np.maximum(self.between - explained, 0)
        self.error = cells.within[0]
        self.df_products = design.n_cells - 1
        self.df_disagreement = design.n_cells - 2
        self.df_error = design.n_scores - design.n_cells
        self.constant = (cells.total[0] == 0) & (design.n_cells > 1)

    def measures(self) -> dict[str, Array]:
        data, error = self.data, (self.error, self.df_error)
        disagreement = self.disagreement, self.df_disagreement
        with np.errstate(divide="ignore", invalid="ignore"):
            cosine = self.slope * np.sqrt(self.spread / data.cells.between[0])
        return {
            "discrimination": f_ratio(self.between, self.df_products, *error),
            "p_discrimination": p_ratio(self.between, self.df_products, *error),
            "scaling": self.slope,
            "p_scaling": self._p_scaling(),
            "disagreement": divide(*disagreement, np.nan) * data.unit**2,
            "p_disagreement": p_ratio(*disagreement, *error),
            "repeatability": np.sqrt(divide(*error, np.nan)) * data.unit,
            "p_repeatability": p_against_others(*error),
            "level": data.levels - data.levels.mean(),
            "correlation": np.clip(cosine, -1, 1),
        }

    def notes(self) -> NDArray[np.object_]:
        return notes_where(
            len(self.slope),
            (self.constant, message("Gave one score throughout.")),
            (self.df_disagreement < 1, TOO_FEW_PRODUCTS),
            (self.df_error < 1, NO_ERROR),
        )

    def _p_scaling(self) -> Array:
        p = p_ratio(self.scaling, np.ones(1), self.disagreement, self.df_disagreement)
        return np.where(self.constant | np.isnan(self.slope), np.nan, p)


def p_ratio(ss: Array, df: Array, ss_against: Array, df_against: Array) -> Array:
    """The F test of one sum of squares against another."""
    return np.asarray(fdtrc(df, df_against, f_ratio(ss, df, ss_against, df_against)))


def p_against_others(ss: Array, df: Array) -> Array:
    """The F test of each assessor's sum of squares against those of the rest of the panel."""
    df = np.maximum(df, 0)
    return p_ratio(ss, df, ss.sum() - ss, df.sum() - df)
