"""How long the widgets and the explorer take to follow a change.

A time runs from setting a control to having the new picture ready for the browser.
"""

import time
from statistics import median

from ipywidgets import Widget

import sensorykit as sk
from sensorykit.study import Study

from .measuring import CHEESE

SHOWN_AT: list[float] = []  # when each explorer's busy sign went, with its new picture sent


def seconds(control: Widget, name: str, value: object) -> float:
    SHOWN_AT.clear()
    start = time.perf_counter()
    setattr(control, name, value)
    return min([*SHOWN_AT, time.perf_counter()]) - start


def note_if_shown(change: dict) -> None:
    if "sk-busy" not in change["new"]:
        SHOWN_AT.append(time.perf_counter())


def moves(control: Widget) -> list[float]:
    """Take a slider to both ends, or a list through its choices, and then back."""
    if hasattr(control, "options"):
        name, stops = "index", range(len(control.options))
    else:
        name, stops = "value", (control.min, control.max)
    start = getattr(control, name)
    return [seconds(control, name, stop) for stop in [*(s for s in stops if s != start), start]]


def show(label: str, times: list[float]) -> None:
    print(f"{label:<44}{len(times):>8}{median(times):>9.2f}{max(times):>9.2f}")


def explorer(label: str, study: Study) -> None:
    """Each view in a new app, so that no result is remembered from the view before."""
    for view in sk.explore(study).controls["view"].options:
        app = sk.explore(study)
        app.children[-1].observe(note_if_shown, "_dom_classes")
        times = [seconds(app.controls["view"], "value", view[1])]
        times += moves(app.controls["assessor"])
        for _, attribute in app.controls["attribute"].options:
            times.append(seconds(app.controls["attribute"], "value", attribute))
            times += moves(app.controls["method"])
        show(f"explore({label}), {view[0]}", times)


def main() -> None:
    print(f"{'Seconds':<44}{'changes':>8}{'median':>9}{'slowest':>9}")
    for name in sk.widgets.__all__:
        if name.islower():
            controls = getattr(sk.widgets, name)().controls.values()
            show(f"widgets.{name}", [taken for control in controls for taken in moves(control)])
    explorer(CHEESE.stem, sk.read(CHEESE))
    explorer("skin cream", sk.datasets.skin_cream())


if __name__ == "__main__":
    main()
