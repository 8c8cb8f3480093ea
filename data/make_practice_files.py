"""The recipes of the exports for lessons 13 and 14. Run this to write them again."""

from pathlib import Path

import numpy as np
import pandas as pd

import sensorykit as sk


def served(study: sk.Profile, rng: np.random.Generator) -> pd.DataFrame:
    """A study's rows in a random order for each assessor and replicate, with that order."""
    frame = study.to_frame().sample(frac=1, random_state=rng)
    frame["assessor"] = "T" + frame["assessor"].str.zfill(2)
    frame = frame.sort_values(["replicate", "assessor"], kind="stable", ignore_index=True)
    frame.insert(3, "Order", frame.groupby(["replicate", "assessor"]).cumcount() + 1)
    return frame


def panel(
    assessors: int, products: list[str], effects: dict, rng: np.random.Generator, **settings: object
) -> pd.DataFrame:
    settings = {"level": 0.6, "disagreement": 0.35, "error": 0.7, **settings}
    study = sk.simulate.profile(
        assessors, products, 2, attributes=list(effects), effects=effects, rng=rng, **settings
    )
    return served(study, rng)


def as_file(frame: pd.DataFrame) -> str:
    scores = frame.select_dtypes("float").columns
    frame = frame.assign(**frame[scores].clip(0, 10).round(1))
    names = {"assessor": "Assessor", "product": "Product", "replicate": "Replicate"}
    return frame.rename(columns=names).to_csv(index=False, lineterminator="\n", na_rep="-1")


def biscuits(rng: np.random.Generator) -> str:
    """Two fats crossed with three amounts of sugar. The first biscuit tasted seems sweeter."""
    recipes = [f"{fat}/{sugar}" for fat in ("Butter", "Oil") for sugar in ("30 g", "25 g", "20 g")]
    effects = {
        "Sweet": [0.9, 0.7, -1.1, 0.9, 0.7, -1.1],  # sugar alone
        "Buttery": [1.0, 1.0, 1.0, -1.0, -1.0, -1.0],  # fat alone
        "Crisp": [0.7, 0.7, 0.6, 0.7, -0.3, -1.7],  # less sugar softens only those with oil
    }
    frame = panel(12, recipes, effects, rng)
    frame.loc[frame["Order"] == 1, "Sweet"] += 1.0
    fat, sugar = frame.pop("product").str.split("/", expand=True).T.to_numpy()
    frame.insert(1, "Fat", fat)
    frame.insert(2, "Sugar", sugar)
    return as_file(frame)


def soups(rng: np.random.Generator) -> str:
    """Soups A to C are always served on one day and D to F on another. None is saltier."""
    effects = {"Salty": [0.0] * 6, "Thick": [-1.0, 0.0, 1.0, -1.0, 0.0, 1.0]}
    frame = panel(12, list("ABCDEF"), effects, rng).drop(columns="Order")
    day = 2 * frame["replicate"].astype(int) - frame["product"].isin(list("ABC"))
    frame.insert(3, "Day", day)
    frame["Salty"] += day.map({1: 0.9, 2: -0.6, 3: 0.0, 4: 0.1})
    return as_file(frame.sort_values(["Day", "assessor"], kind="stable"))


def coffees(rng: np.random.Generator) -> str:
    """The capstone. "Sample" is the cup's place on the tray, and the coffee is under "Pot"."""
    effects = {
        "Bitter": [0.0, 0.1, 1.7, -1.2, 0.3],
        "Acidic": [0.0, 0.1, -1.1, 1.8, -0.1],
        "Body": [0.3, 0.2, 1.0, -0.9, -1.1],
        "Fruity": [0.0, -0.1, -0.9, 1.9, -0.2],
        "Burnt": [-0.3, -0.2, 1.8, -0.9, 0.0],
        "Earthy": [0.0] * 5,
    }
    slopes = np.where(np.arange(10) == 6, -1.0, 1.0)  # T07 has every scale the wrong way round
    blends = ["House", "Brazil", "Dark", "Kenya", "Value"]
    frame = panel(10, blends, effects, rng, scaling=slopes)
    frame.loc[[17, 64], "Body"] = np.nan
    frame = frame.rename(columns={"Order": "Sample", "product": "Pot"})
    return as_file(frame[["assessor", "replicate", "Sample", "Pot", *effects]])


def make() -> dict[str, str]:
    # The biscuits' seed was picked for teaching, as one under which no finding is a false positive.
    seeds = {biscuits: 7, soups: 13, coffees: 13}
    return {f"{f.__name__}.csv": f(np.random.default_rng(seed)) for f, seed in seeds.items()}


if __name__ == "__main__":
    for name, text in make().items():
        Path(__file__).with_name(name).write_bytes(text.encode("utf-8"))
