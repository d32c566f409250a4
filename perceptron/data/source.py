"""Whatever the user gives, as a Dataset, as new points, or as columns of numbers."""

import csv
import os
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, TypedDict, Unpack

from msgspec.structs import replace

from perceptron.data.builtin import BUILTINS
from perceptron.data.classes import class_key, read_labels
from perceptron.data.columns import Choice, find_axes, find_columns, find_features, find_label, number_columns
from perceptron.data.dataset import Dataset, Point
from perceptron.data.formats import read_file
from perceptron.data.header import find_table
from perceptron.data.memory import read_memory, with_labels
from perceptron.data.spelling import read_numbers
from perceptron.data.table import Table, as_cell, quoted, refuse_options, tidy
from perceptron.messages import InputError, note


class DataOptions(TypedDict, total=False):
    x: Choice
    y: Choice
    label: Choice
    classes: str | Sequence[object] | None
    class_names: str | Sequence[str] | None
    axis_names: str | Sequence[str] | None
    sheet: Choice
    encoding: str | None


def is_builtin(source: object) -> bool:
    """A built-in name wins over a file of that name, which is still there as ./name."""
    return isinstance(source, str) and source in BUILTINS


def load_dataset(
    source: Any = "insects",
    labels: Any = None,
    *,
    keep_order: bool = False,
    every_row: bool = False,
    **options: Unpack[DataOptions],
) -> Dataset:
    """Read a built-in name, a path, "-" for standard input, a Dataset, or rows, an array or a data frame.

    With `keep_order`, columns named y and x stay in that order, as the weights of a user's own loop do.
    With `every_row`, a row that would be left out is refused, as a log refers to points by their places.
    """
    if unknown := sorted(options.keys() - DataOptions.__annotations__.keys()):
        raise InputError(f"{unknown[0]} is not an option. Data takes {', '.join(DataOptions.__annotations__)}.")
    class_names = _pair("--class-names", options.pop("class_names", None))
    axis_names = _pair("--axis-names", options.pop("axis_names", None))
    if class_names and class_names[0] == class_names[1]:
        raise InputError(f"--class-names has {quoted(class_names[0])} twice. Give two different names.")
    if isinstance(source, Dataset):
        refuse_options("a Dataset", labels=labels, **options)
        dataset = source
    elif is_builtin(source):
        refuse_options(f'the built-in set "{source}"', labels=labels, **options)
        if Path(source).is_file():
            note(f'"{source}" is the built-in set. For the file of that name, write ./{source}')
        dataset = BUILTINS[source]()
    elif isinstance(source, str) and source.isalnum() and not os.path.lexists(source):
        raise InputError(f"{source}: no such file. Give a file, or one of the built-in sets: {', '.join(BUILTINS)}.")
    else:
        dataset = _from_table(source, labels, options, keep_order, every_row)
    return replace(dataset, classes=class_names or dataset.classes, features=axis_names or dataset.features)


def read_points(
    source: Any,
    features: Sequence[str],
    *,
    x: Choice = None,
    y: Choice = None,
    sheet: Choice = None,
    encoding: str | None = None,
) -> list[Point | None]:
    """New points, one for each row, with None where a value is missing."""
    table = _read_table(source, _names_among(x, y) or features, sheet, encoding, every_row=True)
    if not table.lines:
        return []
    axes = find_features(table, features, find_columns(table, x=x, y=y))
    across, up = (_with_gaps(table, axis, axes) for axis in axes)
    return [None if a is None or b is None else (a, b) for a, b in zip(across, up, strict=True)]


def read_number_columns(
    source: Any, *, sheet: Choice = None, encoding: str | None = None
) -> dict[str, list[Decimal | None]]:
    """Each column of numbers under its name, or else its number from 1. None stands for a missing value."""
    table = _read_table(source, (), sheet, encoding)
    columns = number_columns(table)
    names = [table.names[column] or str(column + 1) for column in columns]
    if len(set(names)) < len(names):
        raise InputError(f"{table.origin}: two of columns {table.titles(columns)} have one name. Rename one.")
    return {name: _with_gaps(table, column, columns) for name, column in zip(names, columns, strict=True)}


def _from_table(source: Any, labels: Any, options: DataOptions, keep_order: bool, every_row: bool) -> Dataset:
    classes = _pair("--classes", options.get("classes"))
    if classes and class_key(classes[0]) == class_key(classes[1]):
        raise InputError(f"--classes has {quoted(classes[0])} twice. Give two different classes.")
    choices = {"x": options.get("x"), "y": options.get("y"), "label": options.get("label")}
    if isinstance(source, str | os.PathLike):
        refuse_options("a file, whose labels are in the column that `label` names", labels=labels)
    table = _read_table(source, _names_among(*choices.values()), options.get("sheet"), options.get("encoding"))
    if not table.lines:
        raise InputError(f"{table.origin} is empty. Give it a row for each point.")
    x, y, label = given = find_columns(table, **choices)
    if labels is not None:
        refuse_options("points that come with their labels", label=choices["label"])
        table, label = with_labels(table, labels), len(table.columns)
    if label is None:
        label = find_label(table, (x, y), classes)
    x, y = axes = find_axes(table, (x, y), label, keep_order)
    if None in given and (labels is None or len(table.columns) > 3):
        note(
            f"{table.origin}: x is column {table.title(x)}, y is column {table.title(y)} "
            f"and the label is column {table.title(label)}."
        )
    kept, names = read_labels(table, label, classes, table.rows_with(axes))
    if every_row and len(kept) < len(table.lines):
        raise InputError(f"{table.origin}: rows were left out, which moves the points' numbers. Delete those rows.")
    features = table.names[x] or "x", table.names[y] or "y"
    across, up = (read_numbers(table, axis, list(kept), axes) for axis in axes)
    return Dataset(tuple(zip(across, up, strict=True)), tuple(kept.values()), features, names, None)


def _with_gaps(table: Table, column: int, chosen: Sequence[int]) -> list[Decimal | None]:
    rows = table.rows_with([column])
    numbers = dict(zip(rows, read_numbers(table, column, rows, chosen), strict=True))
    return [numbers.get(row) for row in range(len(table.lines))]


def _names_among(*choices: Choice) -> list[str]:
    return [choice for choice in choices if isinstance(choice, str) and not choice.strip().isdigit()]


def _read_table(
    source: Any, names: Sequence[str], sheet: Choice, encoding: str | None, *, every_row: bool = False
) -> Table:
    if not isinstance(source, str | os.PathLike):
        refuse_options("data that is not in a file", sheet=sheet, encoding=encoding)
        return read_memory(source, "the data")
    content = read_file(os.fsdecode(source), sheet, encoding)
    return content if isinstance(content, Table) else find_table(content, names, every_row=every_row)


def _pair(option: str, value: object) -> tuple[str, str] | None:
    if value is None:
        return None
    items: Iterable[object] = ()
    if isinstance(value, str):
        items = next(csv.reader([tidy(value[: csv.field_size_limit()])], skipinitialspace=True), ())
    elif isinstance(value, Iterable) and not isinstance(value, Set | Mapping | bytes):
        items = value
    names = [tidy(as_cell(item)) for item in islice(items, 3)]
    if len(names) != 2 or not all(names):
        raise InputError(
            f'{option} takes two names, not {quoted(str(value))}. Write A,B, or "A, a",B for a name with a comma.'
        )
    return names[0], names[1]
