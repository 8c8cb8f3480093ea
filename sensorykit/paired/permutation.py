"""The within-assessor permutation test of the products, which is valid under an interaction."""

from typing import NamedTuple

import numpy as np

from ..common import parallel
from ..common.arrays import Array, Codes
from ..messages import message
from .counts import Counts

CHUNK = 250_000  # cells permuted at a time


class _Block(NamedTuple):
    """Sets of cells whose products are permuted. Each array is sets × cells."""

    product: Codes
    residual: Array  # times chosen, less what the set's own proportion leads one to expect
    trials: Array


def why_not(counts: Counts) -> str:
    """Why there is nothing to permute, or an empty string."""
    if counts.panel < 2:
        return message("With one assessor there is no panel to test.")
    return ""


def p_value(counts: Counts, *, n_resamples: int, seed: int, n_jobs: int, label: str) -> float:
    """(b + 1) / (B + 1), where b of B permutations reach the observed statistic.

    The statistic is Σ R² / N over the products, with R a product's total of the residuals and N its
    trials. Centring each assessor keeps their level out of it, whichever products they missed.
    With no absences it is proportional to Pearson's χ². A tie counts as half a choice.
    """
    blocks, n_products = _blocks(*_canonical(counts)), counts.trials.shape[1]
    observed = _statistics(blocks, [block.product[None] for block in blocks], n_products)[0]
    least = observed - 1e-9 * (1 + observed)  # equal values count, whatever the rounding
    n_cells = int((counts.trials > 0).sum())
    size = max(CHUNK // n_cells, 1)
    tasks = [
        (blocks, n_products, least, min(size, n_resamples - start), seed, chunk)
        for chunk, start in enumerate(range(0, n_resamples, size))
    ]
    brief = n_resamples * n_cells < 1e7
    reached = sum(parallel.run(_count, tasks, n_jobs=n_jobs, label=label, brief=brief))
    return (reached + 1) / (n_resamples + 1)


def _canonical(counts: Counts) -> tuple[Array, Array]:
    """The counts in a form that depends neither on assessors' labels nor on which answer is 1."""
    codings = (counts.with_ties_split, counts.trials - counts.with_ties_split)
    rows = min(sorted(np.hstack([counts.trials, chosen]).tolist()) for chosen in codings)
    trials, chosen = np.hsplit(np.array(rows), 2)
    return chosen, trials


def _blocks(chosen: Array, trials: Array) -> list[_Block]:
    """A block for the assessors with each number of products, in which an assessor is a set."""
    sizes = np.count_nonzero(trials, axis=1)
    # Where most assessors judged a single product, it is those assessors who are exchangeable.
    is_between_assessors = 2 * np.count_nonzero(sizes == 1) > np.count_nonzero(sizes)
    blocks = []
    for size in np.unique(sizes[sizes >= (1 if is_between_assessors else 2)]):
        cells = (trials > 0) & (sizes == size)[:, None]
        shape = (1, -1) if size == 1 else (-1, size)
        times, tried = chosen[cells].reshape(shape), trials[cells].reshape(shape)
        level = times.sum(axis=1, keepdims=True) / tried.sum(axis=1, keepdims=True)
        blocks.append(_Block(np.nonzero(cells)[1].reshape(shape), times - level * tried, tried))
    return blocks


def _statistics(blocks: list[_Block], products: list[Codes], n_products: int) -> Array:
    """The statistic of each arrangement. `products` has arrangements × sets × cells for a block."""
    residuals, trials = np.zeros((2, len(products[0]), n_products))
    for block, product in zip(blocks, products, strict=True):
        residuals += _totals(product, block.residual, n_products)
        # Where a set's cells have equal trials, no arrangement changes the products' trials.
        is_even = (block.trials == block.trials[:, :1]).all()
        trials += _totals(product[:1] if is_even else product, block.trials, n_products)
    return (residuals**2 / np.maximum(trials, 1)).sum(axis=1)


def _totals(product: Codes, values: Array, n_products: int) -> Array:
    """Arrangements × products: the sum of the values of the cells that each product is given."""
    size = len(product)
    bins = product + n_products * np.arange(size)[:, None, None]
    totals = np.bincount(bins.ravel(), np.tile(values.ravel(), size), size * n_products)
    return np.asarray(totals, dtype=float).reshape(size, n_products)


def _count(
    blocks: list[_Block], n_products: int, least: float, size: int, seed: int, chunk: int
) -> int:
    generator = parallel.stream(seed, chunk)
    products = [np.tile(block.product, (size, 1, 1)) for block in blocks]
    for product in products:
        generator.permuted(product, axis=-1, out=product)
    return int((_statistics(blocks, products, n_products) >= least).sum())
