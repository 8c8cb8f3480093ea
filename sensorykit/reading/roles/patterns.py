"""Columns with no role that follow a plan, as scores would not. A pattern alone only asks."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ...common.arrays import Codes, group_ids
from ...description import Choice, Question
from ...words import listing
from .. import names
from ..column import Column, quote
from ..grouping import balanced, counts_through, depth, follows, same_in_each, settled
from ..table import SET_ASIDE, RawTable

DesignKeys = Mapping[str, Codes]  # the rows' assessor, product, replicate, sitting and position
_BATCH = "product in each replicate"
_AMOUNT = re.compile(r"%|dos[eia]|[ck]on[cz]|level|pri[cx]|\b(m?g|ml|ph|ppm)\b", re.IGNORECASE)


def are_rankings(table: RawTable, found: Sequence[Column], sitting: Codes) -> bool:
    """Whether each assessor put the products in order. That is refused unless `kind` is given."""
    sitting = group_ids(sitting, table.group("attribute names"))
    sizes = np.bincount(sitting)
    if not found or np.median(sizes) < 3:
        return False
    checked = 0
    for column in found:
        # Ranks that are tied share their places, so the sum stays that of 1, 2, 3 ...
        sums = np.bincount(sitting, column.numbers)
        full = np.isfinite(sums) & (sizes >= np.quantile(sizes, 0.75))
        fitting = (sums == sizes * (sizes + 1) / 2)[full]
        within = (column.numbers >= 1) & (column.numbers <= sizes.max())
        if fitting.sum() < 0.8 * len(fitting) or column.share(within) < 0.9:
            return False
        checked += len(fitting)
    if checked < 4:
        return False
    if table.options.kind is None:
        stated = {"keep": found[0].name} if table.roles.get(found[0].name) == "order" else {}
        raise Question(
            f"Every assessor's values in {listing((quote(c.name) for c in found), most=3)} are a "
            "ranking of the products, and sensorykit does not analyse ranks. As scores, the "
            "product ranked first would come out lowest.",
            Choice("they are scores after all, high for strong", {"kind": "profile", **stated}),
        )
    return True


def usual_top(columns: Sequence[Column]) -> float:
    """How high the scores go in most columns. Of two, the lower counts."""
    tops = sorted(np.nanmax(column.distinct_numbers) for column in columns if column.numeric)
    return float(tops[(len(tops) - 1) // 2]) if tops else np.inf


def check_numbers(table: RawTable, found: Sequence[Column], design: DesignKeys) -> None:
    """Ask about numbers that the design accounts for, unless they stand among the labels."""
    last_key = max(key.position for key in table.having("assessor", "product"))
    highest = max(150, 1.5 * usual_top(found))
    plans = {**design, _BATCH: group_ids(design["product"], design["replicate"])}
    for column in found:
        if not column.numeric or column.levels == 1:
            continue
        by = next((key for key, codes in plans.items() if settled(column, codes)), None)
        is_order = counts_through(column, design["sitting"])
        far = np.nanmedian(column.distinct_numbers) > highest
        numbered = column.levels == len(table) >= 24 and column.whole
        numbered = numbered and bool(far or np.ptp(column.numbers) < 1.5 * len(table))
        among_labels = column.position < last_key < found[-1].position
        if among_labels and (numbered or (by and not is_order)):
            table.set_aside(column, f"describes the {by}" if by else "row number")
            continue
        if by:
            sign = f"has one value for each {by}, as a part of the design would"
        elif is_order:
            sign = "never has a number twice in a sitting, like a serving order"
        elif same_in_each(column, design["sitting"]):
            sign = "has the same values in every sitting, as a part of the design would"
        elif numbered or far:
            sign = "numbers the rows" if numbered else "lies far above the other scores"
        else:
            continue
        answers = _what_else(table, column, found, design)
        if by in ("product", _BATCH) and column.whole and not table.having("session"):
            session = Choice("it is the session", {"session": column.name})
            answers.insert(0 if by == _BATCH else len(answers), session)
        raise Question(f"The column {quote(column.name)} {sign}.", *answers)


def _what_else(
    table: RawTable, column: Column, found: Sequence[Column], design: DesignKeys
) -> list[Choice]:
    ignore = table.adding("it is no attribute", "ignore", column.name)
    keep = table.adding("it holds scores", "keep", column.name)
    sitting, product = design["sitting"], design["product"]
    is_order = counts_through(column, sitting) and column.levels <= depth(sitting)
    # A panel can agree closely on whole numbers, within its scale.
    cell = group_ids(product, column.codes)
    agreed = np.bincount(cell)[cell] > np.bincount(product)[product] / 2
    others = [other for other in found if other is not column]
    on_scale = max(column.distinct_values) <= max(usual_top(others), 10)
    leads = column is found[0] and not names.are_descriptors([column.header])
    like_design = leads or _AMOUNT.search(column.header)
    like_scores = on_scale and all(other.whole for other in found) and not like_design
    if like_scores and agreed.mean() > (0.7 if is_order else 0.9):
        return [keep, ignore]
    if not is_order or table.having("order") or follows(column, product):
        return [ignore, keep]
    order = Choice("it is the serving order", {"order": column.name})
    return [order, ignore, keep, Choice("it is the product", {"product": column.name})]


def check_labels(table: RawTable, column: Column, design: DesignKeys) -> None:
    """Ask about labels that cross the design: a second factor, or scores written in words."""
    if not 1 < column.levels <= min(30, len(table) / 4) or column.answered.mean() < 0.9:
        return
    described = [design[key] for key in design if key not in ("replicate", "sitting")]
    described += [c.codes for c in table.having("attribute names")]
    for replicate in table.having("replicate"):
        if names.meaning(replicate.header) == "replicate" and replicate.levels == column.levels:
            described.append(replicate.codes)
    if any(follows(column, key) for key in described):
        return
    answers = [table.adding("it is not needed", "ignore", column.name)]
    if balanced(column, group_ids(design["assessor"], design["product"])):
        product = [*table.names("product"), column.name]
        answers.insert(0, Choice("it is part of the product", {"product": product}))
    elif follows(column, design["sitting"]):
        return
    raise Question(
        f"The labels in {quote(column.name)}, such as {quote(column[column.answered.argmax()])}, "
        "describe neither the assessor nor the product. If they are scores, write them as numbers. "
        "If they are a control that changes, keep the rows of one control.",
        *answers,
    )


def require_one_product(table: RawTable) -> None:
    """With no column of products, ask about labels that may part the rows into several tests."""
    one_protocol = [
        c for c in table.having("protocol") if len({*map(names.protocol, c.texts)}) == 1
    ]
    for column in table.having(f"{SET_ASIDE}text", f"{SET_ASIDE}test details") + one_protocol:
        if column.numeric or not 1 < column.levels <= len(table) / 4 or column.blank.any():
            continue
        in_blocks = np.count_nonzero(np.diff(column.codes)) < column.levels
        named = names.squash(column.header) in names.COMPARISON
        planned = in_blocks and names.meaning(column.header) is None
        if (named or planned) and not all(map(names.is_arrangement, column.texts)):
            raise Question(
                f"The labels in {quote(column.name)}, such as {quote(column[0])}, part the rows, "
                "and no column names the product.",
                Choice("each is a test of its own", {"product": column.name}),
                table.adding("all the rows are one test", "ignore", column.name),
            )
