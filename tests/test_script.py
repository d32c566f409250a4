import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
import tomli_w
from films import film_of, with_role

import perceptron
from perceptron import InputError
from perceptron.film.plan import Pace
from perceptron.film.script import read_script
from perceptron.film.script_writer import require_unedited, script_text
from perceptron.stage.timeline import reading_time

FILM = film_of()
STAGE, TIMELINE = FILM.stage, FILM.timeline
TEXT = script_text(TIMELINE, STAGE)
RELEASED = (Path(__file__).parent / "fixtures" / "script-0.1.0.toml").read_text("utf-8")
START, RESULT = "training.start", "training.result"
UPDATE = next(beat.name for beat in TIMELINE.beats if beat.name.endswith(".update"))
LONG = "These are the author's own words, and there are a good many more of them than there were before."


@pytest.fixture
def script(tmp_path):
    def saved(text):
        (tmp_path / "script.toml").write_text(text, encoding="utf-8")
        return read_script(tmp_path / "script.toml")

    return saved


def edited(name, text=TEXT, **changes):
    """The whole written script, with one beat changed."""
    table = tomllib.loads(text)
    next(entry for entry in table["beat"] if entry["name"] == name).update(changes)
    return tomli_w.dumps(table)


def partial(name, **changes):
    return tomli_w.dumps({"beat": [{"name": name, **changes}]})


def by_name(timeline):
    return {beat.name: beat for beat in timeline.beats}


def test_the_script_lists_the_beats_in_order():
    listed = [(entry["name"], entry["caption"], entry["seconds"]) for entry in tomllib.loads(TEXT)["beat"]]
    assert listed == [(beat.name, beat.caption, round(beat.seconds, 2)) for beat in TIMELINE.beats]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"lang": "ru", "speed": 1.5},
        {"pace": Pace(cuts=True, frames=150)},
        {"scene": "explainer", "runs": 3},
        {"notation": "textbook"},
    ],
    ids=str,
)
def test_an_unedited_script_changes_no_telling_of_the_run(script, caplog, options):
    film = film_of(**options)
    caplog.clear()
    for text, other in ((TEXT, film), (RELEASED, film), (script_text(film.timeline, film.stage), FILM)):
        assert script(text).apply(other.timeline, other.stage) == other.timeline
        assert script(text).weights is None
    assert not caplog.text


@pytest.mark.parametrize(
    "change", [{"caption": LONG * 2}, {"seconds": 7.013}, {"skip": True}], ids=["words", "time", "skip"]
)
def test_editing_one_beat_leaves_the_frames_of_the_others(script, change):
    def frames(film):
        return {beat.name: list(film.frames(beat, 3.3)) for beat in film.timeline.beats}

    before = frames(film_of(steps="2:3"))
    after = frames(film_of(steps="2:3", script=script(partial(UPDATE, **change)).path))
    assert [name for name in before if after.get(name) != before[name]] == [UPDATE]


def test_a_formula_is_set_in_the_picture_and_readable_elsewhere(script):
    caption = r"It costs $5, or $6 if $$\frac{w_1}{2} \ge \eta$$."
    film = film_of(script=script(partial(START, caption=caption)).path)
    first = film.timeline.beats[0]
    (line,) = with_role(film.picture(first), "caption")
    assert first.caption == line.text == "It costs $5, or $6 if w₁/2 ≥ η."
    (flat,) = with_role(film.picture(replace(first, authored="")), "caption")
    assert line.bounds().height > 1.2 * flat.bounds().height


@pytest.mark.parametrize("write", [edited, partial])
def test_a_reworded_beat_is_held_to_be_read_and_no_other_changes(script, write):
    first, *rest = script(write(START, caption=LONG * 2)).apply(TIMELINE, STAGE).beats
    assert (first.caption, first.said, tuple(rest)) == (LONG * 2, (), TIMELINE.beats[1:])
    assert first.seconds == pytest.approx(reading_time(LONG * 2), abs=0.2)


