"""Finished work, kept between renders. Whatever goes wrong here costs only the time to do that work again."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from threading import Lock

from platformdirs import user_cache_path

from perceptron.files import replacing
from perceptron.messages import InputError

MAX_BYTES = 1_000_000_000
_SEAL = sha256().digest_size


def cache_folder() -> Path:
    home = os.environ.get("PERCEPTRON_CACHE") or user_cache_path("manim-perceptron", appauthor=False)
    return Path(home, "films")


class Cache:
    """One file to a key. With no folder it keeps nothing."""

    def __init__(self, folder: Path | None, limit: int = MAX_BYTES) -> None:
        self._folder, self._limit = folder, limit
        self._added = 0
        self._lock = Lock()

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self.trim()

    def get(self, key: str) -> bytes | None:
        if not self._folder:
            return None
        try:
            entry = (self._folder / key).read_bytes()
        except OSError:
            return None
        content = entry[_SEAL:]
        if entry[:_SEAL] != _seal(key, content):
            return None
        with suppress(OSError):
            os.utime(self._folder / key)
        return content

    def put(self, key: str, content: bytes) -> None:
        if not self._folder:
            return
        with suppress(OSError, InputError), replacing(self._folder / key) as draft:
            draft.write_bytes(_seal(key, content) + content)
        with self._lock:
            self._added += len(content)
            if self._added > self._limit / 10:
                self.trim()

    def trim(self) -> None:
        """Remove what has gone unused for longest, until the rest is within the limit."""
        if not self._folder or not self._added:
            return
        self._added = total = 0
        for _, size, path in sorted(_entries(self._folder), reverse=True):
            total += size
            if total > self._limit:
                with suppress(OSError):
                    path.unlink()


def _entries(folder: Path) -> list[tuple[int, int, Path]]:
    """When each file was last used, and its size. The drafts of a killed render are among them."""
    entries = []
    with suppress(OSError):
        for path in folder.iterdir():
            # Another render may have just removed it.
            with suppress(OSError):
                status = path.stat()
                entries.append((status.st_mtime_ns, status.st_size, path))
    return entries


def _seal(key: str, content: bytes) -> bytes:
    seal = sha256(key.encode())
    seal.update(content)
    return seal.digest()
