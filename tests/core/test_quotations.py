"""A withheld solution does not ship, wherever in the course it has been pasted."""

import io
import json
import zipfile

import pypdf
import pytest
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from authored import edit, new_course, refusal, write_files
from forward_lab.cli import main

PASTED = "def standardise(X):\n    return centre(X) / X.std(axis=0)\n"
COMMENTED = "".join(f"# {line}\n" for line in PASTED.splitlines())
LAID_OUT = "def standardise(X):\n    return centre(X)/X.std(  # down\n        axis = 0,\n    )\n"
SVG = f'<svg xmlns="http://www.w3.org/2000/svg"><text>{PASTED}</text></svg>'


def zipped(text):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("key.py", text * 9)
    return file.getvalue()


def pdf(text):
    writer, file = pypdf.PdfWriter(), io.BytesIO()
    page, drawing = writer.add_blank_page(600, 800), ContentStream(None, writer)
    font = DictionaryObject({NameObject("/Subtype"): NameObject("/Type1")})
    fonts = DictionaryObject({NameObject("/F"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    lines = " ".join(f"<{line.encode().hex()}> Tj T*" for line in text.splitlines())
    drawing.set_data(f"BT /F 9 Tf 12 TL 50 700 Td {lines} ET".encode())
    page.replace_contents(drawing)
    writer.write(file)
    return file.getvalue()


@pytest.fixture
def root(tmp_path):
    root = new_course(tmp_path / "course")
    edit(root / "course.toml", '"builtin:neuron", ', "")
    return root


def add(path, content):
    path.parent.mkdir(exist_ok=True)
    with path.open("ab") as file:
        file.write(content if isinstance(content, bytes) else f"\n{content}\n".encode())


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("dense/lesson.md", f"## Answer key\n```python\n{PASTED}```"),
        ("dense/lesson.md", f"<details>\n{PASTED}</details>"),
        ("dense/lesson.md", f"<!--\n{PASTED}-->"),
        ("dense/starter.py", COMMENTED),
        ("dense/solution.py", COMMENTED),
        ("dense/cases.py", LAID_OUT),
        ("dense/data/old.txt", PASTED.encode("utf-16")),
        ("dense/data/old.ipynb", json.dumps({"source": LAID_OUT.splitlines(True)})),
        ("dense/data/old.zip", zipped(PASTED)),
        ("dense/data/slides.pdf", pdf(PASTED)),
        ("dense/lesson.md", f"```python\n{PASTED.replace('X', 'rows')}```"),
        ("dense/NOTICE.txt", PASTED),
        ("review/exercise.toml", f"feedback = '''{PASTED}'''"),
        ("scaling/starter.py", COMMENTED),
        ("course.toml", f"introduction = '''{PASTED}'''"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_copy_anywhere_is_refused_by_its_file(root, capsys, file, content):
    add(root / file, content)
    name = file.rpartition("/")[2]
    assert f"{name}: it quotes or links to the withheld solution of scaling" in refusal(
        root, capsys
    )


@pytest.mark.parametrize("part", ["", "dense"])
@pytest.mark.parametrize("link", ["[Notes](notes.txt)", "![Notes](notes.svg)"])
def test_build_refuses_what_the_introduction_links_to(root, tmp_path, capsys, part, link):
    write_files(root, {"notes.txt": PASTED, "notes.svg": SVG})
    edit(root / "course.toml", "Say here", link)
    assert main(["build", str(root / part), "--out", str(tmp_path / "site")]) == 1
    assert "withheld solution of scaling" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_the_same_shape_with_two_variables_for_one_is_other_code(root):
    add(root / "dense" / "lesson.md", "```python\nreturn centre(test) / train.std(axis=0)\n```")
    assert main(["check", str(root / "dense")]) == 0


def test_markdown_does_not_disguise_a_copy(root, capsys):
    steps = "(X**2).mean(0)**0.5"
    edit(
        root / "scaling" / "solution.py", "centre(X) / X.std(axis=0)", f"(X := centre(X)) / {steps}"
    )
    add(root / "dense" / "lesson.md", f"<!-- return (X := centre(X)) / {steps} -->")
    assert "lesson.md: it quotes" in refusal(root, capsys)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("## Answer key", "would be shown to everyone"),
        ("## Answers", "would be shown to everyone"),
        ("### Model answer", "would be shown to everyone"),
        ("<details><summary>How</summary>", "<details hides nothing"),
        ("<!-- For markers:", "<!-- hides nothing"),
    ],
)
def test_what_only_seems_hidden_is_refused_whatever_it_says(root, capsys, text, said):
    edit(root / "scaling" / "lesson.md", "## Worked solution", text)
    assert said in refusal(root / "scaling", capsys)


def test_a_hint_or_another_formula_may_ship(root):
    add(root / "dense" / "starter.py", "# return X - X.mean(axis=0) * 2\n# X.std(axis=0)")
    assert main(["check", str(root)]) == 0
