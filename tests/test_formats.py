"""Each format, read back by a reader that did not write it, against the lossless frames."""

import shutil
import struct
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from films import film_of, psnr
from media import decoded, lossless_frames, pictures_and_delays, pixels_of
from PIL import Image

from perceptron import InputError, render, train
from perceptron.drawing.shapes import rectangle, stroke
from perceptron.drawing.theme import THEMES
from perceptron.export import codecs, hosts
from perceptron.export.codecs import H264, QUICKTIME_ANIMATION, Encoder, configure
from perceptron.export.exporter import Exporter
from perceptron.export.painter import Painter
from perceptron.export.targets import Target
from perceptron.film.plan import Pace

SIZE, FPS = (800, 450), 10
SHORT = {"steps": "4:4", "size": SIZE, "fps": FPS}


@pytest.fixture(scope="module")
def lossless():
    return lossless_frames(film_of(steps="4:4"), SIZE, FPS)


@pytest.mark.parametrize(("suffix", "codec"), [("mp4", "h264"), ("webm", "vp9"), ("mov", "h264")])
def test_video(tmp_path, lossless, suffix, codec):
    render(None, path := tmp_path / f"a.{suffix}", **SHORT)
    with av.open(path) as file:
        stream, context = file.streams.video[0], file.streams.video[0].codec_context
        times = [frame.time for frame in file.decode(stream)]
        assert (context.name, context.pix_fmt, context.width, context.height) == (codec, "yuv420p", *SIZE)
        # BT.709's matrix and primaries, sRGB's curve, and limited range.
        assert (context.colorspace, context.color_primaries, context.color_trc, context.color_range) == (1, 1, 13, 1)
        assert file.duration / 1e6 == pytest.approx(len(lossless) / FPS, abs=0.002)
    assert times == pytest.approx(np.arange(len(lossless)) / FPS, abs=0.001)
    frames = decoded(path)
    assert min(map(psnr, frames, lossless)) > 33
    for name in ("card", "positive_side", "negative_side", "positive", "negative"):
        colour = list(bytes.fromhex(getattr(THEMES["dark"], name)[1:]))
        shown = np.median(frames[-1][(lossless[-1] == colour).all(axis=2)], axis=0)
        assert shown == pytest.approx(colour, abs=4 if name.endswith(("card", "side")) else 9)


def test_mp4_starts_fast_and_is_the_same_for_any_number_of_jobs(tmp_path):
    paths = [render(None, tmp_path / f"{jobs}.mp4", jobs=jobs, cache=False, **SHORT) for jobs in (1, 3)]
    one, three = (Path(path).read_bytes() for path in paths)
    assert one == three
    assert one[struct.unpack(">I", one[:4])[0] + 4 :].startswith(b"moov")


@pytest.mark.parametrize(("suffix", "typed", "rate"), [("mp4", 23.976, 24), ("mov", "29.97", 30), ("mp4", 59.94, 60)])
def test_television_rates_are_exact(tmp_path, suffix, typed, rate):
    render(None, path := tmp_path / f"a.{suffix}", steps="1:1", size="160x120", fps=typed)
    with av.open(path) as file:
        times = [packet.pts * packet.time_base for packet in file.demux(video=0) if packet.size]
    assert times == [number * Fraction(1001, 1000 * rate) for number in range(len(times))]
    assert float(times[-1]) == pytest.approx(film_of(steps="1:1").timeline.seconds, abs=0.07)


def encoded_and_decoded(codec, target, pictures, stage, unwanted=lambda packet: False, drifts=False):
    """The packets of one stretch, and what a strict decoder makes of them."""
    encoder = Encoder(codec, target, drifts)
    encoder.add(Painter(stage, target).frames(pictures))
    decoder = av.CodecContext.create(av.Codec(codec.name, "w").canonical_name, "r")
    decoder.extradata, decoder.options = encoder._context.extradata, {"err_detect": "aggressive+explode"}
    decoder.width, decoder.height, decoder.bits_per_coded_sample = *target.size, 32
    packets = [packet for packet in encoder.finish() if not unwanted(packet)]
    decoding = [*(av.Packet(packet.data) for packet in packets), None]
    return packets, [frame.to_ndarray() for packet in decoding for frame in decoder.decode(packet)]


