"""Pairs beside BradleyTerry2, and how rankings and pairs grow with the panel.

python -m benchmarks.ranking_speed
"""

import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import sensorykit as sk

from .measuring import best_time, growth


def seconds(study: sk.Pairs | sk.Ranking, repeats: int) -> float:
    """The scale with its intervals and letters, which takes the overall test too."""
    return best_time(lambda: sk.ranking.scale(replace(study)), repeats)


def beside_r(assessors: int, products: int, replicates: int) -> None:
    dprime = np.linspace(-1, 1, products)
    study = sk.simulate.pairs(assessors, products, replicates, dprime=dprime, sd_interaction=0.5)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "trials.csv")
        study.to_frame().to_csv(file, index=False)
        command = ["Rscript", Path(__file__).with_name("bradleyterry.R"), file]
        theirs, *estimates = map(float, subprocess.check_output(command).split())
    ours = seconds(study, 5)
    error = np.abs(sk.ranking.scale(study)[["value", "se"]].to_numpy().T.ravel() - estimates).max()
    print(
        f"  {assessors} assessors, {products} products, {replicates} times: {ours:.3f} s beside "
        f"{theirs:.2f} s, or {ours / theirs:.3f} of its time. The results agree to {error:.0e}."
    )


def main() -> None:
    print("Pairs, beside BradleyTerry2 refitted without each assessor")
    if shutil.which("Rscript"):
        beside_r(18, 7, 3)
        beside_r(100, 8, 1)
    else:
        print("  R is not installed.")
    print("From 300 assessors to 3,000, with 6 products")
    for simulate in (sk.simulate.pairs, sk.simulate.ranking):
        small, large = (seconds(simulate(n, 6, sd_interaction=1), 2) for n in (300, 3000))
        growth(simulate.__name__, small, large)


if __name__ == "__main__":
    main()
