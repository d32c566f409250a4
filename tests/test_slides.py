"""The deck in a real browser. Its film is a counter, so a test can read which frame is on screen."""

import io
from dataclasses import replace
from functools import cache
from pathlib import Path

import av
import numpy as np
import pytest
from cases import CASES
from playwright.sync_api import expect, sync_playwright
from programs import program

import perceptron
from perceptron.drawing.theme import THEMES
from perceptron.export.slides import deck
from perceptron.export.step_sheet import sheet
from perceptron.story.brief import Brief
from perceptron.story.plan import Pace, plan
from perceptron.story.timeline import Beat, Move, Story
from perceptron.story.words import Words

FPS, SIZE, BITS = 25, (192, 108), 12
MARKUP = '</script><img src=x onerror="document.title=1"><!-- $title &amp;'
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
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


def made(name, motion, hold, **more):
    return Beat(name, (), f"About {name}.", (Move("any", None, motion, hold, 0),), chapter=name.split(".")[0], **more)


# The beats end on frames 9, 19, 24, 1534, 3034 and 3044.
STORY = Story(
    (
        made("data.table", 0.2, 0.2),
        made("training.step-4.flip", 0.4, 0, step=4),
        made("training.steps-6-12", 0.2, 0, step=12, quick=True),
        made("training.step-13.vertical", 0.4, 60, step=13),
        made("summary.journey", 60, 0),
        made("summary.moral", 0.2, 0.2),
    )
)


@cache
def counter_film(frames):
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", FPS, {"preset": "ultrafast", "g": str(5 * FPS)})
        stream.width, stream.height = SIZE
        for number in range(frames):
            row = np.repeat((number >> np.arange(BITS) & 1) * 255, SIZE[0] // BITS).astype(np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.tile(row, (SIZE[1], 1)), "gray")))
        container.mux(stream.encode())
    return file.getvalue()


@pytest.fixture(scope="module")
def browser():
    chrome = program("Chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chrome, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that must end with no error, and with no request but for local files."""
    page, faults = browser.new_page(viewport={"width": 960, "height": 600}), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "blob:", "data:")) or faults.append(request))
    page.add_init_script(WATCH)
    yield page
    page.close()
    assert not faults


@pytest.fixture
def write(tmp_path):
    def write(story=STORY, trace=None, language="en", title="A neuron"):
        brief = Brief((trace or CASES["default"](),), Words(language))
        video = counter_film(round(story.seconds * FPS))
        path = tmp_path / "deck.html"
        path.write_text(deck(brief, story, FPS, video, size=SIZE, title=title, theme=THEMES["dark"]), "utf-8")
        return path.as_uri()

    return write


@pytest.fixture
def opened(page, write):
    page.goto(write())
    waits_on(page, 9)
    return page


def until(page, condition):
    # The page's policy forbids eval, on which Playwright's own waiting rests.
    page.evaluate(f"new Promise((done) => [setInterval(() => {condition} && done(), 20), setTimeout(done, 20000)])")
    assert page.evaluate(condition), page.evaluate("seen.slice(-5)")


def waits_on(page, frame):
    until(page, f"(document.getElementById('deck').dataset.state === 'waiting' && seen.at(-1) === {frame})")


def test_plays_to_each_last_frame_past_quick_beats_and_silent_holds(opened):
    assert max(opened.evaluate("seen")) == 9
    for frame, caption in (19, "About training.step-4.flip."), (1534, "About training.step-13.vertical."):
        opened.get_by_role("button", name="Next").click()
        waits_on(opened, frame)
        assert max(opened.evaluate("seen")) == frame
        expect(opened.locator("#caption")).to_have_text(caption)
    opened.get_by_role("button", name="Back").click()
    waits_on(opened, 19)
    opened.keyboard.press("Space")
    waits_on(opened, 1534)


def test_a_busy_page_never_shows_the_next_beat(opened):
    opened.keyboard.press("ArrowRight")
    until(opened, "seen.at(-1) > 9")
    opened.evaluate("{ const start = Date.now(); while (Date.now() < start + 900); }")
    waits_on(opened, 19)
    assert max(opened.evaluate("seen")) == 19


def test_keys_go_both_ways_and_next_does_not_wait_for_a_beat(opened):
    presses = [("End", 3044), ("PageDown", 3044), ("PageUp", 3034), ("ArrowLeft", 1534), ("Shift+Space", 19)]
    for key, frame in [*presses, ("PageDown", 1534), ("ArrowRight Space", 3044), ("Home", 9)]:
        for one in key.split():
            opened.keyboard.press(one)
        waits_on(opened, frame)


def test_plays_through_pauses_and_scrubs(opened):
    opened.get_by_role("button", name="Play through").click()
    until(opened, "seen.at(-1) > 26")
    opened.get_by_role("button", name="Pause").click()
    assert opened.evaluate("document.getElementById('film').paused")
    opened.get_by_role("slider").fill("100.02")
    waits_on(opened, 2500)
    expect(opened.locator("#counter")).to_have_text("4 / 5")


