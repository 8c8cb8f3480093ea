"""From a file or a DataFrame to a study.

`loading` finds a table of text, however it is written. `assemble` then takes it through the steps
in `roles` and `answers`. Where a second reading fits, a step raises a `Question`, and `reader`
tries out its choices.
"""

import re
import textwrap
from inspect import Parameter, Signature, cleandoc
from typing import Any

from ..description import Data, options_of, values
from ..errors import DataError
from ..study import Study
from .reader import Preview, Reader, Source

__all__ = ["Preview", "Reader", "preview", "read"]


def read(source: Source, **options: Any) -> Study:
    """Read a study from a file or a table, in any of the usual layouts.

    Most files need no option. One that could mean two things raises an error that lists the
    choices, each with the option that states it.

    Parameters
    ----------
    source : path, open file or pandas.DataFrame
        A CSV, TSV, TXT, XLSX, XLS or ODS file; a table; or a study's description (.toml), whose
        options the keywords override.
    **options
        The keys of a description's [data].

    Returns
    -------
    Study
        A Profile, Paired, Discrimination, Ranking or Pairs study. Printing it shows each column's
        role, and its `notes` say what was assumed or left out.

    Raises
    ------
    DataError
        If the source is faulty or ambiguous, or an option cannot apply to the kind of study. The
        message names the place and the remedy.

    See Also
    --------
    sensorykit.study.Study.to_frame : The table of a study, which `read` takes back.

    Notes
    -----
    A column gets its role from an option, from a header that names it, or because no other column
    can hold it. Labels stay as typed, so "007" is not "7".

    Examples
    --------
    >>> import sensorykit as sk
    >>> import pandas as pd
    >>> table = pd.DataFrame({"Judge": ["Al", "Al", "Bo", "Bo"], "Sample": ["007", "NA"] * 2})
    >>> sk.read(table.assign(Sweet=[2.5, 6, 3, 7])).products
    ('007', 'NA')
    """
    if isinstance(source, Study):
        raise DataError("This is a study already. To read it anew, pass study.to_frame().")
    return Reader.of(source, **options).study()


def preview(source: Source, **options: Any) -> Preview:
    """Read as `read` does, but report a faulty file instead of raising an error.

    Parameters
    ----------
    source : path, open file or pandas.DataFrame
        What `read` takes.
    **options
        The options of `read`.

    Returns
    -------
    Preview
        Each column's role, and the study or else the problem and the open questions.

    Examples
    --------
    >>> import sensorykit as sk
    >>> from sensorykit.reading import preview
    >>> preview(sk.simulate.profile(attributes=["Sweet"]).to_frame()).having("attribute")
    ['Sweet']
    """
    return Reader.of(source, **options).preview()


def _parameters() -> str:
    """Each option as an entry of a docstring's Parameters."""
    entries = []
    for name, option in options_of(Data).items():
        accepted = option.type.in_python
        if option.choices and option.type is values.LABEL:
            accepted = "{" + ", ".join(map(repr, option.choices)) + "}"
        entries += [f"{name} : {accepted}, optional"]
        entries += textwrap.wrap(option.help, 92, initial_indent=" " * 4, subsequent_indent=" " * 4)
    return "\n".join(entries)


# A notebook's help and completion then offer each option.
read.__doc__ = re.sub(r"\*\*options\n.*", _parameters(), cleandoc(read.__doc__ or "") + "\n")
read.__signature__ = Signature(  # type: ignore[attr-defined]
    [
        Parameter("source", Parameter.POSITIONAL_OR_KEYWORD),
        *(Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in options_of(Data)),
    ],
    return_annotation=Study,
)
