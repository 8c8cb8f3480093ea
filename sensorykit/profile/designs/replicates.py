"""Whether the replicates agree: in their level, and in how they place the products."""

from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.linalg import helmert
from scipy.special import fdtrc

from ...common.arrays import Array, group_ids
from ...errors import DataError
from ...messages import message
from ...study import Profile
from ..cells import Attribute, f_ratio
from ..methods.anova_tables import two_way
from ..results import TEST, TOO_LARGE, analysis, row_per_attribute
from .design import StudyDesign, design_of
from .estimates import NO_TEST, FTest, sphericity
from .mixed import require_size
from .product_means import has_uneven_variance
from .reml import Blocks

MAX_REPLICATES = 200
NO_REPLICATES = message("There are no replicates to compare.")
NOT_REPEATED = message(
    "Too few products were served together twice, or the order hides any change."
)


@analysis
def replicate_effect(study: Profile) -> pd.DataFrame:
    """Test whether the whole panel scored higher in one replicate than in another.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.

    Returns
    -------
    pandas.DataFrame
        Index attribute. `shift` between the highest and the lowest replicate, in units of the
        scale; `F` on `df` and `df_denominator`; `p_value`; `note`, the reason for a missing result.

    See Also
    --------
    product_by_replicate : Whether the differences between products changed.

    Notes
    -----
    Product effects are removed first. The replicates are then tested against the assessor ×
    replicate interaction.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.profile.replicate_effect(sk.simulate.profile(12, 8, 3))["df_denominator"].tolist()
    [22.0]
    """

    def row(name: str, data: Attribute) -> tuple[float | str, ...]:
        untested = np.nan, *NO_TEST, data.obstacle or NO_REPLICATES
        if data.obstacle or not data.design.df_error or len(study.replicates) > MAX_REPLICATES:
            return untested
        assessor, product, replicate = study.keys.T
        scores = study.values[:, study.attributes.index(name)]
        adjusted = pd.Series(scores - data.per_product(data.effects)[product])
        rounds = Attribute(
            adjusted.groupby([assessor, replicate]).mean().unstack().to_numpy()[..., None]
        )
        if rounds.obstacle:
            return untested
        _, replicates, interaction, _ = two_way(rounds)
        return np.ptp(rounds.effects), *_f_test(*replicates, *interaction), ""

    return row_per_attribute(study, ["shift", *TEST], row)


@analysis
def product_by_replicate(study: Profile) -> pd.DataFrame:
    """Test whether the differences between the products changed from one replicate to another.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.

    Returns
    -------
    pandas.DataFrame
        Index attribute. `F` on `df` and `df_denominator`; `p_value`; `note`, the reason for a
        missing result.

    See Also
    --------
    replicate_effect : Whether the level of the panel changed.

    Notes
    -----
    A product × replicate interaction points to samples that vary, or that change with time. The
    test is by least squares, after assessor × product, assessor × replicate, assessor × session and
    the serving position. For CATA terms, and where some products lie at an end of the scale, both
    df have the Greenhouse–Geisser correction.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.profile.product_by_replicate(sk.simulate.profile(12, 8, 3))["df"].tolist()
    [14.0]
    """
    three_way = lru_cache(maxsize=1)(_ThreeWay)

    def row(name: str, data: Attribute) -> tuple[float | str, ...]:
        if data.obstacle or not data.design.df_error:
            return *NO_TEST, data.obstacle or NO_REPLICATES
        design = design_of(study, name)
        try:
            model = three_way(design)
        except DataError:
            return *NO_TEST, TOO_LARGE
        if min(model.df, model.df_error) < 1:
            return *NO_TEST, NOT_REPEATED
        scores = study.values[design.rows, study.attributes.index(name)]
        epsilon = _replicates_sphericity(data) if data.ticks or has_uneven_variance(data) else 1
        return *model.test((scores - data.origin) / data.unit, epsilon), ""

    return row_per_attribute(study, TEST, row)


def _replicates_sphericity(data: Attribute) -> float:
    """Products at an end of the scale cannot change, and must lend no df to those that can."""
    deviations = np.nan_to_num(data.scores - data.cell_means[..., None])
    contrasts = np.hstack(helmert(data.design.n_products) @ deviations)
    return sphericity(contrasts @ contrasts.T)


class _ThreeWay:
    """Least squares for product × replicate, in what the terms within each assessor leave."""

    def __init__(self, design: StudyDesign) -> None:
        within = {
            "product": group_ids(design.assessor, design.product),
            "replicate": group_ids(design.assessor, design.replicate),
        }
        if design.has_sessions:
            within["session"] = design.assessor_session
        cells = group_ids(design.product, design.replicate)
        require_size(design.assessor, len(within), cells.max() + 1)
        self.blocks = blocks = Blocks(design.assessor, [cells, design.position], within, {})
        values, vectors = np.linalg.eigh(blocks.kernels[1:].sum(axis=0) + blocks.padding)
        left = values < 1e-9
        self.leaving = vectors * left[:, None, :] @ vectors.mT
        cross = blocks.cross(blocks.u, self.leaving @ blocks.u)
        self.positions = slice(cells.max() + 1, None)
        self.root = _inverse_root(cross)
        self.order_root = _inverse_root(cross[self.positions, self.positions])
        self.df = self.root.shape[1] - self.order_root.shape[1]
        self.df_error = np.count_nonzero(left) - self.root.shape[1]

    def test(self, scores: Array, epsilon: float) -> FTest:
        left = (self.leaving @ self.blocks.padded(scores)[..., None])[..., 0]
        totals = self.blocks.totals(self.blocks.u, left)
        ss = ((totals @ self.root) ** 2).sum()
        ss_order = ((totals[self.positions] @ self.order_root) ** 2).sum()
        ss_error = (left**2).sum() - ss
        return _f_test(ss - ss_order, epsilon * self.df, ss_error, epsilon * self.df_error)


def _inverse_root(cross: Array) -> Array:
    """A square root of the pseudo-inverse, with a column for each degree of freedom."""
    values, vectors = np.linalg.eigh(cross)
    return np.asarray(vectors[:, values > 1e-7] / np.sqrt(values[values > 1e-7]))


def _f_test(ss: float, df: float, ss_against: float, df_against: float) -> FTest:
    f = float(f_ratio(ss, df, ss_against, df_against))
    return FTest(f, float(df), float(df_against), fdtrc(df, df_against, f))
