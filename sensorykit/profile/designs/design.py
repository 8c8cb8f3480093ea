"""What sets products apart in a study's design: a factor, a session, a position or a batch.

The design is worked out here alone, from which servings have a score and never from the scores.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.special import chdtrc

from ...common.arrays import Codes, Mask, group_ids, linked, ranks
from ...study import Profile, once
from ...study.factors import factor_sets

# Two sessions for the products give a half each. Complete ones with missing values give far more.
PART_OF_THE_PRODUCTS = 0.7
STRAY = 1 / 3  # of a product's servings: on its busiest day, and in all
ENOUGH_DAYS = 6  # with fewer, lmerTest's standard errors give too many false positives
BEYOND_CHANCE = 0.001  # a plan this uneven was not drawn at random


@dataclass(frozen=True, eq=False)
class StudyDesign:
    """The design of those servings of a study that have a score.

    Attributes
    ----------
    rows
        Which of the study's servings these are.
    products
        The labels of the products that have a score.
    assessor, product, replicate, session, position
        Each serving's, numbered from 0. Where no sessions were recorded, each replicate is one.
        Where no serving order was, every position is 0.
    factors
        Each factor's level for each of `products`.
    has_sessions
        Whether sessions were recorded.
    batches
        Whether each replicate of a product was made anew.
    """

    rows: Mask
    products: tuple[str, ...]
    assessor: Codes
    product: Codes
    replicate: Codes
    session: Codes
    position: Codes
    factors: Mapping[str, tuple[str, ...]]
    has_sessions: bool
    batches: bool

    @classmethod
    def of(cls, study: Profile, rows: Mask) -> "StudyDesign":
        assessor, product, replicate = (ranks(key) for key in study.keys[rows].T)
        scored = np.unique(study.keys[rows, 1])
        factors = {name: tuple(levels[k] for k in scored) for name, levels in study.factors.items()}
        position = 0 * product if study.positions is None else ranks(study.positions[rows])
        return cls(
            rows=rows,
            products=tuple(study.products[k] for k in scored),
            assessor=assessor,
            product=product,
            replicate=replicate,
            session=replicate if study.sessions is None else ranks(study.sessions[rows]),
            position=position,
            factors=factors,
            has_sessions=study.sessions is not None,
            batches=study.batches and bool(replicate.any()),
        )

    @property
    def mixed(self) -> bool:
        """Whether products are not interchangeable, so that a permutation test would fail."""
        return bool(self.factors) or self.shared_noise or self.uneven_order

    @property
    def shared_noise(self) -> bool:
        """Whether days or batches move some of the products for the whole panel at once."""
        return self.split_by_sessions or self.missed_replicates or self.batches or self.unequal

    @property
    def assessor_session(self) -> Codes:
        """Each serving's session of one assessor."""
        return group_ids(self.assessor, self.session)

    @cached_property
    def split_by_sessions(self) -> bool:
        """Whether sessions held only some of the products."""
        if not self.has_sessions:
            return False
        visit = self.assessor_session
        visitor = self.assessor[np.unique(visit, return_index=True)[1]]
        tasted = _counts(self.assessor, self.product) > 0
        per_visit = np.diff(coo_array((np.ones(len(visit)), (visit, self.product))).tocsr().indptr)
        if (per_visit / tasted.sum(axis=1)[visitor]).mean() < PART_OF_THE_PRODUCTS:
            return True
        # Or a session went without a product that its assessors had on another day.
        attended = coo_array((np.ones(len(visit)), (self.session, self.assessor))).tocsr()
        return bool(((attended @ tasted > 0) & (_counts(self.session, self.product) == 0)).any())

    @cached_property
    def unequal(self) -> bool:
        """Whether some products were scored more often by design, and not by chance."""
        servings = _counts(self.assessor, self.product)
        given = servings[servings > 0]
        if given.min() == given.max():
            return False
        usual = [np.quantile(column[column > 0], 0.75, method="higher") for column in servings.T]
        return bool(np.ptp(usual)) or _uneven(np.nonzero(servings)[1], ranks(given))

    @cached_property
    def missed_replicates(self) -> bool:
        """With no sessions: whether a replicate that was scored high would favour some products."""
        return not self.has_sessions and (self.unequal or _uneven(self.product, self.replicate))

    @cached_property
    def uneven_order(self) -> bool:
        """Whether some products came early more often than others, and that can be allowed for."""
        if not self.position.any() or self.order_groups.max() == self.position.max():
            return False
        # An order that an assessor kept for every replicate counts once.
        place = group_ids(self.assessor, self.product, self.position)
        first = np.unique(place, return_index=True)[1]
        return _uneven(self.product[first], self.position[first])

    @cached_property
    def order_groups(self) -> Codes:
        """Each product's group of products that took each other's positions."""
        return self._per_product(linked(self.product, self.position))

    @cached_property
    def days(self) -> dict[str, Codes]:
        """Each serving's occasions that several assessors share, by the name of their kind.

        Where no sessions were recorded, replicates that products missed stand in. Where the panel
        comes in parts, everybody's first visit is one occasion too, and likewise the later ones.
        """
        if not self.has_sessions:
            return {"replicate": self.session} if self.missed_replicates else {}
        assessors, sessions = pd.Series(self.assessor), pd.Series(self.session)
        in_parts = assessors.groupby(sessions).nunique().max() <= 2 / 3 * assessors.nunique()
        if not in_parts or not self.split_by_sessions:
            return {"session": self.session}
        visits = sessions.groupby(assessors).rank(method="dense").to_numpy(dtype=np.intp)
        return {"session": self.session, "visit": visits - 1}

    @property
    def few_days(self) -> bool:
        """Whether products are compared across too few sessions to know how much those vary."""
        return self.split_by_sessions and any(d.max() + 1 < ENOUGH_DAYS for d in self.days.values())

    @cached_property
    def session_groups(self) -> Codes:
        """Each product's group of products that share their sessions.

        A few servings that were made up on another day tell too little of it to join two groups.
        """
        group = np.zeros(len(self.products), dtype=np.intp)
        if self.days:
            usual = _usual(self.product, self.session)
            group[self.product[usual]] = linked(self.product[usual], self.session[usual])
        return group

    @cached_property
    def confounded(self) -> bool:
        """Whether there are groups of products that each had one day, and cannot be compared."""
        return bool(self.session_groups.any()) and any(
            _one_day_each(self.product, day) for day in self.days.values()
        )

    def assessor_terms(self) -> dict[str, Codes]:
        """The random terms that lie within one assessor."""
        terms = {"assessor": self.assessor}
        for names in factor_sets(self.factors):
            levels = (group_ids(np.array(self.factors[name]))[self.product] for name in names)
            terms[":".join(["assessor", *names])] = group_ids(self.assessor, *levels)
        terms.setdefault("assessor:product", group_ids(self.assessor, self.product))
        if self.days:
            terms[f"assessor:{next(iter(self.days))}"] = self.assessor_session
        return terms

    def shared_terms(self, *, citations: bool) -> dict[str, Codes]:
        """The random terms that assessors share."""
        terms = {name: group_ids(day) for name, day in self.days.items()}
        if self.days and citations and self.shared_noise:
            # A day moves a citation frequency near a half much further than one near 0 or 1.
            terms[f"{next(iter(self.days))}:product"] = group_ids(self.session, self.product)
        if self.batches:
            terms["batch"] = group_ids(self.product, self.replicate)
        # A term with one level for each product is lost in the products' means.
        return {
            name: term
            for name, term in terms.items()
            if group_ids(self.product, term).max() >= len(self.products)
        }

    def _per_product(self, per_serving: Codes) -> Codes:
        return per_serving[np.unique(self.product, return_index=True)[1]]


