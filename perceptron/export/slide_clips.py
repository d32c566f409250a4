"""Cuts the finished film into a clip for each slide. Every beat starts on a keyframe, so nothing is encoded again."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from io import BytesIO
from typing import Any, NamedTuple

import av

from perceptron.export.slide_plan import Slide


class Clip(NamedTuple):
    """An MP4, and its last frame as a JPEG."""

    video: bytes
    poster: bytes


def clips_of(video: bytes, slides: Sequence[Slide]) -> Iterator[Clip]:
    with av.open(BytesIO(video), "r") as film:
        pictures = film.streams.video[0]
        packets = [packet for packet in film.demux(pictures, *film.streams.audio) if packet.size]
        frames = [packet for packet in packets if packet.stream is pictures]
        sound = [packet for packet in packets if packet.stream is not pictures]
        for slide in slides:
            own = frames[slide.frames.start : slide.frames.stop]
            start, end = _start(own[0]), _end(own[-1])
            is_spoken = any(beat.audio for beat in slide.beats)
            speech = _sound_between(sound, start, end) if is_spoken else []
            yield Clip(_remuxed([*own, *speech], start), _last_frame(own))


def _start(packet: Any) -> Fraction:
    return Fraction(packet.pts * packet.time_base)


def _end(packet: Any) -> Fraction:
    return Fraction((packet.pts + packet.duration) * packet.time_base)


def _sound_between(sound: Sequence[Any], start: Fraction, end: Fraction) -> list[Any]:
    """With one packet before the start, which AAC needs to decode the first. The file tells players to skip it."""
    return list(sound[max(0, bisect_right(sound, start, key=_end) - 1) : bisect_right(sound, end, key=_end)])


def _remuxed(packets: Sequence[Any], start: Fraction) -> bytes:
    file = BytesIO()
    with av.open(file, "w", "mp4", container_options={"fflags": "+bitexact"}) as clip:
        sources = dict.fromkeys(packet.stream for packet in packets)
        streams = {source: clip.add_stream_from_template(source) for source in sources}
        for packet in sorted(packets, key=_start):
            # A copy, since writing a packet changes it, and neighbouring clips share a little sound.
            copy = av.Packet(bytes(packet))
            copy.stream, copy.time_base = streams[packet.stream], packet.time_base
            copy.pts = copy.dts = packet.pts - round(start / packet.time_base)
            copy.duration, copy.is_keyframe = packet.duration, packet.is_keyframe
            clip.mux(copy)
    return file.getvalue()


def _last_frame(packets: Sequence[Any]) -> bytes:
    decoder: Any = av.CodecContext.create("h264", "r")
    decoder.extradata = packets[0].stream.codec_context.extradata
    keyframe = max(index for index, packet in enumerate(packets) if packet.is_keyframe)
    for packet in (*packets[keyframe:], None):
        for frame in decoder.decode(packet):
            last = frame
    file = BytesIO()
    last.to_image().save(file, "JPEG", quality=92, subsampling=0)
    return file.getvalue()
