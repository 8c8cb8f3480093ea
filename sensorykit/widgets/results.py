"""The explorer's tabs of results, and the copy of them under codes that a notebook saves."""

import base64
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape

import ipywidgets as ui
import matplotlib.pyplot as plt
from IPython.display import DisplayHandle
from matplotlib.figure import Figure

from .. import show
from ..errors import DataError
from ..report import show_key
from ..show import grids
from .base import DPI, SCREEN_DPI, as_png, as_typed, labelled, logged
from .fields import put, set_visible
from .state import State
from .views.base import OF_ASSESSORS, VERDICT, Parts, Selection, Table, Views

MOST_ROWS = 400
ONE_ATTRIBUTE, ALL_ATTRIBUTES, ASSESSORS = range(3)
# A page that was opened anew can still work a widget, but its outputs no longer follow the kernel.
# So each page that shows the explorer gets the saved copy stamped, and an old stamp locks it.
_LOCK = """<style>
.jp-OutputArea:has(.sk-saved-{id}:not(.sk-stamp-{stamp})) .sk-explorer {{
  & > :not(.sk-finding) {{ display: none !important }}
  & > .sk-reopened {{ display: flex !important }}
}}
</style>"""


@dataclass
class Page:
    """A view as HTML and as plain text, with its figure."""

    html: str = ""
    lines: list[str] = field(default_factory=list)
    figure: Figure | None = None

    @classmethod
    def of(cls, parts: Parts) -> "Page":
        """Where a view cannot go on, the reason is its last sentence."""
        page, others = cls(), set(plt.get_fignums())
        try:
            with plt.ioff():
                for part in parts:
                    if isinstance(part, str):
                        page._write(show.plain(part))
                    elif isinstance(part, Table):
                        page._tabulate(part)
                    else:
                        page._draw(part.figure.figure)
        except DataError as error:
            page._write(str(error))
        finally:
            for number in set(plt.get_fignums()) - others:
                plt.close(number)  # or the notebook would show it again
        return page

    def _write(self, text: str) -> None:
        if text and text not in self.lines:
            self.html += as_typed(text, "margin: 6px 0")
            self.lines.append(text)

    def _tabulate(self, table: Table) -> None:
        if table.frame.empty:
            return
        frame = grids.without_empty_notes(table.frame.head(MOST_ROWS))
        grid, styles = grids.printed(frame, 2, {}), grids.colours(None, frame)
        note = f"The first {MOST_ROWS} rows." if len(table.frame) > MOST_ROWS else ""
        self.html += grids.as_html(grid, styles, table.caption, note)
        self.lines += filter(None, [table.caption, grids.as_text(grid)])

    def _draw(self, figure: Figure) -> None:
        self.figure = figure
        figure.set_dpi(DPI)
        self.html += (
            f'<img src="data:image/png;base64,{base64.b64encode(as_png(figure)).decode()}" '
            f'width="{figure.get_figwidth() * SCREEN_DPI:.0f}" style="max-width: 100%" '
            f'alt="{escape(self.lines[0] if self.lines else "")}">'
        )


