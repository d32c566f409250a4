"""GIF and animated WebP: one palette, and equal frames merged."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

import av
import numpy as np
from PIL import Image

from perceptron.export.changes import Changes
from perceptron.export.frames import Copier, Pixels, Rect
from perceptron.export.keys import digest
from perceptron.export.output import Output
from perceptron.export.painter import Painter
from perceptron.export.palette import indexed
from perceptron.export.screen import Screen, play_beats
from perceptron.stage.timeline import Beat

# One of a GIF's 256 places marks the pixels that did not change.
_MOST_COLOURS = 255
_GIF_TICKS, _LONGEST_DELAY = 100, 65_535
_IN_MEMORY = 64_000_000


def write_gif(path: Path, output: Output) -> None:
    _write(path, output, _encode_gif)


def write_webp(path: Path, output: Output) -> None:
    _write(path, output, _encode_webp)


def _write(path: Path, output: Output, encode: Callable[[Path, Changes, int], None]) -> None:
    """The palette depends on every frame, so a loop is cached whole."""
    key = digest(output.keys.of_film(), encode.__name__) if output.player is play_beats else None
    if key and (content := output.cache.get(key)):
        path.write_bytes(content)
        return
    with SpooledTemporaryFile(_IN_MEMORY, dir=str(path.parent)) as store:
        changes = Changes(output.target.size, float(output.target.fps), store)
        output.play(_Collecting(output, changes))
        encode(path, changes, output.target.colours)
    if key:
        output.cache.put(key, path.read_bytes())


class _Collecting(Screen):
    needs = "frames"

    def __init__(self, output: Output, changes: Changes) -> None:
        self._output, self._changes = output, changes
        self._painter = Painter(output.film.stage, output.target)
        self._copier = Copier(output.target.size)

    def beat(self, beat: Beat) -> None:
        for frame in self._painter.frames(self._output.film.frames(beat, float(self._output.target.fps))):
            self._changes.add(frame)
            self._output.bar.advance(frame.times)

    def pixels(self, rgba: Pixels, count: int = 1, dirty: list[Rect] | None = None) -> None:
        self._changes.add(self._copier.frame(rgba, count, dirty))
        self._output.bar.advance(count)

    def cut(self) -> None:
        self._copier.cut()
        # The next beat follows a picture that the painter never saw.
        self._painter = Painter(self._output.film.stage, self._output.target)


def _encode_gif(path: Path, changes: Changes, colours: int) -> None:
    palette, pictures = indexed(changes, colours)
    argb = np.zeros((256, 4), np.uint8)
    argb[:_MOST_COLOURS, 0], argb[: len(palette), 1:] = 255, palette
    delays = changes.delays(_GIF_TICKS)
    options = {"loop": "0", "final_delay": str(min(delays[-1], _LONGEST_DELAY))}
    with av.open(f"file:{path}", "w", "gif", container_options=options) as file:
        stream: Any = file.add_stream("gif", _GIF_TICKS)
        stream.width, stream.height, stream.pix_fmt = *changes.size, "pal8"
        time = 0
        for picture, delay in zip(pictures, delays, strict=True):
            frame = av.VideoFrame.from_ndarray((picture, argb), "pal8")  # type: ignore[arg-type]
            frame.pts, frame.time_base = time, Fraction(1, _GIF_TICKS)
            for packet in stream.encode(frame):
                packet.duration = min(delay, _LONGEST_DELAY)
                file.mux(packet)
            time += delay
        file.mux(stream.encode(None))


def _encode_webp(path: Path, changes: Changes, colours: int) -> None:
    # With a palette, lossless WebP is several times smaller than with every shade, and sharper than lossy.
    palette, pictures = indexed(changes, colours)
    image = _Frames(palette, pictures, len(changes))
    settings = {"lossless": True, "quality": 30, "method": 1, "kmin": 0, "kmax": 0, "loop": 0}
    image.save(path, "WEBP", save_all=True, duration=changes.delays(1000), **settings)


class _Frames(Image.Image):
    """Pillow and imageio hold all frames in memory at once, unless they are the frames of one image."""

    def __init__(self, palette: Pixels, pictures: Iterator[Pixels], count: int) -> None:
        super().__init__()
        self._colours, self._pictures, self.n_frames, self._at = palette, pictures, count, -1
        self.seek(0)

    def seek(self, frame: int) -> None:
        if frame > self._at:
            image = Image.fromarray(next(self._pictures))
            image.putpalette(self._colours.tobytes())
            self.im, self._size, self._mode, self._at = image.convert("RGB").im, image.size, "RGB", frame
