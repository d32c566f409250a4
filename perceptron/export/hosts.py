"""What the sites that authors post to accept as a GIF."""

from pathlib import Path

from perceptron.drawing.layout import Size

# The tightest limits of GitHub, X and dev.to.
GIF_BYTES, GIF_FRAMES, GIF_SIZE, GIF_PIXELS = 5_000_000, 350, (1280, 1080), 200_000_000


def most_frames(size: Size) -> int:
    """A picture that is too large for X anyway is not thinned any further."""
    return min(GIF_FRAMES, GIF_PIXELS // (min(size[0], GIF_SIZE[0]) * min(size[1], GIF_SIZE[1])))


def passed_limits(gif: Path) -> list[str]:
    from PIL.GifImagePlugin import GifImageFile

    size = gif.stat().st_size
    image = GifImageFile(gif)
    with image:
        (width, height), frames = image.size, image.n_frames
    pixels = width * height * frames
    limits = [
        (size > GIF_BYTES, f"{amount(size)} is over {amount(GIF_BYTES)}"),
        (frames > GIF_FRAMES, f"{frames:,} frames are over {GIF_FRAMES}"),
        (width > GIF_SIZE[0] or height > GIF_SIZE[1], f"{width}x{height} is over {GIF_SIZE[0]}x{GIF_SIZE[1]}"),
        (pixels > GIF_PIXELS, f"{-(-pixels // 10**6):,} megapixels in all are over {GIF_PIXELS // 10**6}"),
    ]
    return [text for is_passed, text in limits if is_passed]


def amount(size: int, up: bool = False) -> str:
    """A size as `--max-size` takes it."""
    kilobytes = -(-size // 1000) if up else size / 1000
    return f"{kilobytes:.10g}kB" if up or kilobytes < 1000 else f"{kilobytes / 1000:.3g}MB"
