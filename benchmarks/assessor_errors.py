"""Error rates of what a profile report says about assessors, and of its map."""

from dataclasses import dataclass, replace

import numpy as np

import sensorykit as sk
from sensorykit.study import KEYS

from .rates import LEAST_COVERAGE, MOST_FALSE, show, simulated

PERMUTATIONS = 39  # the verdicts only choose the attributes on which assessors are judged
FAULTS = {"reversed": {"scaling": -1}, "noisy": {"error": 1.8}, "guessing": {"scaling": 0}}


@dataclass(frozen=True)
class Panel:
    """Assessors who are all alike, but for their level."""

    assessors: int = 12
    products: int = 8
    replicates: int = 2
    attributes: int = 10
    reach: float = 1.5  # the products' effects run from −reach to reach
    level: float = 0.7
    missing: float = 0.0
    whole: bool = False
    ends: tuple[float, float] = (-np.inf, np.inf)  # of the scale, whose middle product lies at 0
    sessions: int = 1  # in each replicate
    apart: int = 0  # how many come on dates of their own; days differ as much as the error


PANELS = {
    "Like assessors": Panel(),
    "No product differences": Panel(reach=0),
    "Many zeros, one level": Panel(level=0, whole=True, ends=(0, np.inf)),
    "Many zeros, different levels": Panel(whole=True, ends=(0, np.inf)),
    "Many zeros on a line scale": Panel(ends=(0, np.inf)),
    "Many zeros, 14 products, 3 replicates": Panel(12, 14, 3, whole=True, ends=(0, np.inf)),
    "Five-point scale": Panel(whole=True, ends=(-2, 2)),
    "20% missing": Panel(missing=0.2),
    "6 assessors, 4 products": Panel(6, 4),
    "30 assessors, 1 replicate, zeros": Panel(30, 6, 1, whole=True, ends=(0, np.inf)),
    "One on other dates": Panel(apart=1),
    "One on other dates, two sessions": Panel(sessions=2, apart=1),
    "Three on other dates, four sessions": Panel(sessions=4, apart=3),
    "Everybody's level drifts": Panel(apart=12),
    "Everybody's level drifts, two sessions": Panel(sessions=2, apart=12),
}


@dataclass(frozen=True)
class Map:
    lengths: tuple[float, ...] = ()  # the SD of the products along each real direction
    assessors: int = 10
    products: int = 6
    attributes: int = 25
    scaling: float = 0.0
    missing: float = 0.0
    halo: float = 0.0  # the SD of an assessor's view of a product that all attributes share
    scale: bool = False


MAPS = {
    "Identical products": Map(),
    "One weak direction": Map((0.7,)),
    "One clear direction": Map((2,)),
    "A clear and a weak direction": Map((2, 0.7)),
    "Three clear directions": Map((3, 2, 2)),
    "One direction, correlated noise": Map((2,), halo=0.5),
    "One direction, scaling and missing values": Map((2,), scaling=0.4, missing=0.15),
    "One direction, scaled attributes": Map((2,), scale=True),
    "6 assessors, 3 products, 5 attributes": Map((1,), 6, 3, 5),
    "12 assessors, 14 products, 13 attributes": Map((2, 0.4), 12, 14, 13),
    "Two weak directions": Map((1.1, 1.1)),
    "Identical products, 3 attributes": Map((), 8, 4, 3),
    "Identical products, scaled attributes": Map((), attributes=10, scale=True),
    "60 consumers, one direction": Map((0.5,), 60, 5, 10),
    "4 assessors, two clear directions": Map((3, 2), 4, 6, 10),
}


def _on_days(study: sk.Profile, panel: Panel, rng: np.random.Generator) -> sk.Profile:
    assessor, product, replicate = study.keys.T
    visit = replicate * panel.sessions + product * panel.sessions // panel.products
    sessions = visit + (visit.max() + 1) * np.minimum(assessor, panel.apart)
    days = rng.normal(0, 0.6, (sessions.max() + 1, panel.attributes))
    keys = study.to_frame()[list(KEYS)].assign(session=sessions.astype(str))
    return sk.Profile.from_rows(keys, study.values + days[sessions], study.attributes)


