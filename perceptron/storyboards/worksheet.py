"""A page of questions on a run's first steps, and a page of answers."""

from collections.abc import Iterator

from perceptron.learning.defaults import HANDFUL
from perceptron.messages import InputError
from perceptron.stage.parts.ruled import list_of_points, table_of_steps
from perceptron.stage.parts.worksheet import BODY, Page
from perceptron.stage.shots import Budget, Shot
from perceptron.stage.stage import Stage
from perceptron.stage.verbs import put
from perceptron.story.exercise import MOST_ROWS, Exercise
from perceptron.story.facts import Facts
from perceptron.story.tasks import Tasks

_DIGITS = 3, 4, 5, 6, 8


def shots(stage: Stage, budget: Budget) -> Iterator[Shot]:
    tasks = Tasks(_exercise(stage.facts))
    yield Shot("worksheet.questions", None, put(Page(tasks=tasks, answers=False)))
    yield Shot("worksheet.answers", None, put(Page(tasks=tasks, answers=True)))


def _exercise(facts: Facts) -> Exercise:
    trace = facts.trace
    if not trace.settings:
        raise InputError("A worksheet states its rule, and a recorded loop's is unknown. Give it the data instead.")
    if trace.is_gradient:
        raise InputError(
            f"A worksheet takes one point to a row, and a step of --rule {trace.settings.rule} uses them all. "
            "Use --rule rosenblatt or --rule article."
        )
    if not trace.steps:
        raise InputError("This run takes no step, so a worksheet would be empty. Choose a --start that makes mistakes.")
    if trace.settings.flip != "never" and facts.count > HANDFUL:
        raise InputError(
            f"To know when to flip, a student would have to check all {facts.count:,} points after each update. "
            "Train with --flip never."
        )
    reached = Exercise(facts, trace.settings).rows[-1].step
    if facts.steps and reached < facts.steps[1]:
        raise InputError(
            f"A worksheet holds {MOST_ROWS} rows, which end at step {reached}. "
            f"Use --steps {facts.steps[0]}:{reached}, and begin another sheet at step {reached + 1}."
        )
    # A standardised input is nobody's own number, so it is never worth its long tail.
    for digits in _DIGITS if trace.scaling else (None, *_DIGITS):
        exercise = Exercise(facts, trace.settings, digits)
        if exercise.can_be_followed() and _fits(exercise):
            return exercise
    raise InputError("These steps need too many digits to be worked by hand. Round the data, or try --scale standard.")


def _fits(exercise: Exercise) -> bool:
    steps = table_of_steps(exercise, BODY.width, answers=True)
    tables = [steps] + [list_of_points(exercise)] * exercise.needs_list
    return all(table.width <= BODY.width for table in tables)
