"""A Jupyter course and report kit for sensory panels.

Names load on first use, so that the command line starts at once and the statistics never pull in
plotting or rendering.
"""

from typing import TYPE_CHECKING

from .lazy import loader

if TYPE_CHECKING:
    from . import (  # noqa: F401
        course,
        datasets,
        discrimination,
        paired,
        plots,
        power,
        profile,
        report,
        show,
        simulate,
        widgets,
    )
    from .errors import DataError  # noqa: F401
    from .reading import read  # noqa: F401
    from .study import Discrimination, Paired, Profile  # noqa: F401
    from .widgets.explorer import explore  # noqa: F401

__version__ = "0.2.0"
_MODULES = [
    *("course", "datasets", "discrimination", "paired", "plots", "power", "profile"),
    *("report", "show", "simulate", "widgets"),
]
_NAMES = {
    "errors": ["DataError"],
    "reading": ["read"],
    "study": ["Discrimination", "Paired", "Profile"],
    "widgets.explorer": ["explore"],
}
__all__ = _MODULES + [name for names in _NAMES.values() for name in names]
__getattr__ = loader(__name__, _MODULES, _NAMES)


def __dir__() -> list[str]:
    return __all__
