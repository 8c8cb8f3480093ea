"""The language that reports are worded in, and its catalogue of messages.

A catalogue is a gettext file, such as ``templates/languages/fr.po``. A file of the same name in the
lab's settings folder goes before ours, so a lab can add a language or reword any message.
"""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from string import Formatter

from babel import Locale, UnknownLocaleError

from .common.folders import TEMPLATES, settings_folder
from .errors import DataError, require_choice

ENGLISH = "en"
_current = ENGLISH


def current() -> str:
    """The code of the language in use, such as "fr"."""
    return _current


def use_language(language: str) -> None:
    """Word every later table, figure and sentence in this language.

    Results, notes on a study and error messages stay English until they are shown.

    Parameters
    ----------
    language
        "en", "fr", "de", "es", or the name of a catalogue that your lab has added.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.use_language("en")
    """
    global _current
    _current = checked(language)


@contextmanager
def using(language: str) -> Iterator[None]:
    """Use a language for a while, and then return to the one before."""
    before = current()
    use_language(language)
    try:
        yield
    finally:
        use_language(before)


def available() -> list[str]:
    """The codes of the languages that have a catalogue, with English first."""
    codes = {file.stem for folder in _folders() for file in folder.glob("*.po")}
    return [ENGLISH, *sorted(codes - {ENGLISH})]


def checked(language: str) -> str:
    """The language's code as its catalogue spells it. An unknown language raises `DataError`."""
    codes = {code.lower(): code for code in available()}
    return codes[require_choice(str(language).lower().replace("-", "_"), codes, "language")]


@cache
def locale(language: str) -> Locale:
    """A language's conventions for numbers, lists and dates. Our English is British."""
    try:
        return Locale.parse("en_GB" if language == ENGLISH else language)
    except (UnknownLocaleError, ValueError):
        raise DataError(
            f"{language}.po is not named after a language. Use a code such as it or pt_BR."
        ) from None


def catalogue(language: str) -> gettext.NullTranslations:
    """The lab's wording of a message, or else ours, or else the English of the source."""
    return _catalogue(language, _folders())


def places(text: str) -> set[str]:
    """The names of the values that a message takes.

    >>> sorted(places("{product} scores higher for {attributes}."))
    ['attributes', 'product']
    """
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def _folders() -> tuple[Path, Path]:
    return settings_folder() / "languages", TEMPLATES / "languages"


@cache
def _catalogue(language: str, folders: tuple[Path, ...]) -> gettext.NullTranslations:
    translations = gettext.NullTranslations()
    for folder in folders:
        if (file := folder / f"{language}.po").is_file():
            translations.add_fallback(_loaded(file))
    return translations


def _loaded(file: Path) -> gettext.GNUTranslations:
    from babel.messages import mofile, pofile

    try:
        lines = io.StringIO(file.read_text(encoding="utf-8-sig"))
        entries = pofile.read_po(lines, abort_invalid=True)
        for entry in entries:
            if entry.id:
                _require_known_places(entry.id, entry.string or "")
    except (OSError, ValueError, pofile.PoFileError) as error:
        raise DataError(f"Cannot use {file}, which must be a UTF-8 gettext file. {error}") from None
    compiled = io.BytesIO()
    mofile.write_mo(compiled, entries)
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _require_known_places(source: str | tuple | list, translation: str | tuple | list) -> None:
    known = places(source) if isinstance(source, str) else {"n", *places(" ".join(source))}
    for text in [translation] if isinstance(translation, str) else translation:
        if unknown := places(text) - known:
            raise ValueError(f"{text!r} has {{{min(unknown)}}}, and its English text does not.")
