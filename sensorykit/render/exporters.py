"""The four nbconvert exporters, and functions that call them."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, TemplateError
from nbconvert.exporters import Exporter, TemplateExporter
from nbformat import NotebookNode, ValidationError
from traitlets import Bool, Unicode, default
from traitlets.config import Config

from .. import languages
from ..common.folders import TEMPLATES
from ..errors import DataError
from . import document, kernel, pictures
from .layout import Layout
from .nodes import Element, Node
from .parsing import widgets
from .writers import compiler, fonts, pdf, table_layout, webpage

Resources = dict[str, Any]


def _option(help: str) -> Any:
    return Unicode(None, allow_none=True, help=help).tag(config=True)


class PanelExporter(TemplateExporter):
    """What the exporters share: the options of `Layout` as traits, and the document."""

    title = _option("The title. By default the notebook's metadata, opening heading or name.")
    subtitle = _option("A line under the title.")
    author = _option("The author. By default the notebook's metadata.")
    date = _option("The date, as it is to be printed. By default today.")
    logo = _option("An SVG, PNG or JPEG file for the title block.")
    paper = _option("a4, letter or legal.")
    audience = _option("all, client or panel.")
    language = _option("The language of the date and the fixed words, such as fr.")
    show_code = Bool(None, allow_none=True, help="Print the code cells too.").tag(config=True)
    # nbconvert has taken the name `template`.
    user_template = _option("Your own template, or the folder that holds it.")
    optimistic_validation = Bool(True).tag(config=True)  # once, not after each preprocessor

    medium = "page"
    prints_warnings = True  # JupyterLab's menu shows none, so they go on the first page

    @property
    def default_config(self) -> Config:
        config = super().default_config
        config.ExecutePreprocessor.update(kernel.EVERY_OUTPUT, kernel_manager_class=kernel.Manager)
        return config

    @default("extra_template_basedirs")
    def _basedirs(self) -> list[str]:
        # Ours first: the copy under share/jupyter is stale in an editable install.
        return [str(TEMPLATES), str(Path.cwd())]

    def from_notebook_node(
        self, nb: NotebookNode, resources: Resources | None = None, **kw: Any
    ) -> tuple[Any, Resources]:
        template = self._users_template()
        if not self.prints_warnings:
            nb, resources = Exporter.from_notebook_node(self, nb, resources, **kw)
            return self._file(nb, resources, template), resources
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            nb, resources = Exporter.from_notebook_node(self, nb, resources, **kw)
            file = self._file(nb, resources, template)
            unprinted = {str(w.message): None for w in caught if w.category is UserWarning}
            if unprinted:
                notices = [Element("p", [Element("notice", [text])]) for text in unprinted]
                self.document.blocks[:0] = notices
                file = self._file(nb, resources, template)
        for warning in {str(w.message): w.message for w in caught}.values():
            warnings.warn(warning, stacklevel=2)
        return file, resources

    def _file(self, nb: NotebookNode, resources: Resources, template: Path | None) -> Any:
        with languages.using(self.document.language):
            return self._written(nb, resources, template)

    def _written(self, nb: NotebookNode, resources: Resources, template: Path | None) -> Any:
        raise NotImplementedError

    def _users_template(self) -> Path | None:
        if not self.user_template:
            return None
        path, ending = Path(self.user_template), self.template_extension
        file = path / f"index{ending}" if path.is_dir() else path
        if not file.is_file() or not file.name.lower().endswith(ending):
            raise DataError(
                f"The template {path} is not one for {self.file_extension[1:].upper()}. Give a "
                f"{ending} file, or a folder with index{ending}."
            )
        return file

    def _preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        options = {f.name: getattr(self, f.name) for f in fields(Layout) if f.name != "template"}
        options["logo"] = self.logo or None
        options["show_code"] = False if self.exclude_input else self.show_code
        layout = Layout(**options)
        try:
            nb, resources = super()._preprocess(nb, resources)
        except ValidationError as error:
            problem = error.message[:200]
            raise DataError(f"The notebook is damaged: {problem}. Save it from Jupyter.") from None
        running = self.config.ExecutePreprocessor
        if running.get("enabled"):
            widgets.mark_as_current(nb)
        else:
            widgets.fetch_from_kernels(nb)
        excluded = {
            "code": self.exclude_code_cell,
            "markdown": self.exclude_markdown,
            "raw": self.exclude_raw,
        }
        for cell in nb.cells:
            implied = {
                "remove-cell": excluded.get(cell.cell_type),
                "remove-output": self.exclude_output,
                "raises-exception": running.get("allow_errors"),
            }
            cell.metadata.tags = [*document.tags(cell), *filter(implied.get, implied)]
        about = resources["metadata"]
        folder = Path(about.get("path") or ".")
        name = about.get("name") or "Notebook"
        self.document = document.build(nb, layout, folder, name, self.medium)
        if self.file_extension != ".html":
            table_layout.require_printable(self.document.blocks)
        return nb, resources


class _JinjaExporter(PanelExporter):
    """An exporter whose writer is the filter ``write`` of a Jinja template."""

    def write(self, node: Node | list[Node]) -> str:
        raise NotImplementedError

    def default_filters(self) -> Iterator[tuple[str, Callable[..., Any]]]:
        yield from super().default_filters()
        yield "write", self.write
        yield "picture", self._picture

    def _written(self, nb: NotebookNode, resources: Resources, template: Path | None) -> Any:
        if template:
            self.template_file = str(template)
        self.environment.globals["document"] = self.document
        try:
            return self.template.render(nb=nb, resources=resources).lstrip("\r\n")
        except TemplateError as error:
            line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
            problem = f"{type(error).__name__}: {error.message}"
            raise DataError(f"The template {self.template_file}{line} fails. {problem}") from None

    def _create_environment(self) -> Environment:
        environment = super()._create_environment()
        # The user's own file may share its name with ours, so their folder is searched first.
        loaders = [FileSystemLoader([*self.extra_template_paths, TEMPLATES]), environment.loader]
        environment.loader = ChoiceLoader(loaders)
        return environment

    def _picture(self, name: str, width: object = None) -> str:
        """The filter ``picture``: an image file that lies beside the user's template."""
        folders = [*self.extra_template_paths, *self.template_paths]
        try:
            file = next(filter(Path.is_file, (Path(folder, name) for folder in folders)))
            return self.write(pictures.resized(pictures.read(file.read_bytes()), width, None))
        except (StopIteration, pictures.NotAPicture):
            raise DataError(f"There is no picture {name} beside the template.") from None


