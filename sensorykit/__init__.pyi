from . import (
    consumer as consumer,
    course as course,
    datasets as datasets,
    discrimination as discrimination,
    paired as paired,
    plan as plan,
    plots as plots,
    power as power,
    profile as profile,
    ranking as ranking,
    report as report,
    show as show,
    simulate as simulate,
    widgets as widgets,
)
from .errors import DataError as DataError
from .languages import use_language as use_language
from .ranking import Pairs as Pairs, Ranking as Ranking
from .reading import read as read
from .study import Discrimination as Discrimination, Paired as Paired, Profile as Profile
from .widgets.explorer import explore as explore

__version__: str
