"""A study's mixed model: its terms, and the estimates that it gives for each attribute."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import helmert

from ...common.arrays import Array, Codes, Mask, group_ids
from ...common.parallel import progress
from ...errors import DataError
from ...study import Profile, once
from ...study.limits import require_within
from ..cells import Attribute, attributes
from . import reml
from .estimates import Estimates, FTest, least_squares, shares
from .models import factor_sets, model
from .plan import day_groups, days, few_days, linked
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
    cautious_products
        As `products`, with df that count a variance at 0 as estimated and not as known.
    """

    variances: Mapping[str, float]
    products: Estimates
    product_contrasts: Array
    positions: Estimates
    order_contrasts: Array
    plain_products: Estimates
    cautious_products: Estimates

    @cached_property
    def product_test(self) -> FTest:
        return self.products.test(self.product_contrasts)


def estimates(study: Profile) -> dict[str, Estimates]:
    """The product means from the verdicts' model, for each attribute that can be tested."""
    chosen = model(study)
    mixed = fits(study, with_order=chosen.allows_for_order) if chosen.mixed else {}

    def of(name: str, data: Attribute) -> Estimates:
        if name not in mixed:
            return shares(data) if data.ticks else least_squares(data)
        if data.ticks:
            return replace(mixed[name].products, least_covariance=shares(data).covariance)
        return mixed[name].products

    return {name: of(name, data) for name, data in attributes(study) if not data.obstacle}


def fits(study: Profile, *, with_order: bool) -> dict[str, Fitted]:
    """The mixed model of each attribute that can be tested. The study keeps them."""
    kept = _kept(study.whole, with_order)
    names = [name for name, data in attributes(study) if not data.obstacle]
    terms = None
    for name in progress([name for name in names if name not in kept], "Fitting"):
        scores = study.values[:, study.attributes.index(name)]
        scored, ticks = np.isfinite(scores), name in study.ticks
        if terms is None or terms.ticks != ticks or (terms.scored != scored).any():
            terms = ModelTerms(study, scored, with_order, ticks)
        kept[name] = terms.fit(scores[scored])
    return {name: kept[name] for name in names}


@once
def _kept(study: Profile, with_order: bool) -> dict[str, Fitted]:
    return {}


class ModelTerms:
    """The model for the servings that were `scored`, which attributes often have in common."""

    def __init__(self, study: Profile, scored: Mask, with_order: bool, ticks: bool) -> None:
        self.scored, self.ticks = scored, ticks
        self.few_days = few_days(study.whole)
        assessor, label, replicate = study.keys[scored].T
        assessor, product = group_ids(assessor), _ranks(label)
        n_products = product.max() + 1

        own = {"assessor": assessor}
        factors = {
            name: group_ids(np.array(own))[label] for name, own in model(study).factors.items()
        }
        for names in factor_sets(factors):
            own[":".join(["assessor", *names])] = group_ids(assessor, *(factors[n] for n in names))
        own.setdefault("assessor:product", group_ids(assessor, product))
        shared = {name: group_ids(day[scored]) for name, day in days(study.whole).items()}
        group, self.days_are_lost = day_groups(product, list(shared.values()))
        if shared:
            name, day = next(iter(shared.items()))
            own[f"assessor:{name}"] = group_ids(assessor, day)
            if ticks and model(study).shared_noise:
                # A day moves a share near a half much further than one near none or all.
                shared[f"{name}:product"] = group_ids(day, product)
        if study.batches:
            shared["batch"] = group_ids(product, replicate)

        # A term with one level for each product is lost in the products' own means.
        kept = [name for name in shared if group_ids(product, shared[name]).max() >= n_products]
        own, shared = _distinct(own, {name: shared[name] for name in kept})
        require_size(assessor, len(own), sum(term.max() + 1 for term in shared.values()))

        position = np.zeros_like(product)
        if with_order and study.positions is not None:
            position = _ranks(study.positions[scored])
        later, self.to_products, self.to_positions, self.order_contrasts = _order(product, position)
        self.blocks = Blocks(assessor, [product, later], own, shared)
        self.groups = np.zeros((self.blocks.n_fixed, group.max() + 1))
        self.groups[product, group] = 1
        if factors or group.any():
            # Orthonormal contrasts keep apart those whose errors are of different kinds.
            self.product_contrasts = helmert(n_products)
        else:
            self.product_contrasts = _usual_contrasts(np.bincount(product), alone=later.max() < 0)

    def fit(self, scores: Array) -> Fitted:
        found = reml.fit(self.blocks, scores, widen=self.few_days)
        # Assessors' levels move all products alike, so a mean's standard error leaves them out.
        levels = found.variances["assessor"] * found.slopes[self.blocks.names.index("assessor")]
        coefficients = Estimates(
            means=found.coefficients,
            covariance=found.covariance,
            least_covariance=np.zeros_like(found.covariance),
            printed_covariance=found.covariance - levels,
            slopes=found.slopes,
            uncertainty=found.uncertainty,
            groups=self.groups,
            uncertainty_between=found.cautious_uncertainty * (np.nan if self.days_are_lost else 1),
        )
        plain = coefficients.combined(self.to_products)
        widening = self.to_products @ found.widening @ self.to_products.T
        products = replace(
            plain,
            covariance=plain.covariance + widening,
            printed_covariance=plain.printed_covariance + widening,
        )
        return Fitted(
            found.variances,
            products,
            self.product_contrasts,
            coefficients.combined(self.to_positions),
            self.order_contrasts,
            plain,
            replace(products, uncertainty=found.cautious_uncertainty),
        )


def _usual_contrasts(servings: Codes, *, alone: bool) -> Array:
    """Each product minus the first, or as the only fixed term, minus the first and those after it.

    The df of an F test depend a little on how its contrasts are written. These are lmerTest's.
    """
    each = np.eye(len(servings))
    against = np.triu(np.ones_like(each), 1) if alone else np.zeros_like(each)
    against[:, 0] = 1
    return (each - against * servings / (against @ servings)[:, None])[1:]


def _ranks(values: Codes) -> Codes:
    return np.unique(values, return_inverse=True)[1]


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


def _order(product: Codes, position: Codes) -> tuple[Codes, Array, Array, Array]:
    """The term for position, maps from coefficients to products and to positions, and contrasts.

    Positions can be compared only where products move between them. In each such set of positions
    the earliest is the baseline, and the others have a coefficient.
    """
    sets = linked(product, position)
    of_product, of_position = (np.zeros(own.max() + 1, np.intp) for own in (product, position))
    of_product[product], of_position[position] = sets, sets
    baseline = np.unique(of_position, return_index=True)[1][of_position]
    each = np.eye(len(of_position))
    later = baseline != np.arange(len(of_position))
    to_positions = np.hstack([np.zeros((len(each), len(of_product))), each[:, later]])
    in_set = np.eye(sets.max() + 1)[of_position].T
    averages = in_set @ to_positions / in_set.sum(axis=1, keepdims=True)
    return (
        np.where(later, np.cumsum(later) - 1, -1)[position],
        np.eye(len(of_product), to_positions.shape[1]) + averages[of_product],
        to_positions - averages[of_position],
        (each - each[baseline])[later],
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
