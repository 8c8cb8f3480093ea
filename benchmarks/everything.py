"""Time every public function and command on each kind of study, at its usual size and ten times it.

    python -m benchmarks.everything [STUDY ...]

A function is called with each study that it accepts, or with that study's result if it takes one.
Any such function that was never called is listed at the end.
"""

import inspect
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import sensorykit as sk
from sensorykit.study import Study

from .measuring import best_time

MODULES = (sk.profile, sk.paired, sk.discrimination, sk.consumer, sk.ranking, sk.plots)
LARGER = ("assessors", "products")
# By the name of the parameter: how to get a result that other functions take.
RESULTS: dict[str, Callable[[Any], object]] = {
    "test": sk.profile.permutation_test,
    "first": sk.profile.permutation_test,
    "second": partial(sk.profile.permutation_test, scheme="restricted"),
    "found": sk.profile.pca,
    "loadings": sk.profile.tucker1,
    "verdicts": sk.paired.verdicts,
}


@dataclass(frozen=True)
class Case:
    """A simulated study, its usual size, and the flags with which the command reads its file."""

    simulate: Callable[..., Study]
    assessors: int
    products: int
    flags: list[str] = field(default_factory=list)


def in_sessions(assessors: int, products: int) -> Study:
    """A factorial in sessions of four products, which have random orders and differ in level."""
    study = sk.simulate.profile(assessors, products, attributes=3, effects=1, disagreement=0.5)
    rng, frame = np.random.default_rng(0), study.to_frame()
    _, product, replicate = study.keys.T
    places = np.array([rng.permutation(products) for _ in study.replicates])
    frame["session"] = 1 + (replicate * products + places[replicate, product]) // 4
    turn = pd.Series(rng.random(len(frame))).groupby([frame["assessor"], frame["session"]])
    frame["order"] = turn.rank().astype(int)
    frame["factor: Fat"], frame["factor: Flavour"] = product % 2, product // 2
    frame[list(study.attributes)] += rng.normal(0, 0.5, (products + 1, 3))[frame["session"]]
    return sk.read(frame)


JAR_FLAGS = [flag for number in "123" for flag in ("--jar", f"Attribute {number}")]
CASES = {
    "profile": Case(partial(sk.simulate.profile, attributes=3, effects=1), 12, 8),
    "sessions": Case(in_sessions, 12, 8),
    "liking": Case(partial(sk.simulate.consumer, offset=0.5), 100, 4, JAR_FLAGS),
    "cata": Case(
        partial(sk.simulate.cata, lift=0.5, ideal=0.5), 100, 4, ["--kind=cata", "--ideal=Ideal"]
    ),
    "paired": Case(
        partial(sk.simulate.paired, attributes=3, dprime=0.5, sd_assessor=0.7),
        25,
        4,
        ["--kind=paired"],
    ),
    "triangle": Case(
        partial(sk.simulate.discrimination, replicates=3, dprime=1), 30, 2, ["--kind=triangle"]
    ),
    "ranking": Case(
        partial(sk.simulate.ranking, dprime=0.5), 30, 4, ["--kind=ranking", "--rank-one=most"]
    ),
    "pairs": Case(partial(sk.simulate.pairs, dprime=0.5), 20, 4, ["--kind=pairs"]),
    "preference": Case(partial(sk.simulate.pairs, dprime=0.5), 100, 2, ["--kind=pairs"]),
}


def study_functions() -> dict[str, Callable[..., Any]]:
    """The public functions whose first parameter is a study, or one of its `RESULTS`."""
    functions = {
        f"{module.__name__.rpartition('.')[2]}.{name}": getattr(module, name)
        for module in MODULES
        for name in module.__all__
    }
    return {
        name: function
        for name, function in functions.items()
        if inspect.isfunction(function)
        and next(iter(_parameters(function)), "") in {"study", *RESULTS}
    }


def _parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(function).parameters)


def results_of(study: Study) -> dict[str, object]:
    made = {}
    for analysis in set(RESULTS.values()):
        with suppress(sk.DataError):
            made[analysis] = analysis(study)
    return {name: made[analysis] for name, analysis in RESULTS.items() if analysis in made}


