"""A study's mixed model: its terms, and the estimates that it gives for each attribute."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import helmert

from ...common.arrays import Array, Codes, linked
from ...common.parallel import progress
from ...errors import DataError
from ...study import Profile, once
from ...study.limits import require_within
from ..cells import attributes
from . import reml
from .design import StudyDesign, design_of
from .estimates import Estimates, FTest
from .reml import Blocks

# Memory grows with terms × assessors × (servings of one assessor)², and time with the cube of the
# levels that assessors share.
MOST_ENTRIES, MOST_SHARED_LEVELS = 20_000_000, 1_000


@dataclass(frozen=True)
class Fitted:
    """One attribute's mixed model.

    Attributes
    ----------
    products, product_contrasts
        The means of the products that were scored, averaged over any serving positions, and the
        contrasts that are all 0 if those are the same.
    positions, order_contrasts
        Each serving position's effect, and those contrasts of them that the design can estimate.
    plain_products
        The same means as lmerTest has them, which `products` widens where there were few days.
    conservative_products
        As `products`, with df that count a variance at 0 as estimated and not as known.
    """

    variances: Mapping[str, float]
    products: Estimates
    product_contrasts: Array
    positions: Estimates
    order_contrasts: Array
    plain_products: Estimates
    conservative_products: Estimates

    @cached_property
    def product_test(self) -> FTest:
        return self.products.test(self.product_contrasts)


class Order(NamedTuple):
    """How the serving position enters a model whose coefficients are products, then positions.

    Attributes
    ----------
    term
        Each score's coefficient among the positions; −1 at a baseline position.
    to_products, to_positions
        The maps from the coefficients to the product means, and to the positions' effects.
    contrasts
        Those contrasts of the positions that the design can estimate.
    """

    term: Codes
    to_products: Array
    to_positions: Array
    contrasts: Array


def verdict_fits(study: Profile) -> dict[str, Fitted]:
    """The mixed model of each attribute whose design calls for one."""
    designs = _designs(study)
    return _fits(study, {name: d.uneven_order for name, d in designs.items() if d.mixed})


def full_fits(study: Profile) -> dict[str, Fitted]:
    """The mixed model of each attribute that can be tested, with any serving order in it."""
    return _fits(study, dict.fromkeys(_designs(study), study.positions is not None))


def _designs(study: Profile) -> dict[str, StudyDesign]:
    return {name: design_of(study, name) for name, data in attributes(study) if not data.obstacle}


def _fits(study: Profile, with_order: Mapping[str, bool]) -> dict[str, Fitted]:
    """The models of these attributes, each with or without the order. The study keeps them."""
    kept = _kept(study.whole)
    model_for = lru_cache(maxsize=1)(MixedModel)  # attributes often have their design in common
    for name, order in progress([key for key in with_order.items() if key not in kept], "Fitting"):
        design = design_of(study, name)
        scores = study.values[design.rows, study.attributes.index(name)]
        kept[name, order] = model_for(design, order, name in study.ticks).fit(scores)
    return {name: kept[name, order] for name, order in with_order.items()}


@once
def _kept(study: Profile) -> dict[tuple[str, bool], Fitted]:
    return {}


class MixedModel:
    """The terms of a design's model, ready for the scores of any attribute."""

    def __init__(self, design: StudyDesign, with_order: bool, citations: bool) -> None:
        self.design, product = design, design.product
        within, shared = _distinct(
            design.assessor_terms(), design.shared_terms(citations=citations)
        )
        require_size(design.assessor, len(within), sum(term.max() + 1 for term in shared.values()))
        self.order = _order(product, design.position if with_order else np.zeros_like(product))
        self.blocks = Blocks(design.assessor, [product, self.order.term], within, shared)
        self.groups = np.zeros((self.blocks.n_fixed, design.session_groups.max() + 1))
        self.groups[product, design.session_groups[product]] = 1
        if design.factors or design.session_groups.any():
            # Orthonormal contrasts keep apart those whose errors are of different kinds.
            self.product_contrasts = helmert(len(design.products))
        else:
            alone = self.order.term.max() < 0
            self.product_contrasts = _usual_contrasts(np.bincount(product), alone=alone)

    def fit(self, scores: Array) -> Fitted:
        solution = reml.fit(self.blocks, scores, kenward_roger=self.design.few_days)
        # Assessors' levels move all products alike, so a mean's standard error leaves them out.
        slope = solution.slopes[self.blocks.names.index("assessor")]
        between = solution.conservative_uncertainty * (np.nan if self.design.confounded else 1)
        coefficients = Estimates(
            means=solution.coefficients,
            covariance=solution.covariance,
            least_covariance=np.zeros_like(solution.covariance),
            printed_covariance=solution.covariance - solution.variances["assessor"] * slope,
            slopes=solution.slopes,
            uncertainty=solution.uncertainty,
            groups=self.groups,
            uncertainty_between=between,
        )
        plain = coefficients.combined(self.order.to_products)
        added = self.order.to_products @ solution.kenward_roger @ self.order.to_products.T
        products = replace(
            plain,
            covariance=plain.covariance + added,
            printed_covariance=plain.printed_covariance + added,
        )
        return Fitted(
            variances=solution.variances,
            products=products,
            product_contrasts=self.product_contrasts,
            positions=coefficients.combined(self.order.to_positions),
            order_contrasts=self.order.contrasts,
            plain_products=plain,
            conservative_products=replace(products, uncertainty=solution.conservative_uncertainty),
        )


