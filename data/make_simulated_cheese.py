"""The recipe of simulated_cheese.csv. Run it to write that file again."""

from pathlib import Path

import numpy as np
import pandas as pd

import sensorykit as sk

SEED = 221
ASSESSORS, PRODUCTS = 12, list("ABCDEFGHIJKLMN")

# Each attribute's mean, and its product effects as multiples of three hidden traits of a cheese:
# ripeness, acidity, and one of the attribute's own.
ATTRIBUTES = {
    "Odour intensity": (5.6, 0.55, 0.10, 0.15),
    "Acidic odour": (4.4, 0.10, 0.65, 0.15),
    "Rancid odour": (3.9, 0.70, -0.20, 0.15),
    "Flavour intensity": (5.8, 0.50, 0.30, 0.15),
    "Acidic": (4.8, 0.00, 0.80, 0.15),
    "Sweet": (4.0, -0.20, -0.45, 0.15),
    "Salty": (5.0, 0.25, 0.15, 0.35),
    "Bitter": (4.6, 0.22, 0.00, 0.15),
    "Metallic": (3.6, 0.00, 0.00, 0.00),
    "Rancid flavour": (4.1, 0.75, -0.15, 0.15),
    "Firmness": (5.2, -0.45, 0.25, 0.35),
    "Fattiness": (5.0, 0.00, -0.10, 0.10),
}


def make(seed: int = SEED) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    ripeness, acidity = rng.standard_normal((2, len(PRODUCTS)))
    effects = {
        name: ripe * ripeness + acid * acidity + own * rng.standard_normal(len(PRODUCTS))
        for name, (_, ripe, acid, own) in ATTRIBUTES.items()
    }
    habit = rng.normal(1, 0.25, ASSESSORS)
    scaling = {name: habit + rng.normal(0, 0.15, ASSESSORS) for name in ATTRIBUTES}
    error = {name: rng.uniform(0.55, 0.8, ASSESSORS) for name in ATTRIBUTES}

    scaling["Acidic"][6] = -1.0  # assessor 7 has this scale the wrong way round
    error["Bitter"] = np.array([0.2, 0.3, 1.8, 0.25, 0.3, 0.2, 0.35, 0.3, 1.6, 0.2, 0.3, 0.25])
    # Two assessors see large differences in fattiness, and the rest hardly any.
    scaling["Fattiness"] = np.array([0, 4, 0.1, 0.3, -0.1, -0.3, 0.5, 0.6, -0.4, 0.3, -0.3, 6])
    error["Fattiness"] = np.full(ASSESSORS, 0.3)

    study = sk.simulate.profile(
        ASSESSORS,
        PRODUCTS,
        2,
        attributes=list(ATTRIBUTES),
        mean={name: recipe[0] for name, recipe in ATTRIBUTES.items()},
        effects=effects,
        level=0.5,
        scaling=scaling,
        disagreement=dict.fromkeys(ATTRIBUTES, 0.3) | {"Fattiness": 0.2},
        error=error,
        rng=rng,
    )
    frame = study.to_frame()
    frame[list(ATTRIBUTES)] = frame[list(ATTRIBUTES)].clip(1, 9).round(1)
    return frame


if __name__ == "__main__":
    target = Path(__file__).with_name("simulated_cheese.csv")
    make().to_csv(target, index=False, lineterminator="\n", encoding="utf-8")
