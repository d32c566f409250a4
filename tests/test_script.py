import tomllib

import pytest
import tomli_w

import perceptron
from perceptron import InputError
from perceptron.story.brief import Brief
from perceptron.story.plan import LESSON, Pace, plan
from perceptron.story.script import read_script
from perceptron.story.script_writer import require_unedited, script_text
from perceptron.story.timeline import SHORTEST_MOVE, reading_time
from perceptron.story.words import Words

BRIEF = Brief((perceptron.train(),), Words("en"), runs=3)
STORY = plan(BRIEF, ["training"], Pace())
TEXT = script_text(STORY, BRIEF)
START, RESULT = "training.start", "training.result"
UPDATE = next(one.name for one in STORY.beats if one.name.endswith(".update"))
LONG = "These are the author's own words, and there are a good many more of them than there were before."


@pytest.fixture
def script(tmp_path):
    def saved(text):
        (tmp_path / "script.toml").write_text(text, encoding="utf-8")
        return read_script(tmp_path / "script.toml")

    return saved


def edited(name, **changes):
    """The whole written script, with one beat changed."""
    table = tomllib.loads(TEXT)
    next(entry for entry in table["beat"] if entry["name"] == name).update(changes)
    return tomli_w.dumps(table)


def partial(name, **changes):
    return tomli_w.dumps({"beat": [{"name": name, **changes}]})


def by_name(story):
    return {one.name: one for one in story.beats}


def test_the_script_lists_the_beats_in_order():
    listed = [(entry["name"], entry["caption"], entry["seconds"]) for entry in tomllib.loads(TEXT)["beat"]]
    assert listed == [(one.name, one.caption, round(one.seconds, 2)) for one in STORY.beats]


@pytest.mark.parametrize(
    ("language", "chapters", "pace"),
    [
        ("en", ["training"], Pace()),
        ("ru", ["training"], Pace(speed=1.5)),
        ("en", ["training"], Pace(cuts=True, frames=150)),
        ("en", LESSON, Pace()),
    ],
)
def test_an_unedited_script_changes_no_telling_of_the_run(script, caplog, language, chapters, pace):
    brief = Brief(BRIEF.traces, Words(language), runs=3)
    story = plan(brief, chapters, pace)
    caplog.clear()
    assert script(TEXT).apply(story, brief) == story
    assert script(script_text(story, brief)).apply(STORY, BRIEF) == STORY
    assert not caplog.text


@pytest.mark.parametrize("write", [edited, partial])
def test_a_reworded_beat_is_held_to_be_read_and_no_other_changes(script, write):
    first, *rest = script(write(START, caption=LONG)).apply(STORY, BRIEF).beats
    assert (first.caption, first.said, tuple(rest)) == (LONG, (), STORY.beats[1:])
    assert first.seconds == pytest.approx(reading_time(LONG))


def test_an_edited_length_wins_over_reading_time(script, caplog):
    first = script(edited(START, caption=LONG, seconds=2)).apply(STORY, BRIEF).beats[0]
    assert first.seconds == pytest.approx(2)
    assert "to read" in caplog.text


def test_an_edited_length_leaves_another_language_its_caption(script):
    brief = Brief(BRIEF.traces, Words("ru"))
    story = plan(brief, ["training"], Pace())
    first = script(edited(START, seconds=9)).apply(story, brief).beats[0]
    assert (first.caption, first.said) == (story.beats[0].caption, story.beats[0].said)
    assert first.seconds == pytest.approx(9)


def test_a_short_beat_does_not_flash(script):
    least = sum(by_name(STORY)[UPDATE].move_floors)
    with pytest.raises(InputError, match=f"flashing. Give it at least {least:g} s"):
        script(partial(UPDATE, seconds=0.5)).apply(STORY, BRIEF)
    moves = by_name(script(partial(UPDATE, seconds=round(least, 2))).apply(STORY, BRIEF))[UPDATE].moves
    assert min(move.seconds for move in moves) == pytest.approx(SHORTEST_MOVE)


def test_a_beat_is_left_out_of_a_film_but_not_of_a_still(script):
    skipping = script(edited(START, skip=True))
    assert skipping.apply(STORY, BRIEF).beats == STORY.beats[1:]
    assert skipping.apply(STORY, Brief(BRIEF.traces, BRIEF.words, still=True)) == STORY


def test_audio_is_found_beside_the_script(script, tmp_path):
    (tmp_path / "me.wav").touch()
    own = script(partial(RESULT, audio="me.wav"))
    assert own.inputs == (tmp_path / "script.toml", tmp_path / "me.wav")
    assert by_name(own.apply(STORY, BRIEF))[RESULT].audio == tmp_path / "me.wav"


def test_renamed_weights_reach_unedited_captions(script):
    renaming = script(TEXT.replace('["w₀", "w₁", "w₂"]', '["a1", "a_2", "b"]'))
    assert renaming.weights == ("a₁", "a₂", "b")
    brief = Brief(BRIEF.traces, Words("en", renaming.weights))
    captions = " ".join(one.caption for one in renaming.apply(plan(brief, ["training"], Pace()), brief).beats)
    assert "a₂" in captions
    assert "w₁" not in captions


@pytest.mark.parametrize("write", [edited, partial])
def test_a_change_to_a_beat_of_another_scene_is_noted(script, caplog, write):
    story = plan(BRIEF, ["neuron"], Pace())
    assert script(write(UPDATE, caption="Mine.")).apply(story, BRIEF) == story
    assert f"goes without {UPDATE}" in caplog.text


def test_a_script_knows_its_run_after_saving_and_refuses_another(script, tmp_path):
    BRIEF.trace.save(tmp_path / "run.json")
    assert script(TEXT).apply(STORY, Brief((perceptron.load(tmp_path / "run.json"),), BRIEF.words)) == STORY
    with pytest.raises(InputError, match="made for another run"):
        script(TEXT).apply(STORY, Brief((perceptron.train(seed=133),), BRIEF.words))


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
        (TEXT.replace("\nmark =", "\nskip = true\nmark ="), "every beat of this film is left out"),
        ('weights = ["a", "b"]', "three names"),
        ('weights = ["w1", "w₁", "b"]', "three different names"),
        ('weights = ["a", "b", "threshold"]', "'threshold' must have 1 to 4 characters"),
        ("caption = ", "not valid TOML"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_script_is_explained(script, text, message):
    with pytest.raises(InputError, match=rf"script\.toml: .*{message}"):
        script(text).apply(STORY, BRIEF)


@pytest.mark.parametrize("text", [TEXT + "# mine\n", TEXT.replace("random", "chance"), "", "[project]"], ids=len)
def test_only_an_unedited_script_may_be_replaced(tmp_path, text):
    path = tmp_path / "script.toml"
    require_unedited(path)
    path.write_text(TEXT, encoding="utf-8", newline="\r\n")
    require_unedited(path)
    path.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match="has been edited, or is not a script"):
        require_unedited(path)
