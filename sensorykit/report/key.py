"""The key to the assessors' codes, as a file that stays in the lab."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..common.folders import settings_folder
from ..errors import DataError
from . import outputs
from .names import Names

if TYPE_CHECKING:
    from ipywidgets import Widget

    from ..study import Study

_BESIDE_THE_NOTEBOOK = Path("assessor-key.txt")

S = TypeVar("S", bound="Study")


class Key(dict[str, str]):
    """Each code's label. `names` has every name of the panel, to keep out of a client's copy."""

    def __init__(self, study: "Study") -> None:
        super().__init__(study.key())
        self.names = Names.of(study)


def under_codes(study: S) -> tuple[Mapping[str, str], S]:
    """Put a study's assessors under their codes, and keep the key apart.

    Parameters
    ----------
    study : Study
        A study of any kind, with any exclusions already made.

    Returns
    -------
    key : mapping of str to str
        Each code's label, as from ``study.key()``.
    study : Study
        The study, as from ``study.anonymised()``.

    See Also
    --------
    show_key : Saves the key as a file.

    Notes
    -----
    A report notebook wraps this call round `sk.read`, so that none of its cells can be given a
    study with names.

    Examples
    --------
    >>> import sensorykit as sk
    >>> key, study = sk.report.under_codes(sk.simulate.profile(4).without(assessors="2"))
    >>> sorted(key[code] for code in study.assessors)
    ['1', '3', '4']
    """
    return Key(study), study.anonymised()


def as_text(key: Mapping[str, str]) -> str:
    """A line for each code, with its label."""
    return "".join(f"  {code:<6} {label}\n" for code, label in key.items())


def keep(key: Mapping[str, str], report: Path) -> Path:
    """Save a report's key in the settings folder, where it cannot be sent along with the report."""
    content = as_text(key).encode("utf-8")
    folder = settings_folder() / "keys"
    with suppress(OSError):  # writing the file will then say what is wrong
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"{report.stem[:100]}-{hashlib.sha256(content).hexdigest()[:6]}.txt"
    if not path.exists():
        outputs.put({path: content}, record=False)
    return path


def show_key(key: "Mapping[str, str] | Study") -> "Widget":
    """Offer the key to the assessors' codes, without putting it into the notebook.

    Parameters
    ----------
    key : mapping of str to str, or Study
        Each code's label, from ``study.key()``; or the study itself, before it is anonymised.

    Returns
    -------
    ipywidgets.Widget
        A button that saves the key as assessor-key.txt, beside the notebook.

    Notes
    -----
    Jupyter can save whatever a cell or a widget shows, so the key itself is never shown.

    Examples
    --------
    >>> import sensorykit as sk
    >>> button = sk.report.show_key(sk.simulate.profile().key())
    """
    import ipywidgets as ui

    labels = key if isinstance(key, Mapping) else key.key()
    button = ui.Button(description="Save the key to the codes", layout={"width": "220px"})
    outcome = ui.HTML("It goes into a file beside this notebook, and never into the notebook.")

    def save(_: object) -> None:
        try:
            if not labels:
                raise DataError("The study was already under codes. Run all the cells again.")
            outputs.require_writable([_BESIDE_THE_NOTEBOOK], [])
            outputs.put({_BESIDE_THE_NOTEBOOK: as_text(labels).encode("utf-8")})
            outcome.value = f"Open {_BESIDE_THE_NOTEBOOK}, beside this notebook. Keep it private."
        except DataError as error:
            outcome.value = escape(str(error))

    button.on_click(save)
    return ui.HBox([button, outcome])
