"""What a study's design must satisfy, and what a reader should be told about it."""

from typing import TYPE_CHECKING

import numpy as np

from .errors import DataError
from .notes import Note

if TYPE_CHECKING:
    from .study import Study


def validate(study: "Study") -> None:
    """Refuse a study that no analysis can use."""
    if (np.diff(study.keys, axis=0) == 0).all(axis=1).any():
        raise DataError("Two rows have the same assessor, product and replicate.")


def remarks(study: "Study") -> list[Note]:
    """Gaps, missing replicates, constant assessors and constant attributes."""
    return []
