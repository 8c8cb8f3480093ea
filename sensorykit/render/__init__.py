"""Run any notebook, and turn it into a PDF, a web page, Word, slides, a workbook and figures.

`document` reads Markdown and outputs into one small tree (`nodes`), which holds only what is safe
to print. `pdf`, `webpage`, `word`, `slides`, `workbook` and `figure_files` each write that tree.
Names load on first use, so that a `Kernel` can be starting while the rest is imported.
"""

from typing import TYPE_CHECKING

from ..lazy import loader

if TYPE_CHECKING:
    from .exporters import to_docx, to_html, to_pdf, to_pptx  # noqa: F401
    from .figure_files import figures  # noqa: F401
    from .kernel import Kernel, execute  # noqa: F401
    from .layout import PAPERS, Layout  # noqa: F401
    from .workbook import to_workbook  # noqa: F401

_MODULES = {
    "exporters": ["to_docx", "to_html", "to_pdf", "to_pptx"],
    "figure_files": ["figures"],
    "kernel": ["Kernel", "execute"],
    "layout": ["PAPERS", "Layout"],
    "workbook": ["to_workbook"],
}
__all__ = [name for names in _MODULES.values() for name in names]
__getattr__ = loader(__name__, [], _MODULES)
