"""The product means of each attribute, with their errors, from the model of its verdict."""

from dataclasses import replace
from typing import Literal

import numpy as np

from ...common.arrays import Array
from ...study import Profile
from ..cells import TINY, Attribute, attributes
from .estimates import Estimates
from .mixed import verdict_fits

# The error is not pooled where one product's variance is under this part of another's.
UNEVEN_VARIANCE = 1 / 25

Unpooled = Literal["never", "where uneven", "always"]


def estimates(study: Profile, unpooled: Unpooled = "where uneven") -> dict[str, Estimates]:
    """The estimates for each attribute that can be tested.

    `unpooled` says when a difference's standard error is at least that of the assessors' own
    differences. Products that everybody scores 0 shrink a pooled error, which is then too small
    for the others. For CATA terms no error is pooled in any case.
    """
    fits = verdict_fits(study)

    def of(name: str, data: Attribute) -> Estimates:
        if data.ticks and name in fits:
            return replace(fits[name].products, least_covariance=_citations(data).covariance)
        if data.ticks:
            return _citations(data)
        pooled = fits[name].products if name in fits else _least_squares(data)
        if unpooled == "always" or (unpooled == "where uneven" and _has_uneven_variance(data)):
            return replace(pooled, least_covariance=_unpooled_covariance(data))
        return pooled

    return {name: of(name, data) for name, data in attributes(study) if not data.untested}


def _least_squares(data: Attribute) -> Estimates:
    """From the cell means, with the interaction as their error."""
    design = data.design
    # A mean is the average of the assessors' averages, plus a contrast of product effects.
    contrasts = np.eye(design.n_products) - (design.tasted.T / design.n_cells).mean(axis=1)
    covariance = contrasts @ design.covariance @ contrasts.T
    covariance += (1 / design.n_cells).mean() / design.n_assessors
    # Kept above rounding, so that equal means never differ.
    covariance *= max(data.variance, TINY * data.unit**2)
    return Estimates.on_df(data.means, covariance, covariance, design.df_interaction)


def _citations(data: Attribute) -> Estimates:
    """For a CATA term, which varies far more at a frequency of a half than near 0 or 1.

    Each pair of products is judged by its discordant answers, as in McNemar's test. One imagined
    citation for each product keeps a handful of them, or a unanimous panel, from looking certain.
    """
    design, covariance = data.design, _unpooled_covariance(data)
    imagined = np.diag(1 / design.counts.sum(axis=0) ** 2)
    df = max(1 / np.mean(1 / design.tasted.sum(axis=0)) - 1, 1)
    return Estimates.on_df(data.means, covariance + imagined, covariance, df)


def _has_uneven_variance(data: Attribute) -> bool:
    """Whether assessors vary far less on one product than on another."""
    tasted = data.design.tasted
    n = tasted.sum(axis=0)
    deviations = (data.cell_means - data.cell_means.sum(axis=0) / n) * tasted
    variances = (deviations**2).sum(axis=0)[n > 1] / (n[n > 1] - 1)
    return bool(variances.min() < UNEVEN_VARIANCE * variances.max())


def _unpooled_covariance(data: Attribute) -> Array:
    """Of the least-squares means, from how assessors scatter on each product by itself."""
    design = data.design
    residuals = data.cells.centred[0] * data.unit - design.centre(design.tasted * data.effects)
    residuals *= np.sqrt((design.n_cells - 1).sum() / design.df_interaction)
    levels = (data.levels - data.levels.mean()) / np.sqrt(design.n_assessors - 1)
    influence = residuals @ design.covariance + levels[:, None] / np.sqrt(design.n_assessors)
    return np.asarray(influence.T @ influence)
