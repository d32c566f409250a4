"""A stranger is measured, lands on the floor, and takes the class of its side."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from perceptron.data.dataset import Point
from perceptron.drawing.layout import Box
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.points import Points
from perceptron.stage.parts.specimen import Calipers, Card, Guides, Specimen, box_on_floor
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import Verb, after, change, hide, in_turn, put, show, together
from perceptron.story.facts import Facts
from perceptron.story.words import Phrase
from perceptron.storyboards.lesson import ground, plot_aside, plot_back, small_neuron, speaker
from perceptron.storyboards.measuring import close_up, draw_guides, hide_names, measure, send_to_axes
from perceptron.storyboards.reckoning import add_up, reckoning, rescale

# Clear of the other insects.
_STRANGE_INSECT = Decimal(38), Decimal(54)


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    say, facts, trace = speaker(stage, "classify"), stage.facts, stage.trace
    point, *others = facts.new or (_STRANGE_INSECT if facts.insects else _free_point(facts),)
    room, (camera, heading) = stage.places.large, _under_a_heading(stage)
    box = close_up(stage, point, room)
    parts = Floor(), Grid(), Points(lifelike=True), Sides(), Boundary()
    setting = arrange(*parts, camera=None, weights=facts.result, place=Place(trace.result.step))
    enter = put(Specimen(box=_lower(box), label=trace.classify(point), known=0, opacity=0))
    walk = change(Specimen, 1.1, box=box, gait=4, opacity=1)
    reading = measure(stage, point, box, room)
    yield Shot(
        "classify.stranger",
        say("stranger"),
        together(plot_aside(stage), after(0.5, enter, together(walk, after(1.1 if facts.insects else 0.3, reading)))),
        setting=setting,
        think=THINK - 1.2,
    )

    land = change(Specimen, 1.5, box=box_on_floor(stage, camera, point, new=True), gait=7)
    back = together(hide(Calipers, seconds=0.3), hide_names(), plot_back(stage, camera, ticks=False), land)
    found = together(draw_guides(point, 0.6), show(*small_neuron(stage)), change(Points, 0.5, dim=0.7))
    place = together(back, send_to_axes(stage, camera, point, 1.5)), found
    small = box_on_floor(stage, camera, point, new=True)
    larger = Box.around(small.centre, 1.7 * small.width, 1.7 * small.height)
    yield from _work_out(stage, point, heading, place)
    reveal = change(Specimen, 0.7, known=1, box=larger, stranger=not facts.new)
    yield Shot("classify.verdict", _verdict(stage, point), reveal, rest=0.7)

    if others:
        drops = (
            after(3 * order / len(others), drop(stage, camera, one, f"new {order}")) for order, one in enumerate(others)
        )
        clear = together(hide(Label, Guides, Card), show(Grid(), Axes()))
        yield Shot("classify.others", say("others"), clear, together(*drops), rest=1)


def _work_out(stage: Stage, point: Point, heading: Box, place: Sequence[Verb]) -> Iterator[Shot]:
    """The sum is written out, so that it can be checked."""
    say, scaling, card = speaker(stage, "classify"), stage.trace.scaling, reckoning(stage, point, heading)
    axes = after(0.7, show(*(part for part in ground(stage, scaled=True) if isinstance(part, Axes | Grid))))
    if scaling:
        yield Shot("classify.rescale", say("rescale"), *place, together(rescale(stage, point, card), axes), rest=0.6)
        place = ()
    yield Shot(
        "classify.sum", say("add" if scaling else "sum"), *place, together(in_turn(*add_up(stage, card)), axes), rest=1
    )


def _under_a_heading(stage: Stage) -> tuple[Camera, Box]:
    """The floor, and room above it for the sum."""
    # In the tall layout the ticks are above the floor.
    gap = 100 if stage.layout.name == "tall" else 14
    heading, frame = stage.home.frame.cut_top(132, gap)
    return stage.overhead(frame), heading._replace(left=stage.places.plot.left, right=stage.places.plot.right)


def drop(stage: Stage, camera: Camera, point: Point, tag: str, *, known: float = 1) -> Verb:
    """A new point comes down onto the floor, and takes its class."""
    box = box_on_floor(stage, camera, point, new=True)
    above = Box.around(box.centre, 3 * box.width, 3 * box.height)
    stranger = Specimen(tag=tag, box=above, label=stage.trace.classify(point), known=0, opacity=0)
    fall = change(Specimen, 0.8, tag=tag, box=box, opacity=1, gait=2)
    return in_turn(put(stranger), fall, change(Specimen, 0.5, tag=tag, known=known))


def _lower(box: Box) -> Box:
    return Box.around((box.centre[0], box.centre[1] + 100), box.width, box.height)


def _verdict(stage: Stage, point: Point) -> Phrase:
    trace, facts = stage.trace, stage.facts
    side = trace.judge.side(facts.result, trace.as_input(point))
    return speaker(stage, "classify")(
        ("below", "on_line", "above")[side + 1], name=facts.classes[trace.classify(point) > 0]
    )


def _free_point(facts: Facts) -> Point:
    """A round point near the +1 class, but clear of the data and of the line."""
    spots = facts.view.spots
    free = list(dict.fromkeys(facts.view.point((u / 10, v / 10)) for u in range(-8, 9) for v in range(-8, 9)))
    places = np.array([facts.view.spot(point) for point in free])
    room = np.linalg.norm(places[:, None] - spots[:: 1 + len(spots) // 2000], axis=2).min(axis=1)
    away = np.linalg.norm(places - spots[facts.labels > 0].mean(axis=0), axis=1)
    a, b, c = facts.line(facts.result)
    depth = places @ (a, b) + c
    return free[int(np.argmin(away + 20 * np.maximum(0, 0.16 - room) + 20 * np.maximum(0, 0.12 - depth)))]
