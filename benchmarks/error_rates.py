"""Simulate the error rates of every default, and print the tables of docs/evidence.md.

    python -m benchmarks.error_rates [STUDIES]

It exits with an error if a default makes over 6.5% false findings or an interval covers under 92%.
With fewer than 2,000 studies a scenario, chance alone can do that.
"""

import sys

from . import assessor_errors, design_errors, discrimination_errors, paired_errors, profile_errors

if __name__ == "__main__":
    studies = int(sys.argv[1]) if sys.argv[1:] else 2000
    parts = (profile_errors, design_errors, assessor_errors, paired_errors, discrimination_errors)
    passed = [part.check(studies) for part in parts]
    if not all(passed):
        sys.exit("A default is outside its limits.")
