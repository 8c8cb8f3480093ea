"""A study's description as an output: drafted from what the reader found."""

from dataclasses import replace
from pathlib import Path

from ..description import stated, updated
from ..description.draft import draft
from ..errors import DataError
from ..reading import Reader
from ..study.codes import lab_key
from . import outputs


def drafted(reader: Reader) -> bytes:
    """The file of the reader's description, with what is still open. It carries the lab's key."""
    found, description = reader.preview(), reader.description
    text = draft(
        replace(description, code_key=description.code_key or lab_key()),
        roles=found.roles,
        labels=found.labels,
        questions=found.questions,
        problem=found.problem,
    )
    return text.encode("utf-8")


def save_description(reader: Reader, target: Path) -> None:
    """Draft it into a file, even if the study is refused. An edited one is never replaced."""
    description = reader.description
    if target.suffix.lower() != ".toml":
        raise DataError(f"A description's name must end in .toml; got {target.name}.")
    if description.file is None or not description.file.is_file():
        raise DataError(f"There is no file {description.file}. Check its name and folder.")
    outputs.require_writable([target], [description.file])
    paths = {k: v for k, v in stated(description.report).items() if isinstance(v, Path)}
    report = updated(
        description.report, {k: outputs.seen_from(target, v) for k, v in paths.items()}
    )
    moved = replace(description, file=outputs.seen_from(target, description.file), report=report)
    outputs.put({target: drafted(Reader(description.file, moved))})
