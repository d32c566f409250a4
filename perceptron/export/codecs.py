"""The video codecs, and an encoder of one stretch of film."""

from collections.abc import Callable
from fractions import Fraction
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


class Codec(NamedTuple):
    """`options` takes the loss: 0 for the usual quality, and more for a smaller file."""

    name: str
    planes: type[Planes]
    options: Callable[[int], dict[str, str]]


def _x264(loss: int) -> dict[str, str]:
    # A size limit is worth the wait for a slower preset. B-frames would overlap the stretches' timestamps.
    preset = "veryfast" if loss else "ultrafast"
    settings = f"deblock=0,0:qp={25 + loss}:keyint=infinite:scenecut=0:bframes=0:force-cfr=1"
    return {"preset": preset, "x264-params": settings, "forced-idr": "1"}


def _vp9(loss: int) -> dict[str, str]:
    quantiser = str(min(63, 22 + 2 * loss))
    quality = {"crf": quantiser, "qmin": quantiser, "qmax": quantiser, "b": "0", "g": "9999"}
    return {"deadline": "realtime", "cpu-used": "8", "lag-in-frames": "0", "static-thresh": "1", **quality}


H264 = Codec("libx264", Yuv, _x264)
VP9 = Codec("libvpx-vp9", Yuv, _vp9)
# Errors in the alpha show as a haze around the picture, so it is encoded more finely.
VP9_WITH_ALPHA = Codec("libvpx-vp9", Yuva, lambda loss: _vp9(loss - 7))
QUICKTIME_ANIMATION = Codec("qtrle", Argb, lambda loss: {"g": "9999"})


class Packet(NamedTuple):
    """One encoded frame. VP9 keeps its alpha apart from the colours."""

    data: bytes
    is_keyframe: bool
    alpha: bytes


def configure(context: Any, codec: Codec, target: Target) -> None:
    context.width, context.height = target.size
    context.pix_fmt = codec.planes.pixel_format
    context.framerate = Fraction(target.fps)
    context.time_base = 1 / Fraction(target.fps)
    context.color_primaries, context.color_trc = _BT709, _SRGB_CURVE
    if codec.planes is not Argb:
        context.colorspace, context.color_range = _BT709, _LIMITED_RANGE
    context.thread_count = 1
    context.options = codec.options(target.loss) | {"flags": "+global_header"}


class Encoder:
    """It starts with a keyframe and knows nothing of other stretches, so they can be made in any order."""

    def __init__(self, codec: Codec, target: Target) -> None:
        self._context: Any = av.CodecContext.create(codec.name, "w")
        configure(self._context, codec, target)
        self._planes = codec.planes(target.size)
        self._held = max(2, _HELD * target.fps)
        self._packets: list[Packet] = []
        self.frames = 0

    def add(self, frame: Frame, advance: Callable[[int], None]) -> None:
        picture = self._planes.update(frame)
        picture.pict_type = PictureType.I if frame.times >= self._held else PictureType.NONE
        for _ in range(frame.times):
            picture.pts = self.frames
            self._keep(self._context.encode(picture))
            picture.pict_type = PictureType.NONE
            self.frames += 1
            advance(1)

    def finish(self) -> list[Packet]:
        self._keep(self._context.encode(None))
        return self._packets

    def _keep(self, packets: list[Any]) -> None:
        for packet in packets:
            alpha = bytes(packet.get_sidedata(ALPHA)) if packet.has_sidedata(ALPHA) else b""
            self._packets.append(Packet(bytes(packet), packet.is_keyframe, alpha))
