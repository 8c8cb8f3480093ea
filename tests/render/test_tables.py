import numpy as np
import pandas as pd
import pytest

from sensorykit import DataError, show
from sensorykit.render.nodes import plain
from sensorykit.render.parsing.markup import MarkupReader
from sensorykit.render.writers import table_layout


def read(html):
    (table,) = MarkupReader().html(html)
    return table


def words(rows):
    return [[plain(cell.children) for cell in row] for row in rows]


def numbered(rows, names):
    """Every cell holds a number of its own."""
    values = 1000 + np.arange(len(rows) * len(names)).reshape(len(rows), -1) + 0.25
    return pd.DataFrame(values, index=rows, columns=names)


def test_a_multiindex_keeps_its_shape():
    rows = pd.MultiIndex.from_product([["a"], ["p", "q"]], names=["x", "y"])
    names = pd.MultiIndex.from_product([["top"], ["m", "n"]])
    table = read(pd.DataFrame([[1, "s"], [3, "t"]], rows, names)._repr_html_())
    assert words(table.head) == [["", "", "top", ""], ["x", "y", "m", "n"]]
    assert words(table.body) == [
        ["a", "p", "1", "s"],
        ["a", "q", "3", "t"],
    ]
    assert table.labels == 2 and [cell.span for cell in table.head[0]] == [1, 1, 2, 0]
    assert [cell.style.align for cell in table.body[0]] == ["left", "left", "right", "left"]


def test_a_styler_keeps_its_colours_and_caption():
    styler = pd.DataFrame({"a": [1, 2]}).style.highlight_max(color="gold").set_caption("Peak")
    styler = styler.set_table_styles([{"selector": "td", "props": "color: red; background: blue"}])
    table = read(styler.to_html())
    assert [row[1].style.fill for row in table.body] == ["#0000ff", "#ffd700"]
    assert table.body[0][1].style.colour == "#ff0000" and table.caption == "Peak"


def test_pale_text_keeps_its_colour_only_on_a_printed_background():
    styler = pd.DataFrame({"a": [1], "b": [2]}).style.set_properties(color="white")
    styler = styler.bar(subset="a", vmax=2).set_properties(subset="b", background="navy")
    with pytest.warns(UserWarning, match="bars or borders"):
        table, _ = MarkupReader().html(styler.to_html())
    assert [cell.style.colour for cell in table.body[0][1:]] == ["", "#ffffff"]


def test_a_stylers_borders_get_a_notice_on_the_page(make):
    styler = pd.DataFrame({"a": [1, 2]}).style.highlight_max(props="border: 2px solid red")
    with pytest.warns(UserWarning, match="bars or borders"):
        assert "borders in this table" in make.text(make.output({"text/html": styler.to_html()}))


def test_numbers_with_decimal_commas_line_up_too():
    cells = {"d": ["−1,25 ab", "1,25 a", "12\u202f%"], "n": ["1\u202f200,5", "3,0", "< 0,001"]}
    (part,) = table_layout.fit(read(pd.DataFrame(cells).to_html()), 400)
    negative, positive, _ = (row[1].indent for row in part.body)
    assert positive - negative == pytest.approx(0.497 * part.size, abs=0.01)
    assert len({row[2].indent for row in part.body}) == 3


def test_a_wide_table_is_split_with_every_number_whole_and_on_the_page(make):
    frame = numbered(["Brie", "Feta"], [f"Overall flavour persistence {n}" for n in range(32)])
    cell = make.shown(show.table, frame, "Means")
    pdf, page = make.pdf(cell), make.html(cell)
    for value in frame.to_numpy().flat:
        assert pdf.text.count(f"{value:.2f}") == page.main.text.count(f"{value:.2f}") == 1
    assert pdf.text.count("Feta") == pdf.text.count("Table 1.") > 1
    assert page.main.text.count("Feta") == len(page("table")) > 1
    assert min(run["size"] for run in pdf.runs) >= 7
    assert max(run["x"] for run in pdf.runs) < 595 - 56


def test_a_group_header_is_repeated_in_each_part_that_it_spans(make):
    frame = numbered(["Brie"], pd.MultiIndex.from_product([["Texture"], range(30)]))
    cell = make.shown(show.table, frame, "Means")
    pdf, page = make.pdf(cell), make.html(cell)
    assert pdf.text.count("Texture") == pdf.text.count("Brie") > 1
    assert sum(int(head["colspan"]) for head in page("th", string="Texture")) == 30


