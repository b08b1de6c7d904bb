"""What every part of the benchmark is given, and the few things that they all do."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Page, Playwright

from forward_lab.authoring.addresses import Files
from forward_lab.authoring.exercise import Exercise

Rows = Iterator[tuple[str, str]]  # what was measured, and the result
PROBES = Path(__file__).with_name("probes.js")
SETTLE_MS = 8000  # for the snapshot and the offline copy to be stored
REST_MS = 80  # between runs, for the figures to be redrawn
SLIDES = [round(3 * float(np.sin(step)), 1) for step in range(1, 101)]


@dataclass
class Bench:
    playwright: Playwright
    browser: Browser
    exercises: dict[str, Exercise]
    files: Files
    rounds: int

    @property
    def solution(self) -> str:
        """Of the lesson that a first visit opens on."""
        return self.exercises["two-layer"].solution

    def open(self, url: str) -> Page:
        page = self.browser.new_page(viewport={"width": 1440, "height": 900})
        page.add_init_script(path=PROBES)
        page.goto(url, wait_until="domcontentloaded")
        return page

    def megabytes(self, field: str, pages_only: bool = True) -> float:
        """A field of Linux's `smaps_rollup`, summed over the browser's processes. Elsewhere, 0."""
        session = self.browser.new_browser_cdp_session()
        processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
        session.detach()
        kilobytes = 0
        for process in processes:
            if process["type"] == "renderer" or not pages_only:
                with suppress(OSError):  # it may have ended
                    report = Path(f"/proc/{process['id']}/smaps_rollup").read_text()
                    kilobytes += sum(map(int, re.findall(rf"^{field}: +(\d+)", report, re.M)))
        return kilobytes / 1024


def probe(page: Page, name: str, argument: Any = None) -> Any:
    return page.evaluate(f"argument => probes.{name}(argument)", argument)


def spread(times: list[float]) -> str:
    return f"median {median(times):.1f} ms, 95th percentile {np.percentile(times, 95):.1f} ms"


def go_to(page: Page, exercise: Exercise) -> None:
    page.evaluate("id => location.hash = `#/${id}`", exercise.id)
    page.wait_for_selector(f"forward-lab[exercise='{exercise.id}']")
    probe(page, "firstVerdict", exercise.solution)
