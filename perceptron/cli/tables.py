"""Rows as aligned text or as CSV. Both stream, because a run may have a million steps."""

import csv
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache
from itertools import islice
from pathlib import Path

from perceptron.cli.console import say
from perceptron.files import replacing
from perceptron.trace.report import Cell, plain

Row = Sequence[Cell]

_BLOCK_ROWS = 2_000
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")
# Where semicolons separate cells, a spreadsheet starts a new one inside our quotes.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@－＝＋＠])')


def print_table(rows: Iterable[Row], digits: int | None = None) -> None:
    """The first row is the header. Columns fit the first block of rows, and widen later only if they must."""
    remaining, widths = iter(rows), list[int]()
    while block := list(islice(remaining, _BLOCK_ROWS)):
        columns = list(zip(*block, strict=True))
        texts = [_texts(column, f".{digits}g" if digits else "g") for column in columns]
        widths = [max(least, *map(len, cells)) for least, cells in zip(widths or [0] * len(texts), texts, strict=True)]
        sides = ["-" if isinstance(_last_value(column), str) else "" for column in columns]
        line = "  ".join(f"%{side}{width}s" for side, width in zip(sides, widths, strict=True))
        if not say("\n".join((line % cells).rstrip() for cells in zip(*texts, strict=True))):
            return


def _texts(column: Row, number_format: str) -> list[str]:
    return [format(cell, number_format) if type(cell) is Decimal else _text(cell) for cell in column]


def _text(cell: Cell) -> str:
    return "" if cell is None else str(cell)


def _last_value(column: Row) -> Cell:
    return next((cell for cell in reversed(column) if cell is not None), None)


def write_csv(rows: Iterable[Row], path: Path, names: Iterable[str]) -> None:
    # Excel reads a CSV as UTF-8 only behind a byte-order mark, which other readers trip over.
    encoding = "utf-8" if "".join(names).isascii() else "utf-8-sig"
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows([_exactly(cell) for cell in row] for row in rows)


def _exactly(cell: Cell) -> Cell:
    if isinstance(cell, Decimal):
        return plain(cell)
    return _inert(cell) if isinstance(cell, str) else cell


@cache
def _inert(text: str) -> str:
    """An apostrophe makes a spreadsheet show the text that it would have run. The class -1 stays a number."""
    return text if _NUMBER.fullmatch(text) else _FORMULA_START.sub("'", text)
