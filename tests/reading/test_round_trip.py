"""A study written in a random ordinary form is read back as it was."""

import contextlib
import csv

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import sensorykit as sk

PRODUCTS = ["007", "7", "NA", "Crème, 5%", 'The "old" one', "<b>A&B</b>", "a;b", "Næs", "1.50"]
ATTRIBUTES = ["Sweet", "Rank odour", "Süß", "Session length", "Sticky 0 min", "Salt, after"]
HEADERS = [("Assessor", "Product", "Replicate"), ("JUGE", "produit", "Répétition")]


def stated(kind):
    """Bare 0/1 needs its kind, and scores without bounds their scale."""
    return {"kind": kind} if kind == "paired" else {"scale": [-9, 19]}


@st.composite
def studies(draw):
    def some(labels, least):
        return draw(st.lists(st.sampled_from(labels), min_size=least, max_size=5, unique=True))

    kind = draw(st.sampled_from(["profile", "paired"]))
    simulate, seed = getattr(sk.simulate, kind), draw(st.integers(0, 999))
    shape = draw(st.integers(4, 9)), some(PRODUCTS, 3), draw(st.integers(1, 3))
    frame = simulate(*shape, attributes=some(ATTRIBUTES, 1), rng=seed).to_frame()
    frame = frame.round(draw(st.integers(0, 2)))
    gaps = np.random.default_rng(seed).choice(len(frame), draw(st.integers(0, 2)), replace=False)
    frame.iloc[gaps, -1] = np.nan
    return kind, frame


@settings(max_examples=80)
@given(studies(), st.data())
def test_any_ordinary_form(save, same, rows_of, study, data):
    def pick(*values):
        return data.draw(st.sampled_from(values))

    kind, frame = study
    table = frame.sample(frac=1, random_state=0) if pick(False, True) else frame
    if pick(False, True):
        table = table.melt(list(frame.columns[:3]), var_name="Attribute", value_name="Score")
    name, mark, gap = pick("a.csv", "a.txt", "a.xlsx", "a.ods"), pick(".", ","), pick("", "NA", ".")
    pad, text = pick("", " "), name.endswith(("csv", "txt"))

    def written(cell):
        if isinstance(cell, str):
            return cell + pad
        return gap if np.isnan(cell) else f"{cell:g}".replace(".", mark) if text else cell

    header, *body = rows_of(table)
    rows = [[*pick(*HEADERS), *header[3:]], *([written(cell) for cell in row] for row in body)]
    if pick(False, True):
        rows = [[k - 1 if k else "", *row] for k, row in enumerate(rows)]
    if pick(False, True):
        rows = [[*row, pick("", "too warm") if k == 1 else ""] for k, row in enumerate(rows)]
        rows[0][-1] = "Comments"
    rows = pick([], [["Panel of 4 May, room 2"], []]) + rows + pick([], [[], [""] * 4])
    path = save(
        rows,
        name,
        separator=pick(",", ";", "\t"),
        encoding=pick("utf-8", "utf-8-sig", "utf-16", "cp1252"),
        lineterminator=pick("\n", "\r\n"),
        quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    )
    found = sk.read(path, **stated(kind))
    assert found.kind == kind
    same(found, frame)


@given(st.sampled_from(["profile", "paired"]), st.integers(0, 999))
def test_to_frame(same, kind, seed):
    study = getattr(sk.simulate, kind)(attributes=3, missing=0.15, rng=seed)
    found = sk.read(study.to_frame(), **stated(kind))
    assert found.kind == kind
    same(found, study.to_frame())


CELLS = ["", "NA", "1", "0", "2,5", "yes", "Mean", "Brie", "Anna", "1e999", "2024-01-02", "same"]
CELLS += ["Product", "Session", "Attribute", "Score", "Trials", "Chosen", "Rank", "Sheet", "Judge"]


@settings(max_examples=80)
@given(st.data())
@pytest.mark.filterwarnings("error")
def test_a_damaged_file_is_read_or_refused(save, data):
    rows = [["Assessor", "Product", "Rep", "Sweet", "Sour"]]
    rows += [[a, p, r, r - 1, 1] for a in "XYZ" for p in "AB" for r in (1, 2)]
    rows = rows[: data.draw(st.sampled_from([2, 3, 13, 13]))]
    places = st.tuples(st.integers(0, len(rows) - 1), st.integers(0, 4), st.sampled_from(CELLS))
    for row, column, cell in data.draw(st.lists(places, max_size=8)):
        rows[row][column] = cell
    with contextlib.suppress(sk.DataError):
        study = sk.read(save(rows))
        assert str(study).startswith(("Profile", "Paired"))
        assert {role for _, role in study.columns} >= {"assessor"}
