"""Objects are measured, or rows are read, and each becomes a point."""

import numpy as np

from perceptron.drawing.insects import insect
from perceptron.drawing.scene import StoryScene
from perceptron.drawing.shapes import XY, Picture, between, faded, marker, smooth, stroke
from perceptron.drawing.stage import Stage
from perceptron.drawing.table_card import TableCard
from perceptron.drawing.text import CENTRE, write
from perceptron.story.chapters.data import Examples
from perceptron.story.timeline import Move

_GROUPS = 8


class Data(StoryScene):
    chapters = ("data",)


def picture(stage: Stage, move: Move[Examples], progress: float) -> Picture:
    kind, examples, plane = move.kind, move.facts, stage.plane
    pair = examples.rows[:2]
    if kind in ("objects", "measure"):
        arrival, measured = (progress, 0.0) if kind == "objects" else (1, smooth(progress))
        return [shape for index in pair for shape in _specimen(stage, index, arrival, measured)]
    ground = [*plane.empty, *stage.surround(marks=False)]
    if kind == "table":
        return [*(ground if stage.cards else []), *_table(stage, examples, progress * len(examples.rows))]
    listed = 2 + (len(examples.rows) - 2) * (progress if kind == "all" else 0) if examples.insects else 99
    table = (
        _table(stage, examples, listed, lit={"place": (0, 1), "first": (0,), "second": (1,)}.get(kind, ()))
        if stage.cards
        else []
    )
    if kind == "place":
        setting = faded([*ground, *table], smooth(progress, 0.35, 0.8)) if examples.insects else [*ground, *table]
        return [*setting, *(shape for place in (0, 1) for shape in _flight(stage, examples, place, smooth(progress)))]
    first = plane.points.some_markers(np.array(pair))
    if kind in ("first", "second"):
        return [*ground, *table, *first, *stage.pointed_out(pair[kind == "second"])]
    if progress >= 1:
        return [*ground, *table, *plane.points.markers]
    groups = stage.part(_groups, examples)
    arrived = [faded(group, smooth(progress * len(groups), order, order + 1)) for order, group in enumerate(groups)]
    return [*ground, *table, *first, *(shape for group in arrived for shape in group)]


def _groups(stage: Stage, examples: Examples) -> list[Picture]:
    points = stage.plane.points
    groups = [np.array([index]) for index in examples.rows[2:]] if examples.insects else points.in_groups(_GROUPS)
    return [points.some_markers(group) for group in groups]


def _card(stage: Stage, examples: Examples) -> TableCard:
    return TableCard(stage, stage.aside, min(len(stage.trace.dataset.points), len(examples.rows) + 1))


def _table(stage: Stage, examples: Examples, listed: float, lit: tuple[int, ...] = ()) -> Picture:
    """`listed` rows have come in. Those that are being followed onto the plane are `lit`."""
    card, data = stage.part(_card, examples), stage.trace.dataset
    rows = examples.rows[: card.room - (card.room < len(data.points))]
    picture = list(card.frame)
    for row, index in enumerate(rows):
        colour = stage.theme.update if row in lit else None
        picture += faded(card.row(row, data.points[index], data.labels[index], colour), smooth(listed, row, row + 1))
    if (more := len(data.points) - len(rows)) and listed >= len(rows):
        picture += card.remark(len(rows), stage.words("label.more", count=more))
    return picture


def _stand(stage: Stage, index: int) -> tuple[XY, XY]:
    """Where an insect stands to be measured, and its size there. Both are drawn to one scale."""
    content = stage.layout.content
    cell = content.inset(max(0, content.width / 2 - 560), 0).grid(2, 1, 0)[stage.trace.dataset.labels[index] > 0]
    unit = min((cell.height - 190) / 54, (cell.width - 90) / 40)
    across, down = (float(value) * unit for value in stage.trace.dataset.points[index])
    return (cell.centre[0] - 22, cell.centre[1]), (across, down)


def _specimen(stage: Stage, index: int, arrival: float, measured: float) -> Picture:
    theme, label = stage.theme, stage.trace.dataset.labels[index]
    (x, y), (across, down) = _stand(stage, index)
    body = insect(label, (x, y + 70 * (1 - smooth(arrival))), (across, down), 3 * smooth(arrival), theme)
    tallest = _stand(stage, 0)[1][1]
    name = write(
        stage.brief.classes[label > 0], (x, y - 0.56 * tallest - 22), theme.of_class(label), 42, "name", CENTRE
    )
    picture = faded([*body, name], smooth(arrival, 0, 0.4))
    if not measured:
        return picture
    below, beside = y + down / 2 + 24, x + across * 0.66 + 22
    picture += _ruler(stage, (x - across / 2, below), (x + across / 2, below), (0, 10), measured)
    picture += _ruler(stage, (beside, y + down / 2), (beside, y - down / 2), (10, 0), measured)
    values = zip(stage.brief.features, stage.trace.dataset.points[index], strict=True)
    wide, long = (f"{feature} {stage.words.number(value)}" for feature, value in values)
    numbers = [
        write(wide, (x, below + 46), theme.update, 36, "name", CENTRE),
        write(long, (beside + 40, y), theme.update, 36, "name", CENTRE, upright=True),
    ]
    return picture + faded(numbers, smooth(measured, 0.5, 1))


def _ruler(stage: Stage, start: XY, end: XY, tick: XY, share: float) -> Picture:
    end = between(start, end, share)
    ticks = [((x - tick[0], y - tick[1]), (x + tick[0], y + tick[1])) for x, y in (start, end)]
    return [stroke(ends, stage.theme.update, 3) for ends in ((start, end), *ticks)]


def _flight(stage: Stage, examples: Examples, place: int, share: float) -> Picture:
    index, points = examples.rows[place], stage.plane.points
    label, goal = stage.trace.dataset.labels[index], points.at(index)
    if examples.insects:
        start, size = _stand(stage, index)
        shrink = (56 / size[1]) ** share
        return insect(label, between(start, goal, share), (size[0] * shrink, size[1] * shrink), 0, stage.theme)
    start = stage.part(_card, examples).marker_at(place)
    radius = 10 + (max(points.radius, 7) - 10) * share
    return [marker(between(start, goal, share), radius, label, stage.theme.of_class(label))]
