"""Error rates of rankings and of pairs without a control, at a nominal 5%.

"Overall" is a false overall test, "pair" any false difference between two products, and "leader"
a headline that puts one product above all the others when another is its equal.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

import sensorykit as sk

from .rates import LEAST_COVERAGE, MOST_FALSE, show, simulated

PERMUTATIONS = 399
BATCH = 10  # independent attributes, each of which counts as a study


class Scenario(NamedTuple):
    kind: str
    assessors: int
    dprime: tuple[float, ...]
    replicates: int = 1
    tastes: float = 0.0  # the SD of the assessor × product interaction
    options: tuple[tuple[str, float], ...] = ()


EQUAL = (0,) * 5
SCENARIOS = {
    "Ranks, 20 assessors, five equal products": Scenario("ranking", 20, EQUAL),
    "Ranks, 8 × 3, tastes differ, ties": Scenario("ranking", 8, EQUAL, 3, 1, (("threshold", 0.4),)),
    "Ranks, 20, two groups of three": Scenario("ranking", 20, (0, 0, 0, 1.2, 1.2, 1.2)),
    "Ranks, 20, two equal and four placed alike": Scenario("ranking", 20, (16, 16, 12, 8, 4, 0)),
    "Ranks, 5, two equal and two placed alike": Scenario("ranking", 5, (8, 8, 4, 0)),
    "Ranks, 8, eleven equal and one apart": Scenario("ranking", 8, (0,) * 11 + (3,)),
    "Ranks, 8, four equal and three placed alike": Scenario("ranking", 8, (0, 0, 0, 0, 8, 12, 16)),
    "Ranks, 40, two products": Scenario("ranking", 40, (0, 0)),
    "Blocks of 3 from 7, 35 assessors": Scenario("ranking", 35, (0,) * 7, options=(("block", 3),)),
    "The same, two groups": Scenario("ranking", 35, (0, 0, 0, 0, 1, 1, 1), options=(("block", 3),)),
    "Pairs, 30 assessors who are alike": Scenario("pairs", 30, EQUAL),
    "Pairs, 12 × 4, tastes differ": Scenario("pairs", 12, EQUAL, 4, 1),
    "Pairs, 12 × 4, tastes differ, two groups": Scenario("pairs", 12, (0, 0, 0, 1.5, 1.5), 4, 1),
    "Pairs, 20, ties, half missing": Scenario(
        "pairs", 20, EQUAL, 1, 1, (("threshold", 0.6), ("missing", 0.5))
    ),
    "Pairs, 8, seven equal and one apart": Scenario("pairs", 8, (0,) * 7 + (1.2,)),
    "Pairs, 15, one nearly always wins": Scenario("pairs", 15, (0, 0, 0, 0, 3)),
    "Pairs, 15, two nearly always beat two": Scenario("pairs", 15, (0, 0, 2.6, 2.6)),
    "Preference test, 80 consumers, ties": Scenario(
        "pairs", 80, (0, 0), options=(("threshold", 0.5),)
    ),
    "Preference test, 60 consumers, d′ of 1": Scenario("pairs", 60, (0, 1)),
    "Ranks, 6, four equal and two placed alike": Scenario("ranking", 6, (0, 0, 0, 0, 8, 16)),
    "Ranks, 5, five equal and three placed alike": Scenario("ranking", 5, (*EQUAL, 8, 16, 24)),
    "Ranks, 8, two equal and one apart": Scenario("ranking", 8, (0, 0, 8)),
    "Ranks, 9, two groups of two": Scenario("ranking", 9, (0, 0, 8, 8)),
    "Ranks, 11, five groups of two": Scenario("ranking", 11, (0, 0, 8, 8, 16, 16, 24, 24, 32, 32)),
    "Pairs, 6 × 2, tastes differ, two groups": Scenario("pairs", 6, (0, 0, 0, 0, 2, 2), 2, 1),
    "Pairs, 8, one always wins": Scenario("pairs", 8, (0, 0, 8)),
    "Pairs, 9, two always beat two": Scenario("pairs", 9, (0, 0, 8, 8)),
    "Blocks of 4 from 7, 14 assessors, two far ahead": Scenario(
        "ranking", 14, (*EQUAL, 4, 8), options=(("block", 4),)
    ),
}
ATTRIBUTES = {"Six attributes, ranks": "ranking", "Six attributes, pairs": "pairs"}


def true_values(scenario: Scenario, measure: str) -> np.ndarray:
    """The whole panel's d′ values, or its mean ranks. Ties occur only with equal products."""
    dprime = (scenario.dprime - np.mean(scenario.dprime)) / np.hypot(1, scenario.tastes)
    if measure == "d-prime":
        return dprime
    return 0.5 + ndtr((dprime - dprime[:, None]) / np.sqrt(2)).sum(axis=1)


def trial(scenario: Scenario, generator: np.random.Generator) -> dict:
    study = getattr(sk.simulate, scenario.kind)(
        scenario.assessors,
        len(scenario.dprime),
        scenario.replicates,
        attributes=BATCH,
        dprime=scenario.dprime,
        sd_interaction=scenario.tastes,
        rng=generator,
        **dict(scenario.options),
    )
    options = {"n_resamples": PERMUTATIONS, "rng": int(generator.integers(2**31))}
    scale, pairs = sk.ranking.scale(study, **options), sk.ranking.pairwise(study, **options)
    truth = true_values(scenario, scale["measure"].iloc[0])
    difference = np.array([a - b for a, b in combinations(truth, 2)])
    equal = np.abs(difference) < 1e-9

    def by_study(column: pd.Series) -> np.ndarray:
        return column.to_numpy().reshape(BATCH, -1)

    def covered(table: pd.DataFrame, values: np.ndarray) -> np.ndarray:
        return (by_study(table["lower"]) <= values) & (values <= by_study(table["upper"]))

    has_sole_leader = by_study(scale["letters"].str.contains("a")).sum(axis=1) == 1
    leaders = scenario.dprime.count(max(scenario.dprime))
    differ = sk.ranking.verdicts(study, **options)["significant"]
    return {
        "overall": differ.mean() if equal.all() else np.nan,
        "pair": by_study(pairs["differ"])[:, equal].any(axis=1).mean() if equal.any() else np.nan,
        "leader": has_sole_leader.mean() if leaders > 1 else np.nan,
        "coverage": covered(scale, truth).mean(),
        "coverage of all pairs": covered(pairs, difference).all(axis=1).mean(),
    }


def attributes_trial(kind: str, generator: np.random.Generator) -> dict:
    """Whether page one says that equal products differ on anything."""
    study = getattr(sk.simulate, kind)(15, 4, attributes=6, sd_interaction=1, rng=generator)
    verdicts = sk.ranking.verdicts(study, n_resamples=599, rng=generator)
    return {"page one": (verdicts["p_adjusted"] <= 0.05).any()}


def check(studies: int) -> bool:
    rates = simulated(trial, SCENARIOS, -(-studies // BATCH)).astype(float)
    show(
        "Rankings and pairs: false findings, and coverage", {name: [rates[name]] for name in rates}
    )
    page_one = simulated(attributes_trial, ATTRIBUTES, studies)["page one"]
    show("Rankings and pairs: any false finding on page one", {"page one": [page_one]})
    coverage = rates.filter(like="coverage")
    false = max(rates.drop(columns=coverage.columns).max(axis=None), page_one.max())
    return bool(false <= MOST_FALSE and coverage.min(axis=None) >= LEAST_COVERAGE)
