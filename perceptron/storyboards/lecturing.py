"""What the lecture's own chapters share."""

from decimal import Decimal
from typing import Any

from perceptron.stage.stage import Stage
from perceptron.story.figures import equals, short
from perceptron.story.letters import letters_for
from perceptron.story.words import Phrase
from perceptron.storyboards.lesson import Say, speaker
from perceptron.trace.model import Trace


def lecturer(stage: Stage, section: str) -> Say:
    """A speaker whose sentences may use the lecture's letters."""
    say, letters = speaker(stage, section), letters_for(stage.facts)._asdict()

    def with_letters(name: str, /, **values: Any) -> Phrase:
        return say(name, **letters, **values)

    return with_letters


def is_rosenblatt(trace: Trace) -> bool:
    return trace.settings is not None and trace.settings.rule == "rosenblatt"


def signed(label: int) -> str:
    return "+1" if label > 0 else "−1"


def stated(stage: Stage, value: Decimal | float) -> str:
    """ "= 2" or "≈ 0.354", to follow a name."""
    true = value if isinstance(value, Decimal) else Decimal(f"{value:.12g}")
    shown = short(true, 3)
    return f"{equals(shown, true)} {stage.words.number(shown)}"
