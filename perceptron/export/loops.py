"""What GIF and WebP share: all frames are collected first, with equal ones merged."""

from collections.abc import Callable
from pathlib import Path
from tempfile import SpooledTemporaryFile

from perceptron.export.changes import Changes
from perceptron.export.frames import Copier, Pixels, Rect
from perceptron.export.keys import digest
from perceptron.export.output import Output
from perceptron.export.painter import Painter
from perceptron.export.screen import Screen, play_beats
from perceptron.stage.timeline import Beat

_IN_MEMORY = 64_000_000


def write_loop(path: Path, output: Output, encode: Callable[[Path, Changes, Output], None]) -> None:
    """The palette depends on every frame, so a loop is cached whole."""
    is_cached = output.options.cache and output.player is play_beats
    key = digest(output.keys.of_film(), encode.__name__) if is_cached else None
    if key and (content := output.cache.get(key)):
        path.write_bytes(content)
        return
    with SpooledTemporaryFile(_IN_MEMORY, dir=str(path.parent)) as store:
        changes = Changes(output.target.size, float(output.target.fps), store)
        output.play(_Collecting(output, changes))
        encode(path, changes, output)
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
