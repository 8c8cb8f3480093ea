"""Running only those cells of a report that its study, its audience and its format need.

The study's own questions are put to the kernel, which has the statistics loaded already.
"""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ..kinds import kind_named
from .answer import Answer
from .settings import Settings

if TYPE_CHECKING:
    from nbformat import NotebookNode

    from ..render import Kernel
    from ..study import Study


def answer_of(study: "Study", settings: Settings | None = None) -> Answer:
    """Give the words of page one of a study's report, whatever the kind of study.

    Parameters
    ----------
    study : Study
        Any study, from `sk.read`.
    settings : Settings, optional
        The significance level, the action standards and so on. By default, the usual ones.

    Returns
    -------
    Answer
        The headline, its details and the caveats. Print it to read it.

    See Also
    --------
    write : The whole report.

    Examples
    --------
    >>> import sensorykit as sk
    >>> answer = sk.report.answer_of(sk.discrimination.from_counts(40, 60, "triangle"))
    >>> text = str(answer)  # the headline, the details and the caveats
    """
    return _module(study).answer(study, settings or Settings())


def sections(study: "Study", settings: Settings) -> list[str]:
    """The names for which a cell tagged ``if-NAME`` belongs in this study's report."""
    return sorted(_module(study).sections(study, settings))


def _module(study: "Study") -> ModuleType:
    return import_module(f".{kind_named(study.kind).report}", __package__)


def call(kernel: "Kernel", function: Callable[..., Any], arguments: str = "") -> Any:
    """The result of one of our functions in the kernel, with `arguments` written as code."""
    module = f"__import__('importlib').import_module({function.__module__!r})"
    return kernel.evaluate(f"{module}.{function.__name__}({arguments})")


def unneeded_tags(ending: str, *, workbook: bool) -> set[str]:
    """The tags of cells that serve only some other format. A notebook serves every format."""
    if ending == ".ipynb":
        return set()
    is_needed = {"slide-only": ending == ".pptx", "workbook-only": workbook}
    return {tag for tag, needed in is_needed.items() if not needed}


def conditions(cell: "NotebookNode") -> set[str]:
    """The sections that a cell belongs to."""
    tagged = cell.metadata.get("tags", ())
    return {tag.removeprefix("if-") for tag in tagged if tag.startswith("if-")}


def chooser(kernel: "Kernel", unneeded: Collection[str]) -> Callable[["NotebookNode"], bool]:
    """Whether a report's cell is to be run, for `Kernel.execute`."""
    from ..render.document import tags

    @cache
    def present() -> set[str]:
        return set(call(kernel, sections, "study, settings"))

    def is_wanted(cell: "NotebookNode") -> bool:
        if tags(cell).intersection(unneeded):
            return False
        return not conditions(cell) or conditions(cell) <= present()

    return is_wanted


def draw_for_slides() -> None:
    """Let every later figure take a slide's shape."""
    from ..plots import style

    style.use_medium("slide")


def names_among(variables: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """The fields of `Names`, for all the studies and keys that a notebook has defined."""
    from ..study import Study
    from .key import Key
    from .names import Names

    values = list(variables.values())
    names = [Names.of(value) for value in values if isinstance(value, Study)]
    names += [value.names for value in values if isinstance(value, Key)]
    people = {str(person) for each in names for person in each.people}
    return sorted(people), sorted({str(label) for each in names for label in each.labels})