def test_an_edited_length_wins_over_reading_time(script, caplog):
    first = script(edited(START, caption=LONG, seconds=2)).apply(TIMELINE, STAGE).beats[0]
    assert first.seconds == pytest.approx(2)
    assert "to read" in caplog.text


def test_an_edited_length_leaves_another_language_its_caption(script):
    film = film_of(lang="ru")
    timeline = film.timeline
    first = script(edited(START, seconds=9)).apply(timeline, film.stage).beats[0]
    assert (first.caption, first.said) == (timeline.beats[0].caption, timeline.beats[0].said)
    assert first.seconds == pytest.approx(9)


def test_a_short_beat_does_not_flash(script):
    least = round(by_name(TIMELINE)[UPDATE].least, 2)
    with pytest.raises(InputError, match=f"flashing. Give it at least {least:g} s"):
        script(partial(UPDATE, seconds=least - 0.05)).apply(TIMELINE, STAGE)
    beat = by_name(script(partial(UPDATE, seconds=least)).apply(TIMELINE, STAGE))[UPDATE]
    assert beat.seconds == pytest.approx(least) and beat.moving >= beat.motion.least - 0.01


def test_a_beat_is_left_out_of_a_film_but_not_of_a_still(script):
    skipping = script(edited(START, skip=True))
    assert skipping.apply(TIMELINE, STAGE).beats == TIMELINE.beats[1:]
    assert skipping.apply(TIMELINE, film_of(at=0).stage) == TIMELINE


def test_audio_is_found_beside_the_script(script, tmp_path):
    (tmp_path / "me.wav").touch()
    own = script(partial(RESULT, audio="me.wav"))
    assert own.inputs == (tmp_path / "script.toml", tmp_path / "me.wav")
    assert by_name(own.apply(TIMELINE, STAGE))[RESULT].audio == tmp_path / "me.wav"


def test_renamed_weights_reach_unedited_captions(script):
    renaming = script(TEXT.replace('["w₀", "w₁", "w₂"]', '["a1", "a_2", "b"]'))
    assert renaming.weights == ("a₁", "a₂", "b")
    captions = " ".join(beat.caption for beat in film_of(script=renaming.path).timeline.beats)
    assert "a₂" in captions
    assert "w₁" not in captions


@pytest.mark.parametrize("write", [edited, partial])
def test_a_change_to_a_beat_of_another_scene_is_noted(script, caplog, write):
    timeline = film_of(scene="sign-flip").timeline
    assert script(write(UPDATE, caption="Mine.")).apply(timeline, STAGE) == timeline
    assert f"goes without {UPDATE}" in caplog.text


def test_a_change_to_a_step_that_is_not_shown_is_noted(script, caplog):
    film_of(steps="5:6", script=script(partial(UPDATE, caption="Mine.")).path)
    assert f"goes without {UPDATE}" in caplog.text


@pytest.mark.parametrize(
    ("names", "options", "meaning"),
    [
        (["a", "b", "Q"], {}, "the number of mistakes"),
        (["a", "b", "y"], {"notation": "textbook"}, "the label"),
        (["z1", "b", "c"], {"notation": "textbook"}, "a standardised input"),
        (["u1", "b", "c"], {}, 'the column "u1"'),
    ],
)
def test_a_weight_cannot_take_a_symbol_that_is_in_use(script, names, options, meaning):
    with pytest.raises(InputError, match=f"cannot name a weight, since it is {meaning}"):
        film_of(perceptron.train(axis_names="u1,u2"), script=script(f"weights = {names}").path, **options)


def test_a_released_script_still_fits_its_run(script, caplog):
    film = film_of(script=script(edited(START, RELEASED, caption="Mine.")).path)
    assert film.timeline.beats[0].caption == "Mine."
    assert f"still suit the picture in {START}" in caplog.text


def test_no_edit_of_a_released_script_is_lost_or_moved_in_silence(script, caplog):
    film = film_of(scene="explainer", runs=3)
    for name in (entry["name"] for entry in tomllib.loads(RELEASED)["beat"]):
        caplog.clear()
        try:
            script(edited(name, RELEASED, skip=True)).apply(film.timeline, film.stage)
            said = caplog.text
        except InputError as error:
            said = str(error)
        assert name in said and ("still suit" if name in by_name(film.timeline) else "carry a script over") in said


