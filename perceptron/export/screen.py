"""How a film reaches a writer. A player puts it on a screen, beat by beat, and may add frames of its own."""

from collections.abc import Callable
from typing import Literal

from perceptron.export.frames import Pixels, Rect
from perceptron.export.targets import Target
from perceptron.film.film import Film
from perceptron.stage.timeline import Beat


class Screen:
    """This one shows nothing, which is enough to learn a film's timing.

    `needs` says which of a player's own pictures it wants. For "ends", one before each cut will do.
    """

    needs: Literal["nothing", "ends", "frames"] = "nothing"

    def beat(self, beat: Beat) -> None:
        """Show one of the film's own beats."""

    def pixels(self, rgba: Pixels, count: int = 1, dirty: list[Rect] | None = None) -> None:
        """Show a finished picture for so many frames. Its colours are multiplied by its alpha, as Cairo's are.

        Since the last such picture, it has changed only within the `dirty` rectangles, if they are given.
        """

    def cut(self) -> None:
        """The finished pictures since the last beat or cut make up one beat."""


# It returns the film as it was played, which has one beat for each call of `beat` or `cut`.
Player = Callable[[Film, Target, Screen], Film]


def play_beats(film: Film, target: Target, screen: Screen) -> Film:
    for beat in film.timeline.beats:
        screen.beat(beat)
    return film
