"""The versions that we allow work together."""

import numpy as np
from manim import Camera, ImageMobject


def test_manim_draws_an_image_with_this_pillow():
    camera = Camera(pixel_width=64, pixel_height=36)
    camera.capture_mobject(ImageMobject(np.full((4, 4, 3), (255, 0, 0), np.uint8)).scale_to_fit_height(4))
    assert tuple(camera.pixel_array[18, 32]) == (255, 0, 0, 255)
