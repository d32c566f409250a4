"""What the chapters of a lesson share: their parts, their two camera moves, and their way of speaking."""

from collections.abc import Callable
from typing import Any

from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.labels import Counter, Key
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.parts.sheet import Sheet, Stems
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part
from perceptron.stage.verbs import Verb, at_once, hide, in_turn, move_camera, put, show, together
from perceptron.story.words import Phrase
from perceptron.trace.neuron import Weights

Say = Callable[..., Phrase]


def speaker(stage: Stage, section: str) -> Say:
    """Says a sentence of this section. One that has a form ending in "_insects" uses it for the article's data."""

    def say(name: str, **values: Any) -> Phrase:
        if stage.facts.insects and f"{name}_insects" in stage.words.table[section]:
            name += "_insects"
        return stage.words.phrase(f"{section}.{name}", **values)

    return say


def ground(stage: Stage) -> list[Part]:
    """The points on their axes."""
    return [Floor(), Grid(), Axes(), Points(lifelike=True), Key()]


def small_neuron(stage: Stage) -> list[Part]:
    return [Neuron(box=stage.places.corner)] if stage.places.corner else []


def whole_set(stage: Stage, *, steps: bool = False) -> list[Part]:
    """The line among the points, with its weights and its mistakes. `steps` shows the place in the run too."""
    return [*ground(stage), Sides(), Boundary(), Marks(), *small_neuron(stage), Counter(steps=float(steps))]


def look_from_the_side(stage: Stage, *states: Weights, seconds: float = 2) -> Verb:
    """The camera tilts, and the shading rises as the sheet. It has room for the sheets of all these weights."""
    unseen = in_turn(at_once(relief=stage.relief_for(*states)), put(Sheet(), Stems()))
    return in_turn(unseen, together(move_camera(stage.tilted, seconds), hide(Sides, seconds=seconds * 0.45)))


def look_down(stage: Stage, seconds: float = 1.8) -> Verb:
    """The camera goes overhead, and the sheet settles into the shading."""
    shading = in_turn(put(Sides(opacity=0)), show(Sides(), seconds=seconds))
    return in_turn(together(move_camera(stage.home, seconds), shading), hide(Sheet, Stems, seconds=0))
