"""Typst, run in an empty folder so that it can read nothing but what it is given."""

import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import typst

from ..errors import DataError
from ..words import listing
from . import fonts
from .nodes import Picture
from .typeset import string

Compiler = Callable[..., bytes]


def pdf(source: str, files: Mapping[str, bytes]) -> bytes:
    """Compile a document, and warn of any character that no font on this computer has."""
    with _compiler(files) as compiler:
        try:
            result = compiler(source, format="pdf")
        except typst.TypstError as error:
            raise DataError(f"The PDF could not be typeset: {error.message}.") from None
        drawn = (data.decode() for name, data in files.items() if name.endswith(".svg"))
        signs = sorted(sign for sign in set(source).union(*drawn) if _needs_a_font(sign))
        missing = [f"{sign} (U+{ord(sign):04X})" for sign in islice(_missing(compiler, signs), 6)]
    if missing:
        named = listing([*missing[:5], "others"] if len(missing) > 5 else missing)
        warnings.warn(
            f"No font on this computer has {named}, so the PDF shows a box there. Install a font "
            "that does, such as one of the Noto family, or make the HTML report.",
            stacklevel=2,
        )
    return result


def png(picture: Picture, dpi: int) -> bytes:
    """A picture as pixels on white, at its natural size."""
    name = f"picture.{picture.suffix}"
    source = (
        f"#set page(width: {picture.width:f}pt, height: {picture.height:f}pt, margin: 0pt)\n"
        f"#place(image({string(name)}, width: 100%, height: 100%))"
    )
    with _compiler({name: picture.data}) as compiler:
        return compiler(source, format="png", ppi=dpi)


@contextmanager
def _compiler(files: Mapping[str, bytes]) -> Iterator[Compiler]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        root = Path(name).resolve()
        for file, data in files.items():
            (root / file).write_bytes(data)
        fonts.copy_to(root / "fonts")
        found = typst.Fonts(font_paths=[root / "fonts"])

        def compiler(source: str, **options: Any) -> bytes:
            (root / "main.typ").write_text(source, encoding="utf-8")
            return typst.compile(root / "main.typ", root=root, font_paths=found, **options)

        yield compiler


def _needs_a_font(sign: str) -> bool:
    return not sign.isascii() and (sign.isprintable() or "\ue000" <= sign <= "\uf8ff")


def _missing(compiler: Compiler, signs: list[str]) -> Iterator[str]:
    """Those with no font. An archival PDF refuses them, so halve the list until it does not."""
    if not signs:
        return
    try:
        source = f"#set document(date: datetime.today())\n#{string(' '.join(signs))}"
        compiler(source, format="pdf", pdf_standards="a-2b")
    except typst.TypstError as error:
        if len(signs) > 1:
            yield from _missing(compiler, signs[: len(signs) // 2])
            yield from _missing(compiler, signs[len(signs) // 2 :])
        elif "could not be displayed" in error.message:
            yield signs[0]
