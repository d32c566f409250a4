"""Whatever the user gives, as a Dataset."""

import csv
import os
import sys
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice
from pathlib import Path
from typing import Any, TypedDict, Unpack

from msgspec.structs import replace

from perceptron.data.builtin import BUILTINS
from perceptron.data.classes import class_key, read_labels
from perceptron.data.columns import Choice, Chooser, columns_named, find_column
from perceptron.data.dataset import Dataset, Point
from perceptron.data.delimited import read_text
from perceptron.data.header import find_table
from perceptron.data.memory import read_memory, with_labels
from perceptron.data.spelling import read_numbers
from perceptron.data.table import Grid, Table, as_cell, is_missing, quoted, tidy
from perceptron.files import PathLike, read_bytes
from perceptron.limits import MAX_TABLE_BYTES
from perceptron.messages import InputError, note

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class DataOptions(TypedDict, total=False):
    x: str | int | None
    y: str | int | None
    label: str | int | None
    classes: str | Sequence[object] | None
    class_names: str | Sequence[str] | None
    axis_names: str | Sequence[str] | None
    sheet: str | int | None
    encoding: str | None


def is_builtin(source: object) -> bool:
    """A built-in name wins over a file of that name, which is still there as ./name."""
    return isinstance(source, str) and source in BUILTINS


def load_dataset(source: Any = "insects", labels: Any = None, **options: Unpack[DataOptions]) -> Dataset:
    """Read a built-in name, a path, "-" for standard input, a Dataset, or rows, an array or a data frame."""
    if unknown := sorted(options.keys() - DataOptions.__annotations__.keys()):
        raise InputError(f"{unknown[0]} is not an option. Data takes {', '.join(DataOptions.__annotations__)}.")
    class_names = _pair("--class-names", options.get("class_names"))
    axis_names = _pair("--axis-names", options.get("axis_names"))
    if class_names and tidy(class_names[0]) == tidy(class_names[1]):
        raise InputError(f"--class-names has {quoted(class_names[0])} twice. Give two different names.")
    if is_builtin(source) or isinstance(source, Dataset):
        dataset = _ready_made(source, labels, options)
    else:
        dataset = _from_table(source, labels, options)
    return replace(dataset, classes=class_names or dataset.classes, features=axis_names or dataset.features)


