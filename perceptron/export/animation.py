"""GIF and animated WebP: one palette, no dither, and equal frames merged."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from perceptron.export.reel import Reel

# One of a GIF's 256 places marks the pixels that did not change.
MOST_COLOURS = 255
_GIF_TICKS, _LONGEST_DELAY = 100, 65_535


def palette_of(colours: NDArray[np.float32], weights: NDArray[np.float32], size: int) -> NDArray[np.uint8]:
    """Each next entry is the colour that is worst served for the longest time. Then k-means settles them."""
    chosen, squares = [colours[np.argmax(weights)]], np.full(len(colours), np.inf, np.float32)
    planes = colours.T.copy()
    while len(chosen) < min(size, len(colours)):
        squares = np.minimum(squares, np.square(planes - chosen[-1][:, None]).sum(axis=0))
        chosen.append(colours[np.argmax(squares * weights)])
    palette = np.array(chosen)
    for _ in range(3):
        nearest = _nearest(colours, palette)
        totals = np.bincount(nearest, weights, len(palette))
        sums = np.column_stack([np.bincount(nearest, weights * plane, len(palette)) for plane in planes])
        palette[totals > 0] = sums[totals > 0] / totals[totals > 0, None]
    return np.round(palette).astype(np.uint8)


def _nearest(colours: NDArray[np.float32], palette: NDArray[Any]) -> NDArray[np.intp]:
    entries = palette.astype(np.float32)
    lengths = np.square(entries).sum(axis=1) / 2
    batches = np.array_split(colours, 1 + len(colours) // 256)
    return np.concatenate([np.argmin(lengths - batch @ entries.T, axis=1) for batch in batches])


def _indexed(reel: Reel, size: int) -> tuple[NDArray[np.uint8], Iterator[NDArray[np.uint8]]]:
    """The palette, and each picture as places in it. A colour always gets the same place, so nothing flickers."""
    used, weights = reel.colours()
    colours = used.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)
    palette = palette_of(colours, weights, size)
    place_of = np.zeros(2**24, np.uint8)
    place_of[used] = _nearest(colours, palette)

    def pictures() -> Iterator[NDArray[np.uint8]]:
        picture = np.zeros(reel.size[::-1], np.uint8)
        for places, changed in reel.changes():
            picture.ravel()[places] = place_of[changed]
            yield picture

    return palette, pictures()


def write_gif(path: Path, reel: Reel, colours: int = MOST_COLOURS) -> None:
    palette, pictures = _indexed(reel, colours)
    argb = np.zeros((256, 4), np.uint8)
    argb[:MOST_COLOURS, 0], argb[: len(palette), 1:] = 255, palette
    delays = reel.delays(_GIF_TICKS)
    options = {"loop": "0", "final_delay": str(min(delays[-1], _LONGEST_DELAY))}
    with av.open(f"file:{path}", "w", "gif", container_options=options) as file:
        stream: Any = file.add_stream("gif", _GIF_TICKS)
        stream.width, stream.height, stream.pix_fmt = *reel.size, "pal8"
        time = 0
        for picture, delay in zip(pictures, delays, strict=True):
            frame = av.VideoFrame.from_ndarray((picture, argb), "pal8")  # type: ignore[arg-type]
            frame.pts, frame.time_base = time, Fraction(1, _GIF_TICKS)
            for packet in stream.encode(frame):
                packet.duration = min(delay, _LONGEST_DELAY)
                file.mux(packet)
            time += delay
        file.mux(stream.encode(None))


class _Pictures(Image.Image):
    """Pillow wants all frames at once, unless they are the frames of one image."""

    def __init__(self, palette: NDArray[np.uint8], pictures: Iterator[NDArray[np.uint8]], count: int) -> None:
        super().__init__()
        self._colours, self._pictures, self.n_frames, self._at = palette, pictures, count, -1
        self.seek(0)

    def seek(self, frame: int) -> None:
        if frame > self._at:
            image = Image.fromarray(next(self._pictures))
            image.putpalette(self._colours.tobytes())
            self.im, self._size, self._mode, self._at = image.convert("RGB").im, image.size, "RGB", frame


def write_webp(path: Path, reel: Reel, colours: int = MOST_COLOURS) -> None:
    # With a palette, lossless WebP is several times smaller than with every shade, and sharper than lossy.
    image = _Pictures(*_indexed(reel, colours), len(reel))
    settings = {"lossless": True, "quality": 30, "method": 1, "kmin": 0, "kmax": 0, "loop": 0}
    image.save(path, "WEBP", save_all=True, duration=reel.delays(1000), **settings)
