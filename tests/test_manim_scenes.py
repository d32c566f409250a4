"""Our films are Manim scenes: the same under stock Manim, and open to a subclass's own animations."""

import re
import subprocess
import sys
import wave
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import ClassVar

import av
import imageio.v3 as imageio
import manim
import numpy as np
import pypdfium2
import pytest
from cases import CASES
from films import SIZES, film_of
from manim_frames import SIZE, Frames, assert_same, our_screen, stock_frames
from perceptron.scenes.explainer import Explainer
from perceptron.scenes.storyboard import Storyboard
from perceptron.scenes.training import Training

from perceptron import InputError, load, render, train
from perceptron.catalogue import SCENES
from perceptron.export.screen import play_beats
from perceptron.export.targets import Target
from perceptron.manim_bridge.settings import configured, drawing_only
from perceptron.manim_bridge.story_scene import StoryScene

FOLDER = Path(__file__).parent.parent / "scenes"
SMALL = {"size": SIZE, "layout": "wide", "fps": 4}
# Manim traces an outline where our painter stamps one that it kept, which moves a soft edge a little.
NEARLY = {"most": 8, "share": 0.001}
# We place a crowd's marks to a quarter of a pixel.
IN_A_CROWD = {"most": 64, "share": 0.002}


@cache
def crowd():
    labels = np.arange(300) % 2
    return train(np.random.default_rng(2).normal(size=(300, 2)) + 2 * labels[:, None], labels, max_steps=30)


def test_each_scene_of_the_catalogue_has_its_class():
    assert {path.stem for path in FOLDER.glob("[!_]*.py")} == {name.replace("-", "_") for name in SCENES}
    for name in SCENES:
        scene = getattr(import_module(f"perceptron.scenes.{name.replace('-', '_')}"), name.title().replace("-", ""))
        assert issubclass(scene, StoryScene) and scene.chapters == (name,)


@pytest.mark.parametrize(
    ("trace", "options", "fps", "tolerance"),
    [
        (train, {"steps": "4:4"}, 7, NEARLY),
        (train, {"scene": "data,sign-flip", "theme": "light"}, 1, NEARLY),
        (crowd, {"steps": "1:2"}, 3, IN_A_CROWD),
    ],
)
def test_stock_manim_draws_our_frames_in_mid_motion_too(trace, options, fps, tolerance):
    film, target = film_of(trace(), size=SIZE, layout="wide", **options), Target(SIZE, fps)
    play_beats(film, target, screen := Frames(film, target))
    assert len({frame.tobytes() for frame in screen.frames}) > len(film.timeline.beats)
    assert_same(screen.frames, stock_frames(StoryScene, fps, film), **tolerance)


def test_a_saved_trace_replays_to_the_same_frames(tmp_path):
    trace = CASES["scaled"]()
    trace.save(tmp_path / "run.json")
    films = (film_of(one, size=SIZE, steps="1:3") for one in (trace, load(tmp_path / "run.json")))
    direct, replayed = (stock_frames(StoryScene, 2, film) for film in films)
    assert direct and np.array_equal(direct, replayed)


def test_under_stock_manim_holds_are_waits_and_shapes_keep_their_mobjects():
    class Watched(Training):
        options: ClassVar = {"steps": "4:4", "layout": "wide"}

        def update_to_time(self, time):
            super().update_to_time(time)
            drawn.append([one for one in self.get_mobject_family_members() if getattr(one, "role", "") == "point 0"])

    drawn = []
    with drawing_only(SIZE, 10, False):
        (scene := Watched()).render()
    beats = scene.film.timeline.beats
    assert len(drawn) <= sum(beat.moving_frames(10) + 3 for beat in beats) < 10 * scene.time
    assert drawn[0] and all(points == drawn[0] for points in drawn)


