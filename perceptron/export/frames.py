"""How frames pass from a painter to a writer: the whole picture, with the places where it may have changed."""

from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

# Past so many changes, sorting them into rectangles costs more than it saves.
_MANY = 80


class Rect(NamedTuple):
    """Whole pixels, with `right` and `bottom` just outside."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def meets(self, other: "Rect") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def joined(self, other: "Rect") -> "Rect":
        return Rect(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


class Frame(NamedTuple):
    """A picture that is shown so many `times`. The next frame paints over its `pixels`.

    They are as Cairo has them: blue, green, red and alpha, with the colours multiplied by the alpha.
    """

    pixels: Pixels
    dirty: list[Rect]
    times: int


def merged(rects: list[Rect]) -> list[Rect]:
    """Rectangles that cover these and do not overlap."""
    rects = sorted({rect for rect in rects if rect.left < rect.right and rect.top < rect.bottom})
    if len(rects) > _MANY:
        lefts, tops, rights, bottoms = zip(*rects, strict=True)
        return [Rect(min(lefts), min(tops), max(rights), max(bottoms))]
    apart: list[Rect] = []
    for rect in rects:
        while other := next(filter(rect.meets, apart), None):
            apart.remove(other)
            rect = rect.joined(other)
        apart.append(rect)
    return apart


class Copier:
    """Keeps a copy, in Cairo's order of colours, of pictures that are drawn elsewhere."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.pixels = np.zeros((size[1], size[0], 4), np.uint8)
        self._whole = Rect(0, 0, *size)
        self._follows = False

    def frame(self, rgba: Pixels, times: int, dirty: list[Rect] | None) -> Frame:
        if dirty is None or not self._follows:
            dirty = [self._whole]
        self._follows = True
        for rect in dirty:
            source, copy = rgba[rect.slices], self.pixels[rect.slices]
            copy[...] = source
            copy[..., 0], copy[..., 2] = source[..., 2], source[..., 0]
        return Frame(self.pixels, dirty, times)

    def cut(self) -> None:
        """Whoever gets the next frame may have been shown something else meanwhile."""
        self._follows = False


def unmultiplied(pixels: Pixels) -> Pixels:
    """With the colours as files keep them: at full strength, whatever the alpha."""
    from PIL import Image

    size = pixels.shape[1], pixels.shape[0]
    return np.asarray(Image.frombytes("RGBa", size, np.ascontiguousarray(pixels).data).convert("RGBA"))


def png_of(pixels: Pixels, *, transparent: bool = False) -> bytes:
    from PIL import Image

    modes = ("RGBA", "BGRa") if transparent else ("RGB", "BGRX")
    image = Image.frombytes(modes[0], (pixels.shape[1], pixels.shape[0]), pixels.tobytes(), "raw", modes[1])
    image.save(png := BytesIO(), "PNG", compress_level=3)
    return png.getvalue()


def widened(places: NDArray[np.intp], width: int, full_width: int, top: int, left: int) -> NDArray[np.intp]:
    """Places counted row by row in a part of a grid, as places in the whole grid."""
    return places + places // width * (full_width - width) + (top * full_width + left)
