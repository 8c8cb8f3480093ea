"""The limits that every default must keep, and how rates are simulated and printed."""

from collections.abc import Callable, Container

import pandas as pd

from sensorykit.common import parallel
from sensorykit.words import number

MOST_FALSE, LEAST_COVERAGE = 0.065, 0.92


def simulated(
    trial: Callable[..., dict], scenarios: dict, repeats: int, only: Container[str] | None = None
) -> pd.DataFrame:
    """For each scenario, or `only` some, a row with the means of what `trial` returns."""
    rows = {}
    for seed, (name, scenario) in enumerate(scenarios.items()):
        if only is not None and name not in only:
            continue
        tasks = [(scenario, parallel.stream(seed, k)) for k in range(repeats)]
        rows[name] = pd.DataFrame(parallel.run(trial, tasks, n_jobs=-1, label=name)).mean()
    return pd.DataFrame(rows).T


def show(title: str, columns: dict[str, list[pd.Series]]) -> None:
    """A Markdown table of percentages. Several rates in one column are joined by slashes."""
    print(f"\n{title}\n\n| Scenario | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for scenario in next(iter(columns.values()))[0].index:
        cells = [" / ".join(number(100 * s[scenario], 1) for s in c) for c in columns.values()]
        print(f"| {scenario} | {' | '.join(cells)} |", flush=True)
