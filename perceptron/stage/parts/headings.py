"""One-line headings for a page of several plots: the title, and a run's Q and step."""

from dataclasses import dataclass

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import XY, Picture, faded
from perceptron.drawing.text import RIGHT, width, write
from perceptron.stage.parts.chart import while_counted
from perceptron.stage.parts.tally import Heading
from perceptron.stage.stage import Stage
from perceptron.stage.state import WORDS, Part, State


def under_title(stage: Stage) -> tuple[list[Part], Box]:
    """The author's title, if there is one, and the room that it leaves where words can be read."""
    layout = stage.layout
    content = layout.content._replace(bottom=min(layout.content.bottom, layout.lowest_words))
    if not stage.title:
        return [], content
    title, rest = content.cut_top(52)
    return [Heading(box=title)], rest


def q_of(stage: Stage, state: State, at: XY, size: float) -> Picture:
    """The Q of the line on screen. It is dim while the line is between two states."""
    colour = stage.theme.muted if state.moving else stage.theme.text
    digits = stage.words.format_field(stage.facts.q(state.facing), "")
    number = write(digits, (at[0] + width("Q = ", size, "math"), at[1]), colour, size, "math", role="q")
    return faded([write("Q =", at, colour, size, "math"), number], while_counted(state))


def step_name(stage: Stage, step: int) -> str:
    return stage.words("label.step_only", step=step) if step else stage.words("label.start")


def place_name(stage: Stage, step: int) -> str:
    """With its epoch, in a run that has them."""
    if epoch := step and stage.trace.epoch(step):
        return stage.words("label.epoch_step", epoch=epoch, step=step)
    return step_name(stage, step)


@dataclass(frozen=True, kw_only=True)
class Standing(Part):
    """Q on the left, and on the right the place in the run, if the picture has one."""

    layer = WORDS
    box: Box

    def draw(self, stage: Stage, state: State) -> Picture:
        baseline = self.box.centre[1] + 14
        picture = q_of(stage, state, (self.box.left, baseline), 50)
        if state.place:
            text = place_name(stage, state.place.step)
            picture.append(write(text, (self.box.right, baseline), stage.theme.muted, 32, align=RIGHT, role="step"))
        return picture
