"""The bytes of an .xlsx file, as a grid of cells."""

import io
import re
import zipfile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from perceptron.data.columns import find_choice
from perceptron.data.spelling import is_number
from perceptron.data.table import MAX_CELLS, MAX_LINES, Grid, Row, as_cell, listed, quoted, require_size
from perceptron.limits import MAX_TABLE_BYTES
from perceptron.messages import InputError, note

_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]{0,200}?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]{0,200}(?<!/)>""")


def read_workbook(content: bytes, origin: str, sheet: str | int | None) -> Grid:
    try:
        _require_modest(content, origin)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        index = find_choice(origin, "--sheet", "sheet", book.sheet_names, sheet)
        return _only_table(book, origin) if index is None else _grid(book, book.sheet_names[index], origin)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the Rust reader is not an Exception.
        raise InputError(f"{origin}: cannot read it as a workbook ({error}). Save it again as .xlsx or CSV.") from None


def _require_modest(content: bytes, origin: str) -> None:
    """The reader unpacks whole sheets and allots every cell of their rectangle, so measure both first."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_TABLE_BYTES:
            raise InputError(
                f"{origin}: unpacked, it is larger than the limit of {MAX_TABLE_BYTES // 1_000_000} MB. "
                "Save only the table, as CSV."
            )
        for part in archive.infolist():
            with archive.open(part) as file:
                # A part that lies about its size fails its checksum here.
                _require_compact(file.read(part.file_size + 1), origin)


def _require_compact(sheet: bytes, origin: str) -> None:
    cells = _FILLED_CELL.findall(sheet)
    last_row = max((int(row) for _, row in cells), default=0)
    last_letters = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters), default=b"")
    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last_letters.upper())))
    if last_row > MAX_LINES or last_row * width > MAX_CELLS:
        raise InputError(
            f"{origin}: a sheet reaches to {last_letters.decode()}{last_row}, past the limit of {MAX_LINES:,} rows "
            f"or {MAX_CELLS:,} cells. Delete the far cells, or save only the table."
        )


def _only_table(book: CalamineWorkbook, origin: str) -> Grid:
    grids = {
        sheet.name: _grid(book, sheet.name, origin)
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    }
    names = [name for name, grid in grids.items() if any(sum(map(is_number, row.cells)) > 1 for row in grid.rows)]
    if len(names) > 1:
        raise InputError(
            f"{origin}: several sheets hold numbers ({listed([quoted(name) for name in names], 12)}). "
            f"Choose one, for example: --sheet {quoted(names[0])}"
        )
    name = names[0] if names else max(grids, key=lambda name: len(grids[name].rows))
    if len(book.sheet_names) > 1:
        note(f"{origin}: read sheet {quoted(name)}. Choose another with --sheet.")
    return grids[name]


def _grid(book: CalamineWorkbook, name: str, origin: str) -> Grid:
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    origin = f"{origin}, sheet {quoted(sheet.name)}"
    require_size(origin, sheet.height, sheet.width, most_rows=MAX_LINES)
    # Rows and columns keep the numbers that they have on screen.
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[as_cell(value.value if isinstance(value, CellError) else value) for value in row] for row in values]
    _spread_merged_cells(sheet, rows)
    return Grid(origin, "row", [Row(line, cells) for line, cells in enumerate(rows, 1)])


def _spread_merged_cells(sheet: CalamineSheet, rows: list[list[str]]) -> None:
    """A label merged down several rows belongs to each of them, but is stored only in the first."""
    reached: dict[int, int] = {}
    for (top, left), (bottom, _) in sorted(sheet.merged_cell_ranges):
        if top < len(rows) and left < len(rows[top]) and top > reached.get(left, -1):
            reached[left] = bottom
            for row in rows[top + 1 : bottom + 1]:
                row[left] = row[left] or rows[top][left]
