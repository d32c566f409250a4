"""The plot. Shading, line, arrow and wrong-point marks all come from one pose, so they agree in every frame."""

from functools import cached_property, lru_cache
from math import atan2, dist, hypot, pi
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing import shapes
from perceptron.drawing.axes import Axes
from perceptron.drawing.layout import Box
from perceptron.drawing.points import Points
from perceptron.drawing.shapes import XY, Picture, Shape, along, between, dashed, faded, polygon
from perceptron.drawing.text import centred, width
from perceptron.drawing.theme import Theme, mix
from perceptron.story.brief import Brief
from perceptron.story.geometry import Line, Spot, blend, opposite, passes_through_zero, positive_side, segment

_ARROW = 62
_ANCHORS = (0.5, 0.4, 0.6, 0.3, 0.7, 0.22, 0.78, 0.15, 0.85)


class Pose(NamedTuple):
    line: Line
    wrong: NDArray[np.bool_] | None

    @property
    def q(self) -> int:
        return 0 if self.wrong is None else int(np.count_nonzero(self.wrong))


class Plane:
    def __init__(self, brief: Brief, theme: Theme, axes: Axes, pixel: float) -> None:
        self.theme, self.box, self.axes = theme, axes.plot, axes
        self.scale = min(1.0, (self.box.width * self.box.height) ** 0.5 / 520)
        self._spots, self._positive = brief.view.spots, np.array(brief.trace.dataset.labels) > 0
        centres = self._spots * (self.box.width / 2, -self.box.height / 2) + self.box.centre
        self.points = Points(centres, self._positive, theme, self.scale, pixel)
        self._line_name = brief.words("label.line")
        self._anchor = lru_cache(maxsize=16)(self._free_anchor)

    def at(self, spot: Spot) -> XY:
        return self.box.at((spot[0] + 1) / 2, (1 - spot[1]) / 2)

    def pose(self, line: Line) -> Pose:
        """A line between two states, with its mistakes counted in floats."""
        return Pose(line, (self._heights(line) >= 0) != self._positive)

    @cached_property
    def empty(self) -> Picture:
        return [shapes.rectangle(self.box, self.theme.card), *self.axes.grid]

    def still(self, pose: Pose, ghost: Line | None = None, colour: str | None = None) -> Picture:
        return self._compose(self.sides(pose.line), pose, ghost, self._anchor(pose.line), colour)

    def turn(self, before: Pose, after: Pose, progress: float, *, ghost: bool = True) -> Picture:
        trail = before.line if ghost else None
        if progress <= 0 or progress >= 1:
            return self.still(after, trail) if progress >= 1 else self.still(before)
        if passes_through_zero(before.line, after.line):
            return self._cross_fade(before, after, progress)
        pose = self.midway(before, after, progress)
        anchor = self._anchor(before.line) * (1 - progress) + self._anchor(after.line) * progress
        return self._compose(self.sides(pose.line), pose, trail, anchor)

    def midway(self, before: Pose, after: Pose, progress: float) -> Pose:
        """The pose that `turn` shows."""
        if not 0 < progress < 1 or passes_through_zero(before.line, after.line):
            return before if progress < 0.5 else after
        return self.pose(blend(before.line, after.line, progress))

    def glide(self, pose: Pose, like: Line | None = None, ghost: Line | None = None) -> Picture:
        """A line in free motion, with its arrow where the line `like` has it, or else in the middle."""
        return self._compose(self.sides(pose.line), pose, ghost, self._anchor(like) if like else 0.5)

    def flip(self, before: Pose, after: Pose, progress: float) -> Picture:
        """The line stays and its arrow swings half a turn, while the shading turns over about it like a page."""
        line, theme = before.line, self.theme
        if not (line[0] or line[1]):
            return self._cross_fade(before, after, progress)
        facing, wrong = before if progress < 0.5 else after
        ground = self.sides(facing)
        if 0 < progress < 1:
            extent, spread = abs(line[0]) + abs(line[1]), abs(1 - 2 * progress)
            reach = max(0, abs(line[2]) - extent) * (1 - spread) + (abs(line[2]) + extent) * spread
            ground = [shapes.rectangle(self.box, mix(theme.card, theme.flip, 0.16))]
            for side, colour in ((facing, theme.positive_side), (opposite(facing), theme.negative_side)):
                ground.append(
                    self.area(positive_side((-side[0], -side[1], reach - side[2]), positive_side(side)), colour)
                )
            wrong = None if wrong is None else wrong & (np.abs(self._heights(line)) < reach)
        swing = self._arrow(line, self._anchor(line), progress)
        return [*ground, *self.axes.grid, *self.stroke(line, theme.flip), *self.points.show(wrong), *swing]

    def sides(self, line: Line) -> Picture:
        return [
            shapes.rectangle(self.box, self.theme.negative_side),
            self.area(positive_side(line), self.theme.positive_side),
        ]

    def area(self, corners: list[Spot] | tuple[Spot, ...], colour: str, opacity: float = 1) -> Shape:
        return polygon(tuple(map(self.at, corners)), colour, opacity)

    def band(self, line: Line, half_width: float, colour: str, opacity: float = 1) -> Shape:
        """The line as a strip that is cut by the plot's edge, so that nothing spills out."""
        a, b, c = line
        margin = half_width * hypot(2 * a / self.box.width, 2 * b / self.box.height)
        corners = positive_side((a, b, c + margin), positive_side((-a, -b, margin - c))) if margin else []
        return self.area(corners, colour, opacity)

    def stroke(self, line: Line, colour: str) -> Picture:
        if segment(line):
            return [self.band(line, 8 * self.scale, colour, 0.18), self.band(line, 1 + 1.7 * self.scale, colour)]
        return self._pointer(line, colour) if line[0] or line[1] else []

    def ghost(self, line: Line, opacity: float = 0.55) -> Picture:
        ends = segment(line)
        return [dashed(self.at(ends[0]), self.at(ends[1]), self.theme.line, 2.5, opacity)] if ends else []

    def centre_mark(self, centre: Spot, line: Line) -> Picture:
        """The data's centre, and the line's offset from it."""
        a, b, c = line
        away = (a * centre[0] + b * centre[1] + c) / (a * a + b * b)
        foot = centre[0] - a * away, centre[1] - b * away
        offset = [dashed(self.at(centre), self.at(foot), self.theme.text, 2.5)] if max(map(abs, foot)) <= 1 else []
        return [*offset, shapes.disc(self.at(centre), 6, self.theme.text, width=2.5)]

    def ring(self, centre: XY, *, guides: bool = False) -> Picture:
        """The sampled point. Guides lead to its numbers on the axes."""
        radius, colour = self.points.reach + 6 * self.scale, self.theme.update
        feet = (
            (along(centre, pi, radius), (self.box.left, centre[1])),
            (along(centre, pi / 2, radius), (centre[0], self.box.bottom)),
        )
        return [
            *(dashed(*ends, colour, 2, 0.55) for ends in feet if guides),
            shapes.disc(centre, radius, colour, width=4),
        ]

    def tag(self, text: str, places: list[XY], colour: str, line: Line | None = None, gap: float = 22) -> Picture:
        """A formula on a plate, beside the first of these places where it hides no point, nor the `line`."""
        half = width(text, 32, "math") / 2 + 12
        room, across, down = self.box.inset(half + 6, 30), half + gap, 24 + gap
        shifts = [(across, 0), (0, -down), (-across, 0), (0, down)]
        shifts += [(x * (across - 12), y * (down - 12)) for y in (-1, 1) for x in (1, -1)]
        centres = [(x + far * dx, y + far * dy) for far in (1, 1.35) for x, y in places for dx, dy in shifts]
        centres = [(x, y) for x, y in centres if room.left <= x <= room.right and room.top <= y <= room.bottom]
        if not centres:
            return []

        def hidden(centre: XY) -> float:
            crossed = line is not None and self._crosses(line, centre, half + 4, 28)
            return self.points.hidden_by(centre, half, 24) + 0.9 * crossed

        x, y = min(centres, key=hidden)
        # The cards give the same numbers, so a label is not worth a hidden point.
        if hidden((x, y)) >= 1:
            return []
        plate = shapes.rounded(Box(x - half, y - 23, x + half, y + 23), self.theme.background, 10, 0.88)
        return [plate, centred(text, (x, y), colour, 32, "math")]

    def _crosses(self, line: Line, centre: XY, half_width: float, half_height: float) -> bool:
        a, b, (x, y) = 2 * line[0] / self.box.width, -2 * line[1] / self.box.height, self.box.centre
        return abs(a * (centre[0] - x) + b * (centre[1] - y) + line[2]) < abs(a) * half_width + abs(b) * half_height

    def name_line(self, line: Line, text: str) -> Picture:
        if not (ends := segment(line)):
            return []
        start, end = sorted(map(self.at, ends), key=lambda point: point[1])
        shares = [
            share
            for share in (0.08, 0.9, 0.2, 0.8, 0.35, 0.65)
            if dist(between(start, end, share), self._foot(ends, self._anchor(line))) > 80
        ]
        return self.tag(text, [between(start, end, share) for share in shares], self.theme.line, line)

    def _heights(self, line: Line) -> NDArray[np.float64]:
        return self._spots[:, 0] * line[0] + self._spots[:, 1] * line[1] + line[2]

    def _compose(
        self, ground: Picture, pose: Pose, ghost: Line | None, anchor: float, colour: str | None = None
    ) -> Picture:
        trail = self.ghost(ghost) if ghost else []
        line = self.stroke(pose.line, colour or self.theme.line)
        return [*ground, *self.axes.grid, *trail, *self._arrow(pose.line, anchor), *line, *self.points.show(pose.wrong)]

    def _cross_fade(self, before: Pose, after: Pose, progress: float) -> Picture:
        ground: Picture = [shapes.rectangle(self.box, self.theme.negative_side)]
        for old, old_side in ((1, before.line), (-1, opposite(before.line))):
            for new, new_side in ((1, after.line), (-1, opposite(after.line))):
                # With all weights 0 the whole plane is +1, and has no other side.
                if (old > 0 or any(old_side)) and (new > 0 or any(new_side)):
                    colour = mix(self.theme.of_side(old), self.theme.of_side(new), progress)
                    ground.append(self.area(positive_side(old_side, positive_side(new_side)), colour))
        picture = [*ground, *self.axes.grid]
        for (line, _), share in ((before, 1 - progress), (after, progress)):
            for shape in (*self._arrow(line, self._anchor(line)), *self.stroke(line, self.theme.line)):
                # One label leaves before the other comes.
                picture += faded([shape], 2 * share - 1 if shape.label else share)
        return picture + self.points.show((before if progress < 0.5 else after).wrong)

    def _normal(self, line: Line) -> float:
        """The direction to the +1 side that is perpendicular on screen, which the weights' own is not."""
        return atan2(-line[1] / self.box.height, line[0] / self.box.width)

    def _foot(self, ends: tuple[Spot, Spot], anchor: float) -> XY:
        return between(self.at(ends[0]), self.at(ends[1]), anchor)

    def _margin(self, point: XY) -> float:
        return min(
            point[0] - self.box.left, self.box.right - point[0], point[1] - self.box.top, self.box.bottom - point[1]
        )

    def _free_anchor(self, line: Line) -> float:
        """How far along the line its arrow has room to swing. A flipped line gets the same place."""
        if line < opposite(line):
            return 1 - self._free_anchor(opposite(line))
        if not (ends := segment(line)):
            return 0.5

        def room(anchor: float) -> float:
            foot = self._foot(ends, anchor)
            return min(_ARROW * self.scale + 8, self._margin(foot), self.points.distance(foot))

        return max(_ANCHORS, key=room)

    def _arrow(self, line: Line, anchor: float, swing: float = 0) -> Picture:
        if not (ends := segment(line)):
            return []
        foot, normal = self._foot(ends, anchor), self._normal(line)
        length = min(_ARROW * self.scale, self._margin(foot))
        theme, picture = self.theme, Picture()
        if swing > 0.05:
            radius, end, size = length * 0.72, normal + swing * pi - 0.12, 18 * self.scale * min(1, 3 * swing)
            picture = [
                dashed(foot, along(foot, normal, length), theme.muted, 2.5),
                Shape(shapes.arc(foot, radius, normal, (swing * pi - 0.15) * 0.9), theme.flip, width=4 * self.scale),
                shapes.arrowhead(along(foot, end, radius), end + pi / 2 - 0.2, size, theme.flip),
            ]
        return [*picture, *shapes.arrow(foot, normal + swing * pi, length, theme.positive, 4.5 * self.scale)]

    def _pointer(self, line: Line, colour: str) -> Picture:
        """An arrow at the edge, toward a line that is out of sight."""
        angle = self._normal(opposite(line) if line[2] >= 0 else line)
        inner = self.box.inset(12, 12)
        dx, dy = along((0, 0), angle, 1)
        tip = along(inner.centre, angle, 1 / max(abs(dx) * 2 / inner.width, abs(dy) * 2 / inner.height))
        length, half = 46 * self.scale, width(self._line_name) / 2
        picture = shapes.arrow(tail := along(tip, angle, -length), angle, length, colour, 5 * self.scale)
        (x, y), room = between(tail, tip, 0.5), inner.inset(half, 12)
        beside = [(x, y - 36), (x, y + 36)] if abs(dx) > abs(dy) else [(x + half + 26, y), (x - half - 26, y)]
        for x, y in beside:
            at = min(max(x, room.left), room.right), min(max(y, room.top), room.bottom)
            if dist(at, tip) > 34 and not self.points.hidden_by(at, half, 10):
                return [*picture, centred(self._line_name, at, colour)]
        return picture
