"""A study with the names, groups, control and exclusions of its description."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from ..description import Description
from ..errors import DataError, require_choice
from . import editing
from .studies import Profile, Study


def described(study: Study, stated: Description, file: str = "") -> Study:
    """A label may be given as in the data or as it is shown. `file` places a mistake."""

    @contextmanager
    def within(section: str) -> Iterator[None]:
        try:
            yield
        except DataError as error:
            raise DataError(f"{file}, in [{section}]: {error}" if file else str(error)) from None

    names: dict[str, Mapping[str, str]] = {
        "assessor": {},
        "product": stated.products,
        "attribute": stated.attributes,
    }

    def shown(role: str, label: str) -> str:
        return names[role].get(label) or label

    study = replace(study, code_key=stated.code_key or study.code_key)
    for role in filter(names.get, names):
        with within(f"{role}s"):
            study = editing.renamed(study, role, names[role]).validated()
    groups = {
        group: [shown("attribute", label) for label in labels]
        for group, labels in stated.groups.items()
        if group
    }
    with within("groups"):
        study = editing.grouped(study, groups) if groups else study
    if control := stated.data.control:
        with within("data"):
            if isinstance(study, Profile):
                control = require_choice(shown("product", control), study.products, "product")
        study = replace(study, control=control)
    with within("exclude"):
        for role in names:
            reasons = getattr(stated.exclude, f"{role}s").items()
            study = editing.without(study, role, {shown(role, k): why for k, why in reasons})
        return study.validated() if study.exclusions else study
