"""A whole Typst document, set from files that we hand it."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import typst


def set_document(source: str, files: Mapping[str, bytes], kind: Literal["pdf", "png"], *, system_fonts: bool) -> bytes:
    """It can read only these files. A PNG has one pixel to a point."""
    with TemporaryDirectory(prefix="perceptron-") as folder:
        for name, content in {**files, "main.typ": source.encode()}.items():
            Path(folder, name).write_bytes(content)
        main = str(Path(folder, "main.typ"))
        document: Any = typst.compile(main, root=folder, format=kind, ppi=72, ignore_system_fonts=not system_fonts)
    return bytes(document)
