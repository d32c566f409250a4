"""The sum is a height. All the heights lie on one sheet, and the line is where it meets the floor."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from math import atan2, cos, degrees, radians, sin

from perceptron.data.numbers import EXACT, ROUGH, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import Boundary
from perceptron.stage.parts.floor import Axes
from perceptron.stage.parts.labels import Counter, Label
from perceptron.stage.parts.points import Marks, Points, Ring
from perceptron.stage.parts.sheet import Edge, Sheet, Stems
from perceptron.stage.parts.sight import FEW
from perceptron.stage.parts.working import Total
from perceptron.stage.run_verbs import turn
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import after, at_once, change, hide, in_turn, move_camera, put, show, together
from perceptron.story.facts import with_weight
from perceptron.story.geometry import height
from perceptron.storyboards.gate import switch_settings
from perceptron.storyboards.lesson import (
    ground,
    light_dial,
    look_down,
    name_the_sides,
    shake_mistakes,
    small_neuron,
    speaker,
)
from perceptron.storyboards.neuron import crowd_dim, example_point
from perceptron.trace.neuron import Weights

# Room for a taller sheet may shorten the stems to this share.
_LEAST_RELIEF = 0.85


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    say, facts, weights = speaker(stage, "line"), stage.facts, stage.facts.specimen
    swayed = _swayed(stage, weights)
    relief = stage.relief_for(weights, *swayed)
    setting = arrange(
        *(part for part in ground(stage, key=not facts.lamp, scaled=True) if not isinstance(part, Points)),
        Points(lifelike=True, dim=crowd_dim(stage)),
        *small_neuron(stage),
        *switch_settings(stage),
        Ring(),
        Total(),
        camera=stage.home,
        weights=weights,
        focus=example_point(facts),
        relief=relief,
    )
    first = together(change(Stems, 0.9, first=1), change(Total, 0.9, stem=1))
    tilt = together(
        put(Stems(first=0, grown=0)), hide(Ring), change(Points, 1.8, dim=0), move_camera(stage.tilted, 1.8)
    )
    yield Shot(
        "line.stems",
        say("stems" if facts.count <= FEW else "some_stems"),
        tilt,
        first,
        change(Stems, 1.3, easing=ramp, grown=1),
        setting=setting,
    )

    unroll = together(in_turn(put(Sheet(spread=0)), change(Sheet, 1.4, spread=1)), hide(Total))
    swing = together(move_camera(_edge_on(stage, weights, relief), 1.9), change(Axes, 0.5, names=0))
    yield Shot("line.sheet", say("sheet"), unroll, at_once(focus=None), swing, rest=1.4)

    back = together(move_camera(stage.tilted, 1.8), after(1.3, change(Axes, 0.5, names=1)))
    draw = in_turn(put(Boundary(drawn=0)), change(Boundary, 1.3, drawn=1))
    yield Shot("line.floor", say("floor"), back, draw)

    for index, (last, other) in enumerate(pairwise([weights, *swayed])):
        said = say(f"dial_{index}", name=facts.bare_features[index % 2])
        # It ends on the changed sheet, beside a trace of its edge as it was, so that a slide shows the change.
        ready = (
            together(light_dial(index), hide(Edge, seconds=0.25), change(Sheet, 0.25, before=last)),
            show(Edge(dial=index, before=last), seconds=0.2),
        )
        yield Shot(f"line.dial-{index + 1}", said, *ready, turn(other, 1.7), rest=0.7)

    down = in_turn(together(light_dial(None), turn(weights, 0.9), hide(Edge)), look_down(stage, 1.5))
    question = say("back"), say(_question(stage, weights))
    yield Shot("line.how-many", question, down, name_the_sides(stage, weights), think=THINK - 0.7)

    marks = together(hide(Label), show(Marks(), seconds=0.3))
    count = in_turn(put(Counter(gathered=0, named=0)), change(Counter, 1.7, easing=ramp, gathered=1))
    said = say("count", q=facts.q(weights))
    yield Shot("line.count", said, marks, together(shake_mistakes(1), after(0.6, count)), change(Counter, 0.7, named=1))


def _question(stage: Stage, weights: Weights) -> str:
    """A point on the line is on neither side, so the question says first how it counts."""
    trace = stage.trace
    wrong = stage.facts.mistakes(weights).nonzero()[0].tolist()
    if not any(trace.judge.verdict(weights, index).on_line for index in wrong):
        return "ask"
    return {"positive": "ask_zero_plus", "negative": "ask_zero_minus"}.get(trace.zero or "", "ask_on_line")


def _swayed(stage: Stage, weights: Weights) -> list[Weights]:
    """One weight after another is changed, as far as keeps the line among the points and the sheet in the picture."""
    swayed, facts, usual = [weights], stage.facts, stage.relief_for(weights)

    def fit(one: Weights) -> tuple[bool, bool, float]:
        return (
            facts.is_among_points(one),
            all(one[:2]),
            min(_LEAST_RELIEF, float(ROUGH.divide(stage.relief_for(one), usual))),
        )

    for index in range(2 + stage.trace.has_bias):
        last, change = swayed[-1], facts.sway(weights, index)
        values = [canonical(EXACT.fma(Decimal(share), change, last[index])) for share in ("1", "-1", "0.5", "-0.5")]
        swayed.append(max((with_weight(last, index, value) for value in values), key=fit))
    return swayed[1:]


def _edge_on(stage: Stage, weights: Weights, relief: Decimal) -> Camera:
    """Seen along the line from floor level, the sheet is one straight stroke through all the tips."""
    camera, (a, b, _) = stage.tilted, stage.facts.line(weights)
    spin = degrees(atan2(-b / camera.scale[1], a / camera.scale[0]))
    spin = (spin + 90) % 180 - 90
    frame = camera.frame
    size = min(1, frame.width / (frame.width * abs(cos(radians(spin))) + frame.height * abs(sin(radians(spin)))))
    smaller = Box.around(frame.centre, frame.width * size, frame.height * size)
    # With no floor to show, the heights can have all the room.
    peak = max(abs(height(stage.heights(weights, relief), corner)) for corner in camera.window)
    heights = max(1, 0.38 * min(stage.places.plot.height, 760) / peak)
    return Camera(smaller, camera.centre, (camera.scale[0] * size, camera.scale[1] * size), 88, spin, heights=heights)
