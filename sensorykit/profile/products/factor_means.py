"""The mean of each level of a factor, or of each combination of levels."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from ...common.arrays import Array, group_ids, indicators
from ...errors import DataError, require_choice, require_probability
from ...messages import message
from ...study import Profile
from ...study.limits import require_within
from ..cells import Attribute
from ..designs.estimates import Estimates
from ..designs.models import model
from ..designs.product_means import estimates
from ..results import analysis, block_per_attribute, product_index, spread_out
from .intervals import from_average
from .letters import lettered

MOST_COMBINATIONS = 3_000
NOT_ESTIMABLE = message("This mean cannot be estimated from the products that were scored.")


@analysis
def factor_means(
    study: Profile, factors: str | Sequence[str], *, alpha: float = 0.05
) -> pd.DataFrame:
    """Give the least-squares means of a factor's levels, or of several factors' combinations.

    Parameters
    ----------
    study : Profile
        A study whose products make a factorial, as when read with ``product=["Fat", "Salt"]``.
    factors : str or list of str
        One factor, or several for the means of their combinations.
    alpha : float
        The significance level.

    Returns
    -------
    pandas.DataFrame
        Index attribute and each factor. `mean`; `se`, which serves to compare these means;
        `letters` from Tukey's test, as in `means`; `deviation` from the average of these means,
        with its `p_value` and `direction` as in `standouts`; `note`, what was not compared.

    See Also
    --------
    effects : The F test of each factor.

    Notes
    -----
    The other factors' levels weigh equally. A combination that nobody scored is predicted from the
    main effects, and a control beside the factorial is left out. Letters and directions separate
    the means only where their F test is significant.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(8, 4, attributes=["Rich"], effects=[0, 0, 3, 3]).to_frame()
    >>> number = scores.pop("product").str[1].astype(int)
    >>> scores["Fat"], scores["Salt"] = number.gt(2).map({False: "low", True: "full"}), number % 2
    >>> study = sk.read(scores, product=["Fat", "Salt"])
    >>> sk.profile.factor_means(study, "Fat").loc[("Rich", "full"), "direction"]
    'high'
    """
    require_probability(alpha)
    names = list(dict.fromkeys([factors] if isinstance(factors, str) else factors))
    if not study.factors or not names:
        raise DataError(
            "Name a factor of a study whose product is two or more columns, "
            "as when it is read with product=['Fat', 'Salt']."
        )
    factorial = _Factorial(study, [require_choice(name, study.factors, "factor") for name in names])
    estimated = estimates(study)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.untested:
            return {"letters": "", "direction": ""}
        weights = factorial.weights(data)
        known = np.isfinite(weights[:, 0])
        if known.sum() < 2:
            return {"letters": "", "direction": "", "note": NOT_ESTIMABLE}
        means = estimated[name].combined(weights[known])
        significant = means.all_equal().p_value <= alpha
        letters, notes = lettered(means, alpha, significant=significant)
        columns = {"mean": means.means, "se": _comparing_se(means), "letters": letters}
        columns |= from_average(means, alpha, significant=significant)
        return spread_out(known, {**columns, "note": notes}, NOT_ESTIMABLE)

    columns = ["mean", "se", "letters", "deviation", "p_value", "direction"]
    return block_per_attribute(study, factorial.rows, columns, block)


class _Factorial:
    """Every combination of the factors' levels, and how they average to the rows of a table."""

    def __init__(self, study: Profile, shown: Sequence[str]) -> None:
        self.inside = ~np.isin(study.products, model(study).apart)
        crossed = {name: list(compress(each, self.inside)) for name, each in study.factors.items()}
        levels = {name: list(dict.fromkeys(each)) for name, each in crossed.items()}
        shape = [len(each) for each in levels.values()]
        require_within(
            math.prod(shape), MOST_COMBINATIONS, "combinations of the factors", "Use fewer factors."
        )
        grid = dict(zip(levels, np.indices(shape).reshape(len(shape), -1), strict=True))
        self.rows = product_index({name: levels[name] for name in shown})
        row = np.ravel_multi_index([grid[name] for name in shown], self.rows.levshape)
        self.averaging = indicators(row).T * len(self.rows) / len(row)
        self.main_effects = np.hstack([indicators(level) for level in grid.values()])
        codes = [group_ids(np.array(each)) for each in crossed.values()]
        self.combination = np.ravel_multi_index(codes, shape)

    def weights(self, data: Attribute) -> Array:
        """Rows × scored products: each mean's weights, or NaN where it cannot be estimated."""
        scored = self.combination[data.products[self.inside]]
        filling = self.main_effects @ np.linalg.pinv(self.main_effects[scored])
        unknown = ~np.isclose(filling @ self.main_effects[scored], self.main_effects).all(axis=1)
        filling[scored] = np.eye(len(scored))
        weights = np.zeros((len(self.rows), data.design.n_products))
        weights[:, self.inside[data.products]] = self.averaging @ filling
        weights[self.averaging @ unknown > 0] = np.nan
        return weights


def _comparing_se(means: Estimates) -> Array:
    """What each mean adds, on average, to the standard error of a difference from it."""
    n = len(means.means)
    first, second = np.nonzero(~np.eye(n, dtype=bool))
    variances = pd.Series(means.differences(first, second).se ** 2)
    return np.sqrt(variances.groupby(first).mean().to_numpy() / 2)
