"""Running a notebook with variables of our choice, and printing it."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from .. import languages, render
from ..common.folders import TEMPLATES
from ..errors import DataError
from . import notebooks, prose, running
from .migration import upgrading

if TYPE_CHECKING:
    from nbformat import NotebookNode


class Template:
    """One of our notebooks, or a user's copy of it, ready to be printed any number of times.

    The cells tagged ``settings`` and ``data`` only stand in for real values, so they are not run.
    One kernel serves the whole ``with`` block, and a variable stays defined until it is given anew.

    Parameters
    ----------
    name : str
        The shipped notebook, such as "feedback.ipynb".
    copy : pathlib.Path, optional
        A user's edited copy, which is run instead, in its own folder.
    language : str, optional
        The language of its messages and its printed Markdown. By default the one in use.

    Examples
    --------
    >>> import sensorykit as sk
    >>> from sensorykit.render import Layout
    >>> study = sk.datasets.simulated_cheese()
    >>> values = {"study": study, "settings": sk.report.Settings(), "assessor": "1", "name": "1"}
    >>> with sk.report.Template("feedback.ipynb") as sheet:  # doctest: +SKIP
    ...     pdf = sheet.printed(values, Layout(title="Your scores"))
    """

    def __init__(self, name: str, copy: Path | None = None, *, language: str | None = None) -> None:
        self.path = copy or TEMPLATES / name
        self.language = languages.checked(language or languages.current())
        self.notebook = upgrading.opened(copy) if copy else notebooks.load(self.path)
        if not notebooks.tagged(self.notebook, "data"):
            raise DataError(
                f"{self.path.name} has no cell tagged data. Start by copying {TEMPLATES / name}."
            )
        for cell in notebooks.tagged(self.notebook, "settings", "data"):
            cell.source = ""
        prose.translate(self.notebook, self.language)
        self._kernel = render.Kernel(copy and copy.resolve().parent)

    def __enter__(self) -> Self:
        self._kernel.__enter__()
        return self

    def __exit__(self, *error: object) -> None:
        self._kernel.__exit__(*error)

    def run(self, variables: Mapping[str, Any]) -> "NotebookNode":
        """The notebook with its outputs. Its cells find `variables` already defined."""
        running.call(self._kernel, languages.use_language, repr(self.language))
        return self._kernel.execute(self.notebook, variables=variables)

    def printed(
        self, variables: Mapping[str, Any], layout: "render.Layout", ending: str = ".pdf"
    ) -> bytes:
        """The content of a .pdf, .html, .docx or .pptx file of the notebook, as `run` gives it."""
        notebook = self.run(variables)
        with languages.using(self.language):
            return notebooks.converted(notebook, ending, layout, self.path.parent, self.path.stem)
