from . import arrange as arrange, radar as radar, style as style
from .arrange import panels as panels
from .assessor_lines import (
    interaction as interaction,
    interactions as interactions,
    own_scores as own_scores,
)
from .assessors import (
    p_mse as p_mse,
    p_mse_panels as p_mse_panels,
    performance as performance,
    tucker1 as tucker1,
    tucker1_panels as tucker1_panels,
)
from .biplot import loadings as loadings, product_map as product_map
from .cata import ideal as ideal, lifts as lifts
from .consumer import (
    jar as jar,
    jar_and_penalties as jar_and_penalties,
    jar_panels as jar_panels,
    penalties as penalties,
)
from .control import (
    against_control as against_control,
    control_map as control_map,
    control_panels as control_panels,
    differences as differences,
)
from .discrimination import (
    difference_intervals as difference_intervals,
    protocols as protocols,
    right_answers as right_answers,
)
from .dprimes import (
    dprime_intervals as dprime_intervals,
    dprime_map as dprime_map,
    dprime_profile as dprime_profile,
    wish_table as wish_table,
)
from .effects import (
    factor_interaction as factor_interaction,
    factor_panels as factor_panels,
    order_panels as order_panels,
    serving_order as serving_order,
)
from .heat import heat_map as heat_map
from .nulls import (
    corrected_p_values as corrected_p_values,
    f_values as f_values,
    null_distribution as null_distribution,
    null_p_values as null_p_values,
    pareto_tail as pareto_tail,
    scheme_comparison as scheme_comparison,
)
from .paired import (
    assessor_dprimes as assessor_dprimes,
    likelihood_ratios as likelihood_ratios,
    pooled_and_mixed as pooled_and_mixed,
    pooled_and_mixed_tests as pooled_and_mixed_tests,
    psychometric_curve as psychometric_curve,
    thurstone as thurstone,
    who_tasted_what as who_tasted_what,
)
from .planning import power as power
from .products import (
    means as means,
    means_map as means_map,
    scores as scores,
)
from .radar import spider as spider, spiders as spiders
from .ranking import head_to_head as head_to_head, ranking_scale as ranking_scale
