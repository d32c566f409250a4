"""A Manim scene's frames, as stock Manim draws them and as our writers receive them."""

import manim
import numpy as np

from perceptron.export.manim_player import play_scene
from perceptron.export.painter import Painter
from perceptron.export.screen import Screen
from perceptron.export.targets import Target
from perceptron.manim_bridge.settings import drawing_only

SIZE = (320, 180)


def stock_frames(scene_class, fps, film=None, size=SIZE):
    """From Manim's own renderer, with only its encoder left out."""
    frames = []
    with drawing_only(size, fps, False):
        scene = scene_class()
        assert type(scene.renderer) is manim.CairoRenderer
        scene.renderer.file_writer.write_frame = lambda frame, repeat: frames.extend([frame] * repeat)
        if film:
            scene.film = film
        scene.render()
    return frames


class Frames(Screen):
    """Like a writer, it looks only where a picture is said to have changed."""

    needs = "frames"

    def __init__(self, film, target):
        self.film, self.target, self.frames, self.own_beats = film, target, [], []

    def beat(self, beat):
        self.own_beats.append(beat.name)
        for frame in Painter(self.film.stage, self.target).frames(self.film.frames(beat, self.target.fps)):
            self.frames += [frame.pixels[..., [2, 1, 0, 3]]] * frame.times

    def pixels(self, rgba, count=1, dirty=None):
        picture = self.frames[-1].copy() if self.frames and dirty is not None else rgba.copy()
        for rect in dirty or ():
            picture[rect.slices] = rgba[rect.slices]
        self.frames += [picture] * count


def our_screen(scene_class, fps, film, size=SIZE):
    target = Target(size, fps)
    screen = Frames(film, target)
    screen.played = play_scene(scene_class, film, target, screen)
    return screen


def assert_same(ours, stock, most=0, share=0):
    """No colour is off by more than `most`, but for this share of a frame's pixels."""
    assert len(ours) == len(stock)
    for number, (one, other) in enumerate(zip(ours, stock, strict=True)):
        difference = np.abs(one.astype(int) - other).max(axis=2)
        assert np.mean(difference > most) <= share, f"frame {number}: {difference.max()}, {np.mean(difference > most)}"
