"""Putting files in place: all or none, and never over an input or somebody's own work."""

import errno
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from ..description import stored
from ..errors import DataError
from . import record as records

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def require_writable(
    targets: Iterable[Path], inputs: Iterable[Path], *, replace: bool = False
) -> None:
    """Refuse, before any work is done, a file that could not or must not be written.

    A file may be replaced if we wrote it and nobody has changed it, or if the user says `replace`.
    One of the `inputs` is never replaced.
    """
    sources = [path for path in inputs if os.path.isfile(path)]  # noqa: PTH113 (any text may come)
    existing = []
    for target in targets:
        if target.is_dir():
            raise DataError(f"{target} is a folder. Give the name of a file to write.")
        if not target.parent.is_dir():
            raise DataError(f"There is no folder {target.parent}. Create it, or choose another.")
        if not os.access(target if target.exists() else target.parent, os.W_OK):
            raise DataError(f"You may not write to {target}. Choose another place.")
        if target.exists():
            if any(target.samefile(path) for path in sources):
                raise DataError(f"{target} is an input, and would be lost. Choose another name.")
            with _writing(target):
                target.open("r+b").close()  # Windows refuses this while a viewer has the file
            existing.append(target)
    if not replace and (others := records.unknown(existing)):
        more = f" So were {len(others) - 1} more in that folder." if others[2:] else ""
        more = f" So was {others[1]}." if len(others) == 2 else more
        raise DataError(
            f"{others[0]} was edited, or sensorykit has no record of writing it, so it was left as "
            f"it is.{more} Choose another name, or add --replace (in Python, replace=True)."
        )


def inputs_of(sources: Iterable[object]) -> list[Path]:
    """The files among these, and the data file of each description."""
    paths = [source for source in sources if isinstance(source, Path)]
    for path in filter(stored.is_description, tuple(paths)):
        with suppress(DataError):
            paths.append(Path(str(stored.load(path).file)))
    return paths


def seen_from(target: Path, path: Path) -> Path:
    """How the file `target` names `path`: by the way there, so that both can be moved together."""
    try:
        return Path(os.path.relpath(path.resolve(), target.resolve().parent))
    except ValueError:
        raise DataError(f"Write {target.name} to the same drive as {path.name}.") from None


def put(files: Mapping[Path, bytes], *, record: bool = True) -> None:
    """Write every file under a temporary name, then move them all into place, or else none.

    Pass ``record=False`` for files that hold a user's own work, so that nothing replaces them.
    """
    with ExitStack() as tidying, ExitStack() as undoing:
        drafts = {}
        for target, content in files.items():
            with _writing(target):
                target.parent.mkdir(parents=True, exist_ok=True)
                drafts[target] = _beside(target, tidying)
                drafts[target].write_bytes(content)
        for target, draft in drafts.items():
            with _writing(target):
                place = target.resolve()
                if place.is_file():
                    draft.chmod(place.stat().st_mode)
                    undoing.callback(place.replace(_beside(target, tidying)).replace, place)
                undoing.callback(draft.replace(place).unlink)
        undoing.pop_all()
    if record:
        records.add(files)


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Choose another place."
        if error.errno in _NO_ROOM:
            remedy = "Free some space on that disk, or choose another."
        elif isinstance(error, PermissionError):
            remedy = "If it is open in another program, close it."
        raise DataError(f"Cannot write {target}: {error.strerror}. {remedy}") from None


def _beside(target: Path, tidying: ExitStack) -> Path:
    temporary = target.resolve().with_name(f".{uuid4().hex}.part")
    tidying.callback(_remove, temporary)
    return temporary


def _remove(path: Path) -> None:
    with suppress(OSError):  # it has been moved into place, or could never be made
        path.unlink()
