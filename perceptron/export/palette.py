"""One palette for a whole loop, with no dither. A colour always gets the same place in it, so nothing flickers."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron.export.changes import Changes
from perceptron.export.frames import Pixels

# A palette has at most 255 colours, which leaves a GIF this entry for the pixels that do not change.
UNUSED = 255


class Update(NamedTuple):
    """The pixels that differ from the picture before, counted row by row, and their entries in the palette."""

    places: NDArray[np.uint32]
    entries: Pixels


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


def indexed(changes: Changes, size: int) -> tuple[Pixels, Iterator[Update]]:
    """The palette as red, green and blue, and the pictures in its colours."""
    used, weights = changes.colours()
    colours = used.astype("<u4").view(np.uint8).reshape(-1, 4)[:, 2::-1].astype(np.float32)
    palette = palette_of(colours, weights, size)
    entry_of = np.zeros(2**24, np.uint8)
    entry_of[used] = _nearest(colours, palette)

    def updates() -> Iterator[Update]:
        picture = np.full(changes.size[::-1], UNUSED, np.uint8)
        for places, changed in changes:
            entries = entry_of.take(changed)
            differs = picture.take(places) != entries
            picture.put(places, entries)
            yield Update(places[differs], entries[differs])

    return palette, updates()
