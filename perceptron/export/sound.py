"""A film's sound: beats wait for their clips, and the clips are laid on one track."""

from collections.abc import Iterator
from itertools import chain, repeat
from math import inf
from typing import TYPE_CHECKING, Literal

import numpy as np

from perceptron.export.clips import RATE, Samples, clip_seconds, levelled
from perceptron.limits import require_film_length
from perceptron.stage.timeline import Timeline

if TYPE_CHECKING:
    from av.container import OutputContainer

BREATH = 0.35
_BIT_RATES = {"aac": 96_000, "libopus": 64_000}
_SILENCE = np.zeros(RATE // 10, np.float32)


def waiting_for_audio(timeline: Timeline) -> Timeline:
    beats = (beat.saying_for(clip_seconds(beat.audio) + BREATH) if beat.audio else beat for beat in timeline.beats)
    waiting = Timeline(tuple(beats))
    require_film_length(waiting.seconds, "Use shorter audio clips, or leave some beats out.")
    return waiting


class Soundtrack:
    """The container's audio stream. Make it before the first packet is written."""

    def __init__(
        self, container: "OutputContainer", timeline: Timeline, fps: float, codec: Literal["aac", "libopus"]
    ) -> None:
        self._container = container
        self._stream = container.add_stream(codec, rate=RATE, layout="mono")
        self._stream.bit_rate = _BIT_RATES[codec]
        self._blocks = _track(timeline, fps)
        self._written = 0

    def write_until(self, seconds: float) -> None:
        from av import AudioFrame

        while self._written < seconds * RATE and (block := next(self._blocks, None)) is not None:
            frame = AudioFrame.from_ndarray(block[None], format="flt", layout="mono")
            frame.sample_rate, frame.pts = RATE, self._written
            self._container.mux(self._stream.encode(frame))
            self._written += len(block)

    def finish(self) -> None:
        self.write_until(inf)
        self._container.mux(self._stream.encode(None))


def _track(timeline: Timeline, fps: float) -> Iterator[Samples]:
    """Each beat's clip and then silence, cut to the sample at which the next beat starts."""
    for beat, start, end in timeline.spans(fps):
        left = round(end * RATE) - round(start * RATE)
        blocks = chain(levelled(beat.audio) if beat.audio else (), repeat(_SILENCE))
        while left:
            block = next(blocks)[:left]
            left -= len(block)
            yield block
