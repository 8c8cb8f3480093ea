"""Every public function is documented as numpydoc asks, and help() stays readable."""

import inspect

import pytest
from numpydoc.validate import validate
from reference import MODULES, REPORT_PARTS, module_named, public_names

# The summary opens the docstring, a type stands in the signature, and no section is forced.
NOT_ASKED = {"GL01", "GL02", "GL03", "ES01", "SA01", "SA04", "PR04", "PR06", "SS05", "SS06"}
NAMES = [
    f"{module.__name__}.{name}"
    for module in map(module_named, MODULES)
    for name in public_names(module)
]


def function_named(name):
    module, _, attribute = name.removeprefix("sensorykit").rpartition(".")
    return getattr(module_named(module.lstrip(".")), attribute)


@pytest.mark.parametrize("name", [n for n in NAMES if not inspect.isclass(function_named(n))])
def test_a_function_has_a_full_docstring_and_a_short_signature(name):
    assert [error for error in validate(name)["errors"] if error[0] not in NOT_ASKED] == []
    parameters = inspect.signature(function_named(name)).parameters.values()
    assert max((len(str(parameter)) for parameter in parameters), default=0) < 200


def test_every_class_and_every_part_of_a_report_is_explained():
    parts = [module_named(f"report.{name}") for name in REPORT_PARTS]
    names = [f"{part.__name__}.{name}" for part in parts for name in public_names(part)]
    assert [name for name in [*NAMES, *names] if not function_named(name).__doc__] == []
