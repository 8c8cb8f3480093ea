"""Check that constraints.txt pins every package, to a version with a wheel for every platform.

Run it with uv on the PATH: python .ci/wheels.py
"""

import os
import subprocess
import sys
from itertools import product
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PLATFORMS = (
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
OLDEST_MACOS = "14.0"


def problem(platform: str, python: str) -> str:
    """With every version fixed and building forbidden, the resolver has nothing to fall back on."""
    resolved = subprocess.run(
        [
            *("uv", "pip", "compile", "pyproject.toml", "--no-header"),
            *("--group", "dev", "--group", "site"),
            *("--no-annotate", "--constraint", "constraints.txt", "--only-binary", ":all:"),
            *("--python-platform", platform, "--python-version", python),
        ],
        cwd=ROOT,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
        capture_output=True,
        text=True,
    )
    if resolved.returncode:
        return resolved.stderr
    pinned = (ROOT / "constraints.txt").read_text(encoding="utf-8").split()
    loose = sorted(set(resolved.stdout.split()) - set(pinned))
    return f"add to constraints.txt: {' '.join(loose)}" if loose else ""


if __name__ == "__main__":
    problems = {case: problem(*case) for case in product(PLATFORMS, PYTHONS)}
    for (platform, python), found in problems.items():
        print(f"{platform}, Python {python}: {found or 'wheels for all'}")
    sys.exit(any(problems.values()))
