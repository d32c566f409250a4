"""The trace file: JSON with one step to a line, and the same bytes for the same run."""

import json
import re
from pathlib import Path

import msgspec

from perceptron.data.dataset import Dataset
from perceptron.data.table import quoted
from perceptron.files import PathLike, located, read_bytes, replacing, require_writable
from perceptron.limits import MAX_TRACE_BYTES
from perceptron.messages import InputError
from perceptron.trace.check import check
from perceptron.trace.format_1 import AnyRun, Format1, migrated
from perceptron.trace.run import Run

FORMAT = "perceptron-trace"
VERSION = 2

_HEAD_BYTES = 4096
_FIELDS_BEFORE_STEPS = ("name", "dataset", "settings", "loop", "scaling", "start")
_NAMED = re.compile(rb'"format"\s*:\s*"%b"' % FORMAT.encode())
_ENCODER = msgspec.json.Encoder(decimal_format="number")


class _Header(msgspec.Struct):
    format: str
    version: int


class _Origin(msgspec.Struct):
    """What every format says of where a run came from."""

    dataset: Dataset
    settings: dict[str, msgspec.Raw] | None


def encode(trace: Run) -> bytes:
    def line(value: object) -> bytes:
        return msgspec.json.format(_ENCODER.encode(value), indent=0)

    lines = [line(_Header(FORMAT, VERSION))[:-1]]
    lines += [b' "%b": %b' % (key.encode(), line(getattr(trace, key))) for key in _FIELDS_BEFORE_STEPS]
    lines.append(b' "steps": [' + b",".join(b"\n  " + line(step) for step in trace.steps) + b"]")
    lines.append(b' "ending": ' + line(trace.ending))
    lines.append(b' "result": ' + line(trace.result) + b"}\n")
    return b",\n".join(lines)


def save(trace: Run, path: PathLike) -> None:
    path = located(path)
    content = encode(trace)
    if len(content) > MAX_TRACE_BYTES:
        raise InputError(f"{path}: the trace would pass the limit of {MAX_TRACE_BYTES // 10**6} MB. Use fewer steps.")
    require_writable(path)
    require_replaceable(path)
    with replacing(path) as draft:
        draft.write_bytes(content)


def require_replaceable(path: Path) -> None:
    """Data may be kept as JSON too, and a slip in a name must not destroy it."""
    if path.suffix.lower() == ".json" and path.is_file() and path.stat().st_size and not _names_format(path):
        raise InputError(f"{path} is not a trace, and would be overwritten. Give the output another name.")


def was_trained_on(path: Path, dataset: Dataset) -> bool:
    """Is this the trace of a trained run on these very points? Its steps are not read."""
    try:
        origin = msgspec.json.decode(_as_utf8(read_bytes(path, MAX_TRACE_BYTES)), type=_Origin)
        same_data = (origin.dataset.points, origin.dataset.labels) == (dataset.points, dataset.labels)
    except (ValueError, RecursionError, ArithmeticError):
        return False
    return same_data and origin.settings is not None


def read(path: PathLike, kind: type[AnyRun]) -> AnyRun:
    content = read_bytes(path, MAX_TRACE_BYTES)
    try:
        trace = _decode(_as_utf8(content), kind)
        check(trace)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return trace


def looks_like_trace(path: PathLike) -> bool:
    """A JSON object that names our format. A pipe cannot be read twice, so it never counts as one."""
    try:
        file = located(path)
        if not file.exists() or (file.is_file() and not file.stat().st_size):
            return file.suffix.lower() == ".json"
        return file.is_file() and _names_format(file)
    except (OSError, InputError):
        return False


def _names_format(file: Path) -> bool:
    with file.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    text = head.decode(json.detect_encoding(head), "ignore").lstrip()
    if not text.startswith("{"):
        return False
    # A program that sorts the keys puts "format" behind all the points.
    return bool(
        _NAMED.search(text.encode(errors="ignore")) or _NAMED.search(_as_utf8(read_bytes(file, MAX_TRACE_BYTES)))
    )


def _as_utf8(content: bytes) -> bytes:
    """Windows editors add a byte-order mark, and PowerShell redirects into UTF-16."""
    found = json.detect_encoding(content)
    try:
        return content if found == "utf-8" else content.decode(found).encode()
    except UnicodeError:
        return content


def _decode(content: bytes, kind: type[AnyRun]) -> AnyRun:
    if not content.strip():
        raise InputError("the file is empty. Make a trace with: perceptron train")
    if FORMAT.encode() not in content:
        raise InputError("this is not a trace (a saved run). Make one with: perceptron train DATA -o run.json")
    try:
        header = msgspec.json.decode(content, type=_Header)
        if header.format != FORMAT:
            raise InputError(f'"format" is {header.format!r}, not {FORMAT!r}.')
        if header.version == 1:
            return migrated(msgspec.json.decode(content, type=Format1), kind)
        if header.version != VERSION:
            way_out = " Upgrade manim-perceptron to open it." if header.version > VERSION else ""
            raise InputError(
                f'"version" is {header.version}, and this release reads versions 1 and {VERSION}.{way_out}'
            )
        return msgspec.json.decode(content, type=kind)
    except msgspec.ValidationError as error:
        step = re.search(r"\$\.steps\[(\d+)\]", str(error))
        raise InputError(f"{f'step {int(step[1]) + 1}: ' if step else ''}{error}.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError, ArithmeticError) as error:
        byte = re.search(r"\(byte (\d+)\)", str(error))
        end = int(byte[1]) if byte else len(content)
        line = content.count(b"\n", 0, end) + 1
        near = quoted(content[max(0, end - 12) : end + 12].decode(errors="replace"))
        raise InputError(
            f"the file is cut short or damaged in {_place(content[:end])}, on line {line} near {near} ({error}). "
            "Save the trace again."
        ) from None


def _place(content: bytes) -> str:
    """The field or step in which `content` ends."""
    # The settings have a "start" too, which is never an object.
    keys = re.findall(rb'"(name|dataset|settings|loop|scaling|start(?=":\s*\{)|steps|ending|result)":', content)
    last = keys[-1].decode() if keys else "format"
    steps = content.count(b'"point":')
    return f"step {steps}" if last == "steps" and steps else f'"{last}"'
