"""The error that a user's mistake raises."""

from collections.abc import Collection
from difflib import get_close_matches
from numbers import Integral


class DataError(ValueError):
    """A problem with a file, a study or an option. The message names the cause and the remedy."""


def require_choice(value: object, choices: Collection[str], what: str) -> str:
    """The one of `choices` that `value` is, as 7 is "7". Otherwise raise, naming the nearest."""
    if str(value) in choices:
        return str(value)
    folded = {choice.casefold(): choice for choice in choices}
    near = [folded[word] for word in get_close_matches(str(value).casefold(), folded, n=1)]
    listed = ", ".join(list(choices)[:20]) + (", ..." if len(choices) > 20 else "")
    hint = f"Did you mean {near[0]!r}?" if near else f"Choose from: {listed}."
    raise DataError(f"There is no {what} {value!r}. {hint}")


def require_probability(value: float, what: str = "alpha") -> None:
    """Raise unless `value` lies strictly between 0 and 1."""
    if not 0 < value < 1:
        raise DataError(f"{what} must lie between 0 and 1, such as 0.05 for 5%; got {value}.")


def require_count(value: object, what: str, least: int = 1) -> None:
    """Raise unless `value` is a whole number of at least `least`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise DataError(f"{what} must be a whole number of at least {least}; got {value!r}.")
