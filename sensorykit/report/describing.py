"""A study's description as an output: drafted from what the reader preview."""

from dataclasses import replace
from pathlib import Path

from ..description import Description, stated, updated
from ..description.draft import draft
from ..errors import DataError
from ..reading import Reader
from ..study.codes import lab_key
from . import outputs


def drafted(reader: Reader, *, beside_data: bool = False) -> bytes:
    """The file of the reader's description, with what is still open. It carries the lab's key."""
    preview, description = reader.preview(), reader.description
    if beside_data and isinstance(reader.source, Path):
        description = _seen_from(reader.source, description)
    text = draft(
        replace(description, code_key=description.code_key or lab_key()),
        roles=preview.roles,
        labels=preview.labels,
        questions=preview.questions,
        problem=preview.problem,
    )
    return text.encode("utf-8")


def save_description(reader: Reader, target: Path, *, overwrite: bool = False) -> None:
    """Draft it into a file, even if the study is refused. An edited file needs `overwrite`."""
    description = reader.description
    if target.suffix.lower() != ".toml":
        raise DataError(f"A description's name must end in .toml; got {target.name}.")
    if description.file is None or not description.file.is_file():
        raise DataError(f"There is no file {description.file}. Check its name and folder.")
    outputs.require_writable([target], [description.file], replace=overwrite)
    outputs.put({target: drafted(Reader(description.file, _seen_from(target, description)))})


def _seen_from(target: Path, description: Description) -> Description:
    """The description with its paths as a file at `target` would give them."""
    paths = {k: v for k, v in stated(description.report).items() if isinstance(v, Path)}
    paths = {name: outputs.seen_from(target, path) for name, path in paths.items()}
    file = description.file and outputs.seen_from(target, description.file)
    return replace(description, file=file, report=updated(description.report, paths))
