"""From a script's TOML to what its author changed, with every key and value checked."""

import os
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct

from perceptron.files import located
from perceptron.film.script_writer import mark
from perceptron.limits import MAX_FILM_SECONDS
from perceptron.messages import InputError
from perceptron.story.formula import readable
from perceptron.story.symbols import ARTICLE, SUBSCRIPTS

MAX_CAPTION = 200
MAX_WEIGHT_NAME = 4
# With its formulas' commands. No more than this is ever set.
_MAX_TYPED = 400

# A description says how to write the value.
_TEXT = Meta(description="text in quotes")


class _ScriptFile(Struct, forbid_unknown_fields=True):
    run: Annotated[str | None, _TEXT] = None
    weights: Annotated[tuple[str, str, str] | None, Meta(description='three names, such as ["w1", "w2", "b"]')] = None
    mark: Annotated[str | None, _TEXT] = None
    beat: Annotated[tuple[dict[str, Any], ...], Meta(description="sections that each start with [[beat]]")] = ()


class _BeatSection(Struct, forbid_unknown_fields=True):
    name: Annotated[str, _TEXT]
    caption: Annotated[str | None, _TEXT] = None
    seconds: Annotated[float | None, Meta(description="a number without quotes, such as 4.5")] = None
    skip: Annotated[bool, Meta(description="true or false")] = False
    audio: Annotated[str | None, _TEXT] = None
    mark: Annotated[str, _TEXT] = ""


_Section = TypeVar("_Section", _ScriptFile, _BeatSection)


@dataclass(frozen=True)
class Edit:
    """None is no change. `written` says that the beat's name is as we wrote it, so the run had such a beat."""

    caption: str | None = None
    seconds: float | None = None
    skip: bool = False
    audio: Path | None = None
    written: bool = False


class Changes(NamedTuple):
    """`is_old` says that version 0.1.0 wrote the file: it marked the beats, and not the weights."""

    run: str | None
    weights: tuple[str, str, str] | None
    edits: dict[str, Edit]
    is_old: bool


def parse(table: dict[str, Any], folder: Path) -> Changes:
    script = _checked(table, _ScriptFile)
    edits: dict[str, Edit] = {}
    for number, entry in enumerate(script.beat, 1):
        if not isinstance(name := entry.get("name"), str):
            raise InputError(f'[[beat]] number {number} needs a name, such as name = "training.start".')
        if name in edits:
            raise InputError(f'beat "{name}" appears twice. Keep one.')
        try:
            edits[name] = _edit(_checked(entry, _BeatSection), folder)
        except InputError as error:
            raise InputError(f'beat "{name}": {error}') from None
    is_old = script.mark is None and any(edit.written for edit in edits.values())
    unedited = mark([ARTICLE.w0, ARTICLE.w1, ARTICLE.w2]) if is_old else script.mark
    weights = _weights(script.weights) if script.weights and mark(script.weights) != unedited else None
    changed = {name: edit for name, edit in edits.items() if edit != Edit(written=True)}
    return Changes(script.run, weights, changed, is_old)


def nearest(word: str, choices: Collection[str]) -> str:
    return "".join(f' Did you mean "{match}"?' for match in get_close_matches(word, choices, n=1))


def _checked(table: dict[str, Any], kind: type[_Section]) -> _Section:
    """msgspec finds what is wrong. Its message speaks of Python's types, so it is reworded for an author."""
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        keys = kind.__struct_fields__
        if unknown := re.fullmatch("Object contains unknown field `(.*)`", str(error), re.DOTALL):
            key = unknown[1]
            hint = f"{nearest(key, keys)} The keys here are {', '.join(keys)}."
            if key in _ScriptFile.__struct_fields__:
                hint = " Move it above the first [[beat]]."
            raise InputError(f'unknown key "{key}".{hint}') from None
        key = re.findall(r"at `\$\.(\w+)", str(error))[-1]
        wanted = kind.__annotations__[key].__metadata__[0].description
        raise InputError(f"{key} must be {wanted}, not {table[key]!r:.60}.") from None


def _edit(beat: _BeatSection, folder: Path) -> Edit:
    name, caption, seconds, *_ = [*beat.mark.split("-"), "", ""]
    return Edit(
        caption=_caption(beat.caption) if beat.caption is not None and mark(beat.caption) != caption else None,
        seconds=_seconds(beat.seconds) if beat.seconds is not None and mark(beat.seconds) != seconds else None,
        skip=beat.skip,
        audio=None if beat.audio is None else _audio(beat.audio, folder),
        written=mark(beat.name) == name,
    )


def _seconds(value: float) -> float:
    if not 0 < value <= MAX_FILM_SECONDS:
        raise InputError(
            f"seconds must be above 0 and at most {MAX_FILM_SECONDS:,}, not {value:g}. "
            "To leave the beat out, write skip = true."
        )
    return value


def _caption(text: str) -> str:
    # Not str.split, which would take the author's no-break spaces too.
    caption = re.sub(r"[ \t\r\n]+", " ", text).strip()
    if control := [character for character in caption if unicodedata.category(character) == "Cc"]:
        raise InputError(
            f"the caption has the control character {control[0]!r}. For a backslash, put the caption in single quotes."
        )
    if len(caption) > _MAX_TYPED and "$$" in caption:
        raise InputError(f"the caption has over {_MAX_TYPED} characters with its formulas' commands. Shorten it.")
    if (length := len(readable(caption))) > MAX_CAPTION:
        raise InputError(f"the caption has {length:,} characters, and there is room for {MAX_CAPTION}. Shorten it.")
    return caption


def _audio(name: str, folder: Path) -> Path:
    path = folder / located(name)
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file fails on a name that is too long)
        raise InputError(f"there is no audio file {path}. Give the path of a local file, from the script's folder.")
    return path


def _weights(names: tuple[str, str, str]) -> tuple[str, str, str]:
    first, second, bias = map(_weight, names)
    if len({first, second, bias}) < 3:
        raise InputError(f"weights must be three different names, not {list(names)!r}.")
    return first, second, bias


def _weight(name: str) -> str:
    shown = re.sub(r"(?<=[^\d_])_?([0-9]+)$", lambda match: match[1].translate(SUBSCRIPTS), name.strip())
    if not (0 < len(shown) <= MAX_WEIGHT_NAME and shown.isprintable()):
        raise InputError(
            f"the weight's name {name!r:.60} must have 1 to {MAX_WEIGHT_NAME} characters, to fit its card. "
            'Use one like "w1" or "bias".'
        )
    if not shown[0].isalpha():
        raise InputError(f"the weight's name {name!r} would be read as a number or a sign. Start it with a letter.")
    return shown
