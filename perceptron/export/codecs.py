"""The video codecs, and an encoder of one stretch of film."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import count, cycle, islice
from typing import Any, NamedTuple

import av
import numpy as np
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
# When so many packets in a row equal those of a period before, the encoder has no more to add to a picture.
_SETTLED = 2


class Codec(NamedTuple):
    """`options` takes the loss: 0 for the usual quality, and more for a smaller file. It is also told whether
    the whole picture drifts, as under a moving camera.

    While a picture is held, the encoder's output comes to repeat every `period` frames. 0 if it may not.
    """

    name: str
    planes: type[Planes]
    options: Callable[[int, bool], dict[str, str]]
    period: int = 0


def _x264(loss: int, drifts: bool) -> dict[str, str]:
    # Keyframes are what the eye rests on, so they are finer than the motion between them.
    coarser = 5 if drifts else 8
    quality = f"qp={min(51, 23 + coarser + loss)}:ipratio={2 ** (coarser / 6):.3f}:psy=0:weightp=0"
    # B-frames would overlap the stretches' timestamps.
    order = "keyint=infinite:scenecut=0:bframes=0:force-cfr=1:stitchable=1"
    # A size limit is worth the wait for a slower preset.
    preset = "veryfast" if loss else "superfast"
    # These search a little harder than the quick preset does, which saves a tenth of the bytes.
    search = "partitions=p8x8,i8x8,i4x4:subme=2"
    return {"preset": preset, "x264-params": f"{quality}:{search}:{order}", "forced-idr": "1"}


def _vp9(loss: int, drifts: bool) -> dict[str, str]:
    quantiser = str(min(63, 22 + 2 * loss))
    quality = {"crf": quantiser, "qmin": quantiser, "qmax": quantiser, "b": "0", "g": "9999"}
    return {"deadline": "realtime", "cpu-used": "8", "lag-in-frames": "0", "static-thresh": "1", **quality}


# x264 counts its frames up to 32, and then from 0 again.
H264 = Codec("libx264", Yuv, _x264, period=32)
VP9 = Codec("libvpx-vp9", Yuv, _vp9)
# Errors in the alpha show as a haze around the picture, so it is encoded more finely.
VP9_WITH_ALPHA = Codec("libvpx-vp9", Yuva, lambda loss, drifts: _vp9(loss - 7, drifts))
QUICKTIME_ANIMATION = Codec("qtrle", Argb, lambda loss, drifts: {"g": "999999"}, period=1)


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
    context.options = codec.options(target.loss, drifts) | {"flags": "+global_header"}


class Encoder:
    """It starts with a keyframe and knows nothing of other stretches, so they can be made in any order."""

    def __init__(self, codec: Codec, target: Target, drifts: bool = True) -> None:
        self._context: Any = av.CodecContext.create(codec.name, "w")
        configure(self._context, codec, target, drifts)
        self._planes = codec.planes(target.size)
        self._fps = float(target.fps)
        self._period = codec.period
        self._settings = codec, target, drifts
        self._packets: list[Packet] = []
        self._times = count()
        # The encoder has not seen the held frames that were repeated, and counts its own.
        self._behind: list[av.VideoFrame] = []

    @property
    def frames(self) -> int:
        return len(self._packets)

    def add(self, frame: Frame, advance: Callable[[int], None], *, ends_beat: bool = True) -> None:
        for picture in self._behind:
            self._encode(picture)
        self._behind = []
        picture = self._planes.update(frame)
        is_hold = is_held(frame.times, self._fps, ends_beat=ends_beat)
        for done in range(1, frame.times + 1):
            self._keep(self._encode(picture, is_keyframe=done == 1 and is_hold))
            advance(1)
            if repeating := self._repeating(done):
                left = frame.times - done
                self._packets += islice(cycle(repeating), left)
                self._behind = [picture] * (left % self._period)
                advance(left)
                break

    def _repeating(self, held_for: int) -> list[Packet]:
        """A held frame costs nearly as much as a moving one. Once the packets repeat, they need not be made again.

        These are the next ones, if they are known. The file is still byte for byte what the encoder would have written.
        """
        period, packets = self._period, self._packets
        if not period or held_for <= _SETTLED:
            return []
        if period <= held_for - _SETTLED and packets[-_SETTLED:] == packets[-_SETTLED - period : -period]:
            return packets[-period:]
        if period > 1 and held_for == len(packets):
            # "Nothing changed" is written alike for any picture, so a stretch's opening hold need not wait a period.
            known = list(islice(cycle(_unchanged(*self._settings)), held_for - 1, held_for - 1 + period))
            if packets[-_SETTLED:] == known[-_SETTLED:]:
                return known
        return []

    def _encode(self, picture: av.VideoFrame, is_keyframe: bool = False) -> Any:
        picture.pts = next(self._times)
        picture.pict_type = PictureType.I if is_keyframe else PictureType.NONE
        return self._context.encode(picture)

    def finish(self) -> list[Packet]:
        self._keep(self._context.encode(None))
        return self._packets

    def _keep(self, packets: list[Any]) -> None:
        for packet in packets:
            alpha = bytes(packet.get_sidedata(ALPHA)) if packet.has_sidedata(ALPHA) else b""
            self._packets.append(Packet(bytes(packet), packet.is_keyframe, alpha))


@lru_cache(maxsize=8)
def _unchanged(codec: Codec, target: Target, drifts: bool) -> list[Packet]:
    """One period of the packets that follow a keyframe which needs no mending."""
    encoder = Encoder(codec._replace(period=0), target, drifts)
    black = np.zeros((*target.size[::-1], 4), np.uint8)
    encoder.add(Frame(black, [], 1 + codec.period), lambda frames: None)
    return encoder._packets[1:]
