"""A verb takes a state to the next, and knows the way between. These move parts and the camera."""

from collections.abc import Callable
from dataclasses import fields, replace
from decimal import Decimal
from typing import Any, NamedTuple

from perceptron.data.numbers import ROUGH
from perceptron.drawing.shapes import ramp, smooth
from perceptron.stage.camera import Camera
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State

FADE = 0.45
# A picture lasts at least this long, so that nothing flashes more than three times a second.
SHORTEST = 0.34

Play = Callable[[State, float], State]
Easing = Callable[[float], float]


class Motion(NamedTuple):
    """A verb that knows where it starts. `play` makes its own change to a state, at a progress above 0 and up to 1.

    It lasts `seconds` at its natural pace, and cannot be squeezed under `least`.
    """

    seconds: float
    play: Play
    least: float


Verb = Callable[[Stage, State], Motion]


def motion(seconds: float, play: Play) -> Motion:
    return Motion(seconds, play, min(seconds, SHORTEST))


def in_turn(*verbs: Verb) -> Verb:
    def bind(stage: Stage, state: State) -> Motion:
        timed, start = [], 0.0
        for verb in verbs:
            one = verb(stage, state)
            timed.append((start, one))
            state, start = one.play(state, 1), start + one.seconds
        return _joined(timed, start, sum(one.least for _, one in timed))

    return bind


def together(*verbs: Verb) -> Verb:
    """Each keeps its own length. They must not change the same part."""

    def bind(stage: Stage, state: State) -> Motion:
        motions = [verb(stage, state) for verb in verbs]
        seconds = max((one.seconds for one in motions), default=0)
        return _joined([(0, one) for one in motions], seconds, max((one.least for one in motions), default=0))

    return bind


def _joined(timed: list[tuple[float, Motion]], seconds: float, least: float) -> Motion:
    def play(state: State, progress: float) -> State:
        now = progress * seconds
        for start, one in timed:
            if progress >= 1 or now >= start + one.seconds:
                state = one.play(state, 1)
            elif now > start:
                state = one.play(state, (now - start) / one.seconds)
        return state

    return Motion(seconds, play, least)


def wait(seconds: float) -> Verb:
    return lambda stage, start: motion(seconds, lambda state, progress: state)


def after(seconds: float, *verbs: Verb) -> Verb:
    """These verbs in turn, with a late start."""
    return in_turn(lambda stage, start: Motion(seconds, lambda state, progress: state, 0), *verbs)


def at_once(**changes: Any) -> Verb:
    """Sets fields of the state. For changes that cannot be seen, and for cuts."""
    return lambda stage, start: motion(0, lambda state, progress: replace(state, **changes))


def put(*parts: Part) -> Verb:
    """Sets parts with no transition: for ones that show nothing yet, or that take over from a twin."""

    def play(state: State, progress: float) -> State:
        for part in parts:
            state = state.with_part(part)
        return state

    return lambda stage, start: motion(0, play)


def show(*parts: Part, seconds: float = FADE) -> Verb:
    """A part that is not there fades in. One that is there changes into this one."""
    return together(*(_become(part, seconds, smooth) for part in parts))


def change(kind: type[Part], seconds: float = 1, *, tag: str = "", easing: Easing = smooth, **values: Any) -> Verb:
    """Moves some fields of a part, if it is on the stage. Use `easing=ramp` where the part eases for itself."""

    def bind(stage: Stage, start: State) -> Motion:
        part = start.find(kind, tag)
        return _become(replace(part, **values), seconds, easing)(stage, start) if part else wait(0)(stage, start)

    return bind


def hide(*kinds: type[Part], tag: str | None = None, seconds: float = FADE) -> Verb:
    """Fades out every part of these kinds, or only those with this tag."""

    def bind(stage: Stage, start: State) -> Motion:
        leaving = [part for part in start.parts if isinstance(part, kinds) and tag in (None, part.tag)]
        return together(*(_leave(part, seconds) for part in leaving))(stage, start)

    return bind


def keep_only(*parts: Part, seconds: float = FADE) -> Verb:
    """Fades out every part but those that have the names of these."""

    def bind(stage: Stage, start: State) -> Motion:
        kept = {part.name for part in parts}
        return together(*(_leave(part, seconds) for part in start.parts if part.name not in kept))(stage, start)

    return bind


def move_camera(to: Camera, seconds: float = 1.4) -> Verb:
    def bind(stage: Stage, start: State) -> Motion:
        def play(state: State, progress: float) -> State:
            return replace(state, camera=to if stage.cuts else start.camera.toward(to, smooth(progress)))

        return motion(0 if start.camera == to else seconds, play)

    return bind


def _become(goal: Part, seconds: float, easing: Easing) -> Verb:
    def bind(stage: Stage, start: State) -> Motion:
        old = next((part for part in start.parts if part.name == goal.name), None) or replace(goal, opacity=0)
        pairs = {field.name: (getattr(old, field.name), getattr(goal, field.name)) for field in fields(goal)}
        changing = {name: ends for name, ends in pairs.items() if ends[0] != ends[1]}
        if stage.cuts and "opacity" in changing:
            changing["opacity"] = goal.opacity, goal.opacity

        def play(state: State, progress: float) -> State:
            if progress >= 1:
                return state.with_part(goal)
            share = easing(progress)
            return state.with_part(replace(goal, **{name: tween(*ends, share) for name, ends in changing.items()}))

        return motion(seconds if changing else 0, play)

    return bind


def _leave(part: Part, seconds: float) -> Verb:
    def bind(stage: Stage, start: State) -> Motion:
        def play(state: State, progress: float) -> State:
            if progress >= 1 or stage.cuts:
                return state.without(part)
            return state.with_part(replace(part, opacity=part.opacity * (1 - ramp(progress))))

        return motion(seconds if part.opacity else 0, play)

    return bind


def tween(old: Any, new: Any, share: float) -> Any:
    """Numbers, and tuples of them such as boxes, are mixed. Anything else takes its new value at once."""
    if type(old) in (int, float) and type(new) in (int, float):
        return old + (new - old) * share
    if isinstance(old, Decimal) and isinstance(new, Decimal):
        return ROUGH.fma(ROUGH.subtract(new, old), Decimal(share), old)
    if isinstance(old, Camera) and isinstance(new, Camera):
        return old.toward(new, share)
    if isinstance(old, tuple) and type(old) is type(new) and len(old) == len(new):
        mixed = [tween(first, second, share) for first, second in zip(old, new, strict=True)]
        return type(old)(*mixed) if hasattr(old, "_fields") else tuple(mixed)
    return new
