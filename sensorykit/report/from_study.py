"""A report from a data file, a description or a study: our template, run on the study.

The kernel takes a second to start, so pandas and the reader are imported only once it is under way.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import languages, render
from ..description import Report
from ..description.spelling import plain
from ..errors import DataError
from ..kinds import kind_named
from ..render.layout import AUDIENCES
from . import outputs, running
from .settings import Settings

if TYPE_CHECKING:
    from nbformat import NotebookNode

    from ..study import Study

MOST_RESULTS = 10_000  # products × attributes, which already make some hundreds of pages


def run(
    kernel: "render.Kernel",
    source: "Path | Study",
    options: Report,
    reading: Mapping[str, Any],
    target: Path,
) -> tuple["NotebookNode", Mapping[str, str], tuple[str, ...]]:
    """The notebook with its outputs, the key to its codes, and lines on what was read."""
    from ..reading import Reader
    from ..study import Study, require_kind
    from ..study.short_names import short_names

    ending, is_clients = target.suffix.lower(), options.audience == "client"
    is_editable = ending == ".ipynb" and not is_clients
    if not isinstance(source, Path) and (is_editable or reading):
        raise DataError(
            "A notebook report and read_options both need the data's file, not a study. "
            "Pass the file, or make one with study.to_frame().to_csv('scores.csv', index=False)."
        )
    language = languages.checked(options.language or languages.current())
    if isinstance(source, Path):
        reader = Reader.of(source, **reading)
        study, labels = reader.study(), reader.description.attributes
    else:
        require_kind(source, Study)
        study, labels = source, {}
    kernel.preload(f"{__package__}.{kind_named(study.kind).report}")
    read = (study.headline, *study.advice)
    _require_printable(study)
    settings, names = settings_for(study, labels, options), short_names(study.attributes)
    study = study.renamed(attributes=names)
    handed = _for_the_kernel(study, options, settings)

    from . import composing, notebooks

    notebooks.converter(ending)  # imports its libraries, while the kernel imports the statistics
    unneeded = running.unneeded_tags(ending, workbook=bool(options.tables))
    unneeded.update(AUDIENCES[options.audience or "all"])
    if ending == ".pptx":
        running.call(kernel, running.draw_for_slides)
        if not options.tables and not options.figures:
            unneeded.add("no-slide")
    notebook = kernel.execute(
        composing.for_study(study, settings, language),
        variables={"study": handed},
        is_wanted=running.chooser(kernel, unneeded),
    )
    if is_editable:
        sections = running.call(kernel, running.sections, "study, settings")
        notebook.metadata.sensorykit["sections"] = sections
    is_coded = not options.name_assessors
    if isinstance(source, Path) and not is_clients:
        notebook.metadata.sensorykit["data_name"] = Path(str(reader.description.file)).stem
    if isinstance(source, Path) and is_editable:
        stated = {name: plain(value, name) for name, value in reading.items()}
        path = outputs.seen_from(target, source)
        composing.read_again(notebook, path, stated, names, coded=is_coded)
    return notebook, study.key() if is_coded else {}, read


def _for_the_kernel(study: "Study", options: Report, settings: Settings) -> "Study":
    """The kernel is given only what the report may hold, so nothing else can reach a page."""
    from .clients import allowed_study
    from .names import Names

    if options.audience == "client":
        Names.of(study).refuse_in(settings.conclusions, "the conclusions")
        return allowed_study(study)
    return replace(study, code_key=None) if options.name_assessors else study.anonymised()


def _require_printable(study: "Study") -> None:
    if (results := len(study.products) * len(study.attributes)) > MOST_RESULTS:
        raise DataError(
            f"A report holds up to {MOST_RESULTS:,} products × attributes, and this study has "
            f"{results:,}. Choose some attributes at a time."
        )


def takes_wishes(study: "Study") -> bool:
    """Whether the study's products can be held to action standards against a control."""
    if study.analysis == "profile" and not study.control:
        return False
    return hasattr(kind_named(study.kind).load("statistics"), "wish_evidence")


def settings_for(study: "Study", labels: Mapping[str, str], options: Report) -> Settings:
    """The report's settings, checked against the study before anything is computed.

    `labels` are the description's names for the attributes. An action standard may be given by an
    attribute's label or by its name, and comes back under the short name that the report prints.
    """
    from ..study.short_names import short_names
    from ..study.wishes import parsed

    settings = Settings.of(options)
    if not options.wishes:
        return settings
    if not takes_wishes(study):
        raise DataError(
            "Action standards compare each product with a control, and this study has none. Name "
            "one if the products were scored, or else leave the action standards out."
        )
    names = short_names(study.attributes)
    shown = names | {label: names.get(name or label, name) for label, name in labels.items()}
    wanted = {shown.get(label, label): wish for label, wish in options.wishes.items()}
    wishes = parsed(study.renamed(attributes=names), wanted, settings.alpha)
    return replace(settings, wishes={name: wish.setting for name, wish in wishes.items()})
