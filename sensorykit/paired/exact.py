"""The likelihood of the mixed models by nested quadrature, with analytic derivatives.

An assessor's likelihood is an integral, over their own effect z, of a product of one integral
per cell, over its interaction w. Both integrands are smooth and bell-shaped, so the trapezoid
rule converges geometrically: with nodes one SD of the narrowest bell apart, its relative error is
of the order of exp(−2π²), or 3e-9. All assessors share the grid, so equal cells share the work.
"""

from collections.abc import Iterator

import numpy as np

from ..study import Array
from .design import Counts
from .probit import Evaluation, answer_terms

REACH = 6.0  # in SDs of the random effect; widened where an outlier needs more
SPILL = 1e-5  # the most that the end nodes of a grid may carry, over all its integrals
BLOCK = 500_000  # numbers in one working array


def evaluate(counts: Counts, theta: Array) -> Evaluation:
    """The log-likelihood at `theta`. An SD of exactly 0 counts as fixed, and has no curvature."""
    sd_assessor, sd_interaction = theta[-2:]
    # An answer carries at most 2/π of information; the interaction flattens a cell's total.
    information = 2 / np.pi * counts.trials
    sharpest = (information / (1 + information * sd_interaction**2)).sum(axis=1).max()
    reach = np.array([REACH, REACH])
    while True:
        outer = _grid(sd_assessor, sharpest, reach[0])
        inner = _grid(sd_interaction, information.max(), reach[1])
        evaluation, spill = _over_assessors(counts, _cells(counts, theta, outer[0], *inner), *outer)
        cramped = (spill > SPILL) & (theta[-2:] != 0)
        if not cramped.any():
            return evaluation
        reach[cramped] *= 1.5


def _grid(sd: float, information: float, reach: float) -> tuple[Array, Array]:
    """Nodes and log-weights for a standard normal variable that enters the model times `sd`."""
    step = 1 / np.sqrt(1 + sd**2 * information)
    last = np.ceil(reach / step) if sd else 0
    nodes = step * np.arange(-last, last + 1)
    log_density = -0.5 * nodes**2
    return nodes, log_density - np.log(np.exp(log_density).sum())


def _blocks(length: int, width: int) -> Iterator[slice]:
    size = max(BLOCK // width, 1)
    return (slice(start, start + size) for start in range(0, length, size))


def _normalised(log_terms: Array) -> tuple[Array, Array]:
    """The log of the sum along the second axis, and each term's share of that sum."""
    peak = log_terms.max(axis=1, keepdims=True)
    terms = np.exp(log_terms - peak)
    total = terms.sum(axis=1, keepdims=True)
    return (peak + np.log(total))[:, 0], terms / total


def _cells(counts: Counts, theta: Array, z: Array, w: Array, log_weights: Array) -> Array:
    """The inner integrals: seven arrays of distinct cells × outer nodes.

    They are the log-integral; its derivatives in the cell's location e and the interaction SD s,
    in the order e, s, ee, es, ss; and the share of the integral that the end nodes carry.
    """
    tallies = counts.patterns[0]
    n_cells, n_answers = tallies.shape
    powers = np.array([np.ones_like(w), w, w**2])
    cells = np.empty((7, n_cells, len(z)))
    for part in _blocks(len(z), max(n_cells, n_answers) * len(w)):
        eta = theta[:-2, None, None] + (theta[-1] * w[:, None] + theta[-2] * z[part])
        log_cell, slope, bend = (
            (tallies @ term.reshape(n_answers, -1)).reshape(n_cells, len(w), -1)
            for term in answer_terms(eta)
        )
        log_integral, share = _normalised(log_cell + log_weights[:, None])
        e, s = (powers[:2] @ (share * slope)).swapaxes(0, 1)
        ee, es, ss = (powers @ (share * (slope**2 - bend))).swapaxes(0, 1)
        ends = share[:, 0] + share[:, -1]
        cells[..., part] = log_integral, e, s, ee - e * e, es - e * s, ss - s * s, ends
    return cells


def _over_assessors(
    counts: Counts, cells: Array, z: Array, log_weights: Array
) -> tuple[Evaluation, Array]:
    """The outer integrals, and the total share on the end nodes of each of the two grids.

    By Louis's identity the gradient is the mean, given an assessor's answers, of the score at a
    known z, and the Hessian is the mean curvature at a known z plus the variance of that score.
    """
    place = counts.patterns[1]
    size = place.shape[1] + 2
    loglik, gradient, hessian, spill = 0.0, np.zeros(size), np.zeros((size, size)), np.zeros(2)
    for part in _blocks(len(place), size * len(z)):
        own = cells.take(place[part].T, axis=1)  # 7 × products × assessors × nodes
        log_cell, e, s = own[:3].sum(axis=1)
        log_integral, share = _normalised(log_cell + log_weights)
        score = np.concatenate([own[1], [z * e, s]])
        weighted = share * score
        mean = weighted.sum(axis=-1)
        ee, es, ss, ends = np.einsum("tpaz,az->tpz", own[3:], share)
        loglik += log_integral.sum()
        gradient += mean.sum(axis=1)
        hessian += weighted.reshape(size, -1) @ score.reshape(size, -1).T - mean @ mean.T
        hessian += _curvature(z, ee, es, ss)
        spill += (share[:, 0] + share[:, -1]).sum(), ends.sum()
    return Evaluation(float(loglik), gradient, hessian), spill


def _curvature(z: Array, ee: Array, es: Array, ss: Array) -> Array:
    """Second derivatives in the parameters, from those in e = product effect + assessor SD × z."""
    upper = np.diag(np.append(ee.sum(axis=1), [(ee @ z**2).sum(), ss.sum()]) / 2)
    upper[:-2, -2], upper[:-2, -1], upper[-2, -1] = ee @ z, es.sum(axis=1), (es @ z).sum()
    return upper + upper.T
