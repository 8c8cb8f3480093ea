"""The frozen study: its answers, its checks, the notes on it, and how it shows itself."""

# ruff: noqa: F401

from ..kinds import PROTOCOLS
from .answers import FACTOR, KEYS, TIE
from .base import Study, once, require_kind
from .studies import LONE_ATTRIBUTE, LONE_PRODUCT, Discrimination, Paired, Profile
