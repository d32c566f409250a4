import re

import av
import pytest
from films import film_of, held

from perceptron.export.subtitles import LINE_WIDTH, srt, vtt
from perceptron.stage.timeline import Timeline


def timeline_of(*captions, seconds=2.0):
    return Timeline.planned([held(seconds, caption) for caption in captions])


def as_played(path, text):
    """Each cue's start, end and styled text, as FFmpeg reads them."""
    path.write_text(text, encoding="utf-8")
    with av.open(str(path)) as file:
        return [
            (packet.pts / 1000, (packet.pts + packet.duration) / 1000, cue.ass.decode().split(",", 8)[8])
            for packet in file.demux()
            if packet.size
            for cue in packet.decode()
        ]


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("write", [srt, vtt])
def test_a_player_shows_each_caption_during_its_beat(tmp_path, write, language):
    timeline = film_of(lang=language).timeline
    cues = as_played(tmp_path / f"film.{write.__name__}", write(timeline, 25))
    for (start, end, text), span in zip(cues, [span for span in timeline.spans(25) if span.beat.caption], strict=True):
        assert (start, end) == pytest.approx((span.start, span.end), abs=1e-3)
        assert text.replace("\\N", " ") == span.beat.caption
        assert max(map(len, text.split("\\N"))) <= LINE_WIDTH


def test_a_beat_without_a_caption_is_a_gap():
    assert srt(timeline_of("One.", "", "Two.", seconds=1200), 30) == (
        "1\n00:00:00,000 --> 00:20:00,000\nOne.\n\n2\n00:40:00,000 --> 01:00:00,000\nTwo.\n\n"
    )
    assert vtt(timeline_of(""), 30) == "WEBVTT\n\n"


def test_lines_are_even_and_a_long_word_is_cut():
    assert srt(timeline_of("word " * 10 + "end"), 30).splitlines()[2:4] == ["word " * 4 + "word", "word " * 5 + "end"]
    assert [len(line) for line in srt(timeline_of("x" * 60), 30).splitlines()[2:4]] == [LINE_WIDTH, 60 - LINE_WIDTH]


@pytest.mark.parametrize("caption", ["<b>a</b> & &amp; c", r"{\an8}top \N", "00:00:05,000 --> 00:00:09,000", "x < 3"])
@pytest.mark.parametrize("write", [srt, vtt])
def test_text_stays_text(tmp_path, write, caption):
    (_, _, text), second = as_played(tmp_path / f"film.{write.__name__}", write(timeline_of(caption, "Next."), 30))
    assert second == (2, 4, "Next.")
    assert not re.search(r"(?<!\\)\{\\|\\N", text)
    assert text.replace("\\{{}", "{").translate(str.maketrans("｛｝", "{}", "\u2060")) == caption
