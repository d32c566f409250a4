"""A function that is called in another process, and so on another core.

Unlike a process of `multiprocessing`, it neither forks nor runs the user's script again, so a script or a notebook
needs no `__main__` guard. It ends when its pipe closes, so it does not outlive a parent that is killed.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from inspect import ismethod
from io import BytesIO
from typing import IO, Any, cast

import cloudpickle

_MEMOISED = type(lru_cache(len))


class Worker:
    def __init__(self, function: bytes) -> None:
        """`function` is `packed`. It goes with the first call, so that nobody waits here for the start-up."""
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Ctrl-C is for the parent, which then stops its workers.
            start_new_session=True,
        )
        self._requests, self._answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self._unsent = function

    def call(self, number: int) -> bytes:
        try:
            self._requests.write(self._unsent + pickle.dumps(number))
            self._requests.flush()
            self._unsent = b""
            answer: bytes | Exception = pickle.load(self._answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            status = self._process.wait()
            raise ChildProcessError(f"a worker process ended with status {status}. Try fewer --jobs.") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def stop(self) -> None:
        """A call that is under way fails."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self._answers.close()
        with suppress(OSError):
            self._requests.close()


def packed(function: Callable[[int], bytes]) -> bytes:
    """No other thread may be using what the function refers to."""
    _Pickler(file := BytesIO()).dump(function)
    return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """A memoised closure or method has no name to be found by, so it is memoised anew."""
        if isinstance(value, _MEMOISED) and ("<locals>" in value.__qualname__ or ismethod(value.__wrapped__)):
            return _memoised, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _memoised(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _serve() -> None:
    # Windows has no sessions to keep Ctrl-C away.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Imports and frames make many objects and few cycles.
    gc.set_threshold(100_000)
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    # Whatever a library prints must not get among the answers.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    with suppress(EOFError, OSError, pickle.UnpicklingError), answers:
        function = pickle.load(requests)
        while True:
            answers.write(pickle.dumps(_outcome(function, pickle.load(requests))))
            answers.flush()


def _outcome(function: Callable[[int], bytes], number: int) -> bytes | Exception:
    try:
        return function(number)
    except Exception as error:
        return error


if __name__ == "__main__":
    _serve()
