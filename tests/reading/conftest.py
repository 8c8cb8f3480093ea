import csv
import io
import zipfile
from unittest import mock
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

import sensorykit as sk
from sensorykit.description import Question
from sensorykit.reading import Reader

ASSESSORS = ["Anna", "Bjørn", "Carla", "Dev", "Élise", "Femi"]
PRODUCTS = ["Brie", "Comté", "Edam", "Feta"]


@pytest.fixture
def keys():
    """Six assessors, four products and two replicates, in the order that a study sorts them."""
    levels = [ASSESSORS, PRODUCTS, ["1", "2"]]
    names = ["Assessor", "Product", "Replicate"]
    return pd.MultiIndex.from_product(levels, names=names).to_frame(index=False).astype(object)


@pytest.fixture
def profile(keys):
    scores = np.random.default_rng(1).uniform(0, 10, (3, len(keys))).round(1)
    return keys.assign(Sweet=scores[0], Sour=scores[1], Bitter=scores[2])


@pytest.fixture
def paired(keys):
    answers = np.random.default_rng(2).integers(0, 2, (2, len(keys)))
    return keys.assign(Sticky=answers[0], Silky=answers[1])


@pytest.fixture(scope="session")
def same():
    """Assert that a study holds exactly the rows of a frame of three keys and the attributes."""

    def check(study, frame):
        def rows(table):
            keys = map(tuple, table.iloc[:, :3].to_numpy())
            answers = table.iloc[:, 3:].drop(columns=["session", "order"], errors="ignore")
            return dict(zip(keys, answers.to_numpy(float), strict=True))

        found, expected = rows(study.to_frame()), rows(frame)
        assert study.attributes == tuple(frame.columns[3:])
        assert found.keys() == expected.keys()
        np.testing.assert_array_equal([found[key] for key in expected], list(expected.values()))

    return check


@pytest.fixture(scope="session")
def rows_of():
    """A frame as a list of rows, with the header first."""
    return lambda frame: [list(frame.columns), *frame.astype(object).to_numpy().tolist()]


@pytest.fixture(scope="session")
def save(tmp_path_factory, rows_of):
    """Write text, bytes, rows, a frame or a dict of sheets, in the format that the name implies."""
    folder = tmp_path_factory.mktemp("files")

    def write(content, name="panel.csv", *, separator=",", encoding="utf-8", **dialect):
        path = folder / name
        sheets = content if isinstance(content, dict) else {"Sheet1": content}
        sheets = {k: rows_of(v) if isinstance(v, pd.DataFrame) else v for k, v in sheets.items()}
        if path.suffix in {".xlsx", ".ods"} and not isinstance(content, bytes):
            (_xlsx if path.suffix == ".xlsx" else _ods)(path, sheets)
            return path
        if not isinstance(content, str | bytes):
            text = io.StringIO()
            csv.writer(text, delimiter=separator, **dialect).writerows(sheets["Sheet1"])
            content = text.getvalue()
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def refusal():
    """The message with which a source is refused."""

    def message(source, **options):
        with pytest.raises(sk.DataError) as caught:
            sk.read(source, **options)
        return str(caught.value)

    return message


@pytest.fixture(scope="session")
def answered():
    """The study after one choice for each question: the first whose meaning has these words."""

    def study(source, *sayings, **options):
        for saying in sayings or [""]:
            # Only the choice that is taken needs reading. The tests of messages try them all.
            with mock.patch.object(Reader, "_try_out"), pytest.raises(Question) as asked:
                sk.read(source, **options)
            fitting = [choice for choice in asked.value.choices if saying in choice.meaning]
            assert fitting, str(asked.value)
            options |= fitting[0].settings
        return sk.read(source, **options)

    return study


def _xlsx(path, sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "d-mmm", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for r, row in enumerate(rows):
                for c, cell in enumerate(row):
                    if cell == "#DIV/0!":
                        sheet.write_formula(r, c, "=1/0", None, cell)
                    else:
                        sheet.write(r, c, cell)


def _ods(path, sheets):
    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{escape(value)}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    body = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + "</table:table>"
        for name, rows in sheets.items()
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content><office:body><office:spreadsheet>{body}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
