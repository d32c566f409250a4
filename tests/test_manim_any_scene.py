"""`render` draws any Manim scene as stock Manim does, and leaves the process as it found it."""

import logging
import random
import subprocess
import sys
import wave
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import av
import imageio.v3 as imageio
import manim
import numpy as np
import pytest
from films import film_of
from manim_frames import SIZE, assert_same, our_screen, stock_frames

from perceptron import InputError, render, train
from perceptron.mobjects import Neuron, Plane


class Shapes(manim.Scene):
    def construct(self):
        square = manim.Square(fill_opacity=0.5).set_color([manim.RED, manim.BLUE])
        star, twin = manim.Star(stroke_width=14).shift(3 * manim.LEFT), manim.Dot(radius=0.5, fill_opacity=0.4)
        self.add(star, twin, twin.copy())
        self.play(manim.Create(square), star.animate.set_z_index(2).shift(2 * manim.RIGHT))
        self.camera.background_color = manim.DARK_BLUE
        self.wait(0.1 + 1 / 5)
        star.add_updater(lambda star, dt: star.rotate(dt))
        self.wait(0.6)
        self.play(manim.ReplacementTransform(square, manim.Circle()), manim.FadeOut(twin, shift=9 * manim.UP))


class Pictures(manim.Scene):
    def construct(self):
        image, circle = manim.ImageMobject(np.uint8([[0, 100], [255, 30]])).set(height=3), manim.Circle()
        self.play(manim.Create(circle))
        self.play(manim.FadeIn(image))
        self.add(manim.PointCloudDot(radius=1))
        self.play(circle.animate.shift(manim.UP))
        self.clear()
        self.play(circle.animate.shift(manim.LEFT))


class Moving(manim.MovingCameraScene):
    def construct(self):
        self.add(manim.Square().shift(manim.RIGHT))
        self.play(self.camera.frame.animate.scale(0.4).shift(manim.RIGHT))
        self.wait(0.4)


class Solid(manim.ThreeDScene):
    def construct(self):
        self.set_camera_orientation(phi=1, theta=0.5)
        self.add(manim.Cube())
        self.move_camera(theta=2)


class Zoomed(manim.ZoomedScene):
    def __init__(self):
        super().__init__(zoom_factor=0.3)

    def construct(self):
        dot = manim.Dot(color=manim.RED)
        self.add(dot)
        self.activate_zooming(animate=True)
        self.play(dot.animate.shift(0.2 * manim.UP))


class Skipping(manim.Scene):
    def construct(self):
        square = manim.Square()
        self.play(manim.Create(square), subcaption="first")
        self.next_section(skip_animations=True)
        self.play(square.animate.shift(manim.UP), run_time=3, subcaption="skipped")
        self.next_section()
        self.add_subcaption("last\n\n<b>", duration=0.5, offset=0.2)
        self.play(square.animate.shift(manim.LEFT))


class WithParts(manim.Scene):
    def construct(self):
        trace = train()
        plane = Plane(trace).scale(0.6).to_edge(manim.LEFT)
        neuron = Neuron(trace).scale(0.5).to_edge(manim.RIGHT)
        self.add(plane, neuron, manim.Dot(plane.c2p(35, 40)))
        self.play(plane.to_step(4), neuron.to_step(4))
        self.play(manim.Indicate(plane.markers[2]), manim.Indicate(plane.line))


@pytest.mark.parametrize("scene", [Shapes, Pictures, Moving, Solid, Zoomed, Skipping, WithParts])
def test_frames_equal_stock_manims(scene):
    screen = our_screen(scene, 5, film_of())
    assert len({frame.tobytes() for frame in screen.frames}) > 3
    # Cairo rounds a soft edge differently where a clip cuts it.
    assert_same(screen.frames, stock_frames(scene, 5), most=8, share=0.0002)
    assert screen.played.timeline.seconds == pytest.approx(len(screen.frames) / 5)


def test_every_format_takes_a_scene(tmp_path):
    suffixes = ["mp4", "webm", "mov", "gif", "webp", "png", "svg", "pdf", "html", "pptx", "srt", "vtt"]
    render(None, [tmp_path / f"a.{suffix}" for suffix in suffixes], scene=Skipping, size=SIZE, fps=5)
    assert sorted(path.suffix[1:] for path in tmp_path.iterdir() if path.stat().st_size) == sorted(suffixes)
    video = imageio.imread(tmp_path / "a.mp4", plugin="pyav")
    assert np.abs(video.astype(int) - np.array(stock_frames(Skipping, 5))[..., :3]).mean() < 1
    # The still has the square where the last animation leaves it, one unit up and one to the left.
    rows, columns = np.nonzero(imageio.imread(tmp_path / "a.png")[..., 0] > 100)
    assert (columns.mean(), rows.mean()) == pytest.approx((160 - 22.5, 90 - 22.5), abs=1.5)
    cues = (tmp_path / "a.vtt").read_text("utf-8").split("\n\n")[1:-1]
    assert cues == ["00:00:00.000 --> 00:00:01.000\nfirst", "00:00:01.200 --> 00:00:01.700\nlast\n&lt;b&gt;"]


