"""What the chapters of a lesson share: their parts, their recurring moves, and their way of speaking."""

from collections.abc import Callable
from itertools import product
from typing import Any

from perceptron.drawing.shapes import ramp
from perceptron.drawing.text import LEFT, width
from perceptron.stage.camera import Camera
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.labels import Counter, Key, Label
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points, Ring
from perceptron.stage.parts.sheet import Sheet, Stems
from perceptron.stage.parts.sight import closeness
from perceptron.stage.parts.switches import Settings
from perceptron.stage.parts.working import Total, terms_of, total_of
from perceptron.stage.placing import clear_place, emptiest_place
from perceptron.stage.run_verbs import fast_forward, flip_of, go_to, sample, update
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part
from perceptron.stage.verbs import Verb, after, at_once, change, hide, in_turn, move_camera, put, show, together
from perceptron.story.figures import short
from perceptron.story.geometry import Line, opposite
from perceptron.story.stops import within
from perceptron.story.words import Phrase
from perceptron.storyboards.gate import switch_settings
from perceptron.trace.neuron import Weights

Say = Callable[..., Phrase]

_MOST_UPDATES = 4
_ON_THE_FLOOR = Floor, Grid, Sides, Boundary, Points, Settings, Ring, Marks


def speaker(stage: Stage, section: str) -> Say:
    """Says a sentence of this section. One that has a form ending in "_insects" uses it for the article's data."""

    def say(name: str, /, **values: Any) -> Phrase:
        if stage.facts.insects and f"{name}_insects" in stage.words.table[section]:
            name += "_insects"
        return stage.words.phrase(f"{section}.{name}", **values)

    return say


def ground(stage: Stage, *, key: bool = True, scaled: bool = False) -> list[Part]:
    """The points on their axes, which with `scaled` give what the neuron gets. An insect needs no legend."""
    scaled = scaled and bool(stage.trace.scaling)
    parts: list[Part] = [Floor(), Grid(scaled=scaled), Axes(scaled=scaled, defined=not scaled), Points(lifelike=True)]
    return [*parts, Key()] if key and not stage.facts.insects else parts


def small_neuron(stage: Stage) -> list[Part]:
    return [Neuron(box=stage.places.corner)] if stage.places.corner else []


def whole_set(stage: Stage, *, steps: bool = False) -> list[Part]:
    """The line among the points, with its weights and its mistakes. `steps` shows the place in the run too."""
    count = Marks(), Counter(steps=float(steps))
    return [
        *ground(stage, key=not stage.facts.lamp, scaled=True),
        *switch_settings(stage),
        Sides(),
        Boundary(),
        *count,
        *small_neuron(stage),
    ]


def made_up_tag(stage: Stage, *, under_count: bool) -> Verb:
    """Marks what the run never did, if the layout has the room."""
    box, text = stage.places.tally, stage.words("label.made_up")
    at = box.left + 20, box.top + (158 if under_count else 30)
    tag = Label(
        tag="made up", text=text, at=at, colour=stage.theme.text, size=32, style="name", align=LEFT, room=box.width - 20
    )
    return show(*[tag] * bool(stage.places.corner))


def close_ring(seconds: float = 0.5) -> Verb:
    return in_turn(put(Ring(closed=0)), change(Ring, seconds, closed=1))


def shake_mistakes(seconds: float = 1.4, since: Weights | None = None) -> Verb:
    shake = change(Marks, seconds, easing=ramp, shaken=1)
    return in_turn(change(Marks, 0, since=since), shake, change(Marks, 0, shaken=0, since=None))


def light_dial(index: int | None, seconds: float = 0.35) -> Verb:
    return change(Neuron, seconds, lit=tuple(float(dial == index) for dial in range(3)))


def show_sum(stage: Stage, camera: Camera, index: int, weights: Weights) -> Verb:
    """A point's sum by name, clear of the other points and of the line at these weights."""
    value = stage.words.number(short(total_of(terms_of(stage, weights, index)), 3))
    size = width(f"{stage.words('label.sum')} = {value}", 44, "name") + 24, 76
    gap = 44 * max(1, closeness(stage, camera))
    at = clear_place(stage, camera, camera.at(stage.spot_of(index)), size, stage.facts.line(weights), gap)
    return show(Total(named=True, at=at), seconds=0.3)


def play_steps(stage: Stage, at: int, last: int, seconds: float, *, flips: int = 2) -> Verb:
    """A few updates pass one by one, each with a ring on its point. Many are fast-forwarded in about so long."""
    trace = stage.trace
    updates = within(trace.updates, at, last)
    if len(updates) > _MOST_UPDATES or len(within(trace.flips, at, last)) > flips or trace.is_gradient:
        return fast_forward(at, last, min(seconds, 0.9 * len(updates)), flips=flips)
    verbs = []
    for step in updates:
        # The ring leaves with the mistake that it marks.
        move = together(update(trace, step, 0.9), hide(Ring, seconds=0.4))
        verbs += [sample(trace, step), show(Ring(), seconds=0.25), move, flip_of(trace, step)]
    return in_turn(*verbs, go_to(trace, last))


def plot_aside(stage: Stage) -> Verb:
    """The floor makes way for something large. It leaves where there is no room for both."""
    if stage.places.small_plot:
        return move_camera(stage.overhead(stage.places.small_plot), 1.5)
    return together(*(change(kind, 0.6, opacity=0) for kind in _ON_THE_FLOOR))


def plot_back(stage: Stage, camera: Camera, *, ticks: bool = True, dim: float = 0) -> Verb:
    visible = [change(kind, 1, opacity=1) for kind in _ON_THE_FLOOR if kind is not Points]
    rest = [
        part for part in ground(stage, key=not stage.facts.lamp, scaled=True) if isinstance(part, Key | Axes) and ticks
    ]
    points = change(Points, 1, opacity=1, dim=dim)
    return together(move_camera(camera, 1.5), *visible, points, after(1.2, show(*rest)))


def look_from_the_side(stage: Stage, *states: Weights, seconds: float = 2) -> Verb:
    """The camera tilts, and the shading rises as the sheet. It has room for the sheets of all these weights."""
    unseen = in_turn(at_once(relief=stage.relief_for(*states)), put(Sheet(), Stems()))
    return in_turn(unseen, together(move_camera(stage.tilted, seconds), hide(Sides, seconds=seconds * 0.45)))


def look_down(stage: Stage, seconds: float = 1.8) -> Verb:
    """The camera goes overhead, and the sheet settles into the shading."""
    shading = in_turn(put(Sides(opacity=0)), show(Sides(), seconds=seconds))
    return in_turn(together(move_camera(stage.home, seconds), shading), hide(Sheet, Stems, seconds=0))


def name_the_sides(stage: Stage, weights: Weights) -> Verb:
    line = stage.facts.line(weights)
    return show(*_side_name(stage, 1, line), *_side_name(stage, -1, opposite(line)), seconds=0.6)


def _side_name(stage: Stage, label: int, side: Line) -> list[Label]:
    """The longest wording for which the side has room, if any."""
    name, colour = stage.facts.classes[label > 0], stage.theme.text
    for text, size in product((stage.words("label.says", name=name), name), (38, 30)):
        if at := emptiest_place(stage, stage.home, (width(text, size, "name"), size), side):
            return [Label(tag=f"side {label}", text=text, at=at, colour=colour, size=size, style="name")]
    return []
