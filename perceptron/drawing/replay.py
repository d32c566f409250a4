"""What a moment of a run puts on the plane. Every scene that replays a run shows it this way."""

from typing import NamedTuple

from perceptron.drawing.plane import Plane, Pose
from perceptron.drawing.shapes import Picture, smooth
from perceptron.drawing.stage import Stage
from perceptron.story.figures import line_equation
from perceptron.story.pacing import Moment
from perceptron.trace.model import State, Trace
from perceptron.trace.neuron import is_horizontal, is_vertical

BEFORE_UPDATE = ("sample", "verdict", "choose", "turn")
FLIPPING = ("negate", "flip", "flipped")


class Shown(NamedTuple):
    """The state whose numbers are on screen: that after `step`'s update, or after its flip too."""

    step: int
    flipped: bool
    state: State


def shown(trace: Trace, kind: str, at: Moment, progress: float) -> Shown:
    if kind in BEFORE_UPDATE:
        step, flipped = at.step - 1, True
    elif kind in ("leap", "return") and progress < 1:
        step, flipped = at.origin, True
    else:
        step, flipped = at.step, progress >= 1 if kind == "flip" else kind not in ("start", "count", "negate")
    return Shown(step, flipped, trace.state(step) if flipped else trace.after_update(step))


def run_status(stage: Stage, kind: str, at: Moment, now: Shown) -> Picture:
    if kind in ("return", "result") and now.step != at.origin:
        return stage.status(stage.words("label.best", step=now.step))
    return stage.step_status(now.step if kind in ("leap", "return") else at.step, len(stage.trace.steps))


def q_colour(stage: Stage, kind: str, progress: float) -> str:
    """Dim while the line moves, because Q is counted only when it has stopped."""
    theme = stage.theme
    if kind in ("turn", "leap") or (kind in ("flip", "return") and progress < 1):
        return theme.muted
    return {"count": theme.update, "flip": theme.flip, "flipped": theme.flip}.get(kind, theme.text)


def eased(kind: str, progress: float) -> float:
    # Leaps follow one another, and would stutter if each came to rest.
    return progress if kind == "leap" else smooth(progress)


def on_plane(stage: Stage, plane: Plane, kind: str, at: Moment, progress: float, run: int = 0) -> Picture:
    trace, share = stage.brief.traces[run], eased(kind, progress)

    def pose(state: State) -> Pose:
        return stage.pose(state.weights, run)

    if kind == "turn":
        return plane.turn(pose(trace.state(at.step - 1)), pose(trace.after_update(at.step)), share)
    if kind in ("leap", "return"):
        return plane.turn(pose(trace.state(at.origin)), pose(trace.state(at.step)), share, ghost=False)
    if kind in FLIPPING:
        share = {"negate": 0, "flipped": 1}.get(kind, share)
        return plane.flip(pose(trace.after_update(at.step)), pose(trace.state(at.step)), share)
    now = shown(trace, kind, at, progress).state
    picture = plane.still(pose(now), pose(trace.state(at.step - 1)).line if kind == "count" else None)
    if kind in ("start", "count", "result", "rest") and (is_vertical(now.weights) or is_horizontal(now.weights)):
        picture += plane.name_line(
            pose(now).line, line_equation(trace.in_data_units(now.weights), stage.brief.view, stage.words)
        )
    return picture


def sampled(stage: Stage, plane: Plane, kind: str, at: Moment) -> Picture:
    """The ring on the point that this step looks at."""
    if kind not in (*BEFORE_UPDATE, "count") or (index := stage.trace.steps[at.step - 1].point) is None:
        return []
    return [*plane.points.enlarged(index), *plane.ring(plane.points.at(index))]
