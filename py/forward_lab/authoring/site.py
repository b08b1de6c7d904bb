"""Puts a static site together: the built assets, the published course, the pages and a version."""

import gzip
import html
import json
import re
from string import Template
from typing import Any
from urllib.parse import quote

from forward_lab.authoring.addresses import Files, address, short_hash
from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.files import ASSETS, TEMPLATES, ExerciseError
from forward_lab.authoring.languages.offered import translations_of
from forward_lab.authoring.languages.product import PARTS, described, language_of, opening_words
from forward_lab.authoring.publish import json_bytes
from forward_lab.authoring.publish_course import course_files, notices
from forward_lab.tutor.words import say, speaking

PAGES = {  # each with its entry point in web/pages
    "index.html": "course",
    "playground.html": "playground",
    "embed.html": "frame",
    "class.html": "class",
}
ICON = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E"
    "%3Cpath d='M1 12h7l7-9' fill='none' stroke='%231f66c7' stroke-width='2.5'/%3E%3C/svg%3E"
)
EXERCISE = re.compile(r"(languages/[^/]+/)?exercises/")
LARGE_DATA = 200_000  # a larger file is kept for offline use only once it has been needed


def _is_document(path: str) -> bool:
    return path.endswith(".json") and not path.startswith("data/")


def _packed(files: Files) -> Files:
    """Many hosts compress nothing. An exercise keeps a plain copy, for other sites' pages."""
    packed = {f"{p}.bin": gzip.compress(c, mtime=0) for p, c in files.items() if EXERCISE.match(p)}
    overlays = {path.removesuffix(".bin") for path in packed if path.startswith("languages/")}
    return {path: content for path, content in files.items() if path not in overlays} | packed


def _page(
    entry: str, entries: dict[str, list[str]], data: str, version: str, course: dict[str, Any]
) -> bytes:
    scripts = entries[entry]
    preloads = [f'<link rel="modulepreload" href="{path}">' for path in scripts[1:]]
    rest = (path for path in entries.get(f"{entry}-rest", []) if path not in scripts)
    preloads += [f'<link data-rest href="{path}">' for path in rest]  # see web/pages/rest-files.js
    if data:
        preloads.append(
            f'<link rel="preload" as="fetch" crossorigin href="{quote(data)}?v={version}">'
        )
    page = Template((TEMPLATES / "page.html").read_text("utf-8")).substitute(
        title=html.escape(course.get("title") or "Forward Lab"),
        description=html.escape(
            say("Write NumPy in your browser, and see what your own code computed.")
        ),
        words=entry if entry in PARTS else PARTS[0],
        noscript=html.escape(say("It needs JavaScript.")),
        language=course["languages"][0]["tag"],
        icon=html.escape(course.get("logo") or ICON),
        version=version,
        style=(TEMPLATES / "page.css").read_text("utf-8").strip(),
        opening=(TEMPLATES / "opening.js").read_text("utf-8").strip(),
        preloads="".join(preloads),
        script=scripts[0],
        course=json_bytes(course).decode().replace("<", "\\u003c"),
    )
    return page.encode()


def _service_worker(files: Files, version: str, language: str) -> bytes:
    """Above its code go the address and the size of everything that it may store."""
    sizes, large = {}, []
    for path, content in files.items():
        if path.startswith("assets/"):
            sizes[path] = len(content)
        elif f"{path}.bin" in files:
            continue
        elif _is_document(path) or EXERCISE.match(path):
            sizes[f"{quote(path)}?v={version}"] = len(content)
        elif path.startswith("languages/"):
            sizes[address(path, content)] = len(content)
        elif path.startswith("data/"):
            sizes[address(path, content)] = len(content)
            large += [address(path, content)] * (len(content) > LARGE_DATA)
    site = {"version": version, "pages": list(PAGES), "sizes": sizes, "large": large}
    site["language"] = language
    return b"const SITE=%b;\n%b" % (
        json_bytes(site),
        (TEMPLATES / "service-worker.js").read_bytes(),
    )


def site_files(exercises: list[Exercise], scorm: bool = False) -> Files:
    if not (TEMPLATES / "manifest.json").exists():
        raise ExerciseError(
            f"{ASSETS}: the runtime is not built. In a checkout, run `python3 build.py`."
        )
    manifest = json.loads((TEMPLATES / "manifest.json").read_bytes())
    assets = (
        path for path in sorted(ASSETS.rglob("*")) if path.is_file() and path.parent != TEMPLATES
    )
    files = {path.relative_to(ASSETS).as_posix(): path.read_bytes() for path in assets}
    files["LICENSES.txt"] += notices(exercises)
    translations, languages = translations_of(exercises), []
    published = course_files(exercises, translations, scorm)
    for translation in translations:
        about, catalogues = described(translation.tag, language_of(translation))
        languages.append(about)
        published |= catalogues
    opening = {"opening": {each.tag: opening_words(language_of(each)) for each in translations}}
    published["course.json"] = json_bytes(json.loads(published["course.json"]) | opening)
    version = short_hash(manifest["build"].encode(), *published.values())
    stamp = {"build": manifest["build"], "siteVersion": version}
    for path, content in published.items():
        offered = {} if path.startswith("languages/") else {"languages": languages}
        is_document = _is_document(path)
        files[path] = json_bytes(json.loads(content) | stamp | offered) if is_document else content
    files = _packed(files)
    course = json.loads(published["course.json"]) | {
        "siteVersion": version,
        "languages": languages,
    }
    course["exercises"] = [  # every page carries these, and takes a missing flag for false
        {key: value for key, value in each.items() if value is not False}
        for each in course["exercises"]
    ]
    needs = {"course": f"exercises/{course['first']}.json.bin", "playground": "playground.json"}
    with speaking(language_of(translations[0])):
        for path, entry in PAGES.items():
            files[path] = _page(entry, manifest["entries"], needs.get(entry, ""), version, course)
    files["service-worker.js"] = _service_worker(files, version, translations[0].tag)
    files["version.json"] = json_bytes(stamp)  # last, so that it is written when all else is there
    return files if scorm else {".nojekyll": b"", **files}  # Jekyll drops names that begin with _
