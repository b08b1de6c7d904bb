"""A course of a teacher's own, and the command that checks and serves it."""

import ast
import json
import os
import re
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest

from authored import CROSS_ENTROPY, edit, new_course, published, refusal, write_files, write_wheel
from course import COURSE, ask
from forward_lab.authoring.exercise import load_course, load_exercise
from forward_lab.authoring.packages import provide_packages
from forward_lab.authoring.publish_course import course_title, describe_course, notices
from forward_lab.cli import main

ROOT = Path(__file__).parents[2]
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d 1"/>'


@pytest.fixture
def root(tmp_path):
    return new_course(tmp_path / "course")


def test_the_built_in_course_has_four_parts():
    about, _ = describe_course(COURSE["neuron"].outline, list(COURSE))
    assert [unit["exercises"][0] for unit in about["units"]] == [
        "neuron",
        "loss",
        "autograd",
        "bigram",
    ]


def test_pages_and_the_package_carry_the_courses_name(root, tmp_path):
    (root / "Logo.svg").write_text(SVG % 1)
    edit(root / "course.toml", '"My course"', '"Réseaux <&> {0}"')
    edit(root / "course.toml", '"en"', '"fr-CA"\nlogo = "Logo.svg"')
    assert main(["build", str(root), "--scorm", str(tmp_path / "c.zip")]) == 0
    with zipfile.ZipFile(tmp_path / "c.zip") as archive:
        for name in ("imsmanifest.xml", "index.html", "playground.html"):
            assert "Réseaux &lt;&amp;&gt; {0}</title>" in archive.read(name).decode()
        assert b'lang="fr-CA"' in archive.read("index.html")
        course = json.loads(archive.read("course.json"))
    assert course["logo"].startswith("data:image/svg+xml")
    assert [u["exercises"] for u in course["units"]] == [["neuron", "dense"], ["scaling", "review"]]
    assert [each["points"] for each in course["exercises"]] == [1, 1, 3, 1]


def test_with_no_course_file_the_folder_gives_the_name_and_order_counts(tmp_path):
    for id, order in {"a": 2, "b": 1}.items():
        files = CROSS_ENTROPY | {"exercise.toml": f"title = 'T'\norder = {order}"}
        write_files(tmp_path / "deep_learning" / id, files)
    course = load_course(tmp_path / "deep_learning")
    assert (course_title(course), [each.id for each in course]) == ("Deep learning", ["b", "a"])


def test_a_folder_that_would_be_left_out_is_an_error(root, capsys):
    write_files(root / "week2" / "attention", CROSS_ENTROPY)
    assert '"week2/attention" would be left out' in refusal(root, capsys)
    edit(root / "course.toml", "language", 'leave_out = ["week2"]\nlanguage')
    assert len(load_course(root)) == 4
    edit(root / "course.toml", '"review"', r"""'review', 'Week2\Attention/'""")
    assert load_course(root)[-1].id == "attention"
    (root / "course.toml").unlink()
    assert '"week2/attention" would be left out' in refusal(root, capsys)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("builtin:neuron", "builtin:nueron", "'builtin:nueron', and there is no such folder"),
        ('"dense"', '"dense", "dense"', "dense is listed twice"),
        ('"dense"', '"dense", "scaling/data"', "which has no exercise.toml"),
        ('"dense"', '{ exercise = "dense", points = -1 }', "must be from 0 to"),
        ('"en"', '"English please"', "`language` must be a tag"),
        ("# logo", "logo", "the image logo.png is not"),
        ("title", "titel", "Did you mean `title`?"),
        ('"review"]', '"review"]\nsolution = "withheld"', "Move it to the top"),
        ("Say here", "[First](#/dens)", "no exercise is at the link #/dens"),
        ("Say here", "[Key](scaling/solution.py)", "must not be published"),
        ("Say here", "[Key](review/exercise.toml)", "must not be published"),
    ],
)
def test_a_fault_in_the_course_file_is_named(root, capsys, old, new, said):
    edit(root / "course.toml", old, new)
    message = refusal(root, capsys)
    assert "course.toml: " in message
    assert said in message


def test_a_built_in_exercise_brings_what_it_imports(tmp_path, capsys):
    listed = '[[units]]\nexercises = ["builtin:two-layer", "builtin:mnist-train"]'
    write_files(tmp_path, {"course.toml": listed})
    assert [each.config["start"] for each in load_course(tmp_path)] == [False, False]
    program = published(tmp_path, "mnist-train")["program"]
    assert ask(op="run", program=program, code=COURSE["mnist-train"].solution)["passed"]
    [needed, *_] = program["imports"]
    edit(tmp_path / "course.toml", 'train"]', f'train", "builtin:{needed}"]')
    assert "which comes later" in refusal(tmp_path, capsys)
    write_files(tmp_path / needed, CROSS_ENTROPY)
    edit(tmp_path / "course.toml", f"builtin:{needed}", needed)
    assert "Rename yours" in refusal(tmp_path, capsys)


