"""The text of a file with separators, as a grid of cells."""

import csv
import re
from collections.abc import Iterator

from perceptron.data.spelling import is_number
from perceptron.data.table import MAX_LINES, Grid, Row, as_cell, quoted, require_size
from perceptron.messages import InputError

DELIMITERS = (",", ";", "\t", " ")

# A # needs a space after it, because "#N/A" and "#ff0000" are cells.
_COMMENT = re.compile(r" *#+(?: +(?![ ,;])|$)")
_EXCEL_HINT = re.compile(r'"?sep=([^"])"?', re.IGNORECASE)
_TWO_HALVES = re.compile(r"\d+[ \t;]+[-+]?\d+")
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 40, 20_000


def read_delimited(text: str, origin: str) -> Grid:
    require_size(origin, text.count("\n"), most_rows=MAX_LINES)
    lines = text.split("\n")
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        lines[0] = ""
    comments = {index: line for index, line in enumerate(lines) if "#" in line and _COMMENT.match(line)}
    for index in comments:
        lines[index] = ""
    delimiter = hint[1] if hint else _find_delimiter(lines)
    require_size(origin, len(lines), max(line.count(delimiter) for line in lines), most_rows=MAX_LINES + 1)
    rows = list(_split(lines, delimiter, origin))
    if delimiter == ",":
        _require_whole_numbers(rows, origin)
    # Each is split alone and loosely, because prose has stray quotation marks.
    split = [row for index, line in comments.items() for row in _split([line], delimiter, origin, index, strict=False)]
    return Grid(origin, "line", rows, delimiter, split)


def _find_delimiter(lines: list[str]) -> str:
    import clevercsv

    # The end of a file is free of titles. Padding would count as empty cells.
    filled = [line for line in lines if line.strip(" \t,;")][-_SAMPLE_LINES:]
    sample = "\n".join(re.sub(" +", " ", line[: _SAMPLE_CHARACTERS // len(filled)]).strip(" ") for line in filled)
    dialect = clevercsv.Detector().detect(sample.replace("\0", ""), delimiters=DELIMITERS, method="consistency")
    return str(dialect.delimiter) if dialect and dialect.delimiter else " "


def _split(lines: list[str], delimiter: str, origin: str, above: int = 0, *, strict: bool = True) -> Iterator[Row]:
    if delimiter == " ":
        lines = [" ".join(line.split("\t")).strip() for line in lines]
    # Without `strict`, one stray quotation mark would swallow the rows below it.
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=strict)
    done = 0
    try:
        for cells in reader:
            if len(cells) > 1 or (cells and as_cell(cells[0])):
                yield Row(above + done + 1, list(map(as_cell, cells)))
            done = reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{origin}, line {above + done + 1}: cannot split {quoted(lines[done])} into cells ({error}). "
            "Check that quotation marks come in pairs, each around a whole cell."
        ) from None


def _require_whole_numbers(rows: list[Row], origin: str) -> None:
    """Cut at its commas, "1,5 2,5" has the cell "5 2"."""
    for cells in zip(*(row.cells for row in rows[1:][-_SAMPLE_LINES:]), strict=False):
        if all(map(_TWO_HALVES.fullmatch, cells)) and not all(map(is_number, cells)):
            raise InputError(
                f"{origin}, line {rows[-1].line}: the commas in {quoted(','.join(rows[-1].cells))} may be decimal "
                "commas or may separate cells. Write decimal points, or put semicolons between the cells."
            )
