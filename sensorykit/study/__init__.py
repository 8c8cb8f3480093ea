"""The frozen study: its answers, its checks, the notes on it, and how it shows itself."""

from .answers import KEYS, TIE
from .kinds import PROTOCOLS, Discrimination, Paired, Profile, Study, once, require_kind

__all__ = [
    "KEYS",
    "PROTOCOLS",
    "TIE",
    "Discrimination",
    "Paired",
    "Profile",
    "Study",
    "once",
    "require_kind",
]
