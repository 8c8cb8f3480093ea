"""Where the shipped studies, lessons, templates and glossary are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries these inside the package; a checkout has them beside it.
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent

DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"
TEMPLATES = _ROOT / "templates"
GLOSSARY = _ROOT / "docs" / "glossary.md"
