"""Files read back by readers that did not write them, and the frames that they should hold."""

from io import BytesIO

import av
import cairo
import numpy as np
from PIL import Image, ImageSequence

from perceptron.drawing.canvas import on_page, paint, rgb
from perceptron.drawing.documents import set_document


def plainly_painted(film, picture, size, background=None):
    """Every shape in turn on a new surface, with none of the export's short cuts."""
    surface = cairo.ImageSurface(cairo.FORMAT_RGB24, *size)
    context = on_page(surface, film.stage.layout.page, size[0])
    context.set_source_rgb(*rgb(background or film.stage.theme.background))
    context.paint()
    paint(context, picture)
    return np.frombuffer(surface.get_data(), np.uint8).reshape(size[1], size[0], 4)[..., 2::-1].copy()


def lossless_frames(film, size, fps, background=None):
    frames = []
    for beat in film.timeline.beats:
        for picture, count in film.frames(beat, fps):
            frames += [plainly_painted(film, picture, size, background)] * count
    return frames


def decoded(path):
    with av.open(path) as file:
        return [frame.to_ndarray(format="rgb24", interpolation="BICUBIC") for frame in file.decode(video=0)]


def pictures_and_delays(path):
    with Image.open(path) as image:
        assert image.info["loop"] == 0
        found = [(np.array(frame.convert("RGB")), frame.info["duration"]) for frame in ImageSequence.Iterator(image)]
    return [picture for picture, _ in found], [delay for _, delay in found]


def pixels_of(path, mode="RGB"):
    with Image.open(path) as image:
        return np.array(image.convert(mode))


def svg_drawn(path, size):
    """As RGBA. Typst reads SVG with resvg, which shares no code with Cairo."""
    page = f'#set page(width: {size[0]}pt, height: {size[1]}pt, margin: 0pt, fill: none)\n#image("a.svg", width: 100%)'
    return pixels_of(BytesIO(set_document(page, {"a.svg": path.read_bytes()}, "png", system_fonts=False)), "RGBA")


def misplaced(first, second):
    """The share of pixels that differ by more than two ways of smoothing an edge do."""
    return (np.abs(first.astype(int) - second).max(axis=2) > 96).mean()
