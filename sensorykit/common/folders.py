"""Where the shipped studies, lessons, templates and glossary are, and the lab's settings."""

import os
from pathlib import Path

from platformdirs import user_config_dir

_PACKAGE = Path(__file__).parents[1]
# A wheel carries these inside the package; a checkout has them beside it.
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent

DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"
TEMPLATES = _ROOT / "templates"
GLOSSARY = _ROOT / "docs" / "glossary.md"


def settings_folder() -> Path:
    """The folder of the lab's key and catalogues: SENSORYKIT_SETTINGS, or the user's own."""
    return Path(os.environ.get("SENSORYKIT_SETTINGS") or user_config_dir("sensorykit", False))
