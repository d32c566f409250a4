"""What the lecture's own chapters share."""

from dataclasses import asdict, replace
from decimal import Decimal
from math import ceil
from typing import Any

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.markup import as_maths, inked
from perceptron.drawing.shapes import between
from perceptron.stage.camera import Camera
from perceptron.stage.parts.arrows import inputs_of
from perceptron.stage.parts.band import Circled
from perceptron.stage.parts.points import Ring
from perceptron.stage.parts.record import Epochs
from perceptron.stage.parts.sight import FEW
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import Verb, at_once, change, hide, in_turn, put, together
from perceptron.story.figures import equals, short
from perceptron.story.geometry import Spot
from perceptron.story.letters import letters_for
from perceptron.story.words import Phrase
from perceptron.storyboards.lesson import Say, speaker
from perceptron.trace.model import Trace

_LONGEST_SHAPE = 6
_NARROWEST = 1.15


def lecturer(stage: Stage, section: str) -> Say:
    """A speaker whose sentences may use the lecture's letters."""
    say, letters = speaker(stage, section), asdict(letters_for(stage.facts))

    def with_letters(name: str, /, **values: Any) -> Phrase:
        return say(name, **letters, **values)

    return with_letters


def is_rosenblatt(trace: Trace) -> bool:
    return trace.settings is not None and trace.settings.rule == "rosenblatt"


def points_reach(stage: Stage, *more: Spot) -> Box:
    """The spots that hold the points, and these others, with some room around them."""
    spots = np.clip(stage.facts.view.spots, -1, 1)
    low, high = spots.min(axis=0), spots.max(axis=0)
    room = np.maximum(high - low, 0.3) * (0.3 if stage.facts.count < 8 else 0.14)
    corners = [low - room, high + room, *(spot + side * 0.7 * room for spot in np.array(more) for side in (-1, 1))]
    return Box(*np.min(corners, axis=0).tolist(), *np.max(corners, axis=0).tolist())


def around_points(stage: Stage, frame: Box) -> Camera:
    return stage.overhead(frame, points_reach(stage))


def is_compact(stage: Stage) -> bool:
    """Do the inputs, as they are trained on, have ranges alike enough to share a scale?"""
    reach, unit = points_reach(stage), inputs_of(stage).unit
    across, up = reach.width * unit[1], reach.height * unit[0]
    return across < _LONGEST_SHAPE * up and up < _LONGEST_SHAPE * across


def square_on(stage: Stage, frame: Box, *more: Spot) -> Camera:
    """Around the points. Where it can, it gives the units trained on one length, so that distances look true."""
    camera, unit = stage.overhead(frame, points_reach(stage, *more), equal=False), inputs_of(stage).unit
    if not is_compact(stage):
        return camera
    pitch = min(camera.scale[0] * unit[0], camera.scale[1] * unit[1])
    return replace(camera, scale=(pitch / unit[0], pitch / unit[1]))


def snug(stage: Stage) -> Box:
    """The plot, made no wider than the points need on equal axes."""
    plot, reach, unit = stage.places.plot, points_reach(stage), inputs_of(stage).unit
    if stage.layout.name != "wide" or not is_compact(stage):
        return plot
    shape = max(_NARROWEST, reach.width * unit[1] / (reach.height * unit[0]))
    return plot.inset(max(0, plot.width - shape * plot.height) / 2, 0)


def close_on(stage: Stage, whole: Camera, index: int) -> Camera:
    """Pushed in on a point of a crowd. A few points all stay in sight."""
    if stage.facts.view.fixed or stage.facts.count <= FEW:
        return whole
    return whole.pushed_in(between(whole.centre, stage.spot_of(index), 0.9), 2.2)


def close_on_any(stage: Stage, whole: Camera, index: int) -> Camera:
    """A film comes a little closer to one of a few points too. A slide keeps them all."""
    if stage.facts.count > FEW or stage.facts.view.fixed or stage.deck:
        return close_on(stage, whole, index)
    return whole.pushed_in(between(whole.centre, stage.spot_of(index), 0.75), 1.6)


def circle(indices: tuple[int, ...], colour: str) -> Verb:
    return in_turn(hide(Circled), put(Circled(indices=indices, colour=colour, closed=0)), change(Circled, closed=1))


def above_controls(stage: Stage, box: Box) -> Box:
    """The part of a box where words may stand."""
    return box._replace(bottom=min(box.bottom, stage.layout.lowest_words))


def halves(stage: Stage) -> tuple[Box, Box]:
    """For a plane, and for words or neurons beside or under it."""
    area = above_controls(stage, stage.layout.content).inset(0, 10)
    if stage.layout.name == "wide":
        plane, rest = area.cut_left(area.height * 0.92, 60)
    else:
        plane, rest = area.cut_top(area.height * 0.42, 20)
    side = min(plane.width, plane.height)
    return Box.around(plane.centre, side, side), rest


def sum_as_maths(stage: Stage) -> str:
    """The neuron's sum, with each input's term in its colour."""
    weights, inputs = ([*map(as_maths, names)] for names in (stage.words.weights, stage.facts.variables))
    terms = [inked(f"{weights[index]} {inputs[index]}", stage.theme.of_input(index)) for index in range(2)]
    return " + ".join([*terms, *weights[2:] * stage.trace.has_bias])


def signed(label: int) -> str:
    return "+1" if label > 0 else "−1"


def stated(stage: Stage, value: Decimal | float) -> str:
    """A value with its = or ≈, to follow a name."""
    true = value if isinstance(value, Decimal) else Decimal(f"{value:.12g}")
    shown = short(true, 3)
    return f"{equals(shown, true)} {stage.words.number(shown)}"


def tour(stage: Stage) -> Verb:
    """The ring goes round the points once more, and finds nothing."""
    count, visits = stage.facts.count, []
    stride = ceil(count / 6)
    for index in range(0, count, stride):
        look = together(change(Ring, 0.45, closed=1), change(Epochs, 0.45, checked=min(1, (index + stride) / count)))
        visits += [at_once(focus=index), put(Ring(closed=0.6)), look]
    return in_turn(*visits, hide(Ring), at_once(focus=None))
