"""Our MP4 and stock Manim's of the same scene, each against the lossless frames."""

from pathlib import Path

import av
import numpy as np

from perceptron.export.painter import Painter
from perceptron.export.targets import Target
from perceptron.film.film import Film

EVERY = 7


def planes(frame: av.VideoFrame) -> list[np.ndarray]:
    pixels = frame.to_ndarray()
    return [plane.astype(np.float32) for plane in np.split(pixels.ravel(), np.array([4, 5]) * pixels.size // 6)]


def decibels(film: Film, target: Target, path: Path, matrix: str) -> np.ndarray:
    """The PSNR of Y, U and V, in the colour matrix that the file was made with."""
    painter, errors = Painter(film.stage, target), []
    pictures = (one for beat in film.timeline.beats for one in film.frames(beat, float(target.fps)))
    with av.open(path) as file:
        decoded = enumerate(file.decode(video=0))
        for picture, count in pictures:
            true = None
            for number, frame in (next(decoded) for _ in range(count)):
                if number % EVERY:
                    continue
                if not true:
                    painter.paint(picture)
                    lossless = av.VideoFrame.from_ndarray(painter.pixels, "bgra")
                    true = planes(lossless.reformat(format="yuv420p", dst_colorspace=matrix, interpolation="AREA"))
                errors.append([np.mean((a - b) ** 2) for a, b in zip(true, planes(frame), strict=True)])
    return 10 * np.log10(255**2 / np.mean(errors, axis=0))
