import base64
import io

import docx
import pptx
import pytest
from bs4 import BeautifulSoup
from jinja2 import FileSystemBytecodeCache
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from pypdf import PdfReader

from sensorykit import render, show
from sensorykit.render import exporters
from sensorykit.render.writers import fonts

LABELS = ["<b>A&B</b>", "=SUM(1+1)", "#lorem(9)", "$x_1^$", "_Næs δ", "*a*", "@ref", "a--b", '"\\']


class Pages:
    """A PDF's text, and where each run of it stands."""

    def __init__(self, pdf):
        self.reader = PdfReader(io.BytesIO(pdf))
        self.runs = []
        self.pages = [self._read(page) for page in self.reader.pages]
        self.text = " ".join(self.pages)

    def _read(self, page):
        def note(text, outer, inner, font, size):
            if text.strip():
                scale = abs(outer[0] * outer[3] - outer[1] * outer[2]) ** 0.5
                x = inner[4] * outer[0] + inner[5] * outer[2] + outer[4]
                self.runs.append({"text": text.strip(), "size": size * scale, "x": x})

        return " ".join(page.extract_text(visitor_text=note).split())

    def page_of(self, words):
        return next(number for number, page in enumerate(self.pages, start=1) if words in page)


class Make:
    """Builds notebooks with their outputs, so that most tests need no kernel."""

    labels = LABELS

    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch = folder, monkeypatch

    def notebook(self, *cells, **metadata):
        cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        return new_notebook(cells=cells, metadata=metadata)

    def output(self, data, source="", **metadata):
        return new_code_cell(source, outputs=[new_output("display_data", data)], metadata=metadata)

    def shown(self, function, *args, tags=(), **options):
        """The cell that calling one of `show`'s functions leaves behind."""
        outputs = []

        def display(bundle, **about):
            outputs.append(new_output("display_data", bundle, metadata={"sensorykit": about}))

        self.monkeypatch.setattr(show, "_display", display)
        function(*args, **options)
        return new_code_cell(outputs=outputs, metadata={"tags": list(tags)})

    def image(self, kind="PNG", size=(40, 20)):
        file = io.BytesIO()
        Image.new("RGB", size, "teal").save(file, kind)
        return file.getvalue()

    def encoded(self, *args):
        return base64.b64encode(self.image(*args)).decode()

    def pdf(self, *cells, metadata=None, **layout):
        notebook = self.notebook(*cells, **metadata or {})
        return Pages(render.to_pdf(notebook, render.Layout(**layout), folder=self.folder))

    def html(self, *cells, metadata=None, **layout):
        notebook = self.notebook(*cells, **metadata or {})
        page = render.to_html(notebook, render.Layout(**layout), folder=self.folder)
        return BeautifulSoup(page, "html.parser").html

    def word(self, *cells, **layout):
        file = render.to_docx(self.notebook(*cells), render.Layout(**layout), folder=self.folder)
        return docx.Document(io.BytesIO(file))

    def deck(self, *cells, **layout):
        file = render.to_pptx(self.notebook(*cells), render.Layout(**layout), folder=self.folder)
        return pptx.Presentation(io.BytesIO(file))

    def text(self, *cells, **options):
        return " ".join(self.html(*cells, **options).main.get_text(" ").split())


@pytest.fixture(autouse=True)
def shared_work(request, monkeypatch, tmp_path_factory):
    """Most of a short document's cost is in compiling our templates and cutting down fonts."""
    create = exporters._JinjaExporter._create_environment

    def remembering(exporter):
        environment = create(exporter)
        environment.bytecode_cache = FileSystemBytecodeCache(tmp_path_factory.getbasetemp())
        return environment

    monkeypatch.setattr(exporters._JinjaExporter, "_create_environment", remembering)
    if "font" not in request.node.name:
        monkeypatch.setattr(fonts, "_subset", lambda name, letters: "")


@pytest.fixture
def make(tmp_path, monkeypatch):
    return Make(tmp_path, monkeypatch)
