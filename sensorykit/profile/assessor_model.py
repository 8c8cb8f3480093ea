"""The assessor model of Brockhoff and Skovgaard: score = level + β × ν + the assessor's error."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..study import Array
from .cells import TINY, Cells, Design, divide, dot

# Großmann et al. stop when the squared change in ν falls below this.
TOLERANCE = 1e-7
MAX_ROUNDS, ROUNDS_PER_CHECK = 400, 4
# Identical replicates would let one assessor's error variance go to 0 and the likelihood to
# infinity. It is kept above this share of their own variance.
VARIANCE_FLOOR = 1e-4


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
    design = cells.design
    # An assessor's residual sum of squares, on the scale of cell means, is this less β × c·ν.
    unexplained = cells.between + cells.within / design.own_replicates
    floor = VARIANCE_FLOOR * unexplained + TINY
    fitted = _unit(cells.effects * (cells.ss_product > TINY)[:, None])
    profile, centred = fitted.copy(order="K"), cells.centred
    members, running = np.arange(len(fitted)), np.ones(len(fitted), dtype=bool)
    for _ in range(MAX_ROUNDS // ROUNDS_PER_CHECK):
        for _ in range(ROUNDS_PER_CHECK):
            before, profile = profile, _alternate(design, centred, unexplained, floor, profile)
        change = profile - before
        stopping = running & (dot(change, change)[:, 0] < TOLERANCE)
        fitted[members[stopping]] = profile[stopping]
        running ^= stopping
        left = np.count_nonzero(running)
        if not left:
            break
        if left < 0.7 * len(running):
            centred, unexplained, floor, profile = (
                _keep(running, batch) for batch in (centred, unexplained, floor, profile)
            )
            members, running = members[running], running[running]
    fitted[members[running]] = profile[running]
    products = np.einsum("bij,bj->bi", cells.centred, fitted)
    return AssessorModel(fitted, divide(products, design.spread(fitted)))


def _alternate(
    design: Design, centred: Array, unexplained: Array, floor: Array, profile: Array
) -> Array:
    """One round: β and σ² for this ν, then ν ∝ Σ β c / σ²."""
    products = np.einsum("bij,bj->bi", centred, profile)
    slopes = products if design.complete else divide(products, design.spread(profile))
    # In place, since this runs some thirty times for every permutation.
    weights = slopes * products
    np.subtract(unexplained, weights, out=weights)
    np.divide(slopes, np.maximum(weights, floor, out=weights), out=weights)
    if not design.balanced:
        weights *= design.n_scores
    new = np.einsum("bij,bi->bj", centred, weights)
    if not design.complete:
        # The model's present fit stands in for each gap, afresh in every round.
        information = weights * slopes
        new += information.sum(axis=1, keepdims=True) * profile
        new -= design.totals(information, profile)
    return _unit(new)


def _unit(profile: Array) -> Array:
    return profile * (1 / np.sqrt(dot(profile, profile) + TINY**2))


def _keep(mask: NDArray[np.bool_], batch: Array) -> Array:
    """batch[mask], keeping the batch fastest in memory; a shared row stays as it is."""
    if len(batch) == 1:
        return batch
    return np.moveaxis(np.moveaxis(batch, 0, -1).compress(mask, axis=-1), -1, 0)
