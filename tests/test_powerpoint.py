"""The PowerPoint deck, read back with python-pptx, a video decoder and LibreOffice."""

import io
import json
import subprocess
import time
import wave
from base64 import b64decode
from zipfile import ZipFile

import av
import numpy as np
import pypdfium2
import pytest
import tomli_w
from decks import MARKUP
from films import film_of, psnr
from PIL import Image
from pptx import Presentation
from programs import program

import perceptron
from perceptron.export import powerpoint

SIZE = 320, 180
SMALL = {"steps": "5:13", "size": "320x180", "layout": "wide", "fps": 5}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides")
    perceptron.render(perceptron.train(), [folder / f"lesson.{suffix}" for suffix in ("pptx", "mp4", "html")], **SMALL)
    return folder


def movies(path):
    """Each slide with its clip and its poster."""
    for slide in Presentation(path).slides:
        (clip,) = {one.target_part.blob for one in slide.part.rels.values() if one.reltype.endswith("/video")}
        yield slide, clip, Image.open(io.BytesIO(slide.shapes[-1].poster_frame.blob)).convert("RGB")


def frames_of(video):
    with av.open(io.BytesIO(video)) as file:
        return [frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]


def test_the_clips_are_the_film_cut_at_the_html_decks_stops(folder):
    page = (folder / "lesson.html").read_text("utf-8")
    stops = json.loads(page.partition('type="application/json">')[2].partition("</script>")[0])["slides"]
    film = frames_of(b64decode(page.partition('id="video" type="text/plain">')[2].partition("</script>")[0]))
    # The MP4 has fewer keyframes, so its pixels are near the decks' and not equal to them.
    assert min(psnr(*pair) for pair in zip(film, frames_of((folder / "lesson.mp4").read_bytes()), strict=True)) > 30
    assert len(stops) > 2 and any(stop["main"] > stop["first"] for stop in stops)
    assert stops[-1]["last"] == len(film) - 1
    for stop, (_, clip, poster) in zip(stops, movies(folder / "lesson.pptx"), strict=True):
        assert np.array_equal(frames_of(clip), film[stop["first"] : stop["last"] + 1])
        likeness = [psnr(poster, film[other["last"]]) for other in stops]
        assert likeness[stops.index(stop)] == max(likeness) > 28


def test_each_clip_fills_its_slide_plays_by_itself_and_has_its_caption(folder):
    deck = Presentation(folder / "lesson.pptx")
    stops = [beat for beat in film_of(perceptron.train(), steps=SMALL["steps"]).timeline.beats if not beat.quick]
    assert deck.slide_width * 9 == deck.slide_height * 16
    for slide, beat in zip(deck.slides, stops, strict=True):
        movie = slide.shapes[-1]
        assert (movie.left, movie.top, movie.width, movie.height) == (0, 0, deck.slide_width, deck.slide_height)
        assert slide.element.xpath(f".//p:video[.//p:spTgt/@spid={movie.shape_id}]//p:cond/@delay") == ["0"]
        assert movie.element.xpath(".//p:cNvPr/@descr") == [beat.caption]
        assert slide.notes_slide.notes_text_frame.text.endswith(beat.caption)
    assert (deck.core_properties.title, deck.core_properties.last_modified_by) == ("A neuron learns", "")


def test_libreoffice_shows_every_poster(folder, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [program("LibreOffice"), profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path]
    subprocess.run([*command, folder / "lesson.pptx"], check=True, capture_output=True, timeout=240)
    posters = [poster for _, _, poster in movies(folder / "lesson.pptx")]
    for page, poster in zip(pypdfium2.PdfDocument(tmp_path / "lesson.pdf"), posters, strict=True):
        shown = page.render().to_pil().convert("RGB").resize(SIZE)
        likeness = [psnr(shown, other) for other in posters]
        assert likeness[posters.index(poster)] == max(likeness) > 28


def test_the_same_film_gives_the_same_bytes_on_another_day(folder, tmp_path, monkeypatch):
    tomorrow = time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    perceptron.render(perceptron.train(), tmp_path / "again.pptx", **SMALL)
    assert (tmp_path / "again.pptx").read_bytes() == (folder / "lesson.pptx").read_bytes()


def test_a_failure_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(name):
        raise KeyboardInterrupt

    (path := tmp_path / "lesson.pptx").write_bytes(b"old")
    monkeypatch.setattr(powerpoint, "ZipInfo", fail)
    with pytest.raises(KeyboardInterrupt):
        perceptron.render(perceptron.train(), path, **SMALL)
    assert [one.read_bytes() for one in tmp_path.iterdir()] == [b"old"]


def test_a_scripts_words_stay_text_and_its_sound_is_on_its_own_slide(tmp_path):
    with wave.open(str(tmp_path / "tone.wav"), "wb") as file:
        file.setparams((1, 2, 48_000, 0, "NONE", ""))
        file.writeframes((np.sin(np.arange(48_000) / 20) * 9000).astype("<i2").tobytes())
    edit = {"name": "training.step-13.update", "caption": MARKUP, "audio": "tone.wav"}
    (tmp_path / "script.toml").write_text(tomli_w.dumps({"beat": [edit]}), "utf-8")
    path, title = tmp_path / "lesson.pptx", "R&D <b> " * 40
    perceptron.render(perceptron.train(), path, script=tmp_path / "script.toml", title=title, **SMALL)
    assert Presentation(path).core_properties.title == title[:255]
    assert not any(b"<img" in ZipFile(path).read(name) for name in ZipFile(path).namelist() if name.endswith(".xml"))
    heard = []
    for slide, clip, _ in movies(path):
        with av.open(io.BytesIO(clip)) as file:
            if file.streams.audio:
                heard.append(slide.notes_slide.notes_text_frame.text)
                assert np.abs(list(file.decode(audio=0))[10].to_ndarray()).max() > 0.02
    assert heard == [MARKUP]
