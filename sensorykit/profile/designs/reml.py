"""A linear mixed model with independent random terms, by restricted maximum likelihood.

Most random terms belong to one assessor, so they make a covariance D with a small block for each
person. The few that assessors share, such as sessions, join the fixed effects as penalised columns
of U, as in Henderson's equations. With G = D⁻¹U and M = (U′G + penalty)⁻¹, the matrix that REML
turns on is P = D⁻¹ − G M G′. It is never formed, and the cost grows in step with the panel.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls
from scipy.sparse import coo_array

from ...common.arrays import Array, Codes, group_ids

# Scores have unit variance. Copied replicates would take the error's to 0, and D to singular.
LEAST_ERROR = 1e-6
TOLERANCE = 1e-9  # on the gain in log-likelihood that the next step promises
MAX_STEPS, MAX_HALVINGS = 100, 30


class Blocks:
    """A model's design, with a block for each assessor. Shorter blocks are padded.

    Parameters
    ----------
    assessor
        Whose each score is, in rising order.
    fixed
        Terms whose indicator columns together have full rank. A score with no level has −1.
    within, shared
        Random terms that lie within an assessor, and those that do not. The error is added.
    """

    def __init__(
        self,
        assessor: Codes,
        fixed: Sequence[Codes],
        within: Mapping[str, Codes],
        shared: Mapping[str, Codes],
    ) -> None:
        self.names = ("error", *within, *shared)
        place = np.arange(len(assessor)) - np.searchsorted(assessor, assessor)
        self.places = (assessor, place)
        self.shape = (assessor[-1] + 1, place.max() + 1)

        # Term × assessor × score × score: 1 where two scores share a level of the term.
        levels = np.array([self.padded(codes + 1) for codes in (place, *within.values())])
        together = (levels[..., None] == levels[..., None, :]) & (levels[..., None] > 0)
        self.kernels = together.astype(float)
        self.padding = np.eye(self.shape[1]) - self.kernels[0]
        # Assessors who had the same plan have the same block of D, which is inverted once.
        self.plan = group_ids(np.array([block.tobytes() for block in together.swapaxes(0, 1)], "O"))
        self.first_with_plan = np.unique(self.plan, return_index=True)[1]

        terms = [*fixed, *shared.values()]
        starts = np.cumsum([0, *(codes.max() + 1 for codes in terms)])
        self.n_fixed, self.n_columns = starts[len(fixed)], starts[-1]
        spans = zip(starts[len(fixed) :], starts[len(fixed) + 1 :], strict=False)
        self.shared = [slice(*span) for span in spans]

        # An assessor's block of U keeps only the columns that they use, listed in `columns`.
        term, row = np.nonzero(np.array(terms) >= 0)
        keys = assessor[row] * self.n_columns + starts[term] + np.array(terms)[term, row]
        used, entry = np.unique(keys, return_inverse=True)
        user, column = np.divmod(used, self.n_columns)
        slot = np.arange(len(used)) - np.searchsorted(user, user)
        self.columns = np.zeros((self.shape[0], slot.max() + 1), dtype=np.intp)
        self.columns[user, slot] = column
        self.u = np.zeros((*self.shape, slot.max() + 1))
        self.u[assessor[row], place[row], slot[entry]] = 1
        self.pairs = self.columns[:, :, None] * self.n_columns + self.columns[:, None, :]

    def padded(self, values: NDArray[np.generic]) -> Array:
        blocks = np.zeros(self.shape)
        blocks[self.places] = values
        return blocks

    def sum_by_plan(self, blocks: Array) -> Array:
        """The sum of the assessors' blocks within each plan."""
        n = len(self.plan)
        members = coo_array((np.ones(n), (self.plan, np.arange(n)))).tocsr()
        return np.asarray(members @ blocks.reshape(n, -1)).reshape(-1, *blocks.shape[1:])

    def cross(self, left: Array, right: Array) -> Array:
        """left′ right over the whole panel, for two matrices laid out like `u`."""
        sums = np.bincount(self.pairs.ravel(), (left.mT @ right).ravel(), self.n_columns**2)
        return np.asarray(sums.reshape(self.n_columns, -1))

    def totals(self, left: Array, scores: Array) -> Array:
        """left′ scores over the whole panel."""
        sums = (scores[:, None, :] @ left).ravel()
        return np.asarray(np.bincount(self.columns.ravel(), sums, self.n_columns))

    def expand(self, left: Array, coefficients: Array) -> Array:
        """left @ coefficients, as blocks of scores."""
        return (left @ coefficients[self.columns][..., None])[..., 0]

    def patterns_times(self, scores: Array) -> Array:
        """K @ scores for each term's covariance pattern K."""
        each = list((self.kernels @ scores[..., None])[..., 0])
        totals = self.totals(self.u, scores)
        for columns in self.shared:
            part = np.zeros_like(totals)
            part[columns] = totals[columns]
            each.append(self.expand(self.u, part))
        return np.array(each)


