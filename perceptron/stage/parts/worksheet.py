"""The two pages of a worksheet. They are laid out on A4, and then fitted to the picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import dist

from perceptron.drawing.layout import Box, make_layout
from perceptron.drawing.markup import Style
from perceptron.drawing.shapes import XY, Picture, Shape, marker, rectangle, stroke
from perceptron.drawing.text import CENTRE, RIGHT, centred, width, wrap, write
from perceptron.learning.defaults import HANDFUL
from perceptron.stage.camera import Camera
from perceptron.stage.parts.band import Circled
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.floor import Axes, Grid
from perceptron.stage.parts.points import Points, in_sight, radius_of
from perceptron.stage.parts.ruled import Ruled, list_of_points, table_of_steps
from perceptron.stage.places import BESIDE_PLOT, UNDER_PLOT
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State, draw
from perceptron.story.exercise import Exercise, Row

_A4 = make_layout("wide", (1697, 2400), sheet=True)
BODY = _A4.page.inset(116, 104)
_TYPE, _LEADING = 32, 42
_LEAST_PANEL, _TALLEST_TABLE = 300, 880


@dataclass(frozen=True, kw_only=True)
class Page(Part):
    exercise: Exercise
    answers: bool

    def draw(self, stage: Stage, state: State) -> Picture:
        paper, page = replace(stage, layout=_A4), stage.layout.page
        picture = _answers(paper, self.exercise) if self.answers else _questions(paper, self.exercise)
        scale = min(page.width / _A4.page.width, page.height / _A4.page.height)
        return [_scaled(shape, scale) for shape in picture]


def _scaled(shape: Shape, scale: float) -> Shape:
    xx, yx, xy, yy, x, y = (value * scale for value in shape.place)
    return shape._replace(place=(xx, yx, xy, yy, x, y), width=shape.width * scale)


class _Column:
    """Text that runs down the page from `y`."""

    def __init__(self, stage: Stage, y: float) -> None:
        self.colour, self.y, self.picture = stage.theme.text, y, Picture()

    def heading(self, text: str) -> None:
        self.y += 66
        self.picture.append(write(text, (BODY.left, self.y), self.colour, 36, "bold", room=BODY.width))
        self.y += 4

    def paragraphs(self, texts: Sequence[str]) -> None:
        for line in (line for text in texts for line in wrap(text, BODY.width, _TYPE, "prose")):
            self.y += _LEADING
            self.picture.append(write(line, (BODY.left, self.y), self.colour, _TYPE, room=BODY.width, role="text"))

    def formulas(self, texts: Sequence[str]) -> None:
        if texts:
            self.y += 58
            for text, box in zip(texts, BODY.grid(len(texts), 1, 20), strict=True):
                self.picture.append(
                    write(text, (box.centre[0], self.y), self.colour, 38, "math", CENTRE, box.width, role="rule")
                )
            self.y += 8

    def table(self, table: Ruled, stage: Stage, pitch: float) -> None:
        self.y += 26
        box = BODY._replace(top=self.y, bottom=self.y + pitch * len(table.rows))
        self.picture += table.draw(stage, box)
        self.y = box.bottom


def _title(stage: Stage, text: str, aside: str) -> Picture:
    theme, y = stage.theme, BODY.top + 44
    room = BODY.width - width(aside, _TYPE) - 40
    title = write(text, (BODY.left, y), theme.text, 56, "bold", room=room, role="title")
    rule = stroke(((BODY.left, y + 24), (BODY.right, y + 24)), theme.text, 2)
    return [title, write(aside, (BODY.right, y), theme.muted, _TYPE, align=RIGHT), rule]


def _questions(stage: Stage, exercise: Exercise) -> Picture:
    say = exercise.say

    def lower_half(top: float) -> _Column:
        column = _Column(stage, top)
        column.heading(say("rule"))
        column.paragraphs(exercise.rule())
        column.formulas(exercise.updates())
        column.paragraphs([say(f"flip_{exercise.settings.flip}")] if exercise.flips else [])
        column.heading(say("tasks"))
        column.paragraphs(exercise.tasks())
        column.table(table_of_steps(exercise, BODY.width, answers=False), stage, _pitch(exercise, 54))
        return column

    top = BODY.top + 92
    middle = min(top + 960, BODY.bottom - lower_half(0).y)
    points = list_of_points(exercise)
    left, right = BODY._replace(top=top, bottom=middle).cut_left(max(400, points.width + 30), 30)
    name = say("points") if len(exercise.listed) == stage.facts.count else say("used", total=stage.facts.count)
    heading = write(name, (left.left, top + 34), stage.theme.text, 36, "bold", room=left.width + 20)
    listing = left._replace(top=top + 56, bottom=min(middle, top + 56 + 54 * len(points.rows)))
    plot = Box(right.left + BESIDE_PLOT, right.top + 6, right.right, right.bottom - UNDER_PLOT)
    return [
        *_title(stage, stage.title or say("title"), f"{say('name')} {'_' * 22}"),
        heading,
        *points.draw(stage, listing),
        *_blank_grid(stage, exercise, stage.overhead(plot)),
        *lower_half(middle).picture,
    ]


def _pitch(exercise: Exercise, usual: float) -> float:
    """A long table has closer rows, and leaves the plots their room."""
    return min(usual, _TALLEST_TABLE / (len(exercise.table) + 2))


def _crowd(stage: Stage) -> Points:
    """Many points are pale, so that what is drawn over them shows."""
    return Points(opacity=1 if stage.facts.count <= HANDFUL else 0.3)


def _blank_grid(stage: Stage, exercise: Exercise, camera: Camera) -> Picture:
    # The film's faint grid would not survive a photocopier, so it is drawn twice.
    parts: list[Part] = [Grid(), Grid(tag="again"), Axes(), _crowd(stage)]
    picture = [*draw(stage, State(camera, parts=tuple(parts))), rectangle(camera.frame, stage.theme.muted, width=2)]
    shown = {stage.spot_of(index) for index in in_sight(stage, camera)[0].tolist()}
    spots, radius = sorted(shown & set(map(stage.spot_of, exercise.listed))), max(11, radius_of(stage, camera))
    taken = [Box.around(camera.at(spot), 2 * radius, 2 * radius) for spot in spots]
    for spot in spots:
        indices = [index for index in exercise.listed if stage.spot_of(index) == spot]
        name, at = ", ".join(f"#{index + 1}" for index in indices), camera.at(spot)
        taken.append(box := _name_box(camera.frame, at, width(name, style="name"), radius, taken))
        if stage.facts.count > HANDFUL:
            label = stage.trace.dataset.labels[indices[0]]
            picture.append(stroke((at, box.nearest(at)), stage.theme.text, 1.5))
            picture.append(marker(at, radius, label, stage.theme.of_class(label), role="used"))
        picture.append(centred(name, box.centre, stage.theme.text, style="name", role="number"))
    return picture


def _name_box(frame: Box, at: XY, length: float, radius: float, taken: Sequence[Box]) -> Box:
    """Aslant from its point, since an axis may run through that."""
    boxes = [
        Box.around((at[0] + across * (gap + length / 2), at[1] + down * (gap + 14)), length, 28)
        for gap in (radius + 4, radius + 34, radius + 64)
        for across, down in ((1, -1), (-1, -1), (1, 1), (-1, 1))
    ]

    def clashes(box: Box) -> int:
        near = sum(other.inset(-length / 2 - 4, -18).depth_of(box.centre) > 0 for other in taken)
        # A name that is nearer to another point would seem to be that one's.
        near += any(dist(other.centre, box.centre) < dist(at, box.centre) - 1 for other in taken)
        return near + 3 * (frame.inset(length / 2, 14).depth_of(box.centre) < 0)

    return min(boxes, key=clashes)


def _answers(stage: Stage, exercise: Exercise) -> Picture:
    say, column = exercise.say, _Column(stage, BODY.top + 76)
    column.table(table_of_steps(exercise, BODY.width, answers=True), stage, _pitch(exercise, 50))
    column.y += 16
    column.paragraphs(exercise.remarks())
    if updates := [row for row in exercise.rows if row.mistake]:
        across = 3 if len(updates) in (1, 2, 3, 5, 6) else 4
        most = across * max(1, int((BODY.bottom - column.y - 140) // _LEAST_PANEL))
        column.heading(say("lines" if len(updates) <= most else "first_lines"))
        column.paragraphs([say("shading")])
        updates, area = updates[:most], BODY._replace(top=column.y + 20)
        down = -(-len(updates) // across)
        cells = area._replace(bottom=min(area.bottom, area.top + down * (100 + BODY.width / across))).grid(
            across, down, 24
        )
        for row, cell in zip(updates, cells, strict=False):
            column.picture += _panel(stage, exercise, row, cell)
    return [*_title(stage, say("answers"), stage.title or say("title")), *column.picture]


def _panel(stage: Stage, exercise: Exercise, row: Row, cell: Box) -> Picture:
    theme, weights = stage.theme, stage.trace.state(row.step).weights
    head, rest = cell.cut_top(80)
    frame = Box(rest.left + 76, rest.top, rest.right, rest.bottom - 40)
    ring = Circled(indices=(row.point,), colour=theme.text)
    parts = Sides(), Grid(), Axes(names=0), Boundary(arrow=0.8), _crowd(stage), ring
    state = State(stage.overhead(frame), weights, parts=parts)
    equation = stage.facts.equation(weights)
    style: Style = "math" if any(weights[:2]) else "prose"
    picture = [
        write(exercise.say("after", step=row.step), (head.left, head.top + 28), theme.text, 30, "bold", role="panel")
    ]
    if width(equation, style=style) <= head.width:
        picture.append(
            write(equation, (head.left, head.top + 64), theme.line, 30, style, room=head.width, role="equation")
        )
    return [*picture, *draw(stage, state), rectangle(frame, theme.muted, width=1.5)]
