"""What `scene=SomeClass` means for a render."""

from functools import partial
from typing import Any

from manim import Scene

from perceptron.export.manim_player import play_scene
from perceptron.export.screen import Player, play_beats
from perceptron.manim_bridge.story_scene import StoryScene
from perceptron.messages import InputError

# The rest are about a story, and a scene that tells none would ignore them.
_FOR_ANY_SCENE = ("quality", "size", "fps", "layout", "transparent", "title", "max_size", "jobs", "cache", "progress")
_SETTINGS = ("chapters", "trace", "options")


def unpacked(source: Any, given: dict[str, Any]) -> tuple[Any, dict[str, Any], Player, str | None]:
    """The source and options of a render, with those that the class sets; who plays it; and its name, if not ours."""
    given = dict(given)
    scene_class = given.pop("scene")
    if not issubclass(scene_class, Scene):
        raise InputError(f"scene takes a name or a subclass of Manim's Scene, and {scene_class.__name__} is neither.")
    player = partial(play_scene, scene_class)
    if not issubclass(scene_class, StoryScene):
        _require_no_story(scene_class.__name__, source, given)
        return None, given, player, scene_class.__name__
    source = scene_class.trace if source is None else source
    given = {**scene_class.options, **given, "scene": scene_class.chapters}
    return source, given, player if _has_code(scene_class) else play_beats, None


def _require_no_story(name: str, source: Any, given: dict[str, Any]) -> None:
    unused = [option for option in given if option not in _FOR_ANY_SCENE]
    if source is not None:
        raise InputError(f"{name} is not one of our scenes, so it cannot take a trace. Give None in its place.")
    if unused:
        raise InputError(
            f"{name} is not one of our scenes, so {unused[0]} would do nothing. It takes: {', '.join(_FOR_ANY_SCENE)}."
        )


def _has_code(scene_class: type) -> bool:
    """A class that only chooses a story is rendered without Manim."""
    own = [base for base in scene_class.__mro__ if base not in StoryScene.__mro__]
    members = [(name, value) for base in own for name, value in vars(base).items() if name not in _SETTINGS]
    return any(callable(value) or not name.startswith("__") for name, value in members)
