"""Names that load on first use, so that a command starts before NumPy and pandas are needed."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any


def loader(
    package: str, modules: Sequence[str], names: Mapping[str, Sequence[str]]
) -> Callable[[str], Any]:
    """A package's ``__getattr__``: for its `modules`, and for the `names` that each one holds."""
    homes = {name: module for module, own in names.items() for name in own}

    def load(name: str) -> Any:
        if name in homes:
            return getattr(import_module(f"{package}.{homes[name]}"), name)
        if name in modules:
            return import_module(f"{package}.{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return load
