"""A Jupyter course and report kit for sensory panels.

The names in __init__.pyi load on first use, so that the command line starts at once and the
statistics never pull in plotting or rendering.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = "0.3.0"
