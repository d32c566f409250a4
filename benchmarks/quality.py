"""Our MP4 and stock Manim's of the same scene, each against the lossless frames: python benchmarks/quality.py"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

import perceptron
from perceptron.drawing.options import Choices
from perceptron.drawing.order import Order
from perceptron.export.frames import Frame
from perceptron.export.shoot import shoot
from perceptron.story.plan import Pace

SIZE, FPS, EVERY = (1920, 1080), 60, 7
SCENE = Path(__file__).resolve().parent.parent / "scenes" / "training.py"


def planes(frame: av.VideoFrame) -> list[np.ndarray]:
    pixels = frame.to_ndarray()
    return [plane.astype(np.float32) for plane in np.split(pixels.ravel(), np.array([4, 5]) * pixels.size // 6)]


def main(folder: Path) -> None:
    perceptron.render(None, ours := folder / "ours.mp4")
    stock = [sys.executable, "-m", "manim", "-qh", "--disable_caching", "-o", folder / "stock.mp4", SCENE, "Training"]
    subprocess.run(stock, cwd=folder, check=True, capture_output=True)
    # Each file is judged in the colour matrix that it was made with. Manim's is untagged BT.601.
    files = {ours: "ITU709", folder / "stock.mp4": "ITU601"}
    decoders = {path: enumerate(av.open(path).decode(video=0)) for path in files}
    errors: dict[Path, list[list[float]]] = {path: [] for path in files}

    def take(frame: Frame) -> None:
        for path, matrix in files.items():
            true = None
            for number, decoded in (next(decoders[path]) for _ in range(frame.count)):
                if not number % EVERY:
                    true = true or planes(
                        av.VideoFrame.from_ndarray(frame.pixels, "rgba").reformat(
                            format="yuv420p", dst_colorspace=matrix, dst_color_range="MPEG", interpolation="AREA"
                        )
                    )
                    errors[path].append([np.mean((a - b) ** 2) for a, b in zip(true, planes(decoded), strict=True)])

    order = Order([], Choices())
    shoot(order.film(order.story(Pace()), SIZE), SIZE, FPS, take)
    print("| File | Y, dB | U, dB | V, dB | MB |\n|---|---|---|---|---|")
    for path, found in errors.items():
        decibels = " | ".join(f"{value:.1f}" for value in 10 * np.log10(255**2 / np.mean(found, axis=0)))
        print(f"| {path.stem} | {decibels} | {path.stat().st_size / 1e6:.2f} |")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name))
