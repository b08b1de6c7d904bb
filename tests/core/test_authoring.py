import json
import re
import zipfile
from xml.etree import ElementTree

import pytest

from authored import CROSS_ENTROPY, write_exercise
from course import COURSE, ask
from forward_lab.authoring.exercise import load_exercise
from forward_lab.authoring.lesson import render_lesson
from forward_lab.authoring.publish import exercise_files
from forward_lab.cli import main


@pytest.fixture
def folder(tmp_path):
    assert main(["new", str(tmp_path / "course" / "dense")]) == 0
    return tmp_path / "course" / "dense"


def test_a_new_exercise_checks_and_is_never_overwritten(folder, capsys):
    assert main(["check", str(folder.parent)]) == 0
    assert re.fullmatch(r"dense: the solution passes all \d+ tests.*\n", capsys.readouterr().out)
    assert main(["new", str(folder)]) == 1


def test_a_folder_as_windows_saves_it_gives_the_same_site(folder):
    clean = exercise_files(load_exercise(folder))
    for path in list(folder.iterdir()):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
        path.rename(path.with_name(path.name.upper()))
    assert exercise_files(load_exercise(folder)) == clean


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "exercise.toml",
            "title",
            "titel",
            "exercise.toml: `titel` is not a field. Did you mean `title`?",
        ),
        (
            "exercise.toml",
            "minutes = 5",
            'minutes = "5"',
            "exercise.toml: `minutes` must be a whole number",
        ),
        ("exercise.toml", "minutes = 5", "minutes = ", "exercise.toml: Invalid value (at line 3"),
        (
            "exercise.toml",
            '"relu"',
            '"gelu"',
            "exercise.toml: `network.layers[0].activation` is 'gelu'",
        ),
        (
            "exercise.toml",
            '"relu"',
            '"tanh"',
            "exercise.toml: `network` does not compute what solution.py",
        ),
        ("exercise.toml", '"W"', '"W1"', "exercise.toml: `network` names 'W1'"),
        (
            "exercise.toml",
            '"rows"',
            '"columns"',
            "exercise.toml: `network` and `convention` do not fit",
        ),
        ("exercise.toml", '= "dense"', '= "layer"', "exercise.toml: `function` names 'layer'"),
        ("exercise.toml", "input =", 'packages = ["einops"]\ninput =', "Move it to the top"),
        ("solution.py", "@ W", "@@ W", "solution.py, line 5: invalid syntax"),
        (
            "solution.py",
            "@ W",
            "@ V",
            "solution.py, line 5: the case 'One example' fails: NameError",
        ),
        (
            "solution.py",
            "    return",
            "    X += 0 * X + 1\n    X -= 1\n    return",
            "solution.py: it fails the test 'Arguments left",
        ),
        (
            "cases.py",
            '"b": draw',
            '"bias": draw',
            "cases.py: the case 'Every size different' has `args`",
        ),
        ("cases.py", "TESTS =", "TEST =", "cases.py: `TEST` is never used"),
        (
            "cases.py",
            "[[1.0, 2.0]]",
            "[[1.0, 2.0], [3.0]]",
            "`args` of 'One example' have rows of different",
        ),
        (
            "cases.py",
            "TESTS =",
            "MISTAKES = [('a', 'b')]\nTESTS =",
            "cases.py: `MISTAKES` is a list of",
        ),
        ("solution.py", "import numpy", "import mdurl, numpy", "solution.py: it imports `mdurl`"),
        ("solution.py", "return ", "", "solution.py: it returns nothing"),
        ("starter.py", "def dense", "def dens", "starter.py: it would mislead"),
        ("lesson.md", r"\max", r"\nosuch", "lesson.md: the formula"),
        ("cases.py", "seed=1", "sead=1", "cases.py, line 3: it does not load"),
        ("cases.py", "Square weights", "A single unit", "cases.py: 2 cases have the `name`"),
        (
            "starter.py",
            "raise NotImplementedError",
            "return (X @ W + b).clip(0)",
            "starter.py: it already passes",
        ),
        (
            "lesson.md",
            "## Hint",
            "![](https://example.org/a.png)\n\n## Hint",
            "lesson.md: the image https",
        ),
        (
            "lesson.md",
            "## Hint",
            "![](figure:pie)\n\n## Hint",
            "lesson.md: there is no figure called 'pie'",
        ),
    ],
)
def test_a_fault_names_its_file_and_field(folder, capsys, file, old, new, message):
    (folder / file).write_text((folder / file).read_text().replace(old, new, 1))
    assert main(["check", str(folder)]) == 1
    assert message in capsys.readouterr().err