def test_a_notice_is_found_in_any_case_and_must_be_text(root, capsys):
    (root / "dense" / "notice.txt").write_bytes("\ufeffCafé\r\n".encode())
    assert notices(load_course(root)).endswith("\n\nCafé\n".encode())
    for encoding in ("cp1252", "utf-16-le"):
        (root / "dense" / "notice.txt").write_bytes("Café".encode(encoding))
        assert "notice.txt: the file is not UTF-8" in refusal(root / "dense", capsys)


def test_markers_are_judged_for_the_browser(tmp_path, monkeypatch):
    needs = ['there; sys_platform == "emscripten"', 'here; sys_platform != "emscripten"']
    wheel = write_wheel(tmp_path, requires=needs)
    write_wheel(tmp_path, "there")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setattr(sys, "path", sys.path.copy())
    config = f"""title = "T"\npackages = ["{wheel}", "old; python_version < '3.14'"]"""
    write_files(tmp_path, CROSS_ENTROPY | {"exercise.toml": config})
    wheels = provide_packages(load_exercise(tmp_path))
    assert [each.name.partition("-")[0] for each in wheels] == ["halves", "there"]


@pytest.mark.parametrize(
    "line",
    [
        "TESTS = 3",
        "TESTS = TESTS[0]",
        "EXAMPLES = None",
        "MISTAKES = 3",
        "TESTS += [Case(['a'], {})]",
        "TESTS += [Case('a', [1])]",
        "TESTS += [Case('a', arguments(1, 1, 1), function=3)]",
        "TESTS += [Case('a', arguments(1, 1, 1), check=3)]",
        "TESTS += [Case('a', arguments(1, 1, 1), tolerance='big')]",
        "TESTS += [Case('a', arguments(1, 1, 1), part=[1])]",
        "network = 3",
        "probe = 3",
    ],
)
def test_a_wrong_type_in_the_cases_is_named(root, capsys, line):
    cases = root / "dense" / "cases.py"
    cases.write_text(cases.read_text() + line)
    assert "cases.py" in refusal(root / "dense", capsys)


def test_serve_outlasts_a_fault_and_sees_a_subfolder_on_a_narrow_console(tmp_path):
    files = {"lesson.md": "![](img/a/b.svg)", "img/a/b.svg": SVG % 1}
    folder = write_files(tmp_path / "損失", CROSS_ENTROPY | files)
    command = [sys.executable, "-m", "forward_lab", "serve", str(folder), "--port", "0"]
    settings = os.environ | {"PYTHONPATH": str(ROOT / "py"), "PYTHONIOENCODING": "cp1252"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "cp1252"}

    def save(name, text):
        (tmp_path / "saving").write_text(text)
        (tmp_path / "saving").replace(folder / name)

    with subprocess.Popen(command, env=settings, **pipes) as server:
        try:
            url = re.search(r"http\S+", server.stdout.readline())[0] + "version.json"
            before = urllib.request.urlopen(url).read()
            save("cases.py", "TESTS = 3")
            assert "`TESTS` must be a list" in server.stdout.readline()
            save("cases.py", CROSS_ENTROPY["cases.py"])
            assert "Built again" in server.stdout.readline()
            save("img/a/b.svg", SVG % 2)
            assert "Built again" in server.stdout.readline()
            assert urllib.request.urlopen(url).read() != before
        finally:
            server.kill()
    command[3:] = ["check", str(folder)]
    assert subprocess.run(command, env=settings, check=True, **pipes).stdout.startswith(r"\u640d")


def test_the_examples_in_the_docs_make_a_course_that_checks(tmp_path):
    files = {"classifier/solution.py": COURSE["binary-classifier"].solution}
    for page in ("authoring", "teaching"):
        text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
        for language, code in re.findall(r"```(python|toml)\n(.*?)```", text, re.S):
            name = re.match(r"# (\S+)\n", code)[1]
            files[name] = files.get(name, "") + code
            if language == "python" and not name.endswith("tests.py"):  # each has its own imports
                exec(code, names := {})
                for mistake in names.get("MISTAKES", ()):
                    assert mistake.imitation(p=[[0.5, 0.5]], labels=[0]) > 0
    files["classifier/cases.py"] = COURSE["binary-classifier"].cases
    lesson = re.search(
        r"```markdown\n(.*?)```", (ROOT / "docs/authoring.md").read_text("utf-8"), re.S
    )
    for folder in {Path(name).parent for name in files if "/" in name}:
        body = ast.parse(files.get(f"{folder.as_posix()}/solution.py", "")).body
        functions = (each for each in body if isinstance(each, ast.FunctionDef))
        starter = "".join(f"def {f.name}({ast.unparse(f.args)}): pass\n" for f in functions)
        rest = {"lesson.md": lesson[1], "exercise.toml": "title = 'T'", "starter.py": starter}
        write_files(tmp_path / folder, rest)
    write_files(tmp_path, files)
    assert main(["check", str(tmp_path)]) == main(["check", str(tmp_path / "classifier")]) == 0
