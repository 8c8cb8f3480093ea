"""From a file or a DataFrame to a study.

`loading` finds a table of text, however it is written. `assemble` then takes it through the steps
in `roles` and `answers`. Where a second reading fits, a step raises a `Question`, and `reader`
tries out its choices.
"""

from inspect import Parameter, Signature
from typing import Any

from ..description import Data, options_of
from ..errors import DataError
from ..study import Study
from .reader import Preview, Reader, Source

__all__ = ["Preview", "Reader", "preview", "read"]


def read(source: Source, **options: Any) -> Study:
    """Read a study. Most files need no option, and a file that could mean two things says so.

    Parameters
    ----------
    source
        A study's description (.toml); a CSV, TSV, TXT, XLSX, XLS or ODS file, by its path or
        open; or a DataFrame.
    **options
        The keys of a description's [data], which they override: `kind`, `assessor`, `product`,
        `control`, `missing` and the others that ``sensorykit check --help`` explains.

    Returns
    -------
    Profile, Paired or Discrimination
        Its `notes` say what was assumed or left out, and printing it shows each column's role.

    Raises
    ------
    DataError
        If the source is faulty or ambiguous. The message names the place and the remedy.

    Examples
    --------
    >>> import pandas as pd
    >>> scores = {"Judge": ["Al", "Al", "Bo", "Bo"], "Sample": ["007", "NA"] * 2}
    >>> read(pd.DataFrame({**scores, "Sweet": [2.5, 6, 3, 7]})).products
    ('007', 'NA')
    """
    if isinstance(source, Study):
        raise DataError("This is a study already. To read it anew, pass study.to_frame().")
    return Reader.of(source, **options).study()


def preview(source: Source, **options: Any) -> Preview:
    """Read as `read` does, with its options, but report a faulty file instead of raising."""
    return Reader.of(source, **options).preview()


# A notebook's help and completion then offer each option.
read.__signature__ = Signature(  # type: ignore[attr-defined]
    [
        Parameter("source", Parameter.POSITIONAL_OR_KEYWORD),
        *(Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in options_of(Data)),
    ],
    return_annotation=Study,
)
