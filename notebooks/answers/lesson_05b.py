"""The answers and hints of lesson 05b. Its first two exercises are in lesson_05.py."""

from sensorykit.course.exercise import Exercise, Function

# The right outcome for each lower limit, upper limit and margin, and the reason for it.
CASES = {
    (-0.3, 0.4, 0.5): ("met", "The whole interval is inside the margin."),
    (-0.2, 0.9, 0.5): ("not demonstrated", "The upper limit is beyond the margin."),
    (-0.9, 0.2, 0.5): ("not demonstrated", "The lower limit is beyond minus the margin."),
    (0.7, 1.6, 0.5): ("not met", "The whole interval is above the margin."),
    (-1.8, -0.6, 0.5): ("not met", "The whole interval is below minus the margin."),
    (0.1, 0.4, 0.5): ("met", "The interval excludes 0, but all of it is inside the margin."),
    (0.3, 1.1, 0.5): ("not demonstrated", "Part of the interval is still inside the margin."),
    (-0.9, 0.9, 0.5): ("not demonstrated", "Both limits are outside, but the middle is inside."),
    (-0.2, 0.9, 1.0): ("met", "Use the argument margin, which is 1 here."),
}


def exercise_1() -> Exercise:
    def fault(result: object, *case: float) -> str:
        outcome, reason = CASES[case]
        is_right = str(result).lower() == outcome
        return "" if is_right else f"gave {result!r}, but should give {outcome!r}. {reason}"

    return Function(list(CASES), fault, "Use one if for each of the first two outcomes.")
