"""Why Rosenblatt's rule must stop: a chart of the weights' length and reach, between two bounds that cross."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from functools import lru_cache
from math import exp, log, pi, sqrt

import numpy as np

from perceptron.data.numbers import ZERO, canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import (
    CIRCLE,
    XY,
    Picture,
    Shape,
    Stamps,
    along,
    between,
    dashed,
    disc,
    faded,
    polygon,
    ramp,
    rectangle,
    stroke,
)
from perceptron.drawing.text import CENTRE, RIGHT, centred, formula, width, write
from perceptron.learning.margin import Bound
from perceptron.stage.parts.band import band_colour
from perceptron.stage.parts.theorem import bounds_as_maths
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
    """`floor` and `ceiling` draw the two bounds, and `charted` the run's own values between them.

    `zoomed` widens the chart until the bounds cross, `crossed` marks the place, and `beyond` rules out the rest.
    """

    box: Box
    bound: Bound
    floor: float = 0
    ceiling: float = 0
    charted: float = 0
    zoomed: float = 0
    crossed: float = 0
    beyond: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        return self._axes(stage) + self._heights(stage) + self._bounds(stage) + self._run(stage)

    @property
    def result_ends(self) -> tuple[XY, XY]:
        """From the axis up to the length of the run's last weights."""
        count = len(self.bound.steps)
        return self._at(count, 0), self._at(count, self.bound.length[-1])

    @property
    def _area(self) -> Box:
        return Box(self.box.left + 84, self.box.top + 14, self.box.right - 24, self.box.bottom - 84)

    @property
    def _crossing(self) -> float:
        return (self.bound.radius / self.bound.gamma) ** 2

    @property
    def _span(self) -> float:
        # The names of the dots need more of a narrow chart.
        near, far = len(self.bound.steps) * (1.45 if self.box.width > 700 else 2.2), self._crossing * 1.25
        return exp(log(near) + (log(far) - log(near)) * self.zoomed)

    @property
    def _top(self) -> float:
        return self.bound.rate * max(self.bound.radius * sqrt(self._span), self.bound.gamma * self._span)

    def _at(self, count: float, value: float) -> XY:
        return self._area.at(count / self._span, 1 - value / self._top)

    def _heights(self, stage: Stage) -> Picture:
        """The ticks of the upright axis. Those too long for its margin are left out."""
        axis, picture = Axis(ZERO, Decimal(self._top)), Picture()
        for value in axis.ticks(axis.gap(0.14), 0.05, 1):
            (x, y), text = self._at(0, float(value)), stage.words.number(canonical(value))
            if width(text) < 84:
                picture.append(write(text, (x - 10, y + 9), stage.theme.muted, align=RIGHT, role="tick"))
        return picture

    def _axes(self, stage: Stage) -> Picture:
        room, colour, span = self._area, stage.theme.muted, self._span
        picture = [stroke((room.at(0, 0), room.at(0, 1), room.at(1, 1)), colour, 2)]
        axis = Axis(ZERO, Decimal(span))
        widest = width(stage.words.number(Decimal(round(span))))
        gap = max(Decimal(1), axis.gap((widest + 80) / room.width))
        marked = [self._crossing, *[len(self.bound.steps)] * self._has_room_for_run]
        marks = [self._at(count, 0)[0] for count in marked]
        for count in axis.ticks(gap, 0, 1):
            x = self._at(float(count), 0)[0]
            tick = write(stage.words.number(count), (x, room.bottom + 32), colour, align=CENTRE, role="tick")
            hidden = any(abs(x - mark) < widest * 1.3 + 16 for mark in marks)
            if x + widest / 2 < self.box.right + 16:
                picture += faded([tick], 1 - hidden * ramp(self.crossed, 0, 0.5))
        name = stage.words("bound.updates_label", count=letters_for(stage.facts).count)
        return [*picture, write(name, (room.centre[0], room.bottom + 72), colour, 32, align=CENTRE)]

    def _run(self, stage: Stage) -> Picture:
        bound, last, picture = self.bound, len(self.bound.steps), Picture()
        counts = [k for k in _dots(last) if k <= last * ramp(self.charted, 0, 0.8)]
        size = float(np.clip(0.3 * self._area.width / self._span, 2.5, 8))
        for row, (name, colour) in enumerate((("length", stage.theme.line), ("reach", band_colour(stage)))):
            values = getattr(bound, name)
            centres = np.array([self._at(k, values[k - 1]) for k in counts]).reshape(-1, 2)
            # Where the two are equal, the reach's dot still shows inside the length's.
            picture.append(Shape(Stamps(CIRCLE, centres, size * (1 - 0.25 * row)), colour, role=f"{name} dots"))
            if len(centres) > 1:
                picture.append(stroke([(x, y) for x, y in centres.tolist()], colour, 2, 0.8))
            x, y = self._at(last, values[-1])
            y = min(y, self._at(last, bound.reach[-1])[1] - 32) if name == "length" else y + 4
            label = write(stage.words(f"bound.{name}_label"), (x + 14, y), colour, 30)
            picture += faded([label], ramp(self.charted, 0.8, 1) * ramp(self.zoomed, 0.08, 0))
        return picture

    def _bounds(self, stage: Stage) -> Picture:
        bound, theme, span = self.bound, stage.theme, self._span
        least, most = bounds_as_maths(stage)

        def lower(count: float) -> XY:
            return self._at(count, count * bound.rate * bound.gamma)

        def upper(count: float) -> XY:
            return self._at(count, sqrt(count) * bound.rate * bound.radius)

        def curve(last: float) -> list[XY]:
            return [upper(last * (step / 40) ** 2) for step in range(41)]

        end = min(span, self._crossing) * self.charted
        picture = [polygon([*curve(end), lower(end)], theme.text, 0.12, role="between")] if end else []
        if self.floor:
            picture.append(stroke((lower(0), lower(span * self.floor)), band_colour(stage), 4, role="floor bound"))
            x, y = lower(span * (0.5 if self.box.width > 700 else 0.72))
            name = formula(least, (x + 20, y + 50), band_colour(stage), 44)
            if self._area.bottom - y < 70:
                name = formula(least, along(lower(span), -pi / 2, 22), band_colour(stage), 44, RIGHT)
            picture += faded(name, ramp(self.floor, 0.6, 1))
        if self.ceiling:
            picture.append(stroke(curve(span * self.ceiling), theme.line, 4, role="ceiling bound"))
            x, y = upper(span * 0.5)
            picture += faded(formula(most, (x + 10, y - 26), theme.line, 44, RIGHT), ramp(self.ceiling, 0.6, 1))
        return picture + self._limit(stage, lower(self._crossing))

    def _limit(self, stage: Stage, at: XY) -> Picture:
        if not self.crossed:
            return []
        colour, foot = stage.theme.text, (at[0], self._area.bottom)
        limit = stage.words.number(Decimal(stated_limit(self.bound)))
        names = [write(limit, (foot[0], foot[1] + 40), colour, 44, "math", CENTRE, role="limit")]
        past = self._area._replace(left=at[0], right=between(at, self._area.at(1, 0), self.beyond)[0])
        never = centred(stage.words("bound.never"), past.at(0.5, 0.7), colour, 32)
        names += faded(
            [rectangle(past, stage.theme.negative, 0.2), *faded([never], ramp(self.beyond, 0.8))], self.beyond
        )
        drop = dashed(at, between(at, foot, ramp(self.crossed, 0, 0.7)), colour, 2.5)
        names += self._own_run(stage, foot)
        return [drop, disc(at, 9, colour, role="crossing"), *faded(names, ramp(self.crossed, 0.6, 1))]

    def _own_run(self, stage: Stage, foot: XY) -> Picture:
        """Drops a line from the run's last update to its count, where there is room."""
        count, colour = len(self.bound.steps), stage.theme.line
        x, y = self._at(count, self.bound.reach[-1])
        text = stage.words.number(Decimal(count))
        if not self._has_room_for_run:
            return []
        name = write(stage.words("bound.run_label"), (x + 12, foot[1] - 14), colour, 30)
        number = write(text, (x, foot[1] + 40), colour, 44, "math", CENTRE, role="run count")
        return [dashed((x, y), (x, foot[1]), colour, 2.5), name, number]

    @property
    def _has_room_for_run(self) -> bool:
        return self._at(self._crossing - len(self.bound.steps), 0)[0] - self._area.left > 200