class PanelPDFExporter(_JinjaExporter):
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
        yield from {"literal": pdf.string, "runs": pdf.runs, "kind": pdf.kind}.items()

    def _written(self, nb: NotebookNode, resources: Resources, template: Path | None) -> Any:
        self._writer = pdf.Writer()
        return compiler.as_pdf(super()._written(nb, resources, template), self._writer.files)


class PanelHTMLExporter(_JinjaExporter):
    """One HTML file that loads nothing and runs no script."""

    export_from_notebook = "Panel report (HTML)"
    output_mimetype = "text/html"
    file_extension = Unicode(".html").tag(config=True)
    template_name = Unicode("panel_html").tag(config=True, affects_template=True)

    def write(self, node: Node | list[Node]) -> str:
        return webpage.write(node)

    def _written(self, nb: NotebookNode, resources: Resources, template: Path | None) -> Any:
        return fonts.embedded(super()._written(nb, resources, template), before="</head>")


class PanelDocxExporter(PanelExporter):
    """A Word file with real headings, captions and tables."""

    export_from_notebook = "Panel report (Word)"
    output_mimetype = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
    file_extension = Unicode(".docx").tag(config=True)
    template_extension = Unicode(".docx")

    def _written(self, nb: NotebookNode, resources: Resources, template: Path | None) -> Any:
        from .writers import word  # a PDF need not wait for its library

        return word.write(self.document, template)


class PanelPptxExporter(PanelExporter):
    """A PowerPoint deck: the title, the answer, and then one finding to a slide."""

    medium = "slide"
    export_from_notebook = "Panel report (PowerPoint)"
    output_mimetype = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
    file_extension = Unicode(".pptx").tag(config=True)
    template_extension = Unicode(".pptx")

    def _written(self, nb: NotebookNode, resources: Resources, template: Path | None) -> Any:
        from .writers import slides

        return slides.write(self.document, template)
