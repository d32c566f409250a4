"""`perceptron predict`: one row of answers for each new point."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from perceptron.cli import inputs
from perceptron.cli.console import say
from perceptron.cli.tables import Row, print_table, write_csv
from perceptron.data.dataset import Point
from perceptron.data.numbers import exact
from perceptron.data.source import read_points
from perceptron.data.table import quoted
from perceptron.files import located
from perceptron.messages import InputError, counted, note
from perceptron.trace.model import Trace


def predict_points(source: str, arguments: Sequence[str], output: str | None, table: Mapping[str, Any]) -> None:
    path = None if output is None else inputs.checked_output(output, ".csv", [source, *arguments])
    trace = inputs.load_trace(source)
    data = trace.dataset
    points = _new_points(arguments, data.features, table)
    if not points:
        raise InputError(f"{arguments[0]} has no points. Give it a row for each one.")
    if missing := points.count(None):
        note(f"No answer for {counted(missing, 'row')} with a missing value.")
    rows = [[*data.features, "class"], *(_answer_row(trace, point) for point in points)]
    if path:
        write_csv(rows, path, data.classes + data.features)
        say(f"wrote    {path}")
    else:
        print_table(rows)


def _answer_row(trace: Trace, point: Point | None) -> Row:
    if point is None:
        return [None, None, None]
    return [*point, trace.dataset.class_name(trace.classify(point))]


def _new_points(arguments: Sequence[str], features: Sequence[str], table: Mapping[str, Any]) -> Sequence[Point | None]:
    first = arguments[0]
    if len(arguments) == 1 and (first == "-" or os.path.lexists(located(first))):
        return read_points(first, features, **table)
    points = [_typed_point(argument) for argument in arguments]
    inputs.refuse_options(table, "points that are typed as X,Y", "Leave it out, or give a table.")
    return points


def _typed_point(text: str) -> Point:
    if text.count(",") != 1 or text.endswith(","):
        raise InputError(
            f"{quoted(text)} is not a point, nor the name of a table given alone. "
            "Write a point as X,Y with decimal points and no space, such as 35.5,40"
        )
    x, y = (exact(part.strip(), f"the point {quoted(text)}") for part in text.split(","))
    return x, y
