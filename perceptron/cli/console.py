"""Text to a console that may lack Cyrillic, obey escape codes, or stop listening."""

import codecs
import errno
import io
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

# Control characters, and the marks that reorder text. A name from a file must not steer the terminal.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LOOK_ALIKES = {"−": "-", "×": "x", "…": "...", "≥": ">=", "·": "*"}
# Windows reports a closed pipe as an invalid argument.
_PIPE_CLOSED = (errno.EPIPE, errno.EINVAL)


def say(text: str) -> bool:
    """Print a result. False when the reader has left, as `head` does, which is no failure."""
    return _write(sys.stdout, text)


def tell(text: str) -> None:
    """Print a note or an error. If that fails, there is nowhere left to say so."""
    with suppress(OSError):
        _write(sys.stderr, text)


def _write(stream: TextIO | None, text: str) -> bool:
    if stream is None:
        return False
    try:
        stream.write(_UNSAFE.sub(" ", text) + "\n")
        stream.flush()
    except OSError as error:
        # Python would try the unwritten text again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if error.errno not in _PIPE_CLOSED:
            raise
        return False
    return True


def _respell(error: UnicodeError) -> tuple[str, int]:
    """Escapes rather than question marks, so that two Cyrillic class names stay different."""
    if not isinstance(error, UnicodeEncodeError):
        raise error
    missing = error.object[error.start : error.end]
    return "".join(_LOOK_ALIKES.get(char) or ascii(char)[1:-1] for char in missing), error.end


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


@contextmanager
def attached() -> Iterator[None]:
    """Let both streams take any text, and send the library's notes to standard error."""
    codecs.register_error("respell", _respell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="respell")
    logger, notes = logging.getLogger("perceptron"), _Notes()
    propagated, logger.propagate = logger.propagate, False
    logger.addHandler(notes)
    try:
        yield
    finally:
        logger.removeHandler(notes)
        logger.propagate = propagated
