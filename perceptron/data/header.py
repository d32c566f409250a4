"""Finding the table in a grid: its header, its rows, and the titles and notes around it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from perceptron.data.spelling import is_number, lone_number
from perceptron.data.table import Grid, Row, Table, folded, is_missing, note_lines, quoted, require_size, tidy
from perceptron.messages import InputError, counted, note

_SAMPLE_ROWS = 300
_TOTALS = ("total", "totals", "grand total", "sum", "mean", "average", "итого", "итог", "всего", "сумма", "среднее")
_UNITS = ("mm", "cm", "m", "km", "g", "kg", "s", "%", "°C", "мм", "см", "м", "км", "г", "кг")
_TWO_HALVES = re.compile(r"\d+[ \t;]+[-+]?\d+")
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces"}


class _Shape:
    """What the rows with numbers have in common, by which to tell them from a header or a title."""

    def __init__(self, sample: list[list[str]]) -> None:
        self.width = Counter(map(len, reversed(sample))).most_common(1)[0][0]
        votes: Counter[int] = Counter()
        for cells in sample:
            for column, cell in enumerate(cells[: self.width]):
                votes[column] += 1 if is_number(cell) else 0 if is_missing(cell) else -1
        self.numeric = [column for column, vote in votes.items() if vote > 0]
        self.words = Counter(
            (column, cell)
            for cells in sample
            for column, cell in enumerate(cells)
            if votes[column] <= 0 and not is_missing(cell)
        )

    def count(self, row: Row) -> tuple[int, int]:
        """How many numbers, and how many words, stand where numbers belong."""
        cells = [row.cells[column] for column in self.numeric if column < len(row.cells)]
        numbers = sum(map(is_number, cells))
        return numbers, len(cells) - numbers - sum(map(is_missing, cells))

    def is_sound(self, row: Row) -> bool:
        numbers, words = self.count(row)
        return not words and numbers >= min(2, len(self.numeric))

    def is_data(self, row: Row) -> bool:
        """True of a damaged row too, which must be reported and not passed over as a title."""
        known_label = any(cell in self.words for cell in enumerate(row.cells))
        return bool(self.count(row)[0]) or known_label or all(map(is_missing, row.cells))

    def is_header(self, row: Row) -> bool:
        return not self.is_data(row) and sum(map(bool, row.cells)) >= min(2, self.width)

    def merit(self, row: Row) -> tuple[int, bool, int]:
        """Names fill the table's width and differ from each other, as group names and units seldom do."""
        names = {cell for cell in row.cells if not is_missing(cell)}
        has_units = any(name[0] in "([" or name in _UNITS for name in names)
        return -abs(len(names) - self.width), not has_units, row.line