def read_points(
    source: Any,
    features: Sequence[str],
    *,
    x: Choice = None,
    y: Choice = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> list[Point | None]:
    """New points, one for each row, with None where a value is missing."""
    table = _read_table(source, _names_among(x, y) or features, sheet, encoding)
    if not table.lines:
        return []
    known = [name if columns_named(table, name) else None for name in features]
    if None in known and tuple(features) == ("x", "y"):
        known = [None, None]  # A lone "y" is as likely to head the labels.
    x, y = known[0] if x is None else x, known[1] if y is None else y
    axes = Chooser(table, find_column(table, "--x", x), find_column(table, "--y", y), labelled=False).choose_axes()
    if None in (x, y) and (any(table.names) or len(table.columns) > 2):
        found = (f"{quoted(name)} is column {table.title(axis)}" for name, axis in zip(features, axes, strict=True))
        note(f"{table.origin}: {' and '.join(found)}. Choose others with --x and --y.")
    rows = [row for row, complete in enumerate(_complete(table, axes)) if complete]
    points = dict(zip(rows, _points(table, axes, rows), strict=True))
    return [points.get(row) for row in range(len(table.lines))]


def _ready_made(source: str | Dataset, labels: Any, options: DataOptions) -> Dataset:
    idle = {name: value for name, value in options.items() if name not in ("class_names", "axis_names")}
    if isinstance(source, Dataset):
        _refuse("a Dataset", labels=labels, **idle)
        return source
    _refuse(f'the built-in set "{source}"', labels=labels, **idle)
    if Path(source).is_file():
        note(f'"{source}" is the built-in set. For the file of that name, write ./{source}')
    return BUILTINS[source]()


def _from_table(source: Any, labels: Any, options: DataOptions) -> Dataset:
    classes = _pair("--classes", options.get("classes"))
    if classes and class_key(classes[0]) == class_key(classes[1]):
        raise InputError(f"--classes has {quoted(classes[0])} twice. Give two different classes.")
    choices = options.get("x"), options.get("y"), options.get("label")
    if isinstance(source, str | os.PathLike):
        _refuse("a file, whose labels are in the column that `label` names", labels=labels)
    table = _read_table(source, _names_among(*choices), options.get("sheet"), options.get("encoding"))
    if not table.lines:
        raise InputError(f"{table.origin} is empty. Give it a row for each point.")
    x, y, label = (find_column(table, *pair) for pair in zip(("--x", "--y", "--label"), choices, strict=True))
    if labels is not None:
        _refuse("points that come with their labels", label=choices[2])
        table, label = with_labels(table, labels), len(table.columns)
    chooser = Chooser(table, x, y, label)
    chosen = chooser.choose_label(classes)
    axes = chooser.choose_axes()
    if None in (x, y, label) and (labels is None or len(table.columns) > 3):
        note(
            f"{table.origin}: x is column {table.title(axes[0])}, y is column {table.title(axes[1])} "
            f"and the label is column {table.title(chosen)}."
        )
    kept, names = read_labels(table, chosen, classes, _complete(table, axes))
    features = table.names[axes[0]] or "x", table.names[axes[1]] or "y"
    return Dataset(_points(table, axes, list(kept)), tuple(kept.values()), features, names, None)


def _complete(table: Table, axes: tuple[int, int]) -> list[bool]:
    return [not (is_missing(x) or is_missing(y)) for x, y in zip(*(table.columns[a] for a in axes), strict=True)]


def _points(table: Table, axes: tuple[int, int], rows: Sequence[int]) -> tuple[Point, ...]:
    return tuple(zip(read_numbers(table, axes[0], rows), read_numbers(table, axes[1], rows), strict=True))


def _names_among(*choices: Choice) -> list[str]:
    return [choice for choice in choices if isinstance(choice, str) and choice.strip() and not choice.strip().isdigit()]


def _read_table(source: Any, names: Sequence[str], sheet: str | int | None, encoding: str | None) -> Table:
    if isinstance(source, str | os.PathLike):
        return find_table(_read_grid(source, sheet, encoding), names)
    _refuse("data that is not in a file", sheet=sheet, encoding=encoding)
    return read_memory(source)


def _read_grid(path: PathLike, sheet: str | int | None, encoding: str | None) -> Grid:
    origin, content = ("standard input", _read_stdin()) if path == "-" else (os.fsdecode(path), _read_file(path))
    if content.startswith(_OLD_EXCEL):
        raise InputError(f"{origin}: this is an old .xls workbook, or has a password. Save it as plain .xlsx or CSV.")
    if not content.startswith(_ZIP):
        _refuse(f"{origin}, which is not a workbook", sheet=sheet)
        return read_text(content, origin, encoding)
    from perceptron.data.workbook import read_workbook

    _refuse(f"{origin}, which is a workbook", encoding=encoding)
    return read_workbook(content, origin, sheet)


def _read_file(path: PathLike) -> bytes:
    name = os.fsdecode(path)
    try:
        return read_bytes(name, MAX_TABLE_BYTES)
    except InputError as error:
        if name.isalnum() and not os.path.lexists(name):
            raise InputError(f"{error} Give a file, or one of the built-in sets: {', '.join(BUILTINS)}.") from None
        raise
    except ValueError:  # A NUL in the name.
        raise InputError(f"{quoted(name)} is not the name of a file.") from None


def _read_stdin() -> bytes:
    if sys.stdin is None or sys.stdin.closed or sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input. Pipe a table in, or give a file's name.")
    try:
        content = getattr(sys.stdin, "buffer", sys.stdin).read(MAX_TABLE_BYTES + 1)
    except OSError as error:
        raise InputError(f"standard input: cannot read it: {error}. Give a file's name.") from None
    if len(content) > MAX_TABLE_BYTES:
        raise InputError(f"standard input: the table is larger than the limit of {MAX_TABLE_BYTES // 1_000_000} MB.")
    return content.encode() if isinstance(content, str) else bytes(content)


def _refuse(source: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{name if name == 'labels' else '--' + name} does not apply to {source}. Leave it out.")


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
