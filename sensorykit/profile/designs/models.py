"""Which model gives a study's verdicts. The design settles that, and never the scores."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...common.arrays import Codes
from ...study import Profile, once, require_kind
from ...words import listing
from . import plan

MOST_CROSSED = 3  # no interaction of more factors is tested


@dataclass(frozen=True)
class Model:
    """The model behind a study's verdicts, means and differences.

    Attributes
    ----------
    mixed
        Whether it is a mixed model by REML. Otherwise the products are relabelled.
    reason, description
        Which model it is and why, in a sentence; and its methods, in a paragraph.
    cautions
        What the design cannot tell from the products, for a report's first page.
    factors
        Each factor's level for each product; empty unless the products cross.
    groups
        The products that always share a session. Usually all are in one group.
    allows_for_order
        Whether the serving position is among its fixed effects.
    shared_noise
        Whether days or batches move some products for the whole panel at once.
    """

    mixed: bool
    reason: str
    description: str
    cautions: tuple[str, ...]
    factors: Mapping[str, tuple[str, ...]]
    groups: tuple[tuple[str, ...], ...]
    allows_for_order: bool
    shared_noise: bool

    @property
    def terms(self) -> tuple[str, ...]:
        """What `effects` tests of the products: "product", or "Fat", "Salt" and "Fat:Salt"."""
        return tuple(map(":".join, factor_sets(self.factors))) or ("product",)


def model(study: Profile) -> Model:
    """The model that a study's design calls for, and why.

    Relabelling takes an assessor's products to be interchangeable when they do not differ. They
    are not when some share a factor's level, a day or a place in the order, when they are made in
    batches, or when some miss a replicate. Such a study gets a mixed model.

    Examples
    --------
    >>> import sensorykit as sk
    >>> model(sk.simulate.profile()).mixed
    False
    """
    require_kind(study, Profile)
    return _model(study.whole)


@once
def _model(study: Profile) -> Model:
    factors = {name: own for name, own in study.factors.items() if len(set(own)) > 1}
    if all(len(set(own)) == len(study.products) for own in factors.values()):
        factors = {}
    allows_for_order = plan.uneven_order(study)
    split = plan.split_by_sessions(study)
    batches = study.batches and len(study.replicates) > 1
    unequal, missed = plan.unequal_replicates(study), plan.missed_replicates(study)
    shared_noise = split or batches or missed
    causes = {
        f"the products combine {listing(factors)}": bool(factors),
        "each session held only some of the products": split,
        "each replicate was a separate batch": batches,
        "some products were served more often than others": unequal,
        "each replicate held only some of the products": missed and not unequal,
        "the serving order was not balanced": allows_for_order,
    }
    because = [cause for cause, holds in causes.items() if holds]
    served = plan.served(study)
    days = [day[served] for day in plan.days(study).values()]
    group, one_day_each = plan.day_groups(study.keys[served, 1], days)
    groups = _members(study, group) if days else (study.products,)
    if because:
        reason = f"The results come from a mixed model, because {listing(because)}."
        description = _mixed_methods(study, factors, groups, allows_for_order, shared_noise)
    else:
        reason = (
            "The verdicts come from relabelling each assessor's products, because nothing that is "
            "recorded of the design sets some products apart from the others."
        )
        description = _methods(study)
    return Model(
        bool(because),
        reason,
        description,
        (*_on_days(groups, one_day_each), *_on_order(study)),
        factors,
        groups,
        allows_for_order,
        shared_noise,
    )


def factor_sets(factors: Mapping[str, object]) -> list[tuple[str, ...]]:
    """Each factor, then each two, then each three."""
    return [own for size in range(MOST_CROSSED) for own in combinations(factors, size + 1)]


def _members(study: Profile, group: Codes) -> tuple[tuple[str, ...], ...]:
    """The products of each group, from the group of each serving with a score."""
    product = study.keys[plan.served(study), 1]
    members = sorted(tuple(np.unique(product[group == k])) for k in range(group.max() + 1))
    return tuple(tuple(study.products[p] for p in own) for own in members)


def _on_days(groups: tuple[tuple[str, ...], ...], one_day_each: bool) -> Iterator[str]:
    if len(groups) > 1 and one_day_each:
        yield (
            "Each product was served in one session only, or on the same visit for everybody, so a "
            "difference between sessions cannot be told from one between their products. Only "
            "products from the same session are compared."
        )
    elif len(groups) > 1:
        yield (
            "The same products always shared a session, so differences between products from "
            "different sessions are less certain than the others."
        )


def _on_order(study: Profile) -> Iterator[str]:
    if study.positions is None:
        return
    served = plan.served(study)
    places = _members(study, plan.linked(study.keys[served, 1], study.positions[served]))
    if len(places) > 1 and max(map(len, places)) == 1:
        yield (
            "Everybody had the products in the same order, so an effect of the order cannot be "
            "told from a difference between the products."
        )
    elif len(places) > 1:
        unmoved = [own[0] for own in places if len(own) == 1] or [*min(places, key=len)]
        yield (
            f"No other product ever took the place of {listing(unmoved, most=4)} in "
            "the serving order, so an effect of that place cannot be told from a difference "
            "between the products."
        )


def _methods(study: Profile) -> str:
    scores = (
        "was analysed by least squares on the assessor-by-product means, with assessors as a "
        "random effect. The verdict is the product F of the conditional adjusted mixed assessor "
        "model (MAM-CA), which with two products is the ordinary F. Letters come from Tukey's test "
        "on the interaction mean square, and are given only where the verdict is significant."
    )
    if not study.ticks:
        return f"Each attribute {scores}"
    ticks = (
        "Each verdict on ticks is Cochran's Q test, in its exact form by relabelling. Letters come "
        "from Tukey's adjustment, with each pair of products judged by the assessors who ticked "
        "one and not the other, and are given only where the verdict is significant."
    )
    return f"{ticks} A score {scores}" if study.scored else ticks


def _mixed_methods(
    study: Profile,
    factors: Mapping[str, object],
    groups: tuple[tuple[str, ...], ...],
    allows_for_order: bool,
    shared_noise: bool,
) -> str:
    fixed = ["the products", "the serving position"] if allows_for_order else ["the products"]
    random = ["the assessors", "their interaction with the products"]
    if factors:
        random.append("their interactions with the factors")
    if days := list(plan.days(study)):
        occasion = days[0]
        random += [*(f"the {day}s" for day in days), f"each assessor's level in a {occasion}"]
        if study.ticks and shared_noise:
            random.append(f"each product's share of ticks in a {occasion}")
    if study.batches:
        random.append("the batches")
    said = (
        "Each attribute was analysed by a linear mixed model, fitted by restricted maximum "
        "likelihood, with Satterthwaite's degrees of freedom. "
        f"It has fixed effects for {listing(fixed)}, and random effects for {listing(random)}, "
        "as far as the design tells them apart. "
        "The verdict is its F test of the products. Letters come from Tukey's test on the same "
        "model, and are given only where the verdict is significant."
    )
    if plan.few_days(study):
        said += " As the sessions were few, the standard errors are Kenward and Roger's."
    if len(groups) > 1:
        said += (
            " Differences within and between the groups of products that shared a session are "
            "tested apart, and share the significance level by their degrees of freedom."
        )
    return said
