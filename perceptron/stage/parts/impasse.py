"""Why a run cannot finish: the spot that both classes claim, and the loop that its weights go round."""

from dataclasses import dataclass
from math import cos, pi, sin, tau

from perceptron.data.numbers import canonical
from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Curves, Picture, Shape, along, arc, arrowhead, disc, faded, ramp
from perceptron.drawing.text import CENTRE, width, write
from perceptron.stage.stage import Stage
from perceptron.stage.state import MARKS, Part, State
from perceptron.story.figures import short
from perceptron.story.geometry import Spot
from perceptron.trace.neuron import Weights

# So many states, of three numbers each, can all be written out.
NAMED = 4
_MOST_BEADS = 40


@dataclass(frozen=True, kw_only=True)
class Shared(Part):
    """A ring in the colours of both classes, which closes in on a spot as `closed` goes to 1."""

    layer = MARKS
    spot: Spot
    closed: float = 1

    def draw(self, stage: Stage, state: State) -> Picture:
        at, radius, theme = state.camera.at(self.spot), 30 + 130 * (1 - self.closed), stage.theme
        halves = [
            Shape(Curves(arc(at, radius, start + 2 * pi * self.closed, pi)), colour, width=7)
            for start, colour in ((pi / 2, theme.negative), (-pi / 2, theme.positive))
        ]
        return faded([*halves, disc(at, 6, theme.text, role="shared")], ramp(self.closed, 0, 0.4))


@dataclass(frozen=True, kw_only=True)
class Loop(Part):
    """The weights after each of these steps, on a ring. The marker has passed `gone` of them, lap after lap."""

    box: Box
    steps: tuple[int, ...]
    gone: float = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        theme, count = stage.theme, len(self.steps)
        size, centre = min(40, max(28, self.box.width / 15)), self.box.centre
        texts = [
            _written(stage, stage.trace.state(step).weights) for step in self.steps[: count if count <= NAMED else 1]
        ]
        beside = max((width(text, size, "math") + 26 for text in texts[1:]), default=0)
        radius = max(40, min(self.box.height / 2 - 1.7 * size, self.box.width / 2 - max(beside, 30)))
        picture = [disc(centre, radius, theme.track, width=3)]
        if self.gone:
            picture.append(
                Shape(Curves(arc(centre, radius, -pi / 2, tau * min(1, self.gone / count))), theme.line, width=4)
            )
        for order in range(min(count, int(self.gone) + 1) if count <= _MOST_BEADS else 1):
            angle = tau * order / count - pi / 2
            picture.append(disc(along(centre, angle, radius), 8 if count < 16 else 5, theme.text))
            if order < len(texts):
                picture.append(_beside(texts[order], centre, angle, radius, size, theme.text))
        if count > NAMED:
            at = centre[0], self.box.centre[1] + radius + 1.5 * size
            passed = stage.trace.state(self.steps[int(self.gone) % count]).weights
            picture.append(write(_written(stage, passed), at, theme.line, size, "math", CENTRE, self.box.width))
        angle = tau * self.gone / count - pi / 2
        here = along(centre, angle, radius)
        heading = write(
            f"({', '.join(stage.words.weights)})", (centre[0], centre[1] + 9), theme.muted, 32, "math", CENTRE
        )
        picture += [heading] * (2 * radius > width(heading.text, 32, "math") + 30)
        return [*picture, arrowhead(along(here, angle + pi / 2, 20), angle + pi / 2, 34, theme.line)]


def _beside(text: str, centre: XY, angle: float, radius: float, size: float, colour: str) -> Shape:
    x, y = along(centre, angle, radius + 22)
    align = min(1, max(0, 0.5 - cos(angle)))
    return write(text, (x, y + size * (0.3 + 0.4 * sin(angle))), colour, size, "math", align, role="cycle")


def _written(stage: Stage, weights: Weights) -> str:
    first, second, third = (stage.words.about(canonical(short(weight, 3)), weight) for weight in weights)
    return stage.words("lift.weights_label", first=first, second=second, third=third)
