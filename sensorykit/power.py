"""How many assessors and replicates a study needs: the power of the default verdicts."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtr, bdtrc

from .common import parallel
from .common.arrays import Array, Mask
from .common.multiplicity import holm
from .common.parallel import Seed
from .discrimination.planning import discrimination, panel_size, sizes_to_plan
from .errors import DataError, require_count, require_probability
from .paired.analysis import Analysis
from .paired.counts import Counts
from .paired.models import Models
from .paired.thurstone import psychometric
from .profile.cells import Cells, Design
from .profile.methods.f_statistics import f_values
from .profile.methods.permutation import CELLS_PER_CHUNK, ROUNDING
from .profile.products.comparisons import VERDICT_METHOD
from .study import limits

__all__ = ["discrimination", "paired", "panel_size", "profile"]

Plan = tuple[int, int]  # assessors and replicates

SMALLEST_ALPHA = 0.001
MOST_ANSWERS = 200_000_000
FITS_PER_CHUNK, FEW_FITS = 50, 500
# A study is permuted in up to this many rounds, until a binomial test at this level says on
# which side of alpha its p-value lies.
ROUNDS, SETTLED = 16, 0.05


def profile(
    assessors: int | Iterable[int] = (8, 12, 16, 20),
    replicates: int | Iterable[int] = (1, 2, 3),
    *,
    difference: float = 1.0,
    products: int = 4,
    means: Sequence[float] | None = None,
    disagreement: float = 0.5,
    error: float = 1.0,
    scaling: float = 0.0,
    alpha: float = 0.05,
    n_studies: int = 500,
    rng: Seed = 0,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Simulate the power of a descriptive analysis, to choose its sample size.

    Parameters
    ----------
    assessors, replicates : int or list of int
        The panel sizes and the numbers of replicates to try. Every pairing is simulated.
    difference : float
        The distance in scale points between the highest and the lowest product. The others lie
        midway, which is the hardest case to detect.
    products : int
        The number of products.
    means : list of float, optional
        Each product's true mean, in place of `difference` and `products`.
    disagreement, error : float
        The SD in scale points of the assessor × product interaction, and of repeated scores.
    scaling : float
        The SD of the assessors' slopes around 1.
    alpha : float
        The significance level.
    n_studies : int
        The number of studies to simulate for each pairing.
    rng : int or numpy.random.Generator
        The seed. One seed gives one answer, on any number of cores and on a Dask cluster.
    n_jobs : int
        The number of cores to use; -1 is all.

    Returns
    -------
    pandas.DataFrame
        Indexed by assessors and replicates: power, from 0 to 1, and se, its Monte Carlo standard
        error.

    See Also
    --------
    sensorykit.plots.power : Draw the table.

    Notes
    -----
    The power is the chance that `sensorykit.profile.verdicts` finds an attribute significant. Every
    simulated study gets its own permutation test, which stops once its outcome is settled. From an
    earlier `sensorykit.profile.anova`, error² is the error mean square, and disagreement² is the
    interaction mean square minus that, divided by the number of replicates.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.power.profile(12, 2, difference=4, n_studies=50)["power"].tolist()
    [1.0]
    """
    if means is None:
        require_count(products, "products", 2)
        _require_products(products)
        half = _numbers(difference, "difference", single=True) / 2
        effects = np.r_[-half, np.zeros(products - 2), half]
    else:
        effects = _numbers(means, "means")
        require_count(len(effects), "The number of means", 2)
    plans = _plans(assessors, replicates, len(effects), alpha, n_studies)
    sds = _sds(scaling=scaling, disagreement=disagreement, error=error)
    if not disagreement and not error:
        raise DataError("No panel is perfect: give an error or a disagreement above 0.")

    seed, tasks = parallel.root_seed(rng), []
    for plan in plans:
        size = max(CELLS_PER_CHUNK // (plan[0] * len(effects) * _round_size(alpha)), 1)
        for start in range(0, n_studies, size):
            wanted = min(size, n_studies - start)
            generator = parallel.stream(seed, *plan, start)
            tasks.append((plan, wanted, effects - effects.mean(), sds, alpha, generator))
    work = n_studies * len(effects) * _round_size(alpha) * sum(plan[0] for plan in plans)
    outcomes = parallel.run(_separated, tasks, n_jobs=n_jobs, label="Simulating", brief=work < 5e7)
    return _table(plans, np.concatenate(list(outcomes)))


def paired(
    assessors: int | Iterable[int] = (10, 20, 30, 40),
    replicates: int | Iterable[int] = (1, 2, 3),
    *,
    dprime: float | Sequence[float] = 0.75,
    sd_assessor: float = 0.5,
    sd_interaction: float = 0.0,
    threshold: float = 0.0,
    alpha: float = 0.05,
    n_studies: int = 500,
    rng: Seed = 0,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Simulate the power of paired comparisons against a control, to choose their sample size.

    Parameters
    ----------
    assessors, replicates : int or list of int
        The panel sizes and the numbers of replicates to try. Every pairing is simulated.
    dprime : float or list of float
        The test product's true d-prime for a typical assessor. With several products give one each:
        the power is that of the first, under Holm's adjustment, and takes about ten times as long.
    sd_assessor, sd_interaction, threshold : float
        On the d-prime scale, as an earlier `sensorykit.paired.fit` reports them. A threshold above
        0 allows "no difference" answers.
    alpha : float
        The significance level.
    n_studies : int
        The number of studies to simulate for each pairing.
    rng : int or numpy.random.Generator
        The seed. One seed gives one answer, on any number of cores and on a Dask cluster.
    n_jobs : int
        The number of cores to use; -1 is all.

    Returns
    -------
    pandas.DataFrame
        Indexed by assessors and replicates: power, from 0 to 1, and se, its Monte Carlo standard
        error.

    See Also
    --------
    sensorykit.plots.power : Draw the table.

    Notes
    -----
    The studies follow model (6) of the paper. The power is the chance that
    `sensorykit.paired.verdicts` rightly calls the product stronger or weaker than the control. At a
    d-prime of 0 it is the chance of a false positive.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.power.paired(60, 1, dprime=2, n_studies=50)["power"].tolist()
    [1.0]
    """
    dprimes = _numbers(dprime, "dprime")
    plans = _plans(assessors, replicates, len(dprimes), alpha, n_studies)
    sds = _sds(sd_assessor=sd_assessor, sd_interaction=sd_interaction)
    if _numbers(threshold, "threshold", single=True)[0] < 0:
        raise DataError("threshold is a distance, and cannot be negative.")

    seed, tasks, places, fits = parallel.root_seed(rng), [], [], 0
    for plan in plans:
        answers = _answers(plan, n_studies, dprimes, sds, threshold, parallel.stream(seed, *plan))
        # Small studies often come out the same, and each outcome needs fitting only once.
        distinct, place = np.unique(answers, axis=0, return_inverse=True)
        for start in range(0, len(distinct), FITS_PER_CHUNK):
            tasks.append((distinct[start : start + FITS_PER_CHUNK], plan[1], dprimes[0], alpha))
        places.append(fits + place.ravel())
        fits += len(distinct)
    # A few fits are done before processes have started, and threads would gain nothing.
    n_jobs = n_jobs if fits > FEW_FITS else 1
    outcomes = parallel.run(_called, tasks, n_jobs=n_jobs, label="Simulating")
    return _table(plans, np.concatenate(list(outcomes))[np.concatenate(places)])


def _separated(
    plan: Plan, size: int, effects: Array, sds: Array, alpha: float, rng: np.random.Generator
) -> Mask:
    """Simulate `size` profile studies, and say in which the products are found to differ."""
    (n_assessors, n_replicates), (scaling, disagreement, error) = plan, sds
    # The verdict needs only the cell means, and ignores the assessors' levels and the scale's unit.
    noise = np.hypot(disagreement, error / np.sqrt(n_replicates))
    means = rng.normal(1, scaling, (size, n_assessors, 1)) * effects / noise
    means += rng.standard_normal(means.shape)
    design = Design(np.ones(means.shape[1:], dtype=np.intp))
    centred = design.centre(means)
    observed = _verdict_f(design, centred)

    step, pending = _round_size(alpha), np.arange(size)
    exceedances, significant = np.zeros(size, dtype=int), np.zeros(size, dtype=bool)
    for draws in step * np.arange(1, ROUNDS + 1):
        permuted = rng.permuted(np.repeat(centred[pending], step, axis=0), axis=2)
        null = _verdict_f(design, permuted).reshape(-1, step)
        exceedances[pending] += (null >= observed[pending, None] * (1 - ROUNDING)).sum(axis=1)
        count = exceedances[pending]
        significant[pending] = (count + 1) / (draws + 1) <= alpha
        tail = np.minimum(bdtr(count, draws, alpha), bdtrc(count - 1, draws, alpha))
        if not len(pending := pending[tail > SETTLED]):
            break
    return significant


def _round_size(alpha: float) -> int:
    """The fewest permutations that can settle a verdict of significant."""
    return int(np.ceil(max(np.log(SETTLED) / np.log1p(-alpha), 20)))


def _verdict_f(design: Design, centred: Array) -> Array:
    centred = np.asfortranarray(centred)
    between = np.einsum("bij,bij->bi", centred, centred)
    cells = Cells(design, centred, between, np.zeros_like(between), between)
    return f_values(cells, [VERDICT_METHOD])[0][0]


def _answers(
    plan: Plan, size: int, dprimes: Array, sds: Array, threshold: float, rng: np.random.Generator
) -> NDArray[np.int64]:
    """Studies × (times chosen, ties) × assessors × products, with each study's assessors sorted."""
    (n_assessors, n_replicates), n_products = plan, len(dprimes)
    shape = size, n_assessors, n_products
    perceived = (
        dprimes + rng.normal(0, sds[0], (size, n_assessors, 1)) + rng.normal(0, sds[1], shape)
    )
    chosen = rng.binomial(n_replicates, psychometric(perceived, threshold))
    control, not_test = psychometric(-perceived, threshold), psychometric(-perceived, -threshold)
    tie = np.divide(not_test - control, not_test, out=np.zeros(shape), where=not_test > 0)
    ties = rng.binomial(n_replicates - chosen, tie)
    order = np.lexsort(np.moveaxis(np.concatenate([chosen, ties], axis=2), 2, 0))
    return np.take_along_axis(np.stack([chosen, ties], axis=1), order[:, None, :, None], axis=2)


def _called(studies: NDArray[np.int64], n_replicates: int, dprime: float, alpha: float) -> Mask:
    """In which studies the first product gets a verdict, and not the opposite of the truth."""
    called = []
    for chosen, ties in studies.astype(float):
        counts = Counts(chosen, np.full_like(chosen, n_replicates), ties)
        analysis = Analysis.of(Models(counts, "exact"), "auto")
        p_value = holm(analysis.fullest.p_values(np.eye(chosen.shape[1])))[0]
        called.append(p_value <= alpha and np.sign(analysis.chosen.effects[0]) * dprime >= 0)
    return np.array(called)


def _table(plans: Sequence[Plan], significant: Mask) -> pd.DataFrame:
    studies = significant.reshape(len(plans), -1)
    power = studies.mean(axis=1)
    return pd.DataFrame(
        {"power": power, "se": np.sqrt(power * (1 - power) / studies.shape[1])},
        index=pd.MultiIndex.from_tuples(plans, names=["assessors", "replicates"]),
    )


def _plans(
    assessors: int | Iterable[int],
    replicates: int | Iterable[int],
    n_products: int,
    alpha: float,
    n_studies: int,
) -> list[Plan]:
    """Every pairing of the two, once the whole job is known to be within bounds."""
    require_probability(alpha)
    if alpha < SMALLEST_ALPHA:
        raise DataError(f"Power is simulated for an alpha of {SMALLEST_ALPHA} or more.")
    require_count(n_studies, "n_studies")
    _require_products(n_products)
    panels = sizes_to_plan(assessors, "assessors", 2)
    repeats = sizes_to_plan(replicates, "replicates", 1)
    limits.require_within(
        int(n_studies) * n_products * sum(panels) * sum(repeats),
        MOST_ANSWERS,
        "answers to simulate",
        "Ask for fewer studies, or for a smaller grid.",
    )
    return list(product(panels, repeats))


def _require_products(n_products: int) -> None:
    limits.require_within(n_products, limits.PRODUCTS, "products", "Plan for fewer.")


def _numbers(given: ArrayLike, what: str, *, single: bool = False) -> Array:
    values = np.atleast_1d(given)
    shaped = values.shape == (1,) if single else values.ndim == 1 and values.size
    if not shaped or values.dtype.kind not in "iuf" or not np.isfinite(values).all():
        wanted = "one finite number" if single else "finite numbers"
        raise DataError(f"{what} takes {wanted}; got {given!r}.")
    return values.astype(float)


def _sds(**given: float) -> Array:
    for name, sd in given.items():
        if _numbers(sd, name, single=True)[0] < 0:
            raise DataError(f"{name} is a standard deviation, and cannot be negative.")
    return np.hstack(list(given.values())).astype(float)
