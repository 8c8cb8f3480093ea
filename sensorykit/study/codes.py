"""Codes for assessors: a few letters of a keyed hash of each label.

A code depends on the label and the lab's key alone, so it outlasts corrections, exclusions and
later studies. Without the key, a list of names does not lead to the codes.
"""

import hmac
import os
import secrets
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress

from ..common.folders import settings_folder
from ..errors import DataError

_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels, so no code is a word or a name
_USUAL = 4


def lab_key() -> str:
    """The key in the user's settings folder, or in SENSORYKIT_SETTINGS. It is made once."""
    path = settings_folder() / "code_key"
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with (
                suppress(FileExistsError),
                open(path, "x", encoding="ascii", opener=_private) as file,
            ):
                file.write(secrets.token_hex(16))
        key = path.read_text(encoding="utf-8-sig").strip()
    except OSError as error:
        raise DataError(
            f"Cannot keep the key to the assessors' codes in {path}: {error.strerror}. Set "
            "SENSORYKIT_SETTINGS to a folder of your own."
        ) from None
    except UnicodeDecodeError:
        raise DataError(f"{path} is not UTF-8 text. Save it again with that encoding.") from None
    if not key:
        raise DataError(f"{path} is empty. Copy a description's code_key into it, or delete it.")
    return key


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def codes(labels: Iterable[str], key: str, taken: Collection[str]) -> dict[str, str]:
    """Each label's code. One that another would share, or that is `taken`, gets more letters.

    >>> codes(["Al", "7"], "key", [])["Al"] == codes([" al"], "key", [])[" al"]
    True
    """
    plain = {label: "".join(label.casefold().split()) for label in labels}
    spellings = Counter(plain.values())
    # Someone is the same person in capitals, unless this study has both spellings.
    hashed = {label: text if spellings[text] == 1 else f" {label}" for label, text in plain.items()}
    letters = {label: _letters(text, key) for label, text in hashed.items()}
    assigned: dict[str, str] = {}
    for length in range(_USUAL, 33):
        short = {
            who: f"{digest[0]}-{digest[1:length]}"
            for who, digest in letters.items()
            if who not in assigned
        }
        uses = Counter(short.values())
        assigned |= {
            who: code for who, code in short.items() if uses[code] == 1 and code not in taken
        }
    return {label: assigned[label] for label in plain}


def _letters(text: str, key: str) -> str:
    digest = hmac.digest(key.encode(), text.encode(), "sha256")
    return "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest)
