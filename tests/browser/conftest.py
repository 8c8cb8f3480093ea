"""One JupyterLab on loopback and one headless Chromium, shared by the browser tests."""

import io
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import nbformat
import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout, expect, sync_playwright
from pypdf import PdfReader

PATIENCE = 60  # seconds; a limit for a hung test, and no measure of speed
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
CONFIG = {
    "ServerApp": {
        "ip": "127.0.0.1",
        "allow_root": True,
        "terminals_enabled": False,
        "tornado_settings": {"page_config_data": {"buildCheck": False, "buildAvailable": False}},
        "jpserver_extensions": {"jupyter_lsp": False},
    },
    "LabApp": {
        "open_browser": False,
        "news_url": None,
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "extension_manager": "readonly",
    },
}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "extensionmanager-extension/plugin": {"enabled": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}
FOLDERS = (
    "JUPYTER_CONFIG_DIR",
    "JUPYTER_DATA_DIR",
    "JUPYTER_RUNTIME_DIR",
    "JUPYTERLAB_SETTINGS_DIR",
    "JUPYTERLAB_WORKSPACES_DIR",
    "IPYTHONDIR",
    "TMPDIR",
)


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")


@contextmanager
def jupyterlab(home, notebooks):
    """Serve `notebooks` with every setting kept under `home`; yield the address and the token."""
    for name in FOLDERS:
        (home / name).mkdir()
    write_json(home / "JUPYTER_CONFIG_DIR" / "jupyter_server_config.json", CONFIG)
    write_json(home / "JUPYTER_CONFIG_DIR" / "jupyter_lab_config.json", CONFIG)
    for name, content in SETTINGS.items():
        folder = home / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab"
        write_json(folder / f"{name}.jupyterlab-settings", content)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    token, log = secrets.token_hex(), home / "server.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", f"--port={port}", "--port-retries=0"],
            cwd=notebooks,
            env=os.environ
            | {name: str(home / name) for name in FOLDERS}
            | {"JUPYTER_TOKEN": token},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while "is running at" not in (said := log.read_text("utf-8", "replace")):
            assert server.poll() is None and time.monotonic() < deadline, said
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}", token
    finally:
        server.terminate()
        server.wait(PATIENCE)


class Lab:
    """A JupyterLab page, worked through its menus as a user would."""

    def __init__(self, page, address, token, home):
        self.page, self.address, self.token = page, address, token
        self.notebooks, self.temporary = home / "notebooks", home / "TMPDIR"
        self.requests = []
        page.context.on("request", lambda request: self.requests.append(request.url))

    def run(self, name, cells):
        """Write a notebook, open it and run every cell."""
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.notebooks / name)
        workspace = name.partition(".")[0]  # of its own, so that no earlier notebook is open
        self.page.goto(f"{self.address}/lab/workspaces/{workspace}/tree/{name}?token={self.token}")
        expect(self.page.get_by_text("(ipykernel) | Idle")).to_be_visible()
        self.menu("Run", "Run All Cells")
        last = sum(cell.cell_type == "code" for cell in cells)
        expect(self.page.locator(".jp-InputPrompt", has_text=f"[{last}]")).to_be_visible()
        assert self.page.locator(".jp-OutputArea", has_text="Traceback").all_inner_texts() == []

    def menu(self, title, *items):
        """Choose an item. The export formats can arrive after the menu is drawn, so reopen it."""
        deadline = time.monotonic() + PATIENCE
        while True:
            self.page.locator(".lm-MenuBar-itemLabel", has_text=re.compile(f"^{title}$")).click()
            for item in items[:-1]:
                self.page.locator(".lm-Menu").get_by_text(item, exact=True).click()
            last = self.page.locator(".lm-Menu").get_by_text(items[-1], exact=True)
            with suppress(PlaywrightTimeout):
                last.wait_for(timeout=2000)
                break
            assert time.monotonic() < deadline, f"The menu has no {items[-1]}."
            for _ in items:
                self.page.keyboard.press("Escape")
        last.click()

    def download(self, action):
        """The name and bytes of the file that `action` makes the browser save."""
        saved = []

        def watch(page):
            page.once("download", lambda download: saved.append(download))

        watch(self.page)
        self.page.context.on("page", watch)  # an export opens in a new tab
        action()
        deadline = time.monotonic() + PATIENCE
        while not saved:
            assert time.monotonic() < deadline, "Nothing was downloaded."
            self.page.wait_for_timeout(100)
        self.page.context.remove_listener("page", watch)
        return saved[0].suggested_filename, saved[0].path().read_bytes()


@pytest.fixture(scope="session")
def text_of():
    """The words of a PDF."""

    def words(pdf):
        pages = PdfReader(io.BytesIO(pdf)).pages
        return " ".join(" ".join(page.extract_text() for page in pages).split())

    return words


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    chromium = shutil.which("chromium")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs chromium on PATH")
    home = tmp_path_factory.mktemp("lab")
    (home / "notebooks").mkdir()
    expect.set_options(timeout=1000 * PATIENCE)
    with jupyterlab(home, home / "notebooks") as (address, token), sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_context(viewport={"width": 1280, "height": 1900}).new_page()
        page.set_default_timeout(1000 * PATIENCE)
        yield Lab(page, address, token, home)
        browser.close()
