"""The separating line, and the shading on each side of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import atan2, dist, hypot, pi

from perceptron.drawing.shapes import XY, Picture, along, arrow, between, dashed, faded, polygon, smooth, stroke
from perceptron.drawing.theme import mix
from perceptron.stage.camera import Camera
from perceptron.stage.parts.floor import Cover
from perceptron.stage.stage import Stage
from perceptron.stage.state import GROUND, LINES, Part, State
from perceptron.story.geometry import Line, Spot, height, opposite, positive_side, segment
from perceptron.trace.neuron import Weights

_ARROW = 56


def area(camera: Camera, corners: Sequence[Spot], colour: str, opacity: float = 1, role: str = "") -> Picture:
    return [polygon([camera.at(corner) for corner in corners], colour, opacity, role=role)] if corners else []


def ends_of(camera: Camera, line: Line) -> tuple[XY, XY] | None:
    """The line's ends on the page, from the bottom up. None when it is out of sight."""
    if not (ends := segment(line, camera.window)):
        return None
    low, high = sorted(ends, key=lambda spot: spot[::-1])
    return camera.at(low), camera.at(high)


def normal_of(camera: Camera, line: Line) -> float:
    """The direction on the page that is square to the line, toward its +1 side."""
    return atan2(-line[1] / camera.scale[1], line[0] / camera.scale[0])


@dataclass(frozen=True, kw_only=True)
class Sides(Cover):
    """Each side in the colour of the neuron's answer there. In a flip both pass through one colour, and swap."""

    layer = GROUND

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, theme, line = state.camera, stage.theme, stage.facts.line(state.facing)
        if not any(line):
            return area(camera, camera.window, _colour_of_zero(stage), role="no side")
        picture, window = Picture(), list(camera.window)
        if state.faint:
            picture = faded(area(camera, window, _colour_of_zero(stage)), 1 - self.hides_floor(state))
        negative, positive = theme.negative_side, theme.positive_side
        # A GIF pays for every new colour, so there the sides just swap.
        if state.flip and not stage.cuts:
            tint, share = mix(theme.card, theme.flip, 0.2), abs(1 - 2 * smooth(state.flip))
            negative, positive = mix(tint, negative, share), mix(tint, positive, share)
        # The +1 side lies over the other, or a seam would show between them.
        below = window if self.hides_floor(state) else positive_side(opposite(line), window)
        sides = area(camera, below, negative, role="negative side")
        sides += area(camera, positive_side(line, window), positive, role="positive side")
        return picture + faded(sides, 1 - state.faint)


def _colour_of_zero(stage: Stage) -> str:
    """Where every sum is 0, the run's convention gives the whole plane one class, or none."""
    theme = stage.theme
    return {"positive": theme.positive_side, "negative": theme.negative_side}.get(stage.trace.zero or "", theme.card)


@dataclass(frozen=True, kw_only=True)
class Boundary(Part):
    """`drawn` is how much of the line is there, and `arrow` the length of its arrow to the +1 side, usually 1.

    `passing` is its opacity while it crosses several updates at once.
    The arrow stands in the middle of the line. With `raised` it stands higher up a steep one, clear of central points.
    """

    layer = LINES
    drawn: float = 1
    arrow: float = 0
    passing: float = 1
    raised: bool = False

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, theme, line = state.camera, stage.theme, stage.facts.line(state.weights)
        if not hypot(line[0], line[1]) or not self.drawn:
            return []
        colour = mix(theme.line, theme.flip, min(1, 6 * min(state.flip, 1 - state.flip)))
        if not (ends := ends_of(camera, line)):
            return faded(_pointer(camera, line, colour), camera.flatness * (1 - state.faint))
        drawn = ends[0], between(*ends, self.drawn)
        picture = [stroke(drawn, colour, 13, 0.16), stroke(drawn, colour, 5, role="line")]
        if self.arrow:
            # By the steepness, so that it does not jump as the line passes through level.
            foot = between(*ends, 0.5 + 0.31 * self.raised * abs(ends[1][1] - ends[0][1]) / dist(*ends))
            length = min(self.arrow * _ARROW, camera.frame.depth_of(foot))
            tip = along(foot, normal_of(camera, line) + pi * smooth(state.flip), length)
            picture = [*arrow(foot, tip, theme.positive, role="normal"), *picture]
        if state.is_passing:
            picture = faded(picture, self.passing)
        return faded(picture, 1 - state.faint)


def _pointer(camera: Camera, line: Line, colour: str) -> Picture:
    """An arrow at the edge, toward a line that is out of sight."""
    angle = normal_of(camera, opposite(line) if height(line, camera.centre) >= 0 else line)
    inner = camera.frame.inset(12, 12)
    across, down = along((0, 0), angle, 1)
    tip = along(inner.centre, angle, 1 / max(abs(across) * 2 / inner.width, abs(down) * 2 / inner.height))
    return arrow(along(tip, angle, -46), tip, colour, 5, role="pointer")


@dataclass(frozen=True, kw_only=True)
class Ghost(Part):
    """A dashed line where other weights put it: before a step, say."""

    layer = LINES
    weights: Weights
    colour: str = ""

    def draw(self, stage: Stage, state: State) -> Picture:
        ends = ends_of(state.camera, stage.facts.line(self.weights))
        return [dashed(*ends, self.colour or stage.theme.line, 3, 0.7, role="ghost")] if ends else []
