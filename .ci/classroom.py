"""A short check of a classroom folder on Windows. Run it with that folder's own Python:

    FOLDER\\python\\python.exe .ci\\classroom.py

It makes a report, plans a tasting, runs a lesson, and starts the course as a learner would.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import requests

FOLDER = Path(sys.executable).parents[1]
PATIENCE = 300  # seconds


def sensorykit(*arguments: str | Path) -> None:
    command = [sys.executable, "-m", "sensorykit", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and "Warning" not in done.stderr, done.stdout + done.stderr


def make_a_report(work: Path) -> None:
    report, tables = work / "März report.pdf", work / "März tables.xlsx"
    data = FOLDER / "course" / "yoghurt.csv"
    sensorykit(
        "report", data, "--missing", "99", "-o", report, "--language", "fr", "--tables", tables
    )
    assert report.read_bytes().startswith(b"%PDF") and tables.read_bytes().startswith(b"PK")


def plan_a_tasting(work: Path) -> None:
    products = ["--product", "Süß", "--product", "Oat"]
    sensorykit("plan", "-o", work / "tasting", *products, "--kind", "tetrad", "--assessors", "6")
    assert (work / "tasting" / "ballots.pdf").read_bytes().startswith(b"%PDF")


def run_a_lesson(work: Path) -> None:
    sensorykit("report", FOLDER / "course" / "02_dprime.ipynb", "-o", work / "lesson.html")
    assert "76.0% of the time" in (work / "lesson.html").read_text(encoding="utf-8")


def start_the_course(work: Path) -> None:
    no_browser = f'"{Path(sys.executable).as_posix()}" -c pass %s'
    started = psutil.Popen(
        ["cmd", "/c", FOLDER / "Start the course.bat"],
        env=os.environ | {"LOCALAPPDATA": str(work), "BROWSER": no_browser},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        deadline = time.monotonic() + PATIENCE
        while not (found := list(work.rglob("jpserver-*.json"))):
            assert started.poll() is None and time.monotonic() < deadline, "It did not start."
            time.sleep(1)
        time.sleep(1)
        server = json.loads(found[0].read_text(encoding="utf-8"))
        assert server["hostname"] == "127.0.0.1" and len(server["token"]) >= 32

        web = requests.Session()
        web.trust_env = False  # a company's proxy has no business here
        api = f"{server['url']}api"
        assert web.get(f"{api}/contents").status_code == 403
        web.headers["Authorization"] = f"token {server['token']}"
        assert "00_start_here.ipynb" in web.get(f"{api}/contents").text
        assert "jupyterlab-manager" in web.get(f"{server['url']}lab").text  # the widgets
        assert "panel_pdf" in web.get(f"{api}/nbconvert").json()
        assert web.post(f"{api}/kernels").status_code == 201
        web.post(f"{api}/shutdown")
        started.wait(PATIENCE)
    finally:
        if started.poll() is None:
            for process in [*started.children(recursive=True), started]:
                process.kill()


if __name__ == "__main__":
    with TemporaryDirectory(prefix="sensory kit ", ignore_cleanup_errors=True) as work:
        for step in (make_a_report, plan_a_tasting, run_a_lesson, start_the_course):
            step(Path(work))
            print(f"{step.__name__.replace('_', ' ')}: it works", flush=True)