class Likelihood:
    """The restricted likelihood at one set of variances, with its derivatives."""

    def __init__(self, blocks: Blocks, scores: Array, variances: Array) -> None:
        self.blocks, self.scores, self.variances = blocks, scores, variances
        within, shared = np.split(variances, [len(blocks.kernels)])
        first = blocks.first_with_plan
        d = np.tensordot(within, blocks.kernels[:, first], 1) + blocks.padding[first]
        self.d_inverse = np.linalg.inv(d)[blocks.plan]
        self.g = self.d_inverse @ blocks.u
        self.s = blocks.cross(blocks.u, self.g)

        # Scaling shared columns by their SD makes the penalty 1, and lets a variance be 0.
        sd = np.ones(blocks.n_columns)
        for columns, variance in zip(blocks.shared, shared, strict=True):
            sd[columns] = np.sqrt(variance)
        penalty = np.diag(np.arange(blocks.n_columns) >= blocks.n_fixed)
        equations = self.s * np.outer(sd, sd) + penalty
        self.m = np.linalg.inv(equations) * np.outer(sd, sd)

        self.residuals = self.project(scores)
        log_determinant = (
            np.linalg.slogdet(d)[1][blocks.plan].sum() + np.linalg.slogdet(equations)[1]
        )
        self.deviance = log_determinant + np.vdot(scores, self.residuals)

    def project(self, scores: Array) -> Array:
        """P @ scores."""
        fitted = self.blocks.expand(self.g, self.m @ self.blocks.totals(self.g, scores))
        return (self.d_inverse @ scores[..., None])[..., 0] - fitted

    @cached_property
    def _explained(self) -> Array:
        """Each assessor's block of G M G′."""
        return self.g @ self.m.ravel()[self.blocks.pairs] @ self.g.mT

    @cached_property
    def _left_over(self) -> Array:
        """I − M S, so that P U = G times this."""
        return np.eye(len(self.m)) - self.m @ self.s

    @cached_property
    def _working(self) -> Array:
        """K P y for each term."""
        return self.blocks.patterns_times(self.residuals)

    @cached_property
    def _sandwiches(self) -> Array:
        """G′ K G for each of the terms within an assessor."""
        return np.array([self.blocks.cross(self.g, k @ self.g) for k in self.blocks.kernels])

    @cached_property
    def gradient(self) -> Array:
        """½ (y′P K P y − tr P K) for each term."""
        within = _inner(self.blocks.kernels, (self.d_inverse - self._explained)[None])[:, 0]
        diagonal = np.einsum("ab,ba->a", self.s, self._left_over)
        traces = [*within, *(diagonal[columns].sum() for columns in self.blocks.shared)]
        return (_inner(self._working, self.residuals[None])[:, 0] - traces) / 2

    @cached_property
    def average_information(self) -> Array:
        """½ y′P K P L P y for each two terms: half-way from the expected to the observed."""
        return _inner(self._working, np.array([self.project(w) for w in self._working])) / 2

    @cached_property
    def expected_information(self) -> Array:
        """½ tr P K P L for each two terms."""
        first, n_within = self.blocks.first_with_plan, len(self.blocks.kernels)
        kernels = self.blocks.kernels[:, first]
        traces = np.zeros((len(self.variances),) * 2)
        through = self.m @ self._sandwiches
        traces[:n_within, :n_within] = _inner(
            self.blocks.sum_by_plan(self.d_inverse - 2 * self._explained) @ kernels,
            kernels @ self.d_inverse[first],
        ) + _inner(through, through.mT)
        for k, columns in enumerate(self.blocks.shared, n_within):
            left_over = self._left_over[:, columns]
            with_within = _inner(self._sandwiches, (left_over @ left_over.T)[None])[:, 0]
            with_shared = [((self.s[other] @ left_over) ** 2).sum() for other in self.blocks.shared]
            traces[k] = traces[:, k] = [*with_within, *with_shared]
        return traces / 2

    def covariance_slopes(self) -> Array:
        """How the fixed effects' covariance changes with each variance."""
        m = self.m[: self.blocks.n_fixed]
        shared = [m @ self.s[:, columns] for columns in self.blocks.shared]
        return np.array([*(m @ self._sandwiches @ m.T), *(part @ part.T for part in shared)])

    def kenward_roger(self, uncertainty: Array) -> Array:
        """What the fixed effects' covariance lacks because estimated variances weigh the scores.

        This is Kenward and Roger's adjustment, where the variances have covariance `uncertainty`.
        """
        blocks = self.blocks
        weights = [blocks.expand(self.g, row) for row in self.m[: blocks.n_fixed]]
        moved = np.array([blocks.patterns_times(w) for w in weights])
        projected = [
            [self.project(w) for w in np.tensordot(uncertainty, each, 1)] for each in moved
        ]
        values, vectors = np.linalg.eigh(2 * _inner(moved, np.array(projected)))
        # Where the days explain everything, rounding could make it negative.
        return np.asarray(vectors * np.maximum(values, 0) @ vectors.T)


