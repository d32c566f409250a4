"""Why negating every weight keeps the line and swaps its sides."""

from collections.abc import Iterator

from perceptron.stage.parts.labels import Label
from perceptron.stage.parts.neuron import Neuron
from perceptron.stage.run_verbs import flip, updated
from perceptron.stage.shots import THINK, Budget, Shot, arrange
from perceptron.stage.stage import Stage
from perceptron.stage.state import Place
from perceptron.stage.verbs import Verb, hide, show, together
from perceptron.story.facts import Facts
from perceptron.story.stops import before_landing
from perceptron.story.words import Phrase
from perceptron.storyboards.lesson import (
    light_dial,
    look_down,
    look_from_the_side,
    made_up_tag,
    name_the_sides,
    shake_mistakes,
    small_neuron,
    speaker,
    whole_set,
)
from perceptron.trace.neuron import Weights, negated

_SEARCHED = 200


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    step = own_flip(stage.facts)
    return made_up(stage) if step is None else of_the_run(stage, step)


def own_flip(facts: Facts, after: int = -1) -> int | None:
    """The first flip past this step that shows the idea: its line is in sight, and it mends more than it breaks."""
    trace = facts.trace
    for step in before_landing(facts, trace.flips, after)[:_SEARCHED]:
        before = trace.after_update(step)
        if trace.state(step).q < before.q and 2 * before.q > facts.count and facts.is_among_points(before.weights):
            return step
    return None


def of_the_run(stage: Stage, step: int) -> Iterator[Shot]:
    say, trace = speaker(stage, "sign_flip"), stage.trace
    before = trace.after_update(step)
    setting = arrange(
        *whole_set(stage, steps=True), camera=stage.home, weights=before.weights, place=updated(trace, step)
    )
    puzzle = say("trouble", q=before.q), say("puzzle")
    yield Shot(
        "sign-flip.puzzle",
        puzzle,
        name_the_sides(stage, before.weights),
        setting=setting,
        think=THINK - 0.8,
    )
    tilt = look_from_the_side(stage, before.weights, negated(before.weights), seconds=1.6)
    yield Shot(
        "sign-flip.negate",
        say("negate"),
        together(hide(Label, seconds=0.3), tilt),
        flip(2.9, place=Place(step)),
        rest=0.4,
    )
    yield Shot("sign-flip.answer", _outcome(stage, before.weights), look_down(stage, 1.5), shake_mistakes(1))
    rule = _when(stage) if step and trace.settings else say("back")
    yield Shot(
        "sign-flip.rule", rule, name_the_sides(stage, negated(before.weights)), *_light_every_dial(stage), rest=0.6
    )


def made_up(stage: Stage) -> Iterator[Shot]:
    """The short form, for a run that has no such flip: its own result, with the sides swapped, is flipped back."""
    say, facts = speaker(stage, "sign_flip"), stage.facts
    good = facts.result if facts.shows(facts.result) else facts.specimen
    if facts.q(negated(good)) < facts.q(good):
        good = negated(good)
    bad, place = negated(good), Place(stage.trace.result.step) if good == facts.result else None
    setting = arrange(*whole_set(stage), camera=stage.home, weights=good)
    # Dials that were seen to turn would give the answer away.
    away = together(made_up_tag(stage, under_count=True), hide(Neuron, seconds=0.3))
    swap = away, flip(1.2), together(show(*small_neuron(stage)), shake_mistakes())
    yield Shot("sign-flip.puzzle", say("made_up"), *swap, setting=setting, think=THINK - 0.8)
    rock = (
        look_from_the_side(stage, good, bad, seconds=1.4),
        flip(2.6, place=place),
    )
    yield Shot("sign-flip.negate", say("negate"), *rock)
    settings = stage.trace.settings
    said = _when(stage) if settings and settings.flip != "never" else _outcome(stage, bad)
    yield Shot("sign-flip.answer", said, together(look_down(stage), hide(Label)), rest=0.5)


def _light_every_dial(stage: Stage) -> list[Verb]:
    return [light_dial(dial) for dial in (*range(2 + stage.trace.has_bias), None)]


def _when(stage: Stage) -> Phrase:
    settings = stage.trace.settings
    return speaker(stage, "sign_flip")("when_better" if settings and settings.flip == "better" else "when_worse")


def _outcome(stage: Stage, before: Weights) -> Phrase:
    # A point on the line keeps its answer, so then right and wrong do not simply trade.
    name = "outcome" if stage.trace.judge.on_line(before) or 2 * stage.facts.q(before) <= stage.facts.count else "trade"
    return speaker(stage, "sign_flip")(name, before=stage.facts.q(before), q=stage.facts.q(negated(before)))
