"""Which of the report's findings, tables and plots the explorer shows for each kind of study."""

from ...kinds import kind_named
from ...report import Settings
from ...report.profile import prepared
from ...study import Profile, Study
from .base import Views
from .choices import DiscriminationViews, PairedViews, RankingViews
from .scores import OneProductViews, ProfileViews

BY_STATISTICS: dict[str, type[Views]] = {
    "paired": PairedViews,
    "discrimination": DiscriminationViews,
    "ranking": RankingViews,
    "profile": ProfileViews,
}


def views_of(study: Study, settings: Settings) -> Views:
    """The views of the statistics that the study's kind is registered with."""
    if isinstance(study, Profile) and len(study.products) == 1:
        return OneProductViews(study, settings)
    if isinstance(study, Profile):
        study = prepared(study, settings)
    return BY_STATISTICS[kind_named(study.kind).statistics](study, settings)
