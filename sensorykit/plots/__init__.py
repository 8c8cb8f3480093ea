"""Every figure of the lessons and reports. Each plot takes `ax=` and returns its axes."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
