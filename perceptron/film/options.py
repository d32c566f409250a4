"""The options of a render, checked and put into one form. Each may be given as it is typed on the command line."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from os import PathLike as OsPath
from typing import Any, TypedDict

from perceptron.catalogue import SCENES
from perceptron.data.dataset import Point
from perceptron.data.numbers import exact
from perceptron.drawing.layout import PAGES, Size
from perceptron.drawing.theme import THEMES, Theme, load_theme
from perceptron.files import PathLike
from perceptron.limits import MAX_FILM_SECONDS, MAX_RUNS, MAX_SIDE, MAX_STEPS
from perceptron.messages import InputError, require_choice, require_whole
from perceptron.story.symbols import NOTATIONS
from perceptron.story.view import Ranges
from perceptron.story.words import languages

# Manim's own presets: the height of a wide picture, and frames a second.
QUALITIES = {"low": (480, 15), "medium": (720, 30), "high": (1080, 60), "4k": (2160, 60)}
SMALLEST_SIDE, MAX_FPS, MAX_NEW_POINTS, MAX_JOBS = 120, 120, 50, 64
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}


class RenderOptions(TypedDict, total=False):
    scene: str | Sequence[str] | type | None
    quality: str | None
    size: str | tuple[int, int] | None
    fps: int | None
    theme: PathLike | None
    layout: str | None
    lang: str | None
    title: str | None
    captions: bool | None
    steps: str | tuple[int | None, int | None] | None
    at: int | str | Sequence[int] | None
    view: str | Sequence[Sequence[Any]] | None
    names: str | Sequence[str] | None
    notation: str | None
    speed: float | None
    duration: float | None
    new: Iterable[str | Sequence[Any]] | None
    runs: int | None
    script: PathLike | None
    narrate: bool | None
    voice: PathLike | None
    max_size: str | int | None
    jobs: int | None
    progress: bool | None


@dataclass(frozen=True)
class Options:
    """`scene` is the scenes to play in turn. None leaves a choice to the format."""

    scene: tuple[str, ...] = ("training",)
    quality: str | None = None
    size: Size | None = None
    fps: int | None = None
    theme: Theme = THEMES["dark"]
    layout: str | None = None
    lang: str = "en"
    title: str | None = None
    captions: bool = True
    steps: tuple[int, int | None] | None = None
    at: tuple[int, ...] = ()
    view: Ranges | None = None
    names: tuple[str, ...] = ()
    notation: str | None = None
    speed: float | None = None
    duration: float | None = None
    new: tuple[Point, ...] = ()
    runs: int | None = None
    script: PathLike | None = None
    narrate: bool = False
    voice: PathLike | None = None
    max_size: int | None = None
    jobs: int | None = None
    progress: bool = False


def choose(options: Mapping[str, Any]) -> Options:
    if unknown := sorted(options.keys() - _READERS.keys()):
        raise InputError(f"There is no option {unknown[0]!r}. A render takes: {', '.join(_READERS)}.")
    given = {name: value for name, value in options.items() if value is not None}
    chosen = Options(**{name: _READERS[name](f"--{name.replace('_', '-')}", value) for name, value in given.items()})
    _require_meaning(chosen)
    return chosen


def _require_meaning(options: Options) -> None:
    """An option that would do nothing is refused, so that no one believes that it worked."""
    for first, second in (("speed", "duration"), ("at", "steps")):
        if getattr(options, first) and getattr(options, second):
            raise InputError(f"--{first} and --{second} contradict each other. Give one of them.")
    for name in sorted({name for scene in SCENES.values() for name in scene.options}):
        homes = [title for title, scene in SCENES.items() if name in scene.options]
        if getattr(options, name) and set(options.scene).isdisjoint(homes):
            raise InputError(f"--{name} means nothing in this scene. It works with --scene {', '.join(homes)}.")
    if options.at and len(options.scene) > 1:
        raise InputError("--at shows a step of one scene. Give --scene one name.")
    for name in options.scene:
        if SCENES[name].sheet and len(options.scene) > 1:
            raise InputError(f"The {name} is a sheet, and cannot be joined to other scenes. Render it alone.")
        if len(options.at) > 1 and not SCENES[name].sheet:
            raise InputError("--at takes one step here. Several pick the panels of --scene storyboard.")
        if options.layout not in (None, *SCENES[name].layouts):
            raise InputError(f"The {name} scene has no {options.layout} layout. Leave out --layout.")


def _listed(value: Any) -> list[Any]:
    return value.split(",") if isinstance(value, str) else list(value) if isinstance(value, Iterable) else [value]


def _scene(option: str, value: Any) -> tuple[str, ...]:
    names = [name.strip().lower().replace("_", "-") if isinstance(name, str) else name for name in _listed(value)]
    for name in names or [""]:
        require_choice(option, name, SCENES)
        if names.count(name) > 1:
            raise InputError(f"{option} has {name} twice. Name each scene once.")
    return tuple(names)


def _view(option: str, value: Any) -> Ranges:
    ranges = []
    for axis in _two(option, value, ",", "0:50,20:80"):
        low, high = (exact(end, option) for end in _two(option, axis, ":", "0:50"))
        if low >= high:
            raise InputError(f"{option}: the range {low}:{high} must go from low to high.")
        ranges.append((low, high))
    return ranges[0], ranges[1]


def _two(option: str, value: Any, separators: str, example: str) -> list[Any]:
    parts = (
        re.split(separators, value) if isinstance(value, str) else list(value) if isinstance(value, Iterable) else []
    )
    if len(parts) != 2:
        raise InputError(f"{option} takes two numbers, such as {example}, not {value!r}.")
    return parts


def _whole(option: str, value: Any, least: int, most: int) -> int:
    typed = isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,12}\s*", value)
    return require_whole(option, int(value) if typed else value, least, most)


def _size(option: str, value: Any) -> Size:
    sides = _two(option, value, "[xX×х*]", "1280x720")
    width, height = (_whole(f"Each side of {option}", side, SMALLEST_SIDE, MAX_SIDE) for side in sides)
    return width, height


def _steps(option: str, value: Any) -> tuple[int, int | None]:
    ends = _two(option, value, ":", "5:20")
    first, last = (None if end in (None, "") else _whole(f"Each end of {option}", end, 1, MAX_STEPS) for end in ends)
    if first and last and last < first:
        raise InputError(f"{option} {first}:{last} ends before it begins. Try {last}:{first}.")
    return first or 1, last


def _new(option: str, value: Any) -> tuple[Point, ...]:
    given = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if len(given) > MAX_NEW_POINTS:
        raise InputError(f"{option} takes at most {MAX_NEW_POINTS} points, not {len(given):,}. For more, use predict.")
    return tuple((exact(x, option), exact(y, option)) for x, y in (_two(option, one, ",", "35,40") for one in given))


def _real(option: str, value: Any, least: float, most: float) -> float:
    number = float(exact(value, option))
    if not (isfinite(number) and least <= number <= most):
        raise InputError(f"{option} must be from {least:g} to {most:g}, not {value!r}.")
    return number


def _bytes(option: str, value: Any) -> int:
    match = re.fullmatch(r"\s*([0-9]{1,12}(?:\.[0-9]+)?)\s*((?:[kmg]i?)?)b?\s*", str(value).lower())
    if not match or not (size := int(exact(match[1], option) * _UNITS[match[2]])):
        raise InputError(f"{option} takes a size such as 500kB or 5MB, not {value!r}.")
    return size


def _among(choices: Callable[[], Iterable[str]]) -> Callable[[str, Any], Any]:
    def read(option: str, value: Any) -> Any:
        require_choice(option, value, list(choices()))
        return value

    return read


def _typed(kinds: Any, wanted: str) -> Callable[[str, Any], Any]:
    def read(option: str, value: Any) -> Any:
        if not isinstance(value, kinds):
            raise InputError(f"{option} must be {wanted}, not {value!r}.")
        return value

    return read


_switch, _path = _typed(bool, "True or False"), _typed(str | OsPath, "a name or a path")
_READERS: dict[str, Callable[[str, Any], Any]] = {
    "scene": _scene,
    "quality": _among(QUALITIES.keys),
    "size": _size,
    "fps": lambda option, value: _whole(option, value, 1, MAX_FPS),
    "theme": lambda option, value: load_theme(_path(option, value)),
    "layout": _among(PAGES.keys),
    "lang": _among(languages),
    "title": lambda option, value: " ".join(_typed(str, "text")(option, value).split()),
    "captions": _switch,
    "steps": _steps,
    "at": lambda option, value: tuple(_whole(option, step, 0, MAX_STEPS) for step in _listed(value)),
    "view": _view,
    "names": lambda option, value: tuple(" ".join(str(name).split()) for name in _listed(value)),
    "notation": _among(NOTATIONS.keys),
    "speed": lambda option, value: _real(option, value, 0.1, 10),
    "duration": lambda option, value: _real(option, value, 1, MAX_FILM_SECONDS),
    "new": _new,
    "runs": lambda option, value: _whole(option, value, 1, MAX_RUNS),
    "script": _path,
    "narrate": _switch,
    "voice": _path,
    "max_size": _bytes,
    "jobs": lambda option, value: _whole(option, value, 1, MAX_JOBS),
    "progress": _switch,
}
