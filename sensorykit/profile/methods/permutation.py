"""Product tests against null distributions made from the panel's own scores."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from ... import messages
from ...common import parallel
from ...common.arrays import Array
from ...common.parallel import Seed
from ...errors import DataError, require_choice, require_count
from ...study import Profile
from ...study.answers import Permutations
from ..cells import Attribute, attributes
from ..results import analysis, ignored_design, stacked_index
from .f_statistics import MAM_VARIANTS, METHODS, f_values, unavailable
from .nulls import SCHEMES, Null
from .permutation_results import PermutationTest
from .tail import FEWEST_EXCEEDANCES, fit_tail

N_RESAMPLES = 9999
MAX_DRAWS = 500_000_000
# Above this many F-values they are counted in double precision and then stored in single.
COMPACT_DRAWS = 20_000_000
CELLS_PER_CHUNK = 500_000
ATTRIBUTES_PER_TASK = 16  # more would save little, and leave cores without a task
BRIEF_WORK = 6e8  # draws × cells × methods: about six seconds on one core
ROUNDING = 1e-8  # two F-values within this proportion of each other are equal

_UNTESTED = {
    **dict.fromkeys(["F", "df", "df_denominator", "p_nominal", "p_value"], np.nan),
    "p_source": "not tested",
    "p_smallest": np.nan,
    "exceedances": np.nan,
}


@analysis
def permutation_test(
    study: Profile,
    *,
    methods: str | Iterable[str] = METHODS,
    scheme: str = "cells",
    n_resamples: int = N_RESAMPLES,
    rng: Seed = 0,
    n_jobs: int = -1,
) -> PermutationTest:
    """Test the products by each of the nine methods, against that method's null distribution.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    methods : str or list of str
        Any of `METHODS`. Fewer cost less, and do not change the others' results.
    scheme : str
        "cells" permutes the products within each assessor, with their replicates, and is the only
        scheme that keeps the assessor × product interaction. "restricted" permutes each assessor's
        scores, and "unrestricted" all scores. "simulated_equal" draws normal noise, and
        "simulated_unequal" gives each assessor an SD between 0.1 and 1.
    n_resamples : int
        The number of permutations.
    rng : int or numpy.random.Generator
        The seed. One seed gives one answer, on any number of cores and on a Dask cluster.
    n_jobs : int
        How many cores to use; −1 for all.

    Returns
    -------
    PermutationTest
        The table of F-values and p-values, and the null distributions.

    See Also
    --------
    verdicts : The one test to decide by, which also allows for sessions and factors.
    compare_methods : The paper's Table 1.

    Notes
    -----
    The unrestricted and restricted schemes are models (5) and (6) of Großmann et al. With b of B
    draws at least as large as the observed F, p = (b + 1) / (B + 1). Where b is under ten, p is
    extrapolated from a Pareto tail as in their section 3. Such a value shows only that p is very
    small, and can move by many powers of ten with the seed.

    References
    ----------
    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(5, 2, effects=[0, 20])
    >>> test = sk.profile.permutation_test(study, methods="raw")
    >>> round(float(test.table["p_value"].iloc[0]), 2)  # there are only 16 distinct permutations
    0.06
    """
    methods = tuple(dict.fromkeys([methods] if isinstance(methods, str) else methods))
    permutations = Permutations(scheme, n_resamples, parallel.root_seed(rng))
    return run_test(study, methods, permutations, extrapolate=True, n_jobs=n_jobs)


def run_test(
    study: Profile,
    methods: Sequence[str],
    permutations: Permutations,
    *,
    extrapolate: bool,
    n_jobs: int = -1,
) -> PermutationTest:
    """The test with these settings. Without `extrapolate`, every p-value is a counted one."""
    scheme, n_resamples, seed = permutations
    columns = dict(attributes(study))
    _validate(methods, scheme, n_resamples, len(columns))
    obstacles = {
        (name, method): data.untested or unavailable(data, method)
        for name, data in columns.items()
        for method in methods
    }
    runs = {}
    for name, data in columns.items():
        if usable := [method for method in methods if not obstacles[name, method]]:
            runs[name] = _Run(data, usable, scheme)
    _resample(list(runs.values()), n_resamples, seed, n_jobs)
    rows = [
        _UNTESTED if note else runs[name].row(method, extrapolate=extrapolate)
        for (name, method), note in obstacles.items()
    ]
    index = stacked_index(study.attributes, pd.Index(methods, name="method"))
    draws = {
        (name, method): values
        for name, run in runs.items()
        for method, values in zip(run.methods, run.draws, strict=True)
    }
    fingerprints = {name: data.fingerprint for name, data in columns.items()}
    notes = (obstacle or ignored_design(study, name) for (name, _), obstacle in obstacles.items())
    table = pd.DataFrame(rows, index).assign(note=messages.column(notes, index))
    return PermutationTest(table, scheme, n_resamples, draws, fingerprints, seed)


def _validate(methods: Sequence[str], scheme: str, n_resamples: int, n_attributes: int) -> None:
    if not methods:
        raise DataError(f"Name at least one method: {', '.join(METHODS)}.")
    for method in methods:
        require_choice(method, METHODS, "method")
    require_choice(scheme, SCHEMES, "scheme")
    require_count(n_resamples, "n_resamples")
    if (total := n_attributes * len(methods) * n_resamples) > MAX_DRAWS:
        raise DataError(
            f"That would keep {total:,} null F-values, and the limit is {MAX_DRAWS:,}. "
            "Ask for fewer permutations, methods or attributes at a time."
        )


class _Run:
    """One attribute's observed F-values, and the draws as they come in."""

    draws: Array

    def __init__(self, data: Attribute, methods: Sequence[str], scheme: str) -> None:
        self.methods, self.null = methods, Null(data, scheme)
        f, df = f_values(data.cells, [*methods, "raw"])
        self.observed = f[:-1, 0]
        self.df_denominator = df[:-1, 0]
        self.raw = f[-1, 0]
        self.exceedances = np.zeros(len(methods), dtype=int)
        self.smallest_p = self.null.smallest_p()

    def add(self, start: int, chunk: Array) -> None:
        self.draws[:, start : start + chunk.shape[1]] = chunk
        self.exceedances += (chunk >= self.observed[:, None] * (1 - ROUNDING)).sum(axis=1)

    def row(self, method: str, *, extrapolate: bool) -> dict[str, float | str]:
        k, design = self.methods.index(method), self.null.design
        f, df_denominator = self.observed[k], self.df_denominator[k]
        p, source = counted_p(self.exceedances[k], self.draws.shape[1], self.smallest_p)
        beyond_reach = self.exceedances[k] < FEWEST_EXCEEDANCES and np.isfinite(f)
        if extrapolate and beyond_reach and (tail := fit_tail(self.draws[k])):
            p, source = _limited(float(tail.p_value(f)), "extrapolated", self.smallest_p)
        # A slope for each assessor can leave no noise, as when there is one score above 0. That
        # ranks first among the draws, but an infinite F would read as overwhelming evidence.
        if np.isinf(f) and method in MAM_VARIANTS:
            f, df_denominator = self.raw, design.df_interaction
        if np.isinf(f) and p == 1:
            f = np.nan
        return {
            "F": f,
            "df": design.df_product,
            "df_denominator": df_denominator,
            "p_nominal": fdtrc(design.df_product, df_denominator, f),
            "p_value": p,
            "p_source": source,
            "p_smallest": self.smallest_p,
            "exceedances": self.exceedances[k],
        }