def test_jumps_and_shows_the_numbers(opened):
    groups = {one.get_attribute("label"): one.locator("option") for one in opened.locator("optgroup").all()}
    assert {name: options.all_text_contents() for name, options in groups.items()} == {
        "Chapters": ["From objects to points", "A neuron learns", "What was learned"],
        "Flips": ["step 4"],
        "Vertical lines": ["step 13"],
    }
    opened.get_by_role("button", name="Numbers").click()
    for label, frame, text in ("step 13", 1534, "x = 12"), ("step 4", 19, "after the flip"):
        opened.get_by_role("combobox").select_option(label=label)
        waits_on(opened, frame)
        assert text in opened.get_by_role("region", name="Numbers").inner_text()
    opened.get_by_role("button", name="Full screen").click()
    until(opened, "document.fullscreenElement?.id === 'deck'")


def test_speech_waits_for_a_press_and_is_played_to_its_end(page, write):
    page.goto(write(Story((replace(made("data.table", 0, 1.2), audio=Path("clip.wav")), STORY.beats[-1]))))
    waits_on(page, 29)
    assert page.evaluate("film = document.getElementById('film'), [film.muted, film.played.length]") == [False, 0]
    page.keyboard.press("PageDown")
    until(page, "seen.some((frame) => frame < 29)")
    waits_on(page, 29)
    assert page.evaluate("film.played.end(0)") > 1.1


def test_users_text_stays_text(page, write):
    trace = perceptron.train(class_names=[MARKUP, MARKUP + "2"])
    page.goto(write(Story((replace(STORY.beats[1], caption=MARKUP, chapter=MARKUP),)), trace, title=MARKUP))
    waits_on(page, 9)
    assert page.title() == page.locator("#caption").text_content() == MARKUP
    assert MARKUP in page.locator("#sheet").text_content()
    assert MARKUP in page.locator("option").all_text_contents()
    assert page.locator("img").count() == 0
    assert "default-src 'none'" in page.locator("meta[http-equiv]").get_attribute("content")


@pytest.mark.parametrize(("width", "height"), [(320, 568), (340, 300)])
def test_fits_a_phone_in_a_sandboxed_iframe(page, write, tmp_path, width, height):
    host = tmp_path / "host.html"
    address = write(language="ru")
    host.write_text(f'<iframe src="{address}" sandbox="allow-scripts" width={width} height={height}>')
    page.goto(host.as_uri())
    frame = page.frames[1]
    expect(frame.locator("#deck")).to_have_attribute("data-state", "waiting", timeout=20_000)
    frame.get_by_role("button", name="Дальше").click()
    waits_on(frame, 19)
    boxes = frame.evaluate(
        "[...document.querySelectorAll('canvas, nav > *')].map((one) => one.getBoundingClientRect())"
    )
    assert all(box["left"] >= 0 and box["right"] <= width and box["bottom"] <= height for box in boxes)
    assert boxes[0]["width"] == width and boxes[0]["height"] >= width * 9 // 16


def test_a_rendered_deck_ends_on_the_result(page, tmp_path):
    perceptron.render(CASES["no-steps"](), tmp_path / "lesson.html", quality="low", theme="light")
    page.goto((tmp_path / "lesson.html").as_uri())
    for beat in "training.start", "training.result":
        expect(page.locator(f"[data-beat='{beat}'][data-state=waiting]")).to_be_visible(timeout=20_000)
        page.keyboard.press("PageDown")
    corner = page.evaluate("[...document.querySelector('canvas').getContext('2d').getImageData(0, 0, 1, 1).data]")
    assert min(corner) > 250


def test_the_sheet_holds_the_steps_numbers():
    brief = Brief((CASES["default"](),), Words("en"))
    beats = {one.name: one for one in plan(brief, ["training"], Pace()).beats}
    ((heading, rows),) = sheet(brief, beats["training.step-4.flip"])
    assert heading == "step 4 of 19"
    assert dict(rows) == {
        "point": "(10, 50): caterpillar",
        "sum": "−0.3·10 + 0.4·50 + 3.8 = 20.8 > 0",
        "answer": "beetle: wrong",
        "before the update": "w₀ = −0.3; w₁ = 0.4; w₂ = 3.8\ny = 0.75x − 9.5\nQ = 5",
        "after the update": "w₀ = −0.3; w₁ = 0.2; w₂ = 3.8\ny = 1.5x − 19\nQ = 7",
        "after the flip": "w₀ = 0.3; w₁ = −0.2; w₂ = −3.8\ny = 1.5x − 19\nQ = 3",
    }


def test_the_results_sheet_is_of_the_best_step():
    brief = Brief((CASES["errors-left"](),), Words("en"))
    ((_, ((name, numbers),)),) = sheet(brief, plan(brief, ["training"], Pace()).beats[-1])
    assert name == "best: step 5" and numbers.endswith("Q = 2")
