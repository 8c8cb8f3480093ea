"""The nbconvert exporters ``panel_pdf`` and ``panel_html``, and functions that call them."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, TemplateError
from nbconvert.exporters import TemplateExporter
from nbformat import NotebookNode, ValidationError
from traitlets import Bool, Unicode, default

from ..errors import DataError
from ..shipped import TEMPLATES
from . import compiler, document, pictures, typeset, webpage
from .layout import Layout
from .nodes import Node


def _option(help: str) -> Any:
    return Unicode(None, allow_none=True, help=help).tag(config=True)


class PanelExporter(TemplateExporter):
    """What the two exporters share: the options of `Layout`, as traits."""

    title = _option("The title. By default the notebook's metadata, first heading or name.")
    subtitle = _option("A line under the title.")
    author = _option("The author. By default the notebook's metadata.")
    date = _option("The date, as it is to be printed. By default today.")
    logo = _option("An SVG, PNG or JPEG file for the title block.")
    paper = Unicode("a4", help="a4, letter or legal.").tag(config=True)
    show_code = Bool(False, help="Print the code cells too.").tag(config=True)
    audience = Unicode("all", help="all, client or panel.").tag(config=True)
    optimistic_validation = Bool(True).tag(config=True)  # once, not after each preprocessor
    # nbconvert has taken the name `template`.
    user_template = _option("A template that extends ours, or the folder that holds it.")

    @default("extra_template_basedirs")
    def _basedirs(self) -> list[str]:
        # Ours first: the copy under share/jupyter is stale in an editable install.
        return [str(TEMPLATES), str(Path.cwd())]

    def write(self, node: Node | list[Node]) -> str:
        """Text or blocks in the exporter's markup. Templates have it as the filter ``write``."""
        raise NotImplementedError

    def default_filters(self) -> Iterator[tuple[str, Callable[..., Any]]]:
        yield from super().default_filters()
        yield "write", self.write
        yield "picture", self._picture

    def from_notebook_node(
        self, nb: NotebookNode, resources: dict[str, Any] | None = None, **kw: Any
    ) -> tuple[Any, dict[str, Any]]:
        self._layout = Layout(
            self.title,
            self.subtitle,
            self.author,
            self.date,
            Path(self.logo) if self.logo else None,
            self.paper,
            self.show_code and not self.exclude_input,
            Path(self.user_template) if self.user_template else None,
            self.audience,
        )
        if self._layout.template:
            self.template_file = str(self._template_in(self._layout.template))
        try:
            return super().from_notebook_node(nb, resources, **kw)
        except ValidationError as error:
            problem = error.message[:200]
            raise DataError(f"The notebook is damaged: {problem}. Save it from Jupyter.") from None
        except TemplateError as error:
            line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
            problem = f"{type(error).__name__}: {error.message}"
            raise DataError(f"The template {self.template_file}{line} fails. {problem}") from None

    def _template_in(self, path: Path) -> Path:
        file = path / f"index{self.template_extension}" if path.is_dir() else path
        if not file.is_file() or not file.name.endswith(self.template_extension):
            raise DataError(
                f"The template {path} is not one for {self.file_extension[1:].upper()}. Give a "
                f"{self.template_extension} file, or a folder with index{self.template_extension}."
            )
        return file

    def _create_environment(self) -> Environment:
        environment = super()._create_environment()
        # The user's own file may share its name with ours, so their folder is searched first.
        loaders = [FileSystemLoader([*self.extra_template_paths, TEMPLATES]), environment.loader]
        environment.loader = ChoiceLoader(loaders)
        return environment

    def _preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb, resources = super()._preprocess(nb, resources)
        excluded = {
            "code": self.exclude_code_cell,
            "markdown": self.exclude_markdown,
            "raw": self.exclude_raw,
        }
        nb.cells = [cell for cell in nb.cells if not excluded.get(cell.cell_type)]
        for cell in nb.cells if self.exclude_output else []:
            cell.outputs = []
        about = resources["metadata"]
        folder, name = Path(about.get("path") or "."), about.get("name") or "Notebook"
        self.environment.globals["document"] = document.build(nb, self._layout, folder, name)
        return nb, resources

    def _picture(self, name: str, width: object = None) -> str:
        """The filter ``picture``: an image file that lies beside the user's template."""
        paths = (
            Path(folder, name) for folder in (*self.extra_template_paths, *self.template_paths)
        )
        try:
            picture = pictures.read(next(filter(Path.is_file, paths)).read_bytes())
        except (StopIteration, pictures.NotAPicture):
            raise DataError(f"There is no picture {name} beside the template.") from None
        return self.write(pictures.resized(picture, width, None))


class PanelPDFExporter(PanelExporter):
    """A typeset PDF, made with no LaTeX, pandoc, browser or network."""

    export_from_notebook = "Panel report (PDF)"
    output_mimetype = "application/pdf"
    file_extension = Unicode(".pdf").tag(config=True)
    template_extension = Unicode(".typ.j2").tag(config=True, affects_environment=True)
    template_name = Unicode("panel_pdf").tag(config=True, affects_template=True)

    def write(self, node: Node | list[Node]) -> str:
        return self._writer.write(node)

    def default_filters(self) -> Iterator[tuple[str, Callable[..., Any]]]:
        yield from super().default_filters()
        yield "literal", typeset.string
        yield "is_introduction", typeset.is_introduction

    def from_notebook_node(  # type: ignore[override]
        self, nb: NotebookNode, resources: dict[str, Any] | None = None, **kw: Any
    ) -> tuple[bytes, dict[str, Any]]:
        self._writer = typeset.Writer()
        source, resources = super().from_notebook_node(nb, resources, **kw)
        return compiler.pdf(source, self._writer.files), resources


class PanelHTMLExporter(PanelExporter):
    """One HTML file that loads nothing and runs no script."""

    export_from_notebook = "Panel report (HTML)"
    output_mimetype = "text/html"
    file_extension = Unicode(".html").tag(config=True)
    template_name = Unicode("panel_html").tag(config=True, affects_template=True)

    def write(self, node: Node | list[Node]) -> str:
        return webpage.write(node)


def to_pdf(
    notebook: NotebookNode, layout: Layout | None = None, *, folder: Path, name: str = "Notebook"
) -> bytes:
    """Typeset a notebook with the outputs that it holds.

    Pictures are looked for in `folder`, and `name` is the title if nothing else gives one. What
    cannot be printed (a character with no font, a missing picture) is reported by a warning.
    """
    return _export(PanelPDFExporter, notebook, layout or Layout(), folder, name)


def to_html(
    notebook: NotebookNode, layout: Layout | None = None, *, folder: Path, name: str = "Notebook"
) -> str:
    """The same report as `to_pdf`, as one web page that loads nothing."""
    return _export(PanelHTMLExporter, notebook, layout or Layout(), folder, name)


def _export(
    kind: type[PanelExporter], notebook: NotebookNode, layout: Layout, folder: Path, name: str
) -> Any:
    options = {key: str(value) for key, value in asdict(layout).items() if value is not None}
    options["user_template"] = options.pop("template", "")
    exporter = kind(**options | {"show_code": layout.show_code})
    resources = {"metadata": {"name": name, "path": str(folder)}}
    return exporter.from_notebook_node(notebook, resources)[0]
