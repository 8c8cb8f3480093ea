"""What a report calls its kind of study."""

from typing import TYPE_CHECKING

from ..kinds import KINDS
from ..messages import Text, message

if TYPE_CHECKING:
    from ..study import Study

_CONSUMER_TEST = message("Consumer test")
TITLES = (*(kind.title for kind in KINDS.values()), _CONSUMER_TEST)


def title_of(study: "Study") -> Text:
    """The kind's title. Scores for liking or just-about-right are no descriptive analysis."""
    is_consumer_test = study.kind == "profile" and getattr(study, "is_consumer_test", False)
    return _CONSUMER_TEST if is_consumer_test else KINDS[study.kind].title
