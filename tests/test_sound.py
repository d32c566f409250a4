import tracemalloc
from dataclasses import replace

import av
import numpy as np
import pytest
from films import film_of, held

from perceptron import InputError
from perceptron.export.clips import RATE
from perceptron.export.sound import BREATH, Soundtrack, waiting_for_audio
from perceptron.stage.timeline import Timeline

FPS = 30
CODECS = {".wav": "pcm_f32le", ".mp3": "libmp3lame", ".m4a": "aac"}
FILMS = [("film.mp4", "aac"), ("film.webm", "libopus")]


def tone(seconds, level=0.3, rate=44_100):
    return level * np.sin(2 * np.pi * 440 * np.arange(round(seconds * rate)) / rate)


def clip(path, samples, rate=44_100, layout="mono"):
    planes = np.tile(samples, (av.AudioLayout(layout).nb_channels, 1)).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(planes, format="fltp", layout=layout)
    frame.sample_rate, frame.pts = rate, 0
    with av.open(str(path), "w") as file:
        stream = file.add_stream(CODECS[path.suffix], rate=rate, layout=layout)
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def timeline_of(*clips, seconds=0.51):
    return Timeline.planned([held(seconds, audio=path) for path in clips])


def heard(path, timeline, codec):
    with av.open(str(path), "w") as film:
        track = Soundtrack(film, timeline, FPS, codec)
        for seconds in np.arange(0, timeline.seconds + 1, 0.3):
            track.write_until(seconds)
        track.finish()
    with av.open(str(path)) as film:
        return np.concatenate([frame.to_ndarray()[0] for frame in film.decode(audio=0)])


@pytest.mark.parametrize("suffix", CODECS)
def test_a_beat_waits_for_its_clip_and_a_breath(tmp_path, suffix):
    timeline = timeline_of(clip(tmp_path / f"a{suffix}", tone(1.5)), None)
    waiting, silent = waiting_for_audio(timeline).beats
    assert waiting.seconds == pytest.approx(1.5 + BREATH, abs=0.03)
    assert silent == timeline.beats[1]


def test_a_motion_lasts_as_long_as_its_sentence(tmp_path):
    puzzle, stems, *_ = film_of(scene="sign-flip").timeline.beats
    long = clip(tmp_path / "a.wav", tone(12, rate=8000), 8000)
    asked, shown = waiting_for_audio(Timeline((replace(puzzle, audio=long), replace(stems, audio=long)))).beats
    assert stems.moving < 8 and shown.moving == pytest.approx(12, abs=0.3)
    assert asked.seconds == pytest.approx(12 + BREATH + puzzle.think) and puzzle.think


def test_a_long_beat_is_not_cut_to_its_clip(tmp_path):
    timeline = timeline_of(clip(tmp_path / "a.wav", tone(0.5)), seconds=5)
    assert waiting_for_audio(timeline) == timeline


@pytest.mark.parametrize(("name", "codec"), FILMS)
def test_clips_start_with_their_beats_at_one_loudness(tmp_path, name, codec):
    clips = (
        clip(tmp_path / "loud.wav", tone(1, 1.0)),
        clip(tmp_path / "quiet.mp3", tone(1, 0.01), layout="stereo"),
        clip(tmp_path / "phone.m4a", tone(1, 0.2, 16_000), 16_000),
    )
    timeline = waiting_for_audio(timeline_of(clips[0], None, *clips[1:], None))
    samples, spans, levels = heard(tmp_path / name, timeline, codec), timeline.spans(FPS), []
    for beat, start, end in spans:
        part = samples[round(start * RATE) : round(end * RATE)]
        assert np.abs(part[-RATE // 4 : -RATE // 20]).max() < 0.001
        if beat.audio:
            assert np.argmax(np.abs(part) > 0.05) < 0.005 * RATE
            levels.append(20 * np.log10(part[RATE // 4 : RATE * 3 // 4].std()))
    assert max(levels) - min(levels) < 1
    with av.open(str(tmp_path / name)) as film:
        assert film.duration / av.time_base == pytest.approx(spans[-1].end, abs=0.01)


@pytest.mark.parametrize(("name", "codec"), FILMS)
def test_a_quiet_clip_with_a_bang_does_not_clip(tmp_path, name, codec):
    samples = tone(3, 0.003)
    samples[20_000:20_040] = np.random.default_rng(0).choice([-1, 1], 40)
    timeline = waiting_for_audio(timeline_of(clip(tmp_path / "a.wav", samples)))
    assert 0.3 < np.abs(heard(tmp_path / name, timeline, codec)).max() < 0.95


def test_a_silent_clip_stays_silent_and_a_short_one_is_heard(tmp_path):
    timeline = timeline_of(clip(tmp_path / "a.wav", np.zeros(9000)), clip(tmp_path / "b.wav", tone(0.1)), seconds=1)
    samples = np.abs(heard(tmp_path / "film.mp4", timeline, "aac"))
    assert samples[: RATE * 9 // 10].max() < 1e-4
    assert 0.1 < samples[RATE:].max() < 0.5


def test_memory_does_not_grow_with_the_film_or_the_clip(tmp_path):
    timeline = timeline_of(clip(tmp_path / "a.wav", tone(20, rate=8000), 8000), seconds=60)
    with av.open(str(tmp_path / "film.mp4"), "w") as film:
        track = Soundtrack(film, timeline, FPS, "aac")
        track.write_until(0.1)
        tracemalloc.start()
        track.finish()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < 1_000_000


@pytest.mark.parametrize("name", ["bad.wav", "bad.mp3", "bad.m4a", "bad.m3u8"])
@pytest.mark.parametrize(
    "content",
    [
        "",
        "not audio",
        "ffconcat version 1.0\nfile good.mp3\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\ngood.mp3\n#EXT-X-ENDLIST\n",
    ],
)
def test_text_and_playlists_are_not_clips(tmp_path, name, content):
    clip(tmp_path / "good.mp3", tone(0.2))
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=rf"{name}: cannot read it as audio .* WAV, MP3 or M4A"):
        waiting_for_audio(timeline_of(tmp_path / name))


def test_missing_and_broken_clips_are_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.wav: there is no such audio file"):
        waiting_for_audio(timeline_of(tmp_path / "gone.wav"))
    with pytest.raises(InputError, match=r"nan\.wav: .* not numbers"):
        waiting_for_audio(timeline_of(clip(tmp_path / "nan.wav", np.full(5000, np.nan))))


def test_clips_cannot_stretch_the_film_past_the_limit(tmp_path):
    long, last = timeline_of(None, seconds=3599).beats[0], timeline_of(None).beats[0]
    with pytest.raises(InputError, match="past the limit of 3,600 s"):
        waiting_for_audio(Timeline((long, replace(last, audio=clip(tmp_path / "a.wav", tone(2))))))
