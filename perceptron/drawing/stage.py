"""The parts that all chapters share, each made once and only if it is used."""

from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar, cast

from perceptron.drawing.axes import Axes, axes, legend
from perceptron.drawing.chart import Chart, Strip
from perceptron.drawing.layout import Box
from perceptron.drawing.order import Film
from perceptron.drawing.plane import Plane, Pose
from perceptron.drawing.shapes import Picture
from perceptron.drawing.sum_card import SumCard
from perceptron.drawing.text import LEFT, RIGHT, paragraph, write
from perceptron.drawing.weights_card import WeightsCard
from perceptron.story.timeline import Beat
from perceptron.trace.neuron import Weights

_STATUS = 330

Part = TypeVar("Part")


class Cards(NamedTuple):
    weights: WeightsCard
    sum: SumCard
    chart: Chart


class Stage:
    def __init__(self, film: Film) -> None:
        self.brief, self.theme, self.layout = film.brief, film.theme, film.layout
        self.trace, self.words = film.brief.trace, film.brief.words
        self._title = film.title
        self.pose = lru_cache(maxsize=32)(self._pose)
        self._parts: dict[Hashable, Any] = {}

    def part(self, make: Callable[..., Part], *arguments: Hashable) -> Part:
        """`make(stage, *arguments)`, made once for the film: for what a chapter would otherwise redo on each frame."""
        if (key := (make, *arguments)) not in self._parts:
            self._parts[key] = make(self, *arguments)
        return cast(Part, self._parts[key])

    def _pose(self, weights: Weights, run: int = 0) -> Pose:
        """The line of weights in the units trained on, with its exact mistakes."""
        trace = self.brief.traces[run]
        return Pose(self.brief.view.line(trace.in_data_units(weights)), trace.judge.mistakes(weights))

    def plane_in(self, plot: Axes) -> Plane:
        return Plane(self.brief, self.theme, plot, self.layout.pixel)

    @cached_property
    def _legend(self) -> tuple[Picture, Picture, Box]:
        return legend(self.brief, self.theme, self.layout.plane)

    @cached_property
    def plane(self) -> Plane:
        return self.plane_in(axes(self.brief, self.theme, self._legend[2]))

    def surround(self, *, marks: bool = True) -> Picture:
        """The plane's legend, ticks and names. `marks` explains the cross on a wrong point."""
        return [*self._legend[0], *(self._legend[1] if marks else []), *self.plane.axes.labels]

    @cached_property
    def cards(self) -> Cards | None:
        if not (panel := self.layout.panel):
            return None
        trace = self.trace
        sampled = [trace.moment(step).weights for step in (0, *trace.updates[:: 1 + len(trace.updates) // 5000])]
        weights = WeightsCard(self.brief, self.theme, panel.weights, [*sampled, self.brief.best])
        return Cards(
            weights, SumCard(self.brief, self.theme, panel.sum), Chart(trace, self.words, self.theme, panel.chart)
        )

    @cached_property
    def strip(self) -> Strip | None:
        return Strip(self.trace, self.theme, self.layout.strip) if self.layout.strip else None

    def status(self, text: str) -> Picture:
        """A few words at the top right."""
        header = self.layout.header
        return [write(text, (header.right, header.bottom - 20), self.theme.muted, 32, align=RIGHT, room=_STATUS)]

    def step_status(self, step: int, steps: int) -> Picture:
        return self.status(self.words("label.step", step=step, steps=steps) if step else self.words("label.start"))

    def big_q(self, q: int, colour: str | None = None) -> Picture:
        """Q in the header, for the layout that has no cards."""
        header = self.layout.header
        return [
            write(
                f"Q = {q}",
                (header.left, header.bottom - 18),
                colour or self.theme.text,
                54,
                "math",
                room=header.width - _STATUS,
            )
        ]

    def titles(self, beat: Beat) -> Picture:
        """The title and the caption."""
        layout, theme = self.layout, self.theme
        title = self._title or self.words(f"chapter.{beat.chapter}")
        if layout.panel or beat.chapter == "storyboard":
            picture = paragraph(
                title, layout.header._replace(right=layout.header.right - _STATUS - 16), theme.text, 46, "bold", LEFT
            )
        else:
            picture = (
                paragraph(title, layout.header.cut_top(68)[0], theme.text, 40, "bold", LEFT) if self._title else []
            )
        return picture + (paragraph(beat.caption, layout.caption, theme.text, 38) if layout.caption else [])