class Results(ui.Tab):
    """`controls` pick what is drawn, and `page` is on show now. `lock` belongs in the explorer."""

    def __init__(self, report: ui.DOMWidget, log: ui.Output) -> None:
        self.page, self._saved, self._log = Page(), Page(), log
        self._state: State | None = None
        self._output, self._is_displayed, self._stamp = DisplayHandle(), False, 0
        self.lock = ui.HTML(layout={"display": "none"})
        self.controls = {
            "attribute": ui.Dropdown(**labelled("Attribute")),
            "method": ui.Dropdown(**labelled("Method")),
            "assessor": ui.Dropdown(**labelled("Assessor")),
            "view": ui.ToggleButtons(style={"button_width": "125px"}),
        }
        self._pages, self._key, self._notes = [ui.HTML() for _ in range(3)], ui.Box(), ui.HTML()
        tabs = {
            "One attribute": ui.VBox([*self.controls.values(), self._pages[ONE_ATTRIBUTE]]),
            "All attributes": self._pages[ALL_ATTRIBUTES],
            "Assessors": ui.VBox([self._pages[ASSESSORS], self._key]),
            "Design and notes": self._notes,
            "Report": report,
        }
        super().__init__(list(tabs.values()), titles=list(tabs), layout={"display": "none"})
        for control in self.controls.values():
            control.observe(self._redraw, "value")
        self.observe(self._redraw, "selected_index")

    def show(self, state: State, *, afresh: bool) -> None:
        """Put a study on show. Unless it comes `afresh`, each choice that it still has is kept."""
        views, before = state.named, self._state and self._state.named
        if views is None or views is before:
            return
        self._state = None  # so that nothing is drawn until every control is set
        methods = [(title, method) for method, title in views.methods.items()]
        choices = {
            "attribute": [(name, name) for name in views.study.attributes],
            "method": [(VERDICT, ""), *methods],
            "assessor": [("The whole panel", ""), *((label, label) for label in views.assessors)],
            "view": [(name, name) for name in views.views],
        }
        for name, control in self.controls.items():
            chosen, values = control.value, [value for _, value in choices[name]]
            control.options = choices[name]
            control.index = values.index(chosen) if chosen in values and not afresh else 0
            set_visible(control, len(values) > 1 or name == "attribute")
        if afresh:
            self.selected_index = ONE_ATTRIBUTE
        for page in self._pages:
            page.value = ""
        self._notes.value = views.study._repr_html_()
        put(self._key, [show_key(views.study)] if views.study.key() else [])
        set_visible(self, True)
        self._state = state
        self._draw(self.selected_index if self.selected_index <= ASSESSORS else ONE_ATTRIBUTE)

    @contextmanager
    def working(self) -> Iterator[None]:
        """Fade what is on show. Python's search for garbage waits until the new picture is out."""
        collecting = gc.isenabled()
        gc.disable()
        self.add_class("sk-busy")
        try:
            with logged(self._log):
                yield
        finally:
            self.remove_class("sk-busy")
            if collecting:
                gc.enable()

    def _redraw(self, _: object) -> None:
        """Only the open tab is worked out."""
        if self._state and self.selected_index <= ASSESSORS:
            with self.working():
                self._draw(self.selected_index)

    def _draw(self, tab: int) -> None:
        """What is saved always comes from the study under codes, so it can hold no name."""
        assert self._state and self._state.named and self._state.coded
        named, coded = self._state.named, self._state.coded
        chosen = Selection(*(control.value for control in self.controls.values()))
        is_personal = chosen.assessor or chosen.view in OF_ASSESSORS
        has_names = tab == ASSESSORS or (tab == ONE_ATTRIBUTE and is_personal)
        if has_names:
            self.page = Page.of(_parts(named, tab, chosen))
            self._pages[tab].value = self.page.html
            self.remove_class("sk-busy")
        code = named.study.assessor_codes().get(chosen.assessor, "")
        self._saved = Page.of(_parts(coded, tab, chosen._replace(assessor=code)))
        if not has_names:
            self.page = self._saved
            self._pages[tab].value = self.page.html
        self._update()

    def saved_form(self) -> dict[str, str]:
        """The output that a notebook saves and prints in the explorer's place."""
        summary = "<summary>As saved and printed, with assessors under codes</summary>"
        folded = f"<details>{summary}{self._saved.html}</details>" if self._saved.html else ""
        classes = f"sk-saved-{self.model_id} sk-stamp-{self._stamp - 1} sk-stamp-{self._stamp}"
        html = f'<div class="{classes}">{folded}</div>'
        return {"text/html": html, "text/plain": "\n".join(self._saved.lines)}

    def display_saved_form(self) -> None:
        """From now on, this output follows what is on show."""
        self._output.display(self.saved_form(), raw=True)
        self._is_displayed = True

    def stamp(self) -> None:
        """Lock the explorer on every page whose saved form no longer follows it."""
        self._stamp += 1
        self._update()
        self.lock.value = _LOCK.format(id=self.model_id, stamp=self._stamp)

    def _update(self) -> None:
        if self._is_displayed:
            self._output.update(self.saved_form(), raw=True)


def _parts(views: Views, tab: int, chosen: Selection) -> Parts:
    if tab == ONE_ATTRIBUTE:
        return views.one_attribute(chosen)
    return views.all_attributes() if tab == ALL_ATTRIBUTES else views.all_assessors()
