import base64

import pytest
from hypothesis import given, strategies as st
from nbformat.v4 import new_markdown_cell

from sensorykit.render import formulas
from sensorykit.render.nodes import Formula, plain, walk
from sensorykit.render.parsing.markup import MarkupReader

EVERYTHING = """
Setext
------
*one* **two** `three` ~~four~~ H<sub>five</sub><br>six &amp; <https://example.org/seven>

7. eight
   - nine

> ten
>
> | eleven |
> |---|
> | twelve |

    thirteen

```{=typst}
#panic("fourteen")
```
***
<details><summary>fifteen</summary>

sixteen

</details>
<dl><dt>seventeen<dd>eighteen</dl>
<div style="background: navy; color: white"><h3>nineteen</h3><center>twenty</center></div>
"""
WORDS = (
    "Setext one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)


def found(source, kind=Formula):
    return [node for node in walk(MarkupReader().markdown(source)) if isinstance(node, kind)]


def test_every_construct_reaches_every_format(make):
    pdf, page = make.pdf(EVERYTHING), make.html(EVERYTHING)
    word_file = make.word(EVERYTHING).element.xml
    slides = "".join(slide.element.xml for slide in make.deck(EVERYTHING).slides)
    for word in WORDS.split():
        assert all(word in text for text in (pdf.text, page.main.text, word_file, slides))
    assert "7. eight" in pdf.text and page.ol["start"] == "7"
    assert page.details.summary.text == "fifteen"
    assert min(run["size"] for run in pdf.runs) >= 7


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("From $5 to $6", []),
        (r"\$x\$ and `$y$`", []),
        ("From 5 $ to 6 $, or $5 = 4 € and $6 = 5 €", []),
        ("So $ a^2 $, $ b $ and $c_1 $.", [("a^2", False), ("b", False), ("c_1", False)]),
        (r"So \\(a\\) and \\[b\\]", [("a", False), ("b", True)]),
        ("So $a_1 * b_2 * c$.", [("a_1 * b_2 * c", False)]),
        ("Then\n$$\na\n- b\n$$\nholds", [("a\n- b", True)]),
        ("Cheese at $5, or $x$ at US$ 6", [("x", False)]),
        ("    $a$\n\n```\n$b$\n```\n<code>$c$</code> [link](x.html '$d$')", []),
        ("> $$\n> a\n> $$", [("a", True)]),
        ("<div class='alert'>Level $a < b$</div>", [("a < b", False)]),
        ("<center>$$d$$</center><p>$5</p><p>and$</p>", [("d", True)]),
        ("It`s $x$\n\nThat`s", [("x", False)]),
        ("$$a$$ and $$b$$", [("a", True), ("b", True)]),
        ("Then $$\na\n$$\nand $$b$$", [("a", True), ("b", True)]),
        ("\\begin{align}\na &< b\n\\end{align}", [("\\begin{align}\na &< b\n\\end{align}", True)]),
    ],
)
def test_formulas_are_told_from_text(source, expected):
    assert [(node.tex.strip(), node.display) for node in found(source)] == expected


@pytest.mark.parametrize(
    "tex",
    [
        r"\begin{align} a &= b \nonumber \\ c &= d \label{x} \\ \end{align}",
        r"\begin{eqnarray} a &=& b \\ c &\le& d \end{eqnarray}",
        r"\begin{cases} 1 & \text{if A\&B < 5\%} \\ 0 & \text{otherwise} \end{cases}",
        r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} \tag{3}",
    ],
)
def test_two_row_formulas_are_drawn_in_two_rows(tex):
    drawing = formulas.draw(Formula(tex, display=True))
    assert 1.6 < drawing.height < 3.2 and drawing.width < 15


@pytest.mark.parametrize("tex", ["x_1^", r"\nosuchcommand x", r"\frac{a"])
def test_a_bad_formula_is_printed_as_typed_with_a_warning(make, tex):
    with pytest.warns(UserWarning, match="printed as typed"):
        assert tex in make.pdf(f"Before ${tex}$ after").text


