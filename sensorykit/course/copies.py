"""The learner's copy of the course."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from ..common.folders import DATA, NOTEBOOKS
from ..errors import DataError, require_choice
from ..report.outputs import put
from ..words import listing
from . import lessons as originals
from .lessons import FIRST_LESSON, OWN_STUDY, as_file
from .upgrades import upgraded

PRACTICE_FILES = (
    "yoghurt.csv",
    "biscuits.csv",
    "soups.csv",
    "coffees.csv",
    "lemonades.csv",
    "lemonade_ranks.csv",
    "shampoos.csv",
    "juices.csv",
    "colas.csv",
    "crisps.csv",
)
RECIPE_FILES = (
    "simulated_shelf_life.csv",
    "simulated_projects.csv",
    "simulated_wine.csv",
    "simulated_wine_liking.csv",
)


def practice_file(name: str = "yoghurt.csv") -> Path:
    """Give the path of one of the simulated files that the lessons, quizzes and recipes read.

    Parameters
    ----------
    name : str
        The file's name. A learner's folder has a copy of each.

    Returns
    -------
    Path
        The original, which is the same whatever the learner has done to their copy.

    See Also
    --------
    peek : Show the top of a file.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.read(sk.course.practice_file("soups.csv"), session="Day").attributes
    ('Salty', 'Thick')
    """
    return DATA / require_choice(name, PRACTICE_FILES + RECIPE_FILES, "practice file")


@dataclass(frozen=True)
class Copy:
    """What `write` did, by file name. Printed, it tells the learner so.

    Attributes
    ----------
    written, current, kept
        The files made now; those that were already as asked; and those that the learner has
        changed, or that come from an earlier release.
    upgraded, backups
        Those of the kept files that were amended for this release, and the copy of each as it was.
    """

    folder: Path
    solutions: bool
    written: tuple[str, ...]
    current: tuple[str, ...]
    kept: tuple[str, ...]
    upgraded: tuple[str, ...]
    backups: tuple[str, ...]

    def __str__(self) -> str:
        form = "with" if self.solutions else "without"
        lines = [f"The course is in {self.folder}, {form} solutions."]
        if self.written:
            lines.append(f"Files written: {len(self.written)}.")
        if self.current:
            lines.append(f"Files already up to date: {len(self.current)}.")
        if untouched := [name for name in self.kept if name not in self.upgraded]:
            lines.append(
                f"Kept as you left them: {listing(untouched)}. "
                "For a fresh copy of one, rename it and run this again."
            )
        if self.upgraded:
            lines.append(f"Upgraded to run today, with your work kept: {listing(self.upgraded)}.")
            lines.append(f"The originals are beside them: {listing(self.backups)}.")
        if beside := [name for name in self.written + self.current if "_solutions." in name]:
            lines.append(f"Their solutions are in {listing(beside)}.")
        lines.append(f"To begin, open {FIRST_LESSON} in JupyterLab.")
        return "\n".join(lines)

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))


def write(folder: str | Path, *, solutions: bool = False) -> Copy:
    """Write a learner's copy of the course: lessons, quizzes, recipes, glossary and practice files.

    Parameters
    ----------
    folder : str or Path
        Where the course goes. It is made if need be.
    solutions : bool
        Keep the worked solutions. Otherwise each exercise has a blank and its check.

    Returns
    -------
    Copy
        The names of the files that were `written`, already `current`, `kept` and `upgraded`.

    See Also
    --------
    launch : Open the copy in JupyterLab.
    write_slides : Write the teacher's decks.

    Notes
    -----
    A lesson that was edited, or merely run and saved, is kept, and its solutions then go into a
    file beside it. If one from an earlier release needs an upgrade, nothing is deleted from it, and
    the original is kept under a name that ends in ``_before_upgrade``.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.course.write("course")  # doctest: +SKIP
    """
    folder = make_folder(folder)
    files: dict[Path, bytes] = {}
    current: list[str] = []
    kept: list[str] = []

    def place(name: str, wanted: bytes, replaceable: bytes | None = None) -> bool:
        target = folder / name
        existing = _contents(target)
        if existing == wanted:
            current.append(name)
        elif existing is None or existing == replaceable:
            files[target] = wanted
        else:
            kept.append(name)
        return name not in kept

    for lesson in (*originals.lessons(), *originals.quizzes()):
        notebook = originals.without_claims(originals.load(lesson))
        solved, blank = as_file(notebook), as_file(originals.without_solutions(notebook))
        if not solutions:
            place(lesson.name, blank, solved)
        elif not place(lesson.name, solved, blank):
            place(f"{lesson.stem}_solutions.ipynb", solved)
    for recipe in originals.recipes():
        place(f"recipes/{recipe.name}", as_file(originals.without_claims(originals.load(recipe))))
    for name in RECIPE_FILES:
        place(f"recipes/{name}", practice_file(name).read_bytes())
    place("glossary.ipynb", as_file(originals.glossary()))
    for original in (NOTEBOOKS / OWN_STUDY, *map(practice_file, PRACTICE_FILES)):
        place(original.name, original.read_bytes())
    written = tuple(path.relative_to(folder).as_posix() for path in files)

    backups = {}
    for name in kept:
        saved = _contents(folder / name) or b""
        if amended := upgraded(name, saved):
            backup = _free_name_beside(folder / name)
            files |= {backup: saved, folder / name: amended}
            backups[name] = backup.name

    put(files, record=False)
    upgrades = tuple(backups), tuple(backups.values())
    return Copy(folder, solutions, written, tuple(current), tuple(kept), *upgrades)


def launch(folder: str | Path) -> None:
    """Open the course in JupyterLab, for this computer alone, until Ctrl-C or File → Shut Down.

    Parameters
    ----------
    folder : str or Path
        A learner's copy, from `write`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.course.launch("course")  # doctest: +SKIP
    """
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        argv=[
            "--ip=127.0.0.1",
            f"--ServerApp.root_dir={Path(folder).resolve()}",
            f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
    )


def make_folder(name: str | Path) -> Path:
    """The folder for a copy or for the decks, made if need be."""
    folder = Path(name)
    if folder.exists() and not folder.is_dir():
        raise DataError(f"{folder} is a file. Give a folder for the course.")
    if folder.resolve() == NOTEBOOKS.resolve():
        raise DataError(f"{folder} has the originals of the lessons. Choose another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DataError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    return folder


def _free_name_beside(path: Path) -> Path:
    endings = ("" if number == 1 else f"_{number}" for number in count(1))
    names = (path.with_stem(f"{path.stem}_before_upgrade{ending}") for ending in endings)
    return next(name for name in names if _contents(name) is None)


def _contents(path: Path) -> bytes | None:
    """None if nothing is there. Whatever is there and cannot be read matches no lesson."""
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return b"" if path.is_symlink() else None
    except OSError:
        return b""
