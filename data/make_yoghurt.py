"""The recipe of yoghurt.csv, an untidy export to practise on. Run it to write that file again."""

from pathlib import Path

import numpy as np

import sensorykit as sk

SEED = 9
ASSESSORS = 10
PRODUCTS = ["Current", "Greek", "Low fat", "Low sugar", "Oat"]
EFFECTS = {
    "Thick": [0.0, 2.2, -1.5, -0.1, -0.6],
    "Creamy": [0.4, 1.7, -1.6, 0.3, -0.8],
    "Sweet": [0.9, -0.3, 0.7, -1.9, 0.6],
    "Sour": [-0.3, 1.2, 0.0, 1.4, -2.3],
    "Chalky": [0.0, 0.0, 0.0, 0.0, 0.0],
}


def make(seed: int = SEED) -> str:
    rng = np.random.default_rng(seed)
    scaling = {name: np.ones(ASSESSORS) for name in EFFECTS}
    error = {name: np.full(ASSESSORS, 0.6) for name in EFFECTS}
    scaling["Sour"][3] = -1.0  # T04 has this scale the wrong way round
    error["Creamy"][7] = 2.0  # T08 is erratic on this one
    study = sk.simulate.profile(
        ASSESSORS,
        PRODUCTS,
        2,
        attributes=list(EFFECTS),
        effects=EFFECTS,
        level=0.6,
        scaling=scaling,
        disagreement=0.3,
        error=error,
        rng=rng,
    )
    frame = study.to_frame().sample(frac=1, random_state=rng)
    frame[list(EFFECTS)] = frame[list(EFFECTS)].clip(0, 10).round(1)
    frame["assessor"] = "T" + frame["assessor"].str.zfill(2)
    frame = frame.sort_values(["replicate", "assessor"], kind="stable", ignore_index=True)
    frame.insert(3, "Serving order", frame.groupby(["replicate", "assessor"]).cumcount() + 1)
    frame["Comment"] = ""
    frame.loc[2, ["Sweet", "Comment"]] = 99, "forgot sweet"
    frame.loc[61, ["Sweet", "Comment"]] = 99, "not scored"
    frame.loc[33, "Thick"] = np.nan
    frame = frame[(frame["assessor"] != "T06") | (frame["product"] != "Oat")]
    frame = frame.rename(columns={"assessor": "Panellist", "product": "Sample", "replicate": "Rep"})
    title = "Yoghurt profile (simulated)\nScale 0 to 10. 99 = not scored\n\n"
    return title + frame.to_csv(sep=";", decimal=",", index=False, lineterminator="\n")


if __name__ == "__main__":
    Path(__file__).with_name("yoghurt.csv").write_bytes(make().encode("utf-8"))
