"""A column's numbers. Whether a comma is a decimal mark is decided for the whole column, never for one cell."""

import re
from collections.abc import Sequence
from decimal import Decimal

from perceptron.data.numbers import canonical, exact
from perceptron.data.table import Stored, Table, quoted
from perceptron.messages import InputError, note

_SPACES = " \u00a0\u2009\u202f'’"
_OTHER = {".": ",", ",": "."}
_PLAIN = re.compile(r"-?[0-9]{1,40}(?:\.[0-9]{1,40})?")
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


def read_numbers(table: Table, column: int, rows: Sequence[int], chosen: Sequence[int]) -> list[Decimal]:
    """Where a column does not show its decimal mark, only the other `chosen` ones may."""
    mark = _decimal_mark(table, column, chosen)
    cells = [table.columns[column][row] for row in rows]
    # The usual column is read in one pass.
    if mark == "." and all(map(_PLAIN.fullmatch, cells)):
        return list(map(canonical, map(Decimal, cells)))
    numbers = []
    for row, cell in zip(rows, cells, strict=True):
        try:
            numbers.append(_number(cell, mark))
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
    """The first row that proves each decimal mark, and under "1." or "1," the first that reads both ways."""
    found: dict[str, int] = {}
    for row, cell in enumerate(cells):
        if ("," in cell or ("." not in found and "." in cell)) and not isinstance(cell, Stored):
            point, comma = _FITS["."](cell), _FITS[","](cell)
            if point and comma:
                found.setdefault("1" + cell[-4], row)
            elif point or comma:
                found.setdefault("." if point else ",", row)
    return found


def _decimal_mark(table: Table, column: int, chosen: Sequence[int]) -> str:
    cells = table.columns[column]
    found = _witnesses(cells)
    proved = found.keys() & _OTHER
    if len(proved) == 2:
        raise InputError(
            f"{table.place(found[','], column)}: {quoted(cells[found[',']])} has a decimal comma, but "
            f"{quoted(cells[found['.']])} in {table.unit} {table.lines[found['.']]} has a point. "
            "Write the whole column one way."
        )
    row = found.get("1,", found.get("1."))
    if row is None:
        return min(proved, default=".")
    proved = proved or {mark for other in chosen for mark in _witnesses(table.columns[other]) if mark in _OTHER}
    # Semicolons come from the countries where a point separates thousands.
    if not proved and "1," not in found and table.delimiter != ";":
        return "."
    if len(proved) != 1:
        cell = cells[row]
        raise InputError(
            f"{table.place(row, column)}: {quoted(cell)} may be {cell[:-4]}{cell[-3:]} or {cell.replace(',', '.')}. "
            f"Write the column without thousands separators, or with one more decimal, as in {cell}0."
        )
    mark = proved.pop()
    # One comma typed among points, as in 1.5 and 1,234, would otherwise grow a thousandfold unseen.
    if (row := found.get("1" + _OTHER[mark])) is not None:
        value = _number(cells[row], mark)
        note(f'{table.place(row, column)}: read {quoted(cells[row])} as {value}, as "{mark}" is the decimal mark.')
    return mark
