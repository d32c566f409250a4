"""The bytes of a text file, as a grid of cells."""

import csv
import re
from collections.abc import Iterator

from perceptron.data.table import MAX_LINES, Grid, Row, as_cell, quoted, require_size
from perceptron.messages import InputError, note

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp1252")
DELIMITERS = (",", ";", "\t", " ")

# A # needs a space after it, because "#N/A" and "#ff0000" are cells.
_COMMENT = re.compile(r" *#+(?: +(?![ ,;])|$)")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?', re.IGNORECASE)
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 40, 20_000


def read_text(content: bytes, origin: str, encoding: str | None) -> Grid:
    text = _decode(content, origin, encoding).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    require_size(origin, text.count("\n"), most_rows=MAX_LINES)
    lines = text.split("\n")
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        lines[0] = ""
    comment = _blank_comments(lines)
    delimiter = hint[1] if hint and hint[1] != '"' else _find_delimiter(lines)
    if delimiter == " ":
        lines = [re.sub(r"[ \t]+", " ", line).strip() for line in lines]
    require_size(origin, len(lines), max(line.count(delimiter) for line in lines), most_rows=MAX_LINES + 1)
    return Grid(origin, "line", list(_split(lines, delimiter, origin)), delimiter, _as_names(comment, delimiter))


def _decode(content: bytes, origin: str, encoding: str | None) -> str:
    if encoding is None:
        import chardet

        encoding = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content) + 1)["encoding"]
        if encoding is None:
            raise InputError(f"{origin}: this is not text. Give a CSV or .xlsx file, or name its --encoding.")
        if not encoding.lower().startswith(("ascii", "utf-8")):
            note(f"{origin}: read as {encoding}. If names look wrong, give --encoding.")
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{origin}, line {line}: byte 0x{content[error.start]:02X} is not {encoding}. "
            "Give the file's own --encoding, or save it as UTF-8."
        ) from None
    except (LookupError, TypeError, ValueError):
        raise InputError(f"--encoding {encoding!r} is not known. Try utf-8, utf-16, cp1251 or cp1252.") from None


def _blank_comments(lines: list[str]) -> tuple[int, str]:
    """Empty the # lines, and return the last one above the table, where NumPy puts the column names."""
    last, above = (0, ""), True
    for index, line in enumerate(lines):
        if mark := _COMMENT.match(line):
            lines[index] = ""
            last = (index + 1, line[mark.end() :]) if above else last
        elif above and line.strip():
            above = False
    return last


def _as_names(comment: tuple[int, str], delimiter: str) -> Row | None:
    line, text = comment
    names = text.split(None if delimiter == " " else delimiter)
    return Row(line, [as_cell(name).strip('"') for name in names]) if text else None


def _find_delimiter(lines: list[str]) -> str:
    import clevercsv

    # The end of a file is free of titles. Padding would count as empty cells.
    filled = [line for line in lines if line.strip(" \t,;")][-_SAMPLE_LINES:]
    sample = "\n".join(re.sub(" +", " ", line[: _SAMPLE_CHARACTERS // len(filled)]).strip(" ") for line in filled)
    dialect = clevercsv.Detector().detect(sample.replace("\0", ""), delimiters=DELIMITERS, method="consistency")
    return str(dialect.delimiter) if dialect and dialect.delimiter else " "


def _split(lines: list[str], delimiter: str, origin: str) -> Iterator[Row]:
    # Without `strict`, one stray quotation mark would swallow the rows below it.
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    done = 0
    try:
        for cells in reader:
            if len(cells) > 1 or (cells and as_cell(cells[0])):
                yield Row(done + 1, [as_cell(cell) for cell in cells])
            done = reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{origin}, line {done + 1}: cannot split {quoted(lines[done])} into cells ({error}). "
            "Check that quotation marks come in pairs, each around a whole cell."
        ) from None
