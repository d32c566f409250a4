"""The options of a render, checked and put into one form. Each may be given as it is typed on the command line."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from perceptron.catalogue import SCENES
from perceptron.data.dataset import Point
from perceptron.drawing.layout import Size
from perceptron.drawing.theme import THEMES, Theme
from perceptron.files import PathLike
from perceptron.film.option_table import OPTIONS
from perceptron.film.option_table import QUALITIES as QUALITIES
from perceptron.film.option_table import RenderOptions as RenderOptions
from perceptron.learning.options import spelled
from perceptron.messages import InputError


@dataclass(frozen=True)
class Options:
    """The options once they are read. `scene` is the scenes to play in turn. None leaves a choice to the format."""

    scene: tuple[str, ...] = ("training",)
    quality: str | None = None
    size: Size | None = None
    fps: Fraction | None = None
    theme: Theme = THEMES["dark"]
    transparent: bool = False
    layout: str | None = None
    lang: str = "en"
    title: str | None = None
    captions: bool = True
    steps: tuple[int, int | None] | None = None
    at: tuple[int, ...] = ()
    view: tuple[Point, Point] | None = None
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
    cache: bool = True
    progress: bool = False
    # The name of a Manim scene that tells none of our stories. `scene` then means nothing.
    outsider: str | None = None

    @property
    def implies_textbook(self) -> bool:
        return any(SCENES[name].textbook for name in self.scene)


def choose(options: Mapping[str, Any]) -> Options:
    if unknown := sorted(options.keys() - OPTIONS.keys()):
        raise InputError(f"There is no option {unknown[0]!r}. A render takes: {', '.join(OPTIONS)}.")
    given = {name: value for name, value in options.items() if value is not None}
    chosen = Options(**{name: OPTIONS[name].read(spelled(name), value) for name, value in given.items()})
    _require_meaning(chosen)
    if SCENES[chosen.scene[0]].paper and "theme" not in given:
        return replace(chosen, theme=THEMES["light"])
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
