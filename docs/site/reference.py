"""The API reference: a page for each module, and under it one for each public name."""

import inspect
from importlib import import_module
from pathlib import Path
from types import ModuleType

import sensorykit
from sensorykit.kinds import KINDS

_STUDIES = [kind.load("study") for kind in KINDS.values()]
MODULES = {
    "": "Reading a study",
    "profile": "Descriptive analysis",
    "paired": "Paired comparisons against a control",
    "discrimination": "Discrimination tests",
    "consumer": "Consumer tests",
    "ranking": "Rankings and all pairs",
    "plan": "Planning a tasting",
    "power": "Power and sample size",
    "plots": "Plots",
    "show": "Tables and figures for a report",
    "report": "Writing reports",
    "render": "Printing a notebook",
    "datasets": "Data sets",
    "simulate": "Simulated studies",
    "course": "The course",
    "widgets": "The lessons' widgets",
}
# What the cells of a report notebook call. Each of these modules has one page.
REPORT_PARTS = ("parts", "standards", "profile", "consumer", "paired", "discrimination", "ranking")


def module_named(name: str) -> ModuleType:
    return import_module(f"sensorykit.{name}".rstrip("."))


def public_names(module: ModuleType) -> list[str]:
    """The functions and classes that a module exports, or else those that it defines."""
    defined = [
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and getattr(value, "__module__", "") == module.__name__
    ]
    names = getattr(module, "__all__", defined)
    if module is not sensorykit:  # a study's class is listed once, at the top
        names = [name for name in names if getattr(module, name) not in _STUDIES]
    return sorted(name for name in names if callable(getattr(module, name)))


def write(source: Path) -> None:
    """Add the pages, and list them at the foot of docs/api.md."""
    folder = source / "api"
    folder.mkdir()
    pages = []
    for name, subject in MODULES.items():
        module = module_named(name)
        title = f"{subject}: ``{module.__name__.replace('sensorykit', 'sk')}``"
        lines = [title, "=" * len(title), "", f".. currentmodule:: {module.__name__}", ""]
        lines += [".. autosummary::", "   :nosignatures:", ""]
        lines += [f"   {item}" for item in public_names(module)]
        lines += ["", ".. toctree::", "   :hidden:", ""]
        for item in public_names(module):
            lines.append(f"   {module.__name__}.{item}.doc")
            _write(folder / f"{module.__name__}.{item}.doc.rst", item, _entry(module, item))
        pages.append(f"../api/{module.__name__}")
        (folder / f"{module.__name__}.rst").write_text("\n".join(lines) + "\n", encoding="utf-8")
    for name in REPORT_PARTS:
        module = module_named(f"report.{name}")
        entries = [line for item in public_names(module) for line in _entry(module, item)]
        _write(
            folder / f"{module.__name__}.rst", f"Parts of reports: ``sk.report.{name}``", entries
        )
        pages.append(f"../api/{module.__name__}")
    with (source / "docs" / "api.md").open("a", encoding="utf-8") as page:
        page.write(
            "\n".join(
                ["", "## Reference", "", "```{toctree}", ":maxdepth: 1", "", *pages, "```", ""]
            )
        )


def _entry(module: ModuleType, name: str) -> list[str]:
    lines = [f".. currentmodule:: {module.__name__}", ""]
    value = getattr(module, name)
    if not inspect.isclass(value):
        return [*lines, f".. autofunction:: {name}", ""]
    foreign = [base.__name__ for base in value.__mro__ if "sensorykit" not in base.__module__]
    inherited = f"   :inherited-members: {', '.join(foreign)}"
    return [*lines, f".. autoclass:: {name}", "   :members:", inherited, ""]


def _write(file: Path, title: str, lines: list[str]) -> None:
    file.write_text("\n".join([title, "=" * len(title), "", *lines]), encoding="utf-8")
