"""Letters on a few points, and what those points demand of the weights."""

from dataclasses import dataclass
from math import copysign

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, as_role, between, bowed, faded, marker, ramp, rounded, smooth, stroke
from perceptron.drawing.text import RIGHT, centred, paragraph, width
from perceptron.stage.parts.points import radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State
from perceptron.story.demands import Crosswise, demand

# Points, each with its letter.
Names = tuple[tuple[int, str], ...]


@dataclass(frozen=True, kw_only=True)
class Lettered(Part):
    layer = WORDS
    names: Names

    def place(self, stage: Stage, state: State, index: int) -> XY:
        """Away from the middle, and low, since the mark of a mistake is high."""
        (x, y), away = state.camera.at(stage.spot_of(index)), radius_of(stage, state.camera) + 24
        twins = sum(other < index and stage.spot_of(other) == stage.spot_of(index) for other, _ in self.names)
        across = copysign(1.1 * away + 40 * twins, stage.spot_of(index)[0] - stage.facts.middle[0])
        return x + across, y + 0.7 * away

    def draw(self, stage: Stage, state: State) -> Picture:
        return [
            centred(name, self.place(stage, state, index), _ink(stage, index), 40, "name", role=f"letter {index}")
            for index, name in self.names
            if state.camera.frame.depth_of(state.camera.at(stage.spot_of(index))) > 0
        ]


def _ink(stage: Stage, index: int) -> str:
    return stage.theme.of_class(stage.trace.dataset.labels[index])


@dataclass(frozen=True, kw_only=True)
class Demands(Part):
    """Two inequalities for each class, over their sum.

    `written` of the four have come from their points, and `added` of the two sums are made. `clashed` frames those.
    """

    layer = WORDS
    box: Box
    points: Crosswise
    written: float = 0
    added: float = 0
    clashed: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        is_upright = self.box.height > 0.8 * self.box.width
        halves = self.box.grid(1, 2, 0.1 * self.box.height) if is_upright else self.box.grid(2, 1, 24)
        texts = [demand(stage.facts, *some) for pair in self.points for some in (pair, pair[:1], pair[1:])]
        longest = max(width(text, 1, "prose") for text in texts)
        size = min(54, halves[0].height / 4.6, halves[0].width / (longest + 2.6))
        picture = Picture()
        for order, half in enumerate(halves):
            block = Box.around(half.centre, (longest + 2.2) * size, 4.5 * size)
            picture += self._class(stage, state, order, block.grid(1, 3, 0), size)
        return picture

    def _class(self, stage: Stage, state: State, order: int, rows: list[Box], size: float) -> Picture:
        pair, added, picture = self.points[order], ramp(self.added - order), Picture()
        colour, letters = _ink(stage, pair[0]), state.part(Lettered)
        for place, (index, row) in enumerate(zip(pair, rows, strict=False)):
            share, text = ramp(self.written - 2 * order - place), demand(stage.facts, index)
            x, y = bowed(
                letters.place(stage, state, index), (row.left + 0.4 * size, row.centre[1]), smooth(share, 0, 0.7)
            )
            name = centred(dict(letters.names)[index], (x, y), colour, size, "name", role="term")
            badge = marker((x + size, y), 0.26 * size, stage.trace.dataset.labels[index], colour)
            picture += faded([name], ramp(share, 0, 0.1))
            picture += faded([badge, *_inequality(stage, text, row, size, f"demand {index}")], ramp(share, 0.65, 1))
            if 0 < added < 0.7:
                copy = Box.around(between(row.centre, rows[2].centre, smooth(added, 0, 0.7)), row.width, row.height)
                picture += faded(_inequality(stage, text, copy, size, "term"), 0.3 * ramp(added, 0.7, 0.5))
        total, text = rows[2], demand(stage.facts, *pair)
        if added:
            picture.append(stroke((total.at(0, 0), total.at(smooth(added, 0, 0.5), 0)), colour, 2.5))
        picture += faded(_inequality(stage, text, total, size, f"total {order}"), ramp(added, 0.6, 0.9))
        if self.clashed:
            left = total.right - width(text, size, "prose")
            same = Box(left - 10, total.top + 9, left + width(text[:-4], size, "prose") + 8, total.bottom - 3)
            grown = same._replace(right=same.left + max(24, same.width * self.clashed))
            picture.append(rounded(grown, stage.theme.line, 10, ramp(self.clashed, 0, 0.2), 3))
        return picture


def _inequality(stage: Stage, text: str, row: Box, size: float, role: str) -> Picture:
    inks = tuple((stage.words.weights[axis], stage.theme.of_input(axis)) for axis in (0, 1))
    first, *symbols = paragraph(text, row, stage.theme.text, size, "prose", RIGHT, inks)
    return [*as_role(role, [first]), *symbols]
