"""How far a PCA of the product means can be trusted, by reversing the signs of some assessors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import fdtri

from ...common.arrays import Array
from ...study import Profile
from ..cells import TINY, Attribute, divide

BATCH = 100
# These two were set by simulation, and benchmarks/assessor_errors.py checks the coverage.
# The weight of a product's squared bias, beside Hotelling's T² for its variance.
BIAS_WEIGHT = 4
# The spread on a component that is noise is averaged over the many axes that the resamples find,
# so it is better known than on a fixed one. Each such component adds this part to the df.
EXTRA_DF = 1 / 2


class Contributions(NamedTuple):
    """Assessors × products × attributes: each one's part in the effects, and the noise in it."""

    effects: Array
    noise: Array

    @classmethod
    def of(cls, study: Profile, columns: Sequence[Attribute], weights: Array) -> "Contributions":
        n = len(study.assessors)
        effects, noise = np.zeros((2, n, len(study.products), len(columns)))
        for k, data in enumerate(columns):
            centred = data.cells.centred[0]
            to_effects = data.design.covariance * data.unit
            residuals = centred - data.design.centre(data.cells.effects)
            effects[data.assessors, :, k] = centred @ to_effects
            noise[data.assessors, :, k] = residuals @ to_effects
        # In an order that their labels do not set, so that codes leave the resamples as they are.
        order = np.lexsort(noise.reshape(n, -1).round(9).T)
        return cls(effects[order] * weights, noise[order] * weights * np.sqrt(n / (n - 1)))


def significant_components(effects: Array, signs: Array, level: float) -> int:
    """How many of the first two components pass their test, in turn.

    Where the products do not differ, an assessor's profile is as likely as its mirror image. So a
    component must be longer than those of panels in which some assessors are reversed.
    """
    for passed in range(2):
        left, lengths, right = np.linalg.svd(effects.sum(axis=0), full_matrices=False)
        limit = np.quantile(_longest(effects, signs), level, method="higher")
        if lengths[0] <= limit * (1 + 1e-9) + TINY:
            return passed
        column, row = left[:, :1], right[:1]
        effects = effects - column @ (column.T @ effects)
        effects = effects - effects @ row.T @ row
    return 2


def denoised(panel: Contributions, components: int, signs: Array) -> Array:
    """The significant components of the effects, less the length that noise alone would give."""
    left, lengths, right = np.linalg.svd(panel.effects.sum(axis=0), full_matrices=False)
    squares = lengths[:components] ** 2 - np.mean(_longest(panel.noise, signs) ** 2)
    return np.asarray(left[:, :components] * np.sqrt(np.maximum(squares, 0)) @ right[:components])


def resampled_errors(
    signal: Array, noise: Array, signs: Array, loadings: Array, *, scale: bool
) -> Array:
    """Resamples × products × 2: how far noise moves each product on axes that it helped to set."""
    errors = []
    for drawn in _signed(noise, signs):
        tables = signal + drawn
        weights = divide(1, tables.std(axis=1, ddof=1, keepdims=True)) if scale else 1
        axes = np.linalg.svd(tables * weights, full_matrices=False)[2][:, :2].mT
        # Rotate each resample's map, within its plane, to lie as the observed one does.
        left, _, right = np.linalg.svd(axes.mT @ loadings)
        errors.append(drawn * weights @ axes @ left @ right)
    return np.concatenate(errors)


def confidence_ellipses(errors: Array, assessors: int, components: int, level: float) -> Array:
    """Each product's width, height and angle.

    The errors are a bias, since a PCA pushes products outwards, and a scatter about it. Only the
    scatter takes Hotelling's radius.
    """
    if assessors < 3:
        return np.full((errors.shape[1], 3), np.nan)
    bias = errors.mean(axis=0)
    scatter = np.einsum("bjk,bjl->jkl", errors - bias, errors - bias) / len(errors)
    df = (assessors - 1) * (1 + EXTRA_DF * (2 - components))
    hotelling = 2 * df / (df - 1) * fdtri(2, df - 1, level)
    shape = hotelling * scatter + BIAS_WEIGHT * bias[:, :, None] * bias[:, None, :]
    squares, directions = np.linalg.eigh(shape)
    height, width = 2 * np.sqrt(np.maximum(squares, 0)).T
    angle = np.degrees(np.arctan2(directions[:, 1, 1], directions[:, 0, 1])) % 180
    return np.column_stack([width, height, angle])


def _longest(tables: Array, signs: Array) -> Array:
    """The length of the first component under each row of `signs`."""
    return np.concatenate([np.linalg.norm(sums, 2, axis=(1, 2)) for sums in _signed(tables, signs)])


def _signed(tables: Array, signs: Array) -> Iterator[Array]:
    """The sum of the assessors' tables under each row of `signs`, a batch at a time."""
    for start in range(0, len(signs), BATCH):
        yield np.tensordot(signs[start : start + BATCH], tables, axes=1)
