"""The two pages of a worksheet. They are laid out on A4, and then fitted to the picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from perceptron.drawing.layout import Box, make_layout
from perceptron.drawing.shapes import Picture, Shape, stroke
from perceptron.drawing.text import RIGHT, width, wrap, write
from perceptron.stage.parts.graph_paper import answer_plot, blank_plot, paper_camera
from perceptron.stage.parts.ruled import Ruled, list_of_points, table_of_steps
from perceptron.stage.places import BESIDE_PLOT, UNDER_PLOT
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State
from perceptron.story.tasks import Tasks
from perceptron.trace.neuron import Weights

_A4 = make_layout("wide", (1697, 2400), sheet=True)
BODY = _A4.page.inset(116, 96)
_TYPE, _LEADING, _INDENT = 30, 39, 44
# The heights of a table's row, and of a line for handwriting.
_ROW, _LEAST_ROW, _WRITING = 56, 36, 62
_PLOT, _LEAST_PLOT, _PANEL = 780, 560, 540


@dataclass(frozen=True, kw_only=True)
class Page(Part):
    tasks: Tasks
    answers: bool

    def draw(self, stage: Stage, state: State) -> Picture:
        paper, page = replace(stage, layout=_A4), stage.layout.page
        picture = _answers(paper, self.tasks) if self.answers else _questions(paper, self.tasks)
        scale = min(page.width / _A4.page.width, page.height / _A4.page.height)
        return [_scaled(shape, scale) for shape in picture]


def _scaled(shape: Shape, scale: float) -> Shape:
    xx, yx, xy, yy, x, y = (value * scale for value in shape.place)
    return shape._replace(place=(xx, yx, xy, yy, x, y), width=shape.width * scale)


class _Column:
    """Text that runs down a box from its top. `y` is how far it has got."""

    def __init__(self, stage: Stage, box: Box) -> None:
        self.stage, self.box, self.y, self.picture = stage, box, box.top, Picture()

    def heading(self, text: str) -> None:
        self.y += 34
        at = self.box.left, self.y
        self.picture.append(write(text, at, self.stage.theme.text, 36, "bold", room=self.box.width))

    def paragraphs(self, texts: Sequence[str], indent: float = 0, gap: float = 0) -> None:
        room, colour = self.box.width - indent, self.stage.theme.text
        for text in texts:
            self.y += gap
            for line in wrap(text, room, _TYPE, "prose"):
                self.y += _LEADING
                self.picture.append(
                    write(line, (self.box.left + indent, self.y), colour, _TYPE, room=room, role="text")
                )

    def task(self, number: int, texts: Sequence[str]) -> None:
        self.y += 16
        at = self.box.left, self.y + _LEADING
        self.picture.append(write(f"{number}.", at, self.stage.theme.text, 32, "bold", role="task"))
        self.paragraphs(texts, _INDENT)

    def formulas(self, texts: Sequence[str]) -> None:
        for text in texts:
            self.y += 52
            at, room = (self.box.left + _INDENT, self.y), self.box.width - _INDENT
            self.picture.append(write(text, at, self.stage.theme.text, 36, "math", room=room, role="rule"))

    def table(self, table: Ruled, pitch: float) -> None:
        self.y += 22
        box = self.box._replace(top=self.y, bottom=self.y + pitch * len(table.rows))
        self.picture += table.draw(self.stage, box)
        self.y = box.bottom

    def lines_to_write_on(self, count: int) -> None:
        for _ in range(count):
            self.y += _WRITING
            ends = (self.box.left + _INDENT, self.y), (self.box.right, self.y)
            self.picture.append(stroke(ends, self.stage.theme.muted, 1.2, 0.7, "answer line"))


def _title(stage: Stage, text: str, aside: str) -> Picture:
    theme, y = stage.theme, BODY.top + 44
    room = BODY.width - width(aside, _TYPE) - 40
    title = write(text, (BODY.left, y), theme.text, 56, "bold", room=room, role="title")
    rule = stroke(((BODY.left, y + 24), (BODY.right, y + 24)), theme.text, 2)
    return [title, write(aside, (BODY.right, y), theme.muted, _TYPE, align=RIGHT), rule]


def _questions(stage: Stage, tasks: Tasks) -> Picture:
    say, steps = tasks.say, table_of_steps(tasks.exercise, BODY.width, answers=False)
    left, right = BODY._replace(top=BODY.top + 96).cut_left(0.43 * BODY.width, 20)
    rule = _Column(stage, left)
    rule.heading(say("rule"))
    rule.paragraphs(tasks.rule(), gap=10)
    rule.formulas(tasks.updates())

    def lower_half(top: float, pitch: float, lines: int) -> _Column:
        column = _Column(stage, BODY._replace(top=top))
        if tasks.exercise.needs_list:
            column.table(list_of_points(tasks.exercise), _LEAST_ROW + 4)
        column.task(1, tasks.fill())
        column.table(steps, pitch)
        column.task(2, tasks.draw())
        column.task(3, tasks.think())
        column.lines_to_write_on(lines)
        return column

    # The plot gives way first, and then the rows. What is left over is more room for the last answer.
    middle = min(left.top + _PLOT, BODY.bottom - lower_half(0, _ROW - 8, 3).y)
    middle = max(middle, left.top + _LEAST_PLOT, rule.y + 10)
    pitch = min(_ROW, max(_LEAST_ROW, (BODY.bottom - lower_half(middle, 0, 3).y) / len(steps.rows)))
    lines = min(7, int((BODY.bottom + 1 - lower_half(middle, pitch, 0).y) // _WRITING))
    room = Box(right.left + BESIDE_PLOT, right.top, right.right, middle - UNDER_PLOT)
    return [
        *_title(stage, stage.title or tasks.title, f"{say('name')} {'_' * 22}"),
        *rule.picture,
        *blank_plot(stage, paper_camera(stage, room, tasks.spots), tasks.exercise.named),
        *lower_half(middle, pitch, lines).picture,
    ]


def _answers(stage: Stage, tasks: Tasks) -> Picture:
    say, exercise, column = tasks.say, tasks.exercise, _Column(stage, BODY._replace(top=BODY.top + 76))
    steps = table_of_steps(exercise, BODY.width, answers=True)
    column.task(1, [say("changed"), *tasks.remarks()])
    column.table(steps, min(50, 760 / len(steps.rows)))
    column.task(2, [say("shading" if tasks.lines else "any_line")])

    height = min(_PANEL, (BODY.bottom - column.y - 50) / 2)
    cells = BODY._replace(top=column.y + 14, bottom=column.y + 14 + height).grid(3, 1, 20)
    for row, cell in zip(tasks.lines, cells, strict=False):
        column.picture += _panel(stage, tasks, say("after", step=row.step), row.after, cell)
    top = cells[0].bottom if tasks.lines else column.y

    last = _Column(stage, BODY._replace(top=top, right=cells[1].right))
    last.task(3, tasks.answer())
    cell = cells[2]._replace(top=top + 26, bottom=top + 26 + height)
    if tasks.case != "solved":
        last.picture += _panel(stage, tasks, say("hulls_title"), None, cell)
    elif exercise.result not in [row.after for row in tasks.lines]:
        last.picture += _panel(stage, tasks, say("after", step=len(tasks.trace.steps)), exercise.result, cell)
    return [*_title(stage, say("answers"), stage.title or tasks.title), *column.picture, *last.picture]


def _panel(stage: Stage, tasks: Tasks, name: str, weights: Weights | None, cell: Box) -> Picture:
    head, rest = cell.cut_top(84)
    room = Box(rest.left + 76, rest.top, rest.right - 14, rest.bottom - 44)
    camera = paper_camera(stage, room, tasks.spots)
    left, length = camera.frame.left, head.right - camera.frame.left
    picture = [write(name, (left, head.top + 28), stage.theme.text, 30, "bold", room=length, role="panel")]
    if weights and width(equation := tasks.equation(weights), style="math") <= length:
        picture.append(
            write(equation, (left, head.top + 66), stage.theme.line, 30, "math", room=length, role="equation")
        )
    return picture + answer_plot(stage, camera, weights)
