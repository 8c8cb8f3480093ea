import hashlib
import runpy
import shutil
from dataclasses import replace
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import numpy as np
import pandas as pd
import pytest

import sensorykit as sk
from sensorykit import datasets
from sensorykit.common.folders import DATA, NOTEBOOKS

PUBLISHED = dict(datasets._REAL)
WITH_STAND_INS = ["wine", "wine_liking", "tone_mapping"]


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv("SENSORYKIT_DATA", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(autouse=True)
def server(monkeypatch, cache):
    """Serves the simulated files on loopback, in place of the real ones, and lists the requests."""

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=DATA)

        def log_request(self, *_):
            served.requests.append(self.path)

    with HTTPServer(("127.0.0.1", 0), Handler) as served:
        served.requests = []
        Thread(target=served.serve_forever, args=[0.01], daemon=True).start()
        for name, real in PUBLISHED.items():
            url = f"http://127.0.0.1:{served.server_port}/simulated_{name}.csv"
            checksum = hashlib.sha256((DATA / f"simulated_{name}.csv").read_bytes()).hexdigest()
            file = replace(real.file, url=url, sha256=checksum)
            options = {"kind": real.options.get("kind")}
            monkeypatch.setitem(datasets._REAL, name, replace(real, file=file, options=options))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served
        served.shutdown()


def stop(server):
    server.shutdown()
    server.server_close()


def is_simulated(study):
    return "These data are simulated." in study.client_notes


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_study_is_downloaded_once_and_carries_its_credit(server, name):
    first, second = getattr(datasets, name)(), getattr(datasets, name)()
    assert server.requests == [f"/simulated_{name}.csv"]
    assert np.array_equal(first.values, second.values)
    assert PUBLISHED[name].credit in second.anonymised().client_notes[0]


def test_offline_it_says_how_to_supply_the_file(server, cache):
    stop(server)
    with pytest.raises(sk.DataError, match="download failed") as caught:
        datasets.wine()
    assert datasets._REAL["wine"].file.url in str(caught.value)
    assert str(cache / "wine_profile.csv") in str(caught.value)


def test_another_file_is_never_taken_for_it(monkeypatch, cache):
    real = datasets._REAL["cheese"]
    other = replace(real, file=replace(real.file, sha256="0" * 64))
    monkeypatch.setitem(datasets._REAL, "cheese", other)
    for path in (None, DATA / "simulated_cheese.csv"):
        with pytest.raises(sk.DataError, match="checksum"):
            datasets.cheese(path)
    assert not list(cache.iterdir())


def test_a_users_file_of_the_same_name_is_neither_used_nor_overwritten(cache):
    cache.mkdir()
    (cache / "wine_liking.csv").write_text("mine", encoding="utf-8")
    with pytest.raises(sk.DataError, match="checksum"):
        datasets.fetch()
    assert is_simulated(datasets.real_or_simulated("wine_liking", download=True))
    assert (cache / "wine_liking.csv").read_text(encoding="utf-8") == "mine"


@pytest.mark.parametrize("name", WITH_STAND_INS)
def test_by_default_a_stand_in_is_used_and_says_so(server, name, capsys):
    assert is_simulated(datasets.real_or_simulated(name))
    assert "simulated" in capsys.readouterr().out
    assert server.requests == []


def test_a_download_is_tried_only_when_asked_for(server, capsys):
    assert not is_simulated(datasets.real_or_simulated("wine", download=True))
    assert "Heymann" in capsys.readouterr().out
    stop(server)
    assert not is_simulated(datasets.real_or_simulated("wine_liking", quiet=True))
    assert capsys.readouterr().out == ""
    assert is_simulated(datasets.real_or_simulated("tone_mapping", download=True))
    assert "the download failed" in capsys.readouterr().out


def test_a_real_profile_is_never_paired_with_simulated_liking():
    datasets.wine()
    assert is_simulated(datasets.real_or_simulated("wine"))


def test_a_fetched_folder_serves_another_computer_offline(server, tmp_path, monkeypatch):
    *files, sources = datasets.fetch(tmp_path / "stick")
    stop(server)
    assert datasets.fetch(tmp_path / "stick") == (*files, sources)
    assert len(files) == 3 and all(file.name in sources.read_text("utf-8") for file in files)
    monkeypatch.setenv("SENSORYKIT_DATA", str(tmp_path / "stick"))
    assert not any(is_simulated(datasets.real_or_simulated(name)) for name in WITH_STAND_INS)


@pytest.mark.parametrize(
    ("name", "design"),
    [
        ("cheese", (12, 14, 13)),
        ("wine", (14, 8, 20)),
        ("wine_liking", (106, 8, 1)),
        ("tone_mapping", (18, 7, 1)),
    ],
)
def test_the_checksums_and_options_fit_the_real_files(public, cache, monkeypatch, name, design):
    real = PUBLISHED[name]
    on_loopback = replace(real.file, url=datasets._REAL[name].file.url)
    monkeypatch.setitem(datasets._REAL, name, replace(real, file=on_loopback))
    study = getattr(datasets, name)(public / real.file.name)
    assert (len(study.assessors), len(study.products), len(study.attributes)) == design
    if name in WITH_STAND_INS:
        stand_in = datasets.real_or_simulated(name)
        assert (len(stand_in.assessors), len(stand_in.products)) == design[:2]
        assert stand_in.kind == study.kind
    if name == "wine_liking":
        assert study.liking == stand_in.liking == "Liking"
        means = pd.read_csv(public / real.file.name)[list(study.products)].mean()
        assert np.allclose(sk.profile.mean_table(study)["Liking"], means)
    cache.mkdir()
    shutil.copy(public / real.file.name, cache)
    assert np.array_equal(getattr(datasets, name)().values, study.values)


def test_the_shipped_cheese_is_what_its_script_makes():
    made = runpy.run_path(str(DATA / "make_simulated_cheese.py"))["make"]()
    assert np.allclose(sk.read(made).values, datasets.simulated_cheese().values)


def test_the_files_of_the_recipes_are_what_their_script_makes():
    for name, made in runpy.run_path(str(DATA / "make_recipe_files.py"))["make"]().items():
        assert (DATA / name).read_text("utf-8") == made


@pytest.mark.parametrize(("quiz", "number"), [("descriptive", 6), ("consumer", 6), ("consumer", 7)])
def test_a_quiz_has_the_same_answer_on_real_and_simulated_data(public, monkeypatch, quiz, number):
    exercise = runpy.run_path(str(NOTEBOOKS / "answers" / f"quiz_{quiz}.py"))[f"exercise_{number}"]
    simulated = exercise().right
    monkeypatch.setattr(datasets, "_REAL", PUBLISHED)
    monkeypatch.setattr(
        datasets,
        "real_or_simulated",
        lambda name, quiet: getattr(datasets, name)(public / PUBLISHED[name].file.name),
    )
    assert exercise().right == simulated
