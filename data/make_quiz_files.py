"""The recipes of the simulated files of lesson 15 and the quizzes. Run this to write them."""

from pathlib import Path

import numpy as np
import pandas as pd

import sensorykit as sk

HEADERS = {"assessor": "Assessor", "product": "Product", "replicate": "Replicate"}


def as_file(frame: pd.DataFrame) -> str:
    return frame.rename(columns=HEADERS).to_csv(index=False, lineterminator="\n", float_format="%g")


def consumer_test(
    rng: np.random.Generator, consumers: int, offsets: dict, spreads: dict, penalties: dict
) -> str:
    """Liking from 1 to 9, and just-about-right answers from 1 to 5.

    `offsets` has each product's distance from the average consumer's ideal, in each attribute.
    `spreads` has the SD of the consumers' ideals, and `penalties` the loss of liking for each step
    of too little and of too much.
    """
    attributes = list(spreads)
    too_little, too_much = np.transpose([penalties[name] for name in attributes])
    rows = []
    for consumer in range(1, consumers + 1):
        level, ideal = rng.normal(7.4, 0.8), rng.normal(0, list(spreads.values()))
        for product, offset in offsets.items():
            steps = np.round(offset - ideal + rng.normal(0, 0.3, len(attributes))).clip(-2, 2)
            loss = np.where(steps < 0, -steps * too_little, steps * too_much).sum()
            liking = np.round(level - loss + rng.normal(0, 0.9)).clip(1, 9)
            rows.append([consumer, product, liking, *(steps + 3)])
    return as_file(pd.DataFrame(rows, columns=["Consumer", "Product", "Liking", *attributes]))


def lemonades(rng: np.random.Generator) -> str:
    """Consumers disagree about sweetness. Light is also too sour, and Cloudy not fizzy enough."""
    offsets = {"Classic": [0, 0, 0], "Cloudy": [0, 0, -0.7], "Light": [-0.3, 0.8, 0]}
    spreads = {"Sweet": 0.8, "Sour": 0.25, "Fizzy": 0.25}
    penalties = {"Sweet": (1.2, 1.2), "Sour": (0.3, 1.6), "Fizzy": (0.7, 0.3)}
    return consumer_test(rng, 120, offsets, spreads, penalties)


def lemonade_ranks(rng: np.random.Generator) -> str:
    """Forty other consumers rank the lemonades, with 1 for the one that they like most."""
    names = ["Classic", "Cloudy", "Light"]
    liking = pd.DataFrame(rng.normal([0.5, 0.3, -0.7], 1, (40, 3)), range(1, 41), names)
    ranks = liking.rank(axis=1, ascending=False).stack()
    return as_file(ranks.rename_axis(["Consumer", "Product"]).rename("Preference").reset_index())


def crisps(rng: np.random.Generator) -> str:
    """Many find Baked too little oily and do not mind. Fewer find it too hard, and do mind."""
    offsets = {"Baked": [0, -0.9, 0.45], "Kettle": [0, 0, 0], "Ridged": [0.8, 0, 0]}
    spreads = {"Salty": 0.25, "Oily": 0.25, "Hard": 0.25}
    penalties = {"Salty": (0.8, 1.3), "Oily": (0, 1), "Hard": (0.5, 2)}
    return consumer_test(rng, 100, offsets, spreads, penalties)


def shampoos(rng: np.random.Generator) -> str:
    """Paired comparisons. Argan and Coconut give more shine, but Coconut is also greasier."""
    dprimes = {"Shiny": [1.4, 1.5, 0, -0.9], "Greasy": [-0.4, 1.5, 0.1, -0.8]}
    names = ["Argan", "Coconut", "Herbal", "Mint"]
    study = sk.simulate.paired(
        36, names, 2, attributes=list(dprimes), dprime=dprimes, sd_assessor=1, rng=rng
    )
    return as_file(study.to_frame())


def juices(rng: np.random.Generator) -> str:
    """Six juices. They are equally bitter, but the assessors disagree about bitterness."""
    effects = {
        "Sweet": [0, 0.1, -1.6, 1.2, -0.6, 0.8],
        "Sour": [0, 0.1, 1.4, -0.9, 1.1, -0.5],
        "Bitter": [0] * 6,
    }
    study = sk.simulate.profile(
        10,
        ["Current", "Blend", "Early", "Late", "Organic", "Spanish"],
        2,
        attributes=list(effects),
        effects=effects,
        level=0.6,
        scaling={"Sweet": np.linspace(0.3, 1.7, 10), "Sour": 0, "Bitter": 0},
        disagreement={"Sweet": 0.2, "Sour": 0.3, "Bitter": 1},
        error={"Sweet": 0.5, "Sour": [0.5] * 5 + [1.7] + [0.5] * 4, "Bitter": 0.5},
        rng=rng,
    )
    frame = study.to_frame()
    return as_file(frame.assign(**frame[list(effects)].clip(0, 10).round(1)))


def colas(rng: np.random.Generator) -> str:
    """A replicated triangle test, in which a few assessors nearly always find the odd sample."""
    chances = np.where(np.arange(30) % 10 == 3, 0.95, 1 / 3)
    correct = rng.random((30, 8)) < chances[:, None]
    trials = pd.MultiIndex.from_product(
        [range(1, 31), range(1, 9)], names=["assessor", "replicate"]
    )
    return as_file(pd.DataFrame({"Correct": correct.ravel().astype(int)}, trials).reset_index())


def make() -> dict[str, str]:
    # The seeds were picked for teaching, so that each file shows what its recipe puts into it.
    seeds = {lemonades: 1, lemonade_ranks: 1, crisps: 1, shampoos: 1, juices: 1, colas: 13}
    return {f"{f.__name__}.csv": f(np.random.default_rng(seed)) for f, seed in seeds.items()}


if __name__ == "__main__":
    for name, text in make().items():
        Path(__file__).with_name(name).write_bytes(text.encode("utf-8"))
