"""Finding the table in a grid: its header, its rows, and the titles and notes around it."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from perceptron.data.spelling import is_number
from perceptron.data.table import Grid, Row, Table, folded, is_missing, note_lines, quoted, require_size, tidy
from perceptron.messages import InputError, counted

_SAMPLE_ROWS = 300
_TOTALS = ("total", "totals", "grand total", "sum", "mean", "average", "итого", "итог", "всего", "сумма", "среднее")
_UNITS = ("mm", "cm", "m", "km", "g", "kg", "s", "h", "%", "°C", "мм", "см", "м", "км", "г", "кг")


class _Shape:
    """What the rows with numbers have in common, by which to tell them from a header or a title."""

    def __init__(self, sample: list[list[str]]) -> None:
        self.width = Counter(map(len, reversed(sample))).most_common(1)[0][0]
        cells = [cell for row in sample for cell in enumerate(row[: self.width]) if not is_missing(cell[1])]
        numbers = Counter(column for column, cell in cells if is_number(cell))
        filled = Counter(column for column, _ in cells)
        self.numeric = [column for column in numbers if 2 * numbers[column] > filled[column]]
        self.labels = {(column, cell) for column, cell in cells if column not in self.numeric}

    def values(self, row: Row) -> list[str]:
        """What stands where numbers belong."""
        return [cell for column, cell in enumerate(row.cells) if column in self.numeric and not is_missing(cell)]

    def is_sound(self, row: Row) -> bool:
        values = self.values(row)
        return len(values) >= min(2, len(self.numeric)) and all(map(is_number, values))

    def is_text(self, row: Row) -> bool:
        """False of a damaged row, which must be reported and not passed over as a title."""
        return not any(map(is_number, self.values(row))) and self.labels.isdisjoint(enumerate(row.cells))

    def is_title(self, row: Row) -> bool:
        """False of a row that only lacks its numbers, and of a full row of words."""
        return self.is_text(row) and bool(self.values(row)) and sum(map(bool, row.cells)) < self.width

    def has_gap(self, row: Row) -> bool:
        """True of "Ann,absent,", which is no header, since it would name only one feature."""
        return len(row.cells) >= self.width and len(self.values(row)) < min(2, len(self.numeric))

    def is_units(self, row: Row) -> bool:
        """False of a person's row that has a remark in brackets for a name or for a number."""
        return bool(self.values(row)) and all(map(_is_unit, filter(None, row.cells)))

    def emptied(self, row: Row) -> Row:
        return Row(row.line, [""] * self.width)

    def merit(self, row: Row) -> tuple[int, bool, int]:
        """Names fill the table's width and differ from each other, as group names and units seldom do."""
        return -abs(len(set(row.cells) - {""}) - self.width), not any(map(_is_unit, row.cells)), row.line


def find_table(grid: Grid, names: Sequence[str], *, every_row: bool = False) -> Table:
    """A row that holds all of `names` is the header. With `every_row`, every other row keeps its place."""
    sample = list(islice((row.cells for row in grid.rows if any(map(is_number, row.cells))), _SAMPLE_ROWS))
    if not sample:
        raise InputError(
            f"{grid.origin}: no {grid.unit} has numbers. "
            "Give each point a row of plain numbers, with commas, semicolons, tabs or spaces between them."
        )
    shape = _Shape(sample)
    header = _find_header(grid, shape, names, every_row)
    # A comment that is a row of the table in all but its first cell is data.
    rows = sorted(grid.rows + [row for row in grid.comments if _is_point(row, shape.width)])
    if header:
        rows = [row for row in rows if row.line > header.line and (row.cells != header.cells or shape.is_sound(row))]
    start, end = _span_of_points(rows, shape)
    if every_row:
        body = _top(rows[:start], shape, header) + rows[start:end] + _foot(rows[end:], shape)
    else:
        body = [row for row in rows[start:end] if any(row.cells)]
    used = {row.line for row in (header, *body) if row}
    skipped = [row.line for row in grid.rows if row.line not in used and any(row.cells)]
    note_lines(grid, skipped, "skipped {} of titles, notes or totals")
    return _table(grid, header, body, shape.width)


def counts_rows(cells: Sequence[str], first: int) -> bool:
    return all(cell.removesuffix(".0") == str(number) for number, cell in enumerate(filter(None, cells), first))


