"""Simulate the error rates of every default, and print the tables of docs/evidence.md.

    python -m benchmarks.error_rates [STUDIES]

It exits with an error if a default makes over 6.5% false findings or an interval covers under 92%.
With fewer than 2,000 studies a scenario, chance alone can do that.
"""

import sys

import pandas as pd

from sensorykit.words import number

from . import paired_errors, profile_errors

MOST_FALSE, LEAST_COVERAGE = 0.065, 0.92


def show(title: str, columns: dict[str, list[pd.Series]]) -> None:
    """A Markdown table of percentages. Several shares in one column are joined by slashes."""
    print(f"\n{title}\n\n| Scenario | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for scenario in next(iter(columns.values()))[0].index:
        cells = [" / ".join(number(100 * s[scenario], 1) for s in c) for c in columns.values()]
        print(f"| {scenario} | {' | '.join(cells)} |", flush=True)


def profile(studies: int) -> bool:
    rates, flags = profile_errors.simulate(studies), profile_errors.flags(studies)
    show(
        "Profile verdicts: false positives / power",
        {test: [rates["false", test], rates["power", test]] for test in rates["false"]},
    )
    show("False positives of each method", {m: [rates["method", m]] for m in rates["method"]})
    show(
        "Letters and intervals",
        {
            f"{kind}, {way}": [rates[kind, way]]
            for kind in ("letters", "coverage")
            for way in rates[kind]
        },
    )
    show("Feedback", {"anybody flagged": [flags]})
    sound = flags[list(profile_errors.SOUND)]
    false = pd.concat([rates["false", "default"], rates["letters"].stack(), sound])
    return false.max() <= MOST_FALSE and rates["coverage", "default"].min() >= LEAST_COVERAGE


def paired(studies: int) -> bool:
    rates = paired_errors.simulate(studies)
    tests = ["verdict", "verdict_paper", "product", "product_paper", "product_pooled"]
    show(
        "Paired products: false positives / power",
        {test: [rates[f"{test}_false"], rates[f"{test}_power"]] for test in tests},
    )
    variances = ["interaction", "interaction_paper", "assessor", "assessor_paper"]
    show(
        "Paired variances: false positives / power",
        {test: [rates[f"{test}_false"], rates[f"{test}_power"]] for test in variances},
    )
    others = ["coverage", "coverage_paper", "pairwise_false", "not_converged"]
    show("Paired intervals", {name: [rates[name]] for name in others})
    defaults = ["verdict", "product", "pairwise", "interaction", "assessor"]
    false = rates[[f"{test}_false" for test in defaults]]
    return false.max(axis=None) <= MOST_FALSE and rates["coverage"].min() >= LEAST_COVERAGE


if __name__ == "__main__":
    studies = int(sys.argv[1]) if sys.argv[1:] else 2000
    if not all([profile(studies), paired(studies)]):
        sys.exit("A default is outside its limits.")