def counted_p(exceedances: int, n_resamples: int, smallest: float) -> tuple[float, str]:
    """The p-value that counts the observed data among the draws, and its source."""
    return _limited((exceedances + 1) / (n_resamples + 1), "counted", smallest)


def _limited(p: float, source: str, smallest: float) -> tuple[float, str]:
    """No p-value is below what the design allows."""
    return max(p, smallest), "design limit" if p < smallest and smallest > 1e-300 else source


def _resample(runs: Sequence[_Run], n_resamples: int, seed: int, n_jobs: int) -> None:
    """Fill in every run's draws. The chunks depend on the design alone, never on `n_jobs`."""
    compact = n_resamples * sum(len(run.methods) for run in runs) > COMPACT_DRAWS
    for run in runs:
        run.draws = np.empty((len(run.methods), n_resamples), np.float32 if compact else float)
    tasks, places = [], []
    for group in _sharing_random_numbers(runs):
        nulls, methods = [run.null for run in group], [run.methods for run in group]
        size = int(np.clip(CELLS_PER_CHUNK // nulls[0].design.counts.size, 1, 5000))
        for start in range(0, n_resamples, size):
            tasks.append((nulls, methods, min(size, n_resamples - start), seed, start))
            places.append((group, start))
    work = n_resamples * sum(run.null.design.counts.size * len(run.methods) for run in runs)
    results = parallel.run(
        _chunks, tasks, n_jobs=n_jobs, label="Permuting", brief=work < BRIEF_WORK
    )
    for (group, start), chunks in zip(places, results, strict=True):
        for run, chunk in zip(group, chunks, strict=True):
            run.add(start, chunk)


def _sharing_random_numbers(runs: Sequence[_Run]) -> Iterator[list[_Run]]:
    alike: dict[tuple, list[_Run]] = {}
    for run in runs:
        alike.setdefault(run.null.layout, []).append(run)
    for group in alike.values():
        for first in range(0, len(group), ATTRIBUTES_PER_TASK):
            yield group[first : first + ATTRIBUTES_PER_TASK]


def _chunks(
    nulls: Sequence[Null], methods: Sequence[Sequence[str]], size: int, seed: int, start: int
) -> list[Array]:
    random = nulls[0].randomise(size, parallel.stream(seed, nulls[0].stream, start))
    return [
        f_values(null.data_sets(random), wanted)[0]
        for null, wanted in zip(nulls, methods, strict=True)
    ]
