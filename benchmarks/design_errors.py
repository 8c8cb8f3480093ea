"""Error rates on the designs that labs run: factors, sessions, order, batches, blocks and CATA.

Each scenario is simulated with no product effect, and with every product but the first, the
control, alternately well above and well below it. The second has true ties for the letters to get
wrong, differences for the intervals to cover, and products just outside a standard's margin.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

import sensorykit as sk

from .rates import LEAST_COVERAGE, MOST_FALSE, show, simulated

ALPHA = 0.05
PERMUTATIONS = 199
TOGETHER = 100  # studies are simulated as attributes of one file, and share its design
REACH = 2.5  # of the real differences, in SDs of the error


@dataclass(frozen=True)
class Scenario:
    """A design, and SDs as multiples of the error's."""

    assessors: int = 10
    products: int = 6
    replicates: int = 2
    factors: tuple[int, ...] = ()  # how many levels each has
    apart: bool = False  # the first product stands beside the factorial
    at_zero: int = 0  # how many of the last products everybody scores 0, where products differ
    sessions: str = ""  # two in each replicate: "regrouped", "fixed", or "fixed with the control"
    missed: str = ""  # a replicate, which is a day: by "the last" product, or by "each" in turn
    made_up: bool = False  # one serving, in the other session
    own_dates: bool = False  # nobody shares a session, and the day is everybody's nth visit
    excluded: bool = False  # the last product
    order: str = ""  # "random", "mostly the same", or "mostly reversed" in the second replicate
    tasted: int | None = None  # how many products each assessor gets
    served_once: bool = False  # the last product
    missing: float = 0.0
    ticks: float | None = None  # a score above this is a tick
    level: float = 1.0
    disagreement: float = 0.5
    scaling: float = 0.0  # of the assessors' slopes
    on_first_factor: float = 0.0  # how assessors differ on it
    day: float = 0.0  # shared by the panel
    own_day: float = 1.0  # each assessor's on top of that, as a multiple of it
    batch: float = 0.0
    first_position: float = 0.0  # a shift, and no SD


