"""The likelihood of the mixed models by nested quadrature, with analytic derivatives.

An assessor's likelihood is an integral, over their own effect z, of a product of one integral
per cell, over its interaction w. Both integrands are smooth and bell-shaped, so the trapezoid
rule converges geometrically: with nodes one SD of the narrowest bell apart, its relative error is
of the order of exp(−2π²), or 3e-9. All assessors share the grid, so equal cells share the work.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..common.arrays import Array
from .counts import Counts
from .parameters import EFFECTS, SD_ASSESSOR, SD_INTERACTION, SDS, THRESHOLD, Evaluation
from .probability import answer_terms, threshold_terms

REACH = 6.0  # in SDs of the random effect; widened where an outlier needs more
SPILL = 1e-5  # the most that the end nodes of a grid may carry, over all its integrals
BLOCK = 500_000  # numbers in one working array


class _InnerIntegrals(NamedTuple):
    """The inner integrals. The last two axes of each array are distinct cells and outer nodes.

    The derivatives are those of `log_integral`: first in the cell's location, which is its
    product's effect plus its assessor's; then in the interaction SD; with ties, in the threshold.
    """

    log_integral: Array
    gradient: Array
    hessian: Array
    on_end_nodes: Array  # their part of the integral


def evaluate(counts: Counts, theta: Array) -> Evaluation:
    """The log-likelihood at `theta`. An SD of exactly 0 counts as fixed, and has no curvature."""
    sd_assessor, sd_interaction = theta[SDS]
    # An answer carries at most 2/π of information, or 1 if it can be a tie. The interaction
    # flattens a cell's total.
    information = counts.trials * (1 if counts.has_ties else 2 / np.pi)
    sharpest = (information / (1 + information * sd_interaction**2)).sum(axis=1).max()
    reach = np.array([REACH, REACH])
    while True:
        z, log_z_weights = _grid(sd_assessor, sharpest, reach[0])
        w, log_w_weights = _grid(sd_interaction, information.max(), reach[1])
        cells = _inner_integrals(counts, theta, z, w, log_w_weights)
        evaluation, spill = _outer_integrals(counts, cells, z, log_z_weights)
        cramped = (spill > SPILL) & (theta[SDS] != 0)
        if not cramped.any():
            return evaluation
        reach[cramped] *= 1.5


def _grid(sd: float, information: float, reach: float) -> tuple[Array, Array]:
    """Nodes and log-weights for a standard normal variable that enters the model times `sd`."""
    if not sd:
        return np.zeros(1), np.zeros(1)
    step = 1 / np.sqrt(1 + sd**2 * information)
    last = np.ceil(reach / step)
    nodes = step * np.arange(-last, last + 1)
    log_density = -0.5 * nodes**2
    return nodes, log_density - np.log(np.exp(log_density).sum())


def _blocks(length: int, width: int) -> Iterator[slice]:
    size = max(BLOCK // width, 1)
    return (slice(start, start + size) for start in range(0, length, size))


def _normalised(log_terms: Array) -> tuple[Array, Array]:
    """The log of the sum along the second axis, and each term's part of that sum."""
    peak = log_terms.max(axis=1, keepdims=True)
    terms = np.exp(log_terms - peak)
    total = terms.sum(axis=1, keepdims=True)
    return (peak + np.log(total))[:, 0], terms / total


def _inner_integrals(
    counts: Counts, theta: Array, z: Array, w: Array, log_weights: Array
) -> _InnerIntegrals:
    width = max(counts.patterns[0].shape) * len(w)
    if width * len(z) <= BLOCK:
        return _inner_block(counts, theta, z, w, log_weights)
    parts = [
        _inner_block(counts, theta, z[part], w, log_weights) for part in _blocks(len(z), width)
    ]
    return _InnerIntegrals(
        *(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True))
    )


