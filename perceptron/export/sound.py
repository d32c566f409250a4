"""A film's sound: beats wait for their clips, and the clips are laid on one track."""

from collections.abc import Iterator
from io import BytesIO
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
        self._layout, self._blocks = "mono", _track(timeline, fps)
        if timeline.sound:
            self._layout, self._blocks = "stereo", _mixed(self._blocks, timeline.sound, timeline.sound_from)
        self._stream = container.add_stream(codec, rate=RATE, layout=self._layout)
        self._stream.bit_rate = _BIT_RATES[codec] * self._stream.channels
        self._written = 0

    def write_until(self, seconds: float) -> None:
        from av import AudioFrame

        while self._written < seconds * RATE and (block := next(self._blocks, None)) is not None:
            frame = AudioFrame.from_ndarray(block.reshape(1, -1), format="flt", layout=self._layout)
            frame.sample_rate, frame.pts = RATE, self._written
            self._container.mux(self._stream.encode(frame))
            self._written += len(block)

    def finish(self) -> None:
        self.write_until(inf)
        self._container.mux(self._stream.encode(None))


def _mixed(speech: Iterator[Samples], wav: bytes, start: float) -> Iterator[Samples]:
    """The speech on both channels, over a Manim scene's own sound from `start` on. It ends when the speech does."""
    import av

    waiting, resampler = av.AudioFifo(), av.AudioResampler("flt", "stereo", RATE)
    with av.open(BytesIO(wav), "r") as file:
        frames = (new for old in chain(file.decode(audio=0), [None]) for new in resampler.resample(old))

        def read(count: int) -> Samples:
            while waiting.samples < count and (frame := next(frames, None)):
                frame.pts = None
                waiting.write(frame)
            samples = np.zeros((count, 2), np.float32)
            if count and (own := waiting.read(count, partial=True)):
                samples[: own.samples] = own.to_ndarray().reshape(-1, 2)
            return samples

        read(round(start * RATE))
        for block in speech:
            yield np.clip(read(len(block)) + block[:, None], -1, 1)


def _track(timeline: Timeline, fps: float) -> Iterator[Samples]:
    """Each beat's clip and then silence, cut to the sample at which the next beat starts."""
    for beat, start, end in timeline.spans(fps):
        left = round(end * RATE) - round(start * RATE)
        blocks = chain(levelled(beat.audio) if beat.audio else (), repeat(_SILENCE))
        while left:
            block = next(blocks)[:left]
            left -= len(block)
            yield block
