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
LARGE = 1.5  # the reach of the large effects
TOGETHER = 50  # studies are simulated as attributes of one file, and share its missing values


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
    at_end: int = 0  # products that lie off the scale, where the effects are large
    end: str = "floor"  # or "ceiling"; or "line", where marks fall just short of the end


SCENARIOS = {
    "Equal errors": Scenario(unequal=False),
    "Unequal errors": Scenario(),
    "One assessor disagrees": Scenario(outlier=2),
    "Strong scaling differences": Scenario(scaling=0.7),
    "15% missing, one disagrees": Scenario(outlier=2, missing=0.15),
    "Whole numbers, many zeros": Scenario(unequal=False, zeros=True),
    "6 assessors, 4 products": Scenario(6, 4, scaling=0.3),
    "6 assessors, 2 products": Scenario(6, 2, scaling=0.3),
    "30 assessors, 1 replicate": Scenario(30, 6, 1, scaling=0.3),
    "6 assessors, strong scaling": Scenario(6, 4, scaling=0.7),
    "Five of eight products at 0": Scenario(unequal=False, level=0.2, at_end=5),
    "The same on a line scale": Scenario(unequal=False, level=0.2, at_end=5, end="line"),
    "Five of eight at the top of the scale": Scenario(
        unequal=False, level=0.2, at_end=5, end="ceiling"
    ),
    "Eight of 14 products at 0": Scenario(products=14, unequal=False, level=0.2, at_end=8),
    "Five of eight at 0, 15% missing": Scenario(unequal=False, level=0.2, at_end=5, missing=0.15),
    "60 consumers, 4 products": Scenario(60, 4, 1, scaling=0.3),
}
OFF_THE_SCALE, ON_THE_SCALE = -6, 5
SLIP = 0.1  # the SD of a mark on a line


def _simulate(
    scenario: Scenario, reach: float, rng: np.random.Generator
) -> tuple[sk.Profile, np.ndarray]:
    """A file of studies whose effects run from −reach to reach, and its true product means."""
    size, names = scenario.assessors, [str(n) for n in range(TOGETHER)]
    half = scenario.products // 2
    effects = np.repeat(np.linspace(-reach, reach, half), 2) if half > 1 else [-reach, reach]
    at_end = scenario.at_end if reach == LARGE else 0
    if at_end:
        effects = np.where(np.arange(scenario.products) < at_end, OFF_THE_SCALE, ON_THE_SCALE)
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
    if at_end:
        return _cut_off(study, effects, scenario.end, rng)
    if not scenario.zeros:
        return study, np.array(effects)
    # The mean of a count is the sum of its chances of reaching 1, 2, 3 and so on.
    sd = np.sqrt(scenario.level**2 + 0.3**2 + 0.6**2)
    truth = ndtr((effects[:, None] - np.arange(0.5, 20)) / sd).sum(axis=1)
    return replace(study, values=np.maximum(study.values.round(), 0)), truth


def _cut_off(
    study: sk.Profile, effects: np.ndarray, end: str, rng: np.random.Generator
) -> tuple[sk.Profile, np.ndarray]:
    """The scores and the true means on a scale that ends at 0."""
    values, truth = np.maximum(study.values, 0), np.maximum(effects, 0.0)
    if end == "line":
        values = np.abs(values + rng.normal(0, SLIP, values.shape))
        truth[truth == 0] = SLIP * np.sqrt(2 / np.pi)
    if end == "ceiling":
        values, truth = 10 - values, 10 - truth
    return replace(study, values=values), truth


def _test(study: sk.Profile, rng: np.random.Generator, **options) -> sk.profile.PermutationTest:
    return sk.profile.permutation_test(
        study, n_resamples=PERMUTATIONS, rng=rng, n_jobs=1, **options
    )


