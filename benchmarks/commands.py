"""Time whole commands: importing, asking for help, and a report."""

import subprocess
import sys
import tempfile
from pathlib import Path

from .measuring import CHEESE, best_time, time_and_memory


def python(*arguments: str) -> float:
    command = [sys.executable, *arguments]
    return best_time(lambda: subprocess.run(command, check=True, capture_output=True))


def main() -> None:
    peers = python("-c", "import pandas, scipy.stats")
    print(f"{'import pandas, scipy.stats':58}{peers:5.2f} s")
    for code in ("import sensorykit", "import sensorykit as sk; sk.read, sk.profile, sk.paired"):
        seconds = python("-c", code)
        print(f"{code:58}{seconds:5.2f} s: {seconds / peers:.2f} of that")
    print(f"{'sensorykit --help':58}{python('-m', 'sensorykit', '--help'):5.2f} s", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        report = ["report", CHEESE, "-o", Path(folder, "cheese.pdf")]
        seconds, peak = time_and_memory([sys.executable, "-m", "sensorykit", *report])
    print(f"The report of {CHEESE.name}: {seconds:.1f} s, {peak:.2f} GB over all its processes")


if __name__ == "__main__":
    main()
