"""Giving the class page its files, and reading what it gives back."""

import csv
import io
import json
import zipfile
from pathlib import Path

from driver import button

GRADING_MS = 150_000


def hand_in(answers, **more):
    work = {id: {"code": code, "savedAt": 1, "score": 1} for id, code in answers.items()}
    return json.dumps({"format": "forward-lab-progress", "version": 2, "exercises": work, **more})


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def give(page, files):
    buffers = {name: c if isinstance(c, bytes) else c.encode() for name, c in files.items()}
    page.set_input_files(
        "input[type=file]", [{"name": n, "mimeType": "", "buffer": b} for n, b in buffers.items()]
    )


def saved(page, name):
    with page.expect_download(timeout=GRADING_MS) as download:
        button(page, name).click(timeout=GRADING_MS)
    return Path(download.value.path()).read_text("utf-8-sig")


def gradebook(page, key="name"):
    return {row[key]: row for row in csv.DictReader(io.StringIO(saved(page, "Download gradebook")))}
