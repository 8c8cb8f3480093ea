"""Planning a study: serving orders and codes, and the papers and workbook that a tasting needs.

`servings` makes the plan from the Williams squares of `orders`. `tasting` holds it together with
the questions, and `writing` turns that into files.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