class Lesson(Training):
    options: ClassVar = {"steps": "3:4"}

    def construct(self):
        self.square = manim.Square(color=manim.PURE_RED, fill_opacity=1)
        self.play(manim.FadeIn(self.square), run_time=2)
        super().construct()
        self.play(self.canvas.animate.scale(0.5))

    def after_beat(self, beat):
        if beat.step == 3:
            self.play(manim.FadeOut(self.square, self.canvas[-1]), self.canvas[0].animate.shift(manim.UP), run_time=3)


def test_a_subclass_is_drawn_as_under_stock_manim_with_its_mobjects_on_top():
    film = film_of(size=SIZE, layout="wide", steps="3:4")
    screen = our_screen(Lesson, 4, film)
    assert_same(screen.frames, stock_frames(Lesson, 4, film), **NEARLY)
    assert screen.frames[9][90, 160].tolist() == [255, 0, 0, 255]
    # Once the square is gone, the beats need no Manim, and show nothing of what was done to the canvas.
    assert screen.own_beats == [beat.name for beat in film.timeline.beats if beat.step == 4]


def test_an_updater_runs_through_the_storys_pauses():
    class Ticking(Training):
        def construct(self):
            self.add(manim.Dot(manim.LEFT * 7).add_updater(lambda dot, dt: dot.shift(0.4 * dt * manim.RIGHT)))
            super().construct()

    film = film_of(size=SIZE, layout="wide", steps="4:4")
    frames = our_screen(Ticking, 4, film).frames
    assert len(frames) == round(4 * film.timeline.seconds)
    assert len({frame.tobytes() for frame in frames}) >= len(frames) - len(film.timeline.beats)


def starts_of(path):
    found = re.findall(r"^(\d+):(\d+):(\d+),(\d+) -->", Path(path).read_text("utf-8"), re.MULTILINE)
    return np.array(found, float) @ [3600, 60, 1, 0.001]


def test_subtitles_chapters_speech_and_slides_wait_for_a_subclass(tmp_path):
    beats = film_of(steps="3:4").timeline.beats
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((9000 * np.sin(np.arange(2400) * 0.4)).astype("<i2").tobytes())
    (script := tmp_path / "script.toml").write_text(f'[[beat]]\nname = "{beats[-1].name}"\naudio = "a.wav"\n')
    render(None, [tmp_path / "plain.srt", tmp_path / "plain.pdf"], steps="3:4", script=script, **SMALL)
    render(None, tmp_path / "alone.srt", scene=Lesson, script=script, **SMALL)
    render(None, [tmp_path / f"a.{kind}" for kind in ("mp4", "srt", "pdf")], scene=Lesson, script=script, **SMALL)

    starts = starts_of(tmp_path / "a.srt")
    delays = [5 if beat.step == 4 else 2 for beat in beats if beat.caption]
    assert starts - starts_of(tmp_path / "plain.srt") == pytest.approx(delays) and set(delays) == {2, 5}
    assert (tmp_path / "alone.srt").read_bytes() == (tmp_path / "a.srt").read_bytes()
    with av.open(tmp_path / "a.mp4") as file:
        assert [float(one["start"] * one["time_base"]) for one in file.chapters()] == [0, 2]
        sound = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
    assert np.argmax(np.abs(sound) > 0.03) / 48000 == pytest.approx(starts[-1], abs=0.03)
    plain, own = (len(pypdfium2.PdfDocument(tmp_path / name)) for name in ("plain.pdf", "a.pdf"))
    assert own == plain + 3


@pytest.mark.parametrize("base", [Training, Explainer])
def test_after_beat_hears_of_each_beat_and_of_each_step_once(tmp_path, base):
    class Listening(base):
        def after_beat(self, beat):
            heard.append(beat)

    heard, trace = [], train()
    render(trace, tmp_path / "a.srt", scene=Listening)
    beats = film_of(trace, scene=base.chapters).timeline.beats
    assert [beat.name for beat in heard] == [beat.name for beat in beats]
    steps = [beat.step for beat in heard if beat.step is not None]
    assert len(steps) == len(set(steps)) and set(steps) == {beat.step for beat in beats} - {None}
    (fourth,) = (beat for beat, told in zip(beats, heard, strict=True) if told.step == 4)
    assert fourth.end.weights == trace.state(4).weights != trace.after_update(4).weights


