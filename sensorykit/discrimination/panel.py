"""With replicates: whether assessors differ, and who is shown to discriminate."""

from typing import Literal

import numpy as np
import pandas as pd

from ..common import parallel
from ..common.arrays import Array
from ..common.multiplicity import holm
from ..errors import require_count, require_probability
from ..study import Discrimination, require_kind
from . import binomial
from .protocols import GUESSING

CAN_TELL, NOT_SHOWN = "can tell", "not shown"
CHUNK = 500_000  # counts dealt at a time
FEW_TRIALS = 30  # up to so many an assessor, dealing single answers is quicker than dealing counts


def assessors(study: Discrimination, *, alpha: float = 0.05) -> pd.DataFrame:
    """Test which assessors did better than guessing, over all their trials of an attribute.

    Parameters
    ----------
    study : Discrimination
        A discrimination test, from `sensorykit.read` or `from_counts`.
    alpha : float
        The greatest chance that anybody who only guesses is said to discriminate.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute and assessor: correct; trials; p_value, from the exact binomial test
        with Holm's adjustment for the assessors; and standing, "can tell" or "not shown".

    See Also
    --------
    heterogeneity : Whether the assessors differ at all.

    Notes
    -----
    A few trials can never show that somebody cannot discriminate, so "not shown" is no ground for
    dropping an assessor.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts([4, 12], 12, "triangle")
    >>> sk.discrimination.assessors(study)["standing"].tolist()
    ['not shown', 'can tell']
    """
    require_kind(study, Discrimination)
    require_probability(alpha)
    tables = {}
    for attribute in study.attributes:
        correct, trials = (table.sum(axis=1).astype(int) for table in study.counts(attribute))
        p_values = holm(binomial.at_least(correct, trials, GUESSING[study.kind]))
        standing = np.where(p_values <= alpha, CAN_TELL, NOT_SHOWN)
        columns = {"correct": correct, "trials": trials, "p_value": p_values, "standing": standing}
        tables[attribute] = pd.DataFrame(columns, pd.Index(study.assessors, name="assessor"))
    return pd.concat(tables, names=["attribute"])


def heterogeneity(
    study: Discrimination, *, n_resamples: int = 9999, rng: parallel.Seed = 0
) -> pd.DataFrame:
    """Test for overdispersion: whether some assessors are correct more often than others.

    Parameters
    ----------
    study : Discrimination
        A discrimination test, from `sensorykit.read` or `from_counts`.
    n_resamples : int
        The number of permutations of the correct answers among the trials.
    rng : int or numpy.random.Generator
        The seed.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute and product. dispersion is Pearson's χ² over its df, about 1 if the
        assessors are alike. p_unadjusted is its permutation p-value, and p_value has Holm's
        adjustment for the products. All are NaN unless there are two assessors, replicates, and
        both correct and wrong answers.

    See Also
    --------
    assessors : Who is shown to discriminate.

    Notes
    -----
    A beta-binomial model asks the same question. This test assumes no distribution of ability.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts([2, 4, 12, 12], 12, "triangle")
    >>> sk.discrimination.heterogeneity(study, n_resamples=99)["p_value"].tolist()
    [0.01]
    """
    require_kind(study, Discrimination)
    require_count(n_resamples, "n_resamples")
    seed, tables = parallel.root_seed(rng), {}
    for attribute in parallel.progress(study.attributes, "Tests"):
        correct, trials = study.counts(attribute)
        rows = [
            _dispersion(*counts, n_resamples, seed)
            for counts in zip(correct.T, trials.T, strict=True)
        ]
        index = pd.Index(study.products, name="product")
        table = pd.DataFrame(rows, index, ["dispersion", "p_unadjusted"])
        tables[attribute] = table.assign(p_value=holm(table["p_unadjusted"]))
    return pd.concat(tables, names=["attribute"])


def _dispersion(correct: Array, trials: Array, n_resamples: int, seed: int) -> tuple[float, float]:
    right = int(correct.sum())
    if np.count_nonzero(trials) < 2 or trials.max() < 2 or right in (0, trials.sum()):
        return np.nan, np.nan
    # In order of size, so that the assessors' labels have no say in the draws.
    order = np.argsort(trials)[-np.count_nonzero(trials) :]
    correct, trials, proportion = correct[order], trials[order], right / trials.sum()

    def chi_squared(counts: Array) -> Array:
        return ((counts - proportion * trials) ** 2 / trials).sum(axis=-1) / (
            proportion * (1 - proportion)
        )

    observed = chi_squared(correct)
    generator = parallel.stream(seed)
    reached = 0
    size = max(CHUNK // len(trials), 1)
    method: Literal["count", "marginals"] = "count" if trials.mean() <= FEW_TRIALS else "marginals"
    for start in range(0, n_resamples, size):
        draws = min(size, n_resamples - start)
        dealt = generator.multivariate_hypergeometric(trials.astype(int), right, draws, method)
        reached += int((chi_squared(dealt.astype(float)) >= observed - 1e-9).sum())
    return float(observed) / (len(trials) - 1), (reached + 1) / (n_resamples + 1)
