"""Time the mixed model beside lmerTest, and as the panel grows. The first needs R and ../shared."""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import sensorykit as sk

from .measuring import PUBLIC, best_time, growth

REAL = {
    "TVbo.txt": (
        {"product": ["TVset", "Picture"]},
        "TVset * Picture + (1|assessor) + (1|assessor:TVset) + (1|assessor:Picture)"
        " + (1|assessor:product)",
    ),
    "cream_cheese_profile.csv": (
        {"product": "Product number"},
        "product + order + (1|assessor) + (1|assessor:product) + (1|session)"
        " + (1|assessor:session)",
    ),
}


def ours(study: sk.Profile) -> float:
    """Each time on a copy, which has kept no results."""
    return best_time(lambda: sk.profile.effects(replace(study)), repeats=3)


def lmertest(study: sk.Profile, terms: str) -> float:
    headers = {name: f"y{n + 1}" for n, name in enumerate(study.attributes)}
    headers |= {f"factor: {name}": name for name in study.factors}
    rows = study.to_frame().rename(columns=headers)
    with TemporaryDirectory() as folder:
        rows.to_csv(table := Path(folder, "rows.csv"), index=False)
        command = ["Rscript", Path(__file__).with_name("lmertest.R"), table, terms]
        return float(subprocess.run(command, check=True, capture_output=True).stdout)


def consumers(size: int) -> sk.Profile:
    """2 × 4 products in a random order, over two sessions that hold 30 people each."""
    study = sk.simulate.profile(size, 8, 1, attributes=10, disagreement=0.5)
    place = np.random.default_rng(0).random((size, 8)).argsort(axis=1).ravel()
    return replace(
        study,
        factors={"Fat": tuple("aaaabbbb"), "Flavour": tuple("abcdabcd")},
        sessions=2 * (study.keys[:, 0] // 30) + place // 4,
        positions=1 + place % 4,
    )


def main() -> None:
    print("The mixed model and its tests, for every attribute")
    for name, (options, terms) in REAL.items():
        if not (PUBLIC / name).is_file() or not shutil.which("Rscript"):
            print(f"  {name}: skipped, for want of the file or of R")
            continue
        study = sk.read(PUBLIC / name, **options)
        seconds, theirs = ours(study), lmertest(study, terms)
        print(
            f"  {name:26}{seconds:5.2f} s, lmerTest {theirs:5.2f} s: {seconds / theirs:.3f} of it"
        )
    small, medium, large = (ours(consumers(size)) for size in (30, 300, 3000))
    growth("30 to 300 consumers, 8 products", small, medium)
    growth("300 to 3,000 consumers, in 20 to 200 sessions", medium, large)


if __name__ == "__main__":
    main()
