"""Stretches are taken from the cache, or else drawn and encoded on all the cores.

The Python in a frame runs on one core at a time in each process. So a long render draws here and in workers, and
one that is too short to repay their start-up draws on threads.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import islice, pairwise
from math import ceil, prod
from threading import Event
from typing import NamedTuple

import msgspec

from perceptron.export.codecs import Codec, Encoder
from perceptron.export.output import Output
from perceptron.export.painter import Painter
from perceptron.export.targets import Target
from perceptron.export.workers import Worker, packed
from perceptron.film.film import Film
from perceptron.stage.timeline import Beat

# A worker's start-up is repaid by so many moving frames.
_FRAMES_PER_WORKER = 500
# Past so many points and steps, copying the runs to a worker takes more time and memory than it is worth.
_MOST_COPIED = 100_000
# Encoding a frame empties the processor's caches. So several are shaped, then painted, and only then encoded.
_BATCH, _BATCH_PIXELS = 32, 32_000_000


class Piece(NamedTuple):
    """Some frames of one beat."""

    beat: Beat
    numbers: range
    key: str

    def moving(self, fps: float) -> int:
        return len(range(self.numbers.start, min(self.numbers.stop, self.beat.moving_frames(fps))))

    def drifts(self, fps: float) -> bool:
        """Does much of the picture move slowly? It does under a moving camera, and when a tilted sheet rocks."""
        cameras = [self.beat.state_of_frame(number, fps).camera for number in self.numbers[: self.moving(fps) : 8]]
        moves = sum(before != after for before, after in pairwise(cameras))
        return moves > len(cameras) / 3 or any(camera.tilt for camera in cameras)


class Stretch(NamedTuple):
    key: str
    pieces: list[Piece]

    @property
    def frames(self) -> int:
        return sum(len(piece.numbers) for piece in self.pieces)

    def moving(self, fps: float) -> int:
        return sum(piece.moving(fps) for piece in self.pieces)


def provide(stretches: Sequence[Stretch], output: Output, codec: Codec) -> None:
    """Put each stretch in the spool."""
    missing: dict[str, Stretch] = {}
    for stretch in stretches:
        if stretch.key in missing or _is_found(stretch.key, output):
            output.bar.advance(stretch.frames)
        else:
            missing[stretch.key] = stretch
    # The longest go first, so that the cores finish together.
    fps = float(output.target.fps)
    _Jobs(sorted(missing.values(), key=lambda one: -one.moving(fps)), output, codec).run()


def _is_found(key: str, output: Output) -> bool:
    if key not in output.spool and (content := output.cache.get(key)):
        output.spool.put(key, content)
    return key in output.spool


def _drawn(
    film: Film,
    target: Target,
    codec: Codec,
    stretches: Sequence[Stretch],
    number: int,
    advance: Callable[[int], None] = lambda frames: None,
) -> bytes:
    pieces, fps = stretches[number].pieces, float(target.fps)
    encoder = Encoder(codec, target, pieces[-1].drifts(fps))
    pictures = (one for piece in pieces for one in film.frames(piece.beat, fps, piece.numbers))
    painter, most = Painter(film.stage, target), min(_BATCH, ceil(_BATCH_PIXELS / prod(target.size)))
    while batch := list(islice(pictures, most)):
        encoder.add(painter.frames(batch), ends_beat=False)
        advance(sum(times for _, times in batch))
    return msgspec.msgpack.encode(encoder.finish())


class _Jobs:
    """Each job is a thread that takes the next stretch, and draws it or has its worker do so."""

    def __init__(self, stretches: Sequence[Stretch], output: Output, codec: Codec) -> None:
        self._stretches, self._output = stretches, output
        self._draw = partial(_drawn, output.film, output.target, codec, stretches)
        self._waiting = deque(range(len(stretches)))
        self._stopped = Event()

    def run(self) -> None:
        jobs, count = self._output.jobs, self._worker_count()
        function = packed(self._draw) if count else b""
        with ExitStack() as pipes, ThreadPoolExecutor(jobs) as pool, ExitStack() as stopping:
            stopping.callback(self._stopped.set)
            workers: list[Worker | None] = [None] * (jobs - count)
            for _ in range(count):
                workers.append(worker := pipes.enter_context(closing(Worker(function))))
                stopping.callback(worker.stop)
            for job in wait([pool.submit(self._work, one) for one in workers], return_when=FIRST_EXCEPTION).done:
                job.result()

    def _worker_count(self) -> int:
        traces, fps = self._output.film.stage.facts.traces, float(self._output.target.fps)
        if sum(len(trace.steps) + len(trace.dataset.points) for trace in traces) > _MOST_COPIED:
            return 0
        moving = sum(stretch.moving(fps) for stretch in self._stretches)
        return min(self._output.jobs - 1, moving // _FRAMES_PER_WORKER)

    def _work(self, worker: Worker | None) -> None:
        while (number := self._next()) is not None:
            stretch = self._stretches[number]
            if worker:
                content = worker.call(number)
                self._advance(stretch.frames)
            else:
                content = self._draw(number, self._advance)
            self._output.spool.put(stretch.key, content)
            self._output.cache.put(stretch.key, content)

    def _next(self) -> int | None:
        with suppress(IndexError):
            return self._waiting.popleft()
        return None

    def _advance(self, frames: int) -> None:
        if self._stopped.is_set():
            raise CancelledError
        self._output.bar.advance(frames)
