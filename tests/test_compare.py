"""Which runs race, and what each is called."""

import pytest
from cases import CASES
from films import film_of, scene_of

from perceptron import InputError, train


def words_at_the_end(*traces):
    film = film_of(*traces, scene="compare", runs=4)
    beat = film.story.beats[-1]
    return " | ".join(shape.label.text for shape in scene_of(film).picture(beat, beat.moves[-1], 1) if shape.label)


@pytest.mark.parametrize("flip", ["worse", "never", "better"])
def test_one_source_races_never_against_worse_from_its_seed(flip):
    racers = film_of(train(seed=5, flip=flip), scene="compare", runs=2).brief.traces
    assert racers == (train(seed=5, flip="never"), train(seed=5, flip="worse"))


def test_runs_are_named_by_what_differs():
    shown = words_at_the_end(train(learning_rate=0.5), train(learning_rate=0.1))
    assert "rate 0.5" in shown and "rate 0.1" in shown and "flips when" not in shown


def test_a_recorded_loop_gets_no_figures():
    shown = words_at_the_end(train(), CASES["recorded"]())
    assert shown.count("of 4 runs") == 1 and shown.count("cannot be run again") == 1


@pytest.mark.parametrize(
    ("traces", "scene", "message"),
    [
        (lambda: [train("and"), train("or")], "compare", "Run 2 was trained on different data"),
        (lambda: [train(), train(), train("blobs")], "compare", "Run 3 was trained on different data"),
        (lambda: [train()] * 5, "compare", "room for 4 runs, not 5"),
        (lambda: [CASES["recorded"]()], "compare", "cannot be run again"),
        (lambda: [train()] * 2, "training", "add --scene compare"),
    ],
)
def test_a_race_that_cannot_be_run_is_refused(traces, scene, message):
    with pytest.raises(InputError, match=message):
        film_of(*traces(), scene=scene)


def test_very_long_runs_get_fewer_seeds_unless_asked(monkeypatch):
    monkeypatch.setattr("perceptron.learning.series._BEARABLE_STEPS", 700)
    for runs, seeds in ((None, 7), (12, 12)):
        film = film_of(train("xor", max_steps=100), scene="compare", runs=runs)
        assert {score.seeds for score in film.story.beats[-1].moves[0].facts.scores} == {seeds}
