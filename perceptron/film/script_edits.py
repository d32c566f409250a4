"""From a script's TOML to what its author changed, with every key and value checked."""

import os
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from perceptron.files import located
from perceptron.film.script_writer import mark
from perceptron.limits import MAX_FILM_SECONDS
from perceptron.messages import InputError
from perceptron.story.symbols import SUBSCRIPTS

MAX_CAPTION = 200
MAX_WEIGHT_NAME = 4

# Each key's types, and how to ask for them.
_Keys = dict[str, tuple[tuple[type, ...], str]]
_TEXT = (str,), "text in quotes"
_SCRIPT_KEYS: _Keys = {
    "run": _TEXT,
    "weights": ((list,), 'three names, such as ["w1", "w2", "b"]'),
    "beat": ((list,), "sections that each start with [[beat]]"),
}
_BEAT_KEYS: _Keys = {
    "name": _TEXT,
    "caption": _TEXT,
    "seconds": ((int, float), "a number without quotes, such as 4.5"),
    "skip": ((bool,), "true or false"),
    "audio": _TEXT,
    "mark": _TEXT,
}


@dataclass(frozen=True)
class Edit:
    """None is no change. `written` says that the beat's name is as we wrote it, so the run has such a beat."""

    caption: str | None = None
    seconds: float | None = None
    skip: bool = False
    audio: Path | None = None
    written: bool = False


def parse(table: dict[str, Any], folder: Path) -> tuple[str | None, tuple[str, str, str] | None, dict[str, Edit]]:
    """The run's mark, the weights' names, and the edits by beat."""
    _require_keys(table, _SCRIPT_KEYS)
    edits: dict[str, Edit] = {}
    for number, entry in enumerate(table.get("beat", []), 1):
        if not isinstance(entry, dict) or not isinstance(name := entry.get("name"), str):
            raise InputError(f'[[beat]] number {number} needs a name, such as name = "training.start".')
        if name in edits:
            raise InputError(f'beat "{name}" appears twice. Keep one.')
        try:
            edits[name] = _edit(entry, folder)
        except InputError as error:
            raise InputError(f'beat "{name}": {error}') from None
    changed = {name: edit for name, edit in edits.items() if edit != Edit(written=True)}
    return table.get("run"), _weights(table["weights"]) if "weights" in table else None, changed


def nearest(word: str, choices: Collection[str]) -> str:
    return "".join(f' Did you mean "{match}"?' for match in get_close_matches(word, choices, n=1))


def _require_keys(table: dict[str, Any], keys: _Keys) -> None:
    for key, value in table.items():
        if key not in keys:
            misplaced = " Move it above the first [[beat]]." if key in _SCRIPT_KEYS else ""
            hint = misplaced or f"{nearest(key, keys)} The keys here are {', '.join(keys)}."
            raise InputError(f'unknown key "{key}".{hint}')
        types, wanted = keys[key]
        if type(value) not in types:
            raise InputError(f"{key} must be {wanted}, not {value!r:.60}.")


def _edit(entry: dict[str, Any], folder: Path) -> Edit:
    _require_keys(entry, _BEAT_KEYS)
    marks = dict(zip(("name", "caption", "seconds"), entry.get("mark", "").split("-"), strict=False))
    if "seconds" in entry:
        entry = entry | {"seconds": _seconds(entry["seconds"])}
    changed = {key: value for key, value in entry.items() if mark(value) != marks.get(key)}
    return Edit(
        _caption(changed["caption"]) if "caption" in changed else None,
        changed.get("seconds"),
        changed.get("skip", False),
        _audio(changed["audio"], folder) if "audio" in changed else None,
        written="name" not in changed,
    )


def _seconds(value: float) -> float:
    if not 0 < value <= MAX_FILM_SECONDS:
        raise InputError(
            f"seconds must be above 0 and at most {MAX_FILM_SECONDS:,}, not {value}. "
            "To leave the beat out, write skip = true."
        )
    return float(value)


def _caption(text: str) -> str:
    # Not str.split, which would take the author's no-break spaces too.
    caption = re.sub(r"[ \t\r\n]+", " ", text).strip()
    if control := [character for character in caption if unicodedata.category(character) == "Cc"]:
        raise InputError(
            f"the caption has the control character {control[0]!r}. For a backslash, put the caption in single quotes."
        )
    if len(caption) > MAX_CAPTION:
        raise InputError(
            f"the caption has {len(caption):,} characters, and there is room for {MAX_CAPTION}. Shorten it."
        )
    return caption


def _audio(name: str, folder: Path) -> Path:
    path = folder / located(name)
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file fails on a name that is too long)
        raise InputError(f"there is no audio file {path}. Give the path of a local file, from the script's folder.")
    return path


def _weights(names: list[Any]) -> tuple[str, str, str]:
    if len(names) != 3 or not all(isinstance(name, str) for name in names):
        raise InputError(f"weights must be {_SCRIPT_KEYS['weights'][1]}, not {names!r:.60}.")
    first, second, bias = map(_weight, names)
    if len({first, second, bias}) < 3:
        raise InputError(f"weights must be three different names, not {names!r}.")
    return first, second, bias


def _weight(name: str) -> str:
    shown = re.sub(r"(?<=[^\d_])_?([0-9]+)$", lambda match: match[1].translate(SUBSCRIPTS), name.strip())
    if not (0 < len(shown) <= MAX_WEIGHT_NAME and shown.isprintable()):
        raise InputError(
            f"the weight's name {name!r:.60} must have 1 to {MAX_WEIGHT_NAME} characters, to fit its card. "
            'Use one like "w1" or "bias".'
        )
    return shown