def call(function: Callable[..., Any], study: Study, results: dict[str, object]) -> None:
    """Call it on a copy that has kept no results, and draw any figure that it makes."""
    attributes = tuple(getattr(study, "jar", ())) or study.attributes
    control = study.products[0] if study.kind == "profile" else study.control
    known = {
        "study": replace(study, control=control),
        "attribute": attributes[0],
        "attributes": attributes,
        "product": study.products[1],
        "products": study.products[1:5],
        "assessor": study.assessors[0],
        "assessors": study.assessors[:12],
        "flagged": {attributes[0]: study.assessors[:1]},
        "wanted": {attributes[0]: "similar:0.5"},
        "weights": {study.products[0]: 1, study.products[1]: -1},
        "factors": list(study.factors)[:1],
        "method": "additive" if len(study.replicates) > 1 else "standardise",
        **results,
    }
    parameters = _parameters(function)
    needed = {name for name, one in parameters.items() if one.default is one.empty}
    if not needed <= set(known):
        raise sk.DataError("It takes another result.")
    needed |= {"attribute"} & set(parameters)
    try:
        function(**{name: known[name] for name in needed})
        for number in plt.get_fignums():
            plt.figure(number).canvas.draw()
    finally:
        plt.close("all")


def command(*arguments: object) -> float:
    line = [sys.executable, "-m", "sensorykit", *map(str, arguments)]
    return best_time(lambda: subprocess.run(line, check=True, capture_output=True), repeats=1)


def seconds(case: Case, assessors: int, products: int, folder: Path) -> dict[str, float]:
    """The time of everything that applies to one study."""
    study = case.simulate(assessors, products)
    times = {"simulate": best_time(lambda: case.simulate(assessors, products), repeats=1)}
    is_usual = (assessors, products) == (case.assessors, case.products)
    results = results_of(study)
    for name, function in study_functions().items():
        try:
            job = partial(call, function, study, results)
            times[name] = best_time(job, repeats=2 if is_usual else 1)
        except sk.DataError:
            continue
    file = folder / "study.csv"
    study.to_frame().to_csv(file, index=False)
    times["sensorykit check"] = command("check", file, *case.flags)
    times["sensorykit report"] = command("report", file, *case.flags, "-o", folder / "report.pdf")
    return times


def without_a_study(folder: Path) -> None:
    """Planning, and the commands that take no file or one kind only."""
    panel, plan = folder / "panel.csv", ["--product=A", "--product=B", "--product=C"]

    def feedback(n: int) -> None:
        sk.simulate.profile(n, 8, attributes=3, effects=1).to_frame().to_csv(panel, index=False)
        command("feedback", panel, "-o", folder / f"sheets {n}")

    jobs: dict[str, Callable[[int], object]] = {
        "plan.serving": lambda n: sk.plan.serving(8, assessors=n, replicates=2, per_session=4),
        "plan.trials": lambda n: sk.plan.trials(4, kind="triangle", assessors=n),
        "power.profile": lambda n: sk.power.profile(n, 2),
        "power.paired": lambda n: sk.power.paired(n, 2),
        "power.discrimination": lambda n: sk.power.discrimination(n),
        "power.panel_size": lambda n: sk.power.panel_size(dprime=(12 / n) ** 0.25),
        "sensorykit plan": lambda n: command(
            "plan", "-o", folder / "plan", *plan, "--attribute=Sweet", "--assessors", n
        ),
        "sensorykit difference": lambda n: command("difference", n // 2, n, "--kind=triangle"),
        "sensorykit feedback": feedback,
    }
    print("\nFor 12 assessors, and for 120")
    for name, job in jobs.items():
        usual, large = (best_time(partial(job, n), repeats=1) for n in (12, 120))
        print(f"{name:28}{usual:7.2f} s{large / usual:7.1f} times", flush=True)


def main(*names: str) -> None:
    plt.switch_backend("agg")
    timed = set()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SENSORYKIT_SETTINGS"] = scratch
        for name in names or CASES:
            case = CASES[name]
            size = {"assessors": case.assessors, "products": case.products}
            usual = pd.Series(seconds(case, **size, folder=Path(scratch)))
            table = {"usual, ms": 1000 * usual}
            for role in LARGER:
                large = seconds(case, **size | {role: 10 * size[role]}, folder=Path(scratch))
                table[f"times, for 10 × {role}"] = pd.Series(large) / usual
            print(f"\n{name}: {size}\n{pd.DataFrame(table).round(1).to_string()}", flush=True)
            timed.update(usual.index)
        if not names:
            without_a_study(Path(scratch))
            print("\nNever called:", ", ".join(sorted(set(study_functions()) - timed)) or "none")


if __name__ == "__main__":
    main(*sys.argv[1:])
