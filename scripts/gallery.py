"""Makes every picture that the docs show: python scripts/gallery.py"""

from pathlib import Path
from typing import Any

import perceptron

GALLERY = Path(__file__).resolve().parent.parent / "output" / "gallery"
# Each picture's built-in data, and its options.
PICTURES: dict[str, tuple[str, dict[str, Any]]] = {
    "training.gif": ("insects", {}),
    "seesaw.gif": ("insects", {"scene": "sign-flip", "duration": 14, "max_size": "1MB"}),
    "seesaw-ru.gif": ("insects", {"scene": "sign-flip", "duration": 15, "max_size": "1MB", "lang": "ru"}),
    "flip.png": ("insects", {"at": 4, "quality": "medium"}),
    "limit.png": ("insects", {"scene": "summary", "quality": "medium"}),
    "many-lines.png": ("insects", {"scene": "many-lines", "quality": "medium"}),
    "landscape.png": ("insects", {"scene": "landscape", "quality": "medium"}),
    "compare.png": ("insects", {"scene": "compare", "quality": "medium"}),
    "storyboard.png": ("insects", {"scene": "storyboard", "theme": "light"}),
}

if __name__ == "__main__":
    for name, (data, options) in PICTURES.items():
        perceptron.render(perceptron.train(data), path := GALLERY / name, **options)
        print(f"{path.stat().st_size / 1000:6,.0f} kB  {name}")
