"""Pictures into pixels. Only what changed since the last picture is painted again."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Protocol

import cairo
import numpy as np

from perceptron.drawing.canvas import on_page, rgb
from perceptron.drawing.shapes import Picture
from perceptron.export.frames import Frame, Rect, merged
from perceptron.export.inks import Ink, Inks
from perceptron.export.targets import Target
from perceptron.stage.stage import Stage


class Placed(Protocol):
    @property
    def rect(self) -> Rect: ...


class Painter:
    def __init__(self, stage: Stage, target: Target) -> None:
        width, height = target.size
        self.pixels = np.zeros((height, width, 4), np.uint8)
        self._surface = cairo.ImageSurface.create_for_data(self.pixels.data, cairo.FORMAT_ARGB32, width, height)
        self._context = on_page(self._surface, stage.layout.page, width)
        self._whole = Rect(0, 0, width, height)
        self._inks = Inks(self._context, self._whole)
        self._background = cairo.SolidPattern(*rgb(stage.theme.background), 0 if target.transparent else 1)
        self._pile: list[Ink] | None = None

    def frames(self, pictures: Iterable[tuple[Picture, int]]) -> Iterator[Frame]:
        for picture, times in pictures:
            yield Frame(self.pixels, self.paint(picture), times)

    def paint(self, picture: Picture) -> list[Rect]:
        """Bring the pixels up to date, and return the rectangles that may have changed."""
        self._inks.next_picture()
        pile = self._inked(picture)
        dirty = [self._whole] if self._pile is None else dirty_between(self._pile, pile)
        self._pile = pile
        for rect in dirty:
            self._repaint(rect, pile)
        return dirty

    def _inked(self, picture: Picture) -> list[Ink]:
        """Most shapes are where they were in the pile, and comparing is quicker than looking up."""
        old = self._pile or []
        stayed = {place for place, (shape, ink) in enumerate(zip(picture, old, strict=False)) if shape == ink.shape}
        others = {ink.shape: ink for place, ink in enumerate(old) if place not in stayed}
        return [
            old[place] if place in stayed else others.get(shape) or self._inks.of(shape)
            for place, shape in enumerate(picture)
        ]

    def _repaint(self, rect: Rect, pile: list[Ink]) -> None:
        context = self._context
        left, top, right, bottom = rect
        context.save()
        context.identity_matrix()
        context.rectangle(left, top, right - left, bottom - top)
        context.clip()
        context.set_operator(cairo.Operator.SOURCE)
        context.set_source(self._background)
        context.paint()
        context.set_operator(cairo.Operator.OVER)
        for ink in pile:
            x0, y0, x1, y1 = ink.rect
            if x0 < right and x1 > left and y0 < bottom and y1 > top:
                ink.paint(context)
        context.restore()


def dirty_between(old: Sequence[Placed], new: Sequence[Placed]) -> list[Rect]:
    """Where an ink came, went, or changed its place in the pile."""
    changed = set(old) ^ set(new)
    stayed = zip_longest((ink for ink in old if ink not in changed), (ink for ink in new if ink not in changed))
    moved = {ink for before, after in stayed if before is not after for ink in (before, after) if ink}
    return merged([ink.rect for ink in changed | moved])
