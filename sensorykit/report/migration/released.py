"""The templates of earlier releases, and the helpers that they called."""

import hashlib
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from nbformat import NotebookNode

HOW_TO_UPGRADE = (
    "If an earlier sensorykit wrote this notebook, close it and run `sensorykit upgrade "
    'NOTEBOOK.ipynb`, or sk.report.upgrade("NOTEBOOK.ipynb") in another notebook. Your own cells '
    "are kept, and so is the original."
)


@dataclass(frozen=True)
class Cell:
    """A released cell, and the ids of today's cells that do its job."""

    id: str
    hashes: Sequence[str]
    now: Sequence[str] = ()
    tags: Sequence[str] = ()


@dataclass(frozen=True)
class Released:
    """One template of one release. `variables` gives today's code for each that it defined."""

    release: str
    template: str
    cells: Sequence[Cell]
    variables: Mapping[str, str]

    def cell_like(self, cell: "NotebookNode") -> Cell | None:
        """The released cell that this one is, or was before it was edited."""
        same_text = [ours for ours in self.cells if fingerprint(cell.source) in ours.hashes]
        same_id = [ours for ours in self.cells if ours.id == cell.get("id")]
        return next(iter(same_id or (same_text if cell.source.strip() else [])), None)


def fingerprint(source: str) -> str:
    """The hash by which released.toml knows a cell's text."""
    lines = [line.rstrip() for line in source.strip().splitlines()]
    return hashlib.sha256("\n".join(lines).encode("utf-8")).hexdigest()[:10]


def templates() -> list[Released]:
    """Every released template."""
    return [
        Released(
            release,
            template,
            [Cell(id, **cell) for id, cell in about["cells"].items()],
            _tables()["variables"] | about.get("variables", {}),
        )
        for release, shipped in _tables()["release"].items()
        for template, about in shipped.items()
    ]


def replacement(helper: str) -> str | None:
    """What does the job of a helper or a variable that is gone, such as "report.pages"."""
    return _tables()["gone"].get(helper)


def changed_helpers() -> list[str]:
    """The helpers whose old calls would still fit, and mean something else now."""
    return list(_tables()["changed"])


def explaining(module: str) -> Callable[[str], NoReturn]:
    """A module's ``__getattr__``, which tells an old notebook what became of a helper."""

    def missing(name: str) -> NoReturn:
        helper = f"{module.removeprefix('sensorykit.')}.{name}"
        if instead := replacement(helper):
            raise AttributeError(f"{helper} is gone: use {instead}. {HOW_TO_UPGRADE}")
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return missing


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("released.toml").read_text(encoding="utf-8"))
