"""How a film reaches a writer. A player puts it on a screen, beat by beat, and may add frames of its own."""

from collections.abc import Callable

from perceptron.export.frames import Pixels
from perceptron.export.targets import Target
from perceptron.film.film import Film
from perceptron.stage.timeline import Beat


class Screen:
    """This one shows nothing, which is enough to learn a film's timing."""

    def beat(self, beat: Beat) -> None:
        """Show one of the film's own beats."""

    def pixels(self, rgba: Pixels, count: int = 1) -> None:
        """Show a finished picture for so many frames. Its colours are multiplied by its alpha, as Cairo's are."""

    def cut(self) -> None:
        """The finished pictures since the last beat or cut make up one beat."""


# It returns the film as it was played, which has one beat for each call of `beat` or `cut`.
Player = Callable[[Film, Target, Screen], Film]


def play_beats(film: Film, target: Target, screen: Screen) -> Film:
    for beat in film.timeline.beats:
        screen.beat(beat)
    return film
