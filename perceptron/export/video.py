"""MP4 and WebM. The film is encoded in stretches of a fixed length, so any number of threads gives the same file."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Semaphore
from typing import Any, Literal, NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

from perceptron.drawing.layout import Size
from perceptron.drawing.order import Film
from perceptron.export.frames import Frame, Take
from perceptron.export.sound import Soundtrack
from perceptron.export.yuv import Converter, Patch

# Each stretch begins with a keyframe, so this is also how far a player may have to decode to seek.
STRETCH_SECONDS = 5
_BT709, _LIMITED_RANGE = 1, 1
# Drawing keeps about this many encoders busy, and each more costs memory.
_DEFAULT_JOBS = 4
# A fade changes most of each frame, and such changes must not pile up in memory.
_LARGE, _QUEUED_LARGE = 10_000, 8


class Codec(NamedTuple):
    """`options` takes the loss: 0 for the usual quality, and more for a smaller file."""

    container: str
    container_options: dict[str, str]
    video: str
    options: Callable[[int], dict[str, str]]
    audio: Literal["aac", "libopus"]


def _x264(loss: int) -> dict[str, str]:
    # A size limit is worth the wait for a slower preset. B-frames would overlap the stretches' timestamps.
    preset = "veryfast" if loss else "ultrafast"
    return {"preset": preset, "x264-params": f"deblock=0,0:qp={25 + loss}:keyint=infinite:scenecut=0:bframes=0"}


def _vp9(loss: int) -> dict[str, str]:
    quantiser = str(min(63, 22 + 2 * loss))
    quality = {"crf": quantiser, "qmin": quantiser, "qmax": quantiser, "b": "0", "g": "9999"}
    return {"deadline": "realtime", "cpu-used": "8", "lag-in-frames": "0", "static-thresh": "1", **quality}


H264 = Codec("mp4", {"movflags": "+faststart"}, "libx264", _x264, "aac")
VP9 = Codec("webm", {}, "libvpx-vp9", _vp9, "libopus")

_Work = SimpleQueue[tuple[Patch | None, int] | None]


class VideoWriter:
    def __init__(self, codec: Codec, size: Size, fps: int, loss: int = 0, jobs: int | None = None) -> None:
        self._codec, self._size, self._fps, self._loss = codec, size, fps, loss
        self._jobs = jobs or min(_DEFAULT_JOBS, os.cpu_count() or 1)
        self._converter = Converter(size)
        self._stretches: deque[Future[list[Any]]] = deque()
        self._work: _Work = SimpleQueue()
        self._frames = 0
        self._room = Semaphore(_QUEUED_LARGE)
        self._stop = Event()

    def write(self, path: Path, film: Film, shoot: Callable[[Take], None]) -> None:
        options = {"fflags": "+bitexact", **self._codec.container_options}
        # The prefix keeps FFmpeg from reading a colon in the name as a protocol.
        with av.open(f"file:{path}", "w", self._codec.container, container_options=options) as self._file:
            self._stream = self._add_stream()
            voiced = any(beat.audio for beat in film.story.beats)
            self._sound = Soundtrack(self._file, film.story, self._fps, self._codec.audio) if voiced else None
            _mark_chapters(self._file, film, self._fps)
            with ThreadPoolExecutor(self._jobs) as self._pool:
                try:
                    shoot(self._take)
                    self._work.put(None)
                    self._collect(0)
                finally:
                    self._stop.set()
                    self._work.put(None)
            if self._sound:
                self._sound.finish()

    def _add_stream(self) -> Any:
        """Copied from a model, because a stream that is made directly keeps an idle encoder open: 120 MB for VP9."""
        with av.open(BytesIO(), "w", self._codec.container) as scrap:
            model: Any = scrap.add_stream(self._codec.video, self._fps)
            self._configure(model.codec_context)
            scrap.start_encoding()
            return self._file.add_stream_from_template(model)

    def _configure(self, context: Any) -> None:
        context.width, context.height, context.pix_fmt = *self._size, "yuv420p"
        context.time_base, context.framerate = Fraction(1, self._fps), Fraction(self._fps)
        context.colorspace = context.color_primaries = context.color_trc = _BT709
        context.color_range, context.thread_count = _LIMITED_RANGE, 1
        context.options = self._codec.options(self._loss) | {"flags": "+global_header"}

    def _take(self, frame: Frame) -> None:
        patch, left, stretch = self._converter.update(frame), frame.count, STRETCH_SECONDS * self._fps
        while _is_large(patch) and not self._room.acquire(timeout=0.1):
            # An encoder that has failed makes no room, so its error must be heard.
            self._collect(len(self._stretches))
        while left:
            if not self._frames % stretch:
                self._work.put(None)
                # One stretch more than there are encoders may wait, so that none of them is ever idle.
                self._collect(self._jobs)
                self._work = SimpleQueue()
                first = self._converter.planes.copy()
                self._stretches.append(self._pool.submit(self._encode, first, self._frames, self._work))
            count = min(left, stretch - self._frames % stretch)
            self._work.put((patch, count))
            self._frames, left, patch = self._frames + count, left - count, None

    def _encode(self, planes: NDArray[np.uint8], number: int, work: _Work) -> list[Any]:
        encoder: Any = av.CodecContext.create(self._codec.video, "w")
        self._configure(encoder)
        frame, packets = av.VideoFrame.from_numpy_buffer(planes, "yuv420p"), []
        while item := work.get():
            patch, count = item
            if patch:
                patch.apply(planes)
            if _is_large(patch):
                self._room.release()
            for frame.pts in range(number, number + count):
                if self._stop.is_set():
                    return []
                packets += encoder.encode(frame)
            number += count
        return [*packets, *encoder.encode(None)]

    def _collect(self, pending: int) -> None:
        """Write finished stretches in order, and wait until no more than so many are left."""
        while self._stretches and (len(self._stretches) > pending or self._stretches[0].done()):
            for packet in self._stretches.popleft().result():
                if self._sound:
                    self._sound.write_until(packet.pts / self._fps)
                packet.stream, packet.duration = self._stream, 1
                self._file.mux(packet)


def _is_large(patch: Patch | None) -> bool:
    return patch is not None and len(patch.blocks) > _LARGE


def _mark_chapters(file: Any, film: Film, fps: int) -> None:
    chapters = [
        {
            "id": number,
            "start": round(span.start * 1000),
            "end": round(span.end * 1000),
            "time_base": Fraction(1, 1000),
            "metadata": {"title": film.brief.words(f"chapter.{span.beat.chapter}")},
        }
        for number, span in enumerate(film.story.chapters(fps), 1)
    ]
    if len(chapters) > 1:
        file.set_chapters(chapters)
