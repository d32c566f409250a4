"""The fonts that Typst sets type in, and the one way into its compiler."""

import atexit
import os
import shutil
import tempfile
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from perceptron.files import read_bytes
from perceptron.messages import InputError

if TYPE_CHECKING:
    import typst

FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")
_MAX_FONT_BYTES = 200_000_000
# The folder of each font that came as a file, by its digest.
_FOLDERS: dict[str, str] = {}

# A compiler serves one thread at a time. A fork waits for it, or the child would inherit it half used.
_COMPILING = Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_COMPILING.acquire, after_in_parent=_COMPILING.release, after_in_child=_COMPILING.release
    )


@dataclass(frozen=True)
class Font:
    """A house font. `digest` stands for the content of its files."""

    family: str
    digest: str
    is_installed: bool

    @property
    def folder(self) -> str | None:
        """Where Typst finds a font that is not installed."""
        return None if self.is_installed else _FOLDERS[self.digest]

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process reads the font from its parent's folder."""
        return _font_from, (self.family, self.digest, self.folder)


def _font_from(family: str, digest: str, folder: str | None) -> Font:
    if folder:
        _FOLDERS.setdefault(digest, folder)
    return Font(family, digest, is_installed=not folder)


def installed_font(name: str) -> Font:
    faces = _fonts(system=True, folder=None).fonts()
    own = [face for face in faces if face.family.casefold() == name.strip().casefold()]
    if not own:
        near = get_close_matches(name, sorted({face.family for face in faces}), n=3, cutoff=0.5)
        hint = f" The nearest are: {', '.join(near)}." if near else ""
        raise InputError(f"no font family named {name!r} is installed.{hint} Give a family, or a .ttf or .otf file.")
    files = {face.path for face in own if face.path}
    digests = sorted(sha256(read_bytes(file, _MAX_FONT_BYTES)).digest() for file in files)
    return Font(own[0].family, sha256(b"".join(digests)).hexdigest(), is_installed=True)


def font_in_file(path: Path) -> Font:
    import typst

    content = read_bytes(path, _MAX_FONT_BYTES)
    digest = sha256(content).hexdigest()
    # Typst reads whole folders, with all that is below them, so the file gets one of its own.
    with _COMPILING:
        folder = _folder_for(digest)
        if not (copy := Path(folder, "house.ttf")).exists():
            copy.write_bytes(content)
    families = typst.Fonts(include_system_fonts=False, include_embedded_fonts=False, font_paths=[folder]).families()
    if not families:
        raise InputError(f"{path} is not a font that can be read. Give a TrueType or OpenType file (.ttf or .otf).")
    return Font(families[0], digest, is_installed=False)


def compile_svg(source: str, *, system: bool, font: Font | None = None) -> bytes:
    """`system` lets it use the installed fonts, which are slow to look through and differ between machines."""
    system = system or bool(font and font.is_installed)
    with _COMPILING:
        page = _compiler(system, font.folder if font else None).compile(input=source.encode(), format="svg")
    assert isinstance(page, bytes)
    return page


def _folder_for(digest: str) -> str:
    if digest not in _FOLDERS:
        _FOLDERS[digest] = tempfile.mkdtemp(prefix="perceptron-font-")
        atexit.register(shutil.rmtree, _FOLDERS[digest], ignore_errors=True)
    return _FOLDERS[digest]


@cache
def _fonts(*, system: bool, folder: str | None) -> "typst.Fonts":
    import typst

    return typst.Fonts(include_system_fonts=system, font_paths=[folder] if folder else [])


@cache
def _compiler(system: bool, folder: str | None) -> "typst.Compiler":
    import typst

    return typst.Compiler(font_paths=_fonts(system=system, folder=folder))
