"""The lecture's end: the model by its name, and the question that it leaves."""

from collections.abc import Iterator
from dataclasses import replace
from math import atan2, hypot, pi

import numpy as np

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import ramp
from perceptron.stage.parts.arrows import Rule
from perceptron.stage.parts.boundary import Boundary, Sides, ends_of
from perceptron.stage.parts.feeders import Invented, Network
from perceptron.stage.parts.fitting import Probability
from perceptron.stage.parts.floor import Floor, Grid
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.lifting import CurvedSides, Lifting
from perceptron.stage.parts.network import CROSSWISE, Answer, Fence, FenceNeuron, answer_cell, is_logistic
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.parts.theorem import Formula, Note
from perceptron.stage.shots import THINK, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place, State
from perceptron.stage.verbs import (
    Motion,
    Verb,
    after,
    at_once,
    change,
    hide,
    in_turn,
    keep_only,
    put,
    show,
    together,
    wait,
)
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
from perceptron.storyboards.lift_formulas import third_letter
from perceptron.storyboards.lift_run import straighten
from perceptron.trace.model import Trace


def model_name(trace: Trace) -> str:
    if trace.settings and (is_rosenblatt(trace) or trace.is_gradient):
        return trace.settings.rule
    return "other"


def _formula(stage: Stage) -> str:
    total = sum_as_maths(stage)
    return f"sigma({total})" if is_logistic(stage) else f'op("sign")({total})'


def _keep_points(stage: Stage, start: State) -> Motion:
    """The chapter before may have drawn the points with a part of its own. The proof ends with none."""
    are_kept = stage.places.small_plot and not start.find(Note, "hypothesis")
    return (put(Points(lifelike=True)) if are_kept else wait(0))(stage, start)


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
    if was_lifted and not limit:
        limit.append(say(f"no_line{kind}", q=stage.facts.q(weights)))
    setting = in_turn(_keep_points, arrange(*parts, camera=camera, weights=weights, place=place))
    if was_lifted and stage.facts.lifted_run and not trace.is_gradient:
        # The straightened cut is this very line, so the two change places unseen.
        swap = at_once(weights=weights, place=place), put(Sides(), Boundary()), hide(CurvedSides, Lifting, seconds=0)
        setting = in_turn(straighten(weights), *swap, setting)
    lights = [change(Neuron, 0.35, lit=lit) for lit in ((1, 0, 0), (0, 1, 0), (0, 0, 1))[: 2 + trace.has_bias]]
    notes: list[Part] = []
    if is_rosenblatt(trace):
        box = Box.around(below.centre, min(below.width, 400 if below.height > 100 else 760), below.height)
        notes.append(Rule(box=box, colour=stage.theme.text, bias=float(trace.has_bias)))
    elif trace.scaling:
        text = say("standardised", first=stage.facts.variables[0], second=stage.facts.variables[1]).text
        notes.append(Label(text=text, at=below.centre, colour=stage.theme.muted, style="prose", room=below.width))
    answer = together(change(Neuron, 0.45, lit=(0, 0, 0)), show(Answer()))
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


def _fold(box: Box) -> Verb:
    """The neuron shrinks into its own answer's cell, which becomes the first of a network."""

    def bind(stage: Stage, start: State) -> Motion:
        origin, radius = answer_cell(start.part(Neuron))
        network = Network(box=box, origin=origin, first_radius=radius)
        small = Box.around(network.at(0.32, 0), network.radius, network.radius)
        folding = together(change(Neuron, 0.9, box=small, opacity=0), change(Network, 0.9, moved=1))
        swap = hide(Answer, seconds=0), put(network)
        return in_turn(hide(Invented, seconds=0.2), *swap, folding, hide(Neuron, seconds=0))(stage, start)

    return bind


def _send(point: tuple[int, int]) -> Verb:
    cleared = change(Network, 0.25, probed=0), change(Network, 0, point=point, sent=0, probed=1)
    return in_turn(*cleared, change(Network, 2.1, easing=ramp, sent=1))


def next_question(stage: Stage, *, was_lifted: bool) -> Iterator[Shot]:
    say, room = lecturer(stage, "lecture"), halves(stage)[1]
    gathered = change(Fence, 1.4, gathered=1)
    if was_lifted:
        # The class has already seen a line fail, so this one takes the short way.
        said = [say("after_lift"), *[say("on_xor")] * (stage.facts.count > len(CROSSWISE))]
        invented = in_turn(show(Invented(letter=third_letter(stage))), wait(1.2), change(Invented, 1.2, taken=1))
        plot = in_turn(_hand_over, change(Fence, 0, least_turn=-pi), change(Fence, 1.4, gathered=1, tried=1))
        yield Shot("next.limit", said, together(plot, after(0.3, invented)), think=THINK, rest=0)
    else:
        yield Shot("next.limit", say("xor"), _hand_over, gathered, think=THINK)
        yield Shot("next.fail", say("one_line"), change(Fence, 2.8, tried=1))
        yield Shot("next.cross", say("crossing"), change(Fence, 1.6, joined=1), rest=0.8)
    box = Box.around(room.centre, room.width, min(room.height, 700))
    first = together(_fold(box), change(Fence, 0.5, joined=0)), change(Network, 0.7, wired=1)
    second = together(change(Network, 1.2, copied=1), change(Fence, 1.2, parted=1))
    yield Shot("next.two", say("two_lines"), *first, second, rest=0.6)
    combined = together(change(Network, 2, easing=ramp, third=1), after(1, change(Fence, 1, shaded=1)))
    yield Shot("next.third", say("third"), combined)
    # A sigmoid's answers are not ±1.
    if not is_logistic(stage):
        yield Shot("next.dot", say("dot"), _send((1, 0)), rest=0.7)
        yield Shot("next.triangle", say("triangle"), _send((1, 1)), rest=0.7)
    yield Shot("next.ask", say("next"), change(Network, 0.3, probed=0), change(Network, 1.5, asked=1), think=THINK)
