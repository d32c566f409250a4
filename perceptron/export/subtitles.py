"""The captions as SubRip and WebVTT subtitles: one cue for each beat that has a caption."""

import html
import re
from collections.abc import Callable, Iterator

from perceptron.stage.timeline import Subtitle, Timeline
from perceptron.story.wrapping import wrapped

LINE_WIDTH = 48
_WORD_JOINER = "\u2060"
# Players hide whatever stands between plain braces.
_WIDE_BRACES = str.maketrans("{}", "｛｝")


def srt(timeline: Timeline, fps: float) -> str:
    return "".join(f"{number}\n{cue}" for number, cue in enumerate(_cues(timeline, fps, ",", _without_markup), 1))


def vtt(timeline: Timeline, fps: float) -> str:
    return "WEBVTT\n\n" + "".join(_cues(timeline, fps, ".", lambda text: html.escape(text, quote=False)))


def _cues(timeline: Timeline, fps: float, point: str, escape: Callable[[str], str]) -> Iterator[str]:
    captions = [Subtitle(start, end, beat.caption) for beat, start, end in timeline.spans(fps)]
    for start, end, text in sorted([*captions, *timeline.subtitles]):
        # An empty line would end the cue.
        if lines := [line for part in text.splitlines() for line in wrapped(part.strip(), LINE_WIDTH)]:
            yield f"{_clock(start, point)} --> {_clock(end, point)}\n" + escape("\n".join(lines)) + "\n\n"


def _clock(seconds: float, point: str) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"


def _without_markup(text: str) -> str:
    """SubRip has no escapes, so an invisible character breaks up whatever a player would read as markup."""
    return re.sub(r"<|\\|&(?=#?\w+;)|--(?=>)", rf"\g<0>{_WORD_JOINER}", text).translate(_WIDE_BRACES)
