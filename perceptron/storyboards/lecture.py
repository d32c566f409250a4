"""The textbook's lecture: the chapters that are true of this run, and the question that it leaves."""

from collections.abc import Iterator
from contextlib import suppress

from perceptron.drawing.shapes import ramp
from perceptron.stage.parts.theorem import Contents
from perceptron.stage.shots import Budget, FalseForTrace, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import change, in_turn, keep_only, put
from perceptron.story.gates import gate_name
from perceptron.storyboards import data, epochs, lift, line, loss, margin, neuron, vector
from perceptron.storyboards.ending import model_name, next_question, recap


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    chapters = {"data": data, "neuron": neuron, "line": line}
    if stage.trace.is_gradient:
        chapters |= {"loss": loss} if "loss" not in budget.without else {"training": epochs}
    else:
        chapters |= {"vector": vector, "training": epochs, "margin": margin}
    chapters["lift"] = lift
    told: list[Shot] = []
    for name, storyboard in chapters.items():
        # No data has both a margin and a need to be lifted, so a missing chapter is no news.
        with suppress(FalseForTrace):
            told += [] if name in budget.without else list(storyboard.shots(stage, budget))
    names = {shot.name for shot in told}
    was_lifted = "lift.curve" in names
    told += [*recap(stage, was_lifted=was_lifted), *next_question(stage, was_lifted=was_lifted)]
    yield _title(stage, told)
    yield from told


def _title(stage: Stage, told: list[Shot]) -> Shot:
    """A slide stays up long enough for its list of chapters to be read, and the film's title does not."""
    chapters = dict.fromkeys(stage.words(f"chapter.{shot.name.partition('.')[0]}") for shot in told)
    title = stage.words(f"titles.{model_name(stage.trace)}")
    if gate := gate_name(stage.trace.dataset):
        title = stage.words("titles.on_gate", model=title, gate=gate)
    contents = Contents(text=title, chapters=tuple(chapters) * stage.deck, listed=0)
    setting = in_turn(keep_only(), put(contents))
    return Shot("lecture.title", None, change(Contents, 1.5, easing=ramp, listed=1), setting=setting, rest=0.7)
