"""What an argument stands for: a trace, data to train on, a new point, or a place to write."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from perceptron.data.dataset import Point
from perceptron.data.numbers import exact
from perceptron.data.source import is_builtin, load_dataset, read_points
from perceptron.data.table import quoted, tidy
from perceptron.files import located, require_writable
from perceptron.messages import InputError
from perceptron.trace.file import looks_like_trace
from perceptron.trace.model import Trace, load

RENAMING = ("class_names", "axis_names")


def is_trace(source: str) -> bool:
    return source != "-" and not is_builtin(source) and looks_like_trace(source)


def load_trace(path: str, **names: Any) -> Trace:
    """Anyone may have written the file, so its names are tidied as a table's are."""
    trace = load(path)
    data = trace.dataset
    tidied = replace(data, classes=tuple(map(tidy, data.classes)), features=tuple(map(tidy, data.features)))
    return replace(trace, dataset=load_dataset(tidied, **names))


def refuse_options(options: Mapping[str, Any], source: str, way_out: str) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"--{name.replace('_', '-')} does not apply to {source}. {way_out}")


def files_among(sources: Iterable[str | None]) -> tuple[Path, ...]:
    """The files that an output must not replace. Standard input may be one, where the system has a name for it."""
    named = [source for source in sources if source and not is_builtin(source)]
    return tuple(Path("/dev/stdin") if source == "-" else located(source) for source in named)


def checked_output(name: str, suffix: str, sources: Iterable[str]) -> Path:
    path = located(name)
    require_writable(path, files_among(sources))
    if path.suffix.lower() != suffix:
        way_out = "For a film or a picture, use: perceptron render"
        raise InputError(f"-o {name}: this command writes a {suffix} file, so end the name in {suffix}. {way_out}")
    return path


def new_points(arguments: Sequence[str], trace: Trace, table: Mapping[str, Any]) -> list[Point | None]:
    first = arguments[0]
    if len(arguments) == 1 and (first == "-" or os.path.lexists(located(first))):
        return read_points(first, trace.dataset.features, **table)
    points: list[Point | None] = [_point(argument) for argument in arguments]
    refuse_options(table, "points that are typed as X,Y", "Leave it out, or give a table.")
    return points


def _point(text: str) -> Point:
    if text.count(",") != 1 or text.endswith(","):
        raise InputError(
            f"{quoted(text)} is not a point, nor the name of a table given alone. "
            "Write a point as X,Y with decimal points and no space, such as 35.5,40"
        )
    x, y = (exact(part.strip(), f"the point {quoted(text)}") for part in text.split(","))
    return x, y
