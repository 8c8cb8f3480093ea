"""Product tests against null distributions made from the panel's own scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc, fdtri

from ... import messages
from ...common import parallel
from ...common.arrays import Array
from ...common.parallel import Seed
from ...errors import DataError, require_choice, require_count, require_probability
from ...study import Profile
from ...study.answers import Permutations
from ..cells import Attribute, attributes
from ..results import analysis, stacked_index
from .f_statistics import MAM_VARIANTS, METHODS, f_values, unavailable
from .nulls import SCHEMES, Null
from .tail import FEWEST_EXCEEDANCES, Tail, fit_tail

N_RESAMPLES = 9999
MAX_DRAWS = 500_000_000
# Above this many F-values they are counted in double precision and then stored in single.
COMPACT_DRAWS = 20_000_000
CELLS_PER_CHUNK = 500_000
BRIEF_WORK = 6e8  # draws × cells × methods: about six seconds on one core
ROUNDING = 1e-8  # two F-values within this proportion of each other are equal

_UNTESTED = {
    **dict.fromkeys(["F", "df", "df_denominator", "p_nominal", "p_value"], np.nan),
    "p_source": "not tested",
    "p_smallest": np.nan,
    "exceedances": np.nan,
}


@dataclass(frozen=True, eq=False, repr=False)
class PermutationTest:
    """Observed F-values and their null distributions. `permutation_test` returns one.

    Attributes
    ----------
    table : pandas.DataFrame
        Index (attribute, method). `F` on `df` and `df_denominator`; `p_nominal` from the F
        distribution; `p_value` from the null distribution; `p_source`, one of "counted",
        "extrapolated" (from a Pareto tail), "design limit" and "not tested"; `p_smallest`, the
        least p that the design allows; `exceedances`, the draws at least as large as F; `note`, why
        it was not tested.
    scheme, n_resamples, seed : str, int, int
        How the null distributions were drawn. The seed is derived from `rng`.
    draws : dict
        The null F-values of each (attribute, method) that was tested.
    fingerprints : dict
        A hash of each attribute's scores, so that the test cannot pass for another study's.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["A", "B", "C"], attributes=["Sweet"], effects=[0, 0, 5])
    >>> test = sk.profile.permutation_test(study, methods=["raw", "mam"], n_resamples=99)
    >>> test.methods
    ('raw', 'mam')
    """

    table: pd.DataFrame
    scheme: str
    n_resamples: int
    draws: Mapping[tuple[str, str], Array]
    fingerprints: Mapping[str, bytes]
    seed: int

    @property
    def attributes(self) -> tuple[str, ...]:
        """The attributes, in the order of the study."""
        return tuple(self.table.index.unique("attribute"))

    @property
    def methods(self) -> tuple[str, ...]:
        """The methods that were asked for."""
        return tuple(self.table.index.unique("method"))

    def null_distribution(self, attribute: str | None, method: str) -> Array:
        """Give the null F-values of one method.

        Parameters
        ----------
        attribute : str or None
            One attribute, or None for all of them pooled.
        method : str
            One of `methods`.

        Returns
        -------
        numpy.ndarray
            An F-value for each draw.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.profile(attributes=["Sweet"])
        >>> test = sk.profile.permutation_test(study, methods="raw", n_resamples=99)
        >>> test.null_distribution("Sweet", "raw").shape
        (99,)
        """
        require_choice(method, self.methods, "method")
        if attribute is not None:
            require_choice(attribute, self.attributes, "attribute")
        names = self.attributes if attribute is None else [attribute]
        draws = [self.draws[name, method] for name in names if (name, method) in self.draws]
        if not draws:
            raise DataError(f"{method} was not run. {self.table.loc[(names[0], method), 'note']}")
        return np.concatenate(draws)

    def tail(self, attribute: str, method: str) -> Tail | None:
        """Fit a Pareto tail to one null distribution.

        Parameters
        ----------
        attribute : str
            One of `attributes`.
        method : str
            One of `methods`.

        Returns
        -------
        Tail or None
            None where no tail fits, as with fewer than 750 draws.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.profile(attributes=["Sweet"])
        >>> test = sk.profile.permutation_test(study, methods="raw", n_resamples=99)
        >>> print(test.tail("Sweet", "raw"))
        None
        """
        return fit_tail(self.null_distribution(attribute, method))

    def critical_values(self, alpha: float = 0.05) -> pd.DataFrame:
        """Give the F that each method must exceed to be significant.

        Parameters
        ----------
        alpha : float
            The significance level.

        Returns
        -------
        pandas.DataFrame
            Attributes × methods: the F that a proportion `alpha` of the null draws exceed.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.profile(attributes=["Sweet"])
        >>> test = sk.profile.permutation_test(study, methods="raw", n_resamples=99)
        >>> test.critical_values(0.05).shape
        (1, 1)
        """
        require_probability(alpha)
        values = {key: _critical(draws, alpha) for key, draws in self.draws.items()}
        return self.wide(pd.Series([values.get(k, np.nan) for k in self.table.index]))

    def wide(self, column: str | pd.Series = "p_value") -> pd.DataFrame:
        """Lay out one column of `table` as attributes × methods.

        Parameters
        ----------
        column : str or pandas.Series
            The name of the column, or values in the order of its rows.

        Returns
        -------
        pandas.DataFrame
            A row for each attribute and a column for each method.

        Examples
        --------
        >>> import sensorykit as sk
        >>> study = sk.simulate.profile(attributes=["Sweet"])
        >>> test = sk.profile.permutation_test(study, methods="raw", n_resamples=99)
        >>> list(test.wide("F"))
        ['raw']
        """
        values = self.table[column] if isinstance(column, str) else column
        return pd.DataFrame(
            values.to_numpy().reshape(len(self.attributes), -1),
            index=pd.Index(self.attributes, name="attribute"),
            columns=pd.Index(self.methods, name="method"),
        )

    def __repr__(self) -> str:
        return f"{self.n_resamples:,} draws by the {self.scheme} scheme\n{self.table}"

    def _repr_html_(self) -> str:
        return str(self.table.to_html(max_rows=pd.get_option("display.max_rows")))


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
    table = pd.DataFrame(rows, index).assign(note=messages.column(obstacles.values(), index))
    return PermutationTest(table, scheme, n_resamples, draws, fingerprints, seed)


def compare_methods(test: PermutationTest, *, alpha: float = 0.01) -> pd.DataFrame:
    """Compare the methods as in Table 1 of Großmann et al.

    Parameters
    ----------
    test : PermutationTest
        A `permutation_test`. The paper uses the unrestricted scheme.
    alpha : float
        The significance level.

    Returns
    -------
    pandas.DataFrame
        Index method, and a last row "F table" for the F distribution. `critical_F`, from the null
        draws of all attributes pooled; `significant`, the number of attributes with p ≤ alpha;
        `improved`, the number with a smaller p than under "raw".

    See Also
    --------
    permutation_test : Makes the test.

    Notes
    -----
    `improved` mostly compares p-values that are extrapolated far beyond the draws, and moves by one
    or two with the seed.

    References
    ----------
    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["A", "B", "C"], attributes=["Sweet"], effects=[0, 0, 5])
    >>> test = sk.profile.permutation_test(study, methods=["raw", "mam"], n_resamples=99)
    >>> list(sk.profile.compare_methods(test).index)
    ['raw', 'mam', 'F table']
    """
    if not isinstance(test, PermutationTest):
        raise DataError(f"Expected a permutation_test, not {type(test).__name__}.")
    require_probability(alpha)
    p = test.wide()
    rows = {}
    for method in test.methods:
        if p[method].isna().all():
            continue
        comparable = method != "raw" and "raw" in p
        rows[method] = (
            _critical(test.null_distribution(None, method), alpha),
            (p[method] <= alpha).sum(),
            (p[method] < p["raw"]).sum() if comparable else None,
        )
    df = test.table[["df", "df_denominator"]].max()
    rows["F table"] = (fdtri(*df, 1 - alpha), None, None)
    table = pd.DataFrame(rows.values(), list(rows), ["critical_F", "significant", "improved"])
    return table.astype({"significant": "Int64", "improved": "Int64"}).rename_axis("method")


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


def _critical(draws: Array, alpha: float) -> float:
    return float(np.quantile(draws, 1 - alpha, method="higher"))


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
    tasks, places = [], []
    for run in runs:
        run.draws = np.empty((len(run.methods), n_resamples), np.float32 if compact else float)
        size = int(np.clip(CELLS_PER_CHUNK // run.null.design.counts.size, 1, 5000))
        for start in range(0, n_resamples, size):
            wanted = min(size, n_resamples - start)
            tasks.append((run.null, run.methods, wanted, seed, run.null.stream, start))
            places.append((run, start))
    work = n_resamples * sum(run.null.design.counts.size * len(run.methods) for run in runs)
    chunks = parallel.run(_chunk, tasks, n_jobs=n_jobs, label="Permuting", brief=work < BRIEF_WORK)
    for (run, start), chunk in zip(places, chunks, strict=True):
        run.add(start, chunk)


def _chunk(null: Null, methods: Sequence[str], size: int, seed: int, *place: int) -> Array:
    return f_values(null.draw(size, parallel.stream(seed, *place)), methods)[0]
