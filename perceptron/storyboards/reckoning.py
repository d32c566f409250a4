"""A new point's sum, written out on a card so that a viewer can check it."""

from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from perceptron.data.dataset import Point
from perceptron.data.numbers import EXACT, canonical
from perceptron.drawing.layout import SMALLEST_TYPE, Box
from perceptron.drawing.text import LEFT, RIGHT, width
from perceptron.stage.parts.labels import Label, send
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.specimen import Card
from perceptron.stage.parts.working import INPUT_TAGS, addends, colour_of, total_of
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import Verb, after, change, hide, in_turn, put, show, together
from perceptron.story.figures import equals
from perceptron.trace.neuron import weighted_sum

_SIZE, _PADDING = 46, 22


class Piece(NamedTuple):
    tag: str
    text: str
    colour: str


class Reckoning(NamedTuple):
    """`products` is the card's upper row, and `terms` its lower one."""

    box: Box
    products: list[Label]
    terms: list[Label]

    @property
    def inputs(self) -> list[Label]:
        return [label for label in self.products if label.tag in INPUT_TAGS]


def reckoning(stage: Stage, point: Point, room: Box) -> Reckoning:
    rows = _rows(stage, point)
    length = max(sum(width(piece.text, 1, "math") for piece in row) for row in rows)
    size = max(SMALLEST_TYPE, min(_SIZE, (room.width - 2 * _PADDING) / length))
    box = Box.around(room.centre, length * size + 2 * _PADDING, 2.4 * size + _PADDING)
    return Reckoning(box, _laid(rows[0], box, 0.29, size), _laid(rows[1], box, 0.73, size))


def rescale(stage: Stage, point: Point, card: Reckoning) -> Verb:
    """Each of the two numbers takes a row of the card, and an arrow leads to what the neuron gets for it."""
    moves = []
    for axis, scaled in enumerate(card.inputs):
        x, y = card.box.at(0.5, (0.29, 0.73)[axis])
        raw = x - 44 - width(stage.facts.coordinate(point, axis), scaled.size, "math") / 2, y
        arrow = Label(tag=f"arrow {axis}", text="→", at=(x, y), colour=scaled.colour, size=scaled.size)
        result = Label(
            tag=f"scaled {axis}",
            text=scaled.text.strip("()"),
            at=(x + 44, y),
            colour=scaled.colour,
            size=scaled.size,
            align=LEFT,
        )
        moves.append(in_turn(send(INPUT_TAGS[axis], raw, scaled.size, 1), after(0.5 * axis, show(arrow, result))))
    return together(show(Card(box=card.box)), *moves)


def add_up(stage: Stage, card: Reckoning) -> list[Verb]:
    """The two numbers come to stand by their weights. Then the terms are written, and last their sum."""
    weights = [label for label in card.products if label.tag not in INPUT_TAGS]
    terms = [show(label, seconds=0.2) for label in card.terms]
    if not stage.trace.scaling:
        flights = [after(0.7, send(one.tag, one.at, one.size, 0.8), show(one, seconds=0)) for one in card.inputs]
        return [together(show(Card(box=card.box)), *flights, _from_the_dials(stage, weights)), *terms]
    leave = [hide(Label, tag=tag, seconds=0.3) for tag in (*INPUT_TAGS, "arrow 0", "arrow 1")]
    flights = []
    for axis, one in enumerate(card.inputs):
        tag = f"scaled {axis}"
        move = change(Label, 0.7, tag=tag, at=one.at, align=one.align)
        flights.append(in_turn(move, hide(Label, tag=tag, seconds=0), show(one, seconds=0)))
    return [together(*leave), together(*flights, after(0.6, _from_the_dials(stage, weights))), *terms]


def _from_the_dials(stage: Stage, weights: list[Label]) -> Verb:
    if not stage.places.corner:
        return after(0.7, show(*weights))
    neuron = Neuron(box=stage.places.corner)
    starts = [replace(one, at=neuron.value_place(index), align=RIGHT, opacity=0) for index, one in enumerate(weights)]
    return in_turn(put(*starts), show(*weights, seconds=0.8))


def _rows(stage: Stage, point: Point) -> tuple[list[Piece], list[Piece]]:
    worked, theme = stage.facts.sum(stage.facts.result, point), stage.theme
    true = weighted_sum(stage.facts.result, stage.trace.as_input(point))
    weights = [canonical(weight) for weight in worked.weights[: 2 + stage.trace.has_bias]]
    exact = [EXACT.multiply(weights[axis], worked.inputs[axis]) for axis in (0, 1)] + weights[2:]
    shown = addends(exact)
    total = canonical(total_of(shown))
    products, terms = [], [Piece("relation", f"{equals((shown, total), (exact, true))} ", theme.text)]
    for index, weight in enumerate(weights):
        colour = theme.of_input(index)
        products.append(Piece(f"factor {index}", _signed(stage, weight, index) + "·" * (index < 2), colour))
        terms.append(Piece(f"term {index}", _signed(stage, shown[index], index), colour))
        if index < 2:
            number = stage.words.number(worked.inputs[index])
            products.append(Piece(INPUT_TAGS[index], f"({number})" if worked.inputs[index] < 0 else number, colour))
    return products, [*terms, Piece("new sum", f" = {stage.words.number(total)}", colour_of(stage, total))]


def _signed(stage: Stage, value: Decimal, index: int) -> str:
    if not index:
        return stage.words.number(value)
    return f" {'−' if value < 0 else '+'} {stage.words.number(value.copy_abs())}"


def _laid(row: list[Piece], box: Box, down: float, size: float) -> list[Label]:
    lengths = [width(piece.text, size, "math") for piece in row]
    (x, y), labels = box.at(0.5, down), []
    x -= sum(lengths) / 2
    for piece, length in zip(row, lengths, strict=True):
        labels.append(Label(tag=piece.tag, text=piece.text, at=(x + length / 2, y), colour=piece.colour, size=size))
        x += length
    return labels
