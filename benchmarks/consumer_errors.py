"""Error rates of penalties, lifts and the advice that rests on them, at a nominal 5%.

A false finding is counted for each product, as the adjustment is. Each scenario has something that
misleads the usual test: unequal variances, repeated servings, or keen consumers.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

import sensorykit as sk

from .rates import LEAST_COVERAGE, MOST_FALSE, show, simulated

ALPHA = 0.05
BATCH = 10  # products in a JAR study. Each is analysed by itself, and counts as a study.
NAMES = ["Real", "Null 1", "Null 2", "Null 3"]  # only the first attribute affects liking


class Jar(NamedTuple):
    consumers: int
    replicates: int = 1
    offset: float = 0.0
    noisy_critics: bool = False  # liking varies twice as much when an attribute is not just right
    missing: float = 0.0


class Cata(NamedTuple):
    consumers: int
    products: int
    citation: float
    keenness: float
    replicates: int = 1
    missing: float = 0.0


JAR = {
    "100 consumers": Jar(100),
    "30 consumers, so that groups are small": Jar(30),
    "60 consumers, mostly too much": Jar(60, offset=0.9),
    "60 consumers, critics vary more": Jar(60, noisy_critics=True),
    "40 consumers, 3 servings, missing values": Jar(40, 3, missing=0.15),
}
CATA = {
    "100 consumers, 5 products": Cata(100, 5, 0.3, 0),
    "The same, keen consumers cite and like more": Cata(100, 5, 0.3, 1.2),
    "30 keen consumers, 3 products": Cata(30, 3, 0.4, 1.2),
    "80 keen consumers, rare terms": Cata(80, 4, 0.05, 1),
    "40 keen consumers, 2 servings, missing values": Cata(40, 4, 0.3, 1, 2, 0.2),
}


def jar_trial(scenario: Jar, generator: np.random.Generator) -> dict:
    design = {"replicates": scenario.replicates, "missing": scenario.missing, "rng": generator}
    study = sk.simulate.consumer(
        scenario.consumers,
        BATCH,
        liking=5,
        attributes=NAMES,
        offset=scenario.offset,
        penalty=0,
        **design,
    )
    # Liking is altered here, off the scale if need be, so that the true drops are known exactly.
    values = study.values.copy()
    values[:, 0] -= 1.5 * (values[:, 1] != 3)
    if scenario.noisy_critics:
        values[:, 0] += 2.5 * (values[:, 2] != 3) * generator.standard_normal(len(values))
    study = replace(study, values=values)
    table = sk.consumer.penalties(study).dropna()
    truth = np.where(table.index.get_level_values("attribute") == "Real", 1.5, 0)
    false = table[(truth == 0) & (table["p_adjusted"] <= ALPHA)]
    advice = sk.consumer.changes(study)
    balanced = sk.simulate.consumer(
        scenario.consumers, BATCH, liking=None, attributes=NAMES, **design
    )
    return {
        "penalty": false.index.unique("product").size / BATCH,
        "advice": advice["product"][advice["attribute"] != "Real"].nunique() / BATCH,
        "advice with no liking": sk.consumer.changes(balanced)["product"].nunique() / BATCH,
        "coverage": ((table["lower"] <= truth) & (truth <= table["upper"])).mean(),
    }


def cata_trial(scenario: Cata, generator: np.random.Generator) -> dict:
    """Every product is like the ideal, so any advice is false."""
    settings = scenario._asdict()
    consumers, products = settings.pop("consumers"), settings.pop("products")
    study = sk.simulate.cata(
        consumers,
        products,
        attributes=NAMES,
        ideal=scenario.citation,
        lift=0,
        rng=generator,
        **settings,
    )
    values = study.values.copy()
    values[:, 0] += values[:, 1]
    study = replace(study, values=values)
    lifts, ideal = sk.consumer.lifts(study).dropna(), sk.consumer.against_ideal(study).dropna()
    truth = (lifts.index == "Real").astype(float)

    def advised(changed: sk.Profile) -> float:
        return sk.consumer.changes(changed)["product"].nunique() / products

    return {
        "lift": (lifts["p_adjusted"][truth == 0] <= ALPHA).any(),
        "unlike the ideal": ideal[ideal["p_adjusted"] <= ALPHA].index.unique("product").size
        / products,
        "advice with no ideal": advised(replace(study, ideal=None)),
        "lift coverage": ((lifts["lower"] <= truth) & (truth <= lifts["upper"])).mean(),
        "ideal coverage": ((ideal["lower"] <= 0) & (ideal["upper"] >= 0)).mean(),
    }


def check(studies: int) -> bool:
    passed = True
    parts = [("JAR", jar_trial, JAR, -(-studies // BATCH)), ("CATA", cata_trial, CATA, studies)]
    for title, trial, scenarios, repeats in parts:
        rates: pd.DataFrame = simulated(trial, scenarios, repeats)
        show(f"{title}: false findings, and coverage", {name: [rates[name]] for name in rates})
        coverage = rates.filter(like="coverage")
        passed &= rates.drop(columns=coverage.columns).max(axis=None) <= MOST_FALSE
        passed &= coverage.min(axis=None) >= LEAST_COVERAGE
    return bool(passed)
