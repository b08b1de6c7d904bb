"""Packs that are stored, but not as a start or an import expects them."""

import gzip
import json

from playwright.sync_api import expect

from course import SOLUTION
from driver import button, run, until, until_stored

CACHE = 'await caches.open((await caches.keys()).find((name) => name.includes("runtime")))'
PUT_BACK = f"""async ([name, bytes]) => {{
    const cache = {CACHE};
    const request = (await cache.keys()).find((each) => each.url.includes(name));
    const body = new Uint8Array(bytes);
    const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", body));
    const Digest = Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
    const headers = {{ Size: body.length, Digest, "Content-Type": "application/x-brotli" }};
    await cache.put(request, new Response(body, {{ headers }}));
}}"""
ALL_DECODED = f"""async () => {{
    const stored = await ({CACHE}).matchAll();
    return stored.every(({{ headers }}) => headers.get("Content-Type") !== "application/x-brotli");
}}"""
# The code runs again for each try at the pack, and only the first finds it empty.
EMPTY_ONCE = """import js
blob = js.Blob.prototype
if hasattr(js, "read"):
    js.Object.defineProperty(blob, "arrayBuffer", js.read)
else:
    js.read = js.Object.getOwnPropertyDescriptor(blob, "arrayBuffer")
    blob.arrayBuffer = js.Promise.resolve.bind(js.Promise, js.ArrayBuffer.new(0))
print(np.linalg.det(np.eye(2)))"""


def test_a_pack_that_cannot_be_read_at_once_and_a_recording_that_was_half_stored(visit, host):
    page = visit(host.site)
    until_stored(page, "snapshot", "rest-")
    unreadable = (
        "import js\njs.FileReaderSync = None\nimport fractions\nprint(fractions.Fraction(2, 4))"
    )
    assert run(page, SOLUTION + unreadable)["stdout"] == "1/2\n"
    assert run(page, SOLUTION + EMPTY_ONCE)["stdout"] == "1.0\n"

    until(page, ALL_DECODED)
    page.goto(host.page(""))
    (pack,) = (content for path, content in host.files.items() if "/runtime/own-" in path)
    page.evaluate(PUT_BACK, ["own-", list(gzip.decompress(pack))])
    page.goto(host.site)
    until(page, ALL_DECODED)


def test_a_class_is_graded_when_the_store_loses_all_that_it_is_given(visit, host):
    page = visit(host.site + "class.html", "if (self.Cache) Cache.prototype.put = async () => {}")
    work = {"two-layer": {"code": SOLUTION, "savedAt": 1, "score": 1}}
    text = json.dumps({"format": "forward-lab-progress", "version": 2, "exercises": work})
    page.set_input_files(
        "input[type=file]", {"name": "ann.json", "mimeType": "", "buffer": text.encode()}
    )
    expect(button(page, "Download gradebook")).to_be_enabled(timeout=150_000)
    expect(page.locator("main")).to_contain_text("The mean is 1 of")
