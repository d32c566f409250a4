"""Manim's settings are global. These change them for a while, and leave the process as they found it."""

import logging
import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from tempfile import TemporaryDirectory
from threading import RLock
from typing import Any

import numpy as np
from manim import config, logger

from perceptron.drawing.layout import Size

# Scenes in different threads take turns.
_TURN = RLock()
# These outweigh whatever the user's own manim.cfg says: Manim draws, and writes nothing.
_DRAW_ONLY = {
    "renderer": "cairo",
    "dry_run": True,
    "format": "mp4",
    "output_file": "",
    "disable_caching": True,
    "from_animation_number": 0,
    "upto_animation_number": -1,
    "progress_bar": "none",
    "log_to_file": False,
    "preview": False,
    "live_preview": False,
    "enable_gui": False,
    "show_in_file_browser": False,
}


@contextmanager
def configured(settings: Mapping[str, Any]) -> Iterator[None]:
    """As Manim's `tempconfig`, which would put the default TeX template in place of the user's own."""
    with _TURN:
        before, renderer = dict(vars(config)), config.renderer
        config._d = deepcopy(config._d)
        try:
            config.update(dict(settings))
            yield
        finally:
            # Setting it also changes the base classes of mobjects.
            config.renderer = renderer
            vars(config).clear()
            vars(config).update(before)


@contextmanager
def drawing_only(size: Size, fps: float, transparent: bool) -> Iterator[None]:
    # Text and MathTex keep files in the media folder.
    with TemporaryDirectory() as media:
        own = {"pixel_width": size[0], "pixel_height": size[1], "frame_rate": fps, "media_dir": media}
        with configured(_DRAW_ONLY | own | {"background_opacity": float(not transparent)}), _globals_kept():
            yield


@contextmanager
def _globals_kept() -> Iterator[None]:
    """Each scene reseeds the global generators, and logs every animation."""
    level, plain_state, numpy_state = logger.level, random.getstate(), np.random.get_state()
    logger.setLevel(max(level, logging.WARNING))
    try:
        yield
    finally:
        logger.setLevel(level)
        random.setstate(plain_state)
        np.random.set_state(numpy_state)
