from . import (
    consumer as consumer,
    discrimination as discrimination,
    paired as paired,
    parts as parts,
    profile as profile,
    ranking as ranking,
    standards as standards,
)
from .answer import Answer as Answer
from .feedback import write_feedback as write_feedback
from .key import show_key as show_key, under_codes as under_codes
from .migration.upgrading import Upgraded as Upgraded, upgrade as upgrade
from .parts import (
    design_table as design_table,
    pages as pages,
    software as software,
)
from .running import answer_of as answer_of
from .settings import Settings as Settings
from .template import Template as Template
from .writing import Written as Written, write as write
