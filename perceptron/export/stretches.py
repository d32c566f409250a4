"""A video is made in stretches, on several threads. The film alone decides the cuts, so any `jobs` gives one file.

Cairo, NumPy and the encoders all work without Python's lock. Threads therefore share the cores, and unlike
processes they need no start-up, no copy of the trace and no `__main__` guard.
"""

import os
from collections.abc import Iterator
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Future, ThreadPoolExecutor, wait
from itertools import pairwise
from math import ceil
from threading import Event
from typing import NamedTuple

import msgspec

from perceptron.export.codecs import Codec, Encoder, is_held
from perceptron.export.encoded import EncodedBeat, Video
from perceptron.export.frames import Copier, Frame, Pixels, Rect
from perceptron.export.keys import digest
from perceptron.export.output import Output
from perceptron.export.painter import Painter
from perceptron.export.screen import Screen
from perceptron.stage.timeline import Beat

# Seconds of motion in one stretch. Shorter ones cost more keyframes; longer ones leave cores idle after a small edit.
_MOTION = 2.5
# Seconds in a stretch of finished pictures. A player decodes up to so much to seek.
_FINISHED = 5


class _Piece(NamedTuple):
    """Some frames of one beat."""

    beat: Beat
    numbers: range
    key: str


def encode(output: Output, codec: Codec, *, as_clips: bool = False) -> Video:
    """A hold's keyframe starts the next beat's motion too, which halves the keyframes.

    With `as_clips` each beat has its own, so that the video can be cut at any beat.
    """
    screen = _Encoding(output, codec, as_clips)
    try:
        film = output.play(screen)
        screen.finish()
    finally:
        screen.stop()
    return Video(film, output.target, codec, output.spool, screen.beats)


def stretches_of(beat: Beat, fps: float) -> Iterator[range]:
    """The beat's motion in equal parts. The last one has the hold too."""
    moving = beat.moving_frames(fps)
    count = min(moving, ceil(moving / fps / _MOTION))
    starts = [moving * part // count for part in range(count)]
    return (range(start, stop) for start, stop in pairwise([*starts, beat.frames(fps)]))


def drifts(beat: Beat) -> bool:
    """Does much of the picture move slowly? It does under a moving camera, and when a tilted sheet rocks."""
    return beat.start.camera != beat.end.camera or beat.end.camera.tilt > 0


class _Encoding(Screen):
    needs = "frames"

    def __init__(self, output: Output, codec: Codec, as_clips: bool) -> None:
        self._output, self._codec, self._as_clips = output, codec, as_clips
        self._hold: list[_Piece] = []
        self._fps = float(output.target.fps)
        self._pool = ThreadPoolExecutor(output.jobs)
        self._tasks: list[Future[None]] = []
        self._stopped = Event()
        self.beats: list[EncodedBeat] = []
        # Finished pictures come in order, so one more thread encodes them while the player draws the next.
        self._in_order = ThreadPoolExecutor(1)
        self._adding: Future[None] | None = None
        self._copier = Copier(output.target.size)
        self._encoder: Encoder | None = None
        self._finished: list[str] = []

    def beat(self, beat: Beat) -> None:
        whole, parts = self._output.keys.of_beat(beat), list(stretches_of(beat, self._fps))
        hold = range(beat.moving_frames(self._fps) - 1, beat.frames(self._fps))
        passes_hold_on = is_held(len(hold), self._fps) and not self._as_clips
        if passes_hold_on:
            hold = range(self._still_from(beat, parts[-1].start, hold.start), hold.stop)
            parts[-1] = range(parts[-1].start, hold.start)
        self.beats.append(EncodedBeat([], beat))
        for numbers in parts:
            self._submit([_Piece(beat, numbers, whole)] if numbers else [])
        if passes_hold_on:
            self._hold = [_Piece(beat, hold, whole)]

    def pixels(self, rgba: Pixels, count: int = 1, dirty: list[Rect] | None = None) -> None:
        self._submit([])
        self._wait_for_pixels()
        self._adding = self._in_order.submit(self._add, self._copier.frame(rgba, count, dirty))

    def cut(self) -> None:
        self._submit([])
        self._wait_for_pixels()
        self._close_stretch()
        self.beats.append(EncodedBeat(self._finished, None))
        self._finished = []

    def finish(self) -> None:
        self._submit([])
        for task in wait(self._tasks, return_when=FIRST_EXCEPTION).done:
            task.result()

    def stop(self) -> None:
        self._stopped.set()
        for pool in (self._pool, self._in_order):
            pool.shutdown(cancel_futures=True)

    def _still_from(self, beat: Beat, earliest: int, frame: int) -> int:
        """A motion may come to rest before its time is up."""
        while frame > earliest and beat.state_of_frame(frame - 1, self._fps) == beat.end:
            frame -= 1
        return frame

    def _submit(self, motion: list[_Piece]) -> None:
        """One stretch: the hold that is waiting, if any, and then this motion."""
        pieces, self._hold = self._hold + motion, []
        if pieces:
            key = digest(self._codec.name, [(one.key, one.numbers.start, one.numbers.stop) for one in pieces])
            self.beats[-1].keys.append(key)
            self._tasks.append(self._pool.submit(self._provide, key, pieces))

    def _provide(self, key: str, pieces: list[_Piece]) -> None:
        output, frames = self._output, sum(len(piece.numbers) for piece in pieces)
        if key in output.spool:
            self._advance(frames)
        elif content := output.cache.get(key):
            output.spool.put(key, content)
            self._advance(frames)
        else:
            content = self._drawn(pieces)
            output.spool.put(key, content)
            output.cache.put(key, content)

    def _drawn(self, pieces: list[_Piece]) -> bytes:
        film, target = self._output.film, self._output.target
        encoder = Encoder(self._codec, target, drifts(pieces[-1].beat))
        pictures = (one for piece in pieces for one in film.frames(piece.beat, self._fps, piece.numbers))
        left = sum(len(piece.numbers) for piece in pieces)
        has_hold = pieces[-1].numbers.stop == pieces[-1].beat.frames(self._fps)
        for frame in Painter(film.stage, target).frames(pictures):
            left -= frame.times
            encoder.add(frame, self._advance, ends_beat=has_hold and not left)
        return msgspec.msgpack.encode(encoder.finish())

    def _add(self, frame: Frame) -> None:
        self._encoder = self._encoder or Encoder(self._codec, self._output.target)
        self._encoder.add(frame, self._advance)
        if self._encoder.frames >= _FINISHED * self._fps:
            self._close_stretch()

    def _close_stretch(self) -> None:
        if self._encoder:
            self._finished.append(os.urandom(16).hex())
            self._output.spool.put(self._finished[-1], msgspec.msgpack.encode(self._encoder.finish()))
            self._encoder = None

    def _wait_for_pixels(self) -> None:
        if self._adding:
            self._adding.result()

    def _advance(self, frames: int) -> None:
        if self._stopped.is_set():
            raise CancelledError
        self._output.bar.advance(frames)
