"""The language files. A language is one folder in languages/."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).with_name("languages")


def languages() -> list[str]:
    return sorted(folder.name for folder in FOLDER.iterdir() if folder.is_dir())


@cache
def language_table(language: str) -> dict[str, Any]:
    """A section may be spread over the language's files, each of which serves a few scenes."""
    table: dict[str, Any] = {}
    for file in sorted((FOLDER / language).glob("*.toml")):
        for section, entries in tomllib.loads(file.read_text(encoding="utf-8")).items():
            table.setdefault(section, {}).update(entries)
    return table
