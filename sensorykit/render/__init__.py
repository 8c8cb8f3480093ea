"""Run any notebook, and turn it into a PDF, a web page, a workbook and figures for slides.

Markdown and outputs are first read into one small tree (`nodes`), which holds only what is safe to
print. `typeset` writes that tree as Typst and `webpage` as HTML, so the two always agree.
"""

from .exporters import to_html, to_pdf
from .kernel import execute
from .layout import PAPERS, Layout
from .slides import figures
from .workbook import to_workbook

__all__ = ["PAPERS", "Layout", "execute", "figures", "to_html", "to_pdf", "to_workbook"]