def control_rates(scenario: Scenario, rng: np.random.Generator) -> dict[str, float]:
    """Against the last product, with a margin that its nearest unequal rivals just miss."""
    study, truth = _simulate(scenario, LARGE, rng)
    control, true = study.products[-1], np.tile(truth[:-1] - truth[-1], TOGETHER)
    table = sk.profile.against_control(study, control)
    wrong = (table["direction"] != "") & (true * table["difference"] <= 0)
    covered = (table["lower"] <= true) & (true <= table["upper"])
    wish = "similar", 0.999 * np.abs(true[true != 0]).min()
    evidence = sk.profile.wish_evidence(study, dict.fromkeys(study.attributes, wish), control)
    met = (evidence["outcome"] == "met") & (true != 0)
    return {
        "a false difference": wrong.groupby("attribute").any().mean(),
        "a standard falsely met": met.groupby("attribute").any().mean(),
        "coverage": covered.groupby("attribute").all().mean(),
    }


def contrast_rates(scenario: Scenario, rng: np.random.Generator) -> dict[str, float]:
    """A linear trend that is real, and one on which the assessors differ but average 0."""
    study, truth = _simulate(scenario, LARGE, rng)
    trend = np.linspace(-1, 1, scenario.products)
    weights = dict(zip(study.products, trend, strict=True))
    table = sk.profile.contrast(study, weights)
    rates = {
        "coverage": (table["lower"].le(trend @ truth) & table["upper"].ge(trend @ truth)).mean()
    }

    study, _ = _simulate(scenario, 0, rng)
    slopes = rng.normal(0, scenario.scaling * LARGE, (scenario.assessors, TOGETHER))
    trends = slopes[study.keys[:, 0]] * trend[study.keys[:, 1], None]
    table = sk.profile.contrast(replace(study, values=study.values + trends), weights)
    return rates | {"a false trend": (table["p_value"] <= ALPHA).mean()}


def _rates(scenario: Scenario, rng: np.random.Generator) -> dict[tuple[str, str], float]:
    rates = {}
    small = 2.4 / np.sqrt(scenario.assessors * scenario.products) * (1 + scenario.outlier / 2)
    for outcome, reach in (("false", 0), ("power", small)):
        study, _ = _simulate(scenario, reach, rng)
        test = _test(study, rng, methods="mam_ca" if reach else sk.profile.METHODS)
        p_values = {
            "default": sk.profile.verdicts(study, test=test)["p_value"],
            "F distribution": test.wide("p_nominal")["mam_ca"],
        }
        for scheme in ("unrestricted", "restricted"):
            p_values[scheme] = _test(study, rng, methods="mam_ca", scheme=scheme).wide()["mam_ca"]
        rates |= {(outcome, name): (p <= ALPHA).mean() for name, p in p_values.items()}
        if not reach:
            p = test.wide().dropna(axis=1, how="all")
            rates |= {("method", method): rate for method, rate in (p <= ALPHA).mean().items()}
            differ = sk.profile.pairwise(study, test=test)["differ"]
            rates["letters", "all equal"] = differ.groupby("attribute").any().mean()

    study, truth = _simulate(scenario, LARGE, rng)
    test = _test(study, rng, methods="mam_ca")
    pairs = sk.profile.pairwise(study, test=test)
    plain = sk.profile.pairwise(study, test=test, allow_for_scaling=False)
    first, second = np.triu_indices(scenario.products, 1)
    truth = np.tile(truth[first] - truth[second], TOGETHER)
    for name, table in (("default", pairs), ("Tukey", plain)):
        covered = (table["lower"] <= truth) & (truth <= table["upper"])
        rates["coverage", name] = covered.groupby("attribute").all().mean()
    textbook = plain["differ"] & (truth * plain["difference"] <= 0)
    rates["textbook", "some equal"] = textbook.groupby("attribute").any().mean()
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
            for kind in ("letters", "textbook", "coverage")
            for way in rates[kind]
        },
    )
    show("Against a control", {name: [control[name]] for name in control})
    contrast = simulated(contrast_rates, SCENARIOS, files)
    show("A contrast", {name: [contrast[name]] for name in contrast})
    coverage = [rates["coverage", "default"], control.pop("coverage"), contrast.pop("coverage")]
    false = pd.concat([rates["false", "default"], rates["letters"], control, contrast], axis=1)
    return false.max(axis=None) <= MOST_FALSE and pd.concat(coverage).min() >= LEAST_COVERAGE
