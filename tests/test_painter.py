"""Painting and converting only what changed gives what doing all of it would."""

import av
import numpy as np
import pytest
from films import film_of, psnr
from media import misplaced, plainly_painted

from perceptron import train
from perceptron.drawing.shapes import CIRCLE, TRIANGLE, Shape, Stamps, disc
from perceptron.export.frames import Frame, Rect
from perceptron.export.painter import Painter
from perceptron.export.planes import Yuv
from perceptron.export.targets import Target

SIZE = (800, 450)


def painter_for(film, size=SIZE):
    return Painter(film.stage, Target(size, 1))


def shown(painter):
    return painter.pixels[..., 2::-1]


@pytest.mark.parametrize("options", [{"steps": "4:4"}, {"scene": "data,line", "theme": "light"}])
def test_each_frame_is_the_picture_painted_afresh(options):
    film = film_of(train(), **options)
    painter = painter_for(film)
    before, partly = painter.pixels.copy(), 0
    for beat in film.timeline.beats:
        for picture, _ in film.frames(beat, 3):
            dirty = painter.paint(picture)
            plain = plainly_painted(film, picture, SIZE)
            # Cairo rounds an edge a little differently through a mask, under a clip, and where lines cross.
            assert psnr(shown(painter), plain) > 50 and not misplaced(shown(painter), plain), beat.name
            for rect in dirty:
                before[rect.slices] = painter.pixels[rect.slices]
            assert np.array_equal(before, painter.pixels)
            partly += sum(rect.size[0] * rect.size[1] for rect in dirty) < SIZE[0] * SIZE[1] / 4
    assert partly > 3


def test_a_change_of_order_or_a_repeated_shape_is_painted():
    film, red, blue = film_of(), disc((0, 0), 80, "#ff0000", 0.5), disc((40, 0), 80, "#0000ff")
    painter = painter_for(film)
    for picture in ([red, blue], [blue, red], [blue, red, red], [blue, red], []):
        painter.paint(picture)
        assert psnr(shown(painter), plainly_painted(film, picture, SIZE)) > 60


@pytest.mark.parametrize(
    ("form", "count", "size", "width"), [(TRIANGLE, 300, 9, 0), (CIRCLE, 300, 12, 3), (TRIANGLE, 6000, 5, 0)]
)
def test_a_crowd_lies_where_its_marks_would(form, count, size, width):
    film = film_of()
    centres = np.random.default_rng(1).uniform(-1, 1, (count, 2)) * (830, 480)
    picture = [Shape(Stamps(form, centres, size), "#ffffff", 0.75, width)]
    painter = painter_for(film)
    painter.paint(picture)
    plain = plainly_painted(film, picture, SIZE)
    # Moved by one pixel in any direction, the true picture fits much worse.
    moved = min(misplaced(shown(painter), np.roll(plain, by, axis)) for by in (-1, 1) for axis in (0, 1))
    assert misplaced(shown(painter), plain) < moved / 10
    assert shown(painter).mean() == pytest.approx(plain.mean(), rel=0.03)


@pytest.mark.parametrize("size", [(320, 180), (200, 120), (212, 122), (214, 120)])
def test_changed_cells_are_converted_as_the_whole_picture_would_be(size):
    rng = np.random.default_rng(2)
    pixels, planes = rng.integers(0, 256, (size[1], size[0], 4), np.uint8), Yuv(size)
    waiting = [(planes.convert(Frame(pixels, [], 1)), pixels.copy())]
    for rect in (Rect(3, 5, 70, 41), Rect(size[0] - 1, size[1] - 1, *size), Rect(0, 0, *size), Rect(9, 9, 10, 99)):
        pixels[rect.slices] = rng.integers(0, 256, pixels[rect.slices].shape, np.uint8)
        waiting.append((planes.convert(Frame(pixels, [rect], 1)), pixels.copy()))
    for converted, picture in waiting:
        whole = av.VideoFrame.from_ndarray(picture, "bgra").reformat(
            format="yuv420p", dst_colorspace="ITU709", interpolation="AREA"
        )
        assert np.abs(converted().to_ndarray().astype(int) - whole.to_ndarray()).max() <= 1