SCENARIOS = {
    "3 × 4 factors, assessors differ on one": Scenario(8, 12, factors=(3, 4), on_first_factor=1),
    "2 × 2 × 2 factors, 15% missing": Scenario(
        10, 8, factors=(2, 2, 2), on_first_factor=1, missing=0.15
    ),
    "2 × 3 factors, strong scaling": Scenario(factors=(2, 3), scaling=0.5),
    "Sessions regrouped each replicate": Scenario(replicates=3, sessions="regrouped", day=0.5),
    "The same sessions twice": Scenario(sessions="fixed", day=0.5),
    "The same sessions twice, days alike": Scenario(sessions="fixed"),
    "Two sessions, one replicate": Scenario(replicates=1, sessions="fixed", day=0.5),
    "The control in every session": Scenario(10, 7, sessions="fixed with the control", day=0.5),
    "Three batches": Scenario(replicates=3, batch=0.5),
    "One product once, the others three times": Scenario(replicates=3, served_once=True),
    "Incomplete blocks, 4 of 8": Scenario(24, 8, 1, tasted=4),
    "Random orders": Scenario(order="random"),
    "Mostly one order, first position high": Scenario(
        20, replicates=1, order="mostly the same", first_position=1
    ),
    "Eight products once, interaction SD 1": Scenario(12, 8, 1, disagreement=1),
    "CATA, assessors differ widely": Scenario(60, 6, 1, ticks=0, level=2),
    "CATA, rare terms, 20 assessors": Scenario(20, 6, 1, ticks=2.5, level=2),
    "CATA in incomplete blocks": Scenario(80, 8, 1, tasted=4, ticks=1.5, level=2),
    "CATA, 2 × 3 factors": Scenario(40, 6, 1, (2, 3), ticks=1.5, level=2, on_first_factor=1),
    "CATA, rare terms, 2 × 3 factors, 20 assessors": Scenario(20, 6, 1, (2, 3), ticks=2.5, level=2),
    "CATA, the same sessions twice": Scenario(20, sessions="fixed", day=0.5, ticks=1.5),
    "One product misses one of 2 replicates": Scenario(missed="the last", day=0.7),
    "One product misses one of 3 replicates": Scenario(replicates=3, missed="the last", day=0.7),
    "Each product misses one of 3 replicates": Scenario(replicates=3, missed="each", day=0.7),
    "Two sessions, one serving made up": Scenario(
        replicates=1, sessions="fixed", made_up=True, day=0.5
    ),
    "Two visits on own dates": Scenario(replicates=1, sessions="fixed", own_dates=True, day=0.5),
    "Four visits on own dates": Scenario(sessions="fixed", own_dates=True, day=0.5),
    "Sessions regrouped once": Scenario(sessions="regrouped", day=0.5),
    "3 × 4 factors less one product": Scenario(
        8, 12, factors=(3, 4), on_first_factor=1, excluded=True
    ),
    "The order mostly reversed on repeating": Scenario(order="mostly reversed", first_position=1),
    "Four products regrouped once, shared days only": Scenario(
        products=4, sessions="regrouped", day=0.5, own_day=0
    ),
    "The same, regrouped twice": Scenario(10, 4, 3, sessions="regrouped", day=0.5, own_day=0),
    "A control beside 3 × 2 factors": Scenario(
        10, 7, factors=(3, 2), apart=True, on_first_factor=1
    ),
    "Five of eight at 0, sessions regrouped": Scenario(
        12, 8, 3, sessions="regrouped", day=0.5, at_zero=5
    ),
    "Five of eight at 0, 2 × 4 factors": Scenario(12, 8, factors=(2, 4), at_zero=5),
}
# Whole levels of the first factor lie at 0, so that no other term has an effect.
FLOORS = {
    "Three of four levels at 0": Scenario(12, 8, factors=(4, 2), at_zero=6),
    "Five of six levels at 0, 8 assessors": Scenario(8, 12, factors=(6, 2), at_zero=10),
    "Two of three levels at 0, random orders, 15% missing": Scenario(
        10, 9, factors=(3, 3), order="random", missing=0.15, at_zero=6
    ),
    "CATA, three of four levels never cited": Scenario(30, 8, factors=(4, 2), ticks=8, at_zero=6),
}


def _plan(scenario: Scenario, rng: np.random.Generator) -> pd.DataFrame:
    """A row for each serving."""
    shape = scenario.assessors, scenario.products, scenario.replicates
    assessor, product, replicate = np.indices(shape).reshape(3, -1)
    rows = pd.DataFrame({"assessor": assessor, "product": product, "replicate": replicate})
    if scenario.sessions:
        half = np.tile(np.arange(shape[1]) >= shape[1] / 2, (shape[2], 1))
        if scenario.sessions == "regrouped":
            half = rng.permuted(half, axis=1)
        rows["session"] = 2 * replicate + half[replicate, product]
        if scenario.made_up:
            rows.loc[0, "session"] = 1
    if scenario.order:
        kept = rng.random(shape[0]) < (0 if scenario.order == "random" else 0.7)
        backwards = (replicate == 1) & (scenario.order == "mostly reversed")
        usual = np.where(backwards, shape[1] - 1 - product, product)
        shuffled = rng.random(shape).argsort(axis=1).ravel()
        rows["order"] = 1 + np.where(kept[assessor], usual, shuffled)
    served = rng.random(len(rows)) >= scenario.missing
    if scenario.tasted:
        served &= rng.random(shape[:2]).argsort(axis=1)[assessor, product] < scenario.tasted
    if scenario.served_once:
        served &= (product < shape[1] - 1) | (replicate == 0)
    if scenario.missed == "the last":
        served &= (product < shape[1] - 1) | (replicate < shape[2] - 1)
    elif scenario.missed == "each":
        served &= product % shape[2] != replicate
    rows = rows[served]
    if scenario.sessions == "fixed with the control":
        again = rows[rows["product"] == 0]
        again = again.assign(session=again["session"] + 1, replicate=again["replicate"] + shape[2])
        rows = pd.concat([rows, again])
    return rows


