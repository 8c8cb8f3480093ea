"""Error rates of the discrimination tests, with assessors who differ widely.

All figures are proportions of studies (or of intervals), at a nominal 5%, with true d-primes of 0
for "different" and "can tell", and of `DPRIME` for all the products otherwise. A margin of `DPRIME`
then makes "met" and "missed" both false.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

import sensorykit as sk
from sensorykit import discrimination
from sensorykit.common import parallel
from sensorykit.study import Discrimination

from .rates import LEAST_COVERAGE, MOST_FALSE, show

ALPHA, DPRIME, CHUNK = 0.05, 1.2, 100


class Scenario(NamedTuple):
    protocol: str
    assessors: int
    replicates: int
    spread: float
    products: int = 1
    missing: float = 0.0
    unequal: bool = False  # from one trial each up to all the replicates, with few at the top


SCENARIOS = {
    "Triangle, 60 × 1": Scenario("triangle", 60, 1, 0.5),
    "Triangle, 23 × 12, wide spread": Scenario("triangle", 23, 12, 0.5),
    "Tetrad, 8 × 10, wide spread": Scenario("tetrad", 8, 10, 0.5),
    "Tetrad, 30 × 1, 4 products": Scenario("tetrad", 30, 1, 0.5, 4),
    "Duo-trio, 30 × 6, tell or guess": Scenario("duo-trio", 30, 6, 1.0),
    "2-AFC, 20 × 1 to 12, wide spread": Scenario("2-afc", 20, 12, 0.5, unequal=True),
    "3-AFC, 24 × 4, 4 products, missing answers, tell or guess": Scenario(
        "3-afc", 24, 4, 1.0, 4, 0.3
    ),
}


def simulated(scenario: Scenario, dprime: float, size: int, seed: int) -> Discrimination:
    settings = scenario._asdict()
    unequal = settings.pop("unequal")
    study = sk.simulate.discrimination(attributes=size, dprime=dprime, rng=seed, **settings)
    assessor, _, replicate = study.keys.T
    kept = replicate < (
        scenario.replicates ** ((assessor + 1) / scenario.assessors) if unequal else np.inf
    )
    return replace(study, keys=study.keys[kept], values=study.values[kept])


def findings(scenario: Scenario, size: int, seed: int) -> pd.Series:
    null, real = (simulated(scenario, d, size, seed + k) for k, d in enumerate((0, DPRIME)))
    alike = simulated(scenario._replace(spread=0), DPRIME, size, seed + 2)
    verdicts = discrimination.verdicts(real)
    outcomes = discrimination.wishes(real, dict.fromkeys(real.attributes, ("similar", DPRIME)))

    def any_claim(claims: pd.Series) -> float:
        return claims.groupby(level="attribute").any().mean()

    rates = {
        "different": any_claim(discrimination.verdicts(null)["verdict"] == "different"),
        "met": (outcomes == "met").any().mean(),
        "missed": (outcomes == "missed").any().mean(),
        "coverage": verdicts.eval("lower <= @DPRIME <= upper").mean(),
    }
    if scenario.products > 1:
        rates["pairwise"] = any_claim(discrimination.pairwise(real)["p_value"] <= ALPHA)
    if scenario.replicates > 1:
        differ = discrimination.heterogeneity(alike, n_resamples=399, rng=seed)["p_value"]
        rates["assessors differ"] = any_claim(differ <= ALPHA)
        rates["can tell"] = any_claim(discrimination.assessors(null)["standing"] == "can tell")
    return pd.Series(rates)


def check(studies: int) -> bool:
    rows, sizes = {}, [min(CHUNK, studies - start) for start in range(0, studies, CHUNK)]
    for number, (name, scenario) in enumerate(SCENARIOS.items()):
        tasks = [(scenario, size, number * 10**6 + 3 * k) for k, size in enumerate(sizes)]
        chunks = pd.DataFrame(parallel.run(findings, tasks, n_jobs=-1, label=name))
        rows[name] = pd.Series(np.average(chunks, axis=0, weights=sizes), chunks.columns)
    rates = pd.DataFrame.from_dict(rows, orient="index")
    false, coverage = rates.drop(columns="coverage"), rates["coverage"]
    columns = {claim: [false[claim]] for claim in false} | {"coverage": [coverage]}
    show("Discrimination tests: false claims, and coverage", columns)
    return false.max(axis=None) <= MOST_FALSE and coverage.min() >= LEAST_COVERAGE
