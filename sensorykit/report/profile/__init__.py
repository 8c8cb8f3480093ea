"""The report of a descriptive analysis or a consumer test: what its template's cells call."""

from ..migration.released import explaining
from .control import show_control_summary, show_control_table
from .factors import show_factor_means, show_factor_plots, show_factor_tables, show_levels
from .leaders import candidates, show_candidate
from .liking import best_liked, liking_finding
from .methods import show_mam, show_method_comparison, show_methods
from .occasions import show_order, show_replicates
from .one_product import show_one_product
from .page_one import answer
from .panel import assessors_to_watch, attributes_to_watch, show_panel, show_training
from .products import (
    map_caption,
    map_finding,
    scores_finding,
    show_contrast,
    show_descriptions,
    show_spider,
)
from .scope import described, prepared, sections
from .sheet import overall, own_table, to_practise
from .tables import means_caption, show_means, show_verdicts

__all__ = [
    "answer",
    "assessors_to_watch",
    "attributes_to_watch",
    "best_liked",
    "candidates",
    "described",
    "liking_finding",
    "map_caption",
    "map_finding",
    "means_caption",
    "overall",
    "own_table",
    "prepared",
    "scores_finding",
    "sections",
    "show_candidate",
    "show_contrast",
    "show_control_summary",
    "show_control_table",
    "show_descriptions",
    "show_factor_means",
    "show_factor_plots",
    "show_factor_tables",
    "show_levels",
    "show_mam",
    "show_means",
    "show_method_comparison",
    "show_methods",
    "show_one_product",
    "show_order",
    "show_panel",
    "show_replicates",
    "show_spider",
    "show_training",
    "show_verdicts",
    "to_practise",
]

__getattr__ = explaining(__name__)
