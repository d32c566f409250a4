"""Several moments of a run on one sheet, numbered and captioned."""

from dataclasses import dataclass
from math import ceil
from typing import Literal, NamedTuple

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import Picture, as_role, dashed, disc
from perceptron.drawing.text import CENTRE, LEFT, RIGHT, centred, fitting, paragraph, width, write
from perceptron.stage.parts.boundary import Boundary, Ghost, Sides
from perceptron.stage.parts.floor import Axes, Grid
from perceptron.stage.parts.points import Marks, Points, Ring
from perceptron.stage.parts.tally import Legend, place_names
from perceptron.stage.places import BESIDE_PLOT, UNDER_PLOT
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place, State, draw
from perceptron.story.figures import equals, short
from perceptron.story.words import Phrase
from perceptron.trace.neuron import Weights

MOST_PANELS = 8
_HEAD, _WEIGHTS, _CAPTION = 56, 48, 146


class Panel(NamedTuple):
    """`q_before` is what the step or the flip started from. `ghost` is the weights whose line is dashed."""

    place: Place
    weights: Weights
    said: tuple[Phrase, ...]
    kind: Literal["state", "flip", "result"] = "state"
    q_before: int | None = None
    focus: int | None = None
    ghost: Weights | None = None


@dataclass(frozen=True, kw_only=True)
class Panels(Part):
    panels: tuple[Panel, ...]

    def draw(self, stage: Stage, state: State) -> Picture:
        words, theme = stage.words, stage.theme
        title, area = stage.layout.content.cut_top(76)
        legend, area = area.cut_top(50, 14)
        area, foot = area.cut_top(area.height - 52, 8)
        rows = 1 if len(self.panels) < 3 else 2
        shape = ceil(len(self.panels) / rows), rows
        columns, rows = shape if area.width > area.height else shape[::-1]
        key, right = self._key(stage, foot if area.width < 1900 else legend)
        reading = words("card.reading", formula=stage.facts.formula, name=stage.facts.classes[1])
        heading = stage.title or words("chapter.storyboard")
        picture = [
            write(heading, (title.left, title.bottom - 18), theme.text, 56, "bold", room=title.width, role="title")
        ]
        if area.width < 1900:
            picture += Legend(box=legend).draw(stage, state)
        else:
            picture += Legend(box=legend._replace(right=right)).draw(stage, state)
            picture += paragraph(reading, foot, theme.muted, 30)
        for number, (panel, cell) in enumerate(zip(self.panels, area.grid(columns, rows, 40), strict=False), 1):
            picture += _panel(stage, number, panel, cell)
        return picture + key

    def _key(self, stage: Stage, box: Box) -> tuple[Picture, float]:
        """On paper nothing moves, so the ring and the ghost are named. Also gives where the key begins."""
        theme, (x, y), picture = stage.theme, box.at(1, 0.5), Picture()
        if any(panel.ghost for panel in self.panels):
            text = stage.words("card.ghost")
            picture.append(write(text, (x, y + 9), theme.muted, align=RIGHT))
            x -= width(text) + 68
            picture.append(dashed((x, y), (x + 56, y), theme.line, 3))
            x -= 30
        if any(panel.focus is not None for panel in self.panels):
            text = stage.words("card.ring")
            picture.append(write(text, (x, y + 9), theme.muted, align=RIGHT))
            x -= width(text) + 40
            picture.append(disc((x + 14, y), 13, theme.text, width=3))
        return picture, x - 30


def _panel(stage: Stage, number: int, panel: Panel, cell: Box) -> Picture:
    head, body = cell.cut_top(_HEAD, 6)
    caption = " ".join(phrase.text for phrase in panel.said)
    is_wide = cell.width > 680
    body, foot = body.cut_top(body.height - (_CAPTION - 40 * is_wide) * bool(caption))
    if is_wide and body.width > 1.3 * body.height:
        body, figures = body.cut_left(body.width - 190, 16)
    else:
        body, figures = body.cut_top(body.height - _WEIGHTS)
    plot = Box(body.left + BESIDE_PLOT, body.top, body.right, body.bottom - UNDER_PLOT)
    parts: list[Part] = [Sides(), Grid(), Axes(), Boundary(arrow=1, raised=True), Points(), Marks(), Ring()]
    parts += [Ghost(weights=panel.ghost)] if panel.ghost else []
    state = State(stage.overhead(plot), panel.weights, panel.place, panel.focus, parts=tuple(parts))
    return [
        *_head(stage, number, panel, head),
        *draw(stage, state),
        *_weights(stage, panel.weights, figures),
        *as_role("panel caption", paragraph(caption, foot, stage.theme.text, 32)),
    ]


def _head(stage: Stage, number: int, panel: Panel, box: Box) -> Picture:
    theme, q = stage.theme, stage.facts.q(panel.weights)
    colour = theme.flip if panel.kind == "flip" else theme.text
    count = f"Q = {q}" if panel.q_before in (None, q) else f"Q: {panel.q_before} → {q}"
    room = box.width - 78 - width(count, 38, "math")
    names = place_names(stage, panel.place)
    if not stage.trace.is_cyclic:
        names = names[-1:]
    if panel.kind != "state":
        names = [f"{name}: {stage.words(f'card.{panel.kind}')}" for name in names] + names
    badge, y = (box.left + 22, box.centre[1]), box.centre[1] + 11
    return [
        disc(badge, 22, colour),
        centred(str(number), badge, theme.background, 32, "bold"),
        write(fitting(names, room, "bold"), (box.left + 58, y), colour, 36, "bold", room=room, role="step"),
        write(count, (box.right, y), colour, 38, "math", RIGHT, role="q"),
    ]


def _weights(stage: Stage, weights: Weights, box: Box) -> Picture:
    """In a row, or in a column if the box is tall, with as many digits as fit."""
    used, is_column = weights[: 2 + stage.trace.has_bias], box.height > _WEIGHTS + 1
    cells = box.cut_top(56 * len(used))[0].grid(1, len(used), 0) if is_column else box.grid(len(used), 1, 8)
    picture = Picture()
    for index, (weight, cell) in enumerate(zip(used, cells, strict=True)):
        name, roundings = stage.words.weights[index], [short(weight, digits) for digits in (4, 3, 2, 1)]
        text = fitting([f"{name} {equals(near, weight)} {stage.words.number(near)}" for near in roundings], cell.width)
        align, colour = LEFT if is_column else CENTRE, stage.theme.of_input(index)
        picture.append(write(text, cell.at(align, 0.75), colour, 32, "math", align, cell.width, role=f"weight {index}"))
    return picture
