"""Time whole commands: importing, asking for help, and a report in each format."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import sensorykit as sk

from .measuring import CHEESE, best_time, time_and_memory

YARDSTICK = "import pandas, scipy.stats, matplotlib.pyplot"


def python(*arguments: object, repeats: int = 5) -> float:
    command = [sys.executable, *map(str, arguments)]
    return best_time(lambda: subprocess.run(command, check=True, capture_output=True), repeats)


def main() -> None:
    yardstick = python("-c", YARDSTICK)

    def show(what: str, seconds: float) -> None:
        print(f"{what:60}{seconds:6.2f} s: {seconds / yardstick:5.2f} of the first", flush=True)

    show(YARDSTICK, yardstick)
    for code in ("import sensorykit", "import sensorykit as sk; sk.read, sk.profile, sk.paired"):
        show(code, python("-c", code))
    show("sensorykit --help", python("-m", "sensorykit", "--help"))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SENSORYKIT_SETTINGS"] = folder  # for the record of outputs and the long key
        survey, pdf = Path(folder, "survey.csv"), Path(folder, "report.pdf")
        consumers = sk.simulate.profile(3800, 4, 1, attributes=3, effects=0.3).to_frame()
        scores = consumers.columns[-3:]
        consumers[scores] = consumers[scores].round().clip(1, 9)
        consumers.to_csv(survey, index=False)
        commands = {
            f"The report of {CHEESE.name}": ["report", CHEESE],
            "Its client's copy": ["report", CHEESE, "--for", "client"],
            "difference 26 66 --kind tetrad": ["difference", 26, 66, "--kind", "tetrad"],
            "3,800 simulated consumers, 4 products, 3 scores": ["report", survey],
        }
        for what, arguments in commands.items():
            show(f"{what}, as a PDF", python("-m", "sensorykit", *arguments, "-o", pdf, repeats=3))
        report = ["-m", "sensorykit", "report", CHEESE, "-o"]
        for name in ("cheese.html", "cheese.docx", "cheese.pptx"):
            seconds = python(*report, Path(folder, name), repeats=3)
            show(f"sensorykit report {CHEESE.name} -o {name}", seconds)
        _, peak = time_and_memory([sys.executable, *report, Path(folder, "cheese.pdf")])
        print(f"The PDF takes {peak:.2f} GB at most, over all its processes")
        panel = Path(folder, "panel.csv")
        sk.simulate.profile(30, 8, attributes=12, effects=1).to_frame().to_csv(panel, index=False)
        whole, sheets = (
            python("-m", "sensorykit", command, panel, "-o", Path(folder, name), repeats=3)
            for command, name in (("report", "panel.pdf"), ("feedback", "sheets"))
        )
    print(
        f"Thirty private sheets take {sheets:.1f} s: {sheets / whole:.2f} of their study's report"
    )


if __name__ == "__main__":
    main()