def test_a_sound_keeps_its_time_channel_and_gain(tmp_path):
    tone = 16000 * np.sin(np.arange(11025) * 2 * np.pi * 440 / 22050)
    with wave.open(str(tmp_path / "left.wav"), "wb") as file:
        file.setparams((2, 2, 22050, 0, "NONE", ""))
        file.writeframes(np.column_stack([tone, 0 * tone]).astype("<i2").tobytes())

    class Sounding(manim.Scene):
        def construct(self):
            self.wait(1)
            self.next_section(skip_animations=True)
            self.add_sound(tmp_path / "left.wav")
            self.wait(5)
            self.next_section()
            self.add_sound(tmp_path / "left.wav", time_offset=0.25, gain=-6)
            self.wait(2)

    def heard(video):
        with av.open(video) as file:
            left, right = np.concatenate([frame.to_ndarray() for frame in file.decode(audio=0)], axis=1)
        return left, right, np.flatnonzero(np.abs(left) > 0.05) / 48000

    render(None, [tmp_path / "a.mp4", tmp_path / "a.pptx"], scene=Sounding, size=SIZE, fps=5)
    with ZipFile(tmp_path / "a.pptx") as deck:
        _, second = sorted(name for name in deck.namelist() if name.endswith(".mp4"))
        assert heard(BytesIO(deck.read(second)))[2][0] == pytest.approx(0.25, abs=0.03)
    left, right, loud = heard(tmp_path / "a.mp4")
    assert (loud[0], loud[-1], len(left) / 48000) == pytest.approx((1.25, 1.75, 3), abs=0.03)
    assert left[63000:80000].max() == pytest.approx(0.245, abs=0.02) and np.abs(right).max() < 0.02


def test_a_scene_that_plays_nothing_is_a_still_and_can_be_transparent(tmp_path):
    class Still(manim.Scene):
        def construct(self):
            self.camera.background_color = manim.WHITE
            self.add(manim.Square(4, color=manim.PURE_RED, fill_opacity=0.5))

    picture = imageio.imread(render(None, tmp_path / "a.png", scene=Still, size=SIZE, transparent=True).paths[0])
    assert picture[0, 0, 3] == 0 and picture[90, 160] == pytest.approx((255, 0, 0, 128), abs=2)


def test_a_small_scene_gets_no_note_about_our_layouts(tmp_path, caplog):
    render(None, tmp_path / "a.gif", scene=Moving, size=SIZE, fps=5)
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("source", "name", "options", "message"),
    [
        (None, "a.mp4", {"scene": dict}, "dict is neither"),
        (None, "a.mp4", {"scene": manim.Scene}, "played nothing"),
        (None, "a.mp4", {"scene": Moving, "steps": "1:2"}, "steps would do nothing"),
        (None, "a.toml", {"scene": Moving}, "no script"),
        (train(), "a.mp4", {"scene": Moving}, "cannot take a trace"),
    ],
)
def test_what_would_do_nothing_is_refused(tmp_path, source, name, options, message):
    with pytest.raises(InputError, match=message):
        render(source, tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == []


def test_renders_leave_global_state_and_each_other_alone(tmp_path, monkeypatch):
    class Meddling(Moving):
        def construct(self):
            manim.config.background_color = manim.RED
            assert manim.config.tex_template is template
            super().construct()
            raise ZeroDivisionError(random.random(), np.random.rand())

    def state():
        loggers = [(one.level, [*one.handlers]) for one in map(logging.getLogger, (None, "manim"))]
        return repr((dict(manim.config), random.getstate(), np.random.get_state()[1].tolist(), loggers))

    def loop(name, scene, size):
        return Path(render(None, tmp_path / f"{name}.gif", scene=scene, size=size, fps=5)).read_bytes()

    monkeypatch.setattr(manim.config, "tex_template", template := manim.TexTemplate(preamble="mine"))
    before, alone = state(), loop("alone", Shapes, SIZE)
    with ThreadPoolExecutor(3) as pool:
        failing, other = pool.submit(loop, "failing", Meddling, SIZE), pool.submit(loop, "other", Shapes, (130, 200))
        assert pool.submit(loop, "again", Shapes, SIZE).result() == alone != other.result()
    assert isinstance(failing.exception(), ZeroDivisionError)
    assert state() == before and manim.config.tex_template is template


def test_a_users_manim_cfg_sets_the_look_and_stops_nothing(tmp_path):
    settings = ["enable_gui", "preview", "live_preview", "save_sections", "log_to_file", "show_in_file_browser"]
    lines = ["[CLI]", *(f"{name} = True" for name in settings), "renderer = opengl", "format = png"]
    lines += ["from_animation_number = 3", "background_color = #0000ff", "frame_rate = 7", "output_file = other"]
    (tmp_path / "manim.cfg").write_text("\n".join(lines))
    code = """
import manim, perceptron
class Mine(manim.Scene):
    def construct(self):
        self.play(manim.Write(manim.Text("mine")))
perceptron.render(None, "a.mp4", scene=Mine, size="160x120", fps=4)
assert manim.config.enable_gui and manim.config.renderer.value == "opengl"
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.mp4", "manim.cfg"]
    video = imageio.imread(tmp_path / "a.mp4", plugin="pyav")
    assert len(video) == 4 and video[0, 0, 0].tolist() == pytest.approx((0, 0, 255), abs=4)
