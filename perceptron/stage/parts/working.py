"""One point's sum being worked out: through the neuron, and at the tip of its stem."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate
from math import pi

from perceptron.data.numbers import EXACT, ONE, ZERO, canonical
from perceptron.drawing.insects import insect
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    XY,
    Picture,
    Shape,
    along,
    between,
    bowed,
    cross,
    disc,
    faded,
    marker,
    ramp,
    rounded,
    smooth,
    staggered,
)
from perceptron.drawing.text import centred, width
from perceptron.drawing.typeset import Style
from perceptron.stage.parts.boundary import Sides
from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.parts.sheet import tip_of
from perceptron.stage.parts.sight import FEW
from perceptron.stage.parts.switches import bulb
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State
from perceptron.stage.verbs import tween
from perceptron.story.figures import short
from perceptron.trace.neuron import Weights

INPUT_TAGS = "input 0", "input 1", "input 2"


def terms_of(stage: Stage, weights: Weights, index: int) -> list[Decimal]:
    """Each input of a point, times its weight."""
    inputs = (*stage.trace.judge.points[index], ONE)[: 2 + stage.trace.has_bias]
    return [EXACT.multiply(weight, value) for weight, value in zip(weights, inputs, strict=False)]


def total_of(terms: list[Decimal]) -> Decimal:
    return list(accumulate(terms, EXACT.add, initial=ZERO))[-1]


def addends(terms: list[Decimal]) -> list[Decimal]:
    """The terms, rounded at one decimal place so that they add up to the sum as it is printed."""
    total, largest = short(total_of(terms), 3), max(term.copy_abs() for term in terms)
    size = (total or largest).adjusted()
    place = min(0, size - 2) if size < 7 else size - 2
    # Terms that all but cancel would need more digits than a screen has room for.
    unit = EXACT.scaleb(ONE, max(place, largest.adjusted() - 6))
    shown = [EXACT.quantize(term, unit) for term in terms]
    if missing := EXACT.subtract(EXACT.quantize(total, unit), total_of(shown)):
        errors = [
            EXACT.subtract(term, EXACT.add(near, missing)).copy_abs() for term, near in zip(terms, shown, strict=True)
        ]
        nearest = errors.index(min(errors))
        shown[nearest] = EXACT.add(shown[nearest], missing)
    return [canonical(term) for term in shown]


def plate(stage: Stage, at: XY, size: XY) -> Shape:
    """Goes under words that may lie on the points."""
    return rounded(Box.around(at, size[0] + 24, size[1]), stage.theme.card, 10, 0.96)


def input_text(stage: Stage, index: int, axis: int) -> str:
    """A point's number as the neuron gets it."""
    point = stage.trace.dataset.points[index]
    if not stage.trace.scaling:
        return stage.facts.coordinate(point, axis)
    value = stage.trace.as_input(point)[axis]
    # One more digit is worth it if the products on screen then add up exactly.
    return stage.words.about(canonical(short(value, 4 if short(value, 4) == value else 3)), value)


def sum_text(stage: Stage, state: State, terms: list[Decimal]) -> str:
    """In motion a sum runs like a meter, with a fixed number of places."""
    value = total_of(terms)
    if not state.moving:
        return stage.words.about(canonical(short(value, 3)), value)
    unit = EXACT.scaleb(ONE, max(term.copy_abs() for term in terms).adjusted() - 2)
    return stage.words.number(EXACT.add(EXACT.quantize(value, unit), 0))


def colour_of(stage: Stage, value: Decimal) -> str:
    return stage.theme.of_class(1 if value > 0 else -1) if value else stage.theme.text


@dataclass(frozen=True, kw_only=True)
class Products(Part):
    """In the large neuron, copies of the inputs pass their dials, and the products slide into the body in turn."""

    layer = WORDS
    multiplied: float = 1
    added: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        neuron = state.find(Neuron)
        if not neuron or state.focus is None:
            return []
        terms, wiring, picture = terms_of(stage, state.weights, state.focus), neuron.wiring, Picture()
        shown = addends(terms)
        shares = [ramp(self.added * len(terms), index, index + 1) for index in range(len(terms))]
        for index, term in enumerate(terms):
            colour, (x, y) = stage.theme.of_input(index), wiring.dials[index]
            share = staggered(self.multiplied, index, len(terms), 0.55)
            if (source := state.find(Label, INPUT_TAGS[index])) and 0 < share < 0.5:
                copy = centred(source.text, bowed(source.at, (x - 30, y - 34), 2 * share), colour, source.size, "math")
                picture += faded([copy], min(ramp(share, 0.08, 0.2), ramp(share, 0.45, 0.32)))
            rest = (
                max(x + (90, 90, 170)[index], (x + wiring.dial_radius + wiring.body[0] - wiring.body_radius) / 2),
                y + (-32, -38, 38)[index],
            )
            at = between((x + 40, rest[1]), rest, ramp(share, 0.5, 1))
            room = wiring.body[0] - wiring.body_radius - x - wiring.dial_radius
            # The middle term lies between its dial and the body. The others have free space beside them.
            room += (60, 0, 60)[index]
            text = stage.words.about(shown[index], term)
            product = centred(_signed(text) if index else text, at, colour, 52, "math", room, f"term {index}")
            picture += faded([product], ramp(share, 0.6, 0.8))
            across, down = between((0, 0), (wiring.body[0] - at[0], wiring.body[1] - at[1]), smooth(shares[index]))
            copy = product._replace(place=(*product.place[:4], product.place[4] + across, product.place[5] + down))
            picture += faded([copy], min(ramp(shares[index], 0.1, 0.3), ramp(shares[index], 0.75, 0.55)))
        if (arrived := sum(share >= 0.75 for share in shares)) and not state.find(Total):
            value = total_of(terms[:arrived])
            text = stage.words.about(canonical(total_of(shown[:arrived])), value)
            picture.append(centred(text, wiring.body, colour_of(stage, value), 58, "math", 1.75 * wiring.body_radius))
        return picture


