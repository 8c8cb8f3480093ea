"""One attribute's scores, reduced to what the F-values depend on.

With I assessors and J products, everything here and in the methods carries a leading batch axis B:
the observed data are a batch of one, and permutations a batch of thousands. In memory the batch
varies fastest, so that NumPy's inner loops run along it and not along a dozen products. With
thousands of consumers the batches are short, and the assessors vary fastest.
"""

import hashlib
from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array, Codes, Mask
from ..messages import message
from ..study import Profile, once, require_kind
from ..study.checks import linked_products

# Scores are brought to unit variance first, so a sum of squares below this is rounding error.
TINY = 1e-12
# A study keeps its attributes ready for analysis while they hold no more scores than this.
MOST_KEPT = 2_000_000


def divide(top: ArrayLike, bottom: ArrayLike, otherwise: float = 0.0) -> Array:
    """top / bottom, or `otherwise` where bottom is a sum of squares with nothing in it."""
    return np.where(np.greater(bottom, TINY), top / np.maximum(bottom, TINY), otherwise)


def f_ratio(ss: ArrayLike, df: ArrayLike, ss_against: ArrayLike, df_against: ArrayLike) -> Array:
    """A ratio of mean squares: 0 with no effect, and infinite for an effect with no noise."""
    ss, ss_against = np.asarray(ss), np.asarray(ss_against)
    noise = TINY * np.maximum(ss + ss_against, 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.where(ss_against > noise, (ss / df) / (ss_against / df_against), np.inf)
    return np.where(np.minimum(df, df_against) > 0, np.where(ss > noise, ratio, 0), np.nan)


def times(batch: Array, matrix: Array) -> Array:
    """batch @ matrix, with the longer axis of the result fastest in memory."""
    return batch @ matrix if matrix.shape[1] > len(batch) else (matrix.T @ batch.T).T


def dot(left: Array, right: Array) -> Array:
    """B × 1: the inner product of each pair of rows."""
    return np.einsum("bj,bj->b", left, right)[:, None]


class Design:
    """Who scored which product how often, and least squares for assessor + product on that.

    Assessors and products with no score must be left out. In a complete design the product
    effects below are the plain averages over assessors.
    """

    def __init__(self, counts: Codes) -> None:
        self.counts = counts
        self.tasted = (counts > 0).astype(float)
        self.complete = bool(counts.all())
        self.balanced = bool((counts == counts.max()).all())
        self.n_assessors, self.n_products = counts.shape
        self.n_cells = self.tasted.sum(axis=1)
        self.n_scores = counts.sum(axis=1)
        self.df_product = self.n_products - 1
        self.df_interaction = int(self.n_cells.sum()) - self.n_assessors - self.df_product
        self.df_error = int(counts.sum() - self.n_cells.sum())
        # Harmonic means put cell means on the scale of single scores. Both are K when balanced.
        inverse = (self.tasted / np.maximum(counts, 1)).sum(axis=1)
        self.own_replicates = self.n_cells / inverse
        self.replicates = self.n_cells.sum() / inverse.sum()

    @cached_property
    def connected(self) -> bool:
        """Whether a chain of assessors links every product to every other."""
        return bool(linked_products(self.counts > 0).all())

    @cached_property
    def root(self) -> Array:
        """J × (J − 1) square root of `covariance`."""
        shared = self.tasted.T @ (self.tasted / self.n_cells[:, None])
        values, vectors = np.linalg.eigh(np.diag(self.tasted.sum(axis=0)) - shared)
        return vectors[:, 1:] / np.sqrt(values[1:])

    @cached_property
    def covariance(self) -> Array:
        """Of the product effects, per unit of interaction variance; also maps totals to effects."""
        return self.root @ self.root.T

    def centre(self, means: Array) -> Array:
        """Cell means minus each assessor's average, and 0 where missing."""
        centred = (
            means - (np.einsum("...ij,ij->...i", means, self.tasted) / self.n_cells)[..., None]
        )
        centred *= self.tasted
        return centred

    def spread(self, profile: Array) -> Array:
        """B × I: the sum of squares of a centred product profile, over each assessor's products."""
        if self.complete:
            return dot(profile, profile)
        return times(profile**2, self.tasted.T) - times(profile, self.tasted.T) ** 2 / self.n_cells

    def totals(self, weights: Array, profile: Array) -> Array:
        """B × J: the product totals if each assessor gave `profile` times their weight."""
        if self.complete:
            return weights.sum(axis=1, keepdims=True) * profile
        averages = times(profile, self.tasted.T) / self.n_cells
        return times(weights, self.tasted) * profile - times(weights * averages, self.tasted)


@lru_cache(maxsize=1)
def _shared_design(counts: bytes, n_assessors: int) -> Design:
    """One attribute usually has the same missing values as the next."""
    return Design(np.frombuffer(counts, dtype=np.intp).reshape(n_assessors, -1))


class Cells:
    """A batch of data sets on one design.

    Attributes
    ----------
    centred
        B × I × J cell means minus each assessor's average; 0 where missing.
    between, within, total
        B × I: each assessor's sum of squares of `centred`, of scores about their cell means, and
        of scores about the assessor's mean. One row serves where the whole batch shares them.
    totals, effects
        B × J: the sums of `centred` over assessors, and the least-squares product effects.
    ss_product, ss_interaction
        B sums of squares, on the scale of cell means.
    """

    def __init__(
        self, design: Design, centred: Array, between: Array, within: Array, total: Array
    ) -> None:
        self.design, self.centred = design, centred
        self.between, self.within, self.total = between, within, total
        self.totals = np.einsum("bij->bj", centred)
        self.effects = times(self.totals, design.covariance)
        self.ss_product = dot(self.totals, self.effects)[:, 0]
        self.ss_interaction = np.maximum(between.sum(axis=1) - self.ss_product, 0)

    @cached_property
    def cross_products(self) -> Array:
        """B × I × I: the inner product of each two assessors' `centred`."""
        batch, n, _ = self.centred.shape
        cross = np.empty((n, n, batch)).transpose(2, 0, 1)
        for i in range(n):
            inner = np.einsum("bj,bkj->bk", self.centred[:, i], self.centred[:, i:])
            cross[:, i, i:] = cross[:, i:, i] = inner
        return cross

    @classmethod
    def from_scores(cls, design: Design, scores: Array) -> "Cells":
        """From B × I × J × K scores, with 0 where missing."""
        sums = np.einsum("bijk->bij", scores)
        means = sums / np.maximum(design.counts, 1)
        squares = np.einsum("bijk,bijk->bi", scores, scores)
        within = squares - np.einsum("bij,bij->bi", sums, means)
        total = squares - np.einsum("bij->bi", sums) ** 2 / design.n_scores
        centred = design.centre(means)
        between = np.einsum("bij,bij->bi", centred, centred)
        # Rounding must not give a constant assessor a profile, which a correction would magnify.
        noise = TINY * np.maximum(squares, 1)
        flat = between <= TINY
        centred[flat], between[flat] = 0, 0
        return cls(design, centred, between, within * (within > noise), total * (total > noise))


class Attribute:
    """The observed scores of one attribute, among the assessors and products that have any.

    Attributes
    ----------
    scores
        I × J × K in the file's own units, NaN where missing.
    origin, unit
        `standard` and `cells` hold (scores − origin) / unit.
    assessors, products
        Masks of those who are in, over the study's labels.
    ticks
        Whether it is a CATA term, with 1 for a citation and 0 for none.
    jar
        Whether it is a just-about-right attribute. Its answers are no intensities, so it has no
        scores here, and nothing can test or average them.
    corrected
        Whether a correction has fitted the scores to the differences between the products.
    """

    def __init__(
        self, scores: Array, *, ticks: bool = False, jar: bool = False, corrected: bool = False
    ) -> None:
        self.ticks, self.jar, self.corrected = ticks, jar, corrected
        present = np.isfinite(scores) & (not jar)
        self.assessors = np.asarray(present.any(axis=(1, 2)))
        self.products = np.asarray(present.any(axis=(0, 2)))
        self.scores = scores[self.assessors][:, self.products]
        given = scores[present]
        self.varies = bool(given.size and np.ptp(given) > 0)
        self.origin = given.mean() if given.size else 0.0
        self.unit = given.std() if self.varies else 1.0

    @cached_property
    def design(self) -> Design:
        counts = np.isfinite(self.scores).sum(axis=2, dtype=np.intp)
        return _shared_design(counts.tobytes(), len(counts))

    @cached_property
    def standard(self) -> Array:
        return (self.scores - self.origin) / self.unit

    @cached_property
    def cells(self) -> Cells:
        return Cells.from_scores(self.design, np.nan_to_num(self.standard)[None])

    @cached_property
    def cell_means(self) -> Array:
        """I × J in the file's units, 0 where missing."""
        return np.nansum(self.scores, axis=2) / np.maximum(self.design.counts, 1)

    @property
    def effects(self) -> Array:
        """The product effects in the file's units."""
        return self.cells.effects[0] * self.unit

    @property
    def levels(self) -> Array:
        """Each assessor's least-squares mean in the file's units."""
        totals = self.cell_means.sum(axis=1) - self.design.tasted @ self.effects
        return totals / self.design.n_cells

    @cached_property
    def means(self) -> Array:
        """Each product's least-squares mean in the file's units."""
        return np.asarray(self.levels.mean() + self.effects)

    @property
    def variance(self) -> float:
        """The interaction mean square of the cell means, in the file's units."""
        return float(self.cells.ss_interaction[0] / self.design.df_interaction * self.unit**2)

    @property
    def has_means(self) -> bool:
        return bool(self.scores.size) and self.design.connected

    @property
    def verdict_method(self) -> str:
        return "raw" if self.ticks else "mam_ca"

    @cached_property
    def fingerprint(self) -> bytes:
        """The same for the same scores, whatever the assessors are called."""
        each = sorted(row.tobytes() for row in np.nan_to_num(self.scores, nan=np.inf))
        return hashlib.sha256(b"".join(each)).digest()

    @cached_property
    def obstacle(self) -> str:
        """Why this attribute has no ANOVA; empty if it has one."""
        if self.jar:
            return message("Just-about-right answers are not averaged or tested as intensities.")
        if not self.scores.size:
            return message("Nobody scored this attribute.")
        if not self.varies:
            return message("Every score is the same.")
        if self.design.n_products < 2:
            return message("Only one product was scored.")
        if not self.design.connected:
            return message("No assessor links the products that were scored.")
        if self.design.df_interaction < 1:
            return message("Too few assessors scored the same products.")
        if not self.cells.between.any():
            return message("No assessor scored one product above another.")
        return ""

    @property
    def untested(self) -> str:
        """Why the products are not tested on this attribute; empty if they are."""
        if self.corrected and not self.obstacle:
            return message(
                "These corrected scores were fitted to the products, so a test would find false "
                "differences. Test the original scores."
            )
        return self.obstacle

    def per_assessor(self, values: Array) -> Array:
        """`values` over all of the study's assessors, with NaN for those who are out."""
        return spread_over(self.assessors, values)

    def per_product(self, values: Array) -> Array:
        return spread_over(self.products, values)


def spread_over(mask: Mask, values: Array) -> Array:
    full = np.full(len(mask), np.nan)
    full[mask] = values
    return full


def attributes(study: Profile) -> Iterator[tuple[str, Attribute]]:
    """Each attribute's name and scores, one at a time."""
    require_kind(study, Profile)
    kept, room = _kept(study.whole), MOST_KEPT // len(study.whole.attributes)
    ticks = set(study.ticks)

    def of(name: str) -> Attribute:
        if name in kept:
            return kept[name]
        data = Attribute(
            study.scores(name),
            ticks=name in ticks,
            jar=name in study.jar,
            corrected=study.corrected and name not in ticks,
        )
        if data.scores.size <= room:
            kept[name] = data
        return data

    return ((name, of(name)) for name in study.attributes)


@once
def _kept(study: Profile) -> dict[str, Attribute]:
    return {}
