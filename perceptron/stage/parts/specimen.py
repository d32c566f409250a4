"""One object in close-up: how it is measured, and how its two numbers find its point."""

from dataclasses import dataclass

from perceptron.data.dataset import Point
from perceptron.drawing.insects import insect
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, as_role, between, dashed, faded, marker, ramp, rounded, strokes
from perceptron.drawing.text import centred, width, write
from perceptron.stage.camera import Camera
from perceptron.stage.parts.floor import ticks_above
from perceptron.stage.parts.sight import insect_size, radius_of
from perceptron.stage.stage import Stage
from perceptron.stage.state import LINES, MARKS, Part, State
from perceptron.story.geometry import height

_JAW = 12


@dataclass(frozen=True, kw_only=True)
class Specimen(Part):
    """An insect or a marker that fills `box`. It is grey, and of no class, until `known` reaches 1.

    A `stranger` keeps its shape, and only takes the colour of the side that it is on.
    """

    layer = MARKS
    box: Box
    label: int
    known: float = 1
    gait: float = 0
    stranger: bool = False

    def draw(self, stage: Stage, state: State) -> Picture:
        label = self.label
        if self.stranger:
            label = 1 if height(stage.facts.line(state.weights), state.camera.spot_under(self.box.centre)) > 0 else -1
        known = self._body(stage, 0 if self.stranger else label, stage.theme.of_class(label))
        unknown = self._body(stage, 0, stage.theme.muted)
        if self.box.height > 30:
            unknown.append(
                centred(
                    "?",
                    self.box.at(0.5, 0.5 + 0.09 * stage.facts.insects),
                    stage.theme.card,
                    max(28, self.box.height * 0.5),
                    "bold",
                )
            )
        if self.stranger and self.box.height > 30:
            known.append(unknown[-1])
        return [*faded(unknown, ramp(self.known, 1, 0.4)), *as_role("specimen", faded(known, ramp(self.known, 0, 0.6)))]

    def _body(self, stage: Stage, label: int, colour: str) -> Picture:
        if stage.facts.insects:
            return insect(label, self.box.centre, (self.box.width, self.box.height), colour, gait=self.gait)
        return [marker(self.box.centre, self.box.width / 2, label, colour)]


@dataclass(frozen=True, kw_only=True)
class Row(Part):
    """A point as a row of its table, with room at the left for its marker. Labels may stand in for its `numbers`."""

    COLUMNS = 0.5, 0.84
    box: Box
    index: int
    size: float
    numbers: bool = True

    def draw(self, stage: Stage, state: State) -> Picture:
        box, data, theme = self.box, stage.trace.dataset, stage.theme
        label, at = data.labels[self.index], (box.left + 72, box.centre[1] + 12)
        picture = [
            strokes([(box.at(0, 0), box.at(1, 0))], theme.track, 2),
            write(stage.facts.classes[label > 0], at, theme.of_class(label), 42, "name", room=box.width * 0.35 - 76),
        ]
        for axis in range(2 * self.numbers):
            text, at = stage.facts.coordinate(data.points[self.index], axis), box.at(self.COLUMNS[axis], 0.5)
            picture.append(centred(text, at, theme.of_input(axis), self.size, "math", box.width * 0.3))
        return picture


@dataclass(frozen=True, kw_only=True)
class Card(Part):
    """Covers the floor, for labels to stand on."""

    layer = MARKS
    box: Box

    def draw(self, stage: Stage, state: State) -> Picture:
        return [rounded(self.box, stage.theme.card, opacity=0.94)]


def box_on_floor(stage: Stage, camera: Camera, point: Point, *, new: bool = False) -> Box:
    """The room that a point takes among the others. A new one must stand out in a crowd."""
    at = camera.at(stage.facts.view.spot(point))
    if stage.facts.insects:
        across, down = insect_size(stage, camera, point)
        return Box.around(at, min(max(abs(across), 10), 110), min(max(abs(down), 24), 130))
    radius = max(radius_of(stage, camera), 17 * new)
    return Box.around(at, 2 * radius, 2 * radius)


@dataclass(frozen=True, kw_only=True)
class Calipers(Part):
    """Along the bottom and the left of `box`, `gap` away from it. They open as `opened` goes to 1."""

    layer = MARKS
    box: Box
    gap: XY = (0, 0)
    opened: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        box, picture = self.box, Picture()
        below, beside = box.bottom + self.gap[1], box.left - self.gap[0]
        bars = ((box.left, below), (box.right, below)), ((beside, box.bottom), (beside, box.top))
        for index, (start, end) in enumerate(bars):
            share = ramp(self.opened, 0.45 * index, 0.55 + 0.45 * index)
            end, (across, down) = between(start, end, share), (_JAW * index, _JAW * (1 - index))
            jaws = [((x - across, y - down), (x + across, y + down)) for x, y in (start, end)]
            picture += faded([strokes([(start, end), *jaws], stage.theme.of_input(index), 5)], min(1, 9 * share))
        return as_role("calipers", picture)


@dataclass(frozen=True, kw_only=True)
class Guides(Part):
    """From each axis to a point, in the colours of its two numbers."""

    layer = LINES
    point: Point
    drawn: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        at = state.camera.frame.nearest(state.camera.at(stage.facts.view.spot(self.point)))
        feet = _feet(stage, state.camera, at)
        ends = [between(foot, at, self.drawn) for foot in feet]
        return [dashed(feet[index], ends[index], stage.theme.of_input(index), 3, role="guide") for index in (0, 1)]


def _feet(stage: Stage, camera: Camera, at: XY) -> tuple[XY, XY]:
    frame = camera.frame
    return (at[0], frame.top if ticks_above(stage, camera) else frame.bottom), (frame.left, at[1])


def places_on_axes(stage: Stage, camera: Camera, point: Point, size: float) -> tuple[XY, XY]:
    """Where a point's two numbers stand when they take the ticks' place."""
    (x, y), (left, level) = _feet(stage, camera, camera.at(stage.facts.view.spot(point)))
    half = width(stage.facts.coordinate(point, 1), size, "math") / 2
    beside = max(left - half - 20, stage.layout.content.left + half)
    return (x, y + (-34 if ticks_above(stage, camera) else 36)), (beside, min(level, stage.layout.lowest_words - 24))
