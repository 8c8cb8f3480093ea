"""The tables of a ranking test, or of paired comparisons among all the products."""

import numpy as np
import pandas as pd

from ..common import parallel
from ..common.arrays import Codes, Mask
from ..common.multiplicity import false_discovery
from ..common.pairs import chosen_pairs
from ..errors import DataError, require_count, require_probability
from ..messages import column
from ..profile.products.letters import letters
from ..study import Study, require_kind
from .scales import overall_test, scale_of
from .studies import Comparative

N_RESAMPLES = 9999


def verdicts(
    study: Comparative,
    *,
    alpha: float = 0.05,
    n_resamples: int = N_RESAMPLES,
    rng: parallel.Seed = 0,
) -> pd.DataFrame:
    """Test whether the products differ on each attribute.

    Parameters
    ----------
    study : Ranking or Pairs
        A ranking test, or paired comparisons among all the products.
    alpha : float, default 0.05
        The significance level.
    n_resamples : int, default 9999
        The number of random permutations.
    rng : int or numpy.random.Generator, default 0
        Their seed.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute.

        - ``statistic``: Friedman's statistic for complete rankings, or else the score statistic.
        - ``p_value``, ``significant``: its permutation p-value, and whether it is at most `alpha`.
        - ``p_adjusted``: Benjamini and Hochberg's adjustment over the attributes.
        - ``assessors``: how many answered.
        - ``note``: why there is no test, where ``p_value`` is NaN.

    See Also
    --------
    scale : The order of the products.
    pairwise : Which products differ.

    Notes
    -----
    Complete rankings are averaged over replicates, and permuted within each assessor, which also
    allows for ties. For pairs and incomplete rankings, all of an assessor's answers are reversed
    at random. With two products and one answer each, either is the exact two-sided binomial test.

    References
    ----------
    Friedman, M. (1937). The use of ranks to avoid the assumption of normality implicit in the
    analysis of variance. Journal of the American Statistical Association, 32, 675-701.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.ranking(12, 3, dprime=[0, 1, 3])
    >>> sk.ranking.verdicts(study, n_resamples=999)["p_value"].tolist()
    [0.001]
    """
    seed = _checked(study, alpha, n_resamples, rng)
    tests = [overall_test(study, name, n_resamples, seed) for name in study.attributes]
    index = pd.Index(study.attributes, name="attribute")
    table = pd.DataFrame(tests, index, ["statistic", "p_value"])
    return table.assign(
        significant=table["p_value"] <= alpha,
        p_adjusted=false_discovery(table["p_value"]),
        assessors=[scale_of(study, name).panel for name in index],
        note=column((scale_of(study, name).note for name in index), index),
    )


def scale(
    study: Comparative,
    *,
    alpha: float = 0.05,
    n_resamples: int = N_RESAMPLES,
    rng: parallel.Seed = 0,
) -> pd.DataFrame:
    """Put the products on one scale: their mean ranks, or their Thurstonian d′ values.

    Parameters
    ----------
    study : Ranking or Pairs
        A ranking test, or paired comparisons among all the products.
    alpha : float, default 0.05
        The significance level of the letters. The intervals have a confidence of 1 − `alpha`.
    n_resamples : int, default 9999
        The number of random permutations in the overall test.
    rng : int or numpy.random.Generator, default 0
        Their seed.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute and product.

        - ``value``, ``measure``: a "mean rank" for complete rankings, which runs as the study's
          `rank_one` says. Otherwise a "d-prime", of which higher is always more.
        - ``se``, ``lower``, ``upper``: its standard error and t interval. A limit in d′ is
          infinite where the comparisons set none, as when a product never lost.
        - ``letters``: products that share a letter do not differ significantly, and "a" has the
          most of the attribute. They are empty where no test was made.

    See Also
    --------
    pairwise : The tests behind the letters.
    wins : How often each product beat each other.

    Notes
    -----
    Product i is chosen over j with probability Φ((d′_i − d′_j) / √2), and the d′ values sum to 0.
    They describe the whole panel. A tie counts half each way, and the standard errors are from
    leaving out one assessor at a time. Where a product wins or loses over 90% of its comparisons,
    a fraction of a tie is added to each pair, which keeps the estimates finite.

    References
    ----------
    Thurstone, L. L. (1927). A law of comparative judgment. Psychological Review, 34, 273-286.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.pairs(60, ["A", "B", "C"], dprime=[1, 1, -1])
    >>> sk.ranking.scale(study)["letters"].tolist()
    ['a', 'a', 'b']
    """
    overall = verdicts(study, alpha=alpha, n_resamples=n_resamples, rng=rng)["p_value"]
    tables = {}
    for name in study.attributes:
        fitted = scale_of(study, name)
        values, se = fitted.estimates.values, fitted.estimates.se
        columns = {"value": values, "se": se, **fitted.limits(alpha)}
        table = pd.DataFrame(columns, fitted.products).reindex(range(len(study.products)))
        table["letters"] = ""
        if np.isfinite(overall[name]):
            differ: Mask = fitted.compared(overall[name], alpha)["differ"]
            table.loc[fitted.products, "letters"] = letters(fitted.sign * values.round(9), differ)
        tables[name] = table.assign(measure=fitted.measure).set_axis(study.products)
    return pd.concat(tables, names=["attribute", "product"])


