"""A film's distinct pictures, kept as the pixels that change, for formats that must see all of it before writing."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import IO

import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.layout import Size
from perceptron.export.frames import Frame, widened

Colours = NDArray[np.uint32]
# Colours, each with how many pixels showed it for how many frames.
Tally = tuple[Colours, NDArray[np.float64]]

# Colours are Cairo's bytes read as one little-endian number, without the alpha.
_RGB = 0xFFFFFF
# Longer ones would need fresh memory, which takes longer than summing them.
_LONGEST_TALLY = 100_000


class Changes:
    """`store` is a temporary file, so that memory does not grow with the film's length."""

    def __init__(self, size: Size, fps: float, store: IO[bytes]) -> None:
        self.size, self._fps, self._store = size, fps, store
        self._last = np.zeros(size[::-1], "<u4")
        self._since = np.zeros(size[0] * size[1], np.int32)
        self._tallies: list[Tally] = []
        self._tallied = 0
        self._changes: list[int] = []
        self._counts: list[int] = []
        self._frames = 0

    def __len__(self) -> int:
        return len(self._counts)

    def add(self, frame: Frame) -> None:
        now, found = frame.pixels.view("<u4")[..., 0], [np.empty(0, np.intp)]
        for rect in frame.dirty:
            places, width = np.flatnonzero(now[rect.slices] != self._last[rect.slices]), rect.size[0]
            found.append(widened(places, width, self.size[0], rect.top, rect.left))
        if len(places := np.concatenate(found)):
            self._credit(places)
            self._last.ravel()[places] = colours = now.take(places)
            self._store.write(places.astype(np.uint32).data)
            self._store.write((colours & _RGB).data)
            self._changes.append(len(places))
            self._counts.append(0)
        self._counts[-1] += frame.times
        self._frames += frame.times

    def colours(self) -> tuple[Colours, NDArray[np.float32]]:
        """Every colour, and how many pixels show it over all frames."""
        self._credit(np.arange(len(self._since)))
        used, shown = _summed(self._tallies)
        return used[shown > 0], shown[shown > 0].astype(np.float32)

    def __iter__(self) -> Iterator[tuple[Colours, Colours]]:
        """For each picture, the pixels that differ from the one before, and their colours."""
        self._store.seek(0)
        for count in self._changes:
            places, colours = np.frombuffer(self._store.read(8 * count), np.uint32).reshape(2, -1)
            yield places, colours

    def delays(self, ticks: int) -> list[int]:
        """How long each picture stays, at so many ticks a second. Rounded on the running total, so they add up."""
        times = (int(frames * ticks / self._fps + 0.5) for frames in accumulate(self._counts, initial=0))
        return [end - start for start, end in pairwise(times)]

    def _credit(self, places: NDArray[np.intp]) -> None:
        colours = self._last.take(places) & np.uint32(_RGB)
        shown = self._frames - self._since.take(places)
        self._since[places] = self._frames
        self._tallies.append(_runs_summed(colours, shown.astype(np.float64)))
        self._tallied += len(self._tallies[-1][0])
        if self._tallied > _LONGEST_TALLY:
            self._tallies, self._tallied = [_summed(self._tallies)], 0


def _runs_summed(colours: Colours, shown: NDArray[np.float64]) -> Tally:
    """Neighbours mostly have one colour, so this leaves little to sort."""
    starts = np.flatnonzero(np.concatenate([[True], colours[1:] != colours[:-1]]))
    return colours[starts], np.add.reduceat(shown, starts)


def _summed(tallies: list[Tally]) -> Tally:
    colours, shown = (np.concatenate(column) for column in zip(*tallies, strict=True))
    # Sorting each colour and its place as one number is several times quicker than `argsort`.
    pairs = colours.astype(np.uint64) << np.uint64(32) | np.arange(len(colours), dtype=np.uint64)
    pairs.sort()
    order = pairs.astype(np.uint32)
    return _runs_summed(colours.take(order), shown.take(order))
