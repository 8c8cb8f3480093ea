"""A mark in an Office file's properties, which says that we wrote it until it is changed."""

import hashlib
import io
import re
import zipfile
from pathlib import Path

MARK = "Written by sensorykit"
_PROPERTIES = "docProps/core.xml"
_STAMP = re.compile(MARK.encode() + rb"(?: \((\w+)\))?")
_FIRST_WORKBOOK = rb"<t>Sheet</t>.{0,20}<t>In the report</t>.{0,20}<t>Caption</t>"


def stamped(content: bytes) -> bytes:
    """A file whose comment is `MARK`, with the fingerprint of all its parts added to that."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as plain, zipfile.ZipFile(file, "w") as archive:
        stamp = f"{MARK} ({_fingerprint(plain)})".encode()
        for part in plain.infolist():
            data = plain.read(part)
            archive.writestr(
                part, _STAMP.sub(stamp, data) if part.filename == _PROPERTIES else data
            )
    return file.getvalue()


def is_unedited(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            about = archive.read(_PROPERTIES)
            if found := _STAMP.search(about):
                return found[1] == _fingerprint(archive).encode()
            # A workbook of release 0.1.0 has our table of contents, and no later date of change.
            with archive.open("xl/sharedStrings.xml") as texts:
                is_ours = bool(re.search(_FIRST_WORKBOOK, texts.read(2000)))
    except (zipfile.BadZipFile, KeyError):
        return False
    return is_ours and len(set(re.findall(rb":(?:created|modified) [^>]*>([^<]*)", about))) == 1


def _fingerprint(archive: zipfile.ZipFile) -> str:
    checksums = [part.CRC for part in archive.infolist() if part.filename != _PROPERTIES]
    about = _STAMP.sub(b"", archive.read(_PROPERTIES))
    return hashlib.sha256(str(checksums).encode() + about).hexdigest()[:12]
