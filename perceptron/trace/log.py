"""A trace from a table of weights that any program logged, one row to a state."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from itertools import pairwise
from typing import Any

from perceptron.data.dataset import Dataset
from perceptron.data.numbers import EXACT, ZERO
from perceptron.data.source import load_dataset, read_number_columns
from perceptron.limits import require_work
from perceptron.messages import InputError, note, require_choice, require_whole
from perceptron.trace.judge import LoopJudge
from perceptron.trace.log_columns import Columns, find_columns, in_input_order
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights
from perceptron.trace.parts import Loop
from perceptron.trace.recorder import Logged, recorded, require_convention, written_type

Column = list[Decimal | None]
Points = list[int | None]


def trace_from_log(data: str, log: str, reading: Mapping[str, Any], options: Mapping[str, Any]) -> Trace:
    """`reading` are the data's options, and `options` the other ones of `perceptron record`."""
    require_convention(options.get("zero"))
    table = read_number_columns(log)
    with _naming(log):
        columns = find_columns(list(table), options)
    dataset = load_dataset(data, keep_order=True, every_row=bool(columns.point), **reading)
    if not options.get("weights"):
        columns = columns._replace(weights=in_input_order(columns.weights, dataset.features))
    with _naming(log):
        states = _states(dataset, table, columns, options)
    loop = Loop(options.get("zero") or "observed", written_type(states), "float64")
    return recorded(dataset, states, loop, None, options.get("name"))


@contextmanager
def _naming(log: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{'standard input' if log == '-' else log}: {error}") from None


def _states(
    dataset: Dataset, table: Mapping[str, Column], columns: Columns, options: Mapping[str, Any]
) -> list[Logged]:
    weights = _weights(table, columns)
    require_work(len(dataset.points), len(weights))
    points: Points = [None] * len(weights)
    every_step = _has_every_step(table, columns)
    if columns.point and every_step:
        points = _points(dataset, weights, table[columns.point], options)
    losses: Column = table[columns.loss] if columns.loss else [None] * len(weights)
    floats = (None if loss is None else float(loss) for loss in losses)
    return list(map(Logged, weights, points, floats))


def _weights(table: Mapping[str, Column], columns: Columns) -> list[Weights]:
    across, up = (_filled(table, name) for name in columns.weights)
    bias = [ZERO] * len(across)
    if columns.bias:
        bias = _filled(table, columns.bias)
    if columns.threshold:
        bias = [EXACT.minus(value) for value in _filled(table, columns.threshold)]
    return list(zip(across, up, bias, strict=True))


def _filled(table: Mapping[str, Column], name: str) -> list[Decimal]:
    values = [value for value in table[name] if value is not None]
    if len(values) < len(table[name]):
        row = table[name].index(None) + 1
        raise InputError(f'row {row} of the numbers has no "{name}". Give every row all its weights, or delete it.')
    return values


def _has_every_step(table: Mapping[str, Column], columns: Columns) -> bool:
    """Refuses rows that are out of order, and says so where the film will count steps otherwise than the log."""
    # Steps may be counted anew in each epoch.
    counters = [table[name] for name in (columns.epoch, columns.step) if name]
    times = [time for time in zip(*counters, strict=True) if None not in time]
    for before, after in pairwise(times):
        if after < before:
            raise InputError(
                f"the count goes back from {before[-1]} to {after[-1]}. Keep the rows of one run, oldest first."
            )
    if not columns.step or not times:
        return True
    skips = any(after[-1] - before[-1] > 1 for before, after in pairwise(times))
    if skips:
        lost = " Its points are left out, as other steps came between them." if columns.point else ""
        note(f"The log skips steps, so each of its rows counts as one.{lost}")
    elif times[0][-1] > 0:
        note(f"The log begins at step {times[0][-1]}. That row is taken as the start, and steps count from there.")
    return not skips


def _points(dataset: Dataset, weights: Sequence[Weights], column: Column, options: Mapping[str, Any]) -> Points:
    """Programs count from 0 or 1, and log a point before or after its step. Only a reading that is sure is taken."""
    readings = _readings(column, len(dataset.points), options)
    if len({tuple(points) for points in readings.values()}) == 1:
        return next(iter(readings.values()))
    judge = LoopJudge(dataset, None, Loop("mistake", "float32", None), {})
    updates = [step for step in range(1, len(weights)) if weights[step] != weights[step - 1]]

    def updates_only_on_mistakes(points: Points) -> bool:
        sampled = ((weights[step - 1], points[step]) for step in updates)
        return not any(judge.verdict(before, point).right for before, point in sampled if point is not None)

    fitting = [points for points in readings.values() if updates_only_on_mistakes(points)]
    if len(fitting) == 1:
        return fitting[0]
    questions = []
    if len({first for first, _ in readings}) > 1:
        questions.append("whether they count from 0 or 1, with --count-from")
    if len({which for _, which in readings}) > 1:
        questions.append("whether a row has the point of its last step or its next, with --point-of last or next")
    raise InputError(f"its points can be read in more than one way. Say {', and '.join(questions)}.")


def _readings(column: Column, count: int, options: Mapping[str, Any]) -> dict[tuple[int, str], Points]:
    """Each way to read the column that keeps every index in range."""
    firsts, sides = [0, 1], ["last", "next"]
    if options.get("count_from") is not None:
        firsts = [require_whole("--count-from", options["count_from"], 0, 1)]
    if options.get("point_of") is not None:
        require_choice("--point-of", options["point_of"], sides)
        sides = [options["point_of"]]
    elif column[0] is None:
        sides = ["last"]
    elif column[-1] is None:
        sides = ["next"]
    readings = {}
    for side in sides:
        values = column[1:] if side == "last" else column[:-1]
        for first in firsts:
            if all(value is None or (first <= value < first + count and value == int(value)) for value in values):
                readings[first, side] = [None, *(None if value is None else int(value) - first for value in values)]
    if not readings:
        known = [value for value in column if value is not None]
        raise InputError(
            f"its points run from {min(known)} to {max(known)}, which are not the numbers of the data's {count} rows. "
            "Give the data that the program trained on, or name the right column with --point."
        )
    return readings
