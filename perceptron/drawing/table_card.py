"""Points as the rows of a table: two numbers and a class."""

from perceptron.data.dataset import Point
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, marker, rounded, stroke
from perceptron.drawing.stage import Stage
from perceptron.drawing.text import CENTRE, RIGHT, fitting, width, write
from perceptron.story.figures import short

_LOWEST_ROW, _HIGHEST_ROW = 40, 56


class TableCard:
    """`room` is how many of the `wanted` rows fit."""

    def __init__(self, stage: Stage, box: Box, wanted: int) -> None:
        self._stage, inner = stage, box.inset(20, 8)
        self._column = min(inner.width * 0.32, (inner.width - 220) / 2)
        head, self._body = inner.cut_top(46, 4)
        wordings = stage.brief.features, stage.brief.bare_features
        fit = (pair for pair in wordings if all(width(name, style="name") <= self._column - 12 for name in pair))
        names = next(fit, ("x", "y"))
        self.room = max(1, min(wanted, int(self._body.height / _LOWEST_ROW)))
        self._pitch = min(_HIGHEST_ROW, self._body.height / self.room)
        theme = stage.theme
        self.frame: Picture = [rounded(box, theme.card), stroke((head.at(0, 1), head.at(1, 1)), theme.track, 2)]
        for index, name in enumerate(names):
            self.frame.append(
                write(name, (self._right(index), head.bottom - 12), theme.muted, style="name", align=RIGHT)
            )
        self.frame.append(write(stage.words("label.class"), (self._right(1) + 36, head.bottom - 12), theme.muted))

    def marker_at(self, row: int) -> XY:
        return self._right(1) + 46, self._body.top + (row + 0.5) * self._pitch

    def row(self, row: int, point: Point, label: int, colour: str | None = None) -> Picture:
        """Label 0 is a point with no class yet."""
        stage, (x, y), room = self._stage, self.marker_at(row), self._column - 12
        picture: Picture = []
        for index, value in enumerate(point):
            number = stage.words.number
            choices = [number(value), *(f"≈{number(short(value, digits))}" for digits in (4, 2, 1)), "…"]
            at = self._right(index), y + 10
            picture.append(write(fitting(choices, room), at, colour or stage.theme.text, 32, "math", RIGHT, room))
        name, ink = (stage.brief.classes[label > 0], stage.theme.of_class(label)) if label else ("?", stage.theme.text)
        room = self._body.right - x - 22
        return [*picture, marker((x, y), 10, label, ink), write(name, (x + 22, y + 10), ink, 30, "name", room=room)]

    def remark(self, row: int, text: str) -> Picture:
        at = self._body.centre[0], self.marker_at(row)[1] + 10
        return [write(text, at, self._stage.theme.muted, 30, align=CENTRE)]

    def _right(self, column: int) -> float:
        return self._body.left + (column + 1) * self._column
