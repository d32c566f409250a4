"""A line finds its way between two classes. Then one object is measured, and becomes a point."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

import numpy as np

from perceptron.data.numbers import ZERO
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp
from perceptron.drawing.text import width
from perceptron.stage.camera import Camera
from perceptron.stage.heights import around_the_points
from perceptron.stage.parts.boundary import Boundary
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.specimen import Calipers, Guides, Row, Specimen, box_on_floor
from perceptron.stage.parts.switches import Settings, Toggle
from perceptron.stage.placing import clear_place
from perceptron.stage.run_verbs import turn
from perceptron.stage.shots import Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import Verb, after, at_once, change, hide, in_turn, move_camera, put, show, together
from perceptron.story.facts import Facts
from perceptron.story.stops import stops_between
from perceptron.storyboards.gate import circuits_to_points, large_circuit, switch_settings, try_every_case
from perceptron.storyboards.lesson import ground, speaker
from perceptron.storyboards.measuring import (
    MORE_TAG,
    OTHER_ROWS,
    close_up,
    draw_guides,
    hide_names,
    measure,
    send_to_axes,
    tabulate,
)
from perceptron.storyboards.neuron import example_point
from perceptron.trace.neuron import Weights, negated

_SWINGS = 4


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    say, facts = speaker(stage, "data"), stage.facts
    wide = _wide_camera(stage)
    index = example_point(facts)
    swings, point = _swings(facts), stage.trace.dataset.points[index]
    if facts.lamp:
        setting = arrange(large_circuit(stage), camera=wide, weights=swings[0])
        yield Shot("data.kinds", say("kinds_xor"), try_every_case(stage, wide), setting=setting, rest=1)
        clear = circuits_to_points()
    else:
        setting = arrange(Points(lifelike=True, arrived=0.4), camera=wide, weights=swings[0])
        gather = together(change(Points, 2.4, easing=ramp, arrived=1), after(1.2, _name_the_classes(stage, wide)))
        yield Shot("data.kinds", say("kinds", first=facts.classes[1], second=facts.classes[0]), gather, setting=setting)
        clear = hide(Label)

    appear = together(clear, in_turn(put(Boundary(drawn=0)), change(Boundary, 0.6, drawn=1)))
    hunt = say("finds" if not stage.trace.result.q and facts.shows(facts.result) else "hunts")
    hunt = say("hunts_xor") if facts.lamp else hunt
    yield Shot("data.hook", hunt, appear, *(turn(weights, 3.4 / len(swings)) for weights in swings[1:]), think=0.6)

    if facts.insects:
        box = close_up(stage, point, stage.layout.content)
        boxes, reading = {index: box}, measure(stage, point, box, stage.layout.content)
    else:
        boxes, reading = tabulate(stage, [index, *_other_rows(facts, index)])
    yield Shot(
        "data.numbers",
        say("numbers_xor" if facts.lamp else "numbers"),
        _single_out(stage, wide, boxes),
        reading,
        rest=0.2 if facts.insects else 1.1 + facts.lamp,
    )
    yield Shot(
        "data.point",
        say("point"),
        *_find_the_point(stage, index),
        _bring_the_rest(stage),
        rest=0.2 if facts.insects else 0.5,
    )


def _wide_camera(stage: Stage) -> Camera:
    frame = stage.layout.content.inset(10, 10)
    room = float(np.interp(stage.facts.count, (4, 10, 100), (1.7, 1.4, 1.2)))
    camera = stage.overhead(frame, around_the_points(stage, room), equal=False)
    return replace(camera, scale=(min(camera.scale[0], 1.6 * camera.scale[1]), camera.scale[1]))


def _swings(facts: Facts) -> list[Weights]:
    """A few of the run's lines, and last its result. They have no sides here, so each takes the shorter way round."""
    trace = facts.trace
    steps = [0, *stops_between(facts, 0, trace.result.step, 3 * _SWINGS)]
    seen = [weights for weights in (trace.state(step).weights for step in steps) if facts.is_among_points(weights)]
    lines = list(dict.fromkeys([facts.specimen, *seen]))
    lines = lines[:: 1 + (len(lines) - 1) // _SWINGS] + [facts.result] * facts.shows(facts.result)
    for index in range(1, len(lines)):
        if np.dot(facts.line(lines[index - 1]), facts.line(lines[index])) < 0:
            lines[index] = negated(lines[index])
    return lines


def _name_the_classes(stage: Stage, camera: Camera) -> Verb:
    labels, everyone = [], stage.facts.view.spots.mean(axis=0)
    for label, name in zip((-1, 1), stage.facts.classes, strict=True):
        spots = stage.facts.view.spots[stage.facts.labels == label]
        outward = spots.mean(axis=0) - everyone + (0.01, 0.005)
        u, v = spots[np.argsort(spots @ outward)[int(0.97 * len(spots))]].tolist()
        room = min(width(name, 52, "name"), camera.frame.width * 0.45)
        at = clear_place(stage, camera, camera.at((u, v)), (room, 56), gap=60)
        colour = stage.theme.of_class(label)
        labels.append(Label(tag=f"class {label}", text=name, at=at, colour=colour, size=52, style="name", room=room))
    return show(*labels, seconds=0.6)


def _other_rows(facts: Facts, first: int) -> list[int]:
    """The rest of a small table. Of a larger one, a few points of both classes in turn."""
    if facts.count <= 1 + len(OTHER_ROWS):
        return [index for index in range(facts.count) if index != first]
    negative, positive = (np.flatnonzero(facts.labels == label) for label in (-1, 1))
    rows = [negative[len(negative) // 2], positive[len(positive) // 3], negative[len(negative) // 4]]
    return [int(index) for index in dict.fromkeys(rows) if index != first]


def _single_out(stage: Stage, camera: Camera, boxes: dict[int, Box]) -> Verb:
    """These points leave the rest for their boxes. The first is the one that is followed."""
    data, moves = stage.trace.dataset, []
    for order, (index, box) in enumerate(boxes.items()):
        tag = OTHER_ROWS[order - 1] if order else ""
        specimen = Specimen(tag=tag, box=box_on_floor(stage, camera, data.points[index]), label=data.labels[index])
        moves.append(in_turn(put(specimen), change(Specimen, 1.1, tag=tag, box=box, gait=3)))
    swap = in_turn(at_once(focus=next(iter(boxes))), change(Points, 0, focused=0))
    leave = together(
        hide(Points, Settings, seconds=0.6), in_turn(change(Boundary, 0.5, drawn=0), hide(Boundary, seconds=0))
    )
    return in_turn(swap, together(leave, *moves))


def _drop_other_rows() -> Verb:
    markers = (hide(Specimen, tag=tag, seconds=0.3) for tag in OTHER_ROWS)
    return together(hide(Row, Toggle, seconds=0.3), hide(Label, tag=MORE_TAG, seconds=0.3), *markers)


def _find_the_point(stage: Stage, index: int) -> list[Verb]:
    """An insect steps into the corner of the axes, where its calipers lie along them."""
    point, camera = stage.trace.dataset.points[index], _measuring_camera(stage)
    axes = in_turn(at_once(camera=camera), after(0.3, show(Floor(), Grid(), Axes(ticks=0, names=0), seconds=0.8)))
    moves = [hide_names(), _drop_other_rows(), axes, send_to_axes(stage, camera, point)]
    if stage.facts.insects:
        x, y = camera.at(stage.spot_of(index))
        corner = Box(camera.frame.left, y, x, camera.frame.bottom)
        moves += [change(Specimen, 1.4, box=corner, gait=6), change(Calipers, 1.4, box=corner, gap=(0, 0))]
    else:
        # Anywhere on the floor, it would seem to have its place already.
        corner = Box.around((camera.frame.left - 24, camera.frame.bottom + 24), 34, 34)
        moves.append(change(Specimen, 1.4, box=corner))
    landing = change(Specimen, 1, box=box_on_floor(stage, camera, point))
    return [together(*moves), together(draw_guides(point), after(0.5, landing))]


def _measuring_camera(stage: Stage) -> Camera:
    if not stage.facts.insects:
        return stage.centred
    view, plot = stage.facts.view, stage.centred.frame
    frame = plot._replace(bottom=min(plot.bottom, stage.layout.lowest_words - 80))
    (left, low), (right, high) = view.spot((ZERO, ZERO)), view.spot((Decimal(46), Decimal(62)))
    across, up = stage.overhead(frame, Box(left, low, right, high), equal=True).scale
    side = min(frame.width, frame.height * 1.15)
    frame = Box.around(frame.centre, side, frame.height)
    return Camera(frame, (left + frame.width / 2 / across, low + frame.height / 2 / up), (across, up))


def _bring_the_rest(stage: Stage) -> Verb:
    swap = in_turn(hide(Specimen, seconds=0), put(Points(lifelike=True, arrived=0)))
    others = change(Points, 1.6, easing=ramp, arrived=1)
    axes = after(0.5, show(*(part for part in ground(stage, key=False) if not isinstance(part, Points)), seconds=0.8))
    camera = after(0.4, move_camera(stage.centred, 1.5))
    return in_turn(
        swap,
        together(
            hide(Calipers, Guides, Label), camera, after(0.5, others), axes, after(1.6, show(*switch_settings(stage)))
        ),
        at_once(focus=None),
    )
