"""The video codecs, and an encoder of one stretch of film."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import count, cycle, islice
from math import ceil
from typing import Any, NamedTuple

import av
from av.video.frame import PictureType

from perceptron.export.frames import Frame
from perceptron.export.planes import Argb, Planes, Yuv, Yuva
from perceptron.export.targets import Target

# Our pixels are sRGB. Tagged with BT.709's own curve, Safari shows them too light.
_BT709, _SRGB_CURVE, _LIMITED_RANGE = 1, 13, 1
ALPHA: Any = "matroska_block_additional"
# A picture that is held for so many seconds gets a keyframe. Otherwise ghosts of what faded out would stay on it.
_HELD = 0.25
# Within a beat it must be longer, or a run of quick steps would have a keyframe for each.
_PAUSE = 0.5
# The quantiser of x264's keyframes. They are what the eye rests on, so they are the finest.
_KEYFRAME = 22
_COARSEST = 51
# So many frames a second are finer than those between, and wipe out the specks that a moving line leaves behind.
_FINER_FPS = 7.5
# No stretch has motion for more seconds than this.
_LONGEST = 6


class Codec(NamedTuple):
    """`options` is told whether much of the picture drifts, as under a moving camera.

    Its packets for "nothing changed" are alike for any picture, and repeat every `period` frames. 0 if they do not.
    """

    name: str
    planes: type[Planes]
    options: Callable[[Target, bool], dict[str, str]]
    period: int = 0


def _x264(target: Target, drifts: bool) -> dict[str, str]:
    finer, coarser = (3, 9) if drifts else (4, 15)
    keyframe = _KEYFRAME + target.loss
    coarser = min(coarser, _COARSEST - keyframe)
    step = ceil(target.fps / _FINER_FPS)
    frames = range(step, step + ceil(_LONGEST * target.fps), step)
    zones = "/".join(f"{frame},{frame},q={keyframe + finer}" for frame in frames)
    quality = f"qp={keyframe + coarser}:ipratio={2 ** (coarser / 6):.3f}:zones={zones}"
    # These help with camera footage. On flat colours and sharp edges they only take time.
    unused = "psy=0:weightp=0:no-deblock=1:8x8dct=0"
    # B-frames would overlap the stretches' timestamps.
    order = "keyint=infinite:scenecut=0:bframes=0:ref=1:force-cfr=1:stitchable=1"
    # Searching fractions of a pixel takes a fifth of the time. That is worth it for a drift, or for a size limit.
    search = "subme=2" if drifts or target.loss else "subme=0"
    # The eye misses brightness sooner than colour, and the trellis buys a third of a decibel for little time.
    rounding = "trellis=1:chroma-qp-offset=1"
    settings = f"{quality}:{rounding}:{unused}:{order}:{search}:partitions=p8x8,i4x4"
    return {"preset": "superfast", "x264-params": settings, "forced-idr": "1"}


def _vp9(loss: int) -> dict[str, str]:
    quantiser = str(min(63, 22 + 2 * loss))
    quality = {"crf": quantiser, "qmin": quantiser, "qmax": quantiser, "b": "0", "g": "9999"}
    return {"deadline": "realtime", "cpu-used": "8", "lag-in-frames": "0", "static-thresh": "1", **quality}


# x264 numbers its frames up to 16, and then from 0 again.
H264 = Codec("libx264", Yuv, _x264, period=16)
VP9 = Codec("libvpx-vp9", Yuv, lambda target, drifts: _vp9(target.loss))
# Errors in the alpha show as a haze around the picture, so it is encoded more finely.
VP9_WITH_ALPHA = Codec("libvpx-vp9", Yuva, lambda target, drifts: _vp9(target.loss - 7))
QUICKTIME_ANIMATION = Codec("qtrle", Argb, lambda target, drifts: {"g": "999999"}, period=1)


class Packet(NamedTuple):
    """One encoded frame. VP9 keeps its alpha apart from the colours."""

    data: bytes
    is_keyframe: bool
    alpha: bytes


def is_held(frames: int, fps: float, *, ends_beat: bool = True) -> bool:
    return frames >= max(2, fps * (_HELD if ends_beat else _PAUSE))


def configure(context: Any, codec: Codec, target: Target, drifts: bool = True) -> None:
    context.width, context.height = target.size
    context.pix_fmt = codec.planes.pixel_format
    context.framerate = Fraction(target.fps)
    context.time_base = 1 / Fraction(target.fps)
    context.color_primaries, context.color_trc = _BT709, _SRGB_CURVE
    if codec.planes is not Argb:
        context.colorspace, context.color_range = _BT709, _LIMITED_RANGE
    context.thread_count = 1
    context.options = codec.options(target, drifts) | {"flags": "+global_header"}


class Encoder:
    """It starts with a keyframe and knows nothing of other stretches, so they can be made in any order."""

    def __init__(self, codec: Codec, target: Target, drifts: bool = True) -> None:
        self._context: Any = av.CodecContext.create(codec.name, "w")
        configure(self._context, codec, target, drifts)
        self._codec, self._target = codec, target
        self._planes = codec.planes(target.size)
        self._packets: list[Packet] = []
        self._times = count()
        self._last_keyframe = 0

    @property
    def frames(self) -> int:
        return len(self._packets)

    def add(self, frames: Iterable[Frame], *, ends_beat: bool = True) -> None:
        """All are converted before the first is encoded."""
        for converted, times in [(self._planes.convert(frame), frame.times) for frame in frames]:
            self._show(converted(), times, is_held(times, float(self._target.fps), ends_beat=ends_beat))

    def finish(self) -> list[Packet]:
        self._keep(self._context.encode(None))
        return self._packets

    def _show(self, picture: av.VideoFrame, times: int, is_hold: bool) -> None:
        """A held frame costs nearly as much to encode as a moving one, so whole periods of them are copied."""
        period = self._codec.period
        copied = (times - 1) // period * period if period else 0
        for done in range(times - copied):
            self._encode(picture, is_keyframe=is_hold and not done)
        if copied:
            first = (self.frames - self._last_keyframe - 1) % period
            self._packets += islice(cycle(_unchanged(self._codec, self._target)), first, first + copied)

    def _encode(self, picture: av.VideoFrame, is_keyframe: bool = False) -> None:
        picture.pts = next(self._times)
        picture.pict_type = PictureType.I if is_keyframe else PictureType.NONE
        self._keep(self._context.encode(picture))

    def _keep(self, packets: list[Any]) -> None:
        for packet in packets:
            if packet.is_keyframe:
                self._last_keyframe = self.frames
            alpha = bytes(packet.get_sidedata(ALPHA)) if packet.has_sidedata(ALPHA) else b""
            self._packets.append(Packet(bytes(packet), packet.is_keyframe, alpha))


@lru_cache(maxsize=8)
def _unchanged(codec: Codec, target: Target) -> list[Packet]:
    """One period of the packets that follow a keyframe of middle grey, which is exact at any quality."""
    encoder, grey = Encoder(codec, target, drifts=False), av.VideoFrame(*target.size, codec.planes.pixel_format)
    for plane in grey.planes:
        plane.update(b"\x80" * plane.buffer_size)
    for _ in range(1 + codec.period):
        encoder._encode(grey)
    return encoder.finish()[1:]
