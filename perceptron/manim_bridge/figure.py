"""Some of the stage's parts as a VGroup that can go to any step of its run."""

from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from typing import Any, Self

import msgspec
import numpy as np
from manim import Animation, linear, override_animate

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Array, Picture
from perceptron.drawing.text import in_font
from perceptron.film.options import choose
from perceptron.film.request import RenderRequest
from perceptron.manim_bridge.outline import ON_PAGE, in_scene
from perceptron.manim_bridge.piece import Holder, Piece, Pieces, Shared
from perceptron.messages import InputError, require_whole
from perceptron.stage.run_verbs import fast_forward
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place, State
from perceptron.stage.verbs import SHORTEST, Motion
from perceptron.story.stops import within
from perceptron.trace.model import Trace

_SIZE = (1920, 1080)
_UPDATE_SECONDS, _LONGEST, _MOST_FLIPS = 1.2, 7, 8
# In page units. The pins are so close together that they never widen the figure, however it is turned.
_PIN_GAP = 10


class Figure(Pieces):
    """Three unseen pins move with it, and so tell where its page lies after any move, scaling or rotation."""

    def __init__(self, trace: Trace, **options: Any) -> None:
        if not isinstance(trace, Trace):
            raise InputError(f"{type(self).__name__} takes a trace. Get one from perceptron.train or perceptron.load.")
        super().__init__()
        self._stage = Shared(RenderRequest([trace], choose(options)).stage(_SIZE))
        self._last_step = len(trace.steps)
        self._changing: dict[str, Piece] = {}
        self._pins = [Holder[State](stroke_width=1, stroke_opacity=0) for _ in range(3)]
        self._middle: XY = (0, 0)

    @property
    def stage(self) -> Stage:
        return self._stage.value

    @property
    def step(self) -> int:
        """The step that it shows. 0 is the start."""
        place = self._pins[0].held.value.place
        return place.step if place else 0

    def set_step(self, step: int) -> Self:
        """Shows the state after this step and its flip, at once."""
        self.show_state(self.state_at(self._checked(step)))
        return self

    def to_step(self, step: int, **options: Any) -> Animation:
        """Turns and flips to the state after this step, or back to it. `options` are those of any animation."""
        return ToStep(self, self._checked(step), **options)

    @override_animate(set_step)  # type: ignore[arg-type]
    @override_animate(to_step)  # type: ignore[arg-type]
    def _animate_step(self, step: int, anim_args: dict[str, Any], **options: Any) -> Animation:
        return self.to_step(step, **anim_args, **options)

    def scale(self, scale_factor: float, scale_stroke: bool = True, **options: Any) -> Self:
        """Its strokes are scaled too, as they are part of the drawing."""
        return super().scale(scale_factor, scale_stroke, **options)

    def state_at(self, step: int) -> State:
        return State(self.stage.home, self.stage.trace.state(step).weights, Place(step))

    def show_state(self, state: State) -> None:
        placement, pin = self._placement, self._pins[0]
        middle = in_scene(self._middle, placement)
        for name, picture in self._pictures(state).items():
            self._changing[name].draw(picture, placement, pin.stroke_width, middle)
        pin.held = Shared(state)

    def _pictures(self, state: State) -> dict[str, Picture]:
        """The shapes of each piece that changes from step to step."""
        raise NotImplementedError

    def _drawn(self, part: Part, state: State) -> Picture:
        return self._in_font(part.draw(self.stage, state))

    def _in_font(self, picture: Picture) -> Picture:
        return in_font(picture, self.stage.theme.font)

    def _changing_piece(self, name: str, room: int) -> Piece:
        self._changing[name] = Piece(room)
        return self._changing[name]

    def _fixed_piece(self, picture: Picture, empty_at: XY = (0, 0)) -> Piece:
        piece = Piece(len(picture))
        piece.draw(picture, ON_PAGE, 1, in_scene(empty_at, ON_PAGE))
        return piece

    def _assemble(self, box: Box, step: int, *members: Any) -> None:
        """`box` is where it is drawn on its page. It ends up in the middle of the scene."""
        self._middle = x, y = box.centre
        for pin, place in zip(self._pins, ((x, y), (x + _PIN_GAP, y), (x, y + _PIN_GAP)), strict=True):
            pin.collapse(in_scene(place, ON_PAGE))
        for pin in self._pins:
            pin.held = Shared(self.state_at(0))
        self.add(*members, Pieces(*self._pins))
        self.set_step(step).center()

    @property
    def _placement(self) -> Array:
        middle, across, down = (pin.points[0] for pin in self._pins)
        axes = np.array([across - middle, down - middle]) / _PIN_GAP
        return np.array([*axes, middle - np.array(self._middle) @ axes])

    def _in_scene(self, place: XY) -> Array:
        return in_scene(place, self._placement)

    def _checked(self, step: int) -> int:
        return require_whole("The step", step, 0, self._last_step)


class ToStep(Animation):
    """Going back plays the way forward in reverse, so it shows only lines that the film would."""

    def __init__(self, figure: Figure, step: int, **options: Any) -> None:
        self._figure, self._step = figure, step
        self._plan()
        # Manim names a cached animation by its attributes, and two runs can start from the same picture.
        self.run = _digest(figure.stage)
        natural: dict[str, Any] = {"run_time": max(SHORTEST, self._way.value[1].seconds), "rate_func": linear}
        super().__init__(figure, **natural | options)

    def begin(self) -> None:
        # In a succession, the figure has moved on since this was made.
        self._plan()
        if self.suspend_mobject_updating:
            self.mobject.suspend_updating()

    def get_all_mobjects(self) -> list[Any]:
        return [self.mobject]

    def interpolate_mobject(self, alpha: float) -> None:
        start, motion = self._way.value
        progress = self.get_sub_alpha(alpha, 0, 1)
        if self._backwards:
            progress = 1 - progress
        state = motion.play(start, min(1, progress)) if progress > 0 else start
        self._figure.show_state(replace(state, focus=None))

    def _plan(self) -> None:
        figure, stage = self._figure, self._figure.stage
        self._backwards = self._step < figure.step
        first, last = sorted((figure.step, self._step))
        seconds = min(_LONGEST, _UPDATE_SECONDS * len(within(stage.trace.updates, first, last)))
        start = figure.state_at(first)
        motion = fast_forward(first, last, seconds, flips=_MOST_FLIPS)(stage, start)
        self._way: Shared[tuple[State, Motion]] = Shared((start, motion))


@lru_cache(maxsize=8)
def _digest(stage: Stage) -> str:
    return sha256(msgspec.json.encode(stage.trace) + repr(stage.theme).encode()).hexdigest()
