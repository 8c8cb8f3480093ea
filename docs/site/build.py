"""Build the manual and the course as web pages: python3 run.py site -o FOLDER

The project's own files are copied into a temporary folder, in the same places so that their links
hold. The lessons are run there, and the gallery and the API reference are added for Sphinx.
"""

import argparse
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import contents
import gallery
import lessons
import reference
from sphinx.cmd.build import build_main

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
COPIED = ("CHANGELOG.md", "CONTRIBUTING.md", "CITATION.cff", "LICENSE")
COPIED_FOLDERS = ("docs", "data", "sensorykit", "benchmarks")
MARK = ".sensorykit-site"  # in a folder that holds an earlier build, and so may be built into


def stage(source: Path) -> None:
    """Fill a folder with the pages of the site."""
    for name in COPIED:
        shutil.copyfile(ROOT / name, source / name)
    for name in COPIED_FOLDERS:
        ignored = shutil.ignore_patterns("__pycache__", "site")
        shutil.copytree(ROOT / name, source / name, ignore=ignored)
    with ThreadPoolExecutor(os.cpu_count()) as workers:
        print("Running the lessons", flush=True)
        lessons.write(source / "notebooks", workers)
        print("Making the gallery", flush=True)
        gallery.write(source, workers)
    reference.write(source)
    contents.write(source, (ROOT / "README.md").read_text(encoding="utf-8"))


def build(folder: Path) -> None:
    """Build the site into a new folder, or over an earlier build. A warning is an error."""
    if folder.is_file() or (any(folder.glob("*")) and not (folder / MARK).exists()):
        sys.exit(f"{folder} is in use. Give a new or an empty folder.")
    with TemporaryDirectory() as scratch:
        source, pages = Path(scratch, "source"), Path(scratch, "pages")
        source.mkdir()
        # The gallery's assessors get codes from a key of their own, and no lab's wording is used.
        os.environ["SENSORYKIT_SETTINGS"] = str(Path(scratch, "settings"))
        os.environ["SENSORYKIT_DATA"] = str(Path(scratch, "no real data"))
        stage(source)
        print("Writing the pages", flush=True)
        options = ["--fail-on-warning", "--quiet", "--conf-dir", str(HERE)]
        if build_main([*options, "--doctree-dir", f"{scratch}/trees", str(source), str(pages)]):
            sys.exit("The site was not built, for the reasons above.")
        (pages / MARK).touch()
        shutil.copytree(pages, folder, dirs_exist_ok=True)
    print(f"Open {folder / 'index.html'} in a browser.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("run.py site", description=__doc__.partition(":")[0])
    parser.add_argument("-o", "--output", type=Path, default=Path("site"), help="the folder")
    build(parser.parse_args().output)
