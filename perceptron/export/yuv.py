"""RGB to BT.709 yuv420p, for only the 2×2 blocks that changed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.layout import Size
from perceptron.export.frames import Frame, Rect, widened

_LUMA = np.array([0.2126, 0.7152, 0.0722, 0])
_BLUE, _RED = (np.eye(4)[2] - _LUMA) / 1.8556, (np.eye(4)[0] - _LUMA) / 1.5748
# A block's 16 bytes become four lumas and the mean of its chromas. Sampling one pixel would fringe the text.
_MATRIX = np.column_stack([np.kron(np.eye(4), _LUMA[:, None]) * 219, np.tile(_BLUE, 4) * 56, np.tile(_RED, 4) * 56])
_MATRIX = (_MATRIX / 255).astype(np.float32)
# The extra half rounds to the nearest level.
_OFFSET = np.array([16.5] * 4 + [128.5] * 2, np.float32)
# So many blocks at a time stay in the processor's cache, and below the size at which NumPy starts threads.
_BATCH = 2048


class Patch(NamedTuple):
    """Blocks by their number, and the six bytes of each."""

    blocks: NDArray[np.int32]
    values: NDArray[np.uint8]

    def apply(self, planes: NDArray[np.uint8]) -> None:
        """`planes` is a frame as FFmpeg has it: Y, with U and V below."""
        across, flat = planes.shape[1] // 2, planes.ravel()
        quarter, pairs = len(flat) // 6, self.values.view(np.uint16)
        upper = self.blocks + self.blocks // across * across
        flat.view(np.uint16)[upper], flat.view(np.uint16)[across:][upper] = pairs[:, 0], pairs[:, 1]
        flat[4 * quarter :][self.blocks], flat[5 * quarter :][self.blocks] = self.values[:, 4], self.values[:, 5]


class Converter:
    """Keeps `planes` equal to the latest frame."""

    def __init__(self, size: Size) -> None:
        self.planes = np.zeros((size[1] * 3 // 2, size[0]), np.uint8)
        # Two pixels to an item. No frame is all zeros, since its pixels are opaque.
        self._last = np.zeros((size[1], size[0] // 2), np.uint64)

    def update(self, frame: Frame) -> Patch | None:
        now = frame.pixels.reshape(len(self._last), -1).view(np.uint64)
        found = [self._changed_blocks(now, rect) for rect in frame.dirty]
        if not sum(map(len, found)):
            return None
        blocks, across = np.concatenate(found), now.shape[1]
        values = np.empty((len(blocks), 6), np.uint8)
        for start in range(0, len(blocks), _BATCH):
            some = blocks[start : start + _BATCH]
            places = (some + some // across * across)[:, None] + (0, across)
            self._last.ravel()[places] = pixels = now.ravel().take(places)
            values[start : start + _BATCH] = pixels.view(np.uint8).astype(np.float32) @ _MATRIX + _OFFSET
        patch = Patch(blocks.astype(np.int32), values)
        patch.apply(self.planes)
        return patch

    def _changed_blocks(self, now: NDArray[np.uint64], rect: Rect) -> NDArray[np.intp]:
        top, left = rect.top // 2, rect.left // 2
        area = slice(2 * top, rect.bottom + rect.bottom % 2), slice(left, (rect.right + 1) // 2)
        differs = now[area] != self._last[area]
        places, width = np.flatnonzero(differs[::2] | differs[1::2]), differs.shape[1]
        return widened(places, width, now.shape[1], top, left)