def _inner_block(
    counts: Counts, theta: Array, z: Array, w: Array, log_weights: Array
) -> _InnerIntegrals:
    """By Louis's identity, as in `_outer_integrals`. The interaction SD acts as w × location."""
    tallies = counts.patterns[0]

    def per_cell(term: Array) -> Array:
        return (tallies @ term.reshape(tallies.shape[1], -1)).reshape(-1, len(w), len(z))

    eta = theta[EFFECTS, None, None] + (theta[SD_INTERACTION] * w[:, None] + theta[SD_ASSESSOR] * z)
    terms = answer_terms(eta, theta[THRESHOLD])
    log_cell, slope, curvature = map(per_cell, terms)
    log_integral, weights = _normalised(log_cell + log_weights[:, None])
    powers = w ** np.arange(3)[:, None]

    def means(values: Array, n_powers: int) -> Array:
        """The means over the inner nodes of values, values × w, and so on."""
        return (powers[:n_powers] @ (weights * values)).swapaxes(0, 1)

    size = len(counts.answers)
    gradient = np.empty((size, *log_integral.shape))
    second = np.empty((size, size, *log_integral.shape))
    gradient[:2] = means(slope, 2)
    second[0, 0], second[0, 1], second[1, 1] = means(slope**2 - curvature, 3)
    second[1, 0] = second[0, 1]
    if counts.has_ties:
        threshold_slope, cross_curvature, threshold_curvature = map(
            per_cell, threshold_terms(eta, theta[THRESHOLD], terms)
        )
        gradient[2:] = means(threshold_slope, 1)
        second[2, :2] = second[:2, 2] = means(slope * threshold_slope - cross_curvature, 2)
        second[2, 2:] = means(threshold_slope**2 - threshold_curvature, 1)
    hessian = second - gradient * gradient[:, None]
    return _InnerIntegrals(log_integral, gradient, hessian, weights[:, 0] + weights[:, -1])


def _outer_integrals(
    counts: Counts, cells: _InnerIntegrals, z: Array, log_weights: Array
) -> tuple[Evaluation, Array]:
    """The outer integrals, and the total weight on the end nodes of each of the two grids.

    By Louis's identity the gradient is the mean, given an assessor's answers, of the score at a
    known z, and the Hessian is the mean curvature at a known z plus the variance of that score.
    """
    place = counts.patterns[1]
    n_products = place.shape[1]
    size, used = n_products + 3, n_products + len(cells.gradient)  # without ties, no threshold
    loglik = 0.0
    gradient = np.zeros(size)
    hessian = np.zeros((size, size))
    spill = np.zeros(2)
    for part in _blocks(len(place), size * len(z)):
        # The last three axes are now products, assessors and outer nodes.
        block = _InnerIntegrals(*(array.take(place[part].T, axis=-2) for array in cells))
        log_integral, weights = _normalised(block.log_integral.sum(axis=0) + log_weights)
        totals = block.gradient.sum(axis=1)
        score = np.concatenate([block.gradient[0], [z * totals[0]], totals[1:]])
        weighted = weights * score
        mean = weighted.sum(axis=-1)
        variance = weighted.reshape(used, -1) @ score.reshape(used, -1).T - mean @ mean.T
        curvature = _in_parameters(np.einsum("klpaz,az->klpz", block.hessian, weights), z)
        loglik += log_integral.sum()
        gradient[:used] += mean.sum(axis=1)
        hessian[:used, :used] += variance + curvature
        spill += (
            (weights[:, 0] + weights[:, -1]).sum(),
            np.vdot(block.on_end_nodes.sum(axis=0), weights),
        )
    return Evaluation(float(loglik), gradient, hessian), spill


def _in_parameters(hessian: Array, z: Array) -> Array:
    """From the cells' second derivatives, given that location = effect + assessor SD × z."""
    n = hessian.shape[2]
    # The assessor SD takes the location's derivatives times z, once for each time that it appears.
    factors = np.ones((len(hessian), len(z)))
    factors[0] = z
    result = np.zeros((n + len(hessian),) * 2)
    result[:n, :n] = np.diag(hessian[0, 0].sum(axis=1))
    result[n:, :n] = np.einsum("kpz,kz->kp", hessian[0], factors)
    result[:n, n:] = result[n:, :n].T
    result[n:, n:] = np.einsum("klpz,kz,lz->kl", hessian, factors, factors)
    return result
