"""The product test that keeps each assessor's leanings and disagreements: relabel their cells."""

import numpy as np

from ..common import parallel
from ..common.arrays import Array, Codes
from .counts import Counts, binomial_loglik

CHUNK = 250_000  # cells relabelled at a time

# Sets of cells that swap labels, equal sizes together: product, chosen and trials, sets × cells.
Block = tuple[Codes, Array, Array]


def why_not(counts: Counts) -> str:
    """Why relabelling has nothing to go on, or an empty string."""
    if counts.panel < 2:
        return "With one assessor there is no panel to test; p_chi2 describes that person alone."
    return ""


def p_value(counts: Counts, *, n_resamples: int, seed: int, n_jobs: int, label: str) -> float:
    """(b + 1) / (B + 1), where b of B relabellings reach the observed deviance of the GLM.

    A tie counts as half a choice, which keeps the statistic about which way the answers lean.
    """
    blocks = _blocks(*_canonical(counts))
    observed = binomial_loglik(counts.leaning.sum(axis=0), counts.trials.sum(axis=0))
    least = observed - 1e-9 * (1 + abs(observed))  # equal values count, whatever the rounding
    n_cells, n_products = int((counts.trials > 0).sum()), counts.trials.shape[1]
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
    codings = (counts.leaning, counts.trials - counts.leaning)
    rows = min(sorted(np.hstack([counts.trials, chosen]).tolist()) for chosen in codings)
    trials, chosen = np.hsplit(np.array(rows), 2)
    return chosen, trials


def _blocks(chosen: Array, trials: Array) -> list[Block]:
    sizes = np.count_nonzero(trials, axis=1)
    blocks: list[Block] = []
    for size in np.unique(sizes[sizes > 0]):
        cells = (trials > 0) & (sizes == size)[:, None]
        # Where everyone judged a single product, it is the assessors who are exchangeable.
        shape = (1, -1) if sizes.max() == 1 else (-1, size)
        product = np.nonzero(cells)[1].reshape(shape)
        blocks.append((product, chosen[cells].reshape(shape), trials[cells].reshape(shape)))
    return blocks


def _count(
    blocks: list[Block], n_products: int, least: float, size: int, seed: int, chunk: int
) -> int:
    generator = parallel.stream(seed, chunk)
    totals = np.zeros((2, size * n_products))
    for product, *cells in blocks:
        bins = product + n_products * np.arange(size)[:, None, None]
        generator.permuted(bins, axis=-1, out=bins)
        for total, values in zip(totals, cells, strict=True):
            total += np.bincount(bins.ravel(), np.tile(values.ravel(), size), len(total))
    return int((binomial_loglik(*totals.reshape(2, size, n_products)) >= least).sum())
