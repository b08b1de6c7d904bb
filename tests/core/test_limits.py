"""The clock, and the facts about code that runs into a limit."""

import sys
from types import SimpleNamespace

import pytest

from forward_lab.tutor.running import limits, speed
from forward_lab.tutor.running.learner import Learner, compile_source
from forward_lab.tutor.running.output import Output
from forward_lab.tutor.running.progress import progress_of


def stopped(source, seconds=0.05):
    try:
        with limits.time_limit(seconds):
            return Learner().load(compile_source(source), Output()).error
    except limits.TimeLimit as error:
        return error


@pytest.mark.parametrize(
    ("source", "limit", "ending"),
    [
        ("while True: pass", "time", "endless"),
        ("i = 0\nwhile i < 3:\n    print(i * 'x')\n    j = 1", "output", "endless"),
        ("for n in range(3):\n    while n < 9: total = n + 1", "time", "endless"),
        ("i = 0\nwhile i < 1e12: i += 1", "time", "unknown"),
        ("left = [0]\nwhile left: left.append(left.pop())", "time", "unknown"),
        ("i = 0\ndef step():\n    global i\n    i += 1\nwhile i < 1e12: step()", "time", "unknown"),
        ("import itertools\nfor i in itertools.count(): pass", "time", "unknown"),
        ("for i in range(10**12): pass", "time", "finite"),
        ("for i in range(99):\n for j in range(99):\n  for k in range(99): print(i, j, k)", "output", "finite"),
        ("def f(x): return f(x)\nf(1.5)", "depth", "endless"),
        ("def f(x, i): return x[i] + f(x, i + 1) if i < 9000 else 0\nf([1] * 9000, 0)", "depth", "unknown"),
        ("def f(x): return x.pop() + f(x) if x else 0\nf([1] * 9000)", "depth", "unknown"),
    ],
)  # fmt: skip
def test_code_is_called_endless_only_when_that_is_proved(source, limit, ending):
    progress = progress_of(stopped(source, 0.05 if limit == "time" else 30), source)
    assert (progress.limit, progress.ending) == (limit, ending)


@pytest.fixture
def clock(monkeypatch):
    """Time passes only when the code under test says so, and each time it does there is a tick."""
    now = SimpleNamespace(monotonic=lambda: now.seconds, seconds=0.0, slowness=1)

    def spend(seconds):
        now.seconds += seconds
        limits._on_tick(0, sys._getframe())

    monkeypatch.setattr(limits, "time", now)
    monkeypatch.setattr(limits, "slowness", lambda: now.slowness)
    monkeypatch.setattr(limits, "on_extension", [])
    monkeypatch.setattr(limits.signal, "setitimer", lambda *_: None)
    monkeypatch.setitem(sys.modules, "clock", SimpleNamespace(spend=spend))
    return now


def test_a_slow_device_gets_longer_and_the_watchdog_hears_of_it(clock):
    source = "import clock\nfor _ in range(8): clock.spend(1)"
    assert stopped(source, 3).seconds == 3
    clock.slowness, heard = 3, []
    limits.on_extension.append(heard.append)
    assert (stopped(source, 3), heard) == (None, [8])


def test_importing_a_library_is_off_the_clock(clock, tmp_path, monkeypatch):
    (tmp_path / "heavy_library.py").write_text("import clock\nclock.spend(10)")
    monkeypatch.syspath_prepend(tmp_path)
    assert stopped("import heavy_library, clock\nclock.spend(2)", 3) is None
    del sys.modules["heavy_library"]


def test_a_limit_inside_another_ends_only_its_own_part(clock):
    with limits.time_limit(3):
        assert stopped("import clock\nclock.spend(0.2)", 0.1).seconds == 0.1
        assert stopped("import clock\nclock.spend(4)", 9).seconds == 3


@pytest.mark.parametrize(("share", "slowness"), [(0.5, 1), (3, 3), (50, speed.MAX_SLOWNESS)])
def test_slowness_is_measured_against_the_reference(monkeypatch, share, slowness):
    ticks = (n * share / speed.REFERENCE for n in range(10**6))
    monkeypatch.setattr(speed, "monotonic", lambda: next(ticks))
    assert speed.slowness() == pytest.approx(slowness, rel=0.05)
