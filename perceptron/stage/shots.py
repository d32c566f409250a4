"""What a storyboard is made of: shots, each with what is said and what moves."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from math import inf

from perceptron.stage.camera import Camera
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.labels import Key, Title
from perceptron.stage.parts.points import Points
from perceptron.stage.run_verbs import turn
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place, State
from perceptron.stage.verbs import Motion, Verb, after, at_once, in_turn, keep_only, move_camera, show, together, wait
from perceptron.story.words import Phrase
from perceptron.trace.neuron import Weights

THINK = 2.0
# With only these on the stage, the weights can change unseen.
_WITHOUT_WEIGHTS = Floor, Grid, Axes, Points, Key, Title


class FalseForTrace(Exception):
    """A scene has nothing true to say about this trace. The message says why."""


@dataclass(frozen=True)
class Budget:
    """What a storyboard may spend. `detail` scales its usual time for a run's steps.

    `frames` limits a GIF's distinct pictures at `fps`. `without` names the chapters that a short film leaves out.
    """

    detail: float = 1
    frames: float = inf
    fps: float = 25
    without: frozenset[str] = field(default_factory=frozenset)


class Shot:
    """One idea under one caption. Its name is "chapter.idea". The verbs play in turn.

    `setting` plays before them, and brings on what a scene begins with. In a film's first shot it takes no time.
    `think` is a silence after a question, and `rest` one after the motion. `spread` stretches the motion over the
    sentence. A `quick` shot is not spoken, and slides do not stop on it.
    """

    def __init__(
        self,
        name: str,
        said: Phrase | Sequence[Phrase] | None,
        *verbs: Verb,
        setting: Verb | None = None,
        think: float = 0,
        rest: float = 0.35,
        spread: bool = True,
        quick: bool = False,
    ) -> None:
        self.name = name
        self.said: tuple[Phrase, ...] = (said,) if isinstance(said, Phrase) else tuple(said or ())
        self.verb = in_turn(*verbs)
        self.setting = setting or wait(0)
        self.think, self.rest, self.spread, self.quick = think, rest, spread, quick


def arrange(
    *parts: Part,
    camera: Camera | None,
    weights: Weights | None = None,
    place: Place | None = None,
    focus: int | None = None,
    relief: Decimal | None = None,
) -> Verb:
    """From whatever the last scene left to exactly these parts. What is already in place takes no time.

    With no `camera`, it stays where it is.
    """

    def bind(stage: Stage, start: State) -> Motion:
        goal = camera or start.camera
        is_seen = any(part.opacity and not isinstance(part, _WITHOUT_WEIGHTS) for part in start.parts)
        turning = wait(0) if weights is None else turn(weights, float(is_seen), place=place)
        if not any(part.opacity for part in start.parts):
            start_at = at_once(focus=focus, camera=goal, weights=weights or start.weights, place=place)
            moving = in_turn(keep_only(*parts), start_at, show(*parts))
        else:
            there = {part.name for part in start.parts}
            staying = [part for part in parts if part.name in there]
            coming = [part for part in parts if part.name not in there]
            changes = together(move_camera(goal, 1), turning, show(*staying, seconds=0.6))
            stays = not is_seen or weights in (None, start.weights)
            is_still = goal == start.camera and stays
            arrival = after(0.25 if is_still else 0.7, show(*coming)) if coming else wait(0)
            # What leaves may have been drawn for the old weights only, so it goes before they turn.
            joined = together if stays else in_turn
            moving = joined(keep_only(*parts), together(changes, arrival))
        scaled = wait(0) if relief is None else at_once(relief=relief)
        return in_turn(scaled, moving, at_once(focus=focus))(stage, start)

    return bind
