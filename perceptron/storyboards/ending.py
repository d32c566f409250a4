"""The lecture's end: the model by its name, and the question that it leaves."""

from collections.abc import Iterator
from dataclasses import replace
from math import atan2, hypot

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp
from perceptron.stage.parts.arrows import Rule
from perceptron.stage.parts.boundary import Boundary, Sides, ends_of
from perceptron.stage.parts.fitting import Probability
from perceptron.stage.parts.floor import Floor, Grid
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.network import CROSSWISE, Answer, Feeders, Fence, FenceNeuron, is_logistic
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.parts.theorem import Formula
from perceptron.stage.shots import THINK, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place, State
from perceptron.stage.verbs import Motion, after, change, hide, in_turn, keep_only, put, show, together, wait
from perceptron.story.geometry import height
from perceptron.storyboards.impasse import good_try
from perceptron.storyboards.lecturing import (
    above_controls,
    around_points,
    halves,
    is_rosenblatt,
    lecturer,
    sum_as_maths,
)
from perceptron.storyboards.lesson import shake_mistakes
from perceptron.trace.model import Trace


def model_name(trace: Trace) -> str:
    if trace.settings and (is_rosenblatt(trace) or trace.is_gradient):
        return trace.settings.rule
    return "other"


def _formula(stage: Stage) -> str:
    total = sum_as_maths(stage)
    return f"sigma({total})" if is_logistic(stage) else f'op("sign")({total})'


def _keep_points(stage: Stage, start: State) -> Motion:
    """The chapter before may have drawn the points with a part of its own."""
    return (put(Points(lifelike=True)) if stage.places.small_plot else wait(0))(stage, start)


def recap(stage: Stage, *, was_lifted: bool) -> Iterator[Shot]:
    trace, say, (plane, room) = stage.trace, lecturer(stage, "lecture"), halves(stage)
    shading = Probability(named=0) if is_logistic(stage) else Sides()
    parts: list[Part] = [Floor(), Grid(), shading, Boundary(), Points(lifelike=True), Marks()]
    if not stage.places.small_plot:
        parts, room = [], above_controls(stage, stage.layout.content)
    above, rest = room.cut_top(90, 10)
    middle, below = rest.cut_top(rest.height - (190 if rest.height > 560 else 84), 14)
    neuron_shown = Neuron(box=Box.around(middle.at(0.38, 0.5), min(middle.width * 0.7, 500), min(middle.height, 440)))
    parts.append(neuron_shown)
    camera, weights = around_points(stage, plane), stage.facts.result
    place: Place | None = Place(trace.result.step)
    limit, kind = [], "" if trace.has_bias else "_no_bias"
    if not stage.facts.separable and not ends_of(camera, stage.facts.line(weights)) and not trace.is_gradient:
        # A summary needs a line, and the run's best is out of sight.
        weights, place = stage.facts.weights_of(good_try(stage)), None
        parts[-1] = replace(neuron_shown, values=0)
        limit.append(say(f"by_hand{kind}", q=stage.facts.q(weights)))
    if was_lifted:
        limit = [*(limit or [say(f"no_line{kind}", q=stage.facts.q(weights))]), say("took_more")]
    setting = in_turn(_keep_points, arrange(*parts, camera=camera, weights=weights, place=place))
    lights = [change(Neuron, 0.5, lit=lit) for lit in ((1, 0, 0), (0, 1, 0), (0, 0, 1))[: 2 + trace.has_bias]]
    notes: list[Part] = []
    if is_rosenblatt(trace):
        box = Box.around(below.centre, min(below.width, 400 if below.height > 100 else 760), below.height)
        notes.append(Rule(box=box, colour=stage.theme.text, bias=float(trace.has_bias)))
    elif trace.scaling:
        text = say("standardised", first=stage.facts.variables[0], second=stage.facts.variables[1]).text
        notes.append(Label(text=text, at=below.centre, colour=stage.theme.muted, style="prose", room=below.width))
    answer = together(change(Neuron, 0.6, lit=(0, 0, 0)), show(Answer()))
    formula = show(Formula(box=above, maths=_formula(stage)))
    yield Shot("recap.name", say(model_name(trace)), together(formula, show(*notes)), *lights, answer, setting=setting)
    if limit:
        yield Shot("recap.limit", limit, shake_mistakes(), shake_mistakes())


def _hand_over(stage: Stage, start: State) -> Motion:
    """The fence takes over the plot as it stands: its line, and the point nearest to each of its corners."""
    plane, camera, facts = halves(stage)[0], start.camera, stage.facts
    fence = Fence(box=plane)
    if start.find(Points):
        half = np.array([camera.reach.width, camera.reach.height]) / 2
        spots = np.clip((facts.view.spots - camera.centre) / half, -1, 1)
        nearest = [int(np.hypot(*(spots - corner).T).argmin()) for corner in CROSSWISE]
        sources = tuple((float(spots[i, 0]), float(spots[i, 1]), int(facts.labels[i])) for i in nearest)
        fence = replace(fence, sources=sources, gathered=0)
        line = facts.line(start.weights)
        across, up = (half * line[:2]).tolist()
        if across or up:
            offset = float(np.clip(height(line, camera.centre) / hypot(across, up), -1.5, 1.5))
            fence = replace(fence, first=(atan2(up, across), offset))
    neuron = FenceNeuron(box=start.part(Neuron).box)
    leave = hide(Rule, Formula, Label, seconds=0.3), change(Neuron, 0.3, values=0)
    cover = in_turn(show(fence, seconds=0.5), keep_only(fence, neuron, Answer(), seconds=0))
    return in_turn(together(*leave), put(neuron), cover)(stage, start)


def next_question(stage: Stage, *, was_lifted: bool) -> Iterator[Shot]:
    say, room = lecturer(stage, "lecture"), halves(stage)[1]
    room = Box.around(room.at(0.5, 0.54), room.width, min(room.height * 0.9, 480))
    box = room._replace(left=room.at(0.36, 0)[0], right=room.at(0.86, 0)[0])
    gathered, tried = change(Fence, 1.4, gathered=1), change(Fence, 2.4, tried=1)
    if was_lifted:
        # The class has already seen a line fail.
        said = [say("after_lift"), *[say("on_xor")] * (stage.facts.count > len(CROSSWISE))]
        yield Shot("next.limit", said, _hand_over, together(gathered, tried), think=THINK)
    else:
        yield Shot("next.limit", say("xor"), _hand_over, gathered, think=THINK)
        yield Shot("next.fail", say("one_line"), tried, change(Fence, 0.8, joined=1), rest=0.6)
    feeders = put(Feeders(box=room._replace(right=room.at(0.46, 0)[0]), wired=0))
    aside = together(change(Neuron, 0.7, box=box), change(Fence, 0.5, joined=0))
    drawn = together(change(Feeders, 1.8, easing=ramp, wired=0.6), after(0.6, change(Fence, 1.2, parted=1)))
    yield Shot("next.two", say("two_lines"), aside, feeders, drawn)
    combined = together(change(Feeders, 1.8, easing=ramp, wired=1), change(Fence, 1.8, shaded=1))
    yield Shot("next.third", say("third"), combined, rest=0.8)
    yield Shot("next.ask", say("next"), think=THINK)
