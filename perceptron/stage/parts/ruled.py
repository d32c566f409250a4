"""A worksheet's ruled tables. No number in them is cut."""

from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

from perceptron.drawing.layout import Box
from perceptron.drawing.markup import Style
from perceptron.drawing.shapes import Picture, rectangle, strokes
from perceptron.drawing.text import centred, width
from perceptron.stage.stage import Stage
from perceptron.story.exercise import LONGEST_SUM, Exercise, Row, Skip
from perceptron.story.figures import equals, short

_PADDING = 18
# The least room in which a student can write a weight.
_HANDWRITING = 76


class Cell(NamedTuple):
    """A `hidden` cell is left for the student, with room for its answer. A `strong` one is a weight that changed."""

    text: str
    style: Style = "math"
    hidden: bool = False
    strong: bool = False
    least: float = 44


class Ruled(NamedTuple):
    """The first row is the header. A row of one cell runs across the table."""

    name: str
    rows: list[list[Cell]]

    @property
    def widths(self) -> list[float]:
        """The least that each column needs."""
        columns = zip(*(row for row in self.rows if len(row) > 1), strict=True)
        return [
            max(max(cell.least, width(cell.text, style=cell.style)) for cell in cells) + _PADDING for cells in columns
        ]

    @property
    def width(self) -> float:
        return sum(self.widths)

    def draw(self, stage: Stage, box: Box) -> Picture:
        theme, boxes, scale = stage.theme, box.grid(1, len(self.rows), 0), box.width / self.width
        edges = list(accumulate((least * scale for least in self.widths), initial=box.left))
        picture, rules = [rectangle(boxes[0], theme.card)], []
        for number, (cells, row) in enumerate(zip(self.rows, boxes, strict=True)):
            own = edges if len(cells) > 1 else [box.left, box.right]
            rules += [(row.at(0, 0), row.at(1, 0)), *(((x, row.top), (x, row.bottom)) for x in own[1:-1])]
            for cell, left, right in zip(cells, own, own[1:], strict=False):
                if cell.hidden or not cell.text:
                    continue
                place, size = row._replace(left=left, right=right), min(30, 28 * scale, max(28, row.height * 0.62))
                picture += [rectangle(place, theme.update, 0.13)] * cell.strong
                role = f"{self.name} {number}"
                picture.append(centred(cell.text, place.centre, theme.text, size, cell.style, place.width - 8, role))
        return [*picture, strokes(rules, theme.muted, 1.2), rectangle(box, theme.text, width=2)]


def _label(exercise: Exercise, index: int) -> Cell:
    return Cell("+1" if exercise.trace.dataset.labels[index] > 0 else "−1")


def list_of_points(exercise: Exercise) -> Ruled:
    """One point to a column."""
    columns = [[Cell(exercise.say("point_column"), "name"), *_input_names(exercise)]]
    columns += [_point(exercise, index) for index in exercise.named]
    return Ruled("listed", [list(row) for row in zip(*columns, strict=True)])


def _input_names(exercise: Exercise) -> list[Cell]:
    return [*map(Cell, exercise.facts.variables), Cell(exercise.letters.label)]


def _point(exercise: Exercise, index: int) -> list[Cell]:
    inputs = (Cell(exercise.number(value)) for value in exercise.inputs(index))
    return [Cell(f"#{index + 1}", "name"), *inputs, _label(exercise, index)]


def table_of_steps(exercise: Exercise, room: float, *, answers: bool) -> Ruled:
    """With each sum worked out, if there is room. The blank table has the same columns."""
    worked = _steps(exercise, answers, worked=True)
    return worked if worked.width <= room else _steps(exercise, answers, worked=False)


def _steps(exercise: Exercise, answers: bool, worked: bool) -> Ruled:
    say, facts, count = exercise.say, exercise.facts, 2 + exercise.trace.has_bias
    header = [Cell(say("step"), "name"), Cell(say("point_column"), "name")]
    header += _input_names(exercise)
    header += [Cell(say("sum_column"), "name"), Cell(say("mistake"), "name")]
    header += [Cell(name, least=_HANDWRITING) for name in facts.words.weights[:count]]
    start = [Cell(say("start"), "name"), *[Cell("")] * 6]
    start += [Cell(exercise.number(weight)) for weight in exercise.start[:count]]
    if exercise.flips:
        header += [Cell("Q"), Cell(say("flip"), "name")]
        start += [Cell(str(exercise.start_q)), Cell("")]
    rows = [header, start]
    for row in exercise.table:
        if isinstance(row, Skip):
            rows.append([Cell(say("skipped", first=row.first, last=row.last), "name")])
            continue
        given = [Cell(str(row.step)), *_point(exercise, row.point)]
        rows.append(given + [cell._replace(hidden=not answers) for cell in _answer(exercise, row, worked)])
    return Ruled("row", rows)


def _answer(exercise: Exercise, row: Row, worked: bool) -> list[Cell]:
    say, trace, shown = exercise.say, exercise.trace, short(row.total, LONGEST_SUM)
    total = exercise.facts.words.about(shown, row.total)
    if worked:
        total = f"{_working(exercise, row)} {equals(shown, row.total)} {exercise.number(shown)}"
    cells = [Cell(total)]
    cells.append(Cell(say("yes"), "bold") if row.mistake else Cell(say("no"), "name"))
    pairs = list(zip(row.before, row.weights, strict=True))[: 2 + trace.has_bias]
    cells += [Cell(exercise.number(new), strong=new != old) for old, new in pairs]
    if exercise.flips:
        flip = Cell(say("flipped", q=trace.state(row.step).q), "prose") if row.flipped else Cell(say("no"), "name")
        cells += [Cell(str(row.q)), flip]
    return cells


def _working(exercise: Exercise, row: Row) -> str:
    def factor(value: Decimal) -> str:
        return f"({exercise.number(value)})" if value < 0 else exercise.number(value)

    def added(value: Decimal) -> str:
        return f" {'−' if value < 0 else '+'} {exercise.number(value.copy_abs())}"

    (a, b, bias), (x, y) = row.before, exercise.inputs(row.point)
    return f"{exercise.number(a)}·{factor(x)}{added(b)}·{factor(y)}" + added(bias) * exercise.trace.has_bias
