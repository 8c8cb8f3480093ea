"""Error rates of page one, whose sentences sum up many attributes at once.

Each scenario makes some claims false, and counts the studies whose page makes them all the same.
The claims are read from the data that page one is worded from, and never from its sentences.
The changes that a consumer test suggests are in `consumer_errors`.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

import sensorykit as sk
from sensorykit.report import standards
from sensorykit.report.profile import findings, panel

from .rates import MOST_FALSE, show, simulated

Rng = np.random.Generator
Claims = dict[str, float]
ALPHA, ATTRIBUTES = 0.05, 8


def _profile(
    rng: Rng, effects: object, attributes: object = 5, size: tuple = (8, 2), **design: object
) -> sk.Profile:
    n_products = len(next(iter(effects.values())) if isinstance(effects, dict) else effects)
    study = sk.simulate.profile(
        size[0],
        n_products,
        size[1],
        attributes=attributes,
        effects=effects,
        disagreement=0.5,
        rng=rng,
    )
    settings = sk.report.Settings(permutations=199, seed=int(rng.integers(2**31)))
    return sk.report.profile.prepared(replace(study, **design), settings)


def _crossed(first: str, second: str) -> dict[str, tuple[str, ...]]:
    """Two factors with these levels, as they lie over their products."""
    return {"A": tuple(a for a in first for _ in second), "B": tuple(second * len(first))}


def _identical(rng: Rng) -> Claims:
    """Four identical products, with a random order and two replicates."""
    positions = 1 + rng.random((8, 4, 2)).argsort(axis=1).ravel()
    study = _profile(rng, [0] * 4, positions=positions, control="P1")
    against = findings.outcomes(findings.from_control(study, ALPHA))

    def shifts(test: Callable) -> bool:
        return bool(findings.shifted(test(study), ALPHA))

    return {
        "The products differ": bool(findings.separating(study, ALPHA)),
        "A product differs from the control": bool(against.significant),
        "The serving order changed the scores": shifts(sk.profile.order_effect),
        "The level changed between replicates": shifts(sk.profile.replicate_effect),
        "The differences changed between replicates": shifts(sk.profile.product_by_replicate),
    }


def _twins(rng: Rng) -> Claims:
    """Two identical products, and a third that differs from them on every attribute."""
    study = _profile(rng, [0, 0, 3], ATTRIBUTES, control="P1")
    against = findings.outcomes(findings.from_control(study, ALPHA))
    return {
        "The control's twin differs from it, or is no match": "P2" in against.significant,
        "Twins are the main contrast": "P3" not in (findings.main_contrast(study, ALPHA) or ["P3"]),
    }


def _one_attribute_differs(rng: Rng) -> Claims:
    """Four products that differ on the first of eight attributes alone."""
    names = [f"A{k}" for k in range(ATTRIBUTES)]
    effects = {name: [0, 1, 2, 3] if name == "A0" else [0] * 4 for name in names}
    study = _profile(rng, effects, names, control="P1")
    contrast = findings.main_contrast(study, ALPHA)
    named = findings.between(study, *contrast, ALPHA)["significant"] if contrast else []
    candidate = findings.from_control(study, ALPHA).xs("P4", level="product")["significant"]
    is_wrong = [name != "A0" for name in findings.separating(study, ALPHA)[:3]]
    return {
        "Of the headline's attributes, those that do not differ": np.mean(is_wrong or 0),
        "The main contrast names an attribute that does not differ": any(named[1:]),
        "A candidate differs on an attribute that does not differ": candidate[1:].any(),
    }


def _small_differences(rng: Rng) -> Claims:
    """Three products lie about as far from the control as the panel can just miss."""
    study = _profile(rng, [0, 1.1, 1.1, 1.1], 1, control="P1")
    table = findings.from_control(study, ALPHA)
    same = findings.outcomes(table).not_significant
    reach = findings.reach(study, table[table.index.isin(same, level="product")])
    wanted = {study.attributes[0]: "similar:1.1"}
    outcomes = standards.outcomes(sk.profile.wish_evidence(study, wanted))
    return {
        "The true difference is beyond what is still possible": bool(reach and reach[1] < 1.1),
        "A product on the margin meets the action standard": (outcomes == "met").any(axis=None),
    }


def _average_product(rng: Rng) -> Claims:
    table = findings.standouts(_profile(rng, [-2, 0, 0, 0, 2]), ALPHA)
    return {"An average product stands out": table["significant"].xs("P3", level="product").any()}


def _one_factor(rng: Rng) -> Claims:
    """The first factor has a low, an average and a high level. The second does nothing."""
    study = _profile(rng, [-1, -1, 0, 0, 1, 1], 3, factors=_crossed("lmh", "xy"))
    middle = findings.levels(study, "A", ALPHA).xs("m", level=1)
    return {
        "A second factor has an effect": bool(findings.affected(study, ["B"], ALPHA)),
        "Two factors interact": bool(findings.affected(study, ["A:B"], ALPHA)),
        "An average level is high or low": middle["significant"].any(),
    }


def _beside_a_factorial(rng: Rng) -> Claims:
    factors = {name: ("-", *levels) for name, levels in _crossed("ab", "xy").items()}
    study = _profile(rng, [0, -1, -1, 1, 1], 3, factors=factors)
    differs = findings.affected(study, ["control"], ALPHA)
    return {"An average product differs from the factorial beside it": bool(differs)}


def _other_sessions(rng: Rng) -> Claims:
    """The last two products are far from the control, but were served in another session."""
    sessions = np.tile([0, 0, 1, 1], 8)
    study = _profile(rng, [0, 0, 3, 3], 2, (8, 1), control="P1", sessions=sessions)
    against = findings.outcomes(findings.from_control(study, ALPHA))
    alike = findings.alike(study, ALPHA)
    return {
        "A product that was not compared gets a verdict": against.not_compared != ["P3", "P4"],
        "Products that were not compared are alike": any(
            {"P1", "P2"} & set(members) and {"P3", "P4"} & set(members) for members in alike
        ),
    }


def _liking(rng: Rng) -> Claims:
    """Sixty consumers. Three products tie for first place, as do two levels of a factor."""
    study = _profile(rng, [1, 1, 1, 0], ["Liking"], (60, 1))
    winner = findings.winner(study, "Liking", ALPHA)
    crossed = _profile(rng, [1, 1, 1, 1, 0, 0], ["Liking"], (30, 1), factors=_crossed("abc", "xy"))
    by_level = findings.best_level(crossed, "Liking", ALPHA)
    return {
        "The winner is ahead of a product that is liked as much": len(winner.rivals) < 2,
        "One of two equal levels is liked best": bool(by_level and not by_level[1].rivals),
    }


def _sound_panel(rng: Rng) -> Claims:
    study = _profile(rng, [-1.5, -1, 0, 0, 1, 1.5], ATTRIBUTES)
    disagrees = panel.summary(study, ALPHA)["standing"] == "differs"
    return {
        "An assessor of a sound panel disagrees": disagrees.any(),
        "An assessor of a sound panel needs training": bool(panel.to_train(study, ALPHA)),
    }


def _paired_twin(rng: Rng) -> Claims:
    study = sk.simulate.paired(30, 2, 1, attributes=8, dprime=[0, 1.5], sd_assessor=0.5, rng=rng)
    confirmed = sk.report.paired.confirmed_products(sk.paired.verdicts(study), ALPHA)
    return {"Paired: the control's twin is confirmed to differ": "P1" in confirmed}


TRIALS: list[Callable[[Rng], Claims]] = [
    _identical,
    _twins,
    _one_attribute_differs,
    _small_differences,
    _average_product,
    _one_factor,
    _beside_a_factorial,
    _other_sessions,
    _liking,
    _sound_panel,
    _paired_twin,
]


def check(studies: int) -> bool:
    rates = simulated(lambda trial, rng: trial(rng), {t.__name__: t for t in TRIALS}, studies)
    said = rates.max()
    show("Page one: false claims", {"Claimed": [said]})
    return said.max() <= MOST_FALSE
