"""How long sk.read takes for a million scores, beside pandas.read_csv on the same file.

pandas only parses; sk.read also finds each column's role, checks every cell and validates the
design.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

import sensorykit as sk


def seconds(read: Callable[[Path], object], path: Path) -> float:
    """The least CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        read(path)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    exact = sk.simulate.profile(500, 20, 2, attributes=50).to_frame()
    wide = exact.round(1)
    long = wide.melt(list(wide.columns[:3]), var_name="attribute", value_name="score")
    print(f"{'A million scores, CSV':<28}{'sk.read':>9}{'pandas':>9}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scores.csv"
        for name, frame in {"wide": wide, "long": long, "wide, all different": exact}.items():
            frame.to_csv(path, index=False)
            ours, theirs = seconds(sk.read, path), seconds(pd.read_csv, path)
            print(f"{name:<28}{ours:>7.2f} s{theirs:>7.2f} s{ours / theirs:>7.1f}")


if __name__ == "__main__":
    main()
