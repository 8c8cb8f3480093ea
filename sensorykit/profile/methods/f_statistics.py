"""The nine product F-values of Großmann et al., each over a batch of data sets."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...common.arrays import Array, Codes
from ...messages import message
from ..cells import Attribute, Cells, Design, divide, dot, f_ratio, times
from . import assessor_model
from .assessor_model import AssessorModel
from .eigen import largest_eigenvalue
from .scaling import Scaling

CORRECTIONS = ("standardise", "ten_berge", "additive", "multiplicative")
MAM_VARIANTS = ("mam_ca", "mam_a", "mam_c", "mam")
METHODS = ("raw", *CORRECTIONS, *MAM_VARIANTS)
METHOD_NAMES = {
    "raw": message("Raw"),
    "standardise": message("Standardised"),
    "ten_berge": "Ten Berge",
    "additive": message("Additive"),
    "multiplicative": message("Multiplicative"),
    "mam_ca": "MAM-CA",
    "mam_a": "MAM-A",
    "mam_c": "MAM-C",
    "mam": "MAM",
}
TOO_FEW_PRODUCTS = message("There are too few products to separate scaling from disagreement.")


class Sums(NamedTuple):
    """The products' sum of squares, and the sum of squares and df that it is tested against."""

    product: Array
    against: Array
    df: int | Codes


def unavailable(data: Attribute, method: str) -> str:
    """Why a method cannot run on an attribute; empty if it can."""
    design = data.design
    if data.ticks and method != "raw":
        return message("A CATA term has no scale to correct.")
    if method in ("additive", "multiplicative") and not design.df_error:
        return message("The assessor model needs replicates.")
    slopes = np.count_nonzero(design.n_cells > 1) - 1
    if method in ("mam", "mam_a") and design.df_interaction <= slopes:
        return TOO_FEW_PRODUCTS
    return ""


def f_values(cells: Cells, methods: Sequence[str]) -> tuple[Array, Array]:
    """The F-values and their nominal denominator df, each methods × B. Shared work is done once."""
    wanted = set(methods)
    sums = {"raw": Sums(cells.ss_product, cells.ss_interaction, cells.design.df_interaction)}
    if "standardise" in wanted:
        sums["standardise"] = _rescaled(cells, standardising_factors(cells))
    if "ten_berge" in wanted:
        sums["ten_berge"] = _ten_berge(cells)
    if wanted & {"additive", "multiplicative"}:
        model = assessor_model.fit(cells)
        sums["additive"] = _additive(cells, model)
        sums["multiplicative"] = _rescaled(cells, multiplicative_factors(cells, model))
    if wanted & set(MAM_VARIANTS):
        sums |= _mam(cells, wanted)
    asked = [sums[method] for method in methods]
    f = [f_ratio(part.product, cells.design.df_product, part.against, part.df) for part in asked]
    dfs = [np.broadcast_to(part.df, len(cells.centred)) for part in asked]
    return np.array(f), np.array(dfs)


def standardising_factors(cells: Cells) -> Array:
    """Equation (7): one over the SD of each assessor's scores; 0 for a constant assessor."""
    return np.sqrt(divide(cells.design.n_scores - 1, cells.total))


def ten_berge_factors(cells: Cells) -> Array:
    """The minimum of (8): v / ‖c‖, with v the leading eigenvector, signed to a positive mean."""
    leading = np.linalg.svd(_unit_profiles(cells), full_matrices=False)[0][..., 0]
    factors = leading * np.sqrt(divide(1, cells.between))
    return factors * np.where(factors.sum(axis=1, keepdims=True) < 0, -1, 1)


def multiplicative_factors(cells: Cells, model: AssessorModel) -> Array:
    """1 / β in (10). A constant assessor has nothing to rescale; any other β of 0 is a limit."""
    slopes = np.where(np.abs(model.slopes) < 1e-9, 1e-9, model.slopes)
    return (cells.between > 0) / slopes


def additive_excess(cells: Cells, model: AssessorModel) -> Array:
    """β minus the average β, in (11). Someone with no profile is not lent the panel's."""
    active = cells.between > 0
    average = divide(model.slopes.sum(axis=1, keepdims=True), active.sum(axis=1, keepdims=True))
    return (model.slopes - average) * active


def _two_way(design: Design, totals: Array, ss_total: Array) -> Sums:
    """The raw analysis, from corrected scores' product totals and total sum of squares."""
    ss_product = dot(totals, times(totals, design.covariance))[:, 0]
    return Sums(ss_product, ss_total - ss_product, design.df_interaction)


def _rescaled(cells: Cells, factors: Array) -> Sums:
    totals = np.einsum("bij,bi->bj", cells.centred, factors)
    return _two_way(cells.design, totals, (factors**2 * cells.between).sum(axis=1))


def _additive(cells: Cells, model: AssessorModel) -> Sums:
    design, excess = cells.design, additive_excess(cells, model)
    totals = cells.totals - design.totals(excess, model.profile)
    # ‖c − eν‖² = ‖c‖² − e (2β − e) ‖ν‖², since c·ν = β ‖ν‖².
    removed = excess * (2 * model.slopes - excess) * design.spread(model.profile)
    return _two_way(design, totals, (cells.between - removed).sum(axis=1))


def _unit_profiles(cells: Cells) -> Array:
    """B × I × (J − 1) profiles whose cross-products are the assessors' correlations over I.

    Ten Berge's factors make the products' proportion of the total sum of squares as large as it can
    be. That is the largest eigenvalue of these cross-products, with or without missing values.
    """
    profiles = (cells.design.root.T @ cells.centred.transpose(1, 2, 0)).transpose(2, 0, 1)
    profiles *= np.sqrt(divide(1, cells.between))[..., None]
    return profiles


def _ten_berge(cells: Cells) -> Sums:
    design = cells.design
    few_assessors = design.n_assessors <= design.n_products
    if few_assessors and design.complete:
        scale = np.sqrt(divide(1 / design.n_assessors, cells.between))
        correlations = cells.cross_products * (scale[:, :, None] * scale[:, None, :])
    else:
        profiles = _unit_profiles(cells)
        smaller = "bij,bkj->bik" if few_assessors else "bij,bik->bjk"
        correlations = np.einsum(smaller, profiles, profiles)
    explained = largest_eigenvalue(correlations)
    return Sums(explained, 1 - explained, design.df_interaction)


def _mam(cells: Cells, wanted: set[str]) -> dict[str, Sums]:
    scaling, splits = Scaling(cells), {}
    for always, conditional, adjusted in (("mam", "mam_c", False), ("mam_a", "mam_ca", True)):
        if wanted & {always, conditional}:
            splits[always] = scaling.split(adjusted=adjusted)
            splits[conditional] = scaling.if_significant(splits[always])
    return {
        name: Sums(cells.ss_product, split.ss_disagreement, split.df_disagreement)
        for name, split in splits.items()
    }