def design_of(study: Profile, attribute: str | None = None) -> StudyDesign:
    """The design of one attribute's scores, or of the servings that have any score.

    An attribute's results rest on its design alone, so the other attributes never change them.
    """
    if attribute is None:
        rows = np.asarray(np.isfinite(study.values).any(axis=1))
    else:
        rows = np.isfinite(study.values[:, study.attributes.index(attribute)])
    return _design(study.whole, rows.tobytes())


@once
def _design(study: Profile, rows: bytes) -> StudyDesign:
    return StudyDesign.of(study, np.frombuffer(rows, dtype=bool))


def _counts(first: Codes, second: Codes) -> Codes:
    """The number of servings with each combination of two labels."""
    shape = first.max() + 1, second.max() + 1
    return np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)


def _uneven(product: Codes, trait: Codes) -> bool:
    """Whether the products differ in a trait by more than chance would give, by the χ² test."""
    counts = _counts(product, trait)
    even = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(product)
    df = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    return bool(df and chdtrc(df, ((counts - even) ** 2 / even).sum()) < BEYOND_CHANCE)


def _usual(product: Codes, day: Codes) -> Mask:
    """The servings but for a product's strays: a few, on days that had little of it."""
    counts = _counts(product, day)
    stray = counts < STRAY * counts.max(axis=1, keepdims=True)
    stray &= ((counts * stray).sum(axis=1) / counts.sum(axis=1) <= STRAY)[:, None]
    return np.asarray(~stray[product, day])


def _one_day_each(product: Codes, day: Codes) -> bool:
    usual = _usual(product, day)
    return bool(group_ids(product[usual], day[usual]).max() == product.max())
