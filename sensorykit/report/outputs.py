"""Putting files in place: whole or not at all, and never over an input."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from uuid import uuid4

from ..errors import DataError


def require_writable(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, a file that could not or must not be written."""
    existing = [path for path in inputs if path.exists()]
    for target in targets:
        if target.is_dir():
            raise DataError(f"{target} is a folder. Give the name of a file to write.")
        if target.exists() and any(target.samefile(path) for path in existing):
            raise DataError(f"{target} is an input, and would be lost. Choose another name.")
        if not target.parent.is_dir():
            raise DataError(f"There is no folder {target.parent}. Create it, or choose another.")
        if not os.access(target if target.exists() else target.parent, os.W_OK):
            raise DataError(f"You may not write to {target}. Choose another place.")


def put(files: Mapping[Path, bytes]) -> None:
    """Write every file under a passing name, and only then move them all into place."""
    drafts = {target: target.resolve().with_name(f".{uuid4().hex}.part") for target in files}
    try:
        for target, draft in drafts.items():
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(files[target])
            if target.exists():
                draft.chmod(target.stat().st_mode)
        for target, draft in drafts.items():
            draft.replace(target.resolve())
    except OSError as error:
        raise DataError(
            f"Cannot write {target}: {error.strerror}. If it is open in another program, close it."
        ) from None
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()
