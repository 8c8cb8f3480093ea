"""Typst, run in a folder that holds only fonts. The report's text and figures stay in memory."""

import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import typst

from ...common.temporary import temporary_folder
from ...common.typefaces import FALLBACK, TEXT
from ...errors import DataError
from ..nodes import Picture
from . import fonts
from .pdf import string

DPI = 200


def as_pdf(source: str, files: Mapping[str, bytes]) -> bytes:
    """Compile a document, and warn of a font or a character that this computer does not have."""
    with _compiler() as compiler:
        try:
            result, remarks = compiler.compile_with_warnings(_project(source, files), format="pdf")
        except typst.TypstError as error:
            raise DataError(f"The PDF could not be typeset: {error.message}.") from None
        said = "\n".join(remark.message for remark in remarks)
        for font in sorted(set(re.findall("unknown font family: (.*)", said))):
            warning = f"The font {font.title()} is not installed, so the PDF uses {TEXT}."
            warnings.warn(warning, stacklevel=2)
        _warn_of_boxes(compiler, source, files)
    assert isinstance(result, bytes)
    return result


def as_pixels(pictures: Iterable[Picture], dpi: float = DPI) -> dict[Picture, bytes]:
    """Each picture as a PNG or JPEG. A drawing is put on white at `dpi`, at its natural size."""
    pixels = {picture: picture.data for picture in pictures}
    drawings = {f"{n}.svg": picture for n, picture in enumerate(pixels) if picture.suffix == "svg"}
    files = {name: picture.data for name, picture in drawings.items()}
    with _compiler() as compiler:
        _warn_of_boxes(compiler, "", files)
        for name, picture in drawings.items():
            source = (
                f"#set page(width: {picture.width:f}pt, height: {picture.height:f}pt)\n"
                f'#set page(margin: 0pt)\n#place(image("{name}", width: 100%, height: 100%))'
            )
            png = compiler.compile(_project(source, {name: picture.data}), format="png", ppi=dpi)
            assert isinstance(png, bytes)
            pixels[picture] = png
    return pixels


def _project(source: str, files: Mapping[str, bytes]) -> Any:
    return {"main.typ": source.encode(), **files}


@contextmanager
def _compiler() -> Iterator[typst.Compiler]:
    with temporary_folder() as root:
        fonts.copy_to(root)
        yield typst.Compiler(root=root, font_paths=typst.Fonts(font_paths=[root]))


def _warn_of_boxes(compiler: typst.Compiler, source: str, files: Mapping[str, bytes]) -> None:
    """Of a character that has no font, which an archival PDF refuses and any other hides."""
    drawn = (svg.decode() for svg in files.values())
    signs = " ".join(sorted(filter(_needs_a_font, set(source).union(*drawn))))
    sample = f'#set document(date: datetime.today())\n#text(font: "{FALLBACK}", {string(signs)})'
    try:
        compiler.compile(sample.encode(), format="pdf", pdf_standards="a-2b")
    except typst.TypstError as error:
        if missing := re.search(r'"(.+?)"`? could not be displayed', error.message):
            sign = re.sub(r"\\u\{(\w+)\}", lambda code: f"U+{code[1].upper()}", missing[1])
            warnings.warn(
                f"No font on this computer has {sign}, so it is printed as a box. Install a font "
                "that does, such as one of the Noto family, or make the HTML report.",
                stacklevel=3,
            )


def _needs_a_font(sign: str) -> bool:
    return not sign.isascii() and (sign.isprintable() or "\ue000" <= sign <= "\uf8ff")
