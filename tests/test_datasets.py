import hashlib
import runpy
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import numpy as np
import pytest

import sensorykit as sk
from sensorykit import datasets
from sensorykit.common.folders import DATA


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Serves the shipped cheese on loopback, in place of the real file."""
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=DATA)) as served:
        Thread(target=served.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{served.server_port}/simulated_cheese.csv"
        checksum = hashlib.sha256((DATA / "simulated_cheese.csv").read_bytes()).hexdigest()
        monkeypatch.setattr(datasets, "CHEESE_URL", url)
        monkeypatch.setattr(datasets, "CHEESE_SHA256", checksum)
        monkeypatch.setenv("SENSORYKIT_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served
        served.shutdown()


def stop(server):
    server.shutdown()
    server.server_close()


def test_the_cheese_is_downloaded_once(server):
    first = datasets.cheese()
    stop(server)
    assert np.array_equal(datasets.cheese().values, first.values)


def test_offline_it_says_how_to_supply_the_file(server, tmp_path):
    stop(server)
    with pytest.raises(sk.DataError, match="download failed") as caught:
        datasets.cheese()
    assert datasets.CHEESE_URL in str(caught.value) and str(tmp_path) in str(caught.value)


def test_another_file_is_never_taken_for_it(server, monkeypatch, tmp_path):
    monkeypatch.setattr(datasets, "CHEESE_SHA256", "0" * 64)
    for path in (None, DATA / "simulated_cheese.csv"):
        with pytest.raises(sk.DataError, match="checksum"):
            datasets.cheese(path)
    assert not list(tmp_path.iterdir())


def test_the_checksum_is_the_real_files(public):
    assert len(datasets.cheese(public / "cheese.csv").attributes) == 13


def test_the_shipped_cheese_comes_from_its_recipe():
    made = runpy.run_path(str(DATA / "make_simulated_cheese.py"))["make"]()
    assert np.allclose(sk.read(made).values, datasets.simulated_cheese().values)
