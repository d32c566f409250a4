"""The two ways in which the library speaks to its user: a refusal and a note."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_NOTED: ContextVar[set[str]] = ContextVar("noted")


class InputError(ValueError):
    """Bad input. The message gives the place, the value and the way out."""


def note(text: str) -> None:
    """Say what was chosen or left out. With no logging set up, Python prints this to standard error."""
    import logging

    noted = _NOTED.get(set())
    if text not in noted:
        noted.add(text)
        logging.getLogger("perceptron").warning("%s", text)


@contextmanager
def each_note_once() -> Iterator[None]:
    """A film is planned again for each output and each try at a size limit, and would repeat its notes."""
    token = _NOTED.set(set())
    try:
        yield
    finally:
        _NOTED.reset(token)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def require_choice(option: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{option} must be one of {', '.join(choices)}, not {value!r}.")


def require_whole(option: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value.__index__() <= most:
        raise InputError(f"{option} must be a whole number from {least:,} to {most:,}, not {value!r}.")
    return int(value.__index__())
