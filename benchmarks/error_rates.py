"""Simulate the error rates of every default, and print the tables of docs/evidence.md.

    python -m benchmarks.error_rates [STUDIES]

It exits with an error if a default makes over 6.5% false findings or an interval covers under 92%.
With fewer than 2,000 studies a scenario, chance alone can do that.
"""

import sys

from . import paired_errors, profile_errors

if __name__ == "__main__":
    studies = int(sys.argv[1]) if sys.argv[1:] else 2000
    if not all([profile_errors.check(studies), paired_errors.check(studies)]):
        sys.exit("A default is outside its limits.")