@pytest.mark.parametrize(("codec", "loss"), [(H264, 0), (H264, 18), (QUICKTIME_ANIMATION, 0)])
def test_copied_frames_hold_the_picture_and_change_no_other_frame(codec, loss):
    def is_copied(packet):
        return any(packet is one for one in codecs._unchanged(codec, target))

    film, target = film_of(scene="sign-flip"), Target((320, 180), 120, loss=loss)
    ends = [film.picture(beat) for beat in film.timeline.beats]
    # Holds with and without a keyframe, each starting at another place in the period.
    pictures = [(ends[index % len(ends)], count) for index, count in enumerate((170, 1, 25, 3, 17, 48, 37))]
    packets, frames = encoded_and_decoded(codec, target, pictures, film.stage)
    _, own = encoded_and_decoded(codec, target, pictures, film.stage, is_copied)
    assert len(frames) == 301 and len(own) < 60
    shown = np.cumsum([not is_copied(packet) for packet in packets]) - 1
    assert np.array_equal(frames, np.array(own)[shown])


def test_copied_frames_leave_no_gap_in_the_numbering():
    film, target = film_of(scene="sign-flip"), Target((160, 90), 120)
    pictures = [(film.picture(beat), count) for beat, count in zip(film.timeline.beats, (40, 19, 21), strict=False)]
    packets, _ = encoded_and_decoded(H264, target, pictures, film.stage)
    # A P slice's header has seven bits for its first block, type and parameter set, and then four for its number.
    headers = [packet.data.partition(b"\0\0\1")[2] for packet in packets[1:]]
    numbers = [int.from_bytes(header[1:3]) >> 5 & 15 for header in headers]
    assert numbers == [number % 16 for number in range(1, 80)]


