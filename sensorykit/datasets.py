"""Studies to learn on. `data/README.md` says how each shipped one was made."""

from pathlib import Path
from typing import cast

from .common.folders import DATA
from .errors import DataError
from .reading import read
from .study import Discrimination, Paired, Profile

CHEESE_URL = (
    "https://raw.githubusercontent.com/jlgrossmann/scaling-correction-benchmark/"
    "f23f488f45e9f15342049b1f517dbece5634b4d2/cheese.csv"
)
CHEESE_SHA256 = "87046609b1d708c2174bbf8a6c8a1da1a29cafbba23f5508e183683557db3753"


def skin_cream() -> Paired:
    """A simulated stand-in for the study of Linander et al., with the counts of their Table 2."""
    return cast(Paired, read(DATA / "skin_cream.toml"))


def appendix_a() -> Paired:
    """The simulated study of Linander et al., Appendix A: 400 tosses of a fair coin."""
    return cast(Paired, read(DATA / "appendix_a.toml"))


def simulated_cheese() -> Profile:
    """A simulated profile of 14 cheeses by 12 assessors in 2 replicates."""
    return cast(Profile, read(DATA / "simulated_cheese.toml"))


def hunter_triangle() -> Discrimination:
    """Real counts: 23 assessors in 12 triangle tests each, from Hunter's third experiment."""
    return cast(Discrimination, read(DATA / "hunter_triangle.toml"))


def cheese(path: str | Path | None = None) -> Profile:
    """The real cheese profile of Romano et al. (2008), which Großmann et al. analyse.

    It is downloaded once into the user's cache, or into the folder that the environment variable
    SENSORYKIT_DATA names. Give `path` to use your own copy. Either way its checksum must match.
    """
    import pooch

    if path is not None:
        if not Path(path).is_file():
            raise DataError(f"There is no file {path}. The cheese data are at {CHEESE_URL}.")
        if pooch.file_hash(str(path)) != CHEESE_SHA256:
            raise DataError(
                f"{path} is not the published cheese file: its checksum differs. Download it "
                f"again from {CHEESE_URL} without saving it from a spreadsheet, or use sk.read."
            )
        return cast(Profile, read(path))

    pooch.get_logger().setLevel("WARNING")
    store = pooch.create(
        path=pooch.os_cache("sensorykit"),
        env="SENSORYKIT_DATA",
        base_url="",
        registry={"cheese.csv": CHEESE_SHA256},
        urls={"cheese.csv": CHEESE_URL},
    )
    try:
        found = store.fetch("cheese.csv", downloader=pooch.HTTPDownloader(timeout=15))
    except (OSError, ValueError) as error:
        cause = "it failed its checksum" if type(error) is ValueError else "the download failed"
        raise DataError(
            f"The real cheese data are not on this computer, and {cause}. Fetch {CHEESE_URL} on "
            "a computer that is online, then pass its path, as in "
            f"sk.datasets.cheese('cheese.csv'), or put it in the folder {store.abspath}."
        ) from None
    return cast(Profile, read(found))
