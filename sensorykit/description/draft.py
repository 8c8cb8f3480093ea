"""Writing a description for a person to edit: what is stated, what was found, what is open."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..words import listing
from .options import Data, Description, Report, options_of, stated
from .questions import Question
from .spelling import as_toml
from .stored import FORMAT

_EXAMPLES: dict[str, Any] = {
    "ignore": ["Age", "Booth"],
    "control": "Classic",
    "missing": [99, -1],
    "scale": [0, 10],
    "title": "Spring trial",
    "author": "The sensory lab",
    "audience": "client",
    "conclusions": ["We recommend the low-fat recipe.", "Its saltiness needs another test."],
    "wishes": {"Sweet": "less", "Creamy": "similar:0.5"},
}


def draft(
    description: Description,
    *,
    roles: Mapping[str, str],
    labels: Mapping[str, Sequence[str]],
    questions: Sequence[Question] = (),
    problem: str | None = None,
) -> str:
    """The text of a description. `labels` holds the assessors, products and attributes found."""
    lines = [
        *_comment(
            "What this study is. A line with one # is an example: take the # away to use it. "
            "Then run: sensorykit report THIS.toml -o report.pdf"
        ),
        f"format = {FORMAT}",
    ]
    if description.code_key:
        lines += _comment("Makes the assessors' codes. Keep it, and this file, inside the lab.")
        lines.append(as_toml("code_key", description.code_key))
    lines += ["", "[data]", as_toml("file", description.file)]
    lines += _data(description, roles, questions, problem)

    lines += ["", "[exclude]", *_comment("What to leave out, and the reason for the report.")]
    for noun in ("assessors", "products", "attributes"):
        excluded, known = getattr(description.exclude, noun), labels.get(noun, ())
        if noun == "assessors" and known:
            lines += _comment(f"The assessors are {listing(known, most=60)}.")
        example = "# " + as_toml(noun, {known[0] if known else "Label": "the reason"})
        lines.append(as_toml(noun, excluded) if excluded else example)
    for noun in ("products", "attributes"):
        lines += ["", f"[{noun}]", *_comment(options_of(description)[noun].help)]
        names = getattr(description, noun) or {label: label for label in labels.get(noun, ())}
        lead = "" if getattr(description, noun) else "# "
        lines += [lead + as_toml(label, name) for label, name in names.items()]
    lines += ["", "[groups]", *_comment(options_of(description)["groups"].help)]
    example = "# " + as_toml("Taste", labels.get("attributes", ("Sweet", "Sour"))[:2])
    lines += [as_toml(*group) for group in description.groups.items()] or [example]
    # Permission to replace files is for one run. In a file it would hold for every later one.
    report = stated(replace(description.report, replace=None))
    lines += ["", "[report]", *_options(Report, report), ""]
    return "\n".join(lines)


def _data(
    description: Description,
    roles: Mapping[str, str],
    questions: Sequence[Question],
    problem: str | None,
) -> list[str]:
    lines = []
    by_role: dict[str, list[str]] = {}
    for column, role in roles.items():
        by_role.setdefault(role, []).append(column)
    if by_role:
        lines += ["", "## The columns, as they are read now:"]
    for role, columns in by_role.items():
        lines += _comment(f"{role}: {', '.join(columns)}", "##   ")
    for question in questions:
        lines += ["", *_comment(f"QUESTION. {question.text}")]
        for choice in question.choices:
            lines += _comment(f"{choice.described}:", "##   ")
            lines += [f"# {as_toml(*setting)}" for setting in choice.settings.items()]
    if problem and not questions:
        lines += ["", *_comment(f"PROBLEM. {problem}")]
    # A role that is stated is no longer checked, so one that was only found stays a comment.
    asked = {key for q in questions for choice in q.choices for key in choice.settings}
    in_file = {key: by_role[key] for key in options_of(Data) if key in by_role}
    examples = {key: value for key, value in (_EXAMPLES | in_file).items() if key not in asked}
    return [*lines, "", *_options(Data, stated(description.data), examples)]


def _options(
    section: type, given: Mapping[str, Any], examples: Mapping[str, Any] = _EXAMPLES
) -> list[str]:
    lines, others = [], []
    for name, option in options_of(section).items():
        if name in given:
            lines.append(as_toml(name, given[name]))
        elif name in examples:
            lines += [*_comment(option.help), f"# {as_toml(name, examples[name])}"]
        elif name != "replace":
            others.append(name)
    return lines + _comment(f"The other keys are {listing(others)}.")


def _comment(text: str, lead: str = "## ") -> list[str]:
    words = "".join(filter(str.isprintable, " ".join(text.split())))
    return textwrap.wrap(words, 96, initial_indent=lead, subsequent_indent=lead)
