"""Which options apply to which kind of study. One that cannot apply is refused."""

from collections.abc import Iterator
from dataclasses import replace

from ..errors import DataError
from ..kinds import KINDS
from ..words import either
from .options import JAR_ANSWERS, NONE, Data, stated

_SCORED = ("scores", "citations")
_CODED = ("citations", "choices", "right or wrong", "pairs")

# What a kind's answers must be for an option to apply. The other options apply to every kind.
APPLIES_TO = {
    "odd": ("right or wrong",),
    "control": (*_SCORED, "choices", "right or wrong"),
    "liking": (*_SCORED, "ranks", "pairs"),
    "jar": _SCORED,
    "ideal": _SCORED,
    "blank": (*_SCORED, "choices", "right or wrong", "ranks"),
    "rank_one": ("ranks",),
    "pair": ("choices", "pairs"),
    "scale": _SCORED,
    "batches": _SCORED,
}
# The same for each key of the option `answers`.
_CODE_APPLIES_TO = {
    **dict.fromkeys(("test", "control", "tie"), ("choices", "pairs")),
    **dict.fromkeys(("first", "second"), ("pairs",)),
    **dict.fromkeys(("right", "wrong", "yes", "no"), _CODED),
    **dict.fromkeys(JAR_ANSWERS, _SCORED),
}


def _restrictions(options: Data) -> Iterator[tuple[str, list[str]]]:
    """Each stated option that needs certain kinds, with those kinds."""
    given = {name: v for name, v in stated(options).items() if v is not False and v != NONE}
    needs = {name: APPLIES_TO[name] for name in given if name in APPLIES_TO}
    needs |= {f"answers ({key})": _CODE_APPLIES_TO[key] for key in options.answers}
    for option, answers in needs.items():
        yield option, [name for name, kind in KINDS.items() if kind.answers in answers]


def possible_kinds(options: Data) -> list[str]:
    """The kinds of study to which all of these options apply."""
    needed = [kinds for _, kinds in _restrictions(options)]
    allowed = [options.kind] if options.kind else KINDS
    return [name for name in allowed if all(name in kinds for kinds in needed)]


def require_applicable(options: Data, kind: str) -> None:
    """Refuse the first option that cannot apply to this kind of study."""
    for option, kinds in _restrictions(options):
        if kind not in kinds:
            has_blank_code = option.startswith("answers") and "" in options.answers.values()
            hint = " If an empty score means 0, give blank=0." if has_blank_code else ""
            raise DataError(
                f"The option {option} does not apply to a study of kind {kind}, only to "
                f"{either(kinds)}. Leave the option out, or state the right kind.{hint}"
            )


def with_implied_kind(options: Data) -> Data:
    """The options, checked against their kind. `rank_one` and `pair` imply one."""
    if options.kind:
        require_applicable(options, options.kind)
        return options
    kinds = possible_kinds(options)
    if not kinds:
        listed = "; ".join(
            f"{name} needs {either(kinds)}" for name, kinds in _restrictions(options)
        )
        raise DataError(f"No kind of study takes all of these options: {listed}.")
    if options.pair:
        return replace(options, kind="pairs")
    return replace(options, kind=kinds[0]) if len(kinds) == 1 else options
