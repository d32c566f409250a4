"""Neurons wired to neurons, where the lesson ends."""

from dataclasses import dataclass
from itertools import pairwise, product

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, between, disc, ramp, smooth, strokes
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State

# How many are in each layer before and after it grows. The first layer is the two inputs.
_LAYERS = (2, 2), (2, 6), (0, 6), (1, 1)


@dataclass(frozen=True, kw_only=True)
class Network(Part):
    """Two neurons and one that joins them are wired as `wired` goes to 1. More join as `grown` does."""

    box: Box
    wired: float = 1
    grown: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, layers = stage.theme, [self._layer(index) for index in range(len(_LAYERS))]
        radius = min(self.box.height / 19, 34)
        joined = smooth(self.grown, 0.35, 0.6)
        picture = _wires(layers[1][2:4], layers[3], ramp(self.wired, 0.5, 1), radius, theme.muted, 1 - joined)
        for index, (left, right) in enumerate(pairwise(layers)):
            picture += _wires(left, right, joined if index else ramp(self.wired, 0, 0.5), radius, theme.muted, 1)
        for index, layer in enumerate(layers):
            for order, (at, size) in enumerate(layer):
                colour = theme.line if index else theme.of_input(order)
                size *= radius * smooth(self.wired, 0.2 * index, 0.2 * index + 0.3)
                picture += [disc(at, size, colour, 0.16), disc(at, size, colour, width=4)] if size > 0.5 else []
        return picture

    def _layer(self, index: int) -> list[tuple[XY, float]]:
        """Each neuron's place, and how far it has grown. Those in the middle come first."""
        (first, last), box = _LAYERS[index], self.box.inset(60, 30)
        across = index / 3 + (0.17 * (1 - smooth(self.grown, 0.1, 0.5)) if index == 1 else 0)
        layer = []
        for order in range(last):
            outward = abs(order - (last - 1) / 2)
            start = 0.12 * outward + 0.36 * (index - 1)
            size = 1 if outward < first / 2 else smooth(self.grown, start, start + 0.25)
            layer.append((box.at(across, 0.5 + (order - (last - 1) / 2) / max(last, 4)), size))
        return layer


def _wires(
    left: list[tuple[XY, float]],
    right: list[tuple[XY, float]],
    drawn: float,
    radius: float,
    colour: str,
    opacity: float,
) -> Picture:
    runs = []
    for ((x0, y0), size), ((x1, y1), other) in product(left, right):
        start, end = (x0 + radius, y0), (x1 - radius, y1)
        if share := min(drawn, size, other):
            runs.append((start, between(start, end, share)))
    return [strokes(runs, colour, 2, 0.7 * opacity)] if runs and opacity else []
