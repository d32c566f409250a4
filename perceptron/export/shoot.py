"""Plays a film in Manim, and leaves the process as it found it."""

import logging
import random
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from tempfile import TemporaryDirectory
from threading import RLock
from typing import Any

import numpy as np

from perceptron.drawing.layout import Size
from perceptron.drawing.order import Film
from perceptron.export.frames import Take
from perceptron.messages import InputError

# Manim's configuration is global, so scenes in different threads take turns.
_TURN = RLock()
# These outweigh whatever the user's own manim.cfg says.
_CONFIG = {
    "renderer": "cairo",
    "format": "mp4",
    "progress_bar": "none",
    "background_opacity": 1.0,
    "log_to_file": False,
    "preview": False,
    "show_in_file_browser": False,
    "live_preview": False,
    "dry_run": True,
}


def shoot(film: Film, size: Size, fps: float, take: Take, scene_class: Any = None) -> None:
    """Hand each frame of the film to `take`."""
    # A user's own Text or MathTex keeps files in Manim's media folder. Our scenes keep none.
    with _TURN, _globals_kept(), TemporaryDirectory() if scene_class else nullcontext("media") as media:
        from manim import logger, tempconfig

        from perceptron.drawing.scene import StoryScene
        from perceptron.export.renderer import FastRenderer

        level = logger.level
        logger.setLevel(logging.ERROR)
        try:
            own = {"pixel_width": size[0], "pixel_height": size[1], "frame_rate": fps, "media_dir": media}
            with tempconfig(_CONFIG | own):
                scene = (scene_class or StoryScene)(renderer=FastRenderer(take))
                scene.film = film
                scene.render()
                if not scene.time:
                    raise InputError(f"{type(scene).__name__} played nothing. Call super().construct() in it.")
        finally:
            logger.setLevel(level)


@contextmanager
def _globals_kept() -> Iterator[None]:
    """Importing Manim sets up other people's loggers, and each scene reseeds the global generators."""
    loggers = [logging.getLogger(name) for name in (None, "PIL", "matplotlib")]
    before = [(logger, logger.level, list(logger.handlers)) for logger in loggers]
    import manim  # noqa: F401

    for logger, level, handlers in before:
        logger.setLevel(level)
        logger.handlers[:] = handlers
    states = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