def _simulate(
    scenario: Scenario, reach: float, rng: np.random.Generator
) -> tuple[sk.Profile, np.ndarray]:
    """A file of studies, and its true product means."""
    rows, products = _plan(scenario, rng), np.arange(scenario.products)
    crossed = products[: len(products) - scenario.apart]
    levels = np.array(np.unravel_index(crossed, scenario.factors or scenario.products))
    if scenario.apart:
        levels = np.insert(levels, 0, -1, axis=1)
    day = rows["replicate"] if scenario.missed else rows.get("session", 0)
    terms = rows.assign(first_factor=levels[0][rows["product"]], session=day)
    sds = {
        ("assessor",): scenario.level,
        ("assessor", "product"): scenario.disagreement,
        ("assessor", "first_factor"): scenario.on_first_factor,
        ("session",): scenario.day,
        ("assessor", "session"): scenario.day * scenario.own_day,
        ("product", "replicate"): scenario.batch,
        ("assessor", "product", "replicate"): 1,
    }
    truth = reach * np.where(products % 2, 1, -1) * (products > 0)
    slopes = rng.normal(1, scenario.scaling, (scenario.assessors, TOGETHER))
    values = slopes[rows["assessor"]] * truth[rows["product"], None]
    if scenario.order:
        values[rows["order"] == 1] += scenario.first_position
    for columns, sd in sds.items():
        level = terms.groupby(list(columns)).ngroup().to_numpy()
        values += rng.normal(0, sd, (level.max() + 1, TOGETHER))[level]
    if scenario.at_zero and reach:
        scored = products < scenario.products - scenario.at_zero
        values = (values - truth[rows["product"], None] + 8) * scored[rows["product"], None]
        truth = 8.0 * scored
    if scenario.ticks is not None:
        values = values > scenario.ticks
        truth = ndtr((truth - scenario.ticks) / np.linalg.norm(list(sds.values())))
    if scenario.own_dates:
        rows["session"] += 100 * rows["assessor"]
    study = sk.Profile.from_rows(
        rows.astype({column: str for column in rows if column != "order"}),
        values,
        [str(n) for n in range(TOGETHER)],
        kind="profile" if scenario.ticks is None else "cata",
        control="0",
        batches=scenario.batch > 0,
        factors={"ABC"[k]: tuple(map(str, levels[k])) for k in range(len(scenario.factors))},
    )
    if scenario.excluded:
        study, truth = study.without(products=study.products[-1]), truth[:-1]
    if not sk.profile.model(study).mixed:
        study = sk.profile.with_test(study, _permuted(study, rng))
    return study, truth


def _permuted(study: sk.Profile, rng: np.random.Generator) -> sk.profile.PermutationTest:
    method = "raw" if study.ticks else "mam_ca"
    return sk.profile.permutation_test(
        study, methods=method, n_resamples=PERMUTATIONS, rng=rng, n_jobs=1
    )


def _any(flagged: pd.Series) -> float:
    """The proportion of studies with at least one."""
    return flagged.groupby("attribute").any().mean()


def _terms(scenario: Scenario, rng: np.random.Generator) -> pd.Series:
    """How often each term of `effects` that has no true effect is significant, by each p."""
    if not (scenario.factors or scenario.order):
        return pd.Series(dtype=float)
    study, _ = _simulate(scenario, 0, rng)
    flagged = (sk.profile.effects(study)[["p_value", "p_cautious"]] <= ALPHA).groupby("term").mean()
    flagged = (flagged.drop("order") if scenario.first_position else flagged).unstack()
    return flagged.set_axis([" ".join(key) for key in flagged.index])


def _at_the_floor(scenario: Scenario, rng: np.random.Generator) -> dict[str, float]:
    study, _ = _simulate(scenario, REACH, rng)
    flagged = (sk.profile.effects(study)[["p_value", "p_cautious"]] <= ALPHA).groupby("term").mean()
    return {
        "the other factor": flagged.loc["B", "p_cautious"],
        "the interaction": flagged.loc["A:B", "p_cautious"],
        "the interaction by lmerTest's p": flagged.loc["A:B", "p_value"],
        "the order": flagged["p_cautious"].get("order", np.nan),
        "product × replicate": (sk.profile.product_by_replicate(study)["p_value"] <= ALPHA).mean(),
    }


