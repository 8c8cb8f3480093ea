"""What CATA (check-all-that-apply) terms say about liking, and about an ideal product."""

import numpy as np
import pandas as pd

from ..common.arrays import Array
from ..common.multiplicity import holm
from ..errors import DataError, require_probability
from ..study import Profile, require_kind
from .averages import (
    FEWEST,
    adjusted_within_products,
    mean_where,
    paired_test,
    per_consumer,
    t_test,
)


def lifts(study: Profile, *, alpha: float = 0.05) -> pd.DataFrame:
    """How much more a consumer likes a product for which they cite a CATA term.

    Parameters
    ----------
    study : Profile
        A CATA (check-all-that-apply) study with a liking score.
    alpha : float, default 0.05
        The intervals have a confidence of 1 − `alpha`.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute.

        - ``lift``, ``se``: the change in liking, in points of its scale, and its standard error.
        - ``lower``, ``upper``, ``p_value``: the t interval and test. They are NaN unless at least
          five consumers cited the term for some products and not for others.
        - ``p_adjusted``: Holm's adjustment over the terms.

    See Also
    --------
    against_ideal : Which terms are cited more or less for a product than for the ideal.
    changes : What to change in each product.

    Notes
    -----
    The lift is the slope of liking on the citation within consumers, and its standard error is
    from leaving out one consumer at a time (the jackknife). The usual penalty-lift analysis pools
    all answers, and so finds false lifts when keen consumers both cite more and like more.
    A lift is an association: terms that are cited together have similar lifts.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.cata(100, attributes=["Crisp", "Dry"], lift={"Crisp": 1, "Dry": -1})
    >>> sk.consumer.lifts(study)["lift"].round().tolist()
    [1.0, -1.0]
    """
    terms = _terms(study)
    require_probability(alpha)
    if study.liking is None:
        raise DataError(
            'Lifts need a liking score. Name it when you read the data, as in liking="Overall".'
        )
    liking = study.scores(study.liking)
    lift, se, df = np.transpose([_slope(study.scores(term), liking) for term in terms])
    columns = {"lift": lift, "se": se, **t_test(lift, se, df, alpha)}
    table = pd.DataFrame(columns, index=pd.Index(terms, name="attribute"))
    return table.assign(p_adjusted=holm(table["p_value"]))


def against_ideal(study: Profile, *, alpha: float = 0.05) -> pd.DataFrame:
    """How much more often each CATA term is cited for a product than for the ideal product.

    Parameters
    ----------
    study : Profile
        A CATA (check-all-that-apply) study that was read with ``ideal=``.
    alpha : float, default 0.05
        The intervals have a confidence of 1 − `alpha`.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute and product.

        - ``share``, ``reference``: the proportions who cite the term for the product, and for
          the ideal, among the consumers who described both.
        - ``difference``: ``share`` minus ``reference``.
        - ``lower``, ``upper``, ``p_value``: the paired t interval and test, or NaN with fewer
          than five consumers.
        - ``p_adjusted``: Holm's adjustment over the terms of the product.

    See Also
    --------
    lifts : Whether a term goes with higher or lower liking.

    Notes
    -----
    Each consumer is compared with their own ideal. The ideal takes no part in any comparison
    between the real products.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.cata(100, 2, attributes=["Crisp"], citation=0.2, ideal=0.9)
    >>> (sk.consumer.against_ideal(study)["upper"] < 0).tolist()
    [True, True]
    """
    terms = _terms(study)
    require_probability(alpha)
    if study.ideal is None:
        raise DataError(
            'This study has no ideal product. Name it when you read the data, as in ideal="Ideal".'
        )
    tables = {}
    for term in terms:
        wanted = pd.DataFrame(per_consumer(study.ideal.scores(term)), study.ideal.assessors)
        reference = wanted.reindex(study.assessors).to_numpy()
        tables[term] = _compared(study, per_consumer(study.scores(term)), reference, alpha)
    return adjusted_within_products(pd.concat(tables, names=["attribute", "product"]))


def against_others(study: Profile, alpha: float) -> pd.DataFrame:
    """As `against_ideal`, with the mean of a consumer's other products as the reference."""
    tables = {}
    for term in _terms(study):
        cited = per_consumer(study.scores(term))
        others = np.isfinite(cited).sum(axis=1, keepdims=True) - 1
        rest = np.nansum(cited, axis=1, keepdims=True) - cited
        tables[term] = _compared(study, cited, rest / np.where(others, others, np.nan), alpha)
    return adjusted_within_products(pd.concat(tables, names=["attribute", "product"]))


def _terms(study: Profile) -> tuple[str, ...]:
    require_kind(study, Profile)
    if not study.ticks:
        raise DataError('This study has no CATA terms. Read columns of 0 and 1 with kind="cata".')
    return study.ticks


def _compared(study: Profile, cited: Array, reference: Array, alpha: float) -> pd.DataFrame:
    both = np.isfinite(cited - reference)
    columns = {
        "share": mean_where(cited, both, axis=0),
        "reference": mean_where(reference, both, axis=0),
        **paired_test(cited - reference, alpha),
    }
    return pd.DataFrame(columns, index=study.products)


def _slope(cited: Array, liking: Array) -> tuple[float, float, float]:
    """The slope within consumers, its jackknife standard error, and the degrees of freedom."""
    cited, liking = cited.reshape(len(cited), -1), liking.reshape(len(liking), -1)
    both = np.isfinite(cited + liking)
    centred = np.where(both, cited - mean_where(cited, both)[:, None], 0)
    squares = (centred**2).sum(axis=1)
    products = np.nansum(centred * liking, axis=1)[squares > 0]
    squares = squares[squares > 0]
    n = len(squares)
    if n == 0:
        return np.nan, np.nan, np.nan
    slope = products.sum() / squares.sum()
    if n < FEWEST:
        return slope, np.nan, np.nan
    without_each = (products.sum() - products) / (squares.sum() - squares)
    se = np.sqrt((n - 1) * without_each.var())
    return slope, se if se > 1e-12 else np.nan, n - 1
