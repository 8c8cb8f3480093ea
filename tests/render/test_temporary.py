"""Typesetting leaves nothing behind."""

import errno
import signal
import tempfile

import pytest

from sensorykit import DataError
from sensorykit.render.writers import compiler, fonts


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def test_no_figure_is_ever_on_disk_and_a_stop_signal_tidies_up(folder, monkeypatch):
    def stopped(*_):
        assert {file.suffix for file in folder.glob("*/*")} == {".ttf"}
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(compiler, "_warn_of_boxes", stopped)
    with pytest.raises(SystemExit):
        compiler.as_pdf("Text", {"figure.svg": b"<svg/>"})
    assert not list(folder.iterdir()) and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_a_full_temporary_folder_gives_one_message(folder, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(fonts.shutil, "copyfile", full)
    with pytest.raises(DataError, match="temporary folder: No space left"):
        compiler.as_pdf("Text", {})
    assert not list(folder.iterdir())
