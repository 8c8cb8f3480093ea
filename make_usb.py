"""Build a folder that runs the course on Windows by a double click: python3 run.py usb FOLDER

It can be built on any system. It holds conda-forge's Python for Windows, the wheels that
constraints.txt names, a learner's copy of the course, the manual as web pages, three real data sets
and a start file.
"""

import asyncio
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import rattler
from uv import find_uv_bin

from sensorykit import DataError, course, datasets

ROOT = Path(__file__).resolve().parent
PYTHON = "3.11"  # the one version that .ci/wine can try

# Nothing on the laptop may stand in for what is in the folder, or change how JupyterLab is locked.
# Jupyter's own files go to the laptop, as a stick cannot keep them private.
START = r"""@echo off
title sensorykit course
setlocal
pushd "%~dp0"
set "PATH=%CD%\python;%CD%\python\Library\bin;%PATH%"
set PYTHONHOME=
set PYTHONPATH=
set PYTHONNOUSERSITE=1
set JUPYTER_PATH=
set JUPYTER_TOKEN=
set "JUPYTER_CONFIG_DIR=%LOCALAPPDATA%\sensorykit\jupyter"
set "JUPYTER_DATA_DIR=%LOCALAPPDATA%\sensorykit\jupyter"
set "SENSORYKIT_DATA=%CD%\real data"
echo The course will open in your browser. Leave this window open while you work.
python\python.exe -m sensorykit course course --open
if errorlevel 1 pause
"""


async def install_python(folder: Path) -> None:
    windows = rattler.Platform("win-64")
    packages = await rattler.solve(
        ["conda-forge"], [f"python={PYTHON}"], platforms=[windows, rattler.Platform("noarch")]
    )
    await rattler.install(packages, folder, platform=windows)


def uv(*arguments: str | Path) -> None:
    subprocess.run([find_uv_bin(), "--quiet", *arguments], cwd=ROOT, check=True)


def build(folder: Path) -> None:
    python = folder / "python"
    packages = python / "Lib" / "site-packages"

    print("Fetching Python for Windows", flush=True)
    asyncio.run(install_python(python))

    print("Installing the packages", flush=True)
    with TemporaryDirectory() as built:
        uv("build", "--wheel", "--out-dir", built)
        uv(
            *("pip", "install", *Path(built).glob("*.whl"), "--target", packages),
            *("--constraint", "constraints.txt", "--only-binary", ":all:", "--no-compile-bytecode"),
            *("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON),
            *("--link-mode", "copy"),
        )
    for name in ("etc", "share"):  # Jupyter looks for these beside python.exe
        shutil.copytree(packages / name, python / name, dirs_exist_ok=True)
    # Only a programmer needs these, and some hold the paths of this computer.
    for name in ("etc", "share", "bin"):
        shutil.rmtree(packages / name)
    for name in ("conda-meta", "Library/lib", "Library/include"):
        shutil.rmtree(python / name)
    for pattern in ("*.pdb", "c_rehash.pl", "direct_url.json"):
        for file in python.rglob(pattern):
            file.unlink()

    # By hash, since a stick changes the files' times.
    print("Compiling, so that it starts quickly", flush=True)
    uv(
        *("run", "--no-project", "--python", PYTHON, "python", "-m", "compileall", "-qq", "-f"),
        *("-j", "0", "--invalidation-mode", "checked-hash", "-s", folder, "-x", r"\Wtests?\W"),
        python / "Lib",
    )

    course.write(folder / "course")
    site = [sys.executable, ROOT / "docs" / "site" / "build.py", "-o", folder / "manual"]
    subprocess.run(site, check=True)
    (folder / "real data").mkdir()
    try:
        for file in datasets.fetch():
            shutil.copy(file, folder / "real data")
    except DataError as error:
        print(f"The folder lacks the real data, so the course will use simulated data. {error}")
    (folder / "Start the course.bat").write_text(START, encoding="ascii", newline="\r\n")


def main(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        sys.exit(f"{folder} is in use. Give a new or an empty folder.")
    try:
        build(folder)
    except BaseException:
        for part in ("python", "course", "manual", "real data"):  # so that it can be tried again
            shutil.rmtree(folder / part, ignore_errors=True)
        raise
    print(f'Copy {folder} to each stick or laptop, and double-click "Start the course".')


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
