"""Finds the browsers that the tests drive, and installs one that is missing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

# The names to look for on PATH. The first is also Debian's package.
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
# A test has no business with any host but its own.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def find(name: str) -> str | None:
    setting = os.environ.get(f"FORWARD_LAB_{name.upper()}")
    return setting or next(filter(None, map(shutil.which, PROGRAMS[name])), None)


def launch(playwright: Playwright, name: str, *flags: str) -> Browser:
    """The flags are Chromium's."""
    path = find(name)
    if name == "chromium":
        return playwright.chromium.launch(executable_path=path, args=[*QUIET, *flags])
    return playwright.firefox.launch(executable_path=path, channel="moz-firefox" if path else None)


def install_missing() -> None:
    with sync_playwright() as playwright:
        own = {name: Path(getattr(playwright, name).executable_path) for name in PROGRAMS}
    missing = [name for name in PROGRAMS if not find(name) and not own[name].exists()]
    if not missing:
        return
    if hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        packages = [PROGRAMS[name][0] for name in missing]
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "install", "-y", "-qq", *packages], env=quiet, check=True)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", *missing], check=True)


if __name__ == "__main__":
    install_missing()
