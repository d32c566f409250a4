"""The command line: parse, call, report. Every failure ends here as a message and an exit status."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from perceptron.cli import console
from perceptron.messages import InputError

FAILED, BAD_INPUT = 1, 2
# Shells report a process that a signal ended as 128 plus the signal's number.
_SIGNALLED = 128
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    # NumPy's idle threads would spin for a tenth of a second on import, and slow the core beside them.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    with _stoppable() as received, _seldom_collecting(), console.attached():
        try:
            return _run(sys.argv[1:] if arguments is None else arguments)
        except (KeyboardInterrupt, Exception) as error:
            # A library that is interrupted may raise an error of its own instead.
            if received or isinstance(error, KeyboardInterrupt):
                console.tell("Stopped.")
                return _SIGNALLED + (received[0] if received else signal.SIGINT)
            if os.environ.get("PERCEPTRON_DEBUG"):
                raise
            console.tell(f"Error: {_describe(error)}")
            return BAD_INPUT if isinstance(error, InputError) else FAILED


def _run(arguments: Sequence[str]) -> int:
    import click

    from perceptron.cli.commands import program

    # Not click's own main(), which gives Ctrl-C and a closed pipe the status of a failure.
    try:
        with program.make_context("perceptron", list(arguments) or ["--help"]) as context:
            program.invoke(context)
    except click.exceptions.Exit as early:
        return early.exit_code
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "perceptron"
        raise InputError(f"{error.format_message()}\nFor options and examples: {command} --help") from None
    return 0


def _describe(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory. Use fewer points or steps, a smaller --size, or fewer --jobs."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"{type(error).__name__}: {' '.join(str(error).split())} (PERCEPTRON_DEBUG=1 shows where)"


@contextmanager
def _stoppable() -> Iterator[list[int]]:
    """Make each request to stop unwind like Ctrl-C, so that drafts are removed. Yields the signals received."""
    received: list[int] = []

    def stop(number: int, frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    known = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    # A signal that is ignored, as under nohup, stays ignored.
    before = {one: signal.signal(one, stop) for one in known if signal.getsignal(one) is not signal.SIG_IGN}
    try:
        yield received
    finally:
        for one, handler in before.items():
            signal.signal(one, handler)


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Imports make many objects and no garbage. Searching them for cycles is a fifth of the start-up."""
    before = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        # This counts them as old, or the usual threshold would set off a search of them all.
        gc.freeze()
        gc.unfreeze()
        gc.set_threshold(*before)
        # Nor need they be searched once more as Python exits.
        atexit.register(gc.freeze)
