"""The whole permutation workload of Großmann et al., and their Table 1.

python -m benchmarks.paper [CHEESE.csv]
"""

import sys

import sensorykit as sk

from .measuring import time_and_memory


def workload(path: str | None = None) -> None:
    cheese = sk.datasets.cheese(path)
    test = sk.profile.permutation_test(cheese, scheme="unrestricted", n_resamples=200_000)
    print(sk.profile.compare_methods(test).round(2).T.to_string())
    test = sk.profile.permutation_test(cheese, scheme="restricted", n_resamples=1_000_000)
    print(sk.profile.compare_methods(test).round(2).T.rename_axis(columns="restricted").to_string())


if __name__ == "__main__":
    code = "import sys; from benchmarks.paper import workload; workload(*sys.argv[1:])"
    seconds, peak = time_and_memory([sys.executable, "-c", code, *sys.argv[1:]])
    print(f"15.6 million permutations, nine methods: {seconds:.0f} s, {peak:.2f} GB at the peak")
