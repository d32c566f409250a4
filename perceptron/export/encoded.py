"""A film whose frames are all encoded. Its files and clips are put together with no more drawing or encoding."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple

import av
import msgspec
import numpy as np
from av.packet import PacketSideData, packet_sidedata_type_from_literal

from perceptron.export.codecs import ALPHA, Codec, Packet, configure
from perceptron.export.frames import png_of
from perceptron.export.painter import Painter
from perceptron.export.sound import Soundtrack
from perceptron.export.spool import Spool
from perceptron.export.targets import Target
from perceptron.film.film import Film
from perceptron.stage.timeline import Beat, Span, Timeline


class Container(NamedTuple):
    name: str
    audio: Literal["aac", "libopus"]
    options: dict[str, str]


MP4 = Container("mp4", "aac", {"movflags": "+faststart"})
MOV = Container("mov", "aac", {"movflags": "+faststart"})
WEBM = Container("webm", "libopus", {})


class EncodedBeat(NamedTuple):
    """The keys of its stretches. `drawn` is None when the player made its frames."""

    keys: list[str]
    drawn: Beat | None


@dataclass(frozen=True)
class Video:
    film: Film
    target: Target
    codec: Codec
    spool: Spool
    beats: Sequence[EncodedBeat]

    def write(self, path: Path, container: Container, first: int = 0, stop: int | None = None) -> None:
        """The beats from `first` up to `stop`, with their sound. Only a video encoded `as_clips` has parts."""
        fps = float(self.target.fps)
        timeline = self.film.timeline.part(first, stop, fps)
        options = {"fflags": "+bitexact", **container.options}
        # The prefix keeps FFmpeg from reading a colon in the name as a protocol.
        with av.open(f"file:{path}", "w", container.name, container_options=options) as file:
            stream = self._add_stream(file, container)
            stream.time_base = 1 / Fraction(self.target.fps)
            sound = Soundtrack(file, timeline, fps, container.audio) if timeline.has_sound else None
            self._mark_chapters(file, timeline)
            for number, packet in enumerate(self._packets(self.beats[first:stop])):
                if sound:
                    sound.write_until(number / fps)
                packet.stream = stream
                file.mux_one(packet)
            if sound:
                sound.finish()

    def mp4(self, first: int = 0, stop: int | None = None) -> bytes:
        # Moving the index to the front needs a file with a name.
        with TemporaryDirectory(prefix="perceptron-") as folder:
            self.write(path := Path(folder, "clip.mp4"), MP4, first, stop)
            return path.read_bytes()

    def poster(self, index: int) -> bytes:
        """A beat's last frame, as PNG."""
        if drawn := self.beats[index].drawn:
            painter = Painter(self.film.stage, self.target)
            painter.paint(self.film.picture(drawn))
            return png_of(painter.pixels)
        with av.open(BytesIO(self.mp4(index, index + 1)), "r") as file:
            (last,) = deque(file.decode(video=0), maxlen=1)
        return png_of(np.asarray(last.to_ndarray(format="bgra", interpolation="BICUBIC"), np.uint8))

    def _add_stream(self, file: Any, container: Container) -> Any:
        """Copied from a model, because a stream that is made directly keeps an idle encoder open: 120 MB for VP9."""
        with av.open(BytesIO(), "w", container.name) as scrap:
            model: Any = scrap.add_stream(self.codec.name, self.target.fps)
            configure(model.codec_context, self.codec, self.target)
            scrap.start_encoding()
            return file.add_stream_from_template(model)

    def _packets(self, beats: Iterable[EncodedBeat]) -> Iterator[Any]:
        stretches = (self.spool.get(key) for beat in beats for key in beat.keys)
        frames = (one for stretch in stretches for one in msgspec.msgpack.decode(stretch, type=list[Packet]))
        time_base = 1 / Fraction(self.target.fps)
        for number, frame in enumerate(frames):
            packet: Any = av.Packet(frame.data)
            packet.pts = packet.dts = number
            packet.time_base, packet.duration, packet.is_keyframe = time_base, 1, frame.is_keyframe
            if frame.alpha:
                alpha: Any = PacketSideData(packet_sidedata_type_from_literal(ALPHA), len(frame.alpha))  # type: ignore[call-arg]
                alpha.update(frame.alpha)
                packet.set_sidedata(alpha)
            yield packet

    def _mark_chapters(self, file: Any, timeline: Timeline) -> None:
        spans = list(timeline.chapters(float(self.target.fps)))
        if len(spans) > 1:
            file.set_chapters([self._chapter(number, span) for number, span in enumerate(spans, 1)])

    def _chapter(self, number: int, span: Span) -> dict[str, Any]:
        return {
            "id": number,
            "start": round(span.start * 1000),
            "end": round(span.end * 1000),
            "time_base": Fraction(1, 1000),
            "metadata": {"title": self.film.chapter_title(span.beat)},
        }
