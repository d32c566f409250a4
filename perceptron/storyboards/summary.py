"""Three numbers are all that was learned, and one line is all that one neuron can draw."""

from collections.abc import Iterator
from dataclasses import replace
from math import atan2, cos, hypot, pi, sin, tau

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp, smooth
from perceptron.learning.separability import conflicts, hulls
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.floor import Floor, Grid
from perceptron.stage.parts.layers import Network
from perceptron.stage.parts.limits import Crossing, Crosswise, Hulls, MoreLines
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Points
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import WHOLE_VIEW, Stage
from perceptron.stage.state import Place, State
from perceptron.stage.verbs import (
    Motion,
    Verb,
    after,
    change,
    hide,
    in_turn,
    motion,
    put,
    show,
    together,
    wait,
)
from perceptron.story.geometry import Line, Spot
from perceptron.storyboards.lesson import light_dial, plot_aside, plot_back, speaker

_UPRIGHT: Line = 1, 0, 0


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    say, facts, trace = speaker(stage, "summary"), stage.facts, stage.trace
    parts = Floor(), Grid(), Points(lifelike=True), Sides(), Boundary()
    setting = arrange(*parts, camera=None, weights=facts.result, place=Place(trace.result.step))
    count = 2 + trace.has_bias
    dials = in_turn(*(after(0.15, light_dial(index)) for index in range(count)), light_dial(None))
    yield Shot("summary.numbers", say("three" if count == 3 else "two"), _enlarge_neuron(stage), dials, setting=setting)

    clear = together(hide(Neuron, seconds=0.3), plot_back(stage, _camera(stage), ticks=False))
    is_crosswise = facts.count == 4 and not facts.separable and not facts.labels.sum() and not conflicts(trace.dataset)
    if not facts.separable and not is_crosswise:
        outlines = tuple(tuple(map(facts.view.spot, hull)) for hull in hulls(trace.dataset))
        said = say("twins" if conflicts(trace.dataset) else "overlap")
        yield Shot("summary.overlap", said, clear, hide(Sides, Boundary), _draw_hulls(outlines), rest=1.2)
        clear = hide(Hulls)

    corners, start = _corners(stage), _diagonal(stage, 1)
    yield Shot(
        "summary.crosswise",
        say("these_four" if is_crosswise else "crosswise"),
        clear,
        _stand_crosswise(stage, corners),
        think=THINK - 0.5,
    )

    judged = together(show(Sides(), Boundary()), change(Crosswise, 0.45, judged=1))
    pairs = _draw_hulls((corners[2:], corners[:2]))
    yield Shot("summary.fails", say("fails"), judged, _swing(start, 3, rounds=1), rest=0.2)
    ring = in_turn(put(Crossing(spot=(0, 0), closed=0)), change(Crossing, 0.5, closed=1))
    yield Shot("summary.why", say("why"), pairs, ring, rest=0.8)

    second = in_turn(put(MoreLines(lines=_fence(stage))), change(MoreLines, 1.8, easing=ramp, arrived=1))
    mended = together(second, after(0.9, change(Crosswise, 0.3, judged=0)))
    yield Shot("summary.two", say("two_lines"), together(hide(Hulls, Crossing), mended), rest=1.5)

    network = in_turn(put(Network(box=stage.places.large, wired=0)), change(Network, 1, easing=ramp, wired=1))
    aside = together(plot_aside(stage), change(Crosswise, 1.5, size=0.5), after(1.3, network))
    grow = together(change(Network, 2.4, easing=ramp, grown=1), change(MoreLines, 2.4, easing=ramp, arrived=5))
    leave = wait(0) if stage.places.small_plot else hide(Crosswise, MoreLines)
    yield Shot("summary.next", say("next"), leave, aside, grow, think=0.8)


def _enlarge_neuron(stage: Stage) -> Verb:
    """The three dials take the frame, beside the line that they make."""
    large = stage.places.large
    side = min(large.width, large.height) * 0.86
    neuron = Neuron(box=Box.around(large.centre, min(large.width, side * 1.2), side))
    plot = plot_aside(stage)
    return together(plot, after(0.9, show(neuron)))


def _camera(stage: Stage) -> Camera:
    return stage.overhead(stage.centred.frame, WHOLE_VIEW)


def _corners(stage: Stage) -> tuple[Spot, ...]:
    """A square on the page: two corners for +1, then two for −1."""
    camera = _camera(stage)
    x, y = camera.at((0, 0))
    half = min(camera.frame.width, 2 * (y - camera.frame.top)) * 0.25
    # The diagonal along which the +1 points lie already, so that they have the shorter way to go.
    spots = stage.facts.view.spots[stage.facts.labels > 0]
    lean = 1 if np.mean(spots[:, 0] * spots[:, 1]) >= 0 else -1
    corners = (-1, lean), (1, -lean), (-1, -lean), (1, lean)
    return tuple(camera.spot_under((x + half * u, y + half * v)) for u, v in corners)


def _diagonal(stage: Stage, side: int) -> Line:
    """A line beside the diagonal of the two +1 points, with both of them on its +1 side."""
    u, v = _corners(stage)[1]
    return side / u, -side / v, 1


def _fence(stage: Stage) -> tuple[Line, ...]:
    """A line across the +1 points from the first, and then four that close the band at its ends."""
    u, v = _corners(stage)[1]
    ends = [(side * across / u, side * up / v, 1.0) for side in (1, -1) for across, up in ((0.64, 0), (0, 0.64))]
    return _diagonal(stage, -1), *ends


def _stand_crosswise(stage: Stage, corners: tuple[Spot, ...]) -> Verb:
    facts, indices = stage.facts, list[int]()
    for corner, label in zip(corners, (1, 1, -1, -1), strict=True):
        distances = np.linalg.norm(facts.view.spots - corner, axis=1) + 1e3 * (facts.labels != label)
        distances[indices] += 100
        indices.append(int(np.argmin(distances)))
    four = put(Crosswise(indices=tuple(indices), corners=corners, moved=0))
    return in_turn(
        four,
        together(
            hide(Points, Sides, Grid, seconds=0.45), after(0.3, change(Crosswise, 1.7, moved=1)), _swing(_UPRIGHT, 2)
        ),
    )


def _swing(end: Line, seconds: float, rounds: int = 0) -> Verb:
    """The short way to this line, after so many whole turns."""

    def bind(stage: Stage, start: State) -> Motion:
        facts = stage.facts
        first = facts.line(start.weights) if facts.shows(start.weights) else end
        angles = [atan2(line[1], line[0]) for line in (first, end)]
        offsets = [line[2] / hypot(line[0], line[1]) for line in (first, end)]
        sweep = (angles[1] - angles[0] - pi) % tau - pi + rounds * tau

        def play(state: State, progress: float) -> State:
            share = smooth(progress)
            angle, offset = angles[0] + sweep * share, offsets[0] + (offsets[1] - offsets[0]) * share
            return replace(state, weights=facts.weights_of((cos(angle), sin(angle), offset)), place=None)

        return motion(seconds, play)

    return bind


def _draw_hulls(corners: tuple[tuple[Spot, ...], ...]) -> Verb:
    return in_turn(put(Hulls(corners=corners, drawn=0)), change(Hulls, 1.6, easing=ramp, drawn=1))
