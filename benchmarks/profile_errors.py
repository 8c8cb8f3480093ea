"""Error rates of the profile defaults, beside those of the paper's tests.

Each scenario is simulated three times: with no product effect, with small ones for the power, and
with large ones for the intervals and letters. Products come in equal twos, so that the letters
have true ties to get wrong among real differences.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtr

import sensorykit as sk

from .rates import LEAST_COVERAGE, MOST_FALSE, show, simulated

ALPHA = 0.05
PERMUTATIONS = 199  # makes a permutation test's level exactly 5%, ties aside
TOGETHER = 50  # studies are simulated as attributes of one file, and share its pattern of gaps


@dataclass(frozen=True)
class Scenario:
    assessors: int = 12
    products: int = 8
    replicates: int = 2
    unequal: bool = True  # error SDs uniform on 0.1 to 1, as in the paper; otherwise 0.6
    outlier: float = 0.3  # the first assessor's disagreement SD; the others have 0.3
    level: float = 0.7
    scaling: float = 0.0
    missing: float = 0.0
    zeros: bool = False  # whole numbers, cut off at 0


SCENARIOS = {
    "Equal errors": Scenario(unequal=False),
    "Unequal errors": Scenario(),
    "One assessor disagrees": Scenario(outlier=2),
    "Strong scaling differences": Scenario(scaling=0.7),
    "15% gaps, one disagrees": Scenario(outlier=2, missing=0.15),
    "Whole numbers, many zeros": Scenario(unequal=False, zeros=True),
    "6 assessors, 4 products": Scenario(6, 4, scaling=0.3),
    "6 assessors, 2 products": Scenario(6, 2, scaling=0.3),
    "30 assessors, 1 replicate": Scenario(30, 6, 1, scaling=0.3),
}


def _simulate(
    scenario: Scenario, reach: float, rng: np.random.Generator
) -> tuple[sk.Profile, np.ndarray]:
    """A file of studies whose effects run from −reach to reach, and its true product means."""
    size, names = scenario.assessors, [str(n) for n in range(TOGETHER)]
    half = scenario.products // 2
    effects = np.repeat(np.linspace(-reach, reach, half), 2) if half > 1 else [-reach, reach]
    study = sk.simulate.profile(
        size,
        scenario.products,
        scenario.replicates,
        attributes=names,
        effects=effects,
        mean=0,
        level=scenario.level,
        scaling=scenario.scaling,
        disagreement=[scenario.outlier, *[0.3] * (size - 1)],
        error={name: rng.uniform(0.1, 1, size) if scenario.unequal else 0.6 for name in names},
        missing=scenario.missing,
        rng=rng,
    )
    if not scenario.zeros:
        return study, np.array(effects)
    # The mean of a count is the sum of its chances of reaching 1, 2, 3 and so on.
    sd = np.sqrt(scenario.level**2 + 0.3**2 + 0.6**2)
    truth = ndtr((effects[:, None] - np.arange(0.5, 20)) / sd).sum(axis=1)
    return replace(study, values=np.maximum(study.values.round(), 0)), truth


def _test(study: sk.Profile, rng: np.random.Generator, **options) -> sk.profile.PermutationTest:
    return sk.profile.permutation_test(
        study, n_resamples=PERMUTATIONS, rng=rng, n_jobs=1, **options
    )


def control_rates(scenario: Scenario, rng: np.random.Generator) -> dict[str, float]:
    """Against the last product, with a margin that its nearest unequal rivals just miss."""
    study, truth = _simulate(scenario, 1.5, rng)
    control, true = study.products[-1], np.tile(truth[:-1] - truth[-1], TOGETHER)
    table = sk.profile.against_control(study, control)
    wrong = (table["direction"] != "") & (true * table["difference"] <= 0)
    covered = (table["lower"] <= true) & (true <= table["upper"])
    wish = "similar", 0.999 * np.abs(true[true != 0]).min()
    evidence = sk.profile.wish_evidence(study, dict.fromkeys(study.attributes, wish), control)
    met = (evidence["outcome"] == "met") & (true != 0)
    return {
        "a false difference": wrong.groupby("attribute").any().mean(),
        "a wish falsely met": met.groupby("attribute").any().mean(),
        "coverage": covered.groupby("attribute").all().mean(),
    }


def _rates(scenario: Scenario, rng: np.random.Generator) -> dict[tuple[str, str], float]:
    rates = {}
    small = 2.4 / np.sqrt(scenario.assessors * scenario.products) * (1 + scenario.outlier / 2)
    for outcome, reach in (("false", 0), ("power", small)):
        study, _ = _simulate(scenario, reach, rng)
        test = _test(study, rng, methods="mam_ca" if reach else sk.profile.METHODS)
        found = {
            "default": sk.profile.verdicts(study, test=test)["p_value"],
            "F table": test.wide("p_nominal")["mam_ca"],
        }
        for scheme in ("unrestricted", "restricted"):
            found[scheme] = _test(study, rng, methods="mam_ca", scheme=scheme).wide()["mam_ca"]
        rates |= {(outcome, name): (p <= ALPHA).mean() for name, p in found.items()}
        if not reach:
            p = test.wide().dropna(axis=1, how="all")
            rates |= {("method", method): share for method, share in (p <= ALPHA).mean().items()}
            differ = sk.profile.pairwise(study, test=test)["differ"]
            rates["letters", "all equal"] = differ.groupby("attribute").any().mean()

    study, truth = _simulate(scenario, 1.5, rng)
    test = _test(study, rng, methods="mam_ca")
    pairs = sk.profile.pairwise(study, test=test)
    plain = sk.profile.pairwise(study, test=test, allow_for_scaling=False)
    first, second = np.triu_indices(scenario.products, 1)
    truth = np.tile(truth[first] - truth[second], TOGETHER)
    for name, table in (("default", pairs), ("Tukey", plain)):
        covered = (table["lower"] <= truth) & (truth <= table["upper"])
        rates["coverage", name] = covered.groupby("attribute").all().mean()
    wrong = pairs["differ"] & (truth * pairs["difference"] <= 0)
    return rates | {("letters", "some equal"): wrong.groupby("attribute").any().mean()}


def check(studies: int) -> bool:
    files = -(-studies // TOGETHER)
    rates, control = simulated(_rates, SCENARIOS, files), simulated(control_rates, SCENARIOS, files)
    rates.columns = pd.MultiIndex.from_tuples(rates.columns)
    show(
        "Profile verdicts: false positives / power",
        {test: [rates["false", test], rates["power", test]] for test in rates["false"]},
    )
    show("False positives of each method", {m: [rates["method", m]] for m in rates["method"]})
    show(
        "Letters and intervals",
        {
            f"{kind}, {way}": [rates[kind, way]]
            for kind in ("letters", "coverage")
            for way in rates[kind]
        },
    )
    show("Against a control", {name: [control[name]] for name in control})
    coverage = pd.concat([rates["coverage", "default"], control.pop("coverage")])
    false = pd.concat([rates["false", "default"], rates["letters"].stack(), control.stack()])
    return false.max() <= MOST_FALSE and coverage.min() >= LEAST_COVERAGE
