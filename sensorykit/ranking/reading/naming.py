"""What was asked, where a file has one column of ranks or choices and may not say."""

from ...description.options import NONE
from ...description.spelling import as_keywords
from ...messages import message
from ...reading import names
from ...reading.answers.consumers import attribute_named
from ...reading.table import RawTable
from ..studies import CHOICE, RANK

PREFERENCE = "Preference"
# Words of a header that say that it holds a choice, and not what the choice was about.
_CHOOSING = (
    "choice chosen choose selected selection picked winner win wins won answer response result "
    "outcome score value choix choisi wahl eleccion scelta is was product sample"
)


def named_by(header: str) -> str:
    """What a lone column of choices is about, if its header says."""
    words = {*names.words_in(header)} - names.SIDE_WORDS - {*_CHOOSING.split()}
    if words & names.PREFERRED:
        return PREFERENCE
    return header if words else CHOICE


def attributes_and_liking(table: RawTable, attributes: list[str]) -> tuple[list[str], str | None]:
    """The option `liking` marks the attribute that is preference, or names the only one."""
    stated = None if table.options.liking == NONE else table.options.liking
    if attributes not in ([RANK], [CHOICE]):
        return attributes, stated and attribute_named(stated, attributes)
    if stated:
        return [stated], stated
    advice = (
        f"If preference was asked, give {as_keywords({'liking': PREFERENCE})}. Otherwise rename "
        f'the attribute "{attributes[0]}", in a description or with study.renamed.'
    )
    table.note(message("Nothing in the file names the attribute."), advice=advice)
    return attributes, None
