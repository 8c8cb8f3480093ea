"""The product means, and which products differ from which."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...common.multiplicity import tukey
from ...common.pairs import chosen_pairs
from ...study import Profile
from ..cells import Attribute, attributes
from ..designs.mixed import verdict_fits
from ..designs.product_means import estimates
from ..methods.permutation import PermutationTest
from ..results import (
    NOT_ALL_SCORED,
    NOT_SCORED,
    OTHER_DAYS,
    analysis,
    block_per_attribute,
    notes_where,
    spread_out,
)
from .intervals import compared, from_average
from .letters import lettered
from .verdicts import verdicts

VERDICT_METHOD = "mam_ca"


@analysis
def means(
    study: Profile, *, alpha: float = 0.05, test: PermutationTest | None = None
) -> pd.DataFrame:
    """Product means from the verdicts' model, which allow for who missed what.

    Returns
    -------
    Index (attribute, product). `mean`, for ticks a share; `se`, which for scores leaves out the
    assessors' levels, and so serves for comparing products; `letters`, shared by two products
    exactly when `pairwise` does not say that they differ; `note`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> means(sk.simulate.profile(12, 3, effects=[0, 0, 5]))["letters"].tolist()
    ['b', 'b', 'a']
    """
    separates = verdicts(study, alpha=alpha, test=test)["significant"]
    estimated, table = estimates(study), mean_table(study)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {"mean": table[name], "letters": ""}
        letters, notes = lettered(estimated[name], alpha, significant=separates[name])
        columns = {"se": estimated[name].se, "letters": letters, "note": notes}
        return {"mean": table[name], **spread_out(data.products, columns, NOT_SCORED)}

    rows = pd.Index(study.products, name="product")
    return block_per_attribute(study, rows, ["mean", "se", "letters"], block)


@analysis
def mean_table(study: Profile) -> pd.DataFrame:
    """The means alone, as products × attributes."""
    fits = verdict_fits(study)
    table = np.full((len(study.products), len(study.attributes)), np.nan)
    for column, (name, data) in zip(table.T, attributes(study), strict=True):
        if data.has_means:
            values = fits[name].products.means if name in fits else data.means
            # Allowing for missing values can take a mean a little past the end of its scale.
            scale = (0, 1) if data.ticks else study.scale
            column[data.products] = values.clip(*scale) if scale else values
    products = pd.Index(study.products, name="product")
    return pd.DataFrame(table, products, pd.Index(study.attributes, name="attribute"))


@analysis
def pairwise(
    study: Profile,
    *,
    alpha: float = 0.05,
    test: PermutationTest | None = None,
    allow_for_scaling: bool = True,
    products: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Every pair of products, by Tukey's test on the verdicts' model.

    Parameters
    ----------
    allow_for_scaling
        Where assessors use very different ranges of the scale, the size of a large difference is
        less certain than Tukey's interval says. This widens such intervals, and changes no test.
    products
        Only this pair, in this order. It is still adjusted for all pairs.

    Returns
    -------
    Index (attribute, product, other). `difference`, product minus other, with its `se` and `df`;
    `lower` and `upper`; Tukey's `p_value`; `differ`, where that is below alpha and the attribute's
    verdict is significant too; `note`.
    """
    separates = verdicts(study, alpha=alpha, test=test)["significant"]
    estimated = estimates(study, "where uneven" if allow_for_scaling else "never")
    first, second, _ = chosen_pairs(study.products, products)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {"differ": False}
        scored = data.products[first] & data.products[second]
        place = np.cumsum(data.products) - 1
        differences = estimated[name].differences(place[first[scored]], place[second[scored]])
        family = tukey(data.design.n_products)
        columns = compared(data, differences, family, alpha, widen=allow_for_scaling)
        columns["differ"] = separates[name] & ((columns["lower"] > 0) | (columns["upper"] < 0))
        return spread_out(scored, columns, NOT_ALL_SCORED)

    rows = pd.MultiIndex([study.products] * 2, [first, second], names=["product", "other"])
    columns = ["difference", "se", "df", "lower", "upper", "p_value", "differ"]
    return block_per_attribute(study, rows, columns, block)


@analysis
def standouts(
    study: Profile, *, alpha: float = 0.05, test: PermutationTest | None = None
) -> pd.DataFrame:
    """What marks out each product: where it lies clearly above or below the average product.

    Returns
    -------
    Index (attribute, product). `deviation` from the average of the products; `t`, that over its
    standard error; `p_value`, with Holm's adjustment over the products; `direction`, "high" or
    "low" where that and the attribute's verdict are both significant, else empty; `note`.
    """
    separates = verdicts(study, alpha=alpha, test=test)["significant"]
    estimated = estimates(study)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {"direction": ""}
        columns = from_average(estimated[name], alpha, significant=separates[name])
        columns["note"] = notes_where(data.design.n_products, (np.isnan(columns["t"]), OTHER_DAYS))
        return spread_out(data.products, columns, NOT_SCORED)

    rows = pd.Index(study.products, name="product")
    return block_per_attribute(study, rows, ["deviation", "t", "p_value", "direction"], block)
