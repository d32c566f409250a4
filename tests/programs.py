"""Finding the programs that scripts/setup.sh installs, under the names that each system gives them."""

import shutil

import pytest

NAMES = {
    "Chrome": (
        "chromium",
        "chromium-browser",
        "google-chrome",
        "google-chrome-stable",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
    ),
    "Firefox": ("firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"),
    "LibreOffice": ("soffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice"),
}


def program(kind):
    """The path of "Chrome", "Firefox" or "LibreOffice". Without it, the test is skipped."""
    return next(filter(None, map(shutil.which, NAMES[kind])), None) or pytest.skip(f"needs {kind}")
