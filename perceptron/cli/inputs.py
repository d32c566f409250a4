"""What an argument stands for: a trace, data to train on, or a place to write."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from perceptron.data.source import is_builtin, load_dataset
from perceptron.data.table import tidy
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
    return replace(trace, dataset=load_dataset(tidied, **names), name=trace.name and tidy(trace.name))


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
