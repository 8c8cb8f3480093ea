"""Every speed benchmark in one run: python -m benchmarks"""

from . import commands, design_speed, paired_speed, profile_speed, reading, redraw

for benchmark in (commands, profile_speed, design_speed, paired_speed, reading, redraw):
    benchmark.main()
    print(flush=True)
