"""Imports run one way through the package, as the map in CONTRIBUTING.md says."""

import ast
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]
STATISTICS = [
    "profile",
    "paired",
    "discrimination",
    "consumer",
    "ranking",
    "datasets",
    "simulate",
    "power",
]
OUTPUT = ["plots", "show", "render", "report", "plan", "widgets", "course", "cli"]
ORDER = [
    "errors",
    "common",
    "languages",
    "messages",
    "words",
    "kinds",
    "description",
    "study",
    "reading",
    *STATISTICS,
    *OUTPUT,
]


@cache
def imports():
    return list(_imports())


def _imports():
    """Each module's name with that of a module that it imports, both as lists of parts."""
    for file in (ROOT / "sensorykit").rglob("*.py"):
        parts = file.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                for alias in node.names:
                    path = ROOT.joinpath(*base.split("."), alias.name)
                    is_module = path.is_dir() or path.with_suffix(".py").is_file()
                    yield (
                        parts[1:],
                        (path if is_module else path.parent).relative_to(ROOT).parts[1:],
                    )


def test_a_folder_imports_only_those_before_it():
    pairs = {(own[0], used[0]) for own, used in imports() if used and not own[0].startswith("__")}
    assert {own for own, _ in pairs} <= set(ORDER)
    assert [pair for pair in pairs if ORDER.index(pair[0]) < ORDER.index(pair[1])] == []


def test_no_modules_import_each_other_in_a_circle():
    needs = defaultdict(set)
    for own, used in imports():
        needs[own[:-1] if own[-1] == "__init__" else own].add(used)
    order = list(
        TopologicalSorter({own: used - {own} for own, used in needs.items()}).static_order()
    )
    assert order.index(("errors",)) < order.index(("cli",))
