"""Why Rosenblatt's rule must stop: the weights' length and reach, and the two bounds that cross."""

from bisect import bisect_right
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from functools import lru_cache
from math import atan2, exp, hypot, log, pi, sqrt

import numpy as np

from perceptron.data.numbers import ZERO
from perceptron.drawing.layout import Box
from perceptron.drawing.markup import as_maths
from perceptron.drawing.shapes import (
    CIRCLE,
    XY,
    Picture,
    Shape,
    Stamps,
    along,
    arrow,
    between,
    dashed,
    disc,
    faded,
    polygon,
    ramp,
    smooth,
    stroke,
    strokes,
)
from perceptron.drawing.text import CENTRE, RIGHT, centred, formula, width, write
from perceptron.learning.margin import Bound
from perceptron.stage.parts.band import band_colour
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, State
from perceptron.story.letters import letters_for
from perceptron.story.view import Axis

_MOST_DOTS = 120


def stated_limit(bound: Bound) -> int | Decimal:
    """A long one is rounded up, so that it still holds."""
    return bound.limit if bound.limit < 10**7 else Context(3, ROUND_CEILING).create_decimal(bound.limit)


@lru_cache(maxsize=4)
def _dots(count: int) -> list[int]:
    return sorted({*range(1, count + 1, 1 + count // _MOST_DOTS), count})


@dataclass(frozen=True, kw_only=True)
class Proof(Part):
    """The weights as an arrow with its shadow on the bound's direction. With `charted`, both stand up in a chart.

    `axis`, `floor`, `ceiling` and `between` draw the direction, the two bounds and the room between them.
    `zoomed` widens the chart until they cross, and `crossed` marks the place.
    """

    box: Box
    bound: Bound
    axis: float = 0
    charted: float = 0
    floor: float = 0
    ceiling: float = 0
    between: float = 0
    zoomed: float = 0
    crossed: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        picture = faded(self._direction(stage, state), ramp(self.charted, 0.3, 0))
        if self.charted:
            picture += faded(self._axes(stage), ramp(self.charted, 0.2, 0.6)) + self._bounds(stage)
            picture += self._run(stage)
        return picture + faded(self._arrow(stage, state), ramp(self.charted, 1, 0.85))

    @property
    def _area(self) -> Box:
        return Box(self.box.left + 24, self.box.top + 70, self.box.right - 24, self.box.bottom - 84)

    @property
    def _crossing(self) -> float:
        return (self.bound.radius / self.bound.gamma) ** 2

    @property
    def _span(self) -> float:
        near, far = len(self.bound.steps) * 1.15, self._crossing * 1.25
        return exp(log(near) + (log(far) - log(near)) * self.zoomed)

    def _at(self, count: float, value: float) -> XY:
        bound, span = self.bound, self._span
        top = bound.rate * max(bound.radius * sqrt(span), bound.gamma * span)
        return self._area.at(count / span, 1 - value / top)

    def _in_plane(self, reach: float, length: float) -> XY:
        """In the plane through the direction and the weights, where both lengths are true."""
        bound, room = self.bound, self._area
        highest = max(sqrt(max(0, bound.length[k - 1] ** 2 - bound.reach[k - 1] ** 2)) for k in _dots(len(bound.steps)))
        unit = 1 / max(bound.reach[-1] / (room.width * 0.8), highest / (room.height * 0.94))
        left = room.left + max(0, room.width * 0.9 - 440 - bound.reach[-1] * unit) / 2
        bottom = min(room.bottom, room.centre[1] + highest * unit / 2 + 20)
        return left + reach * unit, max(room.top - 40, bottom - unit * sqrt(max(0, length**2 - reach**2)))

    def _direction(self, stage: Stage, state: State) -> Picture:
        room, bound = self._area, self.bound
        start = self._in_plane(0, 0)
        end = room.right, start[1]
        picture = arrow(start, between(start, end, self.axis), band_colour(stage), 3, role="direction")
        name = write(stage.words("margin.direction_label"), (end[0], end[1] + 84), band_colour(stage), 32, align=RIGHT)
        done = bisect_right(bound.steps, state.place.step - (state.place.phase == "sampled")) if state.place else 0
        passed = [self._in_plane(bound.reach[k - 1], 0) for k in _dots(len(bound.steps)) if k <= done]
        picture.append(strokes((((x, y - 11), (x, y + 11)) for x, y in passed), band_colour(stage), 2))
        return picture + faded([name], ramp(self.axis, 0.5, 1))

    def value_place(self, row: int) -> XY:
        """Where the number behind the length's bound (row 0) or the reach's (row 1) stands, after its key."""
        return self._area.left + 230, self.box.top + 20 + 44 * row

    @property
    def direction_place(self) -> XY:
        return self._area.right, self._in_plane(0, 0)[1] + 36

    def _arrow(self, stage: Stage, state: State) -> Picture:
        theme, bound, weights = stage.theme, self.bound, [float(weight) for weight in state.weights]
        length, reach = hypot(*weights), float(np.dot(weights, bound.direction))
        if not length or not self.axis:
            return []
        share, last = smooth(self.charted, 0, 0.7), len(bound.steps)
        tail = between(self._in_plane(0, 0), self._at(last, 0), share)
        tip = between(self._in_plane(reach, length), self._at(last, length), share)
        foot = between(self._in_plane(reach, reach), self._at(last, reach), share)
        across = along(between(tail, tip, 0.6), atan2(tip[1] - tail[1], tip[0] - tail[0]) - pi / 2, 26)
        name = stage.words("margin.length_label")
        left = max(across[0], self.box.left + width(name, 34))
        notes = [
            dashed(tip, foot, theme.muted, 2),
            write(name, (left, across[1]), theme.line, 34, align=RIGHT),
            write(stage.words("margin.reach_label"), (tail[0], tail[1] + 42), band_colour(stage), 34),
        ]
        return [
            stroke((tail, foot), band_colour(stage), 10, role="reach"),
            *arrow(tail, tip, theme.line, 6, role="length"),
            *faded(notes, ramp(self.charted, 0.15, 0) * ramp(length / bound.length[0], 0.3, 1)),
        ]

    def _axes(self, stage: Stage) -> Picture:
        room, colour, span = self._area, stage.theme.muted, self._span
        picture = [stroke((room.at(0, 0), room.at(0, 1), room.at(1, 1)), colour, 2)]
        axis = Axis(ZERO, Decimal(span))
        widest = width(stage.words.number(Decimal(round(span))))
        gap = max(Decimal(1), axis.gap((widest + 80) / room.width))
        crossing = self._at(self._crossing, 0)[0]
        for count in axis.ticks(gap, 0, 1):
            x = self._at(float(count), 0)[0]
            tick = write(stage.words.number(count), (x, room.bottom + 32), colour, align=CENTRE, role="tick")
            hidden = abs(x - crossing) < widest * 1.3 + 16
            if x + widest / 2 < self.box.right + 16:
                picture += faded([tick], 1 - hidden * ramp(self.crossed, 0, 0.5))
        name = stage.words("margin.updates_label", count=letters_for(stage.facts).count)
        return [*picture, write(name, (room.centre[0], room.bottom + 72), colour, 32, align=CENTRE)]

    def _run(self, stage: Stage) -> Picture:
        """The run's own values. They come from the last update back to the first."""
        bound, theme, picture = self.bound, stage.theme, Picture()
        last = len(bound.steps)
        counts = [k for k in _dots(last) if k >= last * (1 - ramp(self.charted, 0.7, 1)) and self.charted > 0.7]
        size = float(np.clip(0.3 * self._area.width / self._span, 2.5, 8))
        left = self._area.left + 24
        for row, (name, colour) in enumerate((("length", theme.line), ("reach", band_colour(stage)))):
            values = getattr(bound, name)
            centres = np.array([self._at(k, values[k - 1]) for k in counts]).reshape(-1, 2)
            # Where the two are equal, the reach's dot still shows inside the length's.
            picture.append(Shape(Stamps(CIRCLE, centres, size * (1 - 0.25 * row)), colour, role=f"{name} dots"))
            y = self.value_place(row)[1]
            key = [
                disc((left, y), 7, colour),
                write(stage.words(f"margin.{name}_label"), (left + 18, y + 9), colour, 32),
            ]
            picture += faded(key, ramp(self.charted, 0.7, 1))
        return picture

    def _bounds(self, stage: Stage) -> Picture:
        bound, theme, span, letters = self.bound, stage.theme, self._span, letters_for(stage.facts)

        def lower(count: float) -> XY:
            return self._at(count, count * bound.rate * bound.gamma)

        def upper(count: float) -> XY:
            return self._at(count, sqrt(count) * bound.rate * bound.radius)

        def curve(last: float) -> list[XY]:
            return [upper(last * (step / 40) ** 2) for step in range(41)]

        end = min(span, self._crossing) * self.between
        picture = [polygon([*curve(end), lower(end)], theme.text, 0.12, role="between")] if end else []
        if self.floor:
            picture.append(stroke((lower(0), lower(span * self.floor)), band_colour(stage), 4, role="floor bound"))
            x, y = lower(span * 0.62)
            at = x + 44, min(y + 34, self._area.bottom - 26)
            if self._area.bottom - y < 70:
                at = self._area.right - 44, lower(span)[1] - 30
            name = centred(letters.count + letters.rate + letters.gamma, at, band_colour(stage), 42, "math")
            picture += faded([name], ramp(self.floor, 0.6, 1))
        if self.ceiling:
            picture.append(stroke(curve(span * self.ceiling), theme.line, 4, role="ceiling bound"))
            x, y = upper(span * 0.5)
            maths = f"{as_maths(letters.rate)} {as_maths(letters.radius)} sqrt({as_maths(letters.count)})"
            picture += faded(formula(maths, (x + 10, y - 26), theme.line, 44, RIGHT), ramp(self.ceiling, 0.6, 1))
        return picture + self._limit(stage, lower(self._crossing))

    def _limit(self, stage: Stage, at: XY) -> Picture:
        if not self.crossed:
            return []
        colour, foot, letters = stage.theme.text, (at[0], self._area.bottom), letters_for(stage.facts)
        limit = stage.words.number(Decimal(stated_limit(self.bound)))
        bound = f"{letters.count} ≤ ({letters.radius}/{letters.gamma})²"
        names = [
            write(limit, (foot[0], foot[1] + 36), colour, 36, "math", CENTRE, role="limit"),
            write(bound, (foot[0] - 16, foot[1] - 26), colour, min(54, self.box.width / 16), "math", RIGHT),
        ]
        drop = dashed(at, between(at, foot, ramp(self.crossed, 0, 0.7)), colour, 2.5)
        names += self._own_run(stage, foot)
        return [drop, disc(at, 9, colour, role="crossing"), *faded(names, ramp(self.crossed, 0.6, 1))]

    def _own_run(self, stage: Stage, foot: XY) -> Picture:
        """Points to a run that has shrunk into the corner, where there is room before the formula."""
        x, y = self._at(len(self.bound.steps), self.bound.reach[-1])
        if foot[0] - x < 560:
            return []
        tail, colour = (x + 130, foot[1] - 20), stage.theme.text
        pointer = arrow(tail, along((x, y), atan2(tail[1] - y, tail[0] - x), 14), colour, 2.5)
        return [*pointer, write(stage.words("margin.run_label"), (tail[0] + 8, tail[1] + 9), colour, 30)]