@pytest.mark.parametrize("layout", SIZES)
def test_to_edge_lands_inside_the_picture_in_every_layout(tmp_path, layout):
    class Signed(Training):
        def construct(self):
            self.add_foreground_mobject(manim.Square(0.5, color=manim.PURE_RED, fill_opacity=1).to_corner(manim.UL, 0))
            super().construct()

    picture = imageio.imread(render(None, tmp_path / "a.png", scene=Signed, at=1, size=SIZES[layout]).paths[0])
    rows, columns = np.nonzero((picture[..., :3] == (255, 0, 0)).all(axis=2))
    assert (rows.min(), columns.min()) == (0, 0) and abs(rows.max() - columns.max()) <= 1 and 24 < rows.max() < 50


def test_a_sheet_keeps_its_logo_and_what_a_subclass_draws_on_it(tmp_path):
    class Ringed(Storyboard):
        def construct(self):
            super().construct()
            self.play(manim.Create(manim.Dot(radius=1, color=manim.PURE_RED)))

    imageio.imwrite(tmp_path / "logo.png", np.full((20, 40, 3), (0, 255, 0), np.uint8))
    (theme := tmp_path / "theme.toml").write_text('logo = "logo.png"')
    ringed = imageio.imread(render(None, tmp_path / "a.png", scene=Ringed, theme=theme, size="600x400").paths[0])
    plain = imageio.imread(render(None, tmp_path / "b.png", scene="storyboard", theme=theme, size="600x400").paths[0])
    assert ringed[200, 300].tolist() == [255, 0, 0]
    ours, usual = (np.argwhere((picture == (0, 255, 0)).all(axis=2)) for picture in (ringed, plain))
    assert len(usual) > 100 and ours.mean(axis=0) == pytest.approx(usual.mean(axis=0), abs=1)


def test_a_class_sets_the_trace_and_options_and_the_call_wins(tmp_path):
    class Chosen(Training):
        trace = train("or")
        options: ClassVar = {"theme": "light", "at": 2}

    ours = render(None, tmp_path / "a.png", scene=Chosen, at=1, size=SIZE)
    plain = render(train("or"), tmp_path / "b.png", theme="light", at=1, size=SIZE)
    assert Path(ours).read_bytes() == Path(plain).read_bytes()


def test_a_subclass_that_forgets_the_story_is_told(tmp_path):
    class Silent(Training):
        def construct(self):
            pass

    with pytest.raises(InputError, match=r"super\(\).construct\(\)"):
        render(None, tmp_path / "a.mp4", scene=Silent, **SMALL)


def test_the_manim_command_renders_a_scene_file(tmp_path):
    command = [sys.executable, "-m", "manim", "-r", "320,180", "--fps", "2", str(FOLDER / "classify.py"), "Classify"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    video = imageio.imread(next(tmp_path.rglob("Classify.mp4")), plugin="pyav")
    assert len(video) == sum(beat.frames(2) for beat in film_of(scene="classify").timeline.beats)


def test_stock_manims_cache_never_serves_another_films_frames(tmp_path):
    def frames(trace, folder):
        class Replay(Training):
            options: ClassVar = {"steps": "2:2"}

        Replay.trace = trace
        size = {"pixel_width": 320, "pixel_height": 180, "frame_rate": 2}
        with configured({**size, "media_dir": tmp_path / folder, "progress_bar": "none"}):
            Replay().render()
        return imageio.imread(next((tmp_path / folder).rglob("Replay.mp4")), plugin="pyav")

    first, second = frames(train(), "used"), frames(train("or"), "used")
    assert np.array_equal(second, frames(train("or"), "fresh")) and not np.array_equal(first, second)
