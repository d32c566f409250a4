"""Which columns are x, y and the label: those that the user names, else the only ones that fit."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from perceptron.data.classes import has_classes, has_two_classes
from perceptron.data.header import counts_rows
from perceptron.data.spelling import is_number
from perceptron.data.table import Table, as_cell, folded, is_missing, quoted
from perceptron.messages import InputError, counted

Choice = str | int | None

_INDEX_NAMES = ("id", "index", "idx", "no", "no.", "row", "rownames", "unnamed: 0", "#", "номер", "no п/п")
_LABEL_NAMES = ("label", "class", "target", "класс", "метка")
_SAMPLE_CELLS = 200


def columns_named(table: Table, name: str) -> list[int]:
    wanted = _bare(name)
    same = [column for column, own in enumerate(table.names) if own and own == name]
    return same or [column for column, own in enumerate(table.names) if own and _bare(own) == wanted]


def _bare(name: str) -> str:
    """Alike for petal_length, Petal.Length and "# petal length"."""
    return re.sub(r"^#|[ _]|(?<=\D)[.-](?=\D)", "", folded(name))


def find_column(table: Table, option: str, choice: Choice) -> int | None:
    """A string is first tried as a name, and an integer as a number from 1."""
    if choice is None:
        return None
    text, width = as_cell(choice), len(table.columns)
    numbered = [column for column in range(width) if str(column + 1) == text]
    named = columns_named(table, text)
    found = (named or numbered) if isinstance(choice, str) else (numbered or named)
    if len(found) > 1:
        raise InputError(
            f"{table.origin}: columns {found[0] + 1} and {found[1] + 1} are both named {quoted(text)}. "
            f"Give {option} a number."
        )
    if not found:
        names = f"one of {table.titles(range(width))}, or" if any(table.names) else "(there is no header)"
        raise InputError(
            f"{table.origin}: there is no column {quoted(text)}. Give {option} {names} a number from 1 to {width}."
        )
    return found[0]


@dataclass
class Chooser:
    """Fills in the columns that were not given."""

    table: Table
    x: int | None
    y: int | None
    label: int | None = None
    labelled: bool = True

    def __post_init__(self) -> None:
        given = [column for column in (self.x, self.y, self.label) if column is not None]
        if twice := [column for column in given if given.count(column) > 1]:
            raise InputError(
                f"{self.table.origin}: column {self.table.title(twice[0])} is chosen twice. "
                "Give --x, --y and --label different columns."
            )
        samples = [list(islice((c for c in cells if not is_missing(c)), _SAMPLE_CELLS)) for cells in self.table.columns]
        self._free = [column for column, cells in enumerate(self.table.columns) if column not in given and any(cells)]
        self._numeric = {column for column, cells in enumerate(samples) if 2 * sum(map(is_number, cells)) > len(cells)}
        self._needed = (self.x, self.y).count(None)
        self._drop_index()

    def choose_label(self, classes: Sequence[str] | None) -> int:
        if self.label is None:
            self._require(self._needed + 1, "two columns of numbers and one of labels")
            self.label = self._only_label(classes)
            self._free.remove(self.label)
        return self.label

    def choose_axes(self) -> tuple[int, int]:
        self._require(self._needed, "two columns of numbers")
        # With nothing to choose from, reading the column will point at the cell that is not a number.
        found = self._free if len(self._free) == self._needed else [c for c in self._free if c in self._numeric]
        by_name = [column for name in "xy" for column in columns_named(self.table, name) if column in found]
        if self._needed == 2 == len(set(map(self._name, by_name))) == len(by_name):
            found = by_name
        if self._needed and len(found) != self._needed:
            raise self._no_axes(found)
        rest = iter(found)
        return next(rest) if self.x is None else self.x, next(rest) if self.y is None else self.y

    def _name(self, column: int) -> str:
        return folded(self.table.names[column])

    def _option(self, column: int) -> str:
        return shlex.quote(self.table.names[column] or str(column + 1))

    def _drop_index(self) -> None:
        """Row numbers are no feature, but 1, 2, 3… is a fair x when the table has nothing else."""
        self._free = [column for column in self._free if self._name(column) not in _INDEX_NAMES]
        first = next((column for column, cells in enumerate(self.table.columns) if any(cells)), None)
        if first is None or first not in self._free or first not in self._numeric:
            return
        unnamed = not self.table.names[first] and all(self.table.names[column] for column in self._free[1:])
        others = [column for column in self._free[1:] if column in self._numeric]
        counting = self._name(first) not in ("x", "y") and counts_rows(self.table.columns[first])
        wanted = self._needed + (self.labelled and self.label is None)
        if len(others) >= self._needed and len(self._free) > wanted and (unnamed or counting):
            self._free.remove(first)

    def _require(self, count: int, what: str) -> None:
        if len(self._free) < count:
            table = self.table
            row = (table.delimiter or ", ").join(cells[0] for cells in table.columns)
            raise InputError(
                f"{table.origin}: too few columns with data; {table.unit} {table.lines[0]} has "
                f"{counted(len(table.columns), 'cell')}: {quoted(row)}. Give the table {what}, besides any row numbers."
            )

    def _only_label(self, classes: Sequence[str] | None) -> int:
        columns, numbers = self.table.columns, self._numeric.intersection(self._free)
        possible = [column for column in self._free if len(numbers) - (column in numbers) >= self._needed] or self._free
        named = [column for column in self._free if self._name(column) in _LABEL_NAMES]
        if len(named) == 1 and (not classes or has_classes(columns[named[0]], classes)):
            return named[0]
        fit = [c for c in possible if (has_classes(columns[c], classes) if classes else has_two_classes(columns[c]))]
        # In a truth table every column has two values, and the result comes last.
        if len(fit) == 1 or len(fit) == len(self._free) == self._needed + 1:
            return fit[-1]
        # With none that fits, reading the likeliest column will say what is wrong with it.
        words = [column for column in possible if column not in numbers]
        # Names differ from row to row, and labels repeat.
        words = [column for column in words if 2 * len(set(map(folded, columns[column]))) <= len(columns[0])] or words
        if not fit and (len(words) == 1 or len(self._free) == self._needed + 1):
            return (words or possible)[-1]
        kind = f"the classes {quoted(classes[0])} and {quoted(classes[1])}" if classes else "two classes"
        found = f"columns {self.table.titles(fit)} each have" if fit else f"none of {self.table.titles(self._free)} has"
        example = self._option(fit[-1] if fit else (words or possible)[0 if words else -1])
        raise InputError(
            f"{self.table.origin}: {found} {'' if fit or classes else 'exactly '}{kind}. "
            f"Choose the column of labels, for example: --label {example}"
        )

    def _no_axes(self, found: list[int]) -> InputError:
        options = [option for option, column in (("--x", self.x), ("--y", self.y)) if column is None]
        if len(found) < self._needed:
            return InputError(
                f"{self.table.origin}: too few of columns {self.table.titles(self._free)} hold plain numbers. "
                f"Remove any units from the cells, and choose with {' and '.join(options)}."
            )
        example = " ".join(f"{option} {self._option(column)}" for option, column in zip(options, found, strict=False))
        return InputError(
            f"{self.table.origin}: columns {self.table.titles(found)} all hold numbers, and the plane has two axes.\n"
            f"Choose them, for example: {example}"
        )
