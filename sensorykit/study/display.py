"""How a study presents itself, in a terminal and in a notebook."""

import textwrap
from collections.abc import Sequence
from html import escape

import numpy as np

from ..words import NO_MATHS, listing
from .answers import Answers
from .roles import SetAside

_WIDTH = 88
Lines = list[tuple[str, str]]
# The roles of the columns behind each count.
_SOURCES = {
    "assessor": ("assessor",),
    "product": ("product", "product names", "pair"),
    "replicate": ("replicate",),
    "attribute": ("attribute", "attribute names"),
}


def counted(n: int, noun: str) -> str:
    """A number with its English noun."""
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"


def sizes(study: Answers) -> dict[str, str]:
    """The design in counts, by role."""
    served = study.servings
    least, most = int(served[served > 0].min(initial=served.max())), int(served.max())
    product = "test product" if study.kind == "paired" else "product"
    return {
        "assessor": counted(len(study.assessors), "assessor"),
        "product": counted(len(study.products), product),
        "replicate": counted(most, "replicate")
        if least == most
        else f"{least} to {most} replicates",
        "attribute": counted(len(study.attributes), "attribute"),
    }


def headline(study: Answers) -> str:
    """The study in one line, with the columns behind each count."""
    counts = []
    for role, size in sizes(study).items():
        names = [name for name, given in study.columns if given in _SOURCES[role]]
        source = f"{names[0]} to {names[-1]}" if len(names) > 3 else ", ".join(names)
        counts.append(f"{size} ({source})" if source else size)
    return f"{study.title}: {', '.join(counts)}"


def _design(study: Answers) -> Lines:
    lines: Lines = [
        ("Assessors", listing(study.assessors, most=20)),
        ("Products", listing(study.products, most=30)),
        ("Replicates", listing(study.replicates, most=10)),
        ("Attributes", listing(study.attributes, most=60)),
    ]
    if study.control:
        lines.insert(2, ("Control", study.control))
    lines += [(name, listing(dict.fromkeys(levels))) for name, levels in study.factors.items()]
    lines += [(group, listing(members, most=20)) for group, members in study.groups.items()]
    if study.liking:
        lines.append(("Liking", study.liking))
    if study.jar:
        lines.append(("JAR", listing(study.jar, most=60)))
    if study.ideal:
        lines.append(("Ideal", listing(study.ideal.products)))
    return [*lines, ("Missing", _missing(study))]


def _missing(study: Answers) -> str:
    served, parts = study.servings, []
    if blank := int(np.isnan(study.values).sum()):
        parts.append(counted(blank, "missing answer"))
    if absent := int((served == 0).sum()):
        parts.append(f"{counted(absent, 'assessor-product combination')} with no answers")
    if short := int(((served > 0) & (served < served.max())).sum()):
        parts.append(f"{counted(short, 'combination')} short of replicates")
    return "; ".join(parts) or "none"


def _columns(study: Answers) -> Lines:
    """Each role with its columns."""
    by_role: dict[str, list[str]] = {}
    for column, role in study.columns:
        by_role.setdefault(role, []).append(column)
    lines = [
        ("Attributes" if role == "attribute" else role.capitalize(), ", ".join(columns))
        for role, columns in by_role.items()
        if not isinstance(role, SetAside)
    ]
    return lines + [
        ("Set aside", f"{', '.join(columns)} ({role.reason})")
        for role, columns in by_role.items()
        if isinstance(role, SetAside)
    ]


def _sections(study: Answers) -> dict[str, Lines]:
    columns, lines = _columns(study), _design(study)
    if tuple(name for name, role in study.columns if role == "attribute") == study.attributes:
        lines = [line for line in lines if line[0] != "Attributes"]
    return {"Columns": columns, "Design": lines} if columns else {"Design": lines}


def as_text(study: Answers, notes: Sequence[str]) -> str:
    """Each column's role, the design, the missing values and the notes, for a terminal."""
    sections = _sections(study)
    indent = 4 + max(len(label) for lines in sections.values() for label, _ in lines)
    out = [headline(study)]
    for title, lines in sections.items():
        out += ["", title, *(_wrapped(text, f"  {label}".ljust(indent)) for label, text in lines)]
    if notes:
        out += ["", "Notes", *(_wrapped(note, "  - ") for note in notes)]
    return "\n".join(out)


def _wrapped(text: str, lead: str) -> str:
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )


def as_html(study: Answers, notes: Sequence[str]) -> str:
    """The same for a notebook. The classes keep MathJax from reading labels as formulas."""
    left = 'style="text-align: left; vertical-align: top"'
    rows = []
    for title, lines in _sections(study).items():
        for k, (label, text) in enumerate(lines):
            heading = title if k == 0 else ""
            rows.append(
                f"<tr><th {left}>{heading}</th><td {left}>{escape(label)}</td>"
                f"<td {left}>{escape(text)}</td></tr>"
            )
    items = "".join(f"<li>{escape(note)}</li>" for note in notes)
    return (
        f"<div {NO_MATHS}>"
        f"<p><strong>{escape(headline(study))}</strong></p>"
        f'<table style="table-layout: auto; margin-left: 0"><tbody>{"".join(rows)}</tbody></table>'
        + (f"<p><strong>Notes</strong></p><ul>{items}</ul>" if notes else "")
        + "</div>"
    )
