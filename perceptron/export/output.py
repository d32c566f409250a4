"""All that a writer needs to make one file."""

import os
from dataclasses import dataclass
from functools import cached_property

from perceptron.export.cache import Cache
from perceptron.export.keys import Keys
from perceptron.export.progress import Bar
from perceptron.export.screen import Player, Screen
from perceptron.export.spool import Spool
from perceptron.export.targets import Target
from perceptron.film.film import Film
from perceptron.film.options import Options
from perceptron.film.plan import Pace

# Each job has its own encoder and pictures, so more than this would take gigabytes.
_MOST_JOBS = 8


@dataclass(frozen=True)
class Output:
    """`film` is as it was planned. The player may add to it, so times are read from the film that `play` returns."""

    film: Film
    target: Target
    options: Options
    pace: Pace
    player: Player
    cache: Cache
    spool: Spool
    bar: Bar

    def play(self, screen: Screen) -> Film:
        return self.player(self.film, self.target, screen)

    @property
    def title(self) -> str:
        scene, own = self.options.scene, self.options.title or self.options.outsider
        return own or self.film.stage.words(f"chapter.{scene[0] if len(scene) == 1 else 'explainer'}")

    @property
    def jobs(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.options.jobs or min(cores or 1, _MOST_JOBS)

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.film, self.target, self.options, self.pace)