def _signed(number: str) -> str:
    digits = number.removeprefix("≈")
    return number if digits.startswith("−") else number.replace(digits, f"+{digits}")


@dataclass(frozen=True, kw_only=True)
class Total(Part):
    """The sum of the point in focus. `sent` takes it from the neuron to the point, and `stem` along its stem.

    It stands beside the point, unless it is given a place `at`.
    """

    layer = WORDS
    sent: float = 1
    stem: float = 0
    named: bool = False
    at: XY | None = None

    def draw(self, stage: Stage, state: State) -> Picture:
        if state.focus is None:
            return []
        terms, neuron = terms_of(stage, state.shown, state.focus), state.find(Neuron)
        value = total_of(terms)
        text, foot = sum_text(stage, state, terms), state.camera.at(stage.spot_of(state.focus))
        x, y = between(foot, tip_of(stage, state, state.focus), self.stem)
        if self.named:
            text = f"{stage.words('label.sum')} {'≈' if text[0] == '≈' else '='} {text.removeprefix('≈')}"
        half = width(text, 44, "math") / 2
        # Away from the other points, if it has the room.
        home, plot = stage.home.at(stage.spot_of(state.focus))[0], stage.home.frame
        side = 1 if stage.spot_of(state.focus)[0] > stage.facts.middle[0] else -1
        side *= 1 if plot.left < home + side * (2 * half + 56) < plot.right else -1
        at = x + side * (half + 54), min(y, stage.layout.lowest_words - 24)
        at = between(self.at or at, (x, y - 34 if y < foot[1] else y + 34), self.stem)
        size: float = 44
        if neuron and self.sent < 1:
            large = min(58, 1.75 * neuron.wiring.body_radius / width(text, 1, "math"))
            at, size = bowed(neuron.wiring.body, at, self.sent, -0.38), tween(large, size, self.sent)
        on_plate = stage.facts.count > FEW or self.named
        is_plain = state.find(Sides) or (on_plate and self.sent > 0.7)
        colour = stage.theme.text if is_plain else colour_of(stage, value)
        style: Style = "name" if self.named else "math"
        room = stage.layout.content._replace(bottom=min(stage.layout.content.bottom, stage.layout.lowest_words))
        at = room.inset(half, 24).nearest(at)
        backing = [plate(stage, at, (width(text, size, style), size + 8))] if on_plate else []
        return [*faded(backing, ramp(self.sent, 0.5, 0.9)), centred(text, at, colour, size, style, role="sum")]


@dataclass(frozen=True, kw_only=True)
class Lamp(Part):
    """The neuron's answer for the point in focus. A pulse brings it as `lit` goes to 1. `struck` marks it wrong."""

    layer = WORDS
    lit: float = 1
    struck: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        neuron = state.find(Neuron)
        if not neuron or state.focus is None:
            return []
        wiring, theme = neuron.wiring, stage.theme
        label, radius = stage.trace.judge.verdict(state.weights, state.focus).answer, wiring.lamp_radius
        picture = faded([centred("?", wiring.lamp, theme.muted, 56)], 1 if label is None else ramp(self.lit, 0.6, 0.45))
        if label is None:
            return picture
        colour, shown = theme.of_class(label), smooth(self.lit, 0.55, 1)
        if 0 < self.lit < 0.55:
            ends = along(wiring.body, 0, wiring.body_radius), along(wiring.lamp, pi, radius)
            picture.append(disc(between(*ends, self.lit / 0.55), 11, colour))
        icon = [marker(wiring.lamp, 0.42 * radius * shown, label, colour)]
        if stage.facts.insects:
            icon = insect(
                label, wiring.lamp, ((0.85 if label > 0 else 0.36) * radius * shown, 1.25 * radius * shown), colour
            )
        if stage.facts.lamp:
            icon = bulb(
                stage, (wiring.lamp[0], wiring.lamp[1] - 0.05 * radius), 0.48 * radius * shown, float(label > 0)
            )
        room = 2 * (stage.layout.page.right - 12 - wiring.lamp[0])
        name = centred(
            stage.facts.classes[label > 0], along(wiring.lamp, pi / 2, radius + 38), colour, 42, "name", room
        )
        glow = [disc(wiring.lamp, radius, colour, 0.2), disc(wiring.lamp, radius, colour, width=5, role="lamp")]
        wrong = cross(along(wiring.lamp, -pi / 2, radius + 44), 24, theme.text)
        return picture + faded([wrong], self.struck) + faded([*glow, *icon, name._replace(role="answer")], shown)