@dataclass(frozen=True)
class Solution:
    """A fitted model.

    Attributes
    ----------
    slopes
        The derivative of `covariance` with respect to each variance.
    uncertainty
        The covariance of the variances, from the observed information. As in lmerTest, a variance
        that is estimated at 0 counts as known.
    conservative_uncertainty
        The same from the expected information, with every variance counted as estimated.
    kenward_roger
        What Kenward and Roger add to `covariance`, if that was asked for; otherwise 0.
    """

    variances: dict[str, float]
    coefficients: Array
    covariance: Array
    slopes: Array
    uncertainty: Array
    conservative_uncertainty: Array
    kenward_roger: Array


def fit(blocks: Blocks, scores: Array, *, kenward_roger: bool = False) -> Solution:
    """Maximise the restricted likelihood over variances that are not negative."""
    origin, unit = scores.mean(), scores.std()
    least = np.r_[LEAST_ERROR, np.zeros(len(blocks.names) - 1)]
    start = np.full(len(least), 1 / len(least))
    best = Likelihood(blocks, blocks.padded((scores - origin) / unit), start)
    # Fisher's step solves a balanced design from any start. The later ones are cheaper.
    information = best.expected_information
    for _ in range(MAX_STEPS):
        step = _bounded_step(best.gradient, information, least - best.variances)
        if step @ best.gradient < TOLERANCE or not (better := _downhill(best, step, least)):
            break
        best, information = better, better.average_information

    free = np.ix_(*[best.variances > least + 1e-12] * 2)
    observed = 2 * best.average_information - best.expected_information
    uncertainty = np.zeros_like(observed)
    uncertainty[free] = _inverse(observed[free])
    coefficients = unit * best.m @ blocks.totals(best.g, best.scores)
    coefficients += origin * best.m @ blocks.totals(best.g, blocks.padded(np.ones(len(scores))))
    fixed = slice(blocks.n_fixed)
    conservative = _inverse(best.expected_information)
    added = (
        best.kenward_roger(conservative) if kenward_roger else np.zeros_like(best.m[fixed, fixed])
    )
    return Solution(
        dict(zip(blocks.names, best.variances * unit**2, strict=True)),
        coefficients[fixed],
        best.m[fixed, fixed] * unit**2,
        best.covariance_slopes(),
        uncertainty * unit**4,
        conservative * unit**4,
        added * unit**2,
    )


def _bounded_step(gradient: Array, information: Array, lowest: Array) -> Array:
    """Newton's step, kept at or above `lowest`."""
    scale = np.sqrt(np.maximum(np.diag(information), 1e-6))
    values, vectors = np.linalg.eigh(information / np.outer(scale, scale))
    root = np.sqrt(np.maximum(values, 1e-9))[:, None] * vectors.T
    target = np.linalg.solve(root.T, gradient / scale) - root @ (lowest * scale)
    return np.asarray(lowest + nnls(root, target, maxiter=200)[0] / scale)


def _downhill(start: Likelihood, step: Array, least: Array) -> Likelihood | None:
    """The first of the whole step, its half, its quarter and so on that lowers the deviance."""
    for halvings in range(MAX_HALVINGS):
        variances = np.maximum(start.variances + step / 2**halvings, least)
        tried = Likelihood(start.blocks, start.scores, variances)
        if tried.deviance < start.deviance:
            return tried
    return None


def _inverse(information: Array) -> Array:
    """Leaves out what the design cannot tell apart, however unlike the variances are in size."""
    scale = np.sqrt(np.maximum(np.abs(np.diag(information)), 1e-12))
    values, vectors = np.linalg.eigh(information / np.outer(scale, scale))
    root = vectors[:, values > 1e-9] / np.sqrt(values[values > 1e-9]) / scale[:, None]
    return np.asarray(root @ root.T)


def _inner(left: Array, right: Array) -> Array:
    """The inner product of each of one stack of arrays with each of another."""
    return np.asarray(left.reshape(len(left), -1) @ right.reshape(len(right), -1).T)
