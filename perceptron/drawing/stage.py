"""The parts that all chapters share, each made once and only if it is used."""

from collections.abc import Callable, Hashable
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar, cast

from perceptron.data.dataset import Point
from perceptron.data.numbers import canonical
from perceptron.drawing.axes import Axes, axes, legend
from perceptron.drawing.chart import Chart, Strip
from perceptron.drawing.layout import Box
from perceptron.drawing.order import Film
from perceptron.drawing.plane import Plane, Pose
from perceptron.drawing.shapes import Picture
from perceptron.drawing.sum_card import SumCard
from perceptron.drawing.text import LEFT, RIGHT, fitting, paragraph, width, write
from perceptron.drawing.typeset import Style
from perceptron.drawing.weights_card import WeightsCard
from perceptron.story.figures import equals, short
from perceptron.story.geometry import Line
from perceptron.story.timeline import Beat
from perceptron.trace.neuron import Weights

# Room at the header's right end.
_PLANE_STATUS, _KEY = 330, 680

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
        sways = (move.facts for beat in film.story.beats for move in beat.moves if move.kind == "sway")
        self._swayed = [sway.at(swing) for sway in sways for swing in (-1, 1)]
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

    @property
    def aside(self) -> Box:
        """Where one large card goes: beside the plane, or in its place."""
        return self.layout.panel.whole if self.layout.panel else self.layout.content

    @cached_property
    def cards(self) -> Cards | None:
        if not (panel := self.layout.panel):
            return None
        trace = self.trace
        sampled = [trace.moment(step).weights for step in (0, *trace.updates[:: 1 + len(trace.updates) // 5000])]
        weights = WeightsCard(self.brief, self.theme, panel.weights, [*sampled, self.brief.best, *self._swayed])
        return Cards(
            weights, SumCard(self.brief, self.theme, panel.sum), Chart(trace, self.words, self.theme, panel.chart)
        )

    @cached_property
    def strip(self) -> Strip | None:
        return Strip(self.trace, self.theme, self.layout.strip) if self.layout.strip else None

    @cached_property
    def _status_room(self) -> float:
        last = max(len(trace.steps) for trace in self.brief.traces)
        return max(width(self.words(f"label.{key}", step=last, steps=last), 32) for key in ("step", "best")) + 4

    def status(self, *choices: str) -> Picture:
        """A few words at the top right: the first wording that fits."""
        header = self.layout.header
        text = fitting(choices, room := self._status_room if self.layout.panel else _PLANE_STATUS - 10, "prose")
        return [write(text, (header.right, header.bottom - 20), self.theme.muted, 32, align=RIGHT, room=room)]

    def step_status(self, step: int, steps: int) -> Picture:
        keys = ("label.step", "label.step_only") if step else ("label.start",)
        return self.status(*(self.words(key, step=step, steps=steps) for key in keys))

    def headline(self, text: str, colour: str, style: Style = "math") -> Picture:
        """The one figure that matters, for the layout that has no cards."""
        header = self.layout.header
        room = header.width - _PLANE_STATUS
        return [write(fitting([text], room, style), (header.left, header.bottom - 18), colour, 54, style, room=room)]

    def big_q(self, q: int, colour: str | None = None) -> Picture:
        return self.headline(f"Q = {q}", colour or self.theme.text)

    def about(self, value: Decimal) -> str:
        """`= value`, or `≈` and a shorter number."""
        return f"{equals(shown := canonical(short(value)), value)} {self.words.number(shown)}"

    def pointed_out(self, which: int | Point, line: Line | None = None) -> Picture:
        """A ring on a point, with guides to the axes and its two numbers."""
        point = self.trace.dataset.points[which] if isinstance(which, int) else which
        at, shown = self.plane.at(self.brief.view.spot(point)), (short(point[0]), short(point[1]))
        numbers = ("" if shown == point else "≈ ") + self.words.pair(shown)
        return [*self.plane.ring(at, guides=True), *self.plane.tag(numbers, [at], self.theme.update, line, gap=42)]

    def titles(self, beat: Beat) -> Picture:
        """The title and the caption."""
        layout, theme = self.layout, self.theme
        title = self._title or self.words(f"chapter.{beat.chapter}")
        if beat.chapter == "storyboard":
            return paragraph(
                title, layout.header._replace(right=layout.header.right - _KEY), theme.text, 46, "bold", LEFT
            )
        if layout.panel:
            picture = paragraph(
                title,
                layout.header._replace(right=layout.header.right - self._status_room - 20),
                theme.text,
                46,
                "bold",
                LEFT,
            )
        else:
            picture = (
                paragraph(title, layout.header.cut_top(68)[0], theme.text, 40, "bold", LEFT) if self._title else []
            )
        return picture + (paragraph(beat.caption, layout.caption, theme.text, 38) if layout.caption else [])
