"""A table as text, whatever it came from, and the words with which a message points into it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import compress, count
from numbers import Real
from typing import NamedTuple

from perceptron.limits import MAX_POINTS
from perceptron.messages import InputError, counted, note

MAX_CELLS = 20_000_000
MAX_COLUMNS = 20_000
# Room for titles, and for the empty line that some Windows programs write after every row.
MAX_LINES = 3 * MAX_POINTS

_NUMBER = float | Decimal | Real

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "nat", "null", "none", "\\n", "н/д", "#н/д"}
    | {"?", ".", "-", "--", "–", "—"}
)


class Stored(str):
    """The text of a cell that was stored as a number, so that its point is surely a decimal point."""

    __slots__ = ()


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    """All rows of a file, before its header is known. Lines that start with # are in `comments`."""

    origin: str
    unit: str
    rows: list[Row]
    delimiter: str = ""
    comments: Sequence[Row] = ()


@dataclass(frozen=True)
class Table:
    """`names` are empty without a header. `lines` number the rows as the user sees them, in `unit`s."""

    origin: str
    unit: str
    names: Sequence[str]
    columns: Sequence[Sequence[str]]
    lines: Sequence[int]
    delimiter: str = ""

    def title(self, column: int) -> str:
        return quoted(self.names[column]) if self.names[column] else str(column + 1)

    def titles(self, columns: Sequence[int]) -> str:
        return listed([self.title(column) for column in columns], 12)

    def place(self, row: int, column: int) -> str:
        return f"{self.origin}, {self.unit} {self.lines[row]}, column {self.title(column)}"

    def rows_with(self, columns: Sequence[int]) -> list[int]:
        gaps = {row for column in columns for row in compress(count(), map(is_missing, self.columns[column]))}
        return [row for row in range(len(self.lines)) if row not in gaps]


def as_cell(value: object) -> str:
    if isinstance(value, Stored):
        return value
    if isinstance(value, str):
        # Byte-order marks turn up inside joined files, and NULs in fixed-width exports.
        return value.strip().strip("\ufeff\u200b\0\x1a")
    if isinstance(value, bytes):
        return as_cell(value.decode(errors="replace"))
    if isinstance(value, bool) or not isinstance(value, _NUMBER):
        return "" if value is None else str(value)
    text = str(Decimal(value) if isinstance(value, int) else value)
    return "" if text.lower() == "nan" else Stored(text.removesuffix(".0"))


def is_missing(cell: str) -> bool:
    """True also of the first cell of a row that was commented out."""
    return cell.lower() in MISSING or cell.startswith("# ")


def tidy(text: str) -> str:
    """A name fit to show: one line, composed accents, no control characters."""
    if not text.isprintable():
        text = "".join(" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def folded(text: str) -> str:
    """What two spellings of one name have in common."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold()


def shortened(text: str) -> str:
    return tidy(text if len(text) <= 60 else text[:59] + "…")


def quoted(text: str) -> str:
    return f'"{shortened(text)}"'


def listed(items: Sequence[object], most: int = 6) -> str:
    return ", ".join([*map(str, items[:most]), *["…"] * (len(items) > most)])


def note_lines(source: Grid | Table, lines: Sequence[int], what: str) -> None:
    """Count rows aloud. `what` has {} where the count goes."""
    if lines:
        unit = source.unit + "s" * (len(lines) > 1)
        note(f"{source.origin}: {what.format(counted(len(lines), 'row'))} ({unit} {listed(lines)}).")


def refuse_options(source: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name if name == 'labels' else '--' + name} does not apply to {source}. Leave it out.")


def require_size(origin: str, rows: int = 0, columns: int = 0, *, most_rows: int = MAX_POINTS) -> None:
    if rows > most_rows:
        raise InputError(f"{origin}: more rows than the limit of {MAX_POINTS:,} points. Use a sample of them.")
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            f"{origin}: the table is past the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. "
            "Keep only the columns that you need."
        )
