"""The limits that every default must keep, and how simulated rates are printed."""

import pandas as pd

from sensorykit.words import number

MOST_FALSE, LEAST_COVERAGE = 0.065, 0.92


def show(title: str, columns: dict[str, list[pd.Series]]) -> None:
    """A Markdown table of percentages. Several shares in one column are joined by slashes."""
    print(f"\n{title}\n\n| Scenario | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for scenario in next(iter(columns.values()))[0].index:
        cells = [" / ".join(number(100 * s[scenario], 1) for s in c) for c in columns.values()]
        print(f"| {scenario} | {' | '.join(cells)} |", flush=True)
