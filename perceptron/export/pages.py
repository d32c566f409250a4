"""Still pictures: one as a PNG, or one to a page as a PDF."""

from collections.abc import Callable
from pathlib import Path

import cairo
import imageio.v3 as imageio
import numpy as np

from perceptron.drawing.layout import Size
from perceptron.drawing.order import Film
from perceptron.export.frames import Frame, Take

# A wide page is 13⅓ inches across, as slides are.
_LONG_SIDE = 960


def write_png(path: Path, shoot: Callable[[Take], None]) -> None:
    frames: list[Frame] = []
    shoot(frames.append)
    imageio.imwrite(path, frames[-1].pixels[..., :3], plugin="pillow", extension=".png", compress_level=3)


def write_pdf(path: Path, film: Film, size: Size, title: str, shoot: Callable[[Take], None]) -> None:
    scale = _LONG_SIDE / max(size)
    with path.open("wb") as file, cairo.PDFSurface(file, size[0] * scale, size[1] * scale) as document:
        document.set_metadata(cairo.PDFMetadata.TITLE, title)
        context = cairo.Context(document)
        context.scale(scale, scale)

        def add_page(frame: Frame) -> None:
            pixels = np.ascontiguousarray(frame.pixels[..., (2, 1, 0, 3)])
            context.set_source_surface(cairo.ImageSurface.create_for_data(pixels.data, cairo.FORMAT_RGB24, *size))
            context.paint()
            context.show_page()

        shoot(add_page)
        for span in film.story.chapters(1):
            name, page = film.brief.words(f"chapter.{span.beat.chapter}"), f"page={round(span.start) + 1}"
            document.add_outline(cairo.PDF_OUTLINE_ROOT, name, page, cairo.PDFOutlineFlags(0))
