"""What stays the same for a whole film: its facts, colours and page."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

import numpy as np

from perceptron.data.numbers import ONE, ROUGH, ZERO
from perceptron.drawing.layout import Box, Layout
from perceptron.drawing.theme import Theme
from perceptron.stage.camera import Camera
from perceptron.stage.places import UNDER_PLOT, Places, places_in
from perceptron.story.facts import Facts
from perceptron.story.geometry import Line, Spot, height
from perceptron.story.words import Words
from perceptron.trace.model import Trace
from perceptron.trace.neuron import Weights

WHOLE_VIEW = Box(-1, -1, 1, 1)
TILT, SPIN = 66, 14
# With equal axes, a plot that is wider than this is mostly empty.
_EQUAL_SHAPE = 1.22


@dataclass(frozen=True, eq=False)
class Stage:
    """`cuts` turns fades and camera moves into cuts, because they change every pixel of a GIF.

    A `deck` waits to be read, so it may hold more than a film's frame.
    """

    facts: Facts
    theme: Theme
    layout: Layout
    title: str | None = None
    cuts: bool = False
    deck: bool = False

    @property
    def trace(self) -> Trace:
        return self.facts.trace

    @property
    def words(self) -> Words:
        return self.facts.words

    @cached_property
    def places(self) -> Places:
        return places_in(self.layout)

    @cached_property
    def home(self) -> Camera:
        """A lesson's usual camera."""
        plot = self.places.plot
        return self.overhead(self.squarish(plot) if self.facts.view.equal else plot)

    def squarish(self, plot: Box) -> Box:
        if self.layout.name != "wide":
            return plot
        return plot.inset(max(0, plot.width - _EQUAL_SHAPE * plot.height) / 2, 0)

    @cached_property
    def centred(self) -> Camera:
        """With nothing beside it, the floor stands in the middle."""
        plot, content = self.places.plot, self.layout.content
        if self.layout.name == "wide":
            width = plot.height * _EQUAL_SHAPE if self.facts.view.equal else plot.width + 120
            return self.overhead(Box.around((content.centre[0], plot.centre[1]), width, plot.height))
        if self.layout.name == "plane":
            return self.home
        return self.overhead(plot._replace(top=content.top + UNDER_PLOT))

    def overhead(self, frame: Box, reach: Box | None = None, *, equal: bool | None = None) -> Camera:
        """A camera that shows the spots in `reach`, by default the whole view. With equal axes it shows more."""
        view, may_shift = self.facts.view, reach is None and frame != self.places.small_plot
        reach = reach or WHOLE_VIEW
        # The points stay nearly clear of where a phone puts its controls, though the floor goes on under them.
        is_whole = view.fixed or frame == self.places.small_plot
        clear = frame if is_whole else frame._replace(bottom=min(frame.bottom, self.layout.lowest_words + 130))
        across, up = clear.width / reach.width, clear.height / reach.height
        if view.equal if equal is None else equal:
            ratio = float(ROUGH.divide(view.x.half, view.y.half))
            across, up = min(across, up * ratio), min(across / ratio, up)
        u, v = reach.centre
        origin = view.x.place(ZERO)
        if may_shift and origin < self._leftmost:
            # A little off centre is better than much room for values below 0, which no point has.
            span = frame.width / across
            u += min(max(0, min(reach.left, origin - 0.12) + span / 2 - u), 0.09 * span)
        return Camera(frame, (u, v - (frame.centre[1] - clear.centre[1]) / up), (across, up))

    @cached_property
    def tilted(self) -> Camera:
        """The camera that shows heights. It frames the points, since a sheet over the whole view would dwarf them."""
        plot, spots = self.places.plot, self.facts.view.spots
        low, high = np.clip(spots.min(axis=0), -1, 0.9), np.clip(spots.max(axis=0), -0.9, 1)
        size = np.maximum(high - low, 0.5) * float(np.interp(len(spots), (4, 10, 100), (1.6, 1.3, 1.08)))
        across = min(plot.width * 0.88, plot.height * 1.5)
        depth = 1.5 if self.layout.name == "tall" else 0.74
        x, y = plot.centre
        frame = Box.around((x - 34, min(y + 70, self.layout.lowest_words - 210)), across, across * depth)
        u, v = ((low + high) / 2).tolist()
        return Camera(frame, (u, v), (frame.width / float(size[0]), frame.height / float(size[1])), TILT, SPIN)

    @cached_property
    def _leftmost(self) -> float:
        return float(self.facts.view.spots[:, 0].min())

    def relief_for(self, *states: Weights, camera: Camera | None = None) -> Decimal:
        """Page units of height to a unit of the sum, so that the sheets of all these weights fit the picture."""
        camera, plot = camera or self.tilted, self.places.plot
        reliefs = []
        for weights in filter(any, states):
            size = max(term.copy_abs() for term in self.facts.terms(weights)) or ONE
            line = self.heights(weights, ROUGH.divide(ONE, size))
            for corner in camera.window:
                rise, y = height(line, corner), camera.at(corner)[1]
                room = y - plot.top - 16 if rise > 0 else plot.bottom + 56 - y
                # Perspective makes a height near the eye look taller.
                tallest = min(max(room, 40) * 0.95, 0.5 * min(plot.height, plot.width))
                reliefs.append(ROUGH.divide(Decimal(tallest / max(abs(rise), 1e-9)), size))
        return min(reliefs, default=ONE)

    def heights(self, weights: Weights, relief: Decimal) -> Line:
        """The sheet's height over each spot, in page units."""
        a, b, c = (float(ROUGH.multiply(term, relief)) for term in self.facts.terms(weights))
        return a, b, c

    def spot_of(self, index: int) -> Spot:
        u, v = self.facts.view.spots[index].tolist()
        return u, v

    def for_run(self, index: int) -> "Stage":
        """The same stage, with another of the compared runs as its trace."""
        return replace(self, facts=self.facts.for_run(index))
