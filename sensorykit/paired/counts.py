"""One attribute's counts, and what they leave it possible to estimate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri, xlogy

from ..common.arrays import Array, Codes, Mask
from ..messages import joined, message
from ..study import Paired

NO_ANSWERS = message("There are no answers for this attribute.")


@dataclass(frozen=True, eq=False)
class Counts:
    """Times chosen, trials and ties, as assessors × products. A missing cell has no trials."""

    chosen: Array
    trials: Array
    ties: Array

    @classmethod
    def of(cls, study: Paired, attribute: str) -> "Counts":
        return cls(*study.counts(attribute), study.ties(attribute))

    def only(self, products: Mask) -> "Counts":
        return Counts(self.chosen[:, products], self.trials[:, products], self.ties[:, products])

    def once_per_cell(self) -> "Counts":
        """Each cell's proportions of the answers, with the weight of a single answer."""
        size = np.maximum(self.trials, 1)
        return Counts(self.chosen / size, self.trials / size, self.ties / size)

    def as_one_product(self) -> "Counts":
        parts = self.chosen, self.trials, self.ties
        return Counts(*(part.sum(axis=1, keepdims=True) for part in parts))

    @cached_property
    def has_ties(self) -> bool:
        return bool(self.ties.any())

    @cached_property
    def answers(self) -> Array:
        """A table for each answer: the test product, the control, and ties if there are any."""
        control = (self.trials - self.chosen - self.ties).round(12)  # proportions leave a crumb
        return np.array(
            [self.chosen, control, self.ties] if self.has_ties else [self.chosen, control]
        )

    @property
    def with_ties_split(self) -> Array:
        """Times chosen, with a tie as half."""
        return self.chosen + self.ties / 2

    @cached_property
    def endless_threshold(self) -> bool:
        """Whether there are ties, yet no product was chosen both over and under the control.

        A wider threshold, with each effect pushed out along with it, then always fits better.
        """
        return self.has_ties and not self.answers[:2].any(axis=1).all(axis=0).any()

    @cached_property
    def probits(self) -> Array:
        """Each product's pooled probit, with ties split. It is the GLM's if there are none.

        It is ±inf where the product's effect is, in any model, and NaN where nothing settles that.
        """
        won, lost = self.answers[:2].sum(axis=1)
        trials = won + lost if self.endless_threshold else self.trials.sum(axis=0)
        with np.errstate(invalid="ignore"):
            return ndtri((won + (trials - won - lost) / 2) / trials)

    @property
    def assessed(self) -> Mask:
        return np.asarray(self.trials.any(axis=0))

    @cached_property
    def finite(self) -> Mask:
        return np.isfinite(self.probits)

    @cached_property
    def panel(self) -> int:
        """The number of assessors with an answer."""
        return int(self.trials.any(axis=1).sum())

    @cached_property
    def subpanels(self) -> int:
        """How many of the assessors' degrees of freedom the products' effects use up.

        One where all judge the same products, and one a product where each judges only one. In
        general it is the whole part of the trace of the product of the two factors' projections.
        """
        margins = np.outer(self.trials.sum(axis=1), self.trials.sum(axis=0))
        return int((self.trials**2 / np.maximum(margins, 1)).sum() + 1e-9)

    @cached_property
    def informative(self) -> "Counts":
        """The products with a finite effect."""
        return self.only(self.finite)

    @property
    def unanimous_cells(self) -> bool:
        """Whether nobody ever gave one product two different answers."""
        return bool((self.answers.max(axis=0) == self.trials).all())

    @cached_property
    def patterns(self) -> tuple[csr_array, Codes]:
        """The distinct cells, and each cell's row among them.

        A row has a column for each answer and product, with the cell's count of that answer.
        """
        n_answers, _, n_products = self.answers.shape
        code = np.arange(n_products)
        for table in self.answers:
            # A complex number is a pair that NumPy can sort quickly.
            _, first, code = np.unique(code + 1j * table, return_index=True, return_inverse=True)
        tallies = self.answers.reshape(n_answers, -1)[:, first].T.ravel()
        columns = ((first % n_products)[:, None] + n_products * np.arange(n_answers)).ravel()
        return csr_array((tallies, columns, np.arange(0, len(tallies) + 1, n_answers))), code


def binomial_loglik(chosen: Array, trials: Array) -> Array:
    """The greatest log-likelihood of 0/1 answers that have one probability per last-axis entry."""
    rest = trials - chosen
    return (xlogy(chosen, chosen) + xlogy(rest, rest) - xlogy(trials, trials)).sum(axis=-1)


def why_no_variation(counts: Counts) -> str:
    """Why there is nothing to analyse, or an empty string."""
    if not counts.trials.any():
        return NO_ANSWERS
    if (counts.ties == counts.trials).all():
        return message("Every answer was “no difference”, so the answers do not vary.")
    if not counts.with_ties_split.any():
        return message("The control was chosen every time, so the answers do not vary.")
    if (counts.chosen == counts.trials).all():
        return message("The test product was chosen every time, so the answers do not vary.")
    return ""


def why_no_assessor_effect(counts: Counts) -> str:
    """Why the assessor SD cannot be estimated, or an empty string."""
    informative = counts.informative
    if counts.endless_threshold or not counts.finite.any():
        return message(
            "Differences between assessors cannot be estimated: no product was chosen both over "
            "and under the control."
        )
    if informative.panel < 2:
        reason = message(
            "Differences between assessors cannot be estimated: there is only one assessor."
        )
    elif informative.trials.sum(axis=1).max() < 2:
        reason = message(
            "Differences between assessors cannot be estimated: each assessor gave only one answer."
        )
    elif informative.panel <= informative.subpanels:
        reason = message(
            "Differences between assessors cannot be estimated: each product had only one assessor."
        )
    else:
        return ""
    return _with_proviso(reason, counts)


def why_no_interaction(counts: Counts) -> str:
    """Why the interaction SD cannot be estimated, or an empty string."""
    if reason := why_no_assessor_effect(counts):
        return reason
    trials = counts.informative.trials
    if trials.max() < 2:
        reason = message(
            "The assessor × product interaction cannot be estimated: each assessor judged each "
            "product only once."
        )
    elif (trials > 0).sum(axis=1).max() < 2:
        reason = message(
            "Each assessor judged only one test product, so the assessor effect and the assessor × "
            "product interaction are one thing."
        )
    else:
        return ""
    return _with_proviso(reason, counts)


def _with_proviso(reason: str, counts: Counts) -> str:
    if not np.isinf(counts.probits).any():
        return reason
    return joined([reason, message("Products that were never or always chosen do not count here.")])
