"""The rise and the run of the line."""

from dataclasses import dataclass

from perceptron.data.numbers import ZERO
from perceptron.drawing.shapes import XY, Picture, between, disc, faded, ramp, stroke
from perceptron.drawing.text import centred, width
from perceptron.stage.parts.working import plate
from perceptron.stage.stage import Stage
from perceptron.stage.state import MARKS, Part, State


@dataclass(frozen=True, kw_only=True)
class SlopeTriangle(Part):
    """It rides on the line between two heights of the floor, so its rise stays and its run changes."""

    layer = MARKS
    low: float
    high: float
    drawn: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        camera, colour, (a, b, c) = state.camera, stage.theme.text, stage.facts.line(state.weights)
        if not a:
            return []
        start, end = (camera.at((-(b * v + c) / a, v)) for v in (self.low, self.high))
        corner, outward = (end[0], start[1]), 1 if end[0] >= start[0] - 0.01 else -1
        run, rise = ramp(self.drawn, 0, 0.5), ramp(self.drawn, 0.5, 1)
        run_name, rise_name = stage.words("label.slope_run"), stage.words("label.slope_rise")
        # A short run's name steps aside, or it would cover the line.
        aside = (20 + width(run_name, 32, "name") / 2) * outward * ramp(abs(end[0] - start[0]), 160, 0)
        under = between(start, corner, 0.5)[0] + aside, start[1] + 30
        half = width(rise_name, 32, "name") / 2
        beside = camera.frame.inset(half, 0).nearest((corner[0] + (24 + half) * outward, (start[1] + end[1]) / 2))
        run_shapes = [
            stroke((start, between(start, corner, run)), colour, 4, role="run"),
            *_tag(stage, run_name, under),
        ]
        rise_shapes = [
            stroke((corner, between(corner, end, rise)), colour, 4, role="rise"),
            *_tag(stage, rise_name, beside),
        ]
        return [
            *faded(run_shapes, min(1, 3 * run)),
            *faded(rise_shapes, min(1, 3 * rise)),
            *self._intercept(stage, state),
        ]

    def _intercept(self, stage: Stage, state: State) -> Picture:
        camera, (a, b, c) = state.camera, stage.facts.line(state.weights)
        u = stage.facts.view.x.place(stage.trace.scaling.centre[0] if stage.trace.scaling else ZERO)
        if not b:
            return []
        x, y = camera.at((u, -(a * u + c) / b))
        inside = min(camera.frame.depth_of((x, y)), stage.layout.lowest_words - y)
        return faded([disc((x, y), 9, stage.theme.line, role="intercept")], self.drawn * ramp(inside, 0, 16))


def _tag(stage: Stage, text: str, at: XY) -> Picture:
    return [plate(stage, at, (width(text, 32, "name"), 42)), centred(text, at, stage.theme.text, 32, "name")]
