"""A Jupyter course and report kit for sensory panels.

Names load on first use, so that the command line starts at once and the statistics never pull in
plotting or rendering.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import course, datasets, paired, plots, power, profile, report, show, simulate, widgets
    from .errors import DataError
    from .reading import read
    from .study import Paired, Profile
    from .widgets.explorer import explore

__version__ = "0.1.0"
__all__ = [
    "DataError",
    "Paired",
    "Profile",
    "course",
    "datasets",
    "explore",
    "paired",
    "plots",
    "power",
    "profile",
    "read",
    "report",
    "show",
    "simulate",
    "widgets",
]
_HOMES = {
    "DataError": "errors",
    "Paired": "study",
    "Profile": "study",
    "explore": "widgets.explorer",
    "read": "reading",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)
    if name in __all__:
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