def _usual_contrasts(servings: Codes, *, alone: bool) -> Array:
    """Each product minus the first, or as the only fixed term, minus the first and those after it.

    The df of an F test depend a little on how its contrasts are written. These are lmerTest's.
    """
    each = np.eye(len(servings))
    against = np.triu(np.ones_like(each), 1) if alone else np.zeros_like(each)
    against[:, 0] = 1
    return (each - against * servings / (against @ servings)[:, None])[1:]


def _distinct(*sets: dict[str, Codes]) -> list[dict[str, Codes]]:
    """Without the terms that group the scores just as the error or an earlier term does."""
    seen: list[Codes] = [np.arange(len(sets[0]["assessor"]))]
    kept: list[dict[str, Codes]] = [{} for _ in sets]
    for terms, distinct in zip(sets, kept, strict=True):
        for name, term in terms.items():
            if not any(np.array_equal(term, other) for other in seen):
                seen.append(term)
                distinct[name] = term
    return kept


def _order(product: Codes, position: Codes) -> Order:
    """The term for the serving position.

    Positions can be compared only where products move between them. In each such set of positions
    the earliest is the baseline, and the others have a coefficient.
    """
    sets = linked(product, position)
    of_product, of_position = (np.zeros(key.max() + 1, np.intp) for key in (product, position))
    of_product[product], of_position[position] = sets, sets
    baseline = np.unique(of_position, return_index=True)[1][of_position]
    each = np.eye(len(of_position))
    later = baseline != np.arange(len(of_position))
    to_positions = np.hstack([np.zeros((len(each), len(of_product))), each[:, later]])
    in_set = np.eye(sets.max() + 1)[of_position].T
    averages = in_set @ to_positions / in_set.sum(axis=1, keepdims=True)
    return Order(
        term=np.where(later, np.cumsum(later) - 1, -1)[position],
        to_products=np.eye(len(of_product), to_positions.shape[1]) + averages[of_product],
        to_positions=to_positions - averages[of_position],
        contrasts=(each - each[baseline])[later],
    )


def require_size(assessor: Codes, n_terms: int, shared_levels: int) -> None:
    """Refuse a model whose blocks would take too long or too much memory."""
    servings = np.bincount(assessor)
    if (n_terms + 1) * len(servings) * int(servings.max()) ** 2 > MOST_ENTRIES:
        raise DataError(
            f"With {len(servings):,} assessors and up to {servings.max():,} servings each, this "
            "study is too large for the model. Analyse fewer products at a time."
        )
    remedy = "Give the day as the session, or split the study."
    require_within(shared_levels, MOST_SHARED_LEVELS, "sessions and batches", remedy)
