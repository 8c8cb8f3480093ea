"""The options of a rendered report."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import DataError, require_choice
from . import pictures
from .nodes import Picture

# Width and height in points.
PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0), "legal": (612.0, 1008.0)}

# The tag of the cells that each audience's copy leaves out.
AUDIENCES = {"all": None, "client": "for-panel", "panel": "for-client"}


@dataclass(frozen=True)
class Layout:
    """How a notebook is printed. A bad logo, paper or template raises `DataError` at once.

    Parameters
    ----------
    title, subtitle, author, date
        Plain text for the title block. ``None`` takes the notebook's metadata; failing that the
        title is the first level-1 heading or the file's name, and the date is today.
    logo
        An SVG, PNG or JPEG file.
    paper
        One of `PAPERS`.
    show_code
        Print the code cells as well as their outputs.
    template
        A Jinja template that extends ours, or a folder with ``index.typ.j2`` (for PDF) or
        ``index.html.j2`` in it.
    audience
        ``client`` leaves out the cells tagged ``for-panel``, and ``panel`` those tagged
        ``for-client``.
    """

    title: str | None = None
    subtitle: str | None = None
    author: str | None = None
    date: str | None = None
    logo: Path | None = None
    paper: str = "a4"
    show_code: bool = False
    template: Path | None = None
    audience: str = "all"

    def __post_init__(self) -> None:
        require_choice(self.audience, AUDIENCES, "audience")
        require_choice(self.paper.lower(), PAPERS, "paper size")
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