def pairwise(
    study: Comparative,
    *,
    alpha: float = 0.05,
    n_resamples: int = N_RESAMPLES,
    rng: parallel.Seed = 0,
) -> pd.DataFrame:
    """Compare every two products, allowing for the number of pairs (post hoc tests).

    Parameters
    ----------
    study : Ranking or Pairs
        A ranking test, or paired comparisons among all the products.
    alpha : float, default 0.05
        The chance of any false difference on an attribute.
    n_resamples : int, default 9999
        The number of random permutations in the overall test.
    rng : int or numpy.random.Generator, default 0
        Their seed.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute, product and other.

        - ``difference``: the product's value in `scale`, minus the other's.
        - ``lower``, ``upper``, ``p_value``: the simultaneous interval and adjusted p-value, or
          NaN where the two were not compared. A limit in d′ is infinite where the comparisons set
          none, as for a product that never lost.
        - ``differ``: whether both this test and the overall test are significant.

    See Also
    --------
    scale : The same results as letters.

    Notes
    -----
    Each difference is referred to the studentized range twice, and the more conservative result
    counts: with its own standard error on (assessors − 1) degrees of freedom, and with the error
    pooled over all pairs, as in Tukey's test. Either alone finds too many differences. For mean
    ranks, the first has a continuity correction of 1 / assessors and a standard error of at least
    2 / assessors, and the second weights each pair by its variance. With two products the overall
    test alone decides.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.ranking(20, ["A", "B", "C"], dprime=[2, 2, 0])
    >>> sk.ranking.pairwise(study)["differ"].tolist()
    [False, True, True]
    """
    overall = verdicts(study, alpha=alpha, n_resamples=n_resamples, rng=rng)["p_value"]
    tables = {}
    for name in study.attributes:
        fitted = scale_of(study, name)
        table = _by_pair(study, fitted.products, fitted.compared(overall[name], alpha))
        tables[name] = table.assign(differ=table["differ"].eq(True))
    return pd.concat(tables, names=["attribute"])


def wins(study: Comparative) -> pd.DataFrame:
    """Count who beat whom: how often each product was chosen over, or ranked above, each other.

    Parameters
    ----------
    study : Ranking or Pairs
        A ranking test, or paired comparisons among all the products.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute, product and other, with each pair once.

        - ``wins``, ``ties``, ``losses``: how often the product had more of the attribute than the
          other, as much, and less.
        - ``share``: the proportion won, with a tie as half; NaN if the two never met.

    See Also
    --------
    pairwise : Which products differ significantly.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.pairs(10, ["A", "B"], dprime=[9, 0])
    >>> sk.ranking.wins(study)[["wins", "ties", "losses"]].to_numpy().tolist()
    [[10, 0, 0]]
    """
    _require_comparative(study)
    tables = {}
    for name in study.attributes:
        compared = study.comparisons(name)
        outright = compared.wins - compared.ties / 2
        columns = {"wins": outright, "ties": compared.ties, "losses": outright.T}
        table = _by_pair(study, compared.products, columns).fillna(0).astype(int)
        tables[name] = table.assign(share=(table["wins"] + table["ties"] / 2) / table.sum(axis=1))
    return pd.concat(tables, names=["attribute"])


def most_first(study: Comparative, table: pd.DataFrame, attribute: str) -> pd.DataFrame:
    """One attribute's rows of a `scale` that have a value, from the most of it to the least."""
    rows = table.loc[attribute].dropna(subset="value")
    return rows.sort_values("value", ascending=scale_of(study, attribute).sign < 0, kind="stable")


def _by_pair(study: Study, products: Codes, tables: dict[str, np.ndarray]) -> pd.DataFrame:
    """A row for every pair in the study, from square tables of some of its products."""
    first, second, index = chosen_pairs(study.products, None)
    columns = {}
    for name, table in tables.items():
        whole = np.full((len(study.products),) * 2, np.nan)
        whole[np.ix_(products, products)] = table
        columns[name] = whole[first, second]
    return pd.DataFrame(columns, index)


def _checked(study: Comparative, alpha: float, n_resamples: int, rng: parallel.Seed) -> int:
    """The seed, once the arguments are known to be sound."""
    _require_comparative(study)
    require_probability(alpha)
    require_count(n_resamples, "n_resamples")
    return parallel.root_seed(rng)


def _require_comparative(study: object) -> None:
    require_kind(study, Study)
    if isinstance(study, Study) and not isinstance(study, Comparative):
        raise DataError(
            f"This analysis is for rankings or pairs, and this study is {study.kind}. Use "
            f"sk.{study.analysis}, or read the data with kind='ranking' or kind='pairs'."
        )
