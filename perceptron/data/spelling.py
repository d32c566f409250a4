"""A column's numbers. Whether a comma is a decimal mark is decided for the whole column, never for one cell."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from perceptron.data.numbers import exact
from perceptron.data.table import Stored, Table, quoted
from perceptron.messages import InputError, note

_SPACES = " \u00a0\u2009\u202f'’"
_OTHER = {".": ",", ",": "."}
_MARK_NAMES = {".": "point", ",": "comma"}
_INFINITY = re.compile(r"[-+−]?(inf|infinity|∞)", re.IGNORECASE)


def _pattern(mark: str) -> re.Pattern[str]:
    grouped = rf"(?!0)\d{{1,3}}(?P<gap>[{_OTHER[mark]}{_SPACES}])\d{{3}}(?:(?P=gap)\d{{3}})*"
    scientific = rf"(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+−]?\d+)?"
    return re.compile(rf"[-+−–]?(?:{scientific}|{grouped}(?:[{mark}]\d*)?)")


_FITS = {mark: _pattern(mark).fullmatch for mark in _OTHER}
_TO_PLAIN = {mark: str.maketrans(mark + "–−", ".--", _OTHER[mark] + _SPACES) for mark in _OTHER}


def is_number(cell: str) -> bool:
    return bool(_FITS["."](cell) or _FITS[","](cell) or _INFINITY.fullmatch(cell))


def lone_number(cell: str) -> Decimal | None:
    """The value of a label or a row number. A comma that could be read both ways leaves it a word."""
    marks = [mark for mark in _OTHER if _FITS[mark](cell)]
    if not marks or (len(marks) == 2 and "," in cell):
        return None
    try:
        return exact(cell.translate(_TO_PLAIN[marks[0]]), "")
    except InputError:
        return None


def read_numbers(table: Table, column: int, rows: Iterable[int]) -> list[Decimal]:
    mark, cells = _decimal_mark(table, column), table.columns[column]
    numbers = []
    for row in rows:
        try:
            numbers.append(_number(cells[row], mark))
        except InputError as error:
            raise InputError(f"{table.place(row, column)}{error} Correct it, or empty it to skip the row.") from None
    return numbers


def _number(cell: str, mark: str) -> Decimal:
    if isinstance(cell, Stored):
        return exact(cell, "")
    if _FITS[mark](cell):
        return exact(cell.translate(_TO_PLAIN[mark]), "")
    raise InputError(f": {quoted(cell)} is not a {'finite' if _INFINITY.fullmatch(cell) else 'plain'} number.")


def _witnesses(cells: Sequence[str]) -> dict[str, int]:
    """The first row that proves each decimal mark, and under "?" the first that reads both ways."""
    found: dict[str, int] = {}
    for row, cell in enumerate(cells):
        if ("," in cell or "." in cell) and not isinstance(cell, Stored):
            point, comma = _FITS["."](cell), _FITS[","](cell)
            if point or comma:
                found.setdefault("?" if point and comma else "." if point else ",", row)
    return found


def _decimal_mark(table: Table, column: int) -> str:
    cells = table.columns[column]
    found = _witnesses(cells)
    proved = [mark for mark in found if mark != "?"]
    if len(proved) == 2:
        first, second = found[proved[0]], found[proved[1]]
        raise InputError(
            f"{table.place(second, column)}: {quoted(cells[second])} has a decimal {_MARK_NAMES[proved[1]]}, but "
            f"{quoted(cells[first])} in {table.unit} {table.lines[first]} has a {_MARK_NAMES[proved[0]]}. "
            "Write the whole column one way."
        )
    if "?" not in found:
        return proved[0] if proved else "."
    mark = proved[0] if proved else _mark_from_neighbours(table, column, found["?"])
    # One comma typed among points, as in 1.5 and 1,234, would otherwise grow a thousandfold unseen.
    for row, cell in enumerate(cells):
        if _OTHER[mark] in cell and mark not in cell and not isinstance(cell, Stored) and _FITS[mark](cell):
            note(
                f"{table.place(row, column)}: read {quoted(cell)} as {cell.translate(_TO_PLAIN[mark])}, "
                f"because other numbers have a decimal {_MARK_NAMES[mark]}."
            )
            break
    return mark


def _mark_from_neighbours(table: Table, column: int, row: int) -> str:
    """For a column in which every mark has three digits after it."""
    cells = table.columns[column]
    proved = {mark for other in table.columns for mark in _witnesses(other)} - {"?"}
    if len(proved) == 1:
        return proved.pop()
    row = next((row for row, cell in enumerate(cells) if "," in cell and is_number(cell)), row)
    place, cell = table.place(row, column), cells[row]
    whole, fraction = cell.translate(_TO_PLAIN["." if "," in cell else ","]), cell.replace(",", ".")
    # Semicolons come from the countries where a point separates thousands. Tabs come from anywhere.
    if "," in cell or proved or table.delimiter == ";":
        raise InputError(
            f"{place}: {quoted(cell)} may be {whole} or {fraction}, and the table does not show which. "
            f"Write the column without thousands separators, or with one more decimal, as in {cell}0."
        )
    if table.delimiter == "\t":
        note(f"{place}: read the point in {quoted(cell)} as a decimal point. If it means {whole}, write it so.")
    return "."
