"""The captions as SubRip and WebVTT subtitles: one cue for each beat that has a caption."""

import html
import re
import textwrap
from collections.abc import Callable, Iterator

from perceptron.stage.timeline import Timeline

LINE_WIDTH = 48
_WORD_JOINER = "\u2060"
# Players hide whatever stands between plain braces.
_WIDE_BRACES = str.maketrans("{}", "｛｝")


def srt(timeline: Timeline, fps: float) -> str:
    return "".join(f"{number}\n{cue}" for number, cue in enumerate(_cues(timeline, fps, ",", _without_markup), 1))


def vtt(timeline: Timeline, fps: float) -> str:
    return "WEBVTT\n\n" + "".join(_cues(timeline, fps, ".", lambda text: html.escape(text, quote=False)))


def _cues(timeline: Timeline, fps: float, point: str, escape: Callable[[str], str]) -> Iterator[str]:
    for beat, start, end in timeline.spans(fps):
        if lines := _lines(beat.caption):
            yield f"{_clock(start, point)} --> {_clock(end, point)}\n" + escape("\n".join(lines)) + "\n\n"


def _clock(seconds: float, point: str) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"


def _lines(caption: str) -> list[str]:
    """As few lines as fit, and as even as they can be, so that no word is left alone on the last."""
    lines = textwrap.wrap(caption, LINE_WIDTH, break_on_hyphens=False)
    for width in range(len(caption) // max(len(lines), 1) or 1, LINE_WIDTH):
        even = textwrap.wrap(caption, width, break_on_hyphens=False, break_long_words=False)
        if len(even) == len(lines) and all(len(line) <= width for line in even):
            return even
    return lines


def _without_markup(text: str) -> str:
    """SubRip has no escapes, so an invisible character breaks up whatever a player would read as markup."""
    return re.sub(r"<|\\|&(?=#?\w+;)|--(?=>)", rf"\g<0>{_WORD_JOINER}", text).translate(_WIDE_BRACES)
