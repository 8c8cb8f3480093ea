"""Which attributes separate the products, and which products differ from which."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from ..errors import DataError, require_probability
from ..multiplicity import false_discovery, holm
from ..parallel import Seed
from ..study import Array, Profile
from . import tukey
from .cells import TINY, Attribute, attributes, divide, spread_over
from .letters import letters
from .methods import unavailable
from .permutation import PermutationTest, permutation_test
from .scaling import Scaling
from .tables import per_attribute

VERDICT_METHOD = "mam_ca"


def verdicts(
    study: Profile,
    *,
    alpha: float = 0.05,
    test: PermutationTest | None = None,
    n_resamples: int = 9999,
    rng: Seed = 0,
) -> pd.DataFrame:
    """Does each attribute separate the products?

    The test is fixed beforehand: the conditional adjusted MAM against the "cells" null. With two
    products that is the raw ANOVA. Pass a `test` that includes "mam_ca" to save running it again;
    every function that depends on the verdicts takes one.

    Returns
    -------
    Index attribute. `F`, `p_value`, `p_source` and `p_smallest` as in `permutation_test`;
    `significant`; `p_adjusted` for false discoveries over the attributes, and whether the verdict
    `survives` that; `note`.
    """
    require_probability(alpha)
    if test is None:
        test = permutation_test(study, methods=VERDICT_METHOD, n_resamples=n_resamples, rng=rng)
    if VERDICT_METHOD not in test.methods or not set(study.attributes) <= set(test.attributes):
        raise DataError(f"test must cover this study's attributes with method {VERDICT_METHOD!r}.")
    rows = test.table.xs(VERDICT_METHOD, level="method").loc[list(study.attributes)]
    adjusted = false_discovery(rows["p_value"])
    return rows[["F", "p_value", "p_source", "p_smallest"]].assign(
        significant=rows["p_value"] <= alpha,
        p_adjusted=adjusted,
        survives=adjusted <= alpha,
        note=rows["note"],
    )


def means(
    study: Profile, *, alpha: float = 0.05, test: PermutationTest | None = None
) -> pd.DataFrame:
    """Least-squares product means, which allow for who missed what.

    Returns
    -------
    Index (attribute, product). `mean`; `se`, from the interaction, so it serves for comparing
    products and leaves out the assessors' levels; `letters`, shared by two products exactly when
    `pairwise` does not say that they differ; `note`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> means(sk.simulate.profile(12, 3, effects=[0, 0, 5]))["letters"].tolist()
    ['b', 'b', 'a']
    """
    separates = verdicts(study, alpha=alpha, test=test)["significant"]

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if not data.has_means:
            return {"letters": ""}
        mean = data.per_product(data.levels.mean() + data.effects)
        if data.obstacle:
            return {"mean": mean, "letters": ""}
        design = data.design
        # A mean is the average of the assessors' averages, plus a contrast of product effects.
        contrasts = np.eye(design.n_products) - (design.tasted.T / design.n_cells).mean(axis=1)
        variance = ((contrasts @ design.root) ** 2).sum(axis=1)
        variance += (1 / design.n_cells).mean() / design.n_assessors
        difference, se = _differences(data)
        differ = separates[name] & (np.abs(difference) > _tukey_factor(data, alpha) * se)
        found = np.full(len(study.products), "", dtype=object)
        found[data.products] = letters(data.effects.round(12), differ)
        return {
            "mean": mean,
            "se": data.per_product(np.sqrt(variance * data.variance)),
            "letters": found,
            "note": np.where(data.products, "", "Nobody scored this product."),
        }

    rows = pd.Index(study.products, name="product")
    return per_attribute(study, rows, ["mean", "se", "letters"], block)


def mean_table(study: Profile) -> pd.DataFrame:
    """The least-squares means alone, as products × attributes."""
    columns = {
        name: data.per_product(data.levels.mean() + data.effects) if data.has_means else np.nan
        for name, data in attributes(study)
    }
    table = pd.DataFrame(columns, index=pd.Index(study.products, name="product"))
    return table.rename_axis(columns="attribute")


def pairwise(
    study: Profile,
    *,
    alpha: float = 0.05,
    test: PermutationTest | None = None,
    allow_for_scaling: bool = True,
) -> pd.DataFrame:
    """Every pair of products, by Tukey's test on the interaction mean square.

    Parameters
    ----------
    allow_for_scaling
        Where assessors use very different ranges of the scale, the size of a large difference is
        less certain than Tukey's interval says. This widens such intervals, and changes no test.

    Returns
    -------
    Index (attribute, product, other). `difference`, product minus other, with its `se` and `df`;
    `lower` and `upper`; Tukey's `p_value`; `differ`, where that is below alpha and the attribute's
    verdict is significant too; `note`.
    """
    separates = verdicts(study, alpha=alpha, test=test)["significant"]
    first, second = np.triu_indices(len(study.products), 1)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {"differ": False}
        scored = data.products[first] & data.products[second]
        pairs = np.triu_indices(data.design.n_products, 1)
        difference, se = (matrix[pairs] for matrix in _differences(data))
        margin, df = _tukey_factor(data, alpha) * se, data.design.df_interaction
        q = np.sqrt(2) * np.abs(difference) / se
        wider = np.maximum(margin, _scaling_margin(data, alpha)[pairs] * allow_for_scaling)
        # Scaling casts doubt on the size of a difference, and none on a sign that the test found.
        sign = np.sign(difference) * (np.abs(difference) > margin)
        columns = {
            "difference": difference,
            "se": se,
            "lower": np.maximum(difference - wider, np.where(sign > 0, TINY * se, -np.inf)),
            "upper": np.minimum(difference + wider, np.where(sign < 0, -TINY * se, np.inf)),
            "p_value": tukey.p_value(q, data.design.n_products, df),
        }
        block = {column: spread_over(scored, values) for column, values in columns.items()}
        return block | {
            "df": df,
            "differ": separates[name] & (np.abs(block["difference"]) > spread_over(scored, margin)),
            "note": np.where(scored, "", "Nobody scored one of the two."),
        }

    rows = pd.MultiIndex([study.products] * 2, [first, second], names=["product", "other"])
    columns = ["difference", "se", "df", "lower", "upper", "p_value", "differ"]
    return per_attribute(study, rows, columns, block)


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

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {"direction": ""}
        t = data.effects / np.sqrt(np.diag(data.design.covariance) * _variance(data))
        p = 2 * stdtr(data.design.df_interaction, -np.abs(t))
        # Two products' deviations are one test, seen from both sides.
        t, p = data.per_product(t), data.per_product(holm(p) if len(p) > 2 else p)
        clear = separates[name] & (p <= alpha)
        return {
            "deviation": data.per_product(data.effects),
            "t": t,
            "p_value": p,
            "direction": np.where(clear, np.where(t > 0, "high", "low"), ""),
        }

    rows = pd.Index(study.products, name="product")
    return per_attribute(study, rows, ["deviation", "t", "p_value", "direction"], block)


def _variance(data: Attribute) -> float:
    """The interaction variance, kept above rounding so that equal means never differ."""
    return max(data.variance, TINY * data.unit**2)


def _differences(data: Attribute) -> tuple[Array, Array]:
    """J × J differences of product means, and their standard errors."""
    covariance = data.design.covariance
    own = np.diag(covariance)
    variance = np.maximum(own[:, None] + own - 2 * covariance, 0) * _variance(data)
    return data.effects[:, None] - data.effects, np.sqrt(variance)


def _scaling_margin(data: Attribute, alpha: float) -> Array:
    """J × J margins when slopes vary between assessors, as in Brockhoff et al. (2015).

    One chance event, the panel's average slope, stretches all differences together. So that part
    of a margin is one test at alpha / 2, however many pairs there are.
    """
    design, (difference, se) = data.design, _differences(data)
    split = Scaling(data.cells).split(adjusted=False)
    if unavailable(design, "mam") or data.cells.ss_interaction[0] <= TINY:
        return 0 * se
    disagreement = (split.ss_disagreement / split.df_disagreement)[0] * data.unit**2
    scaling = (split.ss_scaling / split.df_scaling)[0] * data.unit**2
    if scaling <= disagreement:
        return 0 * se
    average_slope = divide(scaling - disagreement, data.cells.ss_product[0]) / data.unit**2
    return np.hypot(
        _tukey_factor(data, alpha) * se * np.sqrt(disagreement / data.variance),
        stdtrit(split.df_scaling[0], 1 - alpha / 4) * np.sqrt(average_slope) * difference,
    )


def _tukey_factor(data: Attribute, alpha: float) -> float:
    return tukey.critical(alpha, data.design.n_products, data.design.df_interaction) / np.sqrt(2)
