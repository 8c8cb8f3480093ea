"""Which model gives a study's verdicts. The design settles that, and never the scores."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import chdtrc

from ...common.arrays import Codes, Mask, group_ids
from ...study import Profile, once, require_kind
from ...words import listing
from ..cells import attributes

MOST_CROSSED = 3  # no interaction of more factors is tested
# Two sittings for the products give a half each. Gaps in complete sittings leave far more.
PART_OF_THE_PRODUCTS = 0.7
BEYOND_CHANCE = 0.001  # a plan this uneven was not drawn at random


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
    served = np.asarray(np.isfinite(study.values).any(axis=1))
    factors = {name: own for name, own in study.factors.items() if len(set(own)) > 1}
    if all(len(set(own)) == len(study.products) for own in factors.values()):
        factors = {}
    allows_for_order = _uneven_order(study, served)
    split = _split_by_sessions(study, served)
    batches = study.batches and len(study.replicates) > 1
    unequal, missed = _unequal_replicates(study), _missed_replicates(study)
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
    groups = _groups(study, served, sessions_of(study))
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
        tuple(_cautions(study, served, groups)),
        factors,
        groups,
        allows_for_order,
        shared_noise,
    )


def sessions_of(study: Profile) -> Codes | None:
    """Each serving's session. Where none was recorded, replicates that products missed stand in."""
    return study.keys[:, 2] if _missed_replicates(study.whole) else study.sessions


def factor_sets(factors: Mapping[str, object]) -> list[tuple[str, ...]]:
    """Each factor, then each two, then each three."""
    return [own for size in range(MOST_CROSSED) for own in combinations(factors, size + 1)]


def linked(product: Codes, occasion: Codes) -> Codes:
    """For each serving, its group: products are linked by sharing a session, or a position."""
    size = product.max() + occasion.max() + 2
    graph = coo_array((np.ones(len(product)), (product, size - 1 - occasion)), (size, size))
    return group_ids(connected_components(graph, directed=False)[1][product])


def _groups(study: Profile, served: Mask, occasions: Codes | None) -> tuple[tuple[str, ...], ...]:
    if occasions is None:
        return (study.products,)
    product = study.keys[served, 1]
    group = linked(product, occasions[served])
    members = sorted(tuple(np.unique(product[group == k])) for k in range(group.max() + 1))
    return tuple(tuple(study.products[p] for p in own) for own in members)


def _split_by_sessions(study: Profile, served: Mask) -> bool:
    if study.sessions is None:
        return False
    assessor, product, _ = study.keys[served].T
    rows = pd.DataFrame(
        {"assessor": assessor, "product": product, "session": study.sessions[served]}
    )
    in_sitting = rows.groupby(["assessor", "session"])["product"].nunique()
    if (in_sitting / rows.groupby("assessor")["product"].nunique()).mean() < PART_OF_THE_PRODUCTS:
        return True
    # Or a session went without a product that those who sat in it had on another day.
    sat = coo_array((np.ones(len(rows)), (rows["session"], assessor))).tocsr()
    tasted = coo_array((np.ones(len(rows)), (assessor, product))).tocsr()
    return bool((sat @ tasted).nnz > len(rows[["session", "product"]].drop_duplicates()))


@once
def _missed_replicates(study: Profile) -> bool:
    """Whether a replicate in which the panel scored high would favour some of the products."""
    if study.sessions is not None:
        return False
    _, product, replicate = study.keys[np.isfinite(study.values).any(axis=1)].T
    return _unequal_replicates(study) or _uneven(product, replicate)


@once
def _unequal_replicates(study: Profile) -> bool:
    """Whether some products were scored more often by design, and not through scattered gaps."""
    servings = study.servings
    if _uneven(np.nonzero(servings)[1], servings[servings > 0]):
        return True
    for _, data in attributes(study):
        if data.scores.size and not data.design.balanced:
            counts = np.where(data.design.tasted, data.design.counts, np.nan)
            if np.ptp(np.nanquantile(counts, 0.75, axis=0, method="higher")):
                return True
    return False


def _uneven_order(study: Profile, served: Mask) -> bool:
    """Whether some products came early more often than others, and that can be allowed for."""
    if study.positions is None:
        return False
    # An order that an assessor kept for every replicate counts once.
    _, product, position = np.unique(np.c_[study.keys[:, :2], study.positions][served], axis=0).T
    moves = linked(product, position).max() + 1 < len(np.unique(position))
    return bool(moves) and _uneven(product, position)


def _uneven(product: Codes, trait: Codes) -> bool:
    """Whether the products differ in a trait by more than chance would give, by the χ² test."""
    counts = coo_array((np.ones(len(product)), (group_ids(product), group_ids(trait)))).toarray()
    even = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(product)
    df = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    return bool(df and chdtrc(df, ((counts - even) ** 2 / even).sum()) < BEYOND_CHANCE)


def _cautions(study: Profile, served: Mask, groups: tuple[tuple[str, ...], ...]) -> Iterator[str]:
    sessions = sessions_of(study)
    if sessions is not None and len(groups) > 1:
        if len(np.unique(sessions[served])) > len(groups):
            yield (
                "The same products always shared a session, so differences between products from "
                "different sessions are less certain than the others."
            )
        else:
            yield (
                "Each product was served in one session only, so a difference between sessions "
                "cannot be told from one between their products. Only products from the same "
                "session are compared."
            )
    places = _groups(study, served, study.positions)
    if len(places) > 1 and max(map(len, places)) == 1:
        yield (
            "Everybody had the products in the same order, so an effect of the order cannot be "
            "told from a difference between the products."
        )
    elif len(places) > 1:
        fewest = min(places, key=len)
        yield (
            f"No other product ever took the place of {listing(fewest, most=4)} in "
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
    if sessions_of(study) is not None:
        occasion = "replicate" if study.sessions is None else "session"
        random += [f"the {occasion}s", f"each assessor's level in a {occasion}"]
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
    if len(groups) > 1:
        said += (
            " Differences within and between the groups of products that shared a session are "
            "tested apart, and share the significance level by their degrees of freedom."
        )
    return said