def test_a_released_name_is_kept_only_for_the_same_idea():
    """A typed script has no marks, so only its names can tell that a beat is gone. Give a new idea a new name."""
    released = {entry["name"] for entry in tomllib.loads(RELEASED)["beat"]}
    kept = released & by_name(film_of(scene="explainer", runs=3).timeline).keys()
    assert kept == {START, "sign-flip.puzzle", "sign-flip.negate", "sign-flip.answer"}


def test_a_typed_script_is_told_how_to_carry_its_edits_over(script):
    with pytest.raises(InputError, match=r'no beat named "sign-flip\.all-wrong".*-o new\.toml.*carry a script over'):
        film_of(scene="sign-flip", script=script(partial("sign-flip.all-wrong", caption="Mine.")).path)


def test_a_script_knows_its_run_after_saving_and_refuses_another(script, tmp_path):
    STAGE.trace.save(tmp_path / "run.json")
    assert script(TEXT).apply(TIMELINE, film_of(perceptron.load(tmp_path / "run.json")).stage) == TIMELINE
    with pytest.raises(InputError, match="made for another run"):
        script(TEXT).apply(TIMELINE, film_of(perceptron.train(seed=133)).stage)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (partial("training.strat", skip=True), f'no beat named "training.strat". Did you mean "{START}"'),
        (TEXT.replace(f'"{START}"', '"start"'), 'no beat named "start"'),
        (partial(START, captoin="x"), f'beat "{START}": unknown key "captoin". Did you mean "caption"'),
        ('wieghts = ["a", "b", "c"]', 'Did you mean "weights"'),
        (TEXT + 'weights = ["a", "b", "c"]', "Move it above the first"),
        ('[beat]\nname = "x"', r"start with \[\[beat\]\]"),
        ('[[beat]]\ncaption = "x"', "number 1 needs a name"),
        (f'[[beat]]\nname = "{START}"\n' * 2, "appears twice"),
        (partial(START, caption="x" * 201), "201 characters, and there is room for 200"),
        (partial(START, caption="\beta"), "control character"),
        (partial(START, seconds="4"), "a number without quotes"),
        (partial(START, seconds=True), "a number without quotes"),
        (partial(START, seconds=0), "write skip = true"),
        (partial(START, seconds=float("nan")), "not nan"),
        (partial(START, seconds=3599), "past the limit of 3,600 s"),
        (partial(START, audio="gone.wav"), r"no audio file .*gone\.wav"),
        (TEXT.replace("\nseconds =", "\nskip = true\nseconds ="), "every beat of this film is left out"),
        (partial(START, caption="$$x^$$"), "has nothing after"),
        (partial(START, skip="yes"), "skip must be true or false, not 'yes'"),
        ("beat = [1]", r"start with \[\[beat\]\]"),
        ('weights = ["a", "b", 1]', "three names"),
        ('weights = ["a", "b", "1"]', "Start it with a letter"),
        ('weights = ["a", "b"]', "three names"),
        ('weights = ["w1", "w₁", "b"]', "three different names"),
        ('weights = ["a", "b", "threshold"]', "'threshold' must have 1 to 4 characters"),
        ("caption = ", "not valid TOML"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_script_is_explained(script, text, message):
    with pytest.raises(InputError, match=rf"script\.toml: .*{message}"):
        script(text).apply(TIMELINE, STAGE)


@pytest.mark.parametrize(
    "text", [TEXT + "# mine\n", TEXT.replace('caption = "', 'caption = "So '), "", "[project]"], ids=len
)
def test_only_an_unedited_script_may_be_replaced(tmp_path, text):
    path = tmp_path / "script.toml"
    require_unedited(path)
    path.write_text(TEXT, encoding="utf-8", newline="\r\n")
    require_unedited(path)
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match="has been edited, or is not a script"):
        require_unedited(path)
