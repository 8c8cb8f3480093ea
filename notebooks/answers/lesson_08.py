"""The answers and hints of lesson 08."""

import numpy as np

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Function, Number, choice


def exercise_1() -> Exercise:
    return Number(
        (3 + 1) / (199 + 1),
        "Count the observed study as one more permutation, above and below the line.",
        [
            (3 / 199, "The observed study counts too: add 1 to both numbers."),
            (4 / 199, "The observed study is one more arrangement: add 1 below the line too."),
            (3 / 200, "The observed study reaches its own F: add 1 above the line too."),
            (197 / 200, "Count the permutations that reach the observed F, not those below it."),
        ],
    )


def exercise_2() -> Exercise:
    return choice(
        "c",
        a="That mixes everybody's scores, so nothing of an assessor is kept.",
        b="That separates the replicates, so a repeatable interaction turns into noise.",
    )


def exercise_3() -> Exercise:
    study = sk.datasets.simulated_cheese().select("Salty")

    def row(scheme: str, size: int):
        options = {"methods": "ten_berge", "scheme": scheme, "n_resamples": size, "n_jobs": 1}
        return sk.profile.permutation_test(study, **options).table.iloc[0]

    # All three schemes give about 0.5 here, so only their exact values tell them apart.
    sizes = (1999, 4999, 9999)
    right = [row("cells", size) for size in sizes]
    other = {row(s, n)["p_value"] for s in ("restricted", "unrestricted") for n in sizes}
    other -= {0.49, 0.5, 0.51, *(one["p_value"] for one in right)}
    return Number(
        right[-1]["p_value"],
        'Test cheese.select("Salty") with methods=["ten_berge"], and read p_value.',
        [
            (
                right[0]["p_nominal"],
                "That is from the F distribution or another method. Read ten_berge's p_value.",
            ),
            (right[0]["F"], "That is F. Read the column p_value."),
            *((p, "That is from another scheme. Leave scheme= out, for cells.") for p in other),
        ],
        tolerance=0.04,
    )


def exercise_4() -> Exercise:
    return Number(
        2 / 2**4,
        "Each assessor's two labels can stay or swap. Count the ways, and those that tie.",
        [
            (1 / 2**4, "Swapping everybody's labels gives the same F, so two of the ways tie."),
            (1 / 10_000, "More permutations only repeat the same few arrangements."),
        ],
    )


def exercise_5() -> Exercise:
    def fault(result: object, table: np.ndarray, _: np.random.Generator) -> str:
        if not isinstance(result, np.ndarray) or result.shape != table.shape:
            return "should give an array of the same shape. Return np.array(rows), after the loop."
        gave = f"gave {result.tolist()}."
        if not np.array_equal(np.sort(result), np.sort(table)):
            return f"{gave} Each row must keep that assessor's own scores, each of them once."
        # The rows of every case are sorted, so this is the permutation that each row got.
        orders = np.argsort(result)
        if (orders == np.sort(orders)).all(axis=1).sum() > 1:
            return (
                f"{gave} Some rows are in their old order. Permute every row, and keep the result."
            )
        if (orders == orders[0]).all():
            return f"{gave} All rows got the same permutation. Each assessor needs their own."
        return ""

    tables = [
        10 * np.arange(1, rows + 1)[:, None] + np.arange(size) for rows, size in [(3, 8), (4, 9)]
    ]
    return Function(
        [(table, np.random.default_rng(seed)) for seed, table in enumerate(tables)],
        fault,
        "Append rng.permutation(row) to a list for each row, and return np.array of the list.",
    )
