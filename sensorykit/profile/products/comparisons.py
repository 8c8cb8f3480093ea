"""Which attributes separate the products, and which products differ from which."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from ...common.multiplicity import false_discovery, holm, tukey
from ...common.pairs import chosen_pairs
from ...common.parallel import Seed
from ...errors import require_probability
from ...study import Profile
from ..cells import Attribute, attributes, spread_over
from ..designs.estimates import NO_TEST
from ..designs.mixed import estimates, fits
from ..designs.models import model
from ..methods.permutation import N_RESAMPLES, PermutationTest
from ..results import NOT_SCORED, OTHER_DAYS, block_per_attribute
from .intervals import compared
from .letters import lettered
from .relabelling import relabelled, rows_of

VERDICT_METHOD = "mam_ca"


def verdicts(
    study: Profile,
    *,
    alpha: float = 0.05,
    test: PermutationTest | None = None,
    n_resamples: int = N_RESAMPLES,
    rng: Seed = 0,
) -> pd.DataFrame:
    """Does each attribute separate the products?

    The design fixes the test beforehand, and `model` says which it is: the conditional adjusted
    MAM against the "cells" null (for ticks the raw F), or the F test of a mixed model. The study
    keeps the result. To use your own permutations, pass a `test` of this study or see `with_test`.

    Returns
    -------
    Index attribute. `F`, `p_value`, `p_source` and `p_smallest` as in `permutation_test`, with the
    source "Satterthwaite" for a mixed model; `significant`; `p_adjusted` for false discoveries
    over the attributes, and whether the verdict `survives` that; `note`.
    """
    require_probability(alpha)
    given = None if test is None else rows_of(test, study)
    if model(study).mixed:
        rows = _mixed_verdicts(study)
    else:
        rows = pd.DataFrame((given or relabelled(study, n_resamples, rng)).values())
    rows.index = pd.Index(study.attributes, name="attribute")
    adjusted = false_discovery(rows["p_value"])
    return rows[["F", "p_value", "p_source", "p_smallest"]].assign(
        significant=rows["p_value"] <= alpha,
        p_adjusted=adjusted,
        survives=adjusted <= alpha,
        note=rows["note"],
    )


def _mixed_verdicts(study: Profile) -> pd.DataFrame:
    found, rows = fits(study, with_order=model(study).allows_for_order), []
    for name, data in attributes(study):
        test = NO_TEST if data.obstacle else found[name].product_test
        if np.isnan(test.p_value):
            rows.append((test.f, np.nan, "not tested", np.nan, data.obstacle or OTHER_DAYS))
        else:
            rows.append((test.f, test.p_value, "Satterthwaite", 0.0, ""))
    return pd.DataFrame(rows, columns=["F", "p_value", "p_source", "p_smallest", "note"])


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
    found, table = estimates(study), mean_table(study)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {"mean": table[name], "letters": ""}
        letters = np.full(len(study.products), "", dtype=object)
        letters[data.products] = lettered(found[name], alpha) if separates[name] else "a"
        return {
            "mean": table[name],
            "se": data.per_product(found[name].se),
            "letters": letters,
            "note": np.where(data.products, "", NOT_SCORED),
        }

    rows = pd.Index(study.products, name="product")
    return block_per_attribute(study, rows, ["mean", "se", "letters"], block)


def mean_table(study: Profile) -> pd.DataFrame:
    """The means alone, as products × attributes."""
    found = estimates(study) if model(study).mixed else {}
    table = np.full((len(study.products), len(study.attributes)), np.nan)
    for column, (name, data) in zip(table.T, attributes(study), strict=True):
        if data.has_means:
            own = found[name].means if name in found else data.means
            # Allowing for gaps can take a mean a little past the end of its scale.
            scale = (0, 1) if data.ticks else study.scale
            column[data.products] = own.clip(*scale) if scale else own
    products = pd.Index(study.products, name="product")
    return pd.DataFrame(table, products, pd.Index(study.attributes, name="attribute"))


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
    found = estimates(study)
    first, second, _ = chosen_pairs(study.products, products)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {"differ": False}
        scored = data.products[first] & data.products[second]
        place = np.cumsum(data.products) - 1
        differences = found[name].differences(place[first[scored]], place[second[scored]])
        family = tukey(data.design.n_products)
        columns = compared(data, differences, family, alpha, widen=allow_for_scaling)
        block = {column: spread_over(scored, values) for column, values in columns.items()}
        other_days = np.where(np.isnan(block["se"]), OTHER_DAYS, "")
        return block | {
            "differ": separates[name] & ((block["lower"] > 0) | (block["upper"] < 0)),
            "note": np.where(scored, other_days, "Nobody scored one of the two."),
        }

    rows = pd.MultiIndex([study.products] * 2, [first, second], names=["product", "other"])
    columns = ["difference", "se", "df", "lower", "upper", "p_value", "differ"]
    return block_per_attribute(study, rows, columns, block)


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
    found = estimates(study)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {"direction": ""}
        n = data.design.n_products
        and_average = found[name].combined(np.vstack([np.eye(n), np.full(n, 1 / n)]))
        size, se, df = and_average.differences(np.arange(n), np.full(n, n))
        p = 2 * stdtr(df, -np.abs(size / se))
        # Two products' deviations are one test, seen from both sides.
        t, p = data.per_product(size / se), data.per_product(holm(p) if n > 2 else p)
        clear = separates[name] & (p <= alpha)
        return {
            "deviation": data.per_product(size),
            "t": t,
            "p_value": p,
            "direction": np.where(clear, np.where(t > 0, "high", "low"), ""),
            "note": np.select([~data.products, np.isnan(t)], [NOT_SCORED, OTHER_DAYS], ""),
        }

    rows = pd.Index(study.products, name="product")
    return block_per_attribute(study, rows, ["deviation", "t", "p_value", "direction"], block)
