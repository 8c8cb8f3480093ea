"""The frozen study: its answers, its checks, the notes on it, and how it shows itself."""

# ruff: noqa: F401

from .answers import KEYS, TIE
from .kinds import (
    LONE_ATTRIBUTE,
    LONE_PRODUCT,
    PROTOCOLS,
    Discrimination,
    Paired,
    Profile,
    Study,
    once,
    require_kind,
)
