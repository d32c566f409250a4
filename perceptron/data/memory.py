"""Lists, arrays and data frames, as a table. Frames are known by their shape, so pandas is never imported."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from perceptron.data.header import column_names
from perceptron.data.spelling import is_number
from perceptron.data.table import Table, as_cell, is_missing, quoted, require_size
from perceptron.limits import MAX_POINTS
from perceptron.messages import InputError, counted


def read_memory(source: Any, origin: str) -> Table:
    try:
        if hasattr(source, "columns") or isinstance(source, Mapping):
            return _from_columns(source, origin)
        if names := getattr(getattr(source, "dtype", None), "names", None):
            return _from_columns({name: source[name] for name in names}, origin)
        rows = _items(source, origin, "a file's name, a list of rows, an array or a data frame")
    except (AttributeError, LookupError, RuntimeError, TypeError) as error:
        kind = type(source).__name__
        raise InputError(f"{origin}: cannot read a {kind}. Convert it to a pandas frame, an array or rows.") from error
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(chain.from_iterable(rows))
        require_size(origin, len(rows), len(names))
        return _from_columns({name: [row.get(name) for row in rows] for name in names}, origin)
    return _from_rows(rows, origin)


def with_labels(table: Table, labels: Any) -> Table:
    """The table with `labels` as its last column."""
    values = _items(labels, "labels", "a list or an array with one label for each point")
    cells = [_label_cell(value, row) for row, value in enumerate(values, 1)]
    if len(cells) != len(table.lines):
        raise InputError(
            f"There are {counted(len(table.lines), 'point')} and {counted(len(cells), 'label')}. "
            "Give one label for each point."
        )
    return replace(table, names=[*table.names, "labels"], columns=[*table.columns, cells])


def _label_cell(value: Any, row: int) -> str:
    if not isinstance(value, list | tuple) and not getattr(value, "ndim", 0):
        return as_cell(value)
    if len(value) != 1:
        raise InputError(f"labels, row {row}: {quoted(str(value))} is not one label. Give one label for each point.")
    return as_cell(value[0])


def _items(values: Any, what: str, kind: str) -> list[Any]:
    given = values
    if hasattr(values, "mask") and hasattr(values, "filled"):
        values = values.tolist()  # A plain array would bring the masked values back.
    elif hasattr(values, "__array__"):
        values = values.__array__()
        values = values.item() if values.ndim == 0 else getattr(values, "A", values)
    if isinstance(values, str | bytes | Set | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{what} must be {kind}, not {quoted(as_cell(given) or str(given))}.")
    items = list(islice(values, MAX_POINTS + 1))
    require_size(what, len(items))
    return items


def _from_columns(frame: Any, origin: str) -> Table:
    names = list(frame if isinstance(frame, Mapping) else frame.columns)
    require_size(origin, getattr(frame, "shape", (0,))[0], len(names))
    columns = []
    for index, name in enumerate(names):
        # By position, because pandas allows two columns of one name.
        values = frame.iloc[:, index] if hasattr(frame, "iloc") else frame[name]
        columns.append(list(map(as_cell, _items(values, f"{origin}, column {quoted(str(name))}", "a list"))))
    if len(lengths := sorted(set(map(len, columns)))) > 1:
        raise InputError(f"{origin}: columns have from {lengths[0]} to {lengths[-1]} values. Make them equally long.")
    lines = range(1, max(lengths, default=0) + 1)
    return Table(origin, "row", column_names([as_cell(name) for name in names]), columns, lines)


def _from_rows(values: list[Any], origin: str) -> Table:
    rows: list[list[str]] = []
    for line, row in enumerate(values, 1):
        cells = row if type(row) in (list, tuple) else _items(row, f"{origin}, row {line}", "a row such as (3, 4)")
        require_size(origin, len(values), len(cells))
        rows.append(list(map(as_cell, cells)))
        if len(cells) != len(rows[0]):
            raise InputError(
                f"{origin}, row {line}: it has {counted(len(cells), 'value')}, but row 1 has {len(rows[0])}. "
                "Give every row the same values, with None for a missing one."
            )
    columns = list(zip(*rows, strict=True))
    if len(rows) > 1 and not any(is_number(cell) or is_missing(cell) for cell in rows[0]):
        return Table(origin, "row", column_names(rows[0]), [cells[1:] for cells in columns], range(2, len(rows) + 1))
    return Table(origin, "row", [""] * len(columns), columns, range(1, len(rows) + 1))
