"""Error rates of the paired defaults, beside those of the paper's own tests.

Each study has two attributes. On one every product equals the control, which gives the false
positives. On the other the d-primes are EFFECTS, which gives power and coverage. All figures are
shares of studies (or of intervals), at a nominal 5%. A missing result counts as no finding, and a
missing interval as one that misses.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

import sensorykit as sk
from sensorykit import parallel
from sensorykit.paired import comparisons, relabelling, significance

from .rates import LEAST_COVERAGE, MOST_FALSE, show

ALPHA = 0.05
EFFECTS = np.array([-1.0, 0.0, 0.5, 1.5])
RELABELLINGS = 199  # makes the test's level exactly 5%, ties aside
CHUNK = 25


class Scenario(NamedTuple):
    assessors: int
    replicates: int
    sd_assessor: float
    sd_interaction: float
    missing: float = 0.0


SCENARIOS = {
    "6 assessors × 2": Scenario(6, 2, 1.0, 0.0),
    "6 assessors × 6, interaction": Scenario(6, 6, 1.0, 1.0),
    "12 assessors × 1": Scenario(12, 1, 1.0, 0.0),
    "12 assessors × 4, all alike": Scenario(12, 4, 0.0, 0.0),
    "12 assessors × 4, interaction, gaps": Scenario(12, 4, 0.7, 1.0, 0.15),
    "30 assessors × 2, gaps": Scenario(30, 2, 1.0, 0.0, 0.15),
    "30 assessors × 2, interaction": Scenario(30, 2, 0.7, 1.0),
}


def findings(study: sk.Paired, attribute: str, truth: np.ndarray, seed: int) -> dict[str, float]:
    """What each procedure finds. These are the parts of the public functions, on one shared fit."""
    fit = sk.paired.fit(study, attribute)
    relabel = partial(
        relabelling.p_value, n_resamples=RELABELLINGS, seed=seed, n_jobs=1, label=attribute
    )
    interaction, assessor, product, pooled = significance.attribute_rows(fit._models, relabel)
    verdicts = comparisons.against_control(fit, ALPHA)
    # The paper's interval: Wald, under the model that the interaction test picks.
    contrasts = np.eye(len(truth))
    dprime, se = fit._chosen.estimates(contrasts), fit._chosen.errors(contrasts)
    lower, upper = verdicts["lower"].to_numpy(), verdicts["upper"].to_numpy()
    reach = ndtri(1 - ALPHA / 2) * se
    wald = np.where(np.isinf(dprime), [lower, upper], [dprime - reach, dprime + reach])
    # With no true effect any claim counts; otherwise, the share of true effects that are found.
    real = truth != 0
    found = (lambda claims: claims[real].mean()) if real.any() else np.any
    return {
        "product": product.p_value <= ALPHA,
        "product_paper": product.p_chi2 <= ALPHA,
        "product_pooled": pooled.p_chi2 <= ALPHA,
        "verdict": found(verdicts["p_value"].to_numpy() <= ALPHA),
        "verdict_paper": found((wald[0] > 0) | (wald[1] < 0)),
        "pairwise": not real.any()
        and comparisons.between_products(fit, ALPHA)["p_value"].min() <= ALPHA,
        "interaction": interaction.p_value <= ALPHA,
        "interaction_paper": interaction.p_chi2 <= ALPHA,
        "assessor": assessor.p_value <= ALPHA,
        "assessor_paper": assessor.p_chi2 <= ALPHA,
        "coverage": ((lower <= truth) & (truth <= upper)).mean(),
        "coverage_paper": ((wald[0] <= truth) & (truth <= wald[1])).mean(),
        "not_converged": not fit.converged,
    }


def _chunk(scenario: Scenario, studies: range) -> pd.DataFrame:
    truths = {"null": 0 * EFFECTS, "real": EFFECTS}
    rows = []
    for number in studies:
        study = sk.simulate.paired(
            products=len(EFFECTS),
            attributes=list(truths),
            dprime=truths,
            rng=parallel.stream(list(SCENARIOS.values()).index(scenario), number),
            **scenario._asdict(),
        )
        rows += [{"truth": a, **findings(study, a, truths[a], number)} for a in truths]
    return pd.DataFrame(rows)


def _summary(scenario: Scenario, results: pd.DataFrame) -> dict[str, float]:
    rates = results.groupby("truth").mean().astype(float)
    null, real = rates.loc["null"], rates.loc["real"]
    row = {}
    for test in ("product", "product_paper", "product_pooled", "verdict", "verdict_paper"):
        row |= {f"{test}_false": null[test], f"{test}_power": real[test]}
    row["pairwise_false"] = null["pairwise"]
    # The assessor test's null hypothesis is that assessors differ in no way at all.
    present = {
        "interaction": scenario.sd_interaction > 0,
        "assessor": scenario.sd_assessor + scenario.sd_interaction > 0,
    }
    for effect, there in present.items():
        for test in (effect, f"{effect}_paper"):
            rate = np.nan if effect == "interaction" and scenario.replicates < 2 else real[test]
            row[f"{test}_false"], row[f"{test}_power"] = (np.nan, rate) if there else (rate, np.nan)
    return row | rates[["coverage", "coverage_paper", "not_converged"]].mean().to_dict()


def simulate(studies: int = 2000) -> pd.DataFrame:
    """A row per scenario. Columns end in _false or _power, and _paper marks the paper's way.

    product, interaction and assessor are the rows of `sk.paired.tests`. verdict_false and
    pairwise_false are the chances of any false claim on an attribute; verdict_paper reads the
    paper's intervals with no adjustment. coverage is that of the 95% d-prime intervals.
    """
    chunks = [range(start, min(start + CHUNK, studies)) for start in range(0, studies, CHUNK)]
    rows = {}
    for name, scenario in SCENARIOS.items():
        tasks = [(scenario, chunk) for chunk in chunks]
        results = pd.concat(parallel.run(_chunk, tasks, n_jobs=-1, label=name))
        rows[name] = _summary(scenario, results)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("scenario")


def check(studies: int) -> bool:
    rates = simulate(studies)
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
    others = ["coverage", "coverage_paper", "pairwise_false", "not_converged"]
    show("Paired intervals", {name: [rates[name]] for name in others})
    defaults = ["verdict", "product", "pairwise", "interaction", "assessor"]
    false = rates[[f"{test}_false" for test in defaults]]
    return false.max(axis=None) <= MOST_FALSE and rates["coverage"].min() >= LEAST_COVERAGE