def test_finer_frames_wipe_out_the_specks_behind_a_sweeping_line(monkeypatch):
    def specks():
        _, frames = encoded_and_decoded(H264, Target(SIZE, 60), [([floor, line], 1) for line in lines], stage)
        passed = frames[-1][: SIZE[1], : SIZE[0] // 3].astype(int)
        return np.mean(np.abs(passed - np.median(passed)) > 3)

    stage = film_of().stage
    floor = rectangle(stage.layout.page, THEMES["dark"].negative_side)
    lines = [stroke([(-700 + 9 * at, -400), (-600 + 4 * at, 400)], "#6af0b4", 5) for at in range(90)]
    few = specks()
    monkeypatch.setattr(codecs, "_FINER_FPS", 0.1)
    assert few < min(0.001, specks() / 3)


def test_stretches_of_either_setting_share_one_header():
    headers = set()
    for setting in (False, True):
        configure(context := av.CodecContext.create("libx264", "w"), H264, Target(SIZE, 60), setting)
        context.open()
        headers.add(bytes(context.extradata))
    assert len(headers) == 1


def test_a_held_picture_has_no_ghosts_of_what_faded_out(tmp_path):
    options = {"scene": "sign-flip", "size": SIZE}
    render(None, path := tmp_path / "a.mp4", fps=15, **options)
    film, target = film_of(**options), Target(SIZE, 15)
    with av.open(path) as file:
        frames = [frame.to_ndarray() for frame in file.decode(video=0)]
    for beat, _, end in film.timeline.spans(15):
        # The same hold, encoded with nothing before it, in either setting.
        *_, held = film.frames(beat, 15)
        cleans = [encoded_and_decoded(H264, target, [held], film.stage, drifts=one)[1][-1] for one in (False, True)]
        assert max(psnr(frames[round(end * 15) - 1], clean) for clean in cleans) > 70, beat.name


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
def test_joined_scenes_carry_chapter_marks(tmp_path, suffix):
    options = {"scene": "classify,summary", "lang": "ru"}
    render(None, path := tmp_path / f"a.{suffix}", size=(320, 320), fps=2, **options)
    with av.open(path) as file:
        marks = [(one["metadata"]["title"], float(one["start"] * one["time_base"])) for one in file.chapters()]
    second = list(film_of(**options).timeline.chapters(2))[1]
    assert marks == [("Новые точки", 0), ("Чему научился нейрон", second.start)]


@pytest.mark.parametrize(("suffix", "size"), [("mp4", (322, 302)), ("webm", (322, 302)), ("gif", (321, 301))])
def test_an_odd_size_works(tmp_path, suffix, size):
    render(None, path := tmp_path / f"a.{suffix}", size="321x301", steps="1:1", fps=2)
    assert decoded(path)[-1].shape[1::-1] == size


def test_the_default_gif(tmp_path):
    render(None, path := tmp_path / "a.gif")
    pictures, delays = pictures_and_delays(path)
    film = film_of(pace=Pace(cuts=True, frames=350))
    frames = lossless_frames(film, SIZE, 25)
    assert path.stat().st_size < 1_000_000 and len(pictures) <= 350
    assert sum(delays) == 40 * len(frames) and min(delays) >= 20 and delays[-1] >= 2000
    true = [frames[start // 40] for start in np.cumsum([0, *delays[:-1]])]
    assert min(map(psnr, pictures, true)) >= 45
    # No dither and no flicker: throughout the film, a colour is always shown as the same one.
    painter, pairs = Painter(film.stage, Target(SIZE, 25)), set()
    shown_from = dict(zip(np.cumsum([0, *delays[:-1]]) // 40, pictures, strict=True))
    number = 0
    for frame in painter.frames(one for beat in film.timeline.beats for one in film.frames(beat, 25)):
        if number in shown_from:
            both = np.dstack([frame.pixels[::5], shown_from[number][::5], frame.pixels[::5, :, 3:]])
            pairs.update(np.unique(both.view("<u8")).tolist())
        number += frame.times
    assert len(pairs) == len({pair % 2**32 for pair in pairs}) > 255


@pytest.mark.parametrize(("suffix", "fps"), [("gif", 30), ("gif", 50), ("webp", 30)])
def test_a_loop_keeps_its_length_and_last_frame_at_any_rate(tmp_path, suffix, fps):
    render(None, path := tmp_path / f"a.{suffix}", steps="2:2", fps=fps, theme="light")
    pictures, delays = pictures_and_delays(path)
    frames = lossless_frames(film_of(steps="2:2", theme="light", pace=Pace(cuts=True)), SIZE, fps)
    assert sum(delays) == pytest.approx(1000 * len(frames) / fps, abs=5) and min(delays) >= 20
    assert psnr(pictures[-1], frames[-1]) > 45


def test_a_long_runs_gif_stays_inside_upload_limits(tmp_path, caplog):
    render(train("xor", max_steps=20_000), path := tmp_path / "a.gif")
    with Image.open(path) as image:
        assert image.n_frames <= 350 and path.stat().st_size <= 5_000_000
    assert "refuse" not in caplog.text


def test_a_gif_says_which_size_limits_it_passes(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(hosts, "GIF_PIXELS", 1_000_000)
    render(None, tmp_path / "a.gif", scene="sign-flip", size="1282x720", fps=1)
    assert "1282x720 is over 1280x1080" in caplog.text and "megapixels in all are over 1," in caplog.text


def test_a_large_training_gif_has_fewer_frames_to_stay_within_the_limit_on_pixels(tmp_path, caplog):
    render(None, path := tmp_path / "a.gif", quality="medium")
    with Image.open(path) as image:
        assert image.size == (1280, 720) and image.n_frames * 1280 * 720 <= 200_000_000
    assert "refuse" not in caplog.text


def test_a_note_is_said_once_for_all_outputs(tmp_path, caplog):
    paths = [tmp_path / name for name in ("a.gif", "a.srt", "a.png")]
    render(train("and"), paths, scene="vertical,training", size="300x300", fps=2, duration=8)
    assert caplog.messages and len(set(caplog.messages)) == len(caplog.messages)


def test_another_scenes_gif_says_which_limit_it_passes(tmp_path, caplog):
    render(None, tmp_path / "a.gif", scene="line", size="300x300", layout="plane", fps=50)
    assert "frames are over 350" in caplog.text


@pytest.mark.parametrize(("suffix", "share"), [("gif", 0.6), ("mp4", 0.3)])
def test_max_size_is_kept_and_says_what_it_cost(tmp_path, caplog, suffix, share):
    path, options = tmp_path / f"a.{suffix}", {"steps": "2:2", "quality": "low"}
    limit = int(Path(render(None, path, **options)).stat().st_size * share)
    render(None, path, max_size=limit, **options)
    assert limit / 3 < path.stat().st_size <= limit and "it gave up" in caplog.text
    assert len(decoded(path)) > 3


def test_a_max_size_that_cannot_be_met_writes_nothing_and_names_one_that_can(tmp_path):
    paths = [tmp_path / "a.srt", tmp_path / "a.gif"]
    with pytest.raises(InputError, match=r"--max-size (\d+kB) can be met") as refusal:
        render(None, paths, steps="2:2", max_size="2kB")
    assert not list(tmp_path.iterdir())
    least = str(refusal.value).split("--max-size ")[1].split()[0]
    render(None, paths, steps="2:2", max_size=least)
    assert paths[1].stat().st_size <= 1000 * int(least[:-2])


def test_png_is_the_films_last_frame(tmp_path, lossless):
    render(None, path := tmp_path / "a.png", steps="4:4", size=SIZE)
    assert psnr(pixels_of(path), lossless[-1]) > 55


def test_a_render_shows_inline_in_a_notebook(tmp_path):
    page = render(None, [tmp_path / "a.srt", tmp_path / "a&b.gif"], steps="1:1")._repr_html_()
    assert 'src="data:image/gif;base64,R0lGOD' in page and "a&amp;b.gif" in page


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("a.avi", {}, "suffix picks the format"),
        ("file/a.gif", {}, "cannot write there"),
        ("first.gif", {}, "twice"),
        ("a.gif", {"fps": 60}, "Lower --fps"),
        ("a.png", {"narrate": True}, "cannot honour --narrate"),
        ("a.png", {"at": 3}, "--at makes one still"),
        ("a.png", {"scene": "storyboard"}, "is a sheet"),
        ("a.webm", {"transparent": True}, "first.gif: this format cannot honour --transparent"),
        ("a.mp4", {"steps": "3:99"}, "the run has 19 steps"),
        ("a.mp4", {"steps": "9:3"}, "Try 3:9"),
        ("a.mp4", {"scene": "data", "steps": "1:2"}, "means nothing"),
        ("a.mp4", {"scene": "dta"}, "must be one of"),
        ("a.mp4", {"size": "9000x9000"}, "4,096"),
        ("a.mp4", {"speed": 2, "duration": 9}, "contradict"),
        ("a.mp4", {"speed": float("nan")}, "--speed"),
        ("a.mp4", {"max_size": "lots"}, "500kB"),
        ("a.mp4", {"scene": "classify", "new": ["1"]}, "35,40"),
        ("a.mp4", {"colour": "red"}, "no option 'colour'"),
    ],
)
def test_what_cannot_be_honoured_is_refused_before_any_rendering(tmp_path, monkeypatch, output, options, message):
    monkeypatch.setattr(Exporter, "make", lambda *_: pytest.fail("it began to draw"))
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=message):
        render(None, [tmp_path / "first.gif", tmp_path / output], **options)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_an_output_never_overwrites_the_theme(tmp_path):
    (theme := tmp_path / "theme.toml").write_text('line = "#f00"')
    shutil.copy(theme, tmp_path / "kept")
    with pytest.raises(InputError, match="is an input"):
        render(None, theme, theme=theme)
    assert theme.read_bytes() == (tmp_path / "kept").read_bytes()
