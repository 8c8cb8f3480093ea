"""Error rates of page one, whose sentences sum up many attributes at once.

Each scenario makes one sentence false, and counts the studies whose page says it all the same.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

import sensorykit as sk
from sensorykit.report.profile.panel import with_permutations

from .rates import MOST_FALSE, show, simulated

Rng = np.random.Generator
FACTORS = {"A": tuple("aabb"), "B": tuple("xyxy")}
ATTRIBUTES = 12


def _profile(rng: Rng, effects: list[float], attributes: int = 5, **design: object) -> sk.Profile:
    study = sk.simulate.profile(
        8, len(effects), attributes=attributes, effects=effects, disagreement=0.5, rng=rng
    )
    return with_permutations(replace(study, **design), 199, int(rng.integers(2**31)))


def _identical(rng: Rng) -> dict[str, bool]:
    """Four identical products, with a random order and two replicates."""
    study = _profile(rng, [0] * 4, positions=1 + rng.random((8, 4, 2)).argsort(axis=1).ravel())
    words, cautions = (
        sk.report.profile,
        " ".join(map(str, sk.report.profile.summary(study).cautions)),
    )
    return {
        "The products differ": words.verdict_finding(sk.profile.verdicts(study)).startswith("The"),
        "A product differs from the control": not words.control_finding(
            replace(study, control="P1")
        ).startswith("No"),
        "The serving order changed the scores": "order changed" in cautions,
        "Scores moved between the replicates": "Scores moved" in cautions,
        "Product differences changed between replicates": "differences changed" in cautions,
    }


def _one_factor(rng: Rng) -> dict[str, bool]:
    study = _profile(rng, [-1, -1, 1, 1], factors=FACTORS)
    return {
        "A second factor matters": "matters on" in sk.report.profile.factor_finding(study, "B"),
        "Two factors interact": "interact on" in sk.report.profile.effects_finding(study),
    }


def _twins(rng: Rng) -> dict[str, bool]:
    """Two identical products, and a third that differs from them on every attribute."""
    study = _profile(rng, [0, 0, 3], ATTRIBUTES)
    page = str(sk.report.profile.summary(study))
    against = sk.report.profile.control_finding(replace(study, control="P1"))
    return {
        "Every product differs from every other": "Every product differs" in page,
        "The control's twin differs from it": against.startswith("Both"),
    }


def _average_product(rng: Rng) -> dict[str, bool]:
    marks = sk.profile.standouts(_profile(rng, [-2, 0, 0, 0, 2], 1))["direction"]
    return {"An average product is high or low on an attribute": (marks.iloc[1:4] != "").any()}


def _paired_twin(rng: Rng) -> dict[str, bool]:
    study = sk.simulate.paired(30, 2, 1, attributes=8, dprime=[0, 1.5], sd_assessor=0.5, rng=rng)
    confirmed = sk.report.paired.confirmed_products(sk.paired.verdicts(study), 0.05)
    return {"Paired: the control's twin is confirmed to differ": "P1" in confirmed}


TRIALS: list[Callable[[Rng], dict[str, bool]]] = [
    _identical,
    _one_factor,
    _twins,
    _average_product,
    _paired_twin,
]


def check(studies: int) -> bool:
    rates = simulated(lambda trial, rng: trial(rng), {t.__name__: t for t in TRIALS}, studies)
    said = rates.max()
    show("Page one: false sentences", {"Said": [said]})
    return said.max() <= MOST_FALSE
