"""Time the paired mixed models beside GPBoost and lme4, in one run."""

import shutil
import subprocess
import tempfile
import tracemalloc
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

import sensorykit as sk

from .measuring import best_time

LME4 = """
if (!requireNamespace("lme4", quietly = TRUE)) quit(status = 3)
d <- read.csv(commandArgs(TRUE)[1], colClasses = c(assessor = "factor", product = "factor"))
models <- c(y ~ product + (1 | assessor), y ~ product + (1 | assessor) + (1 | assessor:product))
cat(system.time(for (attribute in names(d)[-(1:3)]) for (model in models) {
  d$y <- d[[attribute]]
  lme4::glmer(model, d, binomial("probit"), lme4::glmerControl(optimizer = "bobyqa"))
})[["elapsed"]])
"""


def ours(study: sk.Paired, method: str) -> float:
    """Each fit starts from nothing, on a copy of the study, and includes its intervals."""
    fits = [(a, model) for a in study.attributes for model in ("assessor", "interaction")]
    return best_time(
        lambda: [sk.paired.fit(replace(study), a, model=m, method=method).products for a, m in fits]
    )


def gpboost(study: sk.Paired) -> float | None:
    if find_spec("gpboost") is None:
        return None
    from gpboost import GPModel

    frame = study.to_frame()
    dummies = pd.get_dummies(frame["product"], drop_first=True).to_numpy(dtype=float)
    design = np.column_stack([np.ones(len(frame)), dummies])
    assessor, product = study.keys[:, 0], study.keys[:, 1]
    groups = np.column_stack([assessor, assessor * len(study.products) + product])

    def fit_all() -> None:
        for answers in study.values.T:
            for n_effects in (1, 2):
                GPModel(
                    group_data=groups[:, :n_effects],
                    likelihood="bernoulli_probit",
                    matrix_inversion_method="cholesky",
                ).fit(y=answers.copy(), X=design)

    return best_time(fit_all)


def lme4(study: sk.Paired) -> float | None:
    """Timed inside R, so that starting R and loading lme4 do not count."""
    if (rscript := shutil.which("Rscript")) is None:
        return None
    with tempfile.TemporaryDirectory() as folder:
        script, data = Path(folder, "fit.R"), Path(folder, "study.csv")
        script.write_text(LME4, encoding="utf-8")
        study.to_frame()[["assessor", "product", "replicate", *study.attributes]].to_csv(
            data, index=False
        )
        done = subprocess.run([rscript, script, data], capture_output=True, text=True)
    if done.returncode == 3:
        return None
    done.check_returncode()
    return float(done.stdout)


def large_fit() -> tuple[float, float]:
    """Seconds and peak megabytes allocated for 1,000 assessors × 20 products × 2 replicates."""
    effects = np.linspace(-1.5, 1.5, 20)
    study = sk.simulate.paired(1000, 20, 2, dprime=effects, sd_assessor=1, sd_interaction=0.7)

    def job() -> object:
        fit = sk.paired.fit(replace(study), study.attributes[0])
        return fit.products, fit.assessors

    seconds = best_time(job, repeats=3)
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def clean_sweep() -> float:
    """What one always-chosen product among 100 costs `pairwise`, as a ratio of times."""
    studies = [
        sk.simulate.paired(12, 100, 2, dprime=[first, *[0] * 99], sd_assessor=0.5)
        for first in (30, 0)
    ]
    swept, ordinary = (
        best_time(lambda s=study: sk.paired.pairwise(replace(s))) for study in studies
    )
    return swept / ordinary


def main() -> None:
    study = sk.datasets.skin_cream()
    exact = ours(study, "exact")
    print("Both mixed models for the eight skin-cream attributes")
    print(f"  {'sensorykit, exact':22}{exact:7.3f} s")
    others = {
        "GPBoost, Laplace": gpboost(study),
        "lme4, Laplace": lme4(study),
        "sensorykit, Laplace": ours(study, "laplace"),
    }
    for name, seconds in others.items():
        if seconds is None:
            print(f"  {name:22}not installed")
        else:
            print(f"  {name:22}{seconds:7.3f} s   exact takes {exact / seconds:.3f} of this")
    seconds, megabytes = large_fit()
    print(f"1,000 assessors x 20 products: {seconds:.2f} s, {megabytes:.0f} MB allocated at peak")
    print(
        f"Every pair of 100 products, with a clean sweep: {clean_sweep():.1f} of the time without"
    )


if __name__ == "__main__":
    main()
