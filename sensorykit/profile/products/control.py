"""Each product against a control, and whether it meets the wishes for a new formula."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ...common.arrays import Array
from ...common.multiplicity import dunnett
from ...errors import DataError, require_choice, require_probability
from ...study import Profile, require_kind
from ...study.wishes import STRONGER, UNCLEAR, WEAKER, Wishes, outcome_table, parsed
from ..cells import Attribute, spread_over
from ..designs.estimates import unpooled_covariance
from ..designs.mixed import estimates
from ..results import NOT_SCORED, OTHER_DAYS, block_per_attribute
from .intervals import compared, limits


def against_control(study: Profile, control: object = None, *, alpha: float = 0.05) -> pd.DataFrame:
    """Each product minus the control, by Dunnett's test on the verdicts' model.

    `control` is the study's own unless another product is named. The test stands by itself: it
    asks a narrower question than `verdicts`, and can find a difference where that finds none.

    Returns
    -------
    Index (attribute, product). `difference` with its `se` and `df`; `lower`, `upper` and `p_value`,
    which hold for all of an attribute's products at once; `direction`, "higher" or "lower" where
    the difference is clear, else empty; `note`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["Now", "A", "B"], effects=[0, 0, -3])
    >>> against_control(study, "Now")["direction"].tolist()
    ['', 'lower']
    """
    require_probability(alpha)
    reference = study.products.index(_control(study, control))
    others = np.delete(np.arange(len(study.products)), reference)
    found = estimates(study)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle or not data.products[reference]:
            return {"direction": "", "note": data.obstacle or "Nobody scored the control."}
        scored, place = data.products[others], np.cumsum(data.products) - 1
        first = place[others[scored]]
        second = np.full(scored.sum(), place[reference])
        differences = found[name].differences(first, second)
        each = np.eye(data.design.n_products)
        contrasts = (each[first] - each[second])[np.isfinite(differences.se)]
        family = dunnett(contrasts @ found[name].covariance @ contrasts.T)
        columns = compared(data, differences, family, alpha)
        block = {column: spread_over(scored, values) for column, values in columns.items()}
        other_days = np.where(np.isnan(block["se"]), OTHER_DAYS, "")
        direction = np.select([block["lower"] > 0, block["upper"] < 0], ["higher", "lower"], "")
        return block | {"direction": direction, "note": np.where(scored, other_days, NOT_SCORED)}

    rows = pd.Index(study.products, name="product")[others]
    columns = ["difference", "se", "df", "lower", "upper", "p_value", "direction"]
    return block_per_attribute(study, rows, columns, block)


def wishes(
    study: Profile, wanted: Wishes, control: object = None, *, alpha: float = 0.05
) -> pd.DataFrame:
    """Whether each product has "met" or "missed" each wish, or it is "undecided".

    Parameters
    ----------
    wanted
        A wish for each attribute that matters. "more" and "less" follow `against_control`.
        "similar", "not more" and "not less" take a margin in units of the scale, as in
        "similar:0.5", and for ticks as a share. The chance that any product is wrongly said to
        meet a wish is at most `alpha`.

    Returns
    -------
    Products × wishes, with columns such as "Sweet: less". `wish_evidence` has the figures.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["Now", "A", "B"], attributes=["Sweet"], effects=[0, 0, -3])
    >>> wishes(study, {"Sweet": "similar:1.5"}, "Now")["Sweet: similar (±1.5)"].tolist()
    ['met', 'missed']
    """
    return outcome_table(wish_evidence(study, wanted, control, alpha=alpha))


def wish_evidence(
    study: Profile, wanted: Wishes, control: object = None, *, alpha: float = 0.05
) -> pd.DataFrame:
    """The figures behind `wishes`.

    Returns
    -------
    Index (attribute, product). `wish`; `difference` from the control; `lower` and `upper`, the
    interval that decides, and its `level`; `outcome`; `direction` as in `against_control`; `note`.
    """
    require_kind(study, Profile)
    asked = parsed(study, wanted, alpha)
    part = study.select(asked)
    reference = study.products.index(_control(study, control))
    table = against_control(part, control, alpha=alpha)
    figures = table[["difference", "se", "df", "lower", "upper"]].to_numpy()
    verdicts = table["direction"].map({"higher": STRONGER, "lower": WEAKER, "": UNCLEAR}).to_numpy()
    blocks = np.split(np.arange(len(table)), len(asked))
    rows_of = dict(zip(part.attributes, blocks, strict=True))

    def block(name: str, data: Attribute) -> dict[str, Any]:
        wish, (size, se, df, lower, upper) = asked[name], figures[rows_of[name]].T
        level = wish.level(alpha, int(np.isfinite(se).sum()))
        if wish.has_margin and np.isfinite(se).any():
            # Products that everybody scores 0 shrink the pooled error, and must not make the
            # others look alike.
            se = np.maximum(se, _unpooled_se(data, reference))
            lower, upper = limits(data, size, stdtrit(df, (1 + level) / 2) * se, 2 * alpha)
        return {
            "wish": str(wish),
            "difference": size,
            "lower": lower,
            "upper": upper,
            "level": level,
            "outcome": wish.outcomes(verdicts[rows_of[name]], lower, upper),
        }

    columns = ["wish", "difference", "lower", "upper", "level", "outcome"]
    evidence = block_per_attribute(part, table.index.unique("product"), columns, block)
    return evidence[columns].assign(direction=table["direction"], note=table["note"])


def _unpooled_se(data: Attribute, reference: int) -> Array:
    covariance = unpooled_covariance(data)
    place = np.count_nonzero(data.products[:reference])
    variance = np.diag(covariance) + covariance[place, place] - 2 * covariance[place]
    return np.delete(data.per_product(np.sqrt(np.maximum(variance, 0))), reference)


def _control(study: Profile, control: object) -> str:
    require_kind(study, Profile)
    label = study.control if control is None else control
    if label is None:
        raise DataError(f"Say which product is the control, as in control={study.products[0]!r}.")
    return require_choice(label, study.products, "product")
