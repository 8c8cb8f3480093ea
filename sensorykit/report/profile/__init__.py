"""The results of a profile study, put into words, tables and pages."""

# ruff: noqa: F401  (these are the names that a report notebook calls)

from ...plots.units import decimals
from .effects import (
    effects_finding,
    effects_table,
    factor_finding,
    order_sentence,
    replicate_sentences,
    replicates,
    shifted,
)
from .page_one import show_overview, summary
from .paging import (
    control_pages,
    factor_pages,
    interaction_pages,
    map_pages,
    null_pages,
    p_mse_pages,
    performance_pages,
    spider_pages,
    tucker_pages,
)
from .panel import (
    assessor_table,
    flagged,
    is_trained_panel,
    most_flagged,
    standing_finding,
    standings,
    training,
    training_finding,
    without_outliers,
)
from .products import (
    alike_finding,
    control_finding,
    map_finding,
    map_words,
    product_map,
    range_finding,
    verdict_finding,
    wish_finding,
    wished,
    wishes_in_words,
)
from .sheet import own_attributes, own_standing, own_table, to_practise
from .tables import (
    clearest,
    control_table,
    f_table,
    lettered_means,
    methods_table,
    verdict_table,
    wish_table,
)
