"""The neuron as a diagram: three inputs flow down through their weights to a sum, and on through the step function."""

from collections.abc import Sequence
from math import pi

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, arrow, between, disc, marker, rounded, stroke
from perceptron.drawing.stage import Stage
from perceptron.drawing.text import CENTRE, LEFT, RIGHT, centred, fitting, paragraph, width, write
from perceptron.story.figures import short
from perceptron.trace.neuron import Weights


class Diagram:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._theme = stage, stage.theme
        self.box = box = stage.aside
        inner = box.inset(14, 12)
        self._stacked = box.height > 0.6 * box.width
        if self._stacked:
            self._adding, rest = inner.cut_top(inner.height * 0.63, 30)
            self._graph, self._answer = rest.cut_left(rest.width * 0.6, 20)
        else:
            self._adding, rest = inner.cut_left(inner.width * 0.6, 40)
            self._graph, self._answer = rest.cut_top(rest.height * 0.62, 10)
        self._room = self._adding.width / 3 - 12
        self.inputs, self.weights, self.products = (
            [self._at(i, down) for i in range(3)] for down in (0.24, 0.47, 0.68)
        )
        self.total = self._at(1, 0.92)

    def card(self) -> Picture:
        """The card, its wires and the names of the inputs."""
        stage, theme = self._stage, self._theme
        picture: Picture = [rounded(self.box, theme.card)]
        for index, name in enumerate([*stage.brief.bare_features, stage.words("label.bias")]):
            picture.append(stroke((self.inputs[index], self.products[index], self.total), theme.track, 4))
            picture.append(centred(name, self._at(index, 0.07), theme.muted, style="name", room=self._room))
        return picture

    def plate(
        self, choices: Sequence[str], at: XY, colour: str, room: float | None = None, rim: bool = True
    ) -> Picture:
        """The first wording that fits, on a plate that hides the wire."""
        room = (room or self._room) - 20
        text = fitting(choices, room)
        half = max(24, min(width(text, 32, "math"), room) / 2 + 10)
        box = Box(at[0] - half, at[1] - 24, at[0] + half, at[1] + 24)
        edge = [rounded(box, self._theme.muted, 12, width=2)] if rim else []
        return [rounded(box, self._theme.card, 12), *edge, centred(text, at, colour, 32, "math", room)]

    def row(self, choices: Sequence[Sequence[str]], places: Sequence[XY], colour: str, rim: bool = True) -> Picture:
        """Three plates, in the first wording that fits them all."""
        wordings = list(zip(*choices, strict=True))
        texts = next((one for one in wordings if all(fitting([text], self._room - 20) for text in one)), wordings[-1])
        return [one for text, at in zip(texts, places, strict=True) for one in self.plate([text], at, colour, rim=rim)]

    def weight_plates(self, weights: Weights, colour: str) -> Picture:
        words = self._stage.words
        named = zip(words.weights, (words.number(short(weight)) for weight in weights), strict=True)
        return self.row([[f"{name} = {number}", f"× {number}", name] for name, number in named], self.weights, colour)

    def sum_plate(self, outcome: str, colour: str) -> Picture:
        return self.plate([f"Σ {outcome}".strip(), "Σ"], self.total, colour, self._adding.width * 0.7)

    def pulse(self, start: XY, end: XY, share: float) -> Picture:
        at = between(start, end, share)
        return [disc(at, 17, self._theme.update, 0.25), disc(at, 9, self._theme.update)] if 0 < share < 1 else []

    def on_step(self, place: float) -> XY:
        """The spot on the step function for a sum, from −1 to 1."""
        return self._graph.at(0.5 + 0.4 * place, 0.2 if place >= 0 else 0.8)

    def step_function(self) -> Picture:
        theme, graph = self._theme, self._graph
        (left, middle), (x, top), (_, bottom) = graph.at(0.04, 0.5), graph.at(0.5, 0.2), graph.at(0.5, 0.8)
        return [
            *arrow((left, middle), 0, graph.width * 0.94, theme.muted, 2.5),
            stroke(((x, top), (x, bottom)), theme.muted, 2),
            stroke(((left, bottom), (x, bottom)), theme.negative, 6),
            stroke(((x, top), (graph.at(0.96, 0)[0], top)), theme.positive, 6),
            disc((x, top), 8, theme.positive),
            disc((x, bottom), 7, theme.card),
            disc((x, bottom), 7, theme.negative, width=3),
            write("+1", (x - 16, top + 9), theme.positive, 30, "math", RIGHT),
            write("−1", (x + 16, bottom + 12), theme.negative, 30, "math", LEFT),
            write("0", (x - 8, middle + 27), theme.muted, 28, "math", RIGHT),
            write("Σ", (graph.at(0.96, 0)[0], middle + 36), theme.muted, 28, "math", RIGHT),
        ]

    def answer(self, label: int) -> Picture:
        theme, box = self._theme, self._answer
        colour, (sign, name) = theme.of_class(label), box.cut_top(box.height * 0.5)
        x, y = sign.centre[0], sign.bottom - 24
        return [
            marker((x - 48, y), 16, label, colour),
            write("+1" if label > 0 else "−1", (x - 18, y + 17), colour, 52, "math"),
            *paragraph(self._stage.brief.classes[label > 0], name.cut_top(76)[0], colour, 36, "name", CENTRE),
        ]

    def both_answers(self) -> Picture:
        picture: Picture = []
        for label, cell in zip((1, -1), self._answer.grid(1, 2, 0), strict=True):
            colour = self._theme.of_class(label)
            picture.append(marker((cell.left + 12, cell.centre[1]), 11, label, colour))
            name = self._stage.brief.classes[label > 0]
            picture += paragraph(name, cell._replace(left=cell.left + 36), colour, 34, "name", LEFT)
        return picture

    def onward(self) -> Picture:
        """From the sum to the step function."""
        (x, y), colour = self.total, self._theme.track
        if self._stacked:
            return arrow((x, y), pi / 2, self._graph.at(0, 0.2)[1] - y - 14, colour, 4)
        turn, height = self._adding.right + 10, self._graph.centre[1]
        return [stroke(((x, y), (turn, y), (turn, height)), colour, 4), *arrow((turn, height), 0, 36, colour, 4)]

    def _at(self, column: int, down: float) -> XY:
        return self._adding.at((column + 0.5) / 3, down)
