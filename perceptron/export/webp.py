"""Animated WebP."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from perceptron.drawing.layout import Size
from perceptron.export.changes import Changes
from perceptron.export.frames import Pixels
from perceptron.export.loops import write_loop
from perceptron.export.output import Output
from perceptron.export.palette import Update, indexed


def write_webp(path: Path, output: Output) -> None:
    write_loop(path, output, _encode_webp)


def _encode_webp(path: Path, changes: Changes, output: Output) -> None:
    # With a palette, lossless WebP is several times smaller than with every shade, and sharper than lossy.
    palette, updates = indexed(changes, output.target.colours)
    image = _Frames(palette, updates, changes.size, len(changes))
    settings = {"lossless": True, "quality": 30, "method": 1, "kmin": 0, "kmax": 0, "loop": 0}
    image.save(path, "WEBP", save_all=True, duration=changes.delays(1000), **settings)


class _Frames(Image.Image):
    """The frames of one image are the only ones that Pillow takes in turn.

    Given a list, as by imageio, it holds them all: 1.4 MB each at the default size, and gigabytes for a long film.
    """

    def __init__(self, palette: Pixels, updates: Iterator[Update], size: Size, count: int) -> None:
        super().__init__()
        self._colours, self._updates, self.n_frames, self._at = palette, updates, count, -1
        self._picture = np.zeros(size[::-1], np.uint8)
        self.seek(0)

    def seek(self, frame: int) -> None:
        if frame > self._at:
            self._picture.put(*next(self._updates))
            image = Image.fromarray(self._picture)
            image.putpalette(self._colours.tobytes())
            self.im, self._size, self._mode, self._at = image.convert("RGB").im, image.size, "RGB", frame
