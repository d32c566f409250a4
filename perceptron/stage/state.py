"""All that is on screen at one moment. Every number and the line are drawn from the same weights."""

from dataclasses import dataclass, replace
from decimal import Decimal
from math import cos, pi
from typing import ClassVar, Literal, NamedTuple, TypeVar

from perceptron.data.numbers import EXACT, ONE, ZERO
from perceptron.drawing.shapes import Picture, faded
from perceptron.drawing.text import in_font
from perceptron.stage.camera import Camera
from perceptron.stage.stage import Stage
from perceptron.trace.neuron import Weights, negated

# The layers of a picture, from the bottom up.
GROUND, GRID, LINES, POINTS, MARKS, PANELS, WORDS = range(7)


class Place(NamedTuple):
    """Where in the run the picture is. Step 0 is the start.

    `sampled`: the weights are still those from before this step. `updated`: a flip is still to come. `done`: none is.
    """

    step: int
    phase: Literal["sampled", "updated", "done"] = "done"


@dataclass(frozen=True, kw_only=True)
class Part:
    """A named thing on screen. `tag` tells apart several of one kind."""

    layer: ClassVar[int] = PANELS
    opacity: float = 1
    tag: str = ""

    def draw(self, stage: Stage, state: "State") -> Picture:
        """The part at full opacity."""
        raise NotImplementedError

    @property
    def name(self) -> tuple[type, str]:
        return type(self), self.tag


Kind = TypeVar("Kind", bound=Part)


@dataclass(frozen=True)
class State:
    """`weights` are in the units trained on. `place` is None when they are not the run's own.

    `flip` goes from 0 to 1 while they are negated, and `moving` is true while they turn from one state to another.
    `faint` hides a line that comes from zero weights or goes to them. `focus` is the point that is looked at.
    `relief` is the height on the page of a sum of 1.
    """

    camera: Camera
    weights: Weights = (ZERO, ZERO, ZERO)
    place: Place | None = None
    focus: int | None = None
    flip: float = 0
    moving: bool = False
    faint: float = 0
    relief: Decimal = ONE
    parts: tuple[Part, ...] = ()

    @property
    def facing(self) -> Weights:
        """The weights as the flat plane shows them: a flip takes effect half way, and is never a blend."""
        return negated(self.weights) if self.flip >= 0.5 else self.weights

    @property
    def rocked(self) -> Weights:
        """The weights as the sheet shows them: in a flip they shrink through zero, while the line stays."""
        if not self.flip:
            return self.weights
        share = Decimal(f"{cos(pi * self.flip):.4f}")
        a, b, c = (EXACT.multiply(weight, share) for weight in self.weights)
        return a, b, c

    @property
    def shown(self) -> Weights:
        """The weights that numbers are drawn from."""
        return self.rocked if self.camera.tilt else self.facing

    @property
    def is_passing(self) -> bool:
        """Is the line crossing several updates at once, by a way that the run did not take?"""
        return self.moving and self.place is not None and self.place.phase != "sampled"

    def find(self, kind: type[Kind], tag: str = "") -> Kind | None:
        for part in self.parts:
            if isinstance(part, kind) and part.tag == tag:
                return part
        return None

    def part(self, kind: type[Kind], tag: str = "") -> Kind:
        found = self.find(kind, tag)
        if found is None:
            raise LookupError(f"{kind.__name__} {tag!r} is not on the stage")
        return found

    def with_part(self, new: Part) -> "State":
        name = new.name
        for index, part in enumerate(self.parts):
            if part.name == name:
                return replace(self, parts=(*self.parts[:index], new, *self.parts[index + 1 :]))
        return replace(self, parts=(*self.parts, new))

    def without(self, old: Part) -> "State":
        return replace(self, parts=tuple(part for part in self.parts if part.name != old.name))


def draw(stage: Stage, state: State) -> Picture:
    picture: Picture = []
    for part in sorted(state.parts, key=lambda part: part.layer):
        if part.opacity > 0:
            picture += faded(part.draw(stage, state), part.opacity)
    return in_font(picture, stage.theme.font)