def find_table(grid: Grid, names: Sequence[str] = ()) -> Table:
    """A row that holds all of `names` is the header, even if it has numbers in it."""
    rows = _trimmed(grid.rows)
    sample = list(islice((row.cells for row in rows if any(map(is_number, row.cells))), _SAMPLE_ROWS))
    if not sample:
        raise _no_numbers(grid, rows)
    shape = _Shape(sample)
    start = next((index for index, row in enumerate(rows) if shape.is_sound(row)), len(rows))
    header = _find_header(grid, rows, start, shape, names)
    top = header.line if header else 0
    end = len(rows)
    while end > start + 1 and _is_remark(rows[end - 1], shape):
        end -= 1
    body = [row for row in rows[:start] if row.line > top and shape.is_data(row)]
    body += [row for row in rows[start:end] if row.line > top]
    body = _trimmed([row for row in body if not header or row.cells != header.cells or shape.is_sound(row)])
    used = {top, *(row.line for row in body)}
    note_lines(
        grid,
        [row.line for row in rows if row.line not in used and any(row.cells)],
        "skipped {} of titles, notes or totals",
    )
    return _table(grid, header, body, shape.width)


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether a column runs 0, 1, 2… or 1, 2, 3…"""
    first = lone_number(cells[0]) if cells else None
    numbers = (lone_number(cell) for cell in cells if cell)
    return first in (0, 1) and all(number == count for count, number in enumerate(numbers, int(first or 0)))


def column_names(cells: Sequence[str]) -> list[str]:
    """The 0, 1, 2… of a data frame are no names, and would clash with column numbers from 1."""
    return [""] * len(cells) if _is_numbering(cells) else [tidy(cell) for cell in cells]


def _is_numbering(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and counts_rows(cells[1:] if not cells[0] else cells) and "0" in cells[:2]


def _trimmed(rows: list[Row]) -> list[Row]:
    filled = [index for index, row in enumerate(rows) if any(row.cells)]
    return rows[filled[0] : filled[-1] + 1] if filled else []


def _no_numbers(grid: Grid, rows: list[Row]) -> InputError:
    if not rows:
        return InputError(f"{grid.origin} is empty. Give it a row for each point.")
    line, cells = rows[-1]
    return InputError(
        f"{grid.origin}: no row has numbers; {grid.unit} {line} is {quoted((grid.delimiter or ' ').join(cells))}. "
        "Give each point a row of plain numbers, with commas, semicolons, tabs or spaces between them."
    )


def _find_header(grid: Grid, rows: list[Row], start: int, shape: _Shape, names: Sequence[str]) -> Row | None:
    wanted = {folded(name) for name in names}
    named = [row for row in rows[: start + 1] if wanted and wanted <= set(map(folded, row.cells))]
    if candidates := named or [row for row in rows[:start] if shape.is_header(row)]:
        return max(candidates, key=shape.merit)
    first, last = rows[0], len(rows[0].cells) - 1
    # pandas heads unnamed columns 0, 1, 2. As a point, that row would be alone in its class.
    if last > 1 and _is_numbering(first.cells) and all(row.cells[last:] != first.cells[last:] for row in rows[1:]):
        classes = {row.cells[-1] for row in rows[1:]}
        if len(classes) > 1:
            note(f"{grid.origin}: took {grid.unit} {first.line} for a header that numbers the columns.")
            return first
    comment = grid.comment
    return comment if comment and len(comment.cells) == shape.width and shape.is_header(comment) else None


def _is_remark(row: Row, shape: _Shape) -> bool:
    """Whether a row at the foot of the table is a note or a total."""
    column, cell = next(((column, cell) for column, cell in enumerate(row.cells) if cell), (0, ""))
    is_total = folded(cell).rstrip(":") in _TOTALS and shape.words[column, cell] <= 1
    return not cell or is_total or (not shape.is_data(row) and not any(map(is_number, row.cells)))


def _table(grid: Grid, header: Row | None, body: list[Row], width: int) -> Table:
    if not body:
        raise InputError(f"{grid.origin}: there are no rows below the header. Give it a row for each point.")
    names = column_names(header.cells) if header else [""] * width
    if len(names) == width - 1 and all(row.cells[-1] for row in body) and counts_rows([row.cells[0] for row in body]):
        names.insert(0, "")  # R writes no name above its row numbers.
    width = len(names)
    require_size(grid.origin, sum(any(row.cells) for row in body))
    require_size(grid.origin, len(body), width, most_rows=len(body))
    _check_widths(grid, body, width, "the header has" if header else "most rows have")
    columns = [[cells[column] if column < len(cells) else "" for _, cells in body] for column in range(width)]
    if grid.delimiter == "," and any(map(_is_cut_at_decimal_commas, columns)):
        raise InputError(
            f"{grid.origin}, line {body[0].line}: the commas in {quoted(','.join(body[0].cells))} may be decimal "
            "commas or may separate cells. Write decimal points, or put semicolons between the cells."
        )
    return Table(grid.origin, grid.unit, names, columns, [row.line for row in body], grid.delimiter)


def _is_cut_at_decimal_commas(cells: Sequence[str]) -> bool:
    """Cut at its commas, "1,5 2,5" has the cell "5 2"."""
    return all(map(_TWO_HALVES.fullmatch, cells)) and not all(map(is_number, cells))


def _check_widths(grid: Grid, body: list[Row], width: int, norm: str) -> None:
    for line, cells in body:
        # Between spaces there is no telling which cell is absent.
        if any(cells[width:]) or (len(cells) < width and grid.delimiter == " "):
            raise InputError(
                f"{grid.origin}, {grid.unit} {line}: {quoted(grid.delimiter.join(cells))} has "
                f"{counted(len(cells), 'cell')}, but {norm} {width}. Give every row the same cells, and put quotation "
                f"marks around any that contain {_SEPARATORS.get(grid.delimiter, 'the separator')}."
            )
    short = [line for line, cells in body if len(cells) < width and any(cells)]
    note_lines(grid, short, "took the last cells to be empty in {} with too few")