def column_names(cells: Sequence[str]) -> list[str]:
    """The 0, 1, 2… of a data frame are no names, and would clash with column numbers from 1."""
    return [""] * len(cells) if counts_rows(cells, 0) else [tidy(cell) for cell in cells]


def _is_unit(cell: str) -> bool:
    return cell in _UNITS or cell.startswith(("(", "[", "---"))


def _is_point(row: Row, width: int) -> bool:
    return len(row.cells) == width and sum(map(is_number, row.cells)) >= 2


def _find_header(grid: Grid, shape: _Shape, names: Sequence[str], every_row: bool) -> Row | None:
    start = next((index for index, row in enumerate(grid.rows) if shape.is_sound(row)), len(grid.rows) - 1)
    top, first = grid.rows[: start + 1], grid.rows[start]
    wanted = set(map(folded, names))
    named = [row for row in top if wanted and wanted <= set(map(folded, row.cells))]
    worded = [row for row in top if shape.is_text(row) and shape.values(row) and sum(map(bool, row.cells)) > 1]
    if every_row:
        worded = [row for row in worded if not shape.has_gap(row)]
    if named or worded:
        return max(named or worded, key=shape.merit)
    # pandas heads unnamed columns 0, 1, 2. As a point, that row would be alone in a third class.
    if len(first.cells) > 2 and counts_rows(first.cells, 0):
        classes = {row.cells[-1] for row in grid.rows[start + 1 :]}
        if len(classes) > 1 and first.cells[-1] not in classes:
            return first
    # NumPy writes its header as a comment.
    for line, cells in reversed(grid.comments):
        bare = Row(line, [cell.lstrip("# ") for cell in cells if cell.strip("#")])
        if line < first.line and len(bare.cells) == shape.width and shape.is_text(bare):
            return bare
    return None


def _span_of_points(rows: list[Row], shape: _Shape) -> tuple[int, int]:
    """Where the points start and end, without the titles above them and the notes and totals below."""
    start = next((index for index, row in enumerate(rows) if not shape.is_text(row)), 0)
    end = len(rows)
    while end > start + 1 and (shape.is_text(rows[end - 1]) or _is_total(rows[end - 1], rows)):
        end -= 1
    return start, end


def _top(rows: list[Row], shape: _Shape, header: Row | None) -> list[Row]:
    """The rows above the first point. To skip what only looks like a title would move every answer up."""
    if header:
        return [row for row in rows if not shape.is_units(row)]
    return [shape.emptied(row) if shape.is_title(row) else row for row in rows]


def _foot(rows: list[Row], shape: _Shape) -> list[Row]:
    """The rows below the last point. One that starts with "Sum" may be a person's, so its numbers are kept."""
    foot = []
    for row in rows:
        is_partial_total = not shape.is_text(row) and not shape.is_sound(row)
        foot.append(shape.emptied(row) if shape.is_title(row) or is_partial_total else row)
    return foot


def _is_total(row: Row, rows: list[Row]) -> bool:
    column, word = next((column, folded(cell)) for column, cell in enumerate(row.cells) if cell)
    if word.rstrip(":") not in _TOTALS:
        return False
    return not any(folded(cells[column]) == word for line, cells in rows if line < row.line and cells[column:])


def _table(grid: Grid, header: Row | None, body: list[Row], width: int) -> Table:
    names = column_names(header.cells) if header else [""] * width
    filled = [row.cells for row in body if any(row.cells)]
    first_cells = [cells[0] for cells in filled]
    if len(names) == width - 1 and all(cells[-1] for cells in filled) and counts_rows(first_cells, 1):
        names.insert(0, "")  # R writes no name above its row numbers.
    width = len(names)
    require_size(grid.origin, len(body), width)
    for line, cells in body:
        # Between spaces there is no telling which cell is absent.
        if any(cells[width:]) or (len(cells) < width and grid.delimiter == " "):
            raise InputError(
                f"{grid.origin}, {grid.unit} {line}: {quoted(grid.delimiter.join(cells))} has "
                f"{counted(len(cells), 'cell')}, but the table has {width}. Give every row the same cells, "
                "and put quotation marks around any that contain the separator."
            )
    short = [row for row in body if len(row.cells) < width]
    note_lines(grid, [row.line for row in short], "took the last cells to be empty in {} with too few")
    for row in short:
        row.cells.extend([""] * width)
    columns = [[row.cells[column] for row in body] for column in range(width)]
    return Table(grid.origin, grid.unit, names, columns, [row.line for row in body], grid.delimiter)
