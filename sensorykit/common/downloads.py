"""Published files that are not shipped: each is downloaded once, and checked at every use."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..errors import DataError


@dataclass(frozen=True)
class Download:
    """A file's name on this computer, its address, and its SHA-256 checksum."""

    name: str
    url: str
    sha256: str

    def is_at(self, path: Path) -> bool:
        import pooch

        return path.is_file() and pooch.file_hash(str(path)) == self.sha256

    def checked(self, path: Path) -> Path:
        """The user's own copy, if it is the published file."""
        if not path.is_file():
            raise DataError(f"There is no file {path}. The data are at {self.url}.")
        if not self.is_at(path):
            raise DataError(
                f"{path} is not the published file: its checksum differs. Move it away, and "
                f"download {self.url} again without saving it from a spreadsheet. To analyse a "
                "file that you have changed, use sk.read."
            )
        return path

    def fetched(self, folder: Path) -> Path:
        """The file in `folder`. It is downloaded only if nothing there has its name."""
        import pooch

        if (folder / self.name).exists():
            return self.checked(folder / self.name)
        pooch.get_logger().setLevel("WARNING")
        downloader = pooch.HTTPDownloader(timeout=15)
        try:
            pooch.retrieve(self.url, self.sha256, self.name, folder, downloader=downloader)
        except (OSError, ValueError) as error:
            cause = "it failed its checksum" if type(error) is ValueError else "the download failed"
            raise DataError(
                f"The real data are not on this computer, and {cause}. Fetch {self.url} on a "
                f"computer that is online, and save it as {folder / self.name}."
            ) from None
        return folder / self.name


def downloads_folder() -> Path:
    """SENSORYKIT_DATA, or the user's cache."""
    import pooch

    return Path(os.environ.get("SENSORYKIT_DATA") or pooch.os_cache("sensorykit")).expanduser()
