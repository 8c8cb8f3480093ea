"""The options of a rendered report."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from .. import languages
from ..errors import DataError, require_choice
from . import pictures
from .nodes import Picture

if TYPE_CHECKING:
    from nbformat import NotebookNode

# Width and height in points.
PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0), "legal": (612.0, 1008.0)}
# The tags of the cells that each audience's copy leaves out.
AUDIENCES = {"all": (), "client": ("for-panel", "for-statistician"), "panel": ("for-client",)}
# The tags of the cells that pages, a deck and a workbook leave out.
MEDIA = {
    "page": ("slide-only", "workbook-only"),
    "slide": ("no-slide", "workbook-only"),
    "workbook": ("slide-only",),
}


@dataclass(frozen=True)
class Layout:
    """How a notebook is printed. An option that is ``None`` comes from the notebook's metadata.

    A bad logo, paper, audience, language or template raises `DataError` at once.

    Parameters
    ----------
    title, subtitle, author, date : str, optional
        Plain text for the title block. The title is otherwise the opening level-1 heading or the
        file's name, and the date today.
    logo : Path, optional
        An SVG, PNG or JPEG file.
    paper : {"a4", "letter", "legal"}, optional
        A4 by default.
    show_code : bool, optional
        Print the code cells as well as their outputs.
    template : Path, optional
        A Jinja template that extends ours, a Word or PowerPoint file, or a folder with any of
        ``index.typ.j2`` (for PDF), ``index.html.j2``, ``index.docx`` and ``index.pptx``.
    audience : {"all", "client", "panel"}, optional
        ``client`` leaves out the cells tagged ``for-panel`` or ``for-statistician``, ``panel``
        those tagged ``for-client``, and ``all`` none.
    language : str, optional
        The language of the date and of fixed words such as "Contents" and "Figure". What the
        cells show was worded when they were run, in the language of `sk.use_language`.

    See Also
    --------
    to_pdf : Print a notebook with these options.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.render.Layout(title="Spring tasting", paper="letter", audience="client").paper
    'letter'
    """

    title: str | None = None
    subtitle: str | None = None
    author: str | None = None
    date: str | None = None
    logo: Path | None = None
    paper: str | None = None
    show_code: bool | None = None
    template: Path | None = None
    audience: str | None = None
    language: str | None = None

    def __post_init__(self) -> None:
        require_choice((self.paper or "a4").lower(), PAPERS, "paper size")
        require_choice(self.audience or "all", AUDIENCES, "audience")
        if self.language is not None:
            object.__setattr__(self, "language", languages.checked(self.language))
        self.read_logo()
        if self.template is not None and not Path(self.template).exists():
            raise DataError(f"There is no template {self.template}. Give its file or its folder.")

    def read_logo(self) -> Picture | None:
        if self.logo is None:
            return None
        try:
            return pictures.read(Path(self.logo).read_bytes(), alt="Logo")
        except OSError as error:
            raise DataError(f"Cannot open the logo {self.logo}: {error.strerror}.") from None
        except pictures.NotAPicture:
            raise DataError(f"The logo {self.logo} is no picture. Use SVG, PNG or JPEG.") from None

    def save_in(self, notebook: "NotebookNode") -> None:
        """Keep these options in a notebook's metadata, with the logo itself and not its path.

        The template is not kept: it can run code, which exporting a notebook must never do.

        Parameters
        ----------
        notebook : NotebookNode
            It is changed in place.
        """
        logo = self.read_logo()
        title_block = {
            "title": self.title,
            "subtitle": self.subtitle,
            "authors": None if self.author is None else [{"name": self.author}],
            "date": self.date,
        }
        ours = {
            "logo": logo and pictures.data_uri(logo.data, logo.suffix),
            "paper": self.paper,
            "show_code": self.show_code,
            "audience": self.audience,
            "language": self.language,
        }
        notebook.metadata.setdefault("sensorykit", {})
        for place, options in (
            (notebook.metadata, title_block),
            (notebook.metadata.sensorykit, ours),
        ):
            place.update({name: value for name, value in options.items() if value is not None})
