"""Panel reports: the sentences that they are made of, and writing one from a study or notebook."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
