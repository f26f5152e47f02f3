"""Tables as CSV files, in which no name can become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# The signs = + - and @, with their full-width and small forms and the true minus.
_SIGNS = "=+\\-@\uff1d\uff0b\uff0d\uff20\ufe66\ufe62\ufe63\ufe6b\u2212"
# Where the comma is a decimal mark, a spreadsheet also starts a cell after a semicolon.
_FORMULA = re.compile(f'(?:^|(?<=;))(?=[\\s"]*[{_SIGNS}]|[\\t\\r])')

Cell = str | int | None


def as_csv(heads: Sequence[str], lines: Iterable[Sequence[Cell]]) -> bytes:
    """It starts with a byte order mark, without which spreadsheets misread UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(heads)
    writer.writerows([_as_text(cell) for cell in line] for line in lines)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: Cell) -> Cell:
    return _FORMULA.sub("'", cell) if isinstance(cell, str) else cell
