"""Run any notebook, and turn it into a PDF, a web page, Word, slides, a workbook and figures.

`document` has `parsing` read a notebook into one small tree (`nodes`), which holds only what is
safe to print. Each of the `writers` writes that tree. The names in __init__.pyi load on first use,
so that a `Kernel` can be starting while the rest is imported.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
