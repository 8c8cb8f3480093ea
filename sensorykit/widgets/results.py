"""The explorer's tabs of results, and the nameless copy of them that a notebook saves."""

import base64
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

import ipywidgets as ui
from IPython.display import DisplayHandle
from matplotlib.figure import Figure

from ..errors import DataError
from ..words import MISSING, NO_MATHS, number
from .base import SCREEN_DPI, as_png, as_typed, labelled, logged, picture
from .fields import set_visible
from .views import OF_ASSESSORS, Views, views_of


class Results(ui.Tab):
    """`controls` pick what is drawn; `figure` and `reading` are on show now."""

    def __init__(self, report: ui.DOMWidget, log: ui.Output) -> None:
        self.figure: Figure | None = None
        self.reading, self._log = "", log
        self._views: Views | None = None
        self._coded: Views | None = None
        self._saved = _bundle("", None, b"")
        self._output = DisplayHandle()
        self._displayed = False
        self.controls = {
            "attribute": ui.Dropdown(**labelled("Attribute")),
            "method": ui.Dropdown(**labelled("Method")),
            "assessor": ui.Dropdown(**labelled("Assessor")),
            "view": ui.ToggleButtons(style={"button_width": "125px"}),
        }
        self._plot, self._overview = _Plot(), _Plot()
        self._standing, self._about = ui.HTML(), ui.HTML()
        pages = {
            "One attribute": ui.VBox([*self.controls.values(), self._plot]),
            "All attributes": self._overview,
            "Assessors": self._standing,
            "Design and notes": self._about,
            "Report": report,
        }
        super().__init__(list(pages.values()), titles=list(pages))
        for control in self.controls.values():
            control.observe(self._redraw, "value")
        self.observe(self._redraw, "selected_index")

    def forget(self) -> None:
        """Clear every choice, for another file."""
        self.show(None)
        self.selected_index = 0
        for control in self.controls.values():
            control.options = ()

    def show(self, views: Views | None) -> str:
        """Put a study on show, keeping each choice that it still has. Returns its verdict."""
        self._views = self._coded = self.figure = None
        self.reading = self._standing.value = self._about.value = ""
        set_visible(self, views)
        if views is None:
            for plot in (self._plot, self._overview):
                plot.show("", b"")
            self._save("", None, b"")
            return ""
        study, verdict = views.study, views.verdict()
        choices = {
            "attribute": [(name, name) for name in study.attributes],
            "method": list(views.methods.items()),
            "assessor": [("The whole panel", ""), *((a, a) for a in study.assessors)],
            "view": [(name, name) for name in views.views],
        }
        for name, control in self.controls.items():
            before, values = control.value, [value for _, value in choices[name]]
            control.options = choices[name]
            control.index = values.index(before) if before in values else 0
        set_visible(self.controls["method"], len(views.methods) > 1)
        self._views, self._about.value = views, study._repr_html_()
        self._redraw()
        return verdict

    @contextmanager
    def working(self) -> Iterator[None]:
        """Fade what is on show. Python's search for garbage waits until the new picture is out."""
        collecting = gc.isenabled()
        gc.disable()
        self.add_class("sk-busy")
        try:
            yield
        finally:
            self.remove_class("sk-busy")
            if collecting:
                gc.enable()

    def _redraw(self, _: object = None) -> None:
        """Only the open tab is worked out."""
        if (views := self._views) is None:
            return
        with logged(self._log), self.working():
            if self.selected_index == 1:
                words, figure = _attempt(views.overview())
                self._save(words, figure, self._overview.show(words, _png(figure)))
            elif self.selected_index == 2:
                self._standing.value = _standing(views)
            elif self.selected_index == 0 or not self.reading:
                self._draw_attribute(views)

    def _draw_attribute(self, views: Views) -> None:
        attribute, method, assessor, view = (control.value for control in self.controls.values())
        self.reading, self.figure = _attempt(views.one(view, attribute, method, assessor or None))
        png = self._plot.show(self.reading, _png(self.figure))
        if not assessor and view not in OF_ASSESSORS:
            return self._save(self.reading, self.figure, png)
        self.remove_class("sk-busy")
        self._coded = self._coded or views_of(views.study.anonymised(), views.wishes, views.alpha)
        code = views.study.assessor_codes().get(assessor)
        words, figure = _attempt(self._coded.one(view, attribute, method, code))
        self._save(words, figure, _png(figure))

    def _save(self, words: str, figure: Figure | None, png: bytes) -> None:
        self._saved = _bundle(words, figure, png)
        if self._displayed:
            self._output.update(self._saved, raw=True)

    def display_saved_form(self) -> None:
        """An ordinary output that follows the picture on show, with assessors under codes."""
        self._output.display(self._saved, raw=True)
        self._displayed = True


class _Plot(ui.VBox):
    """Words above a picture."""

    def __init__(self) -> None:
        self._words, self._picture = ui.HTML(), picture()
        super().__init__([self._words, self._picture])

    def show(self, words: str, png: bytes) -> bytes:
        self._picture.value = png
        self._words.value = as_typed(words, "margin: 6px 0")
        set_visible(self._picture, png)
        return png


def _attempt(parts: Iterator[str | Figure]) -> tuple[str, Figure | None]:
    """A view's sentences and figure. Where it cannot go on, the reason is its last sentence."""
    lines, figure = [], None
    try:
        for part in parts:
            if isinstance(part, Figure):
                figure = part
            else:
                lines.append(part)
    except DataError as error:
        lines.append(str(error))
    return "\n".join(lines), figure


def _png(figure: Figure | None) -> bytes:
    return b"" if figure is None else as_png(figure)


def _standing(views: Views) -> str:
    try:
        words, table = views.standing()
    except DataError as error:
        return as_typed(str(error))
    table.insert(0, "Code in reports", table.index.map(views.study.assessor_codes()))
    table = table.rename_axis("Assessor").reset_index()
    rows = table.to_html(index=False, border=0, max_rows=400, float_format=number, na_rep=MISSING)
    return f"{as_typed(words, 'margin: 6px 0')}<div {NO_MATHS}>{rows}</div>"


def _bundle(words: str, figure: Figure | None, png: bytes) -> dict[str, str]:
    html = as_typed(words)
    if figure is not None:
        html += (
            f'<img src="data:image/png;base64,{base64.b64encode(png).decode()}" '
            f'width="{figure.get_figwidth() * SCREEN_DPI:.0f}" alt="{escape(words)}">'
        )
    summary = "<summary>As saved and printed, with assessors under codes</summary>"
    folded = f"<details>{summary}{html}</details>" if words else ""
    return {"text/html": folded, "text/plain": words}
