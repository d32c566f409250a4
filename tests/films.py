"""Films and their pictures, without a file."""

import numpy as np
from manim import tempconfig

from perceptron.drawing.options import choose
from perceptron.drawing.order import Order
from perceptron.drawing.scene import StoryScene
from perceptron.export.shoot import shoot
from perceptron.story.plan import Pace

SIZES = {"wide": (800, 450), "square": (620, 620), "tall": (450, 800), "plane": (480, 480)}


def film_of(*traces, size=None, pace=None, **options):
    order = Order(traces, choose(options))
    return order.film(order.story(pace or Pace()), size or SIZES[options.get("layout", "wide")])


def scene_of(film):
    with tempconfig({"dry_run": True, "pixel_width": 16, "pixel_height": 16}):
        scene = StoryScene()
    scene.film = film
    return scene


def frames_of(film, size, fps, scene_class=None):
    """Every frame as RGB. Held frames share one array."""
    frames = []
    shoot(film, size, fps, lambda frame: frames.extend([frame.pixels[..., :3].copy()] * frame.count), scene_class)
    return frames


def psnr(first, second):
    return 10 * np.log10(255**2 / max(1e-9, np.mean(np.square(np.subtract(first, second, dtype=np.float32)))))
