"""The run's key moments on one sheet, numbered and captioned."""

from math import ceil

from perceptron.drawing.axes import axes, legend
from perceptron.drawing.layout import Box
from perceptron.drawing.replay import on_plane, sampled, shown
from perceptron.drawing.scene import StoryScene
from perceptron.drawing.shapes import Picture, dashed, disc
from perceptron.drawing.stage import Stage
from perceptron.drawing.text import CENTRE, RIGHT, centred, fitting, paragraph, width, write
from perceptron.story.chapters.storyboard import Panel
from perceptron.story.pacing import Moment
from perceptron.story.timeline import Move

_CAPTION = 136


class Storyboard(StoryScene):
    chapters = ("storyboard",)


def picture(stage: Stage, move: Move[tuple[Panel, ...]], progress: float) -> Picture:
    panels = move.facts
    classes, marks, area = legend(stage.brief, stage.theme, stage.layout.content)
    area, foot = area.cut_top(area.height - 44)
    reading = stage.words("label.reading", formula=stage.brief.formula, name=stage.brief.classes[1])
    short = 1 if len(panels) < 3 else 2
    columns, rows = (ceil(len(panels) / short), short)[:: 1 if area.width > area.height else -1]
    cells = zip(panels, area.inset(0, 8).grid(columns, rows, 48), strict=False)
    return [
        *classes,
        *marks,
        *_key(stage),
        *paragraph(reading, foot, stage.theme.muted, 30),
        *(one for order, (panel, cell) in enumerate(cells) for one in _panel(stage, order + 1, panel, cell)),
    ]


def _key(stage: Stage) -> Picture:
    """On paper nothing moves, so the ring and the ghost are named."""
    theme, (x, y), picture = stage.theme, stage.layout.header.at(1, 0.7), Picture()
    for name, mark in (("label.ghost", None), ("label.sampled", theme.update)):
        picture.append(write(text := stage.words(name), (x, y), theme.muted, align=RIGHT))
        x -= width(text) + 12
        picture.append(
            disc((x - 14, y - 9), 12, mark, width=3) if mark else dashed((x - 44, y - 9), (x, y - 9), theme.line, 2.5)
        )
        x -= 70
    return picture


def _panel(stage: Stage, number: int, panel: Panel, cell: Box) -> Picture:
    theme, words, at = stage.theme, stage.words, Moment(panel.step)
    state = shown(stage.trace, panel.kind, at, 1).state
    origins = {"count": stage.trace.state(max(0, panel.step - 1)).q, "flipped": stage.trace.moment(panel.step).q}
    origin = origins.get(panel.kind)
    head, body = cell.cut_top(52, 6)
    body, foot = body.cut_top(body.height - 46 - (_CAPTION if stage.layout.caption else 0))
    plane = stage.plane_in(axes(stage.brief, theme, body))
    name = words("label.step_only", step=panel.step) if panel.step else words("label.start")
    name += {"flipped": f": {words('label.flip')}", "result": f": {words('label.result')}"}.get(panel.kind, "")
    colour, q, badge = (
        theme.flip if panel.kind == "flipped" else theme.text,
        f"Q = {state.q}" if origin is None else f"Q: {origin} → {state.q}",
        (head.left + 22, head.centre[1]),
    )
    figures = [f"{symbol} {stage.about(weight)}" for symbol, weight in zip(words.weights, state.weights, strict=True)]
    caption = " ".join(phrase.text for phrase in panel.said)
    return [
        disc(badge, 22, colour),
        centred(str(number), badge, theme.background, 32, "bold"),
        write(
            name, (head.left + 58, head.bottom - 15), colour, 36, "bold", room=head.width - 74 - width(q, 38, "math")
        ),
        write(q, (head.right, head.bottom - 15), colour, 38, "math", RIGHT),
        *on_plane(stage, plane, panel.kind, at, 1),
        *sampled(stage, plane, panel.kind, at),
        *plane.axes.labels,
        write(
            fitting(["    ".join(figures)], foot.width),
            (foot.centre[0], foot.top + 36),
            theme.text,
            30,
            "math",
            CENTRE,
            foot.width,
        ),
        *(paragraph(caption, foot._replace(top=foot.top + 46), theme.text, 32) if stage.layout.caption else []),
    ]
