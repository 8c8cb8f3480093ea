"""Holding the numbers in a lesson's prose to its results."""


def quoted(text: str, value: float) -> None:
    """Raise unless `value` rounds to `text`, a number as the prose prints it.

    >>> quoted("65.2%", 30 / 46)
    >>> quoted("−1.10", -1.2)
    Traceback (most recent call last):
    AssertionError: The text says −1.10, but the result is -1.2.
    """
    digits = text.replace("−", "-").replace(",", "").removesuffix("%")
    scaled = 100 * value if text.endswith("%") else value
    half_a_step = 0.5 * 10.0 ** -len(digits.partition(".")[2])
    if not abs(scaled - float(digits)) <= half_a_step * (1 + 1e-9):
        raise AssertionError(f"The text says {text}, but the result is {value:g}.")
