"""How the simulated files of the recipes, and the stand-ins for real data, are made.

Run this to write them again. Tests call the same functions with other seeds.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

import sensorykit as sk

HEADERS = {"assessor": "Assessor", "product": "Product", "replicate": "Replicate"}

# Each product's true score when fresh, and its true change in a week.
STORAGE = {
    "Rancid": {"Current": (2, 0.1), "New oil": (2, 0.2), "New pack": (2, 0.03)},
    "Crisp": {"Current": (7.5, -0.08), "New oil": (7.5, -0.08), "New pack": (7.5, -0.02)},
    "Salty": {"Current": (5, 0), "New oil": (5, 0), "New pack": (5, 0)},
}
# Each wine's place on two sensory dimensions: from green to ripe fruit, and from light to oaky.
WINES = {
    "Wine A": (1.5, -0.9),
    "Wine B": (1.1, 1.0),
    "Wine C": (-1.3, 1.2),
    "Wine D": (-1.4, -0.8),
    "Wine E": (1.2, -0.7),
    "Wine F": (0.7, 1.3),
    "Wine G": (-0.8, 0.2),
    "Wine H": (-1.0, -1.3),
}
LOADINGS = {
    "Berry": (1.1, 0),
    "Jam": (0.9, 0.1),
    "Grassy": (-1.0, 0),
    "Oak": (0, 1.0),
    "Vanilla": (0.1, 0.8),
    "Astringent": (-0.2, 0.6),
    "Sour": (-0.4, -0.1),
    "Alcohol": (0, 0),
}


def scored(study: sk.Profile) -> pd.DataFrame:
    """The study's table, on a line scale from 0 to 10."""
    frame = study.to_frame().rename(columns=HEADERS)
    return frame.assign(**frame[list(study.attributes)].clip(0, 10).round(1))


def shelf_life(
    rng: np.random.Generator,
    weeks: Sequence[int] = (0, 4, 8, 12, 16, 20, 24),
    assessors: int = 12,
    sd_day: float = 0.15,
    sd_slope: float = 0.015,
) -> pd.DataFrame:
    """Crackers in storage. The panel's level differs by day, and assessors see unequal trends."""
    levels = [range(1, assessors + 1), list(STORAGE["Rancid"]), weeks, (1, 2)]
    rows = pd.MultiIndex.from_product(levels, names=["Assessor", "Product", "Week", "Replicate"])
    who, product, day, _ = rows.codes
    frame = rows.to_frame(index=False)
    for attribute, lines in STORAGE.items():
        fresh, change = np.array([lines[name] for name in frame["Product"]], dtype=float).T
        fresh += rng.normal(0, 0.5, assessors)[who]
        change += rng.normal(0, sd_slope, (assessors, len(lines)))[who, product]
        noise = rng.normal(0, sd_day, len(weeks))[day] + rng.normal(0, 0.7, len(frame))
        frame[attribute] = (fresh + change * frame["Week"] + noise).clip(0, 10).round(1)
    return frame


def projects(rng: np.random.Generator, *, changes: bool = True) -> pd.DataFrame:
    """One panel in six projects, each with products of its own, and some harder than others.

    With `changes`, T03 is erratic until retrained after the third project, T07 scores
    higher and higher, and T10 perceives no differences in the last two projects.
    """
    attributes = ["Sweet", "Sour", "Bitter", "Fruity", "Thick", "Creamy"]
    usual_level, usual_error = rng.normal(0, 0.5, 12), rng.uniform(0.55, 0.8, 12)
    parts = []
    for number, spread in enumerate([1.3, 1.0, 1.4, 0.9, 1.2, 1.1]):
        level, error, scaling = usual_level + rng.normal(0, 0.15, 12), usual_error.copy(), [1] * 12
        if changes:
            error[2] = 2.0 if number < 3 else 0.65
            level[6] += 0.45 * number - 0.6
            scaling[9] = 0 if number >= 4 else 1
        products = [f"Yoghurt {5 * number + n}" for n in range(1, 6)]
        people = {"level": level, "scaling": scaling, "error": error, "disagreement": 0.3}
        study = sk.simulate.profile(
            12, products, 2, attributes=attributes, effects=spread, rng=rng, **people
        )
        parts.append(scored(study).assign(Project=f"P{number + 1}"))
    frame = pd.concat(parts, ignore_index=True)
    frame["Assessor"] = "T" + frame["Assessor"].str.zfill(2)
    return frame[["Project", *HEADERS.values(), *attributes]]


def wine(rng: np.random.Generator) -> pd.DataFrame:
    """A descriptive analysis of eight wines, with each replicate in a session of its own."""
    places = np.array(list(WINES.values()))
    effects = {name: places @ loading for name, loading in LOADINGS.items()}
    people = {"level": 0.6, "scaling": 0.2, "disagreement": 0.5, "error": 0.9}
    study = sk.simulate.profile(
        14, list(WINES), 3, attributes=list(effects), effects=effects, rng=rng, **people
    )
    return scored(study)


def wine_liking(rng: np.random.Generator, *, segments: bool = True) -> pd.DataFrame:
    """Everybody likes ripe fruit. With `segments`, consumers 1 to 40 like oak and 66 dislike it."""
    oak = np.where(np.arange(106) < 40, 1.1, -0.8) * segments
    tastes = np.column_stack([np.full(106, 0.5), oak])
    liking = tastes @ np.transpose(list(WINES.values())) + rng.normal(5.6, 0.7, (106, 1))
    liking = np.round(liking + rng.normal(0, 1.1, liking.shape)).clip(1, 9)
    scores = pd.DataFrame(liking, range(1, 107), list(WINES)).stack()
    return scores.rename_axis(["Consumer", "Product"]).rename("Liking").reset_index()


def tone_mapping(rng: np.random.Generator) -> pd.DataFrame:
    """Eighteen observers compare every two of seven methods, twice."""
    methods = [f"Method {letter}" for letter in "ABCDEFG"]
    dprime = [0, -1.4, 1.1, 0.6, -0.6, 0, 0.3]
    study = sk.simulate.pairs(
        18, methods, 2, attributes=["Choice"], dprime=dprime, sd_interaction=0.3, rng=rng
    )
    return study.to_frame().rename(columns=str.capitalize)


def make() -> dict[str, str]:
    layout = {"index": False, "lineterminator": "\n", "float_format": "%g"}
    return {
        f"simulated_{recipe.__name__}.csv": recipe(np.random.default_rng(1)).to_csv(**layout)
        for recipe in (shelf_life, projects, wine, wine_liking, tone_mapping)
    }


if __name__ == "__main__":
    for name, text in make().items():
        Path(__file__).with_name(name).write_bytes(text.encode("utf-8"))
