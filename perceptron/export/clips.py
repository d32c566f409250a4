"""One audio file, read as mono samples at an even loudness. It is streamed, so its length costs no memory."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

from perceptron.limits import MAX_FILM_SECONDS
from perceptron.messages import InputError

if TYPE_CHECKING:
    from av import AudioFrame

Samples = NDArray[np.float32]
_Filters = Sequence[tuple[str, str]]

RATE = 48_000
# In LUFS. One channel at −19 sounds as loud as two at −16, the usual level of speech on the web.
LOUDNESS = -19
# Lossy codecs overshoot, so peaks stay 4 dB under full scale.
_CEILING = 0.63
# In decibels. More would only turn an empty recording's hiss into a roar.
_MOST_GAIN = 36
_MONO = ("aformat", f"sample_fmts=flt:sample_rates={RATE}:channel_layouts=mono")
# FFmpeg goes by a file's content, and would follow a playlist to other files or to the network.
_AUDIO_ONLY = {"format_whitelist": "wav,mp3,mov", "protocol_whitelist": "none"}


def clip_seconds(path: Path) -> float:
    """Counted by decoding, because a header's figure can be a guess, and a damaged file should fail early."""
    count = 0
    for frame in _filtered(path, [_MONO]):
        count += frame.samples
        if not np.isfinite(frame.to_ndarray()).all():
            raise _unreadable(path, "some samples are not numbers")
        if count > MAX_FILM_SECONDS * RATE:
            raise InputError(f"{path}: the clip is longer than the limit of {MAX_FILM_SECONDS:,} s. Shorten it.")
    if not count:
        raise _unreadable(path, "it is empty")
    return count / RATE


def levelled(path: Path) -> Iterator[Samples]:
    gain = min(LOUDNESS - _loudness(path), _MOST_GAIN)
    limiter = ("alimiter", f"limit={_CEILING}:level=0:latency=1")
    for frame in _filtered(path, [_MONO, ("volume", f"{gain:.2f}dB"), limiter, _MONO]):
        yield np.asarray(frame.to_ndarray()[0], np.float32)


def _loudness(path: Path) -> float:
    # The meter needs 0.4 s of sound, which a single word may not fill.
    meter = [_MONO, ("apad", "whole_dur=0.5"), ("ebur128", "metadata=1")]
    loudness = float(LOUDNESS)
    for frame in _filtered(path, meter):
        loudness = float(frame.metadata.get("lavfi.r128.I", loudness))
    return loudness


def _filtered(path: Path, filters: _Filters) -> Iterator["AudioFrame"]:
    import av

    if not path.is_file():
        raise InputError(f"{path}: there is no such audio file. Check its name in the script.")
    try:
        with path.open("rb") as file, av.open(file, "r", container_options=_AUDIO_ONLY) as container:
            if not container.streams.audio:
                raise _unreadable(path, "it has no sound")
            yield from _through(container.decode(audio=0), filters)
    except (av.FFmpegError, OSError) as error:
        raise _unreadable(path, error.strerror or "it is damaged") from None


def _through(frames: Iterator["AudioFrame"], filters: _Filters) -> Iterator["AudioFrame"]:
    import av

    if (first := next(frames, None)) is None:
        return
    graph = av.filter.Graph()
    source = graph.add_abuffer(
        sample_rate=first.rate, format=first.format, layout=first.layout, time_base=first.time_base
    )
    graph.link_nodes(source, *(graph.add(*one) for one in filters), graph.add("abuffersink")).configure()
    for frame in chain([first], frames, [None]):
        graph.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield cast("AudioFrame", graph.pull())


def _unreadable(path: Path, reason: str) -> InputError:
    return InputError(f"{path}: cannot read it as audio ({reason}). Save the clip again as WAV, MP3 or M4A.")
