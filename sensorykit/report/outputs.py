"""Putting files in place: all or none, and never over an input or somebody's own work."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

from ..errors import DataError
from ..render.writers import stamp

_CLOSE_IT = "If it is open in another program, close it."


def require_writable(
    targets: Iterable[Path], inputs: Iterable[Path], *, replace: bool = False
) -> None:
    """Refuse, before any work is done, a file that could not or must not be written."""
    existing = [path for path in inputs if os.path.isfile(path)]  # noqa: PTH113 (any text may come)
    for target in targets:
        if target.is_dir():
            raise DataError(f"{target} is a folder. Give the name of a file to write.")
        if not target.parent.is_dir():
            raise DataError(f"There is no folder {target.parent}. Create it, or choose another.")
        if not os.access(target if target.exists() else target.parent, os.W_OK):
            raise DataError(f"You may not write to {target}. Choose another place.")
        if target.exists():
            _require_replaceable(target, existing, replace)


def _require_replaceable(target: Path, inputs: Iterable[Path], replace: bool) -> None:
    if any(target.samefile(path) for path in inputs):
        raise DataError(f"{target} is an input, and would be lost. Choose another name.")
    try:
        target.open("r+b").close()  # Windows refuses this while Excel or a viewer has the file
    except OSError as error:
        raise DataError(f"Cannot write {target}: {error.strerror}. {_CLOSE_IT}") from None
    if not replace and not _is_ours(target):
        raise DataError(
            f"{target} holds work that is not sensorykit's, and was left as it is. Choose another "
            "name, or delete it first."
        )


def _is_ours(path: Path) -> bool:
    """Of a file that people edit: whether we wrote it, and nobody has changed it since."""
    suffix = path.suffix.lower()
    if path.resolve().suffix.lower() != suffix:
        return False  # a link to some other file
    if suffix == ".ipynb":
        from .notebooks import is_unedited

        return is_unedited(path)
    if suffix == ".toml":
        from ..description import draft

        return draft.is_unedited(path)
    return suffix not in (".xlsx", ".docx", ".pptx") or stamp.is_unedited(path)


def seen_from(target: Path, path: Path) -> Path:
    """How the file `target` names `path`: by the way there, so that both can be moved together."""
    try:
        return Path(os.path.relpath(path.resolve(), target.resolve().parent))
    except ValueError:
        raise DataError(f"Write {target.name} to the same drive as {path.name}.") from None


def put(files: Mapping[Path, bytes]) -> None:
    """Write every file under a passing name, then move them all into place, or else none."""
    with ExitStack() as tidying, ExitStack() as undoing:
        try:
            drafts = {}
            for target, content in files.items():
                target.parent.mkdir(parents=True, exist_ok=True)
                drafts[target] = _beside(target, tidying)
                drafts[target].write_bytes(content)
            for target, draft in drafts.items():
                place = target.resolve()
                if place.is_file():
                    draft.chmod(place.stat().st_mode)
                    undoing.callback(place.replace(_beside(target, tidying)).replace, place)
                undoing.callback(draft.replace(place).unlink)
        except OSError as error:
            raise DataError(f"Cannot write {target}: {error.strerror}. {_CLOSE_IT}") from None
        undoing.pop_all()


def _beside(target: Path, tidying: ExitStack) -> Path:
    passing = target.resolve().with_name(f".{uuid4().hex}.part")
    tidying.callback(passing.unlink, missing_ok=True)
    return passing
