"""The Manim scene that plays a story, and the one place that finds scenes by name."""

from collections.abc import Callable, Mapping
from functools import cached_property
from importlib import import_module
from math import ceil
from types import ModuleType
from typing import Any, ClassVar

from manim import Animation, Group, ManimColor, Scene, tempconfig

from perceptron.drawing.options import choose
from perceptron.drawing.order import Film, Order
from perceptron.drawing.shapes import UNIT, Picture, smooth
from perceptron.drawing.stage import Stage
from perceptron.story.plan import Pace
from perceptron.story.timeline import Beat, Cue, Move
from perceptron.trace.model import Trace

Chapter = Callable[[Stage, Move[Any], float], Picture]


def scene_module(name: str) -> ModuleType:
    return import_module(f"perceptron.scenes.{name.replace('-', '_')}")


class StoryScene(Scene):
    """Plays `chapters` for `trace`, by default the default run. `options` are those of `perceptron.render`.

    A subclass can add to every frame in `picture`, or play its own animations around `super().construct()`.
    """

    chapters: ClassVar[tuple[str, ...]] = ("training",)
    trace: ClassVar[Trace | None] = None
    options: ClassVar[Mapping[str, Any]] = {}

    @cached_property
    def film(self) -> Film:
        """`perceptron.render` sets this. Under stock Manim it is made here, for Manim's own frame."""
        camera: Any = self.camera
        order = Order([self.trace] if self.trace else [], choose({**self.options, "scene": self.chapters}))
        return order.film(order.story(Pace()), (camera.pixel_width, camera.pixel_height))

    @cached_property
    def stage(self) -> Stage:
        return Stage(self.film)

    @cached_property
    def canvas(self) -> Group:
        """Holds the story's mobjects. Once it has played, they are ordinary ones that can be animated."""
        return Group()

    def setup(self) -> None:
        camera: Any = self.camera
        page = self.film.layout.page
        camera.frame_width, camera.frame_height = page.width / UNIT, page.height / UNIT
        camera.background_color = ManimColor(self.film.theme.background)

    def picture(self, beat: Beat, move: Move[Any], progress: float) -> Picture:
        """Everything on screen when `move` has got this far, from 0 to 1. It depends on nothing else."""
        chapter: Chapter = scene_module(beat.chapter).picture
        return [*chapter(self.stage, move, progress), *self.stage.titles(beat)]

    def construct(self) -> None:
        self.add(self.canvas)
        # Stock Manim's hash of a move misses the title and the data, so its cache would serve another film's frames.
        with tempconfig({"disable_caching": True}):
            self._play_story()
        shapes: list[Any] = self.canvas.submobjects
        self.canvas.submobjects = [shape.thawed() for shape in shapes]

    def _play_story(self) -> None:
        camera: Any = self.camera
        fps, previous = camera.frame_rate, None
        for cue in self.film.story.cues(fps):
            moving = min(cue.frames, max(1, ceil((cue.move.fade + cue.move.motion) * fps)))
            self.play(_Playback(self, cue, previous, moving, fps))
            if cue.frames > moving:
                # Manim rounds a wait down to whole frames.
                self.wait((cue.frames - moving + 0.5) / fps)
            previous = cue


class _Playback(Animation):
    """The frames of one move in which anything changes."""

    def __init__(self, scene: StoryScene, cue: Cue, previous: Cue | None, frames: int, fps: float) -> None:
        # Manim rounds an animation up to whole frames.
        super().__init__(scene.canvas, run_time=max(1, frames - 0.5) / fps)
        self._scene, self._cue, self._previous, self._frames, self._fps = scene, cue, previous, frames, fps

    def begin(self) -> None:
        # Manim's own copies the mobject, and keeps drawing whatever the canvas holds at this moment.
        self.mobject.submobjects = []

    def update_mobjects(self, dt: float) -> None:
        pass

    def finish(self) -> None:
        self._show(self._frames)

    def interpolate(self, alpha: float) -> None:
        self._show(min(self._frames, round(alpha * self.run_time * self._fps) + 1))

    def _show(self, frame: int) -> None:
        move = self._cue.move
        time = (move.fade + move.motion) * frame / self._frames
        if frame == self._frames:
            picture = self._last
        elif time < move.fade:
            picture = dissolve(self._before, self._first, time / move.fade)
        else:
            picture = self._scene.picture(self._cue.beat, move, (time - move.fade) / move.motion)
        self._scene.canvas.submobjects = list({shape.key: shape for shape in picture}.values())

    @cached_property
    def _last(self) -> Picture:
        return self._scene.picture(self._cue.beat, self._cue.move, 1)

    @cached_property
    def _first(self) -> Picture:
        return self._scene.picture(self._cue.beat, self._cue.move, 0) if self._cue.move.motion else self._last

    @cached_property
    def _before(self) -> Picture:
        return self._scene.picture(self._previous.beat, self._previous.move, 1) if self._previous else self._first


def dissolve(before: Picture, after: Picture, progress: float) -> Picture:
    """What both pictures have stays. Old text leaves before new text comes, and other shapes cross-fade."""
    old, new = {shape.key for shape in before}, {shape.key for shape in after}
    # A shape that leaves stays just above the one that it was above.
    leaving: dict[object, Picture] = {}
    below = None
    for shape in before:
        if shape.key in new:
            below = shape.key
        elif share := 1 - smooth(progress, 0, 0.5 if shape.label else 1):
            leaving.setdefault(below, []).append(shape.faded(share))
    picture = leaving.get(None, [])
    for shape in after:
        if shape.key in old:
            picture += [shape, *leaving.pop(shape.key, [])]
        elif share := smooth(progress, 0.5 if shape.label else 0):
            picture.append(shape.faded(share))
    return picture
