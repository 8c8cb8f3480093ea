"""Simulate the error rates of every default, and print the tables of docs/evidence.md.

    python -m benchmarks.error_rates [STUDIES [PART ...]]

It exits with an error if a default makes over 6.5% false findings or an interval covers under 92%.
With fewer than 2,000 studies a scenario, chance alone can do that.
"""

import sys
from importlib import import_module

PARTS = (
    "profile",
    "design",
    "assessor",
    "sentence",
    "paired",
    "discrimination",
    "consumer",
    "ranking",
    "recipe",
)

if __name__ == "__main__":
    studies = int(sys.argv[1]) if sys.argv[1:] else 2000
    chosen = sys.argv[2:] or PARTS
    passed = [import_module(f"{__package__}.{part}_errors").check(studies) for part in chosen]
    if not all(passed):
        sys.exit("A default is outside its limits.")
