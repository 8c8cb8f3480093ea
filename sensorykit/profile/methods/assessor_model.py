"""The assessor model, (9) in Großmann et al.: score = level + β × ν + the assessor's error."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...common.arrays import Array, Mask
from ..cells import TINY, Cells, Design, divide, dot, times

# Großmann et al. stop when the squared change in ν falls below this.
TOLERANCE = 1e-7
# Below this squared change the optimum is settled, and up to so many rounds are skipped at a time.
CLOSE, LONGEST_LEAP = 1e-3, 20
MAX_ROUNDS, ROUNDS_PER_CHECK = 400, 4
# Identical replicates would let one assessor's error variance go to 0 and the likelihood to
# infinity. It is kept above this proportion of their variance.
VARIANCE_FLOOR = 1e-4

# Either (ν, ν), or the assessors' weights in ν and each c·ν. In both forms, the product of the
# changes in the two is the squared change in ν.
Iterate = tuple[Array, Array]


@dataclass(frozen=True)
class AssessorModel:
    """B fits: the product profile ν (B × J, of unit length) and each assessor's β (B × I)."""

    profile: Array
    slopes: Array


def fit(cells: Cells) -> AssessorModel:
    """Maximum likelihood by alternation, starting from the panel's product effects.

    Under the null hypothesis there are several optima, so the start is part of the method. Each
    data set stops by itself, and its result does not depend on the rest of the batch.
    """
    design, centred = cells.design, cells.centred
    # An assessor's residual sum of squares, on the scale of cell means, is this less β × c·ν.
    unexplained = cells.between + cells.within / design.own_replicates
    floor = VARIANCE_FLOOR * unexplained + TINY
    has_effects = (cells.ss_product > TINY)[:, None]
    if design.complete and design.n_assessors <= design.n_products:
        start = _blend(cells.cross_products, np.ones_like(centred[..., 0]) * has_effects)
        weights = _converged(_by_weights, design, (cells.cross_products, unexplained, floor), start)
        profile = np.einsum("bij,bi->bj", centred, weights)
    else:
        profile = _unit(cells.effects * has_effects)
        profile = _converged(_by_profile, design, (centred, unexplained, floor), (profile, profile))
    products = np.einsum("bij,bj->bi", centred, profile)
    return AssessorModel(profile, divide(products, design.spread(profile)))


def _converged(
    alternate: Callable[..., Iterate], design: Design, data: tuple[Array, ...], state: Iterate
) -> Array:
    """Alternate until each data set has settled, leaving out those that have as we go."""
    settled = state[0].copy(order="K")
    members = np.arange(len(settled))
    running = np.ones(len(settled), dtype=bool)
    for _ in range(MAX_ROUNDS // ROUNDS_PER_CHECK):
        rounds = [state]
        for _ in range(ROUNDS_PER_CHECK):
            rounds = [*rounds[-2:], alternate(design, *data, rounds[-1])]
        change, state = _leap(*rounds)
        stopping = running & (change < TOLERANCE)
        settled[members[stopping]] = rounds[-1][0][stopping]
        running ^= stopping
        left = np.count_nonzero(running)
        if not left:
            break
        if left < 0.7 * len(running):
            data = tuple(_keep(running, batch) for batch in data)
            state = _keep(running, state[0]), _keep(running, state[1])
            members, running = members[running], running[running]
    settled[members[running]] = state[0][running]
    return settled


def _leap(start: Iterate, middle: Iterate, end: Iterate) -> tuple[Array, Iterate]:
    """The last squared change in ν, and where to go on from.

    Close to an optimum the steps shrink at a steady rate, so their sum is known (Aitken's method).
    """
    step = end[0] - middle[0], end[1] - middle[1]
    change = np.abs(dot(*step))
    rate = np.sqrt(change / (np.abs(dot(middle[0] - start[0], middle[1] - start[1])) + TINY))
    steps_left = rate / np.maximum(1 - rate, 1 / LONGEST_LEAP)
    ahead = np.where((change < CLOSE) & (rate < 1), steps_left, 0)
    return change[:, 0], (end[0] + ahead * step[0], end[1] + ahead * step[1])


def _by_profile(
    design: Design, centred: Array, unexplained: Array, floor: Array, state: Iterate
) -> Iterate:
    """One round: β and σ² for this ν, then ν ∝ Σ β c / σ²."""
    profile = state[0]
    products = np.einsum("bij,bj->bi", centred, profile)
    slopes = products if design.complete else divide(products, design.spread(profile))
    weights = _weights(design, slopes, products, unexplained, floor)
    new = np.einsum("bij,bi->bj", centred, weights)
    if not design.complete:
        # Each product moves by what the fit leaves unexplained among those who tasted it.
        information = weights * slopes
        new -= design.totals(information, profile)
        new = profile + new / (times(information, design.tasted) + TINY)
        new -= new.mean(axis=1, keepdims=True)
    new = _unit(new)
    return new, new


def _by_weights(
    design: Design, cross_products: Array, unexplained: Array, floor: Array, state: Iterate
) -> Iterate:
    """The same round for a small panel that is complete, in half the time: ν is never formed."""
    products = state[1]
    return _blend(cross_products, _weights(design, products, products, unexplained, floor))


def _blend(cross_products: Array, weights: Array) -> Iterate:
    """Scale the weights w so that ν = Σ w c has unit length, and find each c·ν."""
    products = np.einsum("bik,bk->bi", cross_products, weights)
    scale = 1 / np.sqrt(np.abs(dot(weights, products)) + TINY**2)
    weights *= scale
    products *= scale
    return weights, products


def _weights(
    design: Design, slopes: Array, products: Array, unexplained: Array, floor: Array
) -> Array:
    """β / σ², in place since this runs some thirty times for every permutation."""
    weights = slopes * products
    np.subtract(unexplained, weights, out=weights)
    np.divide(slopes, np.maximum(weights, floor, out=weights), out=weights)
    if not design.balanced:
        weights *= design.n_scores
    return weights


def _unit(profile: Array) -> Array:
    return profile * (1 / np.sqrt(dot(profile, profile) + TINY**2))


def _keep(mask: Mask, batch: Array) -> Array:
    """batch[mask], keeping the batch fastest in memory; a shared row stays as it is."""
    if len(batch) == 1:
        return batch
    return batch.T.compress(mask, axis=-1).T
