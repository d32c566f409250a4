"""GIF, encoded in batches on several threads."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any

import av
import numpy as np

from perceptron.export.changes import Changes
from perceptron.export.frames import Pixels
from perceptron.export.loops import write_loop
from perceptron.export.output import Output
from perceptron.export.palette import indexed

# One of a GIF's 256 places marks the pixels that did not change.
_MOST_COLOURS = 255
_TICKS, _LONGEST_DELAY = 100, 65_535
_BATCH = 24


def write_gif(path: Path, output: Output) -> None:
    write_loop(path, output, _encode_gif)


def _encode_gif(path: Path, changes: Changes, output: Output) -> None:
    palette, pictures = indexed(changes, output.target.colours)
    argb = np.zeros((256, 4), np.uint8)
    argb[:_MOST_COLOURS, 0], argb[: len(palette), 1:] = 255, palette
    delays = changes.delays(_TICKS)
    options = {"loop": "0", "final_delay": str(min(delays[-1], _LONGEST_DELAY))}
    with av.open(f"file:{path}", "w", "gif", container_options=options) as file:
        stream: Any = file.add_stream("gif", _TICKS)
        stream.width, stream.height, stream.pix_fmt = *changes.size, "pal8"
        time = 0
        for packet, delay in zip(_packets(pictures, argb, output.jobs), delays, strict=True):
            packet.stream, packet.time_base = stream, Fraction(1, _TICKS)
            packet.pts = packet.dts = time
            packet.duration = min(delay, _LONGEST_DELAY)
            file.mux(packet)
            time += delay


def _packets(pictures: Iterator[Pixels], argb: Pixels, jobs: int) -> Iterator[Any]:
    """A picture is stored as its difference from the one before, so each batch is shown that one first."""
    waiting: deque[Future[list[Any]]] = deque()
    before: list[Pixels] = []
    with ThreadPoolExecutor(jobs) as pool:
        while batch := [picture.copy() for picture in islice(pictures, _BATCH)]:
            waiting.append(pool.submit(_encoded, before, batch, argb))
            before = batch[-1:]
            if len(waiting) > jobs:
                yield from waiting.popleft().result()
        for task in waiting:
            yield from task.result()


def _encoded(before: list[Pixels], batch: list[Pixels], argb: Pixels) -> list[Any]:
    encoder: Any = av.CodecContext.create("gif", "w")
    encoder.height, encoder.width = batch[0].shape
    encoder.pix_fmt, encoder.time_base = "pal8", Fraction(1, _TICKS)
    packets = []
    for picture in before + batch:
        packets += encoder.encode(av.VideoFrame.from_ndarray((picture, argb), "pal8"))  # type: ignore[arg-type]
    return packets[len(before) :]
