"""What a permutation test gives, and the comparison of its methods."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtri

from ...common.arrays import Array
from ...errors import DataError, require_choice, require_probability
from .tail import Tail, fit_tail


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
        it was not tested, or that the test ignores sessions, factors or the serving order.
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


def _critical(draws: Array, alpha: float) -> float:
    return float(np.quantile(draws, 1 - alpha, method="higher"))
