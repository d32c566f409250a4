"""GIF. Each picture is stored as the box around its changes, and those are compressed on several threads."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from PIL import GifImagePlugin, Image

from perceptron.export.changes import Changes
from perceptron.export.loops import write_loop
from perceptron.export.output import Output
from perceptron.export.palette import UNUSED, Update, indexed

_TICKS, _LONGEST_DELAY = 100, 65_535
_STAYS_UNDER_THE_NEXT = 1
_TRAILER = b";"
_BATCH = 8


def write_gif(path: Path, output: Output) -> None:
    write_loop(path, output, _encode_gif)


def _encode_gif(path: Path, changes: Changes, output: Output) -> None:
    palette, updates = indexed(changes, output.target.colours)
    model = Image.new("P", changes.size)
    model.putpalette(palette.tobytes().ljust(3 * (UNUSED + 1), b"\0"))
    header, _ = GifImagePlugin.getheader(model, info={"loop": 0})
    frames = zip(updates, changes.delays(_TICKS), strict=True)
    with path.open("wb") as file:
        file.writelines(header)
        file.writelines(_compressed(frames, changes.size[0], path.parent, output.jobs))
        file.write(_TRAILER)


def _compressed(frames: Iterator[tuple[Update, int]], width: int, folder: Path, jobs: int) -> Iterator[bytes]:
    """Only a few batches wait at a time, so that memory does not grow with the film's length."""
    waiting: deque[Future[bytes]] = deque()
    with ThreadPoolExecutor(jobs) as pool:
        while batch := list(islice(frames, _BATCH)):
            waiting.append(pool.submit(_batch_compressed, batch, width, folder))
            if len(waiting) > 2 * jobs:
                yield waiting.popleft().result()
        for task in waiting:
            yield task.result()


def _batch_compressed(batch: list[tuple[Update, int]], width: int, folder: Path) -> bytes:
    """Pillow lets go of Python's lock only if it writes to a real file. Its `getdata` is this call with none."""
    with TemporaryFile(dir=folder) as file:
        for update, delay in batch:
            box, corner = _box_of(update, width)
            milliseconds = min(delay, _LONGEST_DELAY) * 1000 // _TICKS
            settings = {"duration": milliseconds, "transparency": UNUSED, "disposal": _STAYS_UNDER_THE_NEXT}
            GifImagePlugin._write_frame_data(file, box, corner, settings)
        file.seek(0)
        return file.read()


def _box_of(update: Update, width: int) -> tuple[Image.Image, tuple[int, int]]:
    """The pixels that change, on a transparent ground, and where its corner goes."""
    if not len(update.places):
        return Image.new("L", (1, 1), UNUSED), (0, 0)
    rows = update.places // width
    columns = update.places - rows * width
    left, top = int(columns.min()), int(rows.min())
    box = np.full((int(rows.max()) + 1 - top, int(columns.max()) + 1 - left), UNUSED, np.uint8)
    box.put((rows - top) * box.shape[1] + columns - left, update.entries)
    return Image.fromarray(box), (left, top)
