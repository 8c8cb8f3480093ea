"""Studies to learn on. `data/README.md` says where each comes from, or how it was simulated."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

from .common.downloads import Download, downloads_folder
from .common.folders import DATA
from .errors import DataError, require_choice
from .messages import message
from .ranking import Pairs
from .reading import read
from .study import Discrimination, Paired, Profile, Study
from .study.notes import Note


@dataclass(frozen=True)
class _Real:
    """A real study: its file, whom to credit, and the options with which it is read."""

    file: Download
    credit: str
    options: Mapping[str, Any] = field(default_factory=dict)


_GITHUB = "https://raw.githubusercontent.com"
_R_OPUS = f"{_GITHUB}/jlahne/r-opus-v2/e9466a75b5bfb3903ea2ff73a3367447ee65b7ba/data"
_WINE_CREDIT = "Jacob Lahne & Hildegarde Heymann, The R Opus v2 (MIT)"
_REAL = {
    "cheese": _Real(
        Download(
            "cheese.csv",
            f"{_GITHUB}/jlgrossmann/scaling-correction-benchmark/"
            "f23f488f45e9f15342049b1f517dbece5634b4d2/cheese.csv",
            "87046609b1d708c2174bbf8a6c8a1da1a29cafbba23f5508e183683557db3753",
        ),
        "Romano et al. (2008)",
    ),
    "wine": _Real(
        Download(
            "wine_profile.csv",
            f"{_R_OPUS}/torriDAFinal.csv",
            "1ca1e7cc3dedc887009d488c32e907e8c227bb1fb3e6659d2100919619b935e2",
        ),
        _WINE_CREDIT,
    ),
    "wine_liking": _Real(
        Download(
            "wine_liking.csv",
            f"{_R_OPUS}/torriconsFinal.csv",
            "e86d0ff656eebba5021b11d62dc6d5eeb350e7316a9afbffb00f14c0d90dd954",
        ),
        _WINE_CREDIT,
        {
            "columns_are": "{product}",
            "ignore": ["Wine Frequency", "IT frequency", "Gender", "Age"],
            "liking": "Liking",
        },
    ),
    "tone_mapping": _Real(
        Download(
            "tone_mapping_pairs.csv",
            f"{_GITHUB}/mantiuk/pwcmp/"
            "07876b296a22b8e5fc25bef320f8cb26dc752b11/examples/ex3_tmo_cmp_data.csv",
            "8fdd56efc71e5bbe85bc21c88089b9c9c4ee33c63c635eca25323db300260996",
        ),
        "M. Perez-Ortiz & R. K. Mantiuk (2017), pwcmp (MIT)",
        {"kind": "pairs"},
    ),
}
# The studies that have a stand-in, each with the files that it needs to be real. The two wine
# studies are analysed together, so one is never real while the other is simulated.
_WINES = ("wine", "wine_liking")
_NEEDS = {"wine": _WINES, "wine_liking": _WINES, "tone_mapping": ("tone_mapping",)}


def skin_cream() -> Paired:
    """Load a simulated stand-in for the skin creams of Linander et al. (2019).

    Returns
    -------
    Paired
        25 assessors compare 8 products with a control, in 2 sessions and on 8 attributes.

    Notes
    -----
    Each product was chosen as often as in the paper's Table 2. Who chose it is simulated, so
    results of the mixed model resemble the paper's, but are not the paper's.

    Examples
    --------
    >>> import sensorykit as sk
    >>> len(sk.datasets.skin_cream().products)
    8
    """
    return cast(Paired, read(DATA / "skin_cream.toml"))


def appendix_a() -> Paired:
    """Load the simulated study of Linander et al. (2019), Appendix A.

    Returns
    -------
    Paired
        25 assessors, 8 products and 2 sessions. The 400 choices are tosses of a fair coin.

    Examples
    --------
    >>> import sensorykit as sk
    >>> len(sk.datasets.appendix_a().assessors)
    25
    """
    return cast(Paired, read(DATA / "appendix_a.toml"))


def simulated_cheese() -> Profile:
    """Load a simulated descriptive analysis of cheeses.

    Returns
    -------
    Profile
        12 assessors score 14 products on 12 attributes, in 2 replicates.

    See Also
    --------
    cheese : The real study whose design it follows.

    Examples
    --------
    >>> import sensorykit as sk
    >>> len(sk.datasets.simulated_cheese().products)
    14
    """
    return cast(Profile, read(DATA / "simulated_cheese.toml"))


def hunter_triangle() -> Discrimination:
    """Load the real counts of a replicated triangle test, Hunter's third experiment.

    Returns
    -------
    Discrimination
        The correct answers of 23 assessors in 12 trials each.

    Examples
    --------
    >>> import sensorykit as sk
    >>> len(sk.datasets.hunter_triangle().assessors)
    23
    """
    return cast(Discrimination, read(DATA / "hunter_triangle.toml"))


def cheese(path: str | Path | None = None) -> Profile:
    """Load the real cheeses of Romano et al. (2008), which Großmann et al. (2023) analyse.

    Parameters
    ----------
    path : str or Path, optional
        Your own copy of the file, whose checksum must match. By default it is downloaded once, to
        the folder that the environment variable SENSORYKIT_DATA names, or else to your cache.

    Returns
    -------
    Profile
        12 assessors score 14 products on 13 attributes, in 2 replicates.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.cheese()  # doctest: +SKIP
    """
    return cast(Profile, _load("cheese", path))


def wine(path: str | Path | None = None) -> Profile:
    """Load a real descriptive analysis of red wines.

    Parameters
    ----------
    path : str or Path, optional
        Your own copy of the file. By default it is downloaded once, as for `cheese`.

    Returns
    -------
    Profile
        14 assessors score 8 wines on 20 attributes, in 3 replicates.

    References
    ----------
    Jacob Lahne and Hildegarde Heymann, The R Opus v2, github.com/jlahne/r-opus-v2. MIT licence.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.wine()  # doctest: +SKIP
    """
    return cast(Profile, _load("wine", path))


def wine_liking(path: str | Path | None = None) -> Profile:
    """Load a real consumer test of the same wines as `wine`.

    Parameters
    ----------
    path : str or Path, optional
        Your own copy of the file. By default it is downloaded once, as for `cheese`.

    Returns
    -------
    Profile
        106 consumers give each of 8 wines one score, "Liking", from 1 to 9.

    References
    ----------
    Jacob Lahne and Hildegarde Heymann, The R Opus v2, github.com/jlahne/r-opus-v2. MIT licence.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.wine_liking()  # doctest: +SKIP
    """
    return cast(Profile, _load("wine_liking", path))


def tone_mapping(path: str | Path | None = None) -> Pairs:
    """Load real paired comparisons of methods that adapt a video's brightness to a screen.

    Parameters
    ----------
    path : str or Path, optional
        Your own copy of the file. By default it is downloaded once, as for `cheese`.

    Returns
    -------
    Pairs
        18 observers compare pairs of 7 methods, unequally often. The one attribute is "Choice".

    References
    ----------
    Perez-Ortiz and Mantiuk (2017), A practical guide and software for analysing pairwise
    comparison experiments, arXiv:1712.03686, and github.com/mantiuk/pwcmp. MIT licence.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.tone_mapping()  # doctest: +SKIP
    """
    return cast(Pairs, _load("tone_mapping", path))


def real_or_simulated(name: str, *, download: bool = False, quiet: bool = False) -> Study:
    """Load a real study if it is on this computer, and otherwise a simulated stand-in.

    Parameters
    ----------
    name : {"wine", "wine_liking", "tone_mapping"}
        The study. The two wine studies are either both real or both simulated.
    download : bool
        Try to download the real study. By default the network is never used.
    quiet : bool
        Do not print whether the data are real or simulated.

    Returns
    -------
    Study
        Its notes say which it is, and so does its report. A stand-in has the same numbers of
        assessors and products as the real study, but other names and other results.

    See Also
    --------
    fetch : Download the real studies in advance.

    Examples
    --------
    >>> import sensorykit as sk
    >>> len(sk.datasets.real_or_simulated("wine", quiet=True).products)
    8
    """
    files = [_REAL[needed].file for needed in _NEEDS[require_choice(name, _NEEDS, "study")]]
    folder = downloads_folder()
    advice = "To get the real ones, run sk.datasets.fetch() while you are online."
    try:
        for file in files if download else []:
            file.fetched(folder)
    except DataError as problem:
        advice = str(problem)
    if all(file.is_at(folder / file.name) for file in files):
        study = _load(name, None)
        said = str(study.notes[0])
    else:
        kind = _REAL[name].options.get("kind")
        study = read(DATA / f"simulated_{name}.csv", kind=kind, simulated=True)
        said = f"These data are simulated. {advice}"
    if not quiet:
        print(said)
    return study


def fetch(folder: str | Path | None = None) -> tuple[Path, ...]:
    """Download `wine`, `wine_liking` and `tone_mapping`, so that they can be used offline.

    Parameters
    ----------
    folder : str or Path, optional
        By default, the folder in which this computer looks for them. Another computer finds them
        in any folder that its environment variable SENSORYKIT_DATA names.

    Returns
    -------
    tuple of Path
        The three files, and a text file with their credits. A file that is there is kept.

    Examples
    --------
    >>> import sensorykit as sk
    >>> files = sk.datasets.fetch("real_data")  # doctest: +SKIP
    """
    folder = downloads_folder() if folder is None else Path(folder).expanduser()
    studies = [_REAL[name] for name in _NEEDS]
    files = [study.file.fetched(folder) for study in studies]
    sources = folder / "sensorykit-credits.txt"
    if not sources.exists():
        lines = [f"{study.file.name}: {study.credit}\n{study.file.url}\n" for study in studies]
        sources.write_text("\n".join(lines), encoding="utf-8")
    return (*files, sources)


def _load(name: str, path: str | Path | None) -> Study:
    real = _REAL[name]
    file = real.file.fetched(downloads_folder()) if path is None else real.file.checked(Path(path))
    study = read(file, **real.options)
    credit = message("These are real data. Source: {source}.", source=real.credit)
    return replace(study, reading_notes=(Note(credit, for_client=True), *study.reading_notes))