def test_a_bar_in_a_formula_does_not_end_a_cell():
    (table,) = MarkupReader().markdown("|a|b|c|\n|-|-|-|\n|$P(A|B)$|$5|$6|")
    assert [plain(cell.children) for cell in table.body[0]] == ["P(A|B)", "$5", "$6"]
    (table,) = MarkupReader().markdown(r"<table><tr><td>$\sigma^2$</td></tr></table>")
    assert table.body[0][0].children == [Formula(r"\sigma^2", display=False)]


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_command_holds_in_later_cells_and_a_title_is_spelt_out(make):
    cells = r"# The $\alpha$ level", r"$\newcommand{\E}[1]{\mathbb{E}[#1]}$ $\,$", r"$\E{X}$"
    assert "The α level" in make.pdf(*cells).text
    defined, _, used, spelt = make.html(*cells, r"$\mathbb{E}[X]$")("img")
    assert used["style"] == spelt["style"] != defined["style"]


def test_a_formula_too_long_for_the_page_is_reported(make):
    with pytest.warns(UserWarning, match="too long for the page"):
        make.pdf(r"$$\text{" + "W" * 90 + "}$$")


def test_a_task_list_shows_its_boxes(make):
    assert "☐ weigh ☑ taste" in make.text("- [ ] weigh\n- [x] taste")


def test_pictures_come_from_attachments_files_and_data(make):
    (make.folder / "a b.jpg").write_bytes(make.image("JPEG"))
    cell = new_markdown_cell(
        '![](attachment:x.png)\n\n![](a%20b.jpg "From a file")\n\n'
        f'<img src="data:image/gif;base64,{make.encoded("GIF", (30, 30))}" width="140">',
        attachments={"x.png": {"image/png": make.encoded()}},
    )
    pdf, page = make.pdf(cell), make.html(cell)
    assert len(pdf.reader.pages[0].images) == 3 and "Figure 1. From a file" in pdf.text
    assert page("img")[2]["style"] == "width:10.50em"  # 140 pixels are 105 points, and an em 9


@pytest.mark.parametrize(
    ("source", "problem"),
    [("sub/x.png", "not found"), ("https://example.org/x.png", "on the web"), ("x.png", "damaged")],
)
def test_a_picture_that_cannot_be_printed_is_named(make, source, problem):
    (make.folder / "x.png").write_text("private words", encoding="utf-8")
    with pytest.warns(UserWarning, match=problem):
        text = make.pdf(f"![]({source})").text
    assert "x.png" in text and "sub/" not in text and "private" not in text


def test_the_page_loads_nothing_and_keeps_no_script(make):
    svg = '<svg onload="run()"><script>run()</script><image href="x.png"/><circle r="5"/></svg>'
    source = (
        '<script>run()</script><link rel="stylesheet" href="x.css"><style>@import "x.css";</style>'
        '<p onclick="run()" style="background: url(x.png)">kept <a href="javascript:run()">a</a>'
        f'<a href="file:///data/x.csv">b</a></p><iframe src="x.html"></iframe>{svg}'
    )
    page = make.html(source, make.output({"text/html": source}))
    assert "kept ab" in page.main.text
    assert not any(word in str(page) for word in ("run()", "x.css", "x.png", "x.html", "x.csv"))
    drawing = base64.b64decode(page.img["src"].removeprefix("data:image/svg+xml;base64,"))
    assert b"circle" in drawing and b"run()" not in drawing and b"x.png" not in drawing
    assert "kept" in make.pdf(source).text


@given(st.lists(st.text("abc", min_size=1), min_size=1), st.sampled_from([" ", "\n", "  "]))
def test_white_space_collapses_as_in_a_browser(words, gap):
    html = "<p>\n" + gap.join(f"<b>{word}</b>" for word in words) + " </p>"
    assert plain(MarkupReader().html(html)) == " ".join(words)
