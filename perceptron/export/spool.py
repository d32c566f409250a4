"""What one render has encoded so far, kept on disk so that memory does not grow with the film's length."""

import os
from threading import Lock
from typing import IO


class Spool:
    """`file` is a temporary file with no name, so not even a kill leaves it behind."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: dict[str, tuple[int, int]] = {}
        self._lock = Lock()

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def put(self, key: str, content: bytes) -> None:
        with self._lock:
            start = self._file.seek(0, os.SEEK_END)
            self._file.write(content)
            self._places[key] = start, len(content)

    def get(self, key: str) -> bytes:
        start, length = self._places[key]
        with self._lock:
            self._file.seek(start)
            return self._file.read(length)