def test_numbers_line_up_whatever_follows_them(make):
    frame = pd.DataFrame({"Salt": ["5.21 abcdefghijk", "4.10 a", "0.15"], "Sour": [1, 2, 3]})
    cell = make.shown(show.table, frame, "Means")
    runs = make.pdf(cell).runs
    assert len({round(run["x"]) for run in runs if run["text"][:2] in ("5.", "4.", "0.")}) == 1
    (part,) = table_layout.fit(read(pd.DataFrame({"d": ["−1.2 (−2, 0)", "1.2 ▼"]}).to_html()), 400)
    negative, positive = (row[1].indent for row in part.body)
    assert positive - negative == pytest.approx(0.497 * part.size, abs=0.01)  # the font's −
    (part,) = table_layout.fit(read(pd.DataFrame({"d": ["1.25", "10.5"]}).to_html()), 400)
    assert [row[1].style.align for row in part.body] == ["right", "right"]


def test_a_column_is_wide_enough_for_monospaced_code():
    (table,) = MarkupReader().markdown(f"|a|b|\n|-|-|\n|`illicitlist`|{'word ' * 90}|")
    (part,) = table_layout.fit(table, 400)
    assert part.widths[0] - 2 * part.padding >= 11 * 0.55 * part.size  # as in Consolas


def test_a_long_table_repeats_its_header(make):
    frame = numbered([f"row{n}" for n in range(120)], ["Saltiness"])
    pdf = make.pdf(make.output({"text/html": frame.to_html()}))
    assert len(pdf.pages) == 3 and all("Saltiness" in page for page in pdf.pages)
    assert all(f"{label} " in pdf.text for label in frame.index)


def test_a_table_with_a_note_begins_on_the_page_that_has_room(make):
    table = make.shown(
        show.table, numbered([f"r{n}y" for n in range(30)], ["v"]), "T", note="Aside"
    )
    pdf = make.pdf(*["Words"] * 25, table)
    assert pdf.page_of("r0y") == 1 and pdf.page_of("r29y") == pdf.page_of("Aside") == 2


def test_headings_captions_and_short_tables_stay_together_wherever_the_page_ends(make):
    cells = []
    for n in range(8):
        filler = make.output({"text/plain": "x\n" * (46 + 3 * n)}, tags=["page-break"])
        table = make.shown(show.table, numbered(["a", "b", "c", f"end{n}"], ["v"]), f"caption{n}")
        long = make.shown(
            show.table, numbered([f"r{n}x{y}y" for y in range(31)], ["v"]), f"long{n}"
        )
        cells += [filler, f"#### heading{n}", table, filler.copy(), f"#### above{n}", long]
    for number, cell in enumerate(cells):
        if not isinstance(cell, str):
            cell["id"] = f"cell{number}"
    pdf = make.pdf(*cells)
    pdf.pages[0] = ""  # the contents
    for n in range(8):
        assert pdf.page_of(f"heading{n}") == pdf.page_of(f"caption{n}") == pdf.page_of(f"end{n}")
        assert pdf.page_of(f"above{n}") == pdf.page_of(f"long{n}") == pdf.page_of(f"r{n}x2y")


def test_a_list_of_a_few_lines_in_a_cell_leaves_no_row_alone_and_breaks_no_name(make):
    names = [f"E-{word}{k}" for k in range(8) for word in ("Grainy", "Shiny", "Creaminess")]
    cells = []
    for n in range(5):
        rows = {f"first{n}": "x", "b": ", ".join(names), f"third{n}": "x"}
        rows |= dict.fromkeys("defghijklmnop", "x")
        filler = make.output({"text/plain": "x\n" * (52 + 3 * n)}, tags=["page-break"])
        cells += [filler, make.shown(show.table, pd.Series(rows).to_frame("Details"))]
    pdf = make.pdf(*cells)
    assert all(pdf.page_of(f"first{n}") == pdf.page_of(f"third{n}") for n in range(5))
    assert all(pdf.text.count(name) == 5 for name in names)


def test_too_many_cells_for_a_pdf_are_refused(make, monkeypatch):
    monkeypatch.setattr(table_layout, "MAX_CELLS", 3)
    with pytest.raises(DataError, match="over 3 cells"):
        make.pdf(make.shown(show.table, numbered(["a", "b"], ["v"]), "Four cells"))


def test_odd_tables_are_printed(make):
    ragged = (
        "<table><tr><td rowspan=3>tall<td colspan=2>wide<tr><td><table><td>inner</table></table>"
    )
    pdf = make.pdf(
        ragged,
        "<table></table>",
        make.shown(show.table, pd.DataFrame(columns=["Nothing"]), "Empty"),
        make.output({"text/html": pd.DataFrame(index=["bare"]).to_html()}),
        make.shown(show.table, pd.DataFrame({"a": ["word " * 3000 + "last"]}), "Essay"),
    )
    assert all(word in pdf.text for word in ("tall", "wide", "inner", "Nothing", "bare"))
    assert pdf.page_of("last") > pdf.page_of("Essay")