def _rates(scenario: Scenario, rng: np.random.Generator) -> dict[str, float]:
    study, _ = _simulate(scenario, 0, rng)
    rates = {
        "verdict": sk.profile.verdicts(study)["significant"].mean(),
        "control": _any(sk.profile.against_control(study)["direction"] != ""),
    }
    if sk.profile.model(study).mixed:
        rates["permutation"] = (_permuted(study, rng).table["p_value"] <= ALPHA).mean()
    if scenario.replicates > 1 and not scenario.batch:
        rates["replicates"] = (sk.profile.product_by_replicate(study)["p_value"] <= ALPHA).mean()

    study, truth = _simulate(scenario, REACH, rng)
    pairs = sk.profile.pairwise(study)
    first, second = np.triu_indices(len(truth), 1)
    true = np.tile(truth[first] - truth[second], TOGETHER)
    rates["letters"] = _any(pairs["differ"] & (true * pairs["difference"] <= 0))
    rates["coverage"] = 1 - _any((pairs["lower"] > true) | (pairs["upper"] < true))
    trend = np.linspace(-1, 1, len(truth))
    table = sk.profile.contrast(study, dict(zip(study.products, trend, strict=True)))
    missed = (table["lower"] > trend @ truth) | (table["upper"] < trend @ truth)
    rates["contrast"] = 1 - missed.where(table["p_value"].notna()).mean()
    unequal = truth[1:] != truth[0]
    margin = 0.999 * np.abs(truth[1:] - truth[0])[unequal].min()
    wanted = dict.fromkeys(study.attributes, ("similar", margin))
    met = sk.profile.wish_evidence(study, wanted)["outcome"] == "met"
    rates["wish"] = _any(met & np.tile(unequal, TOGETHER))
    if scenario.served_once:
        last = pairs.xs(study.products[-2:], level=("product", "other"))
        rates["SE given"] = np.sqrt((last["se"] ** 2).mean())
        rates["SE observed"] = last["difference"].std()
    return rates


def check(studies: int) -> bool:
    files = -(-studies // TOGETHER)
    rates = simulated(_rates, SCENARIOS, files)
    # The worst of many estimates is too high by chance, so any near the limit get more studies.
    worst_of_each = rates[["verdict", "replicates", "letters", "control", "wish"]].max(axis=1)
    close = rates.index[worst_of_each > MOST_FALSE - 0.005]
    rates.update(simulated(_rates, SCENARIOS, 4 * files, only=close))
    terms = simulated(_terms, SCENARIOS, 4 * files)
    rates["term"] = terms.filter(like="p_cautious").max(axis=1)
    rates["lmerTest"] = terms.filter(like="p_value").max(axis=1)
    false = {
        "verdict": "verdict",
        "worst term of `effects`": "term",
        "product × replicate": "replicates",
        "letters": "letters",
        "against the control": "control",
        "a standard met": "wish",
    }
    columns = {"permutation test alone": "permutation", "worst term by lmerTest's p": "lmerTest"}
    columns |= {**false, "coverage of pairs": "coverage", "coverage of a trend": "contrast"}
    show("Designs and CATA: false findings", {name: [rates[c]] for name, c in columns.items()})
    given, observed = rates[["SE given", "SE observed"]].max()
    print(f"\nAgainst the product served once: SE given {given:.3f}, observed {observed:.3f}")
    floors = simulated(_at_the_floor, FLOORS, files)
    show("F tests where some products lie at 0", {name: [floors[name]] for name in floors})
    defaults = floors.drop(columns="the interaction by lmerTest's p")
    worst = max(rates[list(false.values())].max(axis=None), defaults.max(axis=None))
    return worst <= MOST_FALSE and rates[["coverage", "contrast"]].min(axis=None) >= LEAST_COVERAGE
