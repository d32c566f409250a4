"""A memory of what a film has said, so that an idea is explained once and no sentence comes three times."""

from collections import Counter
from collections.abc import Iterable

from perceptron.story.words import Phrase


class Narrator:
    def __init__(self) -> None:
        self._ideas: set[str] = set()
        self._texts: Counter[str] = Counter()
        self._keys: Counter[str] = Counter()

    def is_new(self, idea: str) -> bool:
        is_new = idea not in self._ideas
        self._ideas.add(idea)
        return is_new

    def first_of(self, *choices: Phrase) -> list[Phrase]:
        """The first of these ways to say a thing that has not been said twice, if there is one."""
        chosen = [phrase for phrase in choices if self._texts[phrase.text] < 2][:1]
        self._texts.update(phrase.text for phrase in chosen)
        self._keys.update(phrase.key for phrase in chosen)
        return chosen

    def any_of(self, *choices: Phrase) -> list[Phrase]:
        """The same, where one way is as good as another, so that they take turns."""
        return self.first_of(*sorted(choices, key=lambda phrase: self._keys[phrase.key]))

    def each_of(self, phrases: Iterable[Phrase]) -> list[Phrase]:
        return [kept for phrase in phrases for kept in self.first_of(phrase)]
