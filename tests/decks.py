"""A deck whose film is a counter, so that a test can read which frame is on screen."""

import io
from dataclasses import replace
from functools import cache

import av
import numpy as np
from films import film_of

import perceptron
from perceptron.export.slides import deck
from perceptron.stage.run_verbs import flip_of, go_to, sample, update
from perceptron.stage.shots import Shot
from perceptron.stage.timeline import Timeline, fold
from perceptron.stage.verbs import in_turn, wait

FPS, SIZE, BITS = 25, (192, 108), 12
MARKUP = '</script><img src=x onerror="document.title=1"><!-- $title {step} &amp;'
# Notes the number of every frame that reaches the screen.
WATCH = """
window.seen = [];
const draw = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (...given) {
  draw.apply(this, given);
  const row = this.getImageData(0, 50, 192, 1).data;
  seen.push([...Array(12).keys()].reduce((sum, bit) => sum + ((row[(bit * 16 + 8) * 4] > 127) << bit), 0));
};
"""


def made_film(beats, trace=None, **options):
    """A film of (name, verb, frames that move, frames held). A beat is quick if its name says so."""
    film = film_of(trace or perceptron.train(), scene="sign-flip", **options)
    folded = fold(film.stage, [Shot(name, None, verb, quick="quick" in name) for name, verb, *_ in beats])
    timed = [
        replace(beat, caption=f"About {name}.", moving=moving / FPS, hold=held / FPS)
        for beat, (name, _, moving, held) in zip(folded, beats, strict=True)
    ]
    return replace(film, timeline=Timeline.planned(timed))


def lesson(trace=None, **options):
    """Its slides end on frames 9, 19, 324, 724 and 734. Steps 5 to 7 are on frames 20 to 24."""
    run = perceptron.train()
    right_answers = [verb for step in (5, 6, 7) for verb in (go_to(run, step), wait(1))]
    beats = [
        ("data.table", wait(1), 5, 5),
        ("training.flip", in_turn(go_to(run, 3), sample(run, 4), update(run, 4, 1), flip_of(run, 4, 1)), 10, 0),
        ("training.quick", in_turn(*right_answers), 5, 0),
        ("training.vertical", in_turn(sample(run, 13), update(run, 13)), 10, 290),
        ("summary.quick", wait(1), 200, 0),
        ("summary.journey", wait(1), 200, 0),
        ("summary.moral", go_to(run, 19), 5, 5),
    ]
    return made_film(beats, trace, **options)


def with_beats(film, beats):
    return replace(film, timeline=Timeline.planned(beats))


@cache
def counter_video(frames, sound):
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", FPS, {"preset": "ultrafast", "g": str(5 * FPS)})
        stream.width, stream.height = SIZE
        if sound:
            audio = container.add_stream("aac", 48_000, layout="mono")
            tone = np.sin(np.arange(frames * 48_000 // FPS, dtype=np.float32) / 20)[None] / 10
            block = av.AudioFrame.from_ndarray(tone, "flt", "mono")
            block.sample_rate, block.pts = 48_000, 0
            container.mux([*audio.encode(block), *audio.encode()])
        for number in range(frames):
            row = np.repeat((number >> np.arange(BITS) & 1) * 255, SIZE[0] // BITS).astype(np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.tile(row, (SIZE[1], 1)), "gray")))
        container.mux(stream.encode())
    return file.getvalue()


def written(folder, film, title="A neuron"):
    """The address of the film's deck."""
    video = counter_video(round(film.timeline.seconds * FPS), any(beat.audio for beat in film.timeline.beats))
    path = folder / "deck.html"
    path.write_text(deck(film, FPS, video, size=SIZE, title=title), "utf-8")
    return path.as_uri()


def waits_on(tab, frame):
    tab.until(f"document.getElementById('deck').dataset.state === 'waiting' && seen.at(-1) === {frame}")
