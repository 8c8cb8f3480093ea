"""Time the permutation tests beside SciPy's, and as the study grows."""

import numpy as np
from scipy import stats

import sensorykit as sk

from .measuring import CHEESE, best_time, growth

RESAMPLES = 100_000
ITERATED = ("additive", "multiplicative")
DIRECT = tuple(method for method in sk.profile.METHODS if method not in ITERATED)


def ours(study: sk.Profile, n_resamples: int, **options: object) -> float:
    return best_time(
        lambda: sk.profile.permutation_test(study, n_resamples=n_resamples, **options), repeats=3
    )


def scipy_raw_f(scores: np.ndarray) -> float:
    """The raw F alone, vectorised, with all the scores shuffled."""
    assessors = len(scores)

    def raw_f(shuffled: np.ndarray, axis: int) -> np.ndarray:
        cells = np.moveaxis(shuffled, axis, -1).reshape(*shuffled.shape[:-1], *scores.shape)
        cells = cells.mean(axis=-1)
        cells -= cells.mean(axis=-1, keepdims=True)
        product = assessors * (cells.mean(axis=-2) ** 2).sum(axis=-1)
        return (assessors - 1) * product / ((cells**2).sum(axis=(-2, -1)) - product)

    options = {"permutation_type": "pairings", "vectorized": True, "alternative": "greater"}
    return best_time(
        lambda: stats.permutation_test(
            [scores.ravel()], raw_f, n_resamples=RESAMPLES, batch=2000, rng=0, **options
        ),
        repeats=3,
    )


def main() -> None:
    cheese = sk.read(CHEESE)
    one = cheese.select(cheese.attributes[0])
    scipy = scipy_raw_f(one.scores(one.attributes[0]))
    print(f"{RESAMPLES:,} permutations of one attribute of {CHEESE.name}")
    print(f"  {'SciPy, raw F':34}{scipy:6.2f} s")
    for label, options in {
        "all nine methods": {},
        "all nine methods, one core": {"n_jobs": 1},
        "the verdict's method": {"methods": "mam_ca"},
        "raw F": {"methods": "raw"},
    }.items():
        seconds = ours(one, RESAMPLES, **options)
        print(f"  {label:34}{seconds:6.2f} s: {seconds / scipy:.2f} of SciPy's time")

    print("Ten times the work, on one core")
    panels = [sk.simulate.profile(assessors, 14, 2) for assessors in (30, 300)]
    for label, methods in (("methods that do not iterate", DIRECT), ("assessor model", ITERATED)):
        times = (ours(panel, 5000, methods=methods, n_jobs=1) for panel in panels)
        growth(f"30 to 300 assessors, {label}", *times)
    for missing in (0, 0.2):
        ranges = [sk.simulate.profile(12, products, 2, missing=missing) for products in (10, 100)]
        times = (ours(study, 5000, n_jobs=1) for study in ranges)
        growth(f"10 to 100 products, {missing:.0%} gaps", *times)
    ballots = [sk.simulate.profile(12, 14, 2, attributes=n) for n in (2, 20)]
    growth("2 to 20 attributes", *(ours(study, 10_000, n_jobs=1) for study in ballots))
    growth("20,000 to 200,000 permutations", *(ours(one, n, n_jobs=1) for n in (20_000, 200_000)))


if __name__ == "__main__":
    main()
