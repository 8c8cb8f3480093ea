"""What a user states about a study: `options` lists it, `stored` reads it from a TOML file.

Nothing here loads NumPy, because the command's flags are made from it.
"""

# ruff: noqa: F401

from .options import Data, Description, Exclude, Report, options_of, stated, updated
from .questions import Choice, Layout, Question
