"""The film's plane, neuron and error chart as Manim mobjects, for scenes of your own."""

from dataclasses import replace
from decimal import Decimal
from typing import TypedDict, Unpack

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import Array, Picture, rounded
from perceptron.drawing.text import RIGHT, write
from perceptron.files import PathLike
from perceptron.manim_bridge.figure import Figure
from perceptron.manim_bridge.piece import Pieces
from perceptron.messages import require_whole
from perceptron.stage.parts import neuron
from perceptron.stage.parts.boundary import Boundary, Sides
from perceptron.stage.parts.chart import Chart
from perceptron.stage.parts.floor import Axes, Floor, Grid
from perceptron.stage.parts.points import Marks, Points
from perceptron.stage.parts.sight import FEW
from perceptron.stage.state import Place, State
from perceptron.trace.model import Trace

__all__ = ["ErrorChart", "Neuron", "Plane"]

_NEURON_BOX, _CHART_BOX = Box(0, 0, 340, 340), Box(0, 0, 560, 340)
# In a film these two sit in a corner. Alone they are about as tall as the plane.
_ENLARGED = 2.2
_CHART_ROLES = ("q", "curve", "drops", "dot")


class LookOptions(TypedDict, total=False):
    """As in `perceptron.render`."""

    theme: PathLike
    lang: str
    notation: str
    view: str | tuple[tuple[float, float], tuple[float, float]]


class Plane(Figure):
    """The points and the line. Its parts are `sides`, `grid`, `axes`, `line`, `markers` and `marks`.

    `markers[i]` is the data's point i, and `marks` are on the mistakes. `lifelike` draws the article's insects.
    """

    def __init__(self, trace: Trace, step: int = 0, *, lifelike: bool = False, **options: Unpack[LookOptions]) -> None:
        super().__init__(trace, **options)
        self._points = Points(lifelike=lifelike)
        stage, state = self.stage, self.state_at(0)
        count = stage.facts.count
        self.sides = self._changing_piece("sides", room=5)
        self.grid = self._fixed_piece(self._drawn(Grid(), state))
        self.axes = self._fixed_piece(self._drawn(Axes(), state))
        self.line = self._changing_piece("line", room=2)
        self.markers = Pieces(*(self._fixed_piece(*self._marker(index)) for index in range(count)))
        self.marks = self._changing_piece("marks", room=count if count <= FEW else 1)
        self._assemble(stage.home.frame, step, self.sides, self.grid, self.axes, self.line, self.markers, self.marks)

    def c2p(self, x: float | Decimal, y: float | Decimal) -> Array:
        """Where a point in the data's units is in the scene."""
        spot = self.stage.facts.view.spot((Decimal(str(x)), Decimal(str(y))))
        return self._in_scene(self.stage.home.at(spot))

    def state_at(self, step: int) -> State:
        return replace(super().state_at(step), parts=(Sides(), self._points))

    def _marker(self, index: int) -> tuple[Picture, tuple[float, float]]:
        stage = self.stage
        at = stage.home.at(stage.spot_of(index))
        if stage.home.frame.depth_of(at) < -1e-6:
            return [], stage.home.frame.nearest(at)
        return self._points.alone(stage, stage.home, index), at

    def _pictures(self, state: State) -> dict[str, Picture]:
        # The line comes before its glow, so that `line.get_start()` is about the line.
        line = sorted(self._drawn(Boundary(), state), key=lambda shape: shape.role != "line")
        sides = self._drawn(Floor(), state) + self._drawn(Sides(), state)
        return {"sides": sides, "line": line, "marks": self._drawn(Marks(), state)}


class Neuron(Figure):
    """The weights as dials. Its parts are `body`, and for each weight `wires[i]`, `dials[i]` and `values[i]`."""

    def __init__(self, trace: Trace, step: int = 0, **options: Unpack[LookOptions]) -> None:
        super().__init__(trace, **options)
        self._part = part = neuron.Neuron(box=_NEURON_BOX)
        stage, weights = self.stage, range(3 if trace.has_bias else 2)
        self.wires = Pieces(*(self._fixed_piece(part.wires(stage, index)) for index in weights))
        self.dials = Pieces(*(self._changing_piece(f"dial {index}", room=6) for index in weights))
        self.values = Pieces(*(self._changing_piece(f"value {index}", room=1) for index in weights))
        self.body = self._fixed_piece(self._in_font(part.body(stage)))
        self._assemble(_NEURON_BOX, step, self.wires, self.dials, self.values, self.body)
        self.scale(_ENLARGED)

    def _pictures(self, state: State) -> dict[str, Picture]:
        stage, pictures = self.stage, {}
        for index in range(len(self.dials)):
            pictures[f"dial {index}"] = self._part.dial(stage, state, index)
            pictures[f"value {index}"] = self._in_font(self._part.value(stage, state, index))
        return pictures


class ErrorChart(Figure):
    """Q against the steps, as far as the step that it shows. Its parts are `card`, `q`, `curve`, `drops` and `dot`.

    `drops` are the flips. Its axis ends at the step `horizon`, by default the run's last.
    """

    def __init__(
        self, trace: Trace, step: int = 0, *, horizon: int | None = None, **options: Unpack[LookOptions]
    ) -> None:
        super().__init__(trace, **options)
        if horizon is not None:
            self._last_step = require_whole("horizon", horizon, 1, len(trace.steps))
        self._part = Chart(box=_CHART_BOX.cut_top(_CHART_BOX.height - 30)[0], horizon=self._last_step, card=False)
        self.card = self._changing_piece("", room=15)
        self.q, self.curve, self.drops, self.dot = (self._changing_piece(role, room=1) for role in _CHART_ROLES)
        self._assemble(_CHART_BOX, step, self.card, self.q, self.curve, self.drops, self.dot)
        self.scale(_ENLARGED)

    def c2p(self, step: float, q: float) -> Array:
        """Where this Q at this step is in the scene."""
        return self._in_scene(self._part.graph(self.stage, Place(0)).at(step, q))

    def _card(self) -> Picture:
        """It names the ends of the axis, which a film leaves to the strip of steps under the chart."""
        stage = self.stage
        axes, colour = self._part.graph(stage, Place(0)).box, stage.theme.muted
        first = write(stage.words("label.step_only", step=0), (axes.left, axes.bottom + 36), colour)
        last = write(stage.words.format_field(self._last_step, ""), (axes.right, axes.bottom + 36), colour, align=RIGHT)
        return self._in_font([rounded(_CHART_BOX, stage.theme.card), first, last])

    def _pictures(self, state: State) -> dict[str, Picture]:
        pictures = {role: Picture() for role in ("", *_CHART_ROLES)}
        for shape in self._card() + self._drawn(self._part, state):
            pictures.get(shape.role, pictures[""]).append(shape)
        return pictures
