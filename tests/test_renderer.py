"""The fast renderer paints what stock Manim does, and leaves the process as it found it."""

import logging
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import ClassVar

import av
import imageio.v3 as imageio
import manim
import numpy as np
import pytest
from cases import CASES
from films import film_of, frames_of
from perceptron.scenes.training import Training

from perceptron import load, render, train
from perceptron.drawing.scene import StoryScene
from perceptron.drawing.text import write

SIZE = (480, 270)


@cache
def crowd():
    labels = np.arange(1500) % 2
    return train(np.random.default_rng(2).normal(size=(1500, 2)) + 2 * labels[:, None], labels, max_steps=30)


class Stock(manim.CairoRenderer):
    """Manim's own renderer, with its frames kept instead of encoded."""

    def __init__(self):
        super().__init__()
        self.frames = []

    def add_frame(self, frame, num_frames=1):
        self.frames += [frame[..., :3]] * num_frames


def stock_frames(film, fps, scene_class=StoryScene):
    size = {"pixel_width": SIZE[0], "pixel_height": SIZE[1], "frame_rate": fps}
    with manim.tempconfig(
        {**size, "dry_run": True, "disable_caching": True, "progress_bar": "none", "verbosity": "ERROR"}
    ):
        scene = scene_class(renderer=Stock())
        scene.film = film
        scene.render()
    return scene.renderer.frames


def assert_same(fast, stock):
    assert len(fast) == len(stock)
    for number, (ours, theirs) in enumerate(zip(fast, stock, strict=True)):
        difference = np.abs(ours.astype(int) - theirs)
        # Cairo rounds a stamped mask and a direct fill differently, by a level or two on soft edges.
        assert difference.max() <= 8 and (difference > 2).sum() <= 20, f"frame {number}"


@pytest.mark.parametrize(
    ("trace", "options", "fps"),
    [
        (train, {"steps": "4:4"}, 7),
        (train, {"scene": "data,vertical", "theme": "light"}, 2),
        (crowd, {"steps": "1:2"}, 4),
        (train, {"scene": "landscape", "steps": "2:2"}, 5),
    ],
)
def test_frames_equal_stock_manims_in_mid_motion_too(trace, options, fps):
    film = film_of(trace(), size=SIZE, layout="wide", **options)
    fast = frames_of(film, SIZE, fps)
    assert len({frame.tobytes() for frame in fast}) > len(film.story.cues(fps))
    assert_same(fast, stock_frames(film, fps))


class WithExtras(Training):
    def picture(self, beat, move, progress):
        return [*super().picture(beat, move, progress), write("mine", (100 * progress, -400), "#ff0000")]

    def construct(self):
        super().construct()
        square = manim.Square(fill_opacity=0.5).set_color([manim.RED, manim.BLUE])
        self.play(manim.Create(square), self.canvas.animate.scale(0.5))
        self.play(square.animate.shift(manim.RIGHT), manim.FadeOut(self.canvas))
        self.add(manim.PointCloudDot(radius=1))
        self.wait(0.5)


def test_a_subclass_may_add_shapes_and_manims_own_animations():
    film = film_of(size=SIZE, layout="wide", steps="1:1")
    assert_same(frames_of(film, SIZE, 4, WithExtras), stock_frames(film, 4, WithExtras))


def test_render_takes_a_subclass(tmp_path):
    class Marked(Training):
        def picture(self, beat, move, progress):
            return [write("█", (0, 0), "#ff0000", 200)]

    render(None, tmp_path / "a.png", scene=Marked, size=(160, 120))
    assert (imageio.imread(tmp_path / "a.png") == (255, 0, 0)).all(axis=2).any()


def test_a_saved_trace_replays_to_the_same_frames(tmp_path):
    trace = CASES["scaled"]()
    trace.save(tmp_path / "run.json")
    direct, replayed = (
        frames_of(film_of(one, size=SIZE, steps="1:3"), SIZE, 5) for one in (trace, load(tmp_path / "run.json"))
    )
    assert np.array_equal(direct, replayed)


def test_stock_manim_renders_a_scene_file(tmp_path):
    scene = Path(__file__).parent.parent / "scenes" / "classify.py"
    command = [
        sys.executable,
        "-m",
        "manim",
        "-r",
        "320,180",
        "--fps",
        "2",
        "--disable_caching",
        str(scene),
        "Classify",
    ]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with av.open(next(tmp_path.rglob("Classify.mp4"))) as file:
        assert file.duration / 1e6 == pytest.approx(film_of(scene="classify").story.seconds, abs=1)


def test_renders_leave_global_state_and_each_other_alone(tmp_path):
    def state():
        loggers = [logging.getLogger(name) for name in (None, "manim")]
        return (
            dict(manim.config),
            random.getstate(),
            np.random.get_state()[1].tolist(),
            [(one.level, [*one.handlers]) for one in loggers],
        )

    def still(name, **options):
        return Path(render(None, tmp_path / f"{name}.png", at=4, **options)).read_bytes()

    before, alone = repr(state()), still("alone", size=SIZE)
    with ThreadPoolExecutor(2) as pool:
        other = pool.submit(still, "other", size=(300, 500), theme="light", lang="ru")
        assert pool.submit(still, "again", size=SIZE).result() == alone != other.result()
    assert repr(state()) == before


def test_the_first_render_adds_no_logging_and_no_folder(tmp_path):
    code = "import logging as g, perceptron as p; p.render(None, 'a.png'); print(g.root.handlers, g.root.level)"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[] 30\n", "")
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]


def test_stock_manims_cache_never_serves_another_films_frames(tmp_path):
    def frames(title, name):
        class Titled(Training):
            options: ClassVar = {"steps": "2:2", "title": title}

        size = {"pixel_width": 320, "pixel_height": 180, "frame_rate": 3}
        with manim.tempconfig({**size, "media_dir": tmp_path / name, "progress_bar": "none", "verbosity": "ERROR"}):
            Titled().render()
        with av.open(next((tmp_path / name).rglob("Titled.mp4"))) as file:
            return [frame.to_ndarray(format="gray") for frame in file.decode(video=0)]

    frames("first", "used")
    assert np.array_equal(frames("second", "used"), frames("second", "fresh"))
