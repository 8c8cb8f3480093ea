"""Error rates of the paired defaults, beside those of the paper's own procedure.

Each scenario is simulated with every product equal to the control, which gives the false positives,
and with d-primes from −1 to 1.5, which gives power and coverage. All figures are proportions of
studies (or of intervals), at a nominal 5%. A missing result counts as no finding, and a missing
interval as one that misses.

The paper tests the interaction first, and goes on to the products under its model (5) only where
that is not significant. So there it makes no claim and gives no interval.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

import sensorykit as sk
from sensorykit.common import parallel
from sensorykit.common.multiplicity import false_discovery

from .rates import LEAST_COVERAGE, MOST_FALSE, show

ALPHA = 0.05
EFFECTS = np.array([-1.0, 0.0, 0.5, 1.5, -0.5, 1.0])
PERMUTATIONS = 199  # makes the test's level exactly 5%, ties aside
CHUNK = 25  # studies, simulated as the attributes of one


class Scenario(NamedTuple):
    assessors: int
    replicates: int
    sd_assessor: float
    sd_interaction: float
    missing: float = 0.0
    threshold: float = 0.0
    products: int = 4
    judged: int = 0  # how many of the products each assessor has, if not all
    absent: float = 0.0  # the chance that an assessor misses a product altogether
    size: float = 1.0  # the factor on `EFFECTS`


ONE_EACH = Scenario(24, 8, 1.0, 0.0, products=6, judged=1)
SCENARIOS = {
    "6 assessors × 2": Scenario(6, 2, 1.0, 0.0),
    "6 assessors × 6, interaction": Scenario(6, 6, 1.0, 1.0),
    "12 assessors × 1": Scenario(12, 1, 1.0, 0.0),
    "12 assessors × 4, all alike": Scenario(12, 4, 0.0, 0.0),
    "12 assessors × 4, interaction, missing answers": Scenario(12, 4, 0.7, 1.0, 0.15),
    "30 assessors × 2, missing answers": Scenario(30, 2, 1.0, 0.0, 0.15),
    "30 assessors × 2, interaction": Scenario(30, 2, 0.7, 1.0),
    "24 assessors × 8, each one of 6 products": ONE_EACH,
    "18 assessors × 4, each two of 6 products": Scenario(18, 4, 0.7, 1.0, products=6, judged=2),
    "20 assessors × 3, ties, wide differences": Scenario(20, 3, 1.5, 1.0, threshold=0.6),
    "15 assessors × 1, mostly ties": Scenario(15, 1, 0.5, 0.0, threshold=2.0),
    "25 assessors × 2, wide levels, absences": Scenario(25, 2, 2.0, 0.0, products=6, absent=0.3),
    "12 assessors × 4, interaction, absences": Scenario(12, 4, 1.5, 1.0, absent=0.3),
    "20 assessors × 2, products always or never chosen": Scenario(20, 2, 0.7, 0.0, size=2.2),
}
# Every product's panel-wide d-prime is exactly at the margin, so "met" and "missed" are both false.
WISHES = {
    "6 products, 100 assessors × 2": (Scenario(100, 2, 0.5, 0.0, products=6), "similar", 0.5),
    "8 products, 200 assessors × 1, interaction": (
        Scenario(200, 1, 0.5, 1.0, products=8),
        "similar",
        0.5,
    ),
    "1 product, 40 assessors × 1": (Scenario(40, 1, 1.0, 0.0, products=1), "similar", 1.0),
    "4 products, 12 assessors × 4, interaction, missing answers": (
        Scenario(12, 4, 0.7, 1.0, 0.15),
        "not more",
        0.5,
    ),
    "24 assessors × 8, each one of 6 products": (ONE_EACH, "not more", 1.0),
    "4 products, 40 assessors × 1, ties": (
        Scenario(40, 1, 1.5, 1.0, threshold=0.6),
        "not more",
        0.5,
    ),
}


def simulated(scenario: Scenario, dprimes: np.ndarray, size: int, seed: int) -> sk.Paired:
    settings = scenario._asdict()
    judged, absent = settings.pop("judged") or scenario.products, settings.pop("absent")
    del settings["size"]
    study = sk.simulate.paired(attributes=size, dprime=dprimes, rng=seed, **settings)
    assessor, product, _ = study.keys.T
    kept = (product - assessor) % scenario.products < judged
    # Each simulated study is an attribute, and has absences of its own.
    cells = parallel.stream(seed, 1).random((scenario.assessors, scenario.products, size))
    values = np.where(cells[assessor, product] < absent, np.nan, study.values)
    return replace(study, keys=study.keys[kept], values=values[kept])


def findings(scenario: Scenario, truth: np.ndarray, size: int, seed: int) -> pd.DataFrame:
    """What each procedure finds: a row for each study."""
    study = simulated(scenario, truth, size, seed)
    tests = sk.paired.tests(study, n_resamples=PERMUTATIONS, rng=seed, n_jobs=1)
    ours, theirs = (tests[column].unstack(sort=False) <= ALPHA for column in ("p_value", "p_chi2"))
    goes_on = ~theirs["interaction"].to_numpy()
    verdicts = sk.paired.verdicts(study)
    fits = (sk.paired.fit(study, name, model="assessor") for name in study.attributes)
    wald = pd.concat([fit.products for fit in fits])

    def by_study(column: pd.Series) -> np.ndarray:
        return column.to_numpy().reshape(size, -1)

    def detected(claims: pd.Series) -> np.ndarray:
        """With no true effect, any claim; otherwise the proportion of true effects detected."""
        claimed = by_study(claims)
        return claimed[:, truth != 0].mean(axis=1) if truth.any() else claimed.any(axis=1)

    def covered(table: pd.DataFrame) -> np.ndarray:
        return ((by_study(table["lower"]) <= truth) & (truth <= by_study(table["upper"]))).mean(1)

    true_dprimes = np.tile(truth, size)
    is_outside = (verdicts["lower"] > true_dprimes) | (verdicts["upper"] < true_dprimes)
    beyond_the_limit = is_outside & np.isinf(verdicts["dprime"])
    columns = {
        "product": ours["product"],
        "product_paper": theirs["product"] & goes_on,
        "product_pooled": theirs["product_pooled"],
        "verdict": detected(verdicts["p_value"] <= ALPHA),
        "verdict_paper": detected((wald["lower"] > 0) | (wald["upper"] < 0)) * goes_on,
        "interaction": ours["interaction"],
        "interaction_paper": theirs["interaction"],
        "assessor": ours["assessor"],
        "assessor_paper": theirs["assessor"] & goes_on,
        "coverage": covered(verdicts),
        "coverage_paper": np.where(goes_on, covered(wald), np.nan),
        "limit": by_study(beyond_the_limit).mean(axis=1),
        "no_result": by_study(verdicts["verdict"] == "no result").mean(axis=1),
        "smallest_p": sk.paired.any_difference(verdicts)["p_value"],
    }
    if not truth.any():
        columns["pairwise"] = detected(sk.paired.pairwise(study)["p_value"] <= ALPHA)
    return pd.DataFrame(columns).astype(float)


def wish_claims(scenario: Scenario, wish: tuple[str, float], size: int, seed: int) -> pd.DataFrame:
    stretch = np.sqrt(1 + (scenario.sd_assessor**2 + scenario.sd_interaction**2) / 2)
    study = simulated(scenario, wish[1] * stretch, size, seed)
    outcomes = sk.paired.wishes(study, dict.fromkeys(study.attributes, wish))
    return pd.DataFrame({claim: (outcomes == claim).any() for claim in ("met", "missed")})


def _many(
    job: Callable[..., pd.DataFrame], settings: tuple, studies: int, seed: int
) -> pd.DataFrame:
    starts = range(0, studies, CHUNK)
    tasks = [(*settings, min(CHUNK, studies - start), seed * 10**6 + start) for start in starts]
    return pd.concat(parallel.run(job, tasks, n_jobs=-1, label="Paired"))


def rates_of(name: str, studies: int) -> dict[str, float]:
    """Keys end in _false or _power, and _paper marks the paper's way.

    product, interaction and assessor are the rows of `sk.paired.tests`. verdict_false and
    pairwise_false are the chances of any false claim on an attribute; verdict_paper reads the
    paper's intervals with no adjustment. attributes_false is the chance that any of eight
    attributes is significant after the false-discovery adjustment. coverage is that of the 95%
    intervals, and limit_false is how often a d-prime is infinite and its one limit is wrong.
    """
    scenario, seed = SCENARIOS[name], 2 * list(SCENARIOS).index(name)
    effects = scenario.size * EFFECTS[: scenario.products]
    nulls = _many(findings, (scenario, 0 * effects), studies, seed)
    null, real = nulls.mean(), _many(findings, (scenario, effects), studies, seed + 1).mean()
    eights = np.random.default_rng(seed).choice(nulls["smallest_p"], (studies, 8))
    row = {
        "pairwise_false": null["pairwise"],
        "attributes_false": np.mean([(false_discovery(eight) <= ALPHA).any() for eight in eights]),
    }
    for test in ("product", "product_paper", "product_pooled", "verdict", "verdict_paper"):
        row |= {f"{test}_false": null[test], f"{test}_power": real[test]}
    # The assessor test's null hypothesis is that assessors differ in no way at all.
    present = {
        "interaction": scenario.sd_interaction > 0,
        "assessor": scenario.sd_assessor + scenario.sd_interaction > 0,
    }
    untestable = scenario.replicates < 2 or scenario.judged == 1
    for effect, there in present.items():
        for test in (effect, f"{effect}_paper"):
            rate = np.nan if effect == "interaction" and untestable else real[test]
            row[f"{test}_false"], row[f"{test}_power"] = (np.nan, rate) if there else (rate, np.nan)
    row["limit_false"] = real["limit"]
    return row | ((null + real) / 2)[["coverage", "coverage_paper", "no_result"]].to_dict()


def check_wishes(studies: int) -> bool:
    rows = {
        name: _many(wish_claims, (scenario, tuple(wish)), studies, 100 + seed).mean()
        for seed, (name, (scenario, *wish)) in enumerate(WISHES.items())
    }
    rates = pd.DataFrame(rows).T
    show("Paired action standards: any false outcome", {claim: [rates[claim]] for claim in rates})
    return rates.max(axis=None) <= MOST_FALSE


def check_scenarios(studies: int, names: tuple[str, ...] = tuple(SCENARIOS)) -> bool:
    rates = pd.DataFrame({name: rates_of(name, studies) for name in names}).T
    tests = ["verdict", "verdict_paper", "product", "product_paper", "product_pooled"]
    show(
        "Paired products: false positives / power",
        {test: [rates[f"{test}_false"], rates[f"{test}_power"]] for test in tests},
    )
    variances = ["interaction", "interaction_paper", "assessor", "assessor_paper"]
    show(
        "Paired variances: false positives / power",
        {test: [rates[f"{test}_false"], rates[f"{test}_power"]] for test in variances},
    )
    others = [
        "coverage",
        "coverage_paper",
        "limit_false",
        "pairwise_false",
        "attributes_false",
        "no_result",
    ]
    show("Paired intervals", {name: [rates[name]] for name in others})
    defaults = ["verdict", "product", "pairwise", "attributes", "interaction", "assessor", "limit"]
    false = rates[[f"{test}_false" for test in defaults]]
    return false.max(axis=None) <= MOST_FALSE and rates["coverage"].min() >= LEAST_COVERAGE


def check(studies: int) -> bool:
    return all([check_scenarios(studies), check_wishes(studies)])
