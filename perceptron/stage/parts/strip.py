"""The strip of a run's steps, with its key."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.layout import Box
from perceptron.drawing.shapes import Lines, Picture, Shape, rectangle
from perceptron.drawing.text import width, write
from perceptron.stage.parts.chart import horizon_of, last_counted
from perceptron.stage.stage import Stage
from perceptron.stage.state import Part, Place, State

_TO_COME, _NO_CHANGE, _UPDATE, _FLIP = range(4)
_NAMES = "to_come", "no_change", "update", "flip"
_HEIGHTS = 6, 6, 16, 26
_LEAST_PITCH = 6


@dataclass(frozen=True, kw_only=True)
class Strip(Part):
    """A cell for each step, or for several in a long run. The key is under the cells, or beside them in a low box."""

    box: Box
    reached: int = 0

    def draw(self, stage: Stage, state: State) -> Picture:
        place = last_counted(state.place or Place(0))
        return _strip(self.box, stage, Place(self.reached) if self.reached > place.step else place)


@lru_cache(maxsize=4)
def _kinds(stage: Stage) -> NDArray[np.int_]:
    kinds = np.full(len(stage.trace.steps) + 1, _NO_CHANGE)
    kinds[stage.trace.updates] = _UPDATE
    kinds[stage.trace.flips] = _FLIP
    return kinds


def _colour(stage: Stage, kind: int) -> str:
    theme = stage.theme
    return (theme.track, theme.muted, theme.update, theme.flip)[kind]


@lru_cache(maxsize=4)
def _strip(box: Box, stage: Stage, place: Place) -> Picture:
    if not stage.trace.steps:
        return []
    keyed = [_NO_CHANGE, _UPDATE, *([_FLIP] if _FLIP in _kinds(stage)[1:] else [])]
    names = [stage.words(f"card.{_NAMES[kind]}") for kind in keyed]
    lengths = [width(name) + 44 for name in names]
    box = box.inset(20, 0)
    if box.height > 60:
        cells, key = box.cut_top(box.height / 2)
    else:
        cells, key = box.cut_left(box.width - sum(lengths), 22)
    picture, x, y = _cells(cells, stage, place), key.left, key.centre[1]
    for kind, name, length in zip(keyed, names, lengths, strict=True):
        picture.append(rectangle(Box.around((x + 6, y), 12, _HEIGHTS[kind]), _colour(stage, kind), role="strip key"))
        picture.append(write(name, (x + 21, y + 8), stage.theme.muted, role="strip key"))
        x += length
    return picture


def _cells(box: Box, stage: Stage, place: Place) -> Picture:
    horizon = horizon_of(stage, place.step)
    kinds = _kinds(stage)[: horizon + 1].copy()
    kinds[place.step + 1 :] = _TO_COME
    if place.phase == "updated":
        kinds[place.step] = _UPDATE
    count = min(horizon, int(box.width / _LEAST_PITCH))
    cells = np.maximum.reduceat(kinds[1:], np.arange(count) * horizon // count)
    pitch, picture = box.width / count, Picture()
    for kind in np.unique(cells).tolist():
        middles = box.left + pitch * (np.flatnonzero(cells == kind) + 0.5)
        boxes = [Box.around((x, box.centre[1]), pitch - min(6, pitch / 3), _HEIGHTS[kind]) for x in middles.tolist()]
        runs = tuple((one.at(0, 0), one.at(1, 0), one.at(1, 1), one.at(0, 1), one.at(0, 0)) for one in boxes)
        picture.append(Shape(Lines(runs), _colour(stage, kind), role=f"strip {_NAMES[kind]}"))
    return picture
