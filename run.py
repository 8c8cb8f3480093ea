"""Install sensorykit into this folder, the first time, and run it.

    python3 run.py report FILE -o report.pdf    make a report; any sensorykit command works so
    python3 run.py course --open                open the course
    python3 run.py test                         run the tests
    python3 run.py site -o FOLDER               build the manual and the course as web pages
    python3 run.py catalogues                   list new messages in templates/languages
    python3 run.py usb FOLDER                   build a classroom folder for Windows

On Windows, type py for python3. Everything goes into .venv, in the versions of constraints.txt.
"""

import os
import subprocess
import sys
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# A system's Python may refuse to install for itself, but not into a folder.
INSTALLER = VENV / "installer"
UV = INSTALLER / "bin" / ("uv.exe" if os.name == "nt" else "uv")
REQUIREMENTS = ("pyproject.toml", "constraints.txt")
PINNED = ["--constraint", "constraints.txt", "--only-binary", ":all:"]


def install(*extras: str) -> None:
    """Bring .venv up to date. When it already is, this is instant and needs no network."""
    wanted = [str(ROOT).encode(), *((ROOT / name).read_bytes() for name in REQUIREMENTS)]
    stamp = VENV / f"installed-{zlib.crc32(b''.join(wanted)):x}{''.join(extras)}"
    if stamp.exists():
        return
    print("Installing sensorykit. This takes a minute or two, once.", flush=True)
    steps: list[list] = []
    if not UV.exists():
        steps.append([sys.executable, "-m", "pip", "install", "--target", INSTALLER, *PINNED, "uv"])
    if not PYTHON.exists():
        steps.append([UV, "venv", "--allow-existing", "--python", ">=3.11,<3.15", VENV])
    steps.append([UV, "pip", "install", "--python", PYTHON, *PINNED, "--editable", ".", *extras])
    for step in steps:
        if subprocess.call([*step, "--quiet"], cwd=ROOT):
            sys.exit("The installation failed, for the reason above. It needs pip and a network.")
    stamp.touch()


def main(command: str = "--help", *arguments: str) -> int:
    if command == "test":
        install("--group", "dev")
        program = ["-m", "pytest", "-n", "2"]
    elif command == "usb":
        install("--group", "site", "py-rattler", "uv")
        program = [str(ROOT / "make_usb.py")]
    elif command == "site":
        install("--group", "site")
        program = [str(ROOT / "docs" / "site" / "build.py")]
    elif command == "catalogues":
        install()
        program = [str(ROOT / "make_catalogues.py")]
    else:
        install()
        program = ["-m", "sensorykit", command]
    path = {"PATH": f"{PYTHON.parent}{os.pathsep}{os.environ['PATH']}"}
    running = subprocess.Popen([PYTHON, *program, *arguments], env={**os.environ, **path})
    while True:
        try:
            return running.wait()
        except KeyboardInterrupt:  # the program has heard it too, and may want to tidy up
            continue


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
