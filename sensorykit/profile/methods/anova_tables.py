"""ANOVA tables: the mixed ANOVA, and the mixed assessor model."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from ...errors import DataError
from ...messages import message
from ...study import Profile
from ..cells import TINY, Attribute, f_ratio
from ..results import NO_ERROR, analysis, block_per_attribute, ignored_design, notes_where
from .f_statistics import unavailable
from .scaling import ALPHA_SCALING, Scaling

COLUMNS = ("ss", "df", "ms", "F", "p_value")


class Source(NamedTuple):
    """A source of variation: its sum of squares, on the scale of cell means, and its df."""

    ss: float
    df: float


@analysis
def anova(study: Profile) -> pd.DataFrame:
    """Give the two-way mixed ANOVA of each attribute, with assessors as a random effect.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.

    Returns
    -------
    pandas.DataFrame
        Index (attribute, effect), with the effects assessor, product, interaction and error. `ss`,
        `df` and `ms`; `F` and its `p_value` from the F distribution; `note`, the reason for a
        missing result, or that the product's test ignores sessions, factors or the serving order.

    See Also
    --------
    mam : The interaction split into scaling and disagreement.
    verdicts : The test to decide by, which also allows for sessions and factors.

    Notes
    -----
    This is model (1) of Großmann et al., and the product's F is their equation (2). Assessors and
    products are tested against their interaction, and the interaction against the error. With
    missing values it is least squares on the cell means that exist, each effect adjusted for the
    other, and the sums of squares are multiplied by the harmonic mean of the replicates.

    References
    ----------
    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.profile.anova(sk.simulate.profile(12, 14, 2))["df"].tolist()
    [11.0, 13.0, 143.0, 168.0]
    """

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {}
        assessor, product, interaction, error = two_way(data)
        tests = [(assessor, interaction), (product, interaction), (interaction, error)]
        return _columns(data, tests, error, ignored_design(study, name))

    effects = pd.Index(["assessor", "product", "interaction", "error"], name="effect")
    return block_per_attribute(study, effects, COLUMNS, block)


@analysis
def mam(
    study: Profile, *, adjusted: bool = True, alpha_scaling: float | None = ALPHA_SCALING
) -> pd.DataFrame:
    """Fit the mixed assessor model (MAM), which separates scaling from disagreement.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    adjusted : bool
        Count an assessor with a negative slope as disagreeing, and not as scaling.
    alpha_scaling : float or None
        Test the products against disagreement only where scaling has a p-value of at most this, and
        otherwise against the whole interaction. With 1 or None, always against disagreement.

    Returns
    -------
    pandas.DataFrame
        Index (attribute, effect), with the effects assessor, product, scaling, disagreement and
        error. `ss`, `df` and `ms`; `F` and its `p_value` from the F distribution; `note`, the
        reason for a missing result, or that the product's test ignores the design.

    See Also
    --------
    verdicts : The same F with a permutation p-value.

    Notes
    -----
    This is model (4) of Großmann et al., and the defaults give its conditional adjusted form,
    MAM-CA. The F distribution is anti-conservative where the assessors' error variances differ, so
    decide by `verdicts`.

    References
    ----------
    Brockhoff, Schlich and Skovgaard (2015), Food Quality and Preference 39, 156-166.

    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.profile.mam(sk.simulate.profile(12, 14, 2), adjusted=False)["df"].tolist()
    [11.0, 13.0, 11.0, 132.0, 168.0]
    """
    if alpha_scaling is not None and not 0 <= alpha_scaling <= 1:
        raise DataError(f"alpha_scaling must lie from 0 to 1; got {alpha_scaling}.")

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {}
        assessor, product, interaction, error = two_way(data)
        slopes = Scaling(data.cells)
        split = slopes.split(adjusted=adjusted)
        scaling = Source(split.ss_scaling[0], split.df_scaling[0])
        disagreement = Source(split.ss_disagreement[0], split.df_disagreement[0])
        always = alpha_scaling is None or alpha_scaling == 1
        no_disagreement = disagreement.ss <= TINY * max(product.ss + interaction.ss, 1)
        used = split if always else slopes.if_significant(split, alpha_scaling or 0)
        against = Source(used.ss_disagreement[0], used.df_disagreement[0])
        tests = [
            (assessor, interaction),
            (product, interaction if no_disagreement else against),
            (scaling, disagreement),
            (disagreement, error),
        ]
        columns = _columns(data, tests, error, ignored_design(study, name))
        if reason := unavailable(data, "mam"):
            untested = ["scaling", "disagreement", *(["product"] if always else [])]
        elif no_disagreement:
            untested, reason = ["scaling"], message("No disagreement is left to test against.")
        else:
            return columns
        blank = effects.isin(untested)
        return columns | {
            "F": np.where(blank, np.nan, columns["F"]),
            "p_value": np.where(blank, np.nan, columns["p_value"]),
            "note": np.where(blank, notes_where(len(blank), (True, reason)), columns["note"]),
        }

    effects = pd.Index(["assessor", "product", "scaling", "disagreement", "error"], name="effect")
    return block_per_attribute(study, effects, COLUMNS, block)


def two_way(data: Attribute) -> tuple[Source, Source, Source, Source]:
    """The assessors, the products, their interaction and the error."""
    design, cells = data.design, data.cells
    means = np.where(design.counts > 0, (data.cell_means - data.origin) / data.unit, np.nan)
    assessor = np.nansum((means - np.nanmean(means, axis=0)) ** 2) - cells.ss_interaction[0]
    error = cells.within.sum() / design.replicates if design.df_error else np.nan
    return (
        Source(max(assessor, 0), design.n_assessors - 1),
        Source(cells.ss_product[0], design.df_product),
        Source(cells.ss_interaction[0], design.df_interaction),
        Source(error, design.df_error),
    )


def _columns(
    data: Attribute, tests: Sequence[tuple[Source, Source]], error: Source, product_note: str
) -> dict[str, Any]:
    """A row for each source, tested against its partner; and then the error."""
    ss, df = np.array([*(source for source, _ in tests), error], dtype=float).T
    ss_against, df_against = np.array([against for _, against in tests], dtype=float).T
    f = f_ratio(ss[:-1], df[:-1], ss_against, df_against)
    ss = ss * data.design.replicates * data.unit**2
    needs_error = np.arange(len(ss)) >= len(ss) - 2
    is_product = np.arange(len(ss)) == 1
    return {
        "ss": ss,
        "df": df,
        "ms": ss / np.where(df > 0, df, np.nan),
        "F": np.r_[f, np.nan],
        "p_value": np.r_[fdtrc(df[:-1], df_against, f), np.nan],
        "note": notes_where(
            len(ss), (needs_error & (not error.df), NO_ERROR), (is_product, product_note)
        ),
    }
