"""Error rates of the recipes: shelf-life intervals, changes in a panel, segments and drivers."""

import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from runpy import run_path

import numpy as np
import pandas as pd

from sensorykit.common.folders import DATA

from .rates import LEAST_COVERAGE, MOST_FALSE, show, simulated
from .recipe_cells import run

SLOWER = 10  # a whole recipe is run for each study of a panel or of liking, so there are fewer


@dataclass(frozen=True)
class Storage:
    """A score that starts at 2, and reaches the limit of 4 at the age `life`."""

    ages: tuple[int, ...] = (0, 4, 8, 12, 16, 20, 24)
    assessors: int = 12
    life: float = 14
    power: float = 1  # above 1, the change speeds up
    level: float = 0.5
    sensitivity: float = 0.2  # the SD of the assessors' slopes, as a proportion of the average
    day: float = 0.15
    absent: float = 0


STORAGE = {
    "7 ages, 12 assessors": Storage(),
    "4 ages, 6 assessors": Storage((0, 8, 16, 24), 6),
    "3 ages": Storage((0, 12, 24)),
    "Only noise": Storage(level=0, sensitivity=0, day=0),
    "Days differ widely": Storage(level=0.2, day=0.6),
    "Days differ widely, 4 ages": Storage((0, 8, 16, 24), level=0.2, day=0.6),
    "Assessors differ widely": Storage(level=1, sensitivity=0.6),
    "A fifth are absent": Storage(absent=0.2),
    "Limit near the last age": Storage(life=22),
    "Quadratic change": Storage(life=18, power=2),
    "Change that slows down": Storage(life=8, power=0.5),
}


@cache
def shelf_life_recipe() -> dict:
    return run("shelf_life", until="limit")


@cache
def makers() -> dict:
    return run_path(str(DATA / "make_recipe_files.py"))


def storage_trial(scenario: Storage, rng: np.random.Generator) -> dict:
    ages, people = np.array(scenario.ages), (scenario.assessors, 1)
    change = 2 * (ages / scenario.life) ** scenario.power
    scores = rng.normal(2, scenario.level, people) + rng.normal(0, scenario.day, len(ages))
    scores += rng.normal(1, scenario.sensitivity, people) * change
    scores += rng.normal(0, 0.5, scores.shape)
    scores[rng.random(scores.shape) < scenario.absent] = np.nan
    life = shelf_life_recipe()["shelf_life"](pd.DataFrame(scores.clip(0, 10), columns=ages))
    return {
        "coverage": life["lower"] <= scenario.life <= life["upper"],
        "lower limit too late": life["lower"] > scenario.life,
    }


def with_file(recipe: str, until: str, choice: str, frame: pd.DataFrame) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(Path(folder, "study.csv"), index=False)
        return run(recipe, until=until, **{choice: Path(folder, "study.csv")})


def panel_trial(changes: bool, rng: np.random.Generator) -> dict:
    frame = makers()["projects"](rng, changes=changes)
    result = with_file("panel_over_projects", "findings", "file", frame)
    people = result["significant"]["assessor"].map(result["named"].key())
    findings = set(zip(people, result["significant"]["Finding"], strict=True))
    truth = {"T03": "Improved", "T07": "Drifted up the scale", "T10": "Stopped discriminating"}
    return {
        "false finding": bool(set(people) - set(truth if changes else [])),
        **{finding.lower(): (who, finding) in findings for who, finding in truth.items()},
    }


def liking_trial(scenario: str, rng: np.random.Generator) -> dict:
    frame = makers()["wine_liking"](rng, segments=scenario == "two")
    if scenario == "unrelated":
        products = frame["Product"].unique()
        shift = frame["Product"].map(dict(zip(products, rng.normal(0, 1, 8), strict=True)))
        level = np.repeat(rng.normal(6.5, 1, 106), 8)
        noise = rng.normal(0, np.repeat(rng.uniform(0.6, 2, 106), 8))
        frame["Liking"] = np.round(shift + level + noise).clip(1, 9)
    result = with_file("drivers_of_liking", "drivers", "liking_file", frame)
    return {
        "segments": len(result["groups"]) > 1,
        "a driver": result["drivers"]["p_adjusted"].min() <= 0.05,
    }


def check(studies: int) -> bool:
    storage = simulated(storage_trial, STORAGE, studies)
    panels = {"Nobody changes": False, "Three assessors change": True}
    panel = simulated(panel_trial, panels, studies // SLOWER)
    tests = {
        "One taste": "one",
        "One taste, unrelated to the attributes, near the top of the scale": "unrelated",
        "Two segments": "two",
    }
    liking = simulated(liking_trial, tests, studies // SLOWER)
    for title, rates in [("Shelf life", storage), ("A panel", panel), ("Liking", liking)]:
        show(title, {name: [rates[name]] for name in rates})
    false = [*panel["false finding"], *liking["segments"].iloc[:2], liking["a driver"].iloc[1]]
    return bool(storage["coverage"].min() >= LEAST_COVERAGE and max(false) <= MOST_FALSE)
