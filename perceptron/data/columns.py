"""Which columns are x, y and the label: those that the user names, else the only ones that fit."""

import re
import shlex
from collections.abc import Sequence
from itertools import filterfalse, islice

from perceptron.data.classes import has_classes
from perceptron.data.header import counts_rows
from perceptron.data.spelling import is_number
from perceptron.data.table import Table, as_cell, folded, is_missing, listed, quoted
from perceptron.messages import InputError

Choice = str | int | None
Given = Sequence[int | None]

_INDEX_NAMES = ("", "id", "index", "idx", "row", "rownames", "unnamed:0", "номер")
_LABEL_NAMES = ("label", "class", "target", "класс", "метка")
_WHOLE = re.compile(r"\d+(\.0)?")
_SAMPLE_CELLS = 200


def number_columns(table: Table) -> list[int]:
    samples = [list(islice(filterfalse(is_missing, cells), _SAMPLE_CELLS)) for cells in table.columns]
    return [column for column, cells in enumerate(samples) if 2 * sum(map(is_number, cells)) > len(cells)]


def find_columns(table: Table, **choices: Choice) -> Given:
    found = [find_choice(table.origin, f"--{name}", "column", table.names, choice) for name, choice in choices.items()]
    for column in found:
        if column is not None and found.count(column) > 1:
            raise InputError(f"{table.origin}: column {table.title(column)} is chosen twice. Choose different columns.")
    return found


def find_label(table: Table, axes: Given, classes: Sequence[str] | None) -> int:
    free, needed = _free(table, axes), axes.count(None)
    if len(free) <= needed:
        row = (table.delimiter or ", ").join(cells[0] for cells in table.columns)
        raise InputError(
            f"{table.origin}: too few columns with data; {table.unit} {table.lines[0]} is {quoted(row)}. "
            "Give the table two columns of numbers and one of labels."
        )
    numeric = set(number_columns(table)).intersection(free)
    named = [column for column in free if folded(table.names[column]) in _LABEL_NAMES]
    if len(named) == 1 and (not classes or has_classes(table.columns[named[0]], classes)):
        return named[0]
    useful = [column for column in free if not _is_idle(table, column)]
    if len(useful) <= needed:
        useful = free
    possible = [column for column in useful if len(numeric - {column}) >= needed] or free
    fit = [column for column in possible if has_classes(table.columns[column], classes)]
    # With none that fits, reading the likeliest column will say what is wrong with it.
    likely = fit or [column for column in possible if column not in numeric] or free
    # In a truth table every column has two values, and the result comes last.
    if len(useful) == needed + 1 and set(useful) <= set(likely):
        return useful[-1]
    if len(likely) == 1:
        return likely[0]
    # Names differ from row to row, and labels repeat.
    example = min(reversed(likely), key=lambda column: len(set(table.columns[column])))
    raise InputError(
        f"{table.origin}: any of columns {table.titles(likely)} may hold the classes. "
        f"Choose the column of labels, for example: --label {_option(table, example)}"
    )


def find_axes(table: Table, axes: Given, label: int, keep_order: bool) -> list[int]:
    free, needed = _free(table, [*axes, label]), axes.count(None)
    numeric = [column for column in number_columns(table) if column in free]
    useful = [column for column in numeric if not _is_idle(table, column)]
    named = [column for name in "xy" for column in _named(table.names, name) if column in numeric]
    if keep_order:
        named.sort()
    if needed == len(named) == 2:
        return named
    # Row numbers must not stand in for a feature that is written as "5 kg". Reading that one will point at the cell.
    with_digits = [column for column in free if column in numeric or re.search(r"\d", table.columns[column][0])]
    found = next((found for found in (useful, with_digits) if len(found) >= needed), free)
    if len(found) < needed:
        raise InputError(f"{table.origin}: too few columns besides the labels. Give it two columns of numbers.")
    chosen = _filled(axes, found)
    if len(found) > needed > 0:
        raise InputError(
            f"{table.origin}: columns {table.titles(found)} may each be a feature, and the plane has two axes.\n"
            f"Choose them, for example: --x {_option(table, chosen[0])} --y {_option(table, chosen[1])}"
        )
    return chosen


def find_features(table: Table, features: Sequence[str], axes: Given) -> list[int]:
    """The columns of new points: by the trained names, and by position only where there are none to go by."""
    known = list(axes)
    for index, name in enumerate(features):
        if known[index] is None and len(named := _named(table.names, name)) == 1 and named[0] not in known:
            known[index] = named[0]
    if None not in known:
        return _filled(known, [])
    numeric = [0, 1] if len(table.columns) == 2 else number_columns(table)
    nameless = tuple(features) == ("x", "y") or not any(table.names)
    if nameless and known == list(axes) and len(numeric) == 2:
        return _filled(axes, [column for column in numeric if column not in axes])
    # An example would be a guess, and would be copied.
    raise InputError(
        f"{table.origin}: the columns of numbers are {table.titles(numeric)}. "
        f"Say with --x which is {quoted(features[0])}, and with --y which is {quoted(features[1])}."
    )


def find_choice(origin: str, option: str, kind: str, names: Sequence[str], choice: Choice) -> int | None:
    """The column or sheet that is meant. A string is first tried as a name, and an integer as a number from 1."""
    if choice is None:
        return None
    text = as_cell(choice)
    numbered = [index for index in range(len(names)) if str(index + 1) == text]
    named = _named(names, text)
    found = (named or numbered) if isinstance(choice, str) else (numbered or named)
    if len(found) != 1:
        known = listed([quoted(name) for name in names if name], 12) or "the names in a header"
        raise InputError(
            f"{origin}: there is {'more than one' if found else 'no'} {kind} {quoted(text)}. "
            f"Give {option} one of {known}, or a number from 1 to {len(names)}."
        )
    return found[0]


def _named(names: Sequence[str], name: str) -> list[int]:
    same = [index for index, own in enumerate(names) if own and own == name]
    return same or [index for index, own in enumerate(names) if own and _bare(own) == _bare(name)]


def _bare(name: str) -> str:
    """Alike for petal_length, Petal.Length and "# petal length"."""
    return re.sub(r"^#|[ _]|(?<=\D)[.-](?=\D)", "", folded(name))


def _free(table: Table, taken: Given) -> list[int]:
    return [column for column, cells in enumerate(table.columns) if column not in taken and any(cells)]


def _is_idle(table: Table, column: int) -> bool:
    """Whether a column is a constant, or numbers the rows."""
    cells = list(filter(None, table.columns[column]))
    if column == 0 and _bare(table.names[0]) != "x" and (counts_rows(cells, 0) or counts_rows(cells, 1)):
        return True
    is_index = any(table.names) and _bare(table.names[column]) in _INDEX_NAMES and all(map(_WHOLE.fullmatch, cells))
    return is_index or (is_number(cells[0]) and len(set(cells)) == 1)


def _filled(axes: Given, found: Sequence[int]) -> list[int]:
    rest = iter(found)
    return [next(rest) if axis is None else axis for axis in axes]


def _option(table: Table, column: int) -> str:
    return shlex.quote(table.names[column] or str(column + 1))
