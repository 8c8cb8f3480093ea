"""What a study's plan sets apart: products that share a day, a position or a replicate."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import chdtrc

from ...common.arrays import Codes, Mask, group_ids
from ...study import Profile, once
from ..cells import attributes

# Two sittings for the products give a half each. Gaps in complete sittings leave far more.
PART_OF_THE_PRODUCTS = 0.7
STRAY = 1 / 3  # of a product's servings: on its busiest day, and in all
ENOUGH_DAYS = 6  # with fewer, lmerTest's standard errors give too many false findings
BEYOND_CHANCE = 0.001  # a plan this uneven was not drawn at random


def served(study: Profile) -> Mask:
    return np.asarray(np.isfinite(study.values).any(axis=1))


@once
def days(study: Profile) -> dict[str, Codes]:
    """Each serving's occasions that several assessors share, by the name of their kind.

    Where no sessions were recorded, replicates that products missed stand in. Where the panel
    comes in parts, everybody's first visit is one occasion too, and likewise the later ones.
    """
    if study.sessions is None:
        return {"replicate": study.keys[:, 2]} if missed_replicates(study) else {}
    assessors, sessions = pd.Series(study.keys[:, 0]), pd.Series(study.sessions)
    in_parts = assessors.groupby(sessions).nunique().max() <= 2 / 3 * len(study.assessors)
    if not in_parts or not split_by_sessions(study):
        return {"session": study.sessions}
    visits = sessions.groupby(assessors).rank(method="dense").to_numpy(dtype=np.intp)
    return {"session": study.sessions, "visit": visits}


def few_days(study: Profile) -> bool:
    """Whether products are compared across too few sessions to know how much those vary."""
    if not split_by_sessions(study):
        return False
    return min(len(np.unique(day)) for day in days(study).values()) < ENOUGH_DAYS


def linked(product: Codes, occasion: Codes) -> Codes:
    """For each serving, its group: products are linked by sharing a session, or a position."""
    size = product.max() + occasion.max() + 2
    graph = coo_array((np.ones(len(product)), (product, size - 1 - occasion)), (size, size))
    return group_ids(connected_components(graph, directed=False)[1][product])


def day_groups(product: Codes, occasions: list[Codes]) -> tuple[Codes, bool]:
    """Each serving's group of products that share their days, and whether a group had only one.

    A few servings that were made up on another day tell too little of that day to join two groups.
    """
    group = np.zeros(product.max() + 1, dtype=np.intp)
    if not occasions:
        return group[product], False
    usual = _usual(product, occasions[0])
    group[product[usual]] = linked(product[usual], occasions[0][usual])
    return group[product], any(_once_each(product, occasion) for occasion in occasions)


def _usual(product: Codes, occasion: Codes) -> Mask:
    """The servings but for a product's strays: a few, on occasions that had little of it."""
    pair = group_ids(product, occasion)
    times = pd.Series(np.bincount(pair)[pair])
    stray = times < STRAY * times.groupby(product).transform("max")
    return np.asarray(~stray | (stray.groupby(product).transform("mean") > STRAY))


def _once_each(product: Codes, occasion: Codes) -> bool:
    usual = _usual(product, occasion)
    return bool(group_ids(product[usual], occasion[usual]).max() == group_ids(product).max())


@once
def split_by_sessions(study: Profile) -> bool:
    """Whether sessions held only some of the products."""
    if study.sessions is None:
        return False
    assessor, product, _ = study.keys[served(study)].T
    session = study.sessions[served(study)]
    rows = pd.DataFrame({"assessor": assessor, "product": product, "session": session})
    in_sitting = rows.groupby(["assessor", "session"])["product"].nunique()
    if (in_sitting / rows.groupby("assessor")["product"].nunique()).mean() < PART_OF_THE_PRODUCTS:
        return True
    # Or a session went without a product that those who sat in it had on another day.
    sat = coo_array((np.ones(len(rows)), (session, assessor))).tocsr()
    tasted = coo_array((np.ones(len(rows)), (assessor, product))).tocsr()
    return bool((sat @ tasted).nnz > len(rows[["session", "product"]].drop_duplicates()))


@once
def missed_replicates(study: Profile) -> bool:
    """With no sessions: whether a replicate that was scored high would favour some products."""
    if study.sessions is not None:
        return False
    _, product, replicate = study.keys[served(study)].T
    return unequal_replicates(study) or _uneven(product, replicate)


@once
def unequal_replicates(study: Profile) -> bool:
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


def uneven_order(study: Profile) -> bool:
    """Whether some products came early more often than others, and that can be allowed for."""
    if study.positions is None:
        return False
    # An order that an assessor kept for every replicate counts once.
    places = np.c_[study.keys[:, :2], study.positions][served(study)]
    _, product, position = np.unique(places, axis=0).T
    moves = linked(product, position).max() + 1 < len(np.unique(position))
    return bool(moves) and _uneven(product, position)


def _uneven(product: Codes, trait: Codes) -> bool:
    """Whether the products differ in a trait by more than chance would give, by the χ² test."""
    counts = coo_array((np.ones(len(product)), (group_ids(product), group_ids(trait)))).toarray()
    even = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(product)
    df = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    return bool(df and chdtrc(df, ((counts - even) ** 2 / even).sum()) < BEYOND_CHANCE)
