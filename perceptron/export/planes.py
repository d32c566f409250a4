"""Cairo's pixels as an encoder takes them. Only the pixels that changed are converted."""

from collections.abc import Callable
from functools import partial
from math import gcd
from typing import Any, ClassVar, Protocol

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from perceptron.drawing.layout import Size
from perceptron.export.frames import Frame, Pixels, Rect, unmultiplied, widened

# Changed cells are packed into a picture of so many rows and columns, which stays in the processor's cache.
_PACKED = 16, 64
# Taking a colour from one pixel in four, which is quicker, would fringe the text.
_CONVERSION: dict[str, Any] = {"interpolation": "AREA", "dst_colorspace": "ITU709", "threads": 1}

# A picture that is converted, and gives its video frame when called. It may write over the frame of the one before.
Converted = Callable[[], av.VideoFrame]
# For each plane: its cells, the places of some, and what they become.
_Patches = list[tuple[NDArray[Any], NDArray[np.intp], NDArray[Any]]]


class Planes(Protocol):
    """Converts pictures in order."""

    pixel_format: ClassVar[str]

    def __init__(self, size: Size) -> None: ...

    def convert(self, frame: Frame) -> Converted: ...


class Yuv:
    """It works in cells, which are two pixels high and up to 16 wide."""

    pixel_format: ClassVar[str] = "yuv420p"

    def __init__(self, size: Size) -> None:
        self._cell = gcd(size[0], 16)
        self._across = size[0] // self._cell
        self._video = av.VideoFrame(*size, self.pixel_format)
        self._reformatter = VideoReformatter()
        self._last = np.empty((size[1], size[0], 4), np.uint8)
        self._is_first = True

    def convert(self, frame: Frame) -> Converted:
        if self._is_first:
            return self._convert_all(frame.pixels)
        found = [self._changed_cells(frame.pixels, self._last, rect) for rect in frame.dirty]
        cells = np.concatenate([np.empty(0, np.intp), *found])
        if len(cells) * self._cell * 2 > 0.4 * self._video.width * self._video.height:
            return self._convert_all(frame.pixels)
        patches = self._convert_cells(frame.pixels, self._last, cells) if len(cells) else []
        return partial(_patched, self._video, patches)

    def _changed_cells(self, now: Pixels, last: Pixels, rect: Rect) -> NDArray[np.intp]:
        top, left = rect.top // 2, rect.left // self._cell
        bottom, right = -(-rect.bottom // 2), -(-rect.right // self._cell)
        area = slice(2 * top, 2 * bottom), slice(left * self._cell // 2, right * self._cell // 2)
        # Two pixels are compared at a time, and a cell's answers are then read as one number.
        differs = (_items(now, 8)[area] != _items(last, 8)[area]).view(f"u{self._cell // 2}")
        places = np.flatnonzero((differs[::2] | differs[1::2]) != 0)
        return widened(places, right - left, self._across, top, left)

    def _convert_all(self, pixels: Pixels) -> Converted:
        self._last[...], self._is_first = pixels, False
        self._video = self._converted(self._last, VideoReformatter())
        return partial(_patched, self._video, [])

    def _convert_cells(self, now: Pixels, last: Pixels, cells: NDArray[np.intp]) -> _Patches:
        rows, columns = _PACKED
        # The last cell is repeated, so that the converter always gets a picture of the same size.
        cells = np.concatenate([cells, np.full(-len(cells) % (rows * columns), cells[-1])])
        down, across = np.divmod(cells.reshape(-1, 1, columns), self._across)
        lines = 2 * down + np.array([[0], [1]])
        places = lines * self._across + across
        packed = _items(now, 4 * self._cell).take(places)
        _items(last, 4 * self._cell).put(places, packed)
        batches = packed.view(np.uint8).reshape(-1, 2 * rows, columns * self._cell, 4)
        converted = [self._converted(batch, self._reformatter).planes for batch in batches]
        patches = []
        for plane, parts in zip(self._video.planes, zip(*converted, strict=True), strict=True):
            is_full = plane.width == self._video.width
            length = self._cell if is_full else self._cell // 2
            items = _plane_items(plane, length)
            values = np.concatenate([_plane_items(part, length)[:, :columns] for part in parts])
            patches.append((items, (lines if is_full else down) * items.shape[1] + across, values))
        return patches

    def _converted(self, pixels: Pixels, reformatter: VideoReformatter) -> av.VideoFrame:
        picture = av.VideoFrame.from_numpy_buffer(pixels, "bgra")
        return reformatter.reformat(picture, format=self.pixel_format, **_CONVERSION)


class Yuva(Yuv):
    pixel_format: ClassVar[str] = "yuva420p"

    def _converted(self, pixels: Pixels, reformatter: VideoReformatter) -> av.VideoFrame:
        """Four pixels share a colour, so a clear one takes its neighbours'. Left black, it would dull every edge."""
        from PIL import Image

        means = np.asarray(Image.frombytes("RGBa", pixels.shape[1::-1], pixels.data).reduce(2))
        shared = unmultiplied(means).repeat(2, axis=0).repeat(2, axis=1)
        shared[..., 3] = 0
        clear = pixels[..., 3] == 0
        colours = np.where(clear, _items(shared, 4), _items(unmultiplied(pixels), 4))
        return super()._converted(colours.view(np.uint8).reshape(pixels.shape), reformatter)


class Argb:
    pixel_format: ClassVar[str] = "argb"

    def __init__(self, size: Size) -> None:
        self._pixels = np.zeros((size[1], size[0], 4), np.uint8)
        self._reformatter = VideoReformatter()
        self._unseen = [Rect(0, 0, *size)]

    def convert(self, frame: Frame) -> Converted:
        parts = [(rect, unmultiplied(frame.pixels[rect.slices])) for rect in self._unseen or frame.dirty]
        self._unseen = []
        return partial(self._with_parts, parts)

    def _with_parts(self, parts: list[tuple[Rect, Pixels]]) -> av.VideoFrame:
        for rect, part in parts:
            self._pixels[rect.slices] = part
        # A new frame each time, because the encoder keeps the last one to compare with.
        picture = av.VideoFrame.from_numpy_buffer(self._pixels, "bgra")
        return self._reformatter.reformat(picture, format=self.pixel_format, threads=1)


def _patched(video: av.VideoFrame, patches: _Patches) -> av.VideoFrame:
    for cells, places, values in patches:
        cells.put(places, values)
    return video


def _items(rows: Pixels, length: int) -> NDArray[Any]:
    """The same memory, with each row cut into items of so many bytes."""
    return rows.reshape(len(rows), -1).view(f"u{length}" if length <= 8 else f"V{length}")


def _plane_items(plane: Any, length: int) -> NDArray[Any]:
    return _items(np.frombuffer(plane, np.uint8).reshape(plane.height, plane.line_size), length)
