"""The steps of ``my_study`` that must work for every kind of study."""

from typing import TYPE_CHECKING, Any

from ..errors import DataError
from ..kinds import kind_named
from ..words import listing
from .exercise import Mark, wrong

if TYPE_CHECKING:
    from ..study import Study


def check_design(
    study: "Study", *, assessors: Any, products: Any, replicates: Any, attributes: Any
) -> Mark:
    """Compare the study as it was read with the study that was run.

    Parameters
    ----------
    study : Study
        The result of `sensorykit.read`.
    assessors, products, replicates, attributes : int
        How many of each the plan of the study has. A single tasting is one replicate.

    Returns
    -------
    Mark
        True if all four counts agree. It prints each count that differs, with the labels that were
        read, or else the products' names for you to confirm.

    See Also
    --------
    peek : Show the top of the file as it is.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(8, 5, 2)
    >>> sk.course.check_design(study, assessors=8, products=5, replicates=2, attributes=3)
    Not yet. Attributes: you ran 3, but the file was read as 1 (Attribute 1).
    """
    _require_read(study)
    planned = {
        "assessors": assessors,
        "products": products,
        "replicates": replicates,
        "attributes": attributes,
    }
    if not all(isinstance(number, int) for number in planned.values()):
        return Mark("blank", "Put a whole number in place of each set of dots.")
    differences = []
    for role, number in planned.items():
        labels = getattr(study, role)
        number_read = int(study.servings.max()) if role == "replicates" else len(labels)
        if number_read != number:
            differences.append(
                f"{role.capitalize()}: you ran {number}, but the file was read as {number_read} "
                f"({listing(labels, most=6)})."
            )
    if differences:
        return wrong(*differences)
    products = listing(study.products, most=12)
    return Mark("correct", f"The counts agree. Are these your products? {products}.")


def results(study: "Study") -> None:
    """Show the answer that page one of the study's report gives, and the tests behind it.

    Parameters
    ----------
    study : Study
        A study of any kind, from `sensorykit.read`.

    See Also
    --------
    sensorykit.report.answer_of : The answer as a value.
    sensorykit.report.write : The whole report.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.course.results(sk.datasets.hunter_triangle())  # doctest: +SKIP
    """
    from .. import report, show

    _require_read(study)
    answer = report.answer_of(study)
    show.answer(answer.headline, *answer.details)
    show.bullets([*answer.caveats, *answer.for_panel])
    show.table(kind_named(study.kind).load("statistics").verdicts(study))


def _require_read(study: object) -> None:
    from ..study import Study

    if not isinstance(study, Study):
        raise DataError(
            "No study has been read. Run the cell with sk.read, and answer its question if it "
            "asks one."
        )
