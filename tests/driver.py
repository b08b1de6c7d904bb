"""A host that can misbehave, and the things that a learner does on a page."""

import threading

from playwright.sync_api import expect

from forward_lab.authoring.server import SiteHandler, SiteServer

FOLDER = "a/lab/"  # every test runs under a sub-path


class _Handler(SiteHandler):
    def answer(self, path, status, headers, content):
        host = self.server
        if host.drops_html and path.endswith(".html") and ".html" in self.path:
            short = self.path.replace("index.html", "").replace(".html", "")
            status, headers, content = 308, headers | {"Location": short}, b""
        elif host.drops_html and f"{path}.html" in host.files:
            status, content = 200, host.files[f"{path}.html"]
            headers = headers | {"Content-Type": "text/html"}
        host.requests.append(path)
        fault = next((fault for part, fault in host.faults.items() if part in path), None)
        if isinstance(fault, threading.Event):
            fault.wait()
        elif fault == "missing":
            status, content = 404, b""
        elif fault == "corrupt":
            content = content[:2000] + bytes(2000) + content[4000:]
        elif fault == "cut unseen":  # what a browser sees of a cut when there is no Content-Length
            content = content[: len(content) // 2]
        elif fault in ("cut", "offline"):
            self.close_connection = True
            if fault == "offline":
                return
            headers, content = (
                headers | {"Content-Length": str(len(content))},
                content[: len(content) // 2],
            )
        super().answer(path, status, headers | host.page_headers.get(path, {}), content)


class Host(SiteServer):
    """`faults` maps a part of a path to what goes wrong, or to an Event that holds the answer back."""

    def __init__(self, files, cors=False):
        self.requests, self.faults, self.page_headers = [], {}, {}
        self.drops_html = False  # redirects x.html to x
        super().__init__({}, handler=_Handler)
        self.headers = {"Cache-Control": "no-cache"} | (
            {"Access-Control-Allow-Origin": "*"} if cors else {}
        )
        self.site = self.url + FOLDER
        self.deploy(files)

    def deploy(self, files):
        self.files = {FOLDER + path: content for path, content in files.items()}

    def page(self, html, name="page.html", **headers):
        self.files[name] = (
            '<!doctype html><html lang="en"><meta '
            f'charset="utf-8"><title>Host</title>{html}'.encode()
        )
        self.page_headers[name] = {name.replace("_", "-"): value for name, value in headers.items()}
        return self.url + name

    def hold(self, part):
        self.faults[part] = threading.Event()
        return self.faults[part]

    def __exit__(self, *error):
        for fault in self.faults.values():
            if isinstance(fault, threading.Event):
                fault.set()
        self.shutdown()
        super().__exit__(*error)


def lab(page, index=0):
    return page.locator("forward-lab").nth(index)


def set_code(page, code, index=0):
    lab(page, index).evaluate(
        "async (lab, code) => { await customElements.whenDefined('forward-lab'); await "
        "lab.ready; lab.code = code; }",
        code,
    )


def code_of(page, index=0):
    return lab(page, index).evaluate(
        "async (lab) => { await customElements.whenDefined('forward-lab'); await lab.ready; "
        "return lab.code; }"
    )


def run(page, code, index=0):
    set_code(page, code, index)
    return lab(page, index).evaluate("lab => lab.run()")


def type_code(page, code):
    page.locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.press("Backspace")
    page.keyboard.insert_text(code)


def go_to(page, id):
    page.evaluate("id => location.hash = `#/${id}`", id)
    expect(page.locator(f"forward-lab[exercise='{id}'] h1")).to_be_visible()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def until(page, condition, argument=None):
    """Waits for an async condition, which `wait_for_function` would take for a true promise."""
    poll = f"""async (argument) => {{
        for (let tries = 0; tries < 1200; tries++) {{
            if (await ({condition})(argument)) return true;
            await new Promise((resolve) => setTimeout(resolve, 50));
        }}
    }}"""
    assert page.evaluate(poll, argument), condition


STORED = """async (part) => {
    for (const name of await caches.keys()) {
        for (const request of await (await caches.open(name)).keys()) if (request.url.includes(part)) return true;
    }
}"""


def until_saved(page):
    """Until every write that the page has begun in IndexedDB is done."""
    page.evaluate("""() => new Promise((resolve) => {
        indexedDB.open("forward-lab").onsuccess = ({ target: { result } }) => {
            result.transaction("labels").objectStore("labels").count().onsuccess = resolve;
            result.close();
        };
    }).then(() => {})""")


def until_stored(page, *parts):
    for part in parts:
        until(page, STORED, part)
