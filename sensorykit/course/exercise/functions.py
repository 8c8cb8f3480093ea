"""Exercises in which the learner writes a function, which the check calls on several inputs."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from .marks import Mark, wrong

Case = tuple[Any, ...]
Slip = tuple[Callable[..., float], str]


@dataclass(frozen=True)
class Function:
    """A function, which is called with the arguments of each case in turn.

    ``fault(result, *case)`` says what is wrong with a result, or gives "" for a right one.
    """

    cases: Sequence[Case]
    fault: Callable[..., str]
    hint: str

    def mark(self, given: Any) -> Mark:
        if not callable(given):
            return wrong("Give the function itself: its name, with no round brackets after it.")
        for case in self.cases:
            call = f"{getattr(given, '__name__', 'function')}({', '.join(map(_typed, case))})"
            try:
                result = given(*deepcopy(case))
            except Exception as error:  # whatever the learner's code may raise
                return wrong(f"{call} stopped with {type(error).__name__}: {error}.", self.hint)
            if result is ...:
                return Mark("blank", "Replace the dots with your code, and run the cell again.")
            if result is None:
                return wrong(f"{call} gave nothing back. Put the word return before its result.")
            if fault := self.fault(result, *case):
                return wrong(f"{call} {fault}")
        return Mark("correct", f"It gave the right result for all {len(self.cases)} inputs.")


def formula(
    right: Callable[..., float], cases: Sequence[Case], hint: str, slips: Sequence[Slip] = ()
) -> Function:
    """A function that gives one number. `slips` are usual wrong formulas, each with its advice."""

    def fault(result: Any, *case: Any) -> str:
        number = result[()] if isinstance(result, np.ndarray) else result
        if not isinstance(number, Real):
            return f"should give one number, but gave a {type(result).__name__}. {hint}"
        if _agree(number, right(*case)):
            return ""
        advice = next((advice for slip, advice in slips if _agree(number, slip(*case))), hint)
        return f"gave {float(number):.4g}, but should give {right(*case):.4g}. {advice}"

    return Function(cases, fault, hint)


def _agree(number: Any, expected: float) -> bool:
    return bool(np.isclose(float(number), expected, rtol=1e-3, atol=1e-9))


def _typed(argument: Any) -> str:
    """An argument as the learner can type it, to try the call for themselves."""
    if isinstance(argument, np.ndarray):
        return f"np.array({argument.tolist()})"
    return "rng" if isinstance(argument, np.random.Generator) else repr(argument)