def _panel(panel: Panel, rng: np.random.Generator, scaling: float = 1, error: float = 0.6):
    """A study whose first assessor has this slope and error, and the test of its verdicts."""
    names = [str(n) for n in range(panel.attributes)]
    effects = np.linspace(-panel.reach, panel.reach, panel.products)
    others = np.ones(panel.assessors - 1)
    study = sk.simulate.profile(
        panel.assessors,
        panel.products,
        panel.replicates,
        attributes=names,
        effects={name: rng.permutation(effects) for name in names},
        mean=0,
        level=panel.level,
        scaling=[scaling, *others],
        disagreement=0.3,
        error=[error, *0.6 * others],
        missing=panel.missing,
        rng=rng,
    )
    if panel.apart:
        study = _on_days(study, panel, rng)
    scores = study.values.round() if panel.whole else study.values
    study = replace(study, values=scores.clip(*panel.ends))
    options = {"methods": "mam_ca", "n_resamples": PERMUTATIONS, "rng": rng, "n_jobs": 1}
    return study, sk.profile.permutation_test(study, **options)


def _sound(panel: Panel, rng: np.random.Generator) -> dict[str, bool]:
    study, test = _panel(panel, rng)
    standing = sk.profile.standing(study)["standing"]
    return {
        "anybody flagged": sk.profile.feedback(study, test=test).any(axis=None),
        "anybody differs": (standing == "differs").any(),
    }


def _faulty(panel: Panel, rng: np.random.Generator) -> dict[str, bool]:
    studies = {fault: _panel(panel, rng, **settings) for fault, settings in FAULTS.items()}
    standing = {f: sk.profile.standing(study)["standing"]["1"] for f, (study, _) in studies.items()}
    study, test = studies["noisy"]
    flags = sk.profile.feedback(study, test=test).xs("1", level="assessor")
    return {
        "reversed: differs": standing["reversed"] == "differs",
        "three times the error: flagged": flags.any(axis=None),
        "guessing: follows": standing["guessing"] == "follows",
    }


def _map(scenario: Map, rng: np.random.Generator) -> dict[str, float]:
    products, real = scenario.products, len(scenario.lengths)
    places = rng.normal(size=(products, real))
    places = np.linalg.qr(places - places.mean(axis=0))[0] * np.sqrt(products - 1)
    directions = np.linalg.qr(rng.normal(size=(scenario.attributes, real)))[0]
    truth = places * scenario.lengths @ directions.T
    names = [str(n) for n in range(scenario.attributes)]
    study = sk.simulate.profile(
        scenario.assessors,
        products,
        attributes=names,
        effects=dict(zip(names, truth.T, strict=True)),
        scaling=rng.normal(1, scenario.scaling, scenario.assessors),
        disagreement=0.5,
        missing=scenario.missing,
        rng=rng,
    )
    halo = rng.normal(0, scenario.halo, (scenario.assessors, products, 1))
    study = replace(study, values=study.values + halo[study.keys[:, 0], study.keys[:, 1]])
    pca = sk.profile.pca(study, scale=scenario.scale, n_resamples=100, rng=rng)
    if scenario.scale:
        truth = truth / sk.profile.mean_table(study).std().to_numpy()
    x, y = (truth @ pca.loadings.to_numpy() - pca.scores.to_numpy()).T
    width, height, angle = pca.ellipses.to_numpy().T
    turned = (x + 1j * y) * np.exp(-1j * np.radians(angle))
    covered = np.hypot(2 * turned.real / width, 2 * turned.imag / height) <= 1
    return {
        "ellipses cover": covered.mean(),
        "the outermost product's covers": covered[np.linalg.norm(truth, axis=1).argmax()],
        "a false direction": pca.real > real,
        "every real direction": pca.real >= min(real, 2),
    }


def check(studies: int) -> bool:
    differing = {name: panel for name, panel in PANELS.items() if panel.reach}
    sound, maps = simulated(_sound, PANELS, studies), simulated(_map, MAPS, studies)
    faulty = simulated(_faulty, differing, studies // 10)
    for title, table in {
        "Sound panels": sound,
        "One faulty assessor": faulty,
        "Maps": maps,
    }.items():
        show(title, {column: [table[column]] for column in table})
    false = [
        sound.max(axis=None),
        faulty["guessing: follows"].mean(),  # pooled, as each has a tenth of the studies
        maps["a false direction"].max(),
    ]
    return max(false) <= MOST_FALSE and maps["ellipses cover"].min() >= LEAST_COVERAGE
