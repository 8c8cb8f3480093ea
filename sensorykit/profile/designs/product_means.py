"""The product means of each attribute, with their errors, from the model of its verdict."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from ...common.arrays import Array
from ...study import Profile
from ..cells import TINY, Attribute, attributes
from .design import StudyDesign, design_of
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
        if name in fits:
            pooled = fits[name].products
        else:
            pooled = _citations(data) if data.ticks else _least_squares(data)
        return replace(pooled, least_covariance=least_covariance(study, name, data, unpooled))

    return {name: of(name, data) for name, data in attributes(study) if not data.untested}


def least_covariance(
    study: Profile, name: str, data: Attribute, unpooled: Unpooled = "where uneven"
) -> Array:
    """Of one attribute's means, with no error pooled; or 0 where its model's own will do."""
    design, none = design_of(study, name), np.zeros((data.design.n_products,) * 2)
    if data.ticks:
        return _citations(data).covariance if design.mixed else none
    uneven = unpooled != "never" and has_uneven_variance(data)
    if not uneven and unpooled != "always":
        return none
    least = _unpooled_covariance(data)
    if uneven and design.days and design.shared_noise:
        scores = study.values[design.rows, study.attributes.index(name)]
        least = least + _session_covariance(design, scores)
    return least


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


def has_uneven_variance(data: Attribute) -> bool:
    """Whether assessors vary far less on one product than on another."""
    tasted = data.design.tasted
    n = tasted.sum(axis=0)
    deviations = (data.cell_means - data.cell_means.sum(axis=0) / n) * tasted
    variances = (deviations**2).sum(axis=0)[n > 1] / (n[n > 1] - 1)
    return bool(variances.min() < UNEVEN_VARIANCE * variances.max())


def _session_covariance(design: StudyDesign, scores: Array) -> Array:
    """Of the means, from how far sessions move each product by itself.

    A day cannot move a product that everybody scores 0, so its effect does not cancel in a
    difference from that product, as the mixed model takes it to.
    """
    values = pd.Series(scores)
    residuals = values - values.groupby([design.assessor, design.product]).transform("mean")
    by_session = residuals.groupby([design.product, design.session])
    sd = by_session.mean().unstack().std(axis=1).fillna(0).to_numpy()
    servings = by_session.size().unstack(fill_value=0).to_numpy()
    weights = sd[:, None] * servings / servings.sum(axis=1, keepdims=True)
    return np.asarray(weights @ weights.T)


def _unpooled_covariance(data: Attribute) -> Array:
    """Of the least-squares means, from how assessors scatter on each product by itself."""
    design = data.design
    residuals = data.cells.centred[0] * data.unit - design.centre(design.tasted * data.effects)
    residuals *= np.sqrt((design.n_cells - 1).sum() / design.df_interaction)
    levels = (data.levels - data.levels.mean()) / np.sqrt(design.n_assessors - 1)
    influence = residuals @ design.covariance + levels[:, None] / np.sqrt(design.n_assessors)
    return np.asarray(influence.T @ influence)
