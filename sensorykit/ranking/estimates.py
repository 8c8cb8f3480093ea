"""The products' places on one scale, by mean ranks or by Thurstone's model."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import log_ndtr

from ..common import parallel
from ..common.arrays import Array, Codes
from .comparisons import Comparisons

LOPSIDED = 0.9  # of a product's comparisons, won or lost
_CELLS_AT_A_TIME = 500_000


@dataclass(frozen=True)
class Estimates:
    """A value and a standard error for each product, and two standard errors for each difference.

    One is from that pair's own variation between the assessors, and one is pooled over all pairs.
    """

    values: Array
    se: Array
    se_of_difference: Array
    pooled_se: Array

    @classmethod
    def of(cls, values: Array, covariance: Array, design: Array) -> "Estimates":
        """`design` is proportional to the covariance that equally variable pairs would give."""
        variances, expected = _of_differences(covariance), _of_differences(design)
        pairs = np.triu_indices(len(values), 1)
        pooled = expected * np.mean(variances[pairs] / expected[pairs])
        return cls(values, np.sqrt(np.diag(covariance)), np.sqrt(variances), np.sqrt(pooled))


def mean_ranks(ranks: Array) -> Estimates:
    """From assessors × products. A difference's error is that of the assessors' own differences."""
    panel, n = ranks.shape
    covariance = np.cov(ranks.T) / panel if panel > 1 else np.full((n, n), np.nan)
    values, variances = ranks.mean(axis=0), _of_differences(covariance)
    # Products that everybody places alike have no variance, and would dilute a plain average.
    weighted = (variances**2).sum() / max(variances.sum(), 1e-12)
    # If two products are equal, their differences vary about 0. That is all the error they have.
    about_zero = ((panel - 1) * variances + (values[:, None] - values) ** 2) / panel
    return Estimates(
        values,
        se=np.sqrt(np.diag(covariance)),
        se_of_difference=at_least_one_dissent(np.sqrt(variances), panel),
        pooled_se=np.sqrt(np.minimum(weighted, about_zero)),
    )


def at_least_one_dissent(se: Array, panel: int) -> Array:
    """A unanimous panel has no variance, and yet the next assessor may disagree.

    One assessor who swaps two neighbours changes their difference in rank by 2, which gives its
    mean a standard error of 2 / `panel`. No test or interval uses less.
    """
    return np.maximum(se, 2 / panel)


def dprimes(comparisons: Comparisons) -> Estimates:
    """Fit P(i is chosen over j) = Φ((δ_i − δ_j) / √2), with errors from the jackknife."""
    wins, n = comparisons.wins, len(comparisons.products)
    tables, copies = _distinct(comparisons.by_assessor)
    lopsided = _is_lopsided(wins, tables)
    if lopsided:
        wins = wins + (comparisons.trials > 0) / (n - 1) / 2
    values = fit(wins[None], np.zeros(n))[0]
    model = _model_covariance(wins, values)
    if comparisons.panel < 2:
        return Estimates.of(values, np.full((n, n), np.nan), model)

    size = max(_CELLS_AT_A_TIME // n**2, 1)
    starts = parallel.progress(range(0, len(copies), size), "Leaving out each assessor")
    without_each = np.vstack(
        [fit(wins - tables[k : k + size].toarray().reshape(-1, n, n), values) for k in starts]
    )
    deviations = without_each - np.average(without_each, axis=0, weights=copies)
    covariance = (1 - 1 / copies.sum()) * (copies * deviations.T) @ deviations
    jackknife = Estimates.of(values, covariance, model)
    if not lopsided:
        return jackknife
    # When nearly all assessors agree, leaving one out changes too little.
    return replace(
        jackknife,
        se=np.maximum(jackknife.se, np.sqrt(np.diag(model))),
        se_of_difference=np.maximum(jackknife.se_of_difference, np.sqrt(_of_differences(model))),
    )


def fit(wins: Array, start: Array) -> Array:
    """Maximum likelihood by Newton's method, for a stack of tables. Each row of δ sums to 0."""
    delta = np.tile(start, (len(wins), 1))
    for _ in range(100):
        z, slope = _slopes(delta)
        pull = wins * slope / np.sqrt(2)
        gradient = pull.sum(axis=2) - pull.sum(axis=1)
        curvature = wins * slope * (slope + z) / 2
        # The likelihood ignores the mean of δ. Adding 1 makes the system solvable, and keeps it.
        information = laplacian(curvature + curvature.swapaxes(1, 2)) + 1
        step = np.linalg.solve(information, gradient[..., None])[..., 0]
        delta += step
        if np.abs(step).max() < 1e-6:
            break
    return delta


def laplacian(weights: Array) -> Array:
    """The information about the products, from a symmetric table of that about each difference."""
    return weights.sum(axis=-1)[..., None] * np.eye(weights.shape[-1]) - weights


def centred_inverse(information: Array) -> Array:
    """The covariance of values that sum to 0."""
    return np.linalg.inv(information + 1) - 1 / information.size


def _slopes(delta: Array) -> tuple[Array, Array]:
    """Each pair's z = (δ_i − δ_j) / √2, and the derivative of log Φ there."""
    z = (delta[..., :, None] - delta[..., None, :]) / np.sqrt(2)
    return z, np.exp(-(z**2) / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)


def _model_covariance(wins: Array, delta: Array) -> Array:
    _, slope = _slopes(delta)
    return centred_inverse(laplacian((wins + wins.T) * slope * slope.T / 2))


def _of_differences(covariance: Array) -> Array:
    variance = np.diag(covariance)
    return (variance[:, None] + variance - 2 * covariance).clip(0)


def _distinct(tables: csr_array) -> tuple[csr_array, Codes]:
    """The distinct rows and how often each occurs: a survey has thousands of equal ones."""
    ends = zip(tables.indptr[:-1], tables.indptr[1:], strict=True)
    rows = [tables.indices[a:b].tobytes() + tables.data[a:b].tobytes() for a, b in ends]
    kinds = pd.factorize(np.array(rows, dtype=object))[0]
    _, first, copies = np.unique(kinds, return_index=True, return_counts=True)
    return tables[first], copies


def _is_lopsided(wins: Array, tables: csr_array) -> bool:
    """Whether a product nearly always wins or loses, or any of the fits would have no maximum."""
    won = wins.sum(axis=1) / (wins + wins.T).sum(axis=1)
    if np.abs(won - 0.5).max() > LOPSIDED - 0.5 + 1e-12 or not _has_maximum(wins):
        return True
    # Leaving somebody out matters only if nobody else had one product beat another.
    rows, cells = tables.nonzero()
    alone = np.unique(rows[tables.data == wins.flat[cells]])
    return not all(_has_maximum(wins - tables[[k]].toarray().reshape(wins.shape)) for k in alone)


def _has_maximum(wins: Array) -> bool:
    """It has, unless some set of products never lost to the rest (Ford 1957)."""
    return bool(connected_components(wins, connection="strong")[0] == 1)
