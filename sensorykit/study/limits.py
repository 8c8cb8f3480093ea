"""How large a file or a study may be. Anything larger is refused before it is built."""

from ..errors import DataError

FILE_MB = 150
UNPACKED_MB = 400
TEXT_CELLS = 40_000_000
WORKBOOK_CELLS = 10_000_000
SCORES = 6_000_000
PRODUCTS = 200
ATTRIBUTES = 1_000
# Analyses hold one attribute as a dense array of assessors × products × replicates.
DENSE_CELLS = 20_000_000
# Before a table is read, up to this many columns are assumed to hold something other than scores.
OTHER_COLUMNS = 20

TRIM = "Delete stray cells far from the table, or split the study into several files."


def require_within(size: float, limit: int, what: str, remedy: str) -> None:
    """Raise if `size` is past `limit`."""
    if size > limit:
        raise DataError(f"There are {size:,.0f} {what}, and the limit is {limit:,}. {remedy}")


def require_cells(rows: int, cells: int) -> None:
    """Raise, before a table is read, if its size alone shows that it holds too many scores."""
    require_within(rows, SCORES + 1_000, "rows", TRIM)
    if cells > TEXT_CELLS or cells - OTHER_COLUMNS * rows > SCORES:
        raise DataError(f"There are {cells:,} cells, and the limit is {SCORES:,} scores. {TRIM}")


def require_columns(size: int) -> None:
    """Raise if there are far more columns than there may be attributes."""
    require_within(size, 2 * ATTRIBUTES, "columns", "Keep only the attributes that you need.")


def require_combinations(size: int) -> None:
    """Raise if an attribute would not fit in a dense array."""
    remedy = "Check the assessor and product columns, or split the study."
    require_within(size, DENSE_CELLS, "combinations of assessor, product and replicate", remedy)


def require_products(size: int) -> None:
    """Raise if there are too many products to compare in pairs."""
    remedy = "Check that the product column holds products, and not blinding codes or row numbers."
    require_within(size, PRODUCTS, "products", remedy)


def require_attributes(size: int) -> None:
    """Raise if there are too many attributes."""
    require_within(size, ATTRIBUTES, "attributes", "Keep only the attributes that you need.")


def require_scores(size: float) -> None:
    """Raise if a table of `size` scores, missing ones included, is too large."""
    require_within(
        size, SCORES, "scores, counting missing ones", "Split the study into several files."
    )
