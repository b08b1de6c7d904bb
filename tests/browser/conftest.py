import pytest
from playwright.sync_api import expect, sync_playwright

from course import COURSE
from driver import Host
from forward_lab.authoring.site import site_files
from tools.browsers import launch

PATIENCE_MS = 45_000
# A page here lives for seconds, which does not repay optimising most of Python.
THRIFTY = ("--disable-gpu", "--js-flags=--wasm-tiering-budget=130000000")
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def files():
    return site_files(list(COURSE.values()))


@pytest.fixture(scope="session")
def browsers():
    with sync_playwright() as playwright:
        started = {}
        yield (
            lambda name: (
                started.get(name) or started.setdefault(name, launch(playwright, name, *THRIFTY))
            )
        )


@pytest.fixture(scope="module")
def engine():
    """A module that runs in Firefox too overrides this."""
    return "chromium"


def _opener(browser):
    contexts, errors = [], []

    def open_page(url=None, script=None, **options):
        context = browser.new_context(**{"viewport": {"width": 1440, "height": 900}, **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        if script:
            context.add_init_script(script)
        page = context.new_page()
        # Errors from inside the sandbox are the learner's, or a start that is then tried again.
        page.on(
            "pageerror",
            lambda error: "/assets/" in (error.stack or "") and errors.append(error.stack),
        )
        if url:
            page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def visit(browsers, engine):
    """Opens a page in a new profile."""
    yield from _opener(browsers(engine))


@pytest.fixture(scope="module")
def visit_once(browsers, engine):
    """The same, for a page that a module's tests share."""
    yield from _opener(browsers(engine))


@pytest.fixture
def host(files):
    with Host(files) as server:
        yield server


@pytest.fixture(scope="module")
def shared_host(files):
    with Host(files) as server:
        yield server
