"""How long the widgets and the explorer take to follow a change.

    python benchmarks/redraw.py [CHEESE.csv]

A time runs from setting a control to having the new picture ready for the browser. Without the
real cheese file the explorer gets the simulated one, which has the same design.
"""

import sys
import time
from pathlib import Path
from statistics import median

import sensorykit as sk

CHEESE = Path(__file__).parents[2] / "shared" / "data" / "public" / "cheese.csv"


def seconds(control, name, value):
    """Wall and CPU time of one change."""
    wall, cpu = time.perf_counter(), time.process_time()
    setattr(control, name, value)
    return time.perf_counter() - wall, time.process_time() - cpu


def moves(control):
    """Take a slider to both ends, or a list through its choices, and then back."""
    if hasattr(control, "options"):
        name, stops = "index", range(len(control.options))
    else:
        name, stops = "value", (control.min, control.max)
    start = getattr(control, name)
    return [seconds(control, name, stop) for stop in [*(s for s in stops if s != start), start]]


def show(label, times):
    wall, cpu = zip(*times, strict=True)
    print(f"{label:<44}{len(wall):>8}{median(wall):>9.2f}{max(wall):>9.2f}{max(cpu):>13.2f}")


def explorer(label, study):
    """Each view in a new app, so that no result is remembered from the view before."""
    for view in sk.explore(study).controls["view"].options:
        app = sk.explore(study)
        times = [seconds(app.controls["view"], "value", view[1])]
        times += moves(app.controls["assessor"])
        for _, attribute in app.controls["attribute"].options:
            times.append(seconds(app.controls["attribute"], "value", attribute))
            times += moves(app.controls["method"])
        show(f"explore({label}), {view[0]}", times)


def main(cheese=CHEESE):
    print(f"{'Seconds':<44}{'changes':>8}{'median':>9}{'slowest':>9}{'slowest CPU':>13}")
    for name in sk.widgets.__all__:
        if name.islower():
            controls = getattr(sk.widgets, name)().controls.values()
            show(f"widgets.{name}", [taken for control in controls for taken in moves(control)])
    if Path(cheese).is_file():
        explorer("cheese", sk.datasets.cheese(cheese))
    else:
        explorer("simulated cheese", sk.datasets.simulated_cheese())
    explorer("skin cream", sk.datasets.skin_cream())


if __name__ == "__main__":
    main(*sys.argv[1:])
