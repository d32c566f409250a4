"""A transparent picture, laid over any colour, is the picture as it would be painted on that colour."""

import av
import numpy as np
import pytest
from films import film_of, psnr
from media import lossless_frames, misplaced, pixels_of, plainly_painted, svg_drawn

from perceptron import InputError, render

SIZE, FPS = (800, 450), 2
OPTIONS = {"scene": "sign-flip", "size": SIZE, "transparent": True}


def over(rgba, colour):
    alpha = rgba[..., 3:] / 255
    return rgba[..., :3] * alpha + np.array(list(bytes.fromhex(colour[1:]))) * (1 - alpha)


def decoded_with_alpha(path):
    with av.open(path) as file:
        stream = file.streams.video[0]
        # FFmpeg's own VP9 decoder drops the alpha.
        decoder = av.CodecContext.create("libvpx-vp9", "r") if path.suffix == ".webm" else stream.codec_context
        assert path.suffix != ".webm" or {key.lower(): value for key, value in stream.metadata.items()}["alpha_mode"]
        frames = [frame for packet in file.demux(stream) for frame in decoder.decode(packet)]
        return [frame.to_ndarray(format="rgba", interpolation="BICUBIC") for frame in frames]


@pytest.mark.parametrize(("suffix", "least"), [("mov", 50), ("webm", 33)])
def test_a_clip_has_no_halo_on_a_light_or_a_dark_picture(tmp_path, suffix, least):
    frames = decoded_with_alpha(render(None, tmp_path / f"a.{suffix}", fps=FPS, **OPTIONS).paths[0])
    assert all(frame[:4, :4, 3].max() <= 1 for frame in frames)
    for colour in ("#ffffff", "#000000"):
        true = lossless_frames(film_of(**OPTIONS), SIZE, FPS, colour)
        assert len(frames) == len(true)
        assert min(psnr(over(frames[index], colour), true[index]) for index in range(0, len(true), 3)) > least


def test_a_still_has_none_either(tmp_path):
    png, svg = render(None, [tmp_path / "a.png", tmp_path / "a.svg"], **OPTIONS).paths
    film = film_of(**OPTIONS)
    for colour in ("#ffffff", "#000000"):
        true = plainly_painted(film, film.picture(film.timeline.beats[-1]), SIZE, colour)
        assert psnr(over(pixels_of(png, "RGBA"), colour), true) > 50
        assert misplaced(over(svg_drawn(svg, SIZE), colour), true) < 0.0005


@pytest.mark.parametrize("names", [["a.mp4"], ["a.pdf"], ["a.srt"], ["a.mov", "a.pptx"]])
def test_a_format_with_no_alpha_is_refused(tmp_path, names):
    with pytest.raises(InputError, match=r"cannot honour --transparent. It works for .webm, .mov, .png or .svg"):
        render(None, [tmp_path / name for name in names], transparent=True)
    assert not list(tmp_path.iterdir())


def test_with_no_output_named_it_is_a_mov(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert render(steps="1:1", size="160x120", fps=1, transparent=True).paths[0].as_posix() == "output/training.mov"