def test_a_missing_or_unreadable_file_is_named(folder, capsys):
    (folder / "lesson.md").write_bytes("café".encode("utf-16"))
    assert main(["check", str(folder)]) == 1
    assert "lesson.md: the file is not UTF-8" in capsys.readouterr().err
    (folder / "exercise.toml").unlink()
    assert main(["check", str(folder.parent)]) == 1
    assert "exercise.toml: the file is missing" in capsys.readouterr().err


def test_a_build_removes_only_its_own_stale_files(folder, tmp_path):
    site = tmp_path / "site"
    (site / "exercises").mkdir(parents=True)
    (site / "exercises" / "mine.json").write_text("mine")
    assert main(["build", str(folder), "--out", str(site)]) == 0
    renamed = folder.rename(folder.with_name("réseau dense"))
    assert main(["build", str(renamed), "--out", str(site)]) == 0
    assert sorted(path.name for path in (site / "exercises").iterdir()) == [
        "mine.json",
        "réseau dense.json",
        "réseau dense.json.bin",
    ]
    assert "Mozilla Public License" in (site / "LICENSES.txt").read_text("utf-8")


def test_a_build_does_not_overwrite_an_authors_file(folder, tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert main(["build", str(folder), "--out", str(tmp_path)]) == 1
    assert main(["build", str(folder), "--scorm", str(tmp_path / "index.html")]) == 1
    assert "index.html is in the way" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"
    assert not (tmp_path / "embed.js").exists()


def test_a_scorm_manifest_lists_every_file_and_keeps_the_title_as_text(folder, tmp_path):
    config = folder / "exercise.toml"
    config.write_text(config.read_text().replace("One dense layer", "A <b> & B"))
    assert main(["build", str(folder), "--scorm", str(tmp_path / "course.zip")]) == 0
    with zipfile.ZipFile(tmp_path / "course.zip") as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        listed = {node.get("href") for node in manifest.iterfind(".//{*}file")}
        assert listed == set(archive.namelist()) - {"imsmanifest.xml"}
        assert b"<b>" not in archive.read("index.html")
    assert manifest.findtext(".//{*}title") == "A <b> & B"
    assert manifest.findtext(".//{*}schemaversion") == "1.2"


def test_markup_in_a_lesson_stays_text(folder):
    (folder / "lesson.md").write_text(
        r"<img src=x onerror=alert(1)> $a<b \text{<script>}$ costs $5 or $6"
    )
    [part] = render_lesson(load_exercise(folder))["task"]
    assert "<math" in part["html"]
    assert "costs $5 or $6" in part["html"]
    assert "<img" not in part["html"]
    assert "<script" not in part["html"]


@pytest.mark.parametrize("id", COURSE)
def test_every_lesson_has_its_parts(id):
    published = json.loads(exercise_files(COURSE[id])[f"exercises/{id}.json"])
    lesson = published["lesson"]
    assert (len(lesson["hints"]), bool(lesson["task"])) == (3, True)
    assert published["figures"] or id.endswith("-bug")
    assert COURSE[id].is_quiz or "<strong>Cost.</strong>" in lesson["solution"][-1]["html"]
    assert "$" not in json.dumps(lesson)


@pytest.mark.parametrize(
    ("old", "new", "id"),
    [
        ("mean", "sum", "sum-not-mean"),
        ("-np.log", "np.log", "sign-flipped"),
        ("np.log", "np.log2", "wrong-function"),
        ("return", "print", "no-return"),
        ("np.mean", "", "not-averaged"),
        ("np.log", "", "missing-step"),
    ],
)
def test_a_function_that_is_no_network_is_diagnosed(tmp_path, old, new, id):
    exercise = write_exercise(tmp_path / "loss", CROSS_ENTROPY)
    found = ask(op="run", program=exercise.program(), code=exercise.solution.replace(old, new))[
        "diagnosis"
    ]
    assert (found["id"], found["line"]) == (id, 4), found["message"]


def test_check_lists_a_wrong_variant_that_passes_with_an_input_that_catches_it(tmp_path, capsys):
    cases = "from forward_lab.tutor import Case\nTESTS = [Case('On', {'z': [1.0, 2.5]}), %s]"
    files = CROSS_ENTROPY | {
        "starter.py": "def relu(z):\n    pass\n",
        "solution.py": "import numpy as np\ndef relu(z):\n    return np.maximum(z, 0)\n",
    }
    write_exercise(tmp_path, files | {"cases.py": cases % ""})
    assert main(["check", str(tmp_path)]) == 0
    said = capsys.readouterr().out
    assert "solution.py, line 3: this variant passes every case" in said
    assert "would catch it:\n    relu(" in said
    wide = "Case('Wide', {'z': [-300.0, -0.01, 0.001, 0.5, 4e4]})"
    write_exercise(tmp_path, files | {"cases.py": cases % wide})
    assert main(["check", str(tmp_path)]) == 0
    assert "variant" not in capsys.readouterr().out
