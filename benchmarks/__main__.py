"""Every speed benchmark in one run: python -m benchmarks"""

from . import (
    commands,
    design_speed,
    everything,
    paired_speed,
    profile_speed,
    ranking_speed,
    reading,
    redraw,
)

BESIDE_OTHER_TOOLS = (commands, profile_speed, design_speed, paired_speed, ranking_speed, reading)

for benchmark in (*BESIDE_OTHER_TOOLS, redraw, everything):
    benchmark.main()
    print(flush=True)
