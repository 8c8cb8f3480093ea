import pytest

from sensorykit import DataError
from sensorykit.report import outputs


def test_one_file_that_cannot_be_written_leaves_the_others_as_they_were(tmp_path):
    report, blocked = tmp_path / "report.pdf", tmp_path / "file"
    report.write_bytes(b"old")
    blocked.touch()
    with pytest.raises(DataError, match="Cannot write"):
        outputs.put({report: b"new", blocked / "tables.xlsx": b"new"})
    assert report.read_bytes() == b"old"
    assert sorted(tmp_path.iterdir()) == [blocked, report]
