"""Each product against a control, and whether it meets the wishes for a new formula."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ...common.multiplicity import dunnett
from ...errors import DataError, require_choice, require_probability
from ...messages import message
from ...study import Profile
from ...study.wishes import NO_RESULT, STRONGER, UNCLEAR, WEAKER, Wishes, outcome_table, parsed
from ..cells import Attribute
from ..designs.product_means import Unpooled, estimates
from ..results import NOT_SCORED, analysis, block_per_attribute, spread_out
from .intervals import compared, limits

NO_CONTROL = message("Nobody scored the control.")


@analysis
def against_control(
    study: Profile, control: object = None, *, alpha: float = 0.05, allow_for_scaling: bool = True
) -> pd.DataFrame:
    """Compare each product with the control by Dunnett's test.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    control : str, optional
        The product to compare with, if it is not the study's `control`.
    alpha : float
        The significance level.
    allow_for_scaling : bool
        Allow for how assessors use the scale. False gives the textbook test, as emmeans prints it.

    Returns
    -------
    pandas.DataFrame
        Index (attribute, product). `difference` from the control, with its `se` and `df`; `lower`,
        `upper` and `p_value`, which are adjusted for all of an attribute's products, and NaN where
        a product was not compared; `direction`, "higher" or "lower" where the difference is
        significant, else empty; `note`, the reason for a missing result.

    See Also
    --------
    wishes : Whether a product is similar enough to the control.
    pairwise : All pairs, with the same allowance for the use of the scale.

    Notes
    -----
    The test uses the model of `verdicts`, but does not wait for a significant verdict: it asks a
    narrower question, and can find a difference where that finds none. A difference that is not
    significant does not demonstrate similarity.

    References
    ----------
    Dunnett (1955), Journal of the American Statistical Association 50, 1096-1121.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["Now", "A", "B"], attributes=["Sweet"], effects=[0, 0, -3])
    >>> sk.profile.against_control(study, "Now")["direction"].tolist()
    ['', 'lower']
    """
    require_probability(alpha)
    unpooled: Unpooled = "where uneven" if allow_for_scaling else "never"
    return _against(study, _control(study, control), alpha, unpooled)


def _against(study: Profile, control: str, alpha: float, unpooled: Unpooled) -> pd.DataFrame:
    reference = study.products.index(control)
    others = np.delete(np.arange(len(study.products)), reference)
    estimated = estimates(study, unpooled)

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.untested or not data.products[reference]:
            return {"direction": "", "note": data.untested or NO_CONTROL}
        scored, place = data.products[others], np.cumsum(data.products) - 1
        each = np.eye(data.design.n_products)
        weights = each[place[others[scored]]] - each[place[reference]]
        differences = estimated[name].contrasts(weights)
        weights = weights[np.isfinite(differences.se)]
        family = dunnett(weights @ estimated[name].covariance @ weights.T)
        columns = compared(data, differences, family, alpha, widen=unpooled != "never")
        sides = [columns["lower"] > 0, columns["upper"] < 0]
        columns["direction"] = np.select(sides, ["higher", "lower"], "")
        return spread_out(scored, columns, NOT_SCORED)

    rows = pd.Index(study.products, name="product")[others]
    columns = ["difference", "se", "df", "lower", "upper", "p_value", "direction"]
    return block_per_attribute(study, rows, columns, block)


@analysis
def wishes(
    study: Profile, wanted: Wishes, control: object = None, *, alpha: float = 0.05
) -> pd.DataFrame:
    """Judge each product against action standards, such as equivalence to the control.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    wanted : dict
        An action standard for each attribute that matters: "more", "less" or "different"; or
        "similar", "not more" or "not less" with a margin in units of the scale, as in
        "similar:0.5". The margin of a CATA term is a proportion.
    control : str, optional
        The product to compare with, if it is not the study's `control`.
    alpha : float
        The chance, for each standard, that any product is wrongly said to meet it.

    Returns
    -------
    pandas.DataFrame
        Products × standards, with columns such as "Sweet: less". Each cell is "met", "missed" (not
        met) or "undecided" (not demonstrated, or not compared).

    See Also
    --------
    wish_evidence : The intervals behind each outcome, and the reason where there is none.

    Notes
    -----
    "more", "less" and "different" follow `against_control`. "similar" is a test of equivalence by
    two one-sided tests, and "not more" and "not less" are tests of non-inferiority.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["Now", "A", "B"], attributes=["Sweet"], effects=[0, 0, -3])
    >>> sk.profile.wishes(study, {"Sweet": "similar:1.5"}, "Now").iloc[:, 0].tolist()
    ['met', 'missed']
    """
    return outcome_table(wish_evidence(study, wanted, control, alpha=alpha))


@analysis
def wish_evidence(
    study: Profile, wanted: Wishes, control: object = None, *, alpha: float = 0.05
) -> pd.DataFrame:
    """Give the intervals that decide each action standard.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    wanted : dict
        An action standard for each attribute that matters: "more", "less" or "different"; or
        "similar", "not more" or "not less" with a margin in units of the scale, as in
        "similar:0.5". The margin of a CATA term is a proportion.
    control : str, optional
        The product to compare with, if it is not the study's `control`.
    alpha : float
        The chance, for each standard, that any product is wrongly said to meet it.

    Returns
    -------
    pandas.DataFrame
        Index (attribute, product). `wish`, the standard; `difference` from the control; `lower` and
        `upper`, the interval that decides, or NaN where the product was not compared; its `level`;
        `outcome` as in `wishes`; `direction` as in `against_control`; `note`, the reason for a
        missing result.

    See Also
    --------
    wishes : The outcomes alone.

    Notes
    -----
    With k products beside the control, a margin's interval has the level 1 − 2 alpha / k. Its
    standard error is the larger of the model's and that of the assessors' own differences.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, ["Now", "A", "B"], attributes=["Sweet"], effects=[0, 0, -3])
    >>> sk.profile.wish_evidence(study, {"Sweet": "similar:1.5"}, "Now")["level"].tolist()
    [0.95, 0.95]
    """
    asked = parsed(study, wanted, alpha)
    part, control = study.select(asked), _control(study, control)
    table = against_control(part, control, alpha=alpha)
    # Similarity must not rest on an error that other products made small, so a margin takes at
    # least the standard error of the assessors' own differences.
    table["se"] = _against(part, control, alpha, "always")["se"]
    figures = table[["difference", "se", "df", "lower", "upper"]].to_numpy()
    verdicts = table["direction"].map({"higher": STRONGER, "lower": WEAKER, "": UNCLEAR})
    verdicts = verdicts.where(table["p_value"].notna(), NO_RESULT)
    blocks = np.split(np.arange(len(table)), len(asked))
    rows_of = dict(zip(part.attributes, blocks, strict=True))

    def block(name: str, data: Attribute) -> dict[str, Any]:
        wish, (size, se, df, lower, upper) = asked[name], figures[rows_of[name]].T
        level = wish.level(alpha, int(np.isfinite(se).sum()))
        if wish.has_margin and np.isfinite(se).any():
            lower, upper = limits(data, size, stdtrit(df, (1 + level) / 2) * se, 2 * alpha)
        return {
            "wish": str(wish),
            "difference": size,
            "lower": lower,
            "upper": upper,
            "level": level,
            "outcome": wish.outcomes(verdicts.iloc[rows_of[name]], lower, upper),
        }

    columns = ["wish", "difference", "lower", "upper", "level", "outcome"]
    evidence = block_per_attribute(part, table.index.unique("product"), columns, block)
    return evidence[columns].assign(direction=table["direction"], note=table["note"])


def _control(study: Profile, control: object) -> str:
    label = study.control if control is None else control
    if label is None:
        raise DataError(f"Say which product is the control, as in control={study.products[0]!r}.")
    return require_choice(label, study.products, "product")
