"""A video is made in stretches. The film alone decides the cuts, so any `jobs` gives one file."""

import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from math import ceil

import av
import msgspec

from perceptron.export.codecs import Codec, Encoder, is_held
from perceptron.export.encoded import EncodedBeat, Video
from perceptron.export.frames import Copier, Frame, Pixels, Rect
from perceptron.export.jobs import Piece, Stretch, provide
from perceptron.export.keys import digest
from perceptron.export.output import Output
from perceptron.export.screen import Screen
from perceptron.stage.timeline import Beat

# Seconds of motion in one stretch. Shorter ones cost more keyframes; longer ones leave cores idle after a small edit.
_MOTION = 4
# Seconds in a stretch of finished pictures. A player decodes up to so much to seek.
_FINISHED = 5


def encode(output: Output, codec: Codec, *, as_clips: bool = False) -> Video:
    """A hold's keyframe starts the next beat's motion too, which halves the keyframes.

    With `as_clips` each beat has its own, so that the video can be cut at any beat.
    """
    with ThreadPoolExecutor(1) as in_order:
        screen = _Encoding(output, codec, as_clips, in_order)
        film = output.play(screen)
    screen.close_hold()
    provide(screen.stretches, output, codec)
    return Video(film, output.target, codec, output.spool, screen.beats)


def stretches_of(beat: Beat, fps: float) -> Iterator[range]:
    """The beat's motion in equal parts. The last one has the hold too."""
    moving = beat.moving_frames(fps)
    count = min(moving, ceil(moving / fps / _MOTION))
    starts = [moving * part // count for part in range(count)]
    return (range(start, stop) for start, stop in pairwise([*starts, beat.frames(fps)]))


class _Encoding(Screen):
    """Cuts the film's own beats into stretches, to be drawn later.

    Finished pictures cannot wait, so the thread of `in_order` encodes one while the player draws the next.
    """

    needs = "frames"

    def __init__(self, output: Output, codec: Codec, as_clips: bool, in_order: ThreadPoolExecutor) -> None:
        self._output, self._codec, self._as_clips = output, codec, as_clips
        self._hold: list[Piece] = []
        self._fps = float(output.target.fps)
        self.stretches: list[Stretch] = []
        self.beats: list[EncodedBeat] = []
        self._in_order = in_order
        self._adding: Future[None] | None = None
        self._copier = Copier(output.target.size)
        self._encoder: Encoder | None = None
        self._finished: list[str] = []

    def beat(self, beat: Beat) -> None:
        whole, parts = self._output.keys.of_beat(beat), list(stretches_of(beat, self._fps))
        hold = range(beat.moving_frames(self._fps) - 1, beat.frames(self._fps))
        has_hold = is_held(len(hold), self._fps)
        if has_hold:
            hold = range(self._still_from(beat, parts[-1].start, hold.start), hold.stop)
            parts[-1] = range(parts[-1].start, hold.start)
        self.beats.append(EncodedBeat([], beat))
        for numbers in parts:
            self._add_stretch([Piece(beat, numbers, whole)] if numbers else [])
        if has_hold:
            self._hold = [Piece(beat, hold, whole)]
        if self._as_clips:
            self.close_hold()

    def pixels(self, rgba: Pixels, count: int = 1, dirty: list[Rect] | None = None) -> None:
        self.close_hold()
        self._wait_for_pixels()
        self._adding = self._in_order.submit(self._add, self._copier.frame(rgba, count, dirty))

    def cut(self) -> None:
        self.close_hold()
        self._wait_for_pixels()
        self._close_stretch()
        self.beats.append(EncodedBeat(self._finished, None))
        self._finished = []

    def close_hold(self) -> None:
        """The hold that is waiting, if any, is a stretch by itself."""
        self._add_stretch([])

    def _still_from(self, beat: Beat, earliest: int, frame: int) -> int:
        """A motion may come to rest before its time is up."""
        while frame > earliest and beat.state_of_frame(frame - 1, self._fps) == beat.end:
            frame -= 1
        return frame

    def _add_stretch(self, motion: list[Piece]) -> None:
        """The hold that is waiting, if any, and then this motion."""
        pieces, self._hold = self._hold + motion, []
        if pieces:
            encoder = self._codec.name, av.__version__, av.library_versions
            key = digest(encoder, [(one.key, one.numbers.start, one.numbers.stop) for one in pieces])
            self.beats[-1].keys.append(key)
            self.stretches.append(Stretch(key, pieces))

    def _add(self, frame: Frame) -> None:
        self._encoder = self._encoder or Encoder(self._codec, self._output.target)
        self._encoder.add([frame])
        self._output.bar.advance(frame.times)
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
