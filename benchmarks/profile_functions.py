"""Time every function of sk.profile at the usual size, and with ten times as much of one thing."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

import sensorykit as sk

from .measuring import best_time

OF_THE_STUDY_ALONE = (
    "model verdicts means mean_table pairwise standouts effects order_effect replicate_effect "
    "product_by_replicate anova mam performance standing assessor_summary feedback pca tucker1"
)
CALLS: dict[str, Callable[[sk.Profile], object]] = {
    **{name: getattr(sk.profile, name) for name in OF_THE_STUDY_ALONE.split()},
    "against_control": lambda study: sk.profile.against_control(study, "P1"),
    "wishes": lambda study: sk.profile.wishes(study, {"Attribute 1": "similar:1"}, "P1"),
    "contrast": lambda study: sk.profile.contrast(study, {"P1": 1, "P2": -1}),
    "correct": lambda study: sk.profile.correct(study, "additive"),
    "factors": lambda study: sk.profile.factors(study, "ten_berge"),
}
USUAL = {"assessors": 12, "products": 8, "attributes": 3}


def simulated(assessors: int, products: int, attributes: int, *, sessions: bool) -> sk.Profile:
    """Two replicates. Sessions hold four products each, in random orders, and differ in level."""
    study = sk.simulate.profile(
        assessors, products, attributes=attributes, effects=1, disagreement=0.5
    )
    if not sessions:
        return study
    rng, frame = np.random.default_rng(0), study.to_frame()
    _, product, replicate = study.keys.T
    places = np.array([rng.permutation(products) for _ in study.replicates])
    frame["session"] = 1 + (replicate * products + places[replicate, product]) // 4
    turn = pd.Series(rng.random(len(frame))).groupby([frame["assessor"], frame["session"]])
    frame["order"] = turn.rank().astype(int)
    days = rng.normal(0, 0.5, (products + 1, attributes))
    frame[list(study.attributes)] += days[frame["session"]]
    return sk.read(frame)


def seconds(study: sk.Profile, repeats: int) -> pd.Series:
    """Each call is on a copy, which has kept no results."""
    return pd.Series(
        {name: best_time(lambda f=f: f(replace(study)), repeats) for name, f in CALLS.items()}
    )


def main() -> None:
    for sessions in (False, True):
        usual = seconds(simulated(**USUAL, sessions=sessions), repeats=3)
        table = {"usual, ms": 1000 * usual}
        for role, size in USUAL.items():
            larger = simulated(**USUAL | {role: 10 * size}, sessions=sessions)
            table[f"× for ten times the {role}"] = seconds(larger, repeats=1) / usual
        print(f"sk.profile, {'with' if sessions else 'without'} sessions, from {USUAL}")
        print(pd.DataFrame(table).round(1).to_string())
    consumers = sk.simulate.profile(3800, 4, 1, attributes=3, effects=0.1)
    consumers = replace(consumers, values=consumers.values.round().clip(1, 9))
    wall = best_time(lambda: sk.profile.means(replace(consumers)), repeats=1)
    print(f"Verdicts, means and letters for 3,800 consumers, 4 products, 3 scores: {wall:.1f} s")


if __name__ == "__main__":
    main()
