"""Languages are files: how they are written, checked and published, and what they never change."""

import gzip
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authored import CROSS_ENTROPY, edit, new_course, refusal, write_exercise, write_files
from course import COURSE, SUBMISSIONS, ask, quick
from forward_lab.authoring.exercise import load_course
from forward_lab.authoring.files import BUILT_IN
from forward_lab.authoring.identity import identity
from forward_lab.authoring.languages import upkeep
from forward_lab.authoring.languages.arithmetic import with_arithmetic
from forward_lab.authoring.languages.comments import with_comments
from forward_lab.authoring.languages.faithful import difference
from forward_lab.authoring.languages.offered import translations_of
from forward_lab.authoring.languages.po_files import catalogue_at, translated_in
from forward_lab.authoring.languages.product import described, language_of
from forward_lab.authoring.languages.translation import Translation
from forward_lab.authoring.publish import worded
from forward_lab.authoring.site import site_files
from forward_lab.authoring.wording import begins_a_sentence, singular
from forward_lab.classroom.retelling import retold
from forward_lab.cli import main
from forward_lab.tutor.words import Language, all_of, key_of, say, say_count, speaking
from made_up import TAG, fill_in, made_up, made_up_course, translate_course

SPANISH = {
    "Cross-entropy": "Entropía cruzada",
    "Write `loss`, to 0.5 or so.": "Escribe `loss`, más o menos hasta 0.5.",
    "A second paragraph.": "Un segundo párrafo.",
    "Think of a logarithm.": "Piensa en un logaritmo.",
    "Return one number.": "Devuelve un número.",
    "Two examples": "Dos ejemplos",
    "Three classes": "Tres clases",
    "adds the losses up": "Las pérdidas se suman",
    "Take their mean.": "Calcula su media.",
}
LOSS = CROSS_ENTROPY | {
    "lesson.md": "Write `loss`,\nto 0.5 or so.\n\nA second paragraph.\n\n## Hint\n\nThink of a logarithm.\n",
    "starter.py": "def loss(p, labels):\n    # Return one number.\n    pass\n",
}
SUMMED = LOSS["solution.py"].replace("np.mean", "np.sum")


def overlaid(first, changes):
    if isinstance(changes, dict) and isinstance(first, list):
        return [overlaid(each, changes.get(str(n), each)) for n, each in enumerate(first)]
    if isinstance(changes, dict) and isinstance(first, dict):
        return first | {key: overlaid(first.get(key), each) for key, each in changes.items()}
    return changes


def document(files, path, tag):
    changes = files.get(f"languages/{tag}/{path}.bin")
    return overlaid(
        json.loads(files[path]), json.loads(gzip.decompress(changes)) if changes else {}
    )


def given_to_python(files, folder):
    """As the page puts a catalogue in the sandbox."""
    parts = {
        folder / path.rpartition("/")[2]: each
        for path, each in files.items()
        if re.match(r"languages/[^/]+/\w{12}/", path)
    }
    for path, packed in parts.items():
        path.write_bytes(gzip.decompress(packed))
    return list(map(str, parts))


def offered(files):
    return [each["tag"] for each in json.loads(files["course.json"])["languages"]]


@pytest.fixture
def root(tmp_path):
    write_files(tmp_path / "course" / "loss", LOSS)
    return translate_course(tmp_path / "course", "es", SPANISH.get)


def in_spanish(root):
    return document(site_files(load_course(root)), "exercises/loss.json", "es")


def test_the_built_in_spanish_is_whole_faithful_and_has_nothing_left_over():
    _, spanish = translations_of(exercises := list(COURSE.values()))
    upkeep.ask_for_everything(exercises, spanish)
    assert [*upkeep.faults(spanish), *upkeep.gaps(spanish)] == []
    for path in BUILT_IN.rglob("es.po"):
        assert translated_in(catalogue_at(path)) == set(map(singular, spanish.asked[path])), path


def test_an_author_adds_a_language_with_files_alone(root, tmp_path, capsys):
    assert main(["check", str(root)]) == 0
    assert "loss/es.po" not in capsys.readouterr().out.split("hint")[-1]
    files = site_files(load_course(root))
    english, spanish = (document(files, "exercises/loss.json", tag) for tag in ("en", "es"))
    assert offered(files) == ["en", "es"]
    assert spanish["title"] == "Entropía cruzada"
    assert "Escribe <code>loss</code>" in spanish["lesson"]["task"][0]["html"]
    assert spanish["lesson"]["hints"] == [[{"html": "<p>Piensa en un logaritmo.</p>\n"}]]
    assert spanish["starter"] == LOSS["starter.py"].replace(
        "Return one number", "Devuelve un número"
    )
    assert (spanish["version"], len(spanish["starterSums"])) == (english["version"], 2)
    assert "Entrop\xeda" not in files["exercises/loss.json"].decode()

    spanish["program"]["config"]["data_dir"] = str(tmp_path / "data")
    config = {"config": spanish["program"]["config"]}
    catalogue = given_to_python(files, tmp_path)
    result = ask(op="run", program=spanish["program"], code=SUMMED, catalogue=catalogue)
    assert [test["name"] for test in result["tests"]] == ["Dos ejemplos", "Tres clases"]
    assert result["diagnosis"]["title"] == "Línea 4: Las pérdidas se suman"
    assert result["diagnosis"]["why"] == "Calcula su media."

    def told(source, words, **language):
        exercises = [{"words": words, "sources": [source]}]
        return ask(op="class", step="retell", exercises=exercises, **language)

    source = result["diagnosis"]["source"]
    assert told(source, None) == [["Line 4 adds the losses up"]]
    source = ask(op="run", program=english["program"] | config, code=SUMMED)["diagnosis"]["source"]
    assert told(source, spanish["program"]["words"], catalogue=catalogue) == [
        ["Línea 4: Las pérdidas se suman"]
    ]


def test_a_course_in_one_language_keeps_to_it(tmp_path):
    write_files(tmp_path / "loss", LOSS)
    units = "[[units]]\nexercises = ['builtin:neuron', 'loss']\n"
    for language, title, has_catalogue in [
        ("en-GB", "One neuron", False),
        ("es-MX", "Una neurona", True),
        ("de", "\u2066One neuron\u2069\u2060", False),
    ]:
        write_files(tmp_path, {"course.toml": f"language = '{language}'\n{units}"})
        course = json.loads(site_files(load_course(tmp_path))["course.json"])
        assert [(each["tag"], "words" in each) for each in course["languages"]] == [
            (language, has_catalogue)
        ]
        assert [each["title"] for each in course["exercises"]] == [title, "Cross-entropy"]


def test_a_stale_text_falls_back_marked_until_it_is_mended(root, capsys):
    edit(root / "loss/lesson.md", "A second paragraph.", "A second short paragraph.")
    for _ in ("as the source was changed", "as the file was updated"):
        assert main(["check", str(root)]) == 0
        assert "stale, as the source has changed (1): “A second short" in capsys.readouterr().out
        task = in_spanish(root)["lesson"]["task"][0]["html"]
        assert '<p><span lang="en" dir="ltr">A second short paragraph.</span></p>' in task
        assert "Escribe" in task
        assert main(["translate", "es", str(root)]) == 0
    assert "Un segundo párrafo." in (root / "loss/es.po").read_text("utf-8")
    fill_in(root / "loss/es.po", {"A second short paragraph.": "Otro párrafo."}.get)
    assert "<p>Otro párrafo.</p>" in in_spanish(root)["lesson"]["task"][0]["html"]


def test_an_unfaithful_text_fails_the_check_and_is_not_used(root, capsys):
    edit(root / "loss/es.po", "Calcula su media.", "Calcula {media.__class__}.")
    assert "“Take their mean.” differs in its blanks: it adds {media" in refusal(root, capsys)
    assert "Calcula" not in json.dumps(in_spanish(root))


@pytest.mark.parametrize(
    ("source", "forms", "kind"),
    [
        ("Line {line} has `{x}`", ["`{x}` está en la línea {line}"], None),
        ("Line {line}", ["Línea {línea}"], "blanks"),
        ("{n:,} rows", ["{n} filas"], "blanks"),
        ("A brace", ["Una llave {"], "blanks"),
        ("Use `sum`", ["Usa `suma`"], "code"),
        ("So $a + b$", ["Así $a - b$"], "formulas"),
        ("See [it](#/loss)", ["Mira [esto](#/perdida)"], "links"),
        ("Of 1,000 digits, 0.25", ["De 1000 dígitos, 0,25"], None),
        ("Of 60,000 digits", ["De 60 000 dígitos"], None),
        ("It is 0.25", ["Es 0.52"], "numbers"),
        ("It is 0.250", ["Es 250"], "numbers"),
        ("It is −1.3", ["Es 1.3"], "numbers"),
        ("Three questions", ["3つの質問"], None),
        ("Give 0 for it", ["Rends cela"], "numbers"),
        ("Week 1", ["Semaine 2"], "numbers"),
        ("Of 784 inputs", ["Des entrées"], "numbers"),
        ("It is −1.5, of 25", ["値は-1.5、２５のうち"], None),
        ("It is 0.25", ["إنه ٠٫٢٥"], None),
        ("See https://numpy.org/doc.", ["https://numpy.org/docを見よ。"], None),
        (("One test", "{count} tests"), ["{count} prueba", "{count} pruebas"], None),
        (("{count} of {all}", "{count} of {all}"), ["una de {all}", "{count}"], "blanks"),
    ],
)
def test_what_a_translation_must_keep(source, forms, kind):
    assert re.findall(r"in its (\w+)", difference(source, forms)) == ([kind] if kind else [])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: re.sub("(?i)charset=utf-8", "charset=CHARSET", text),
        lambda text: text[text.index("#: ") :],
        lambda text: text.replace('msgid "Cross', 'msgctxt "title"\nmsgid "Cross'),
        lambda text: text.replace("#: ", 'msgid "Cross-entropy"\nmsgstr ""\n\n#: ', 1),
        lambda text: text + '#, fuzzy\n#~| msgid "Older"\n#~ msgid "Old"\n#~ msgstr "Viejo"\n',
    ],
)
def test_a_file_as_people_save_it(root, saved):
    path = root / "loss/es.po"
    text = saved(path.read_text("utf-8"))
    path.unlink()
    (root / "loss/ES.PO").write_bytes(text.encode())
    assert in_spanish(root)["title"] == "Entropía cruzada"


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("es.po", 'msgid "a"\nwhat is this\n', "es.po, line 2"),
        ("es.po", 'msgid "año"\nmsgstr ""'.encode("latin-1"), "Save it as UTF-8"),
        ("spanish copy.po", "", "name it after its language"),
        ("es-old.po", "", "name it after its language"),
        ("es_copy.po", "", "name it after its language"),
        ("es.po", 'msgid "a"\nmsgstr "una\n', "es.po, line 2: put the text between"),
        ("es.po", 'msgid "a"\nmsgstr "b"\nmsgid "a"\nmsgstr "c"', "line 3: line 1 translates"),
        (
            "es.po",
            'msgid ""\nmsgstr "Plural-Forms: nplurals=INTEGER;"\n\n#: a',
            "line 1: its header",
        ),
    ],
)
def test_a_bad_file_is_named(root, capsys, name, content, said):
    (root / "loss" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert said in refusal(root, capsys)


def translate(root, tag="es"):
    assert main(["translate", tag, str(root)]) == 0


def test_a_text_that_comes_back_has_its_translation_again(root):
    lesson, path = root / "loss/lesson.md", root / "loss/es.po"
    edit(path, 'msgid "Think of', '#, fuzzy\nmsgid "Think of')
    translate(root)
    before = path.read_text("utf-8")
    lesson.write_text("A second short paragraph.\n", "utf-8")
    translate(root)
    translate(root)
    assert "#. The source was: A second paragraph.\n" in path.read_text("utf-8")
    lesson.write_text(LOSS["lesson.md"], "utf-8")
    translate(root)
    assert path.read_text("utf-8").startswith(before)
    assert "logaritmo" not in json.dumps(in_spanish(root))  # it is still fuzzy


def test_a_text_that_moves_takes_its_translation_along(root):
    write_files(root / "other", LOSS)
    edit(root / "loss/lesson.md", "A second paragraph.", "")
    translate(root)
    assert translated_in(catalogue_at(root / "other/es.po")) == {"A second paragraph."}


def test_updating_keeps_a_translators_header_and_notes(root):
    path = root / "loss/es.po"
    edit(path, '"MIME-', '"X-Generator: Poedit 3.4\\n"\n"MIME-')
    edit(path, 'msgid "Cross', '# Ver el glosario\n#| msgid "Loss"\nmsgid "Cross')
    path.write_text("# Por Ana\n" + path.read_text("utf-8"), "utf-8")
    translate(root)
    text = path.read_text("utf-8")
    assert text.startswith("# Por Ana\n")
    assert "X-Generator: Poedit 3.4" in text
    assert '\n\n# Ver el glosario\n#: exercise.toml\nmsgid "Cross' in text
    translate(root)
    assert path.read_text("utf-8") == text


def test_a_regional_language_leaves_the_wider_ones_files_alone(root):
    (root / "loss/es-MX.po").write_text('msgid "Two examples"\nmsgstr "Un par"\n', "utf-8")
    before = (root / "loss/es.po").read_bytes()
    translate(root, "es-MX")
    assert (root / "loss/es.po").read_bytes() == before


def test_advice_names_the_course_and_the_next_step(root, capsys):
    def advice(*arguments):
        capsys.readouterr()
        assert main(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    write_files(root, {"course.toml": "title = 'Mine'"})
    write_files(root / "other", LOSS)
    assert f"Run `forward-lab translate es {root}`" in advice("check", root)
    assert "fr.po serves the whole course" in advice("translate", "fr", root / "loss")
    assert "No language is known by the tag jp" in advice("translate", "jp", root)
    assert "translate jp" not in advice("check", root)


def test_a_text_that_was_never_translated_is_not_called_stale(root, capsys):
    edit(
        root / "loss/lesson.md", "A second paragraph.", "A second paragraph.\n\nA third paragraph."
    )
    translate(root)
    edit(root / "loss/lesson.md", "A second paragraph.", "")
    assert main(["check", str(root)]) == 0
    assert "not translated (1): “A third paragraph.”. Fill in" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("lesson", "source", "text", "said"),
    [
        ("Take x.", "Take x.", r"Toma \(x\).", "would be shown as typed"),
        ("[It][a]\n\n[a]: https://numpy.org", "[It][a]", "[Esto] [a b]", "differs in its links"),
        (r"$$\text{share}$$", "share", "parte \\del total", "cannot be typeset"),
        (r"Take $\theta$.", r"Take $\theta$.", "Toma $\theta$.", "each backslash twice"),
    ],
)
def test_a_translation_that_cannot_be_shown_is_blamed_and_not_used(
    root, tmp_path, capsys, lesson, source, text, said
):
    (root / "loss/lesson.md").write_text(lesson, "utf-8")
    translate_course(root, "es", {source: text}.get)
    fault = refusal(root, capsys)
    assert "es.po: the translation of" in fault
    assert said in fault
    assert main(["build", str(root), "--out", str(tmp_path / "site")]) == 0
    assert capsys.readouterr().err == fault


@pytest.mark.parametrize("text", ["¿Qué pasa al moverlo?", "Сдвиньте ползунок.", "動かしてみよう"])
def test_prose_is_found_in_whatever_language_it_is_written(text):
    assert begins_a_sentence(text)
    assert with_comments(f"x = 1  # {text}", lambda _: "Move it") == "x = 1  # Move it"


def test_nothing_private_is_published_in_any_language(tmp_path, capsys):
    root = new_course(tmp_path / "course")
    lesson = root / "scaling/lesson.md"
    lesson.write_text(
        lesson.read_text("utf-8") + "\n## Worked solution\n\nA secret way.\n", "utf-8"
    )
    translate_course(root)
    names = re.findall(r'Case\(\s*"([^"]+)"', (root / "scaling/private.py").read_text("utf-8"))
    secrets = [made_up(each) for each in (*names, "A secret way.")]

    def shipped(teacher):
        files = site_files(load_course(root, teacher)).items()
        texts = (
            gzip.decompress(c) if p.endswith(".bin") else c for p, c in files if "guages/" in p
        )
        return b"".join(texts).decode()

    public = shipped(teacher=False)
    assert names
    assert made_up(load_course(root)[1].config["title"]) in public
    assert [each for each in secrets if each in public] == []
    assert secrets[0] in shipped(teacher=True)
    edit(lesson, "## Worked", f"[It]({TAG}.po)\n\n## Worked")
    assert "must not be published" in refusal(root, capsys)


def test_a_quiz_is_answered_alike_in_every_language(tmp_path):
    files = site_files(load_course(translate_course(new_course(tmp_path / "course"))))
    english, other = (document(files, "exercises/review.json", tag) for tag in ("en", TAG))
    assert all(
        a["html"] != b["html"]
        for a, b in zip(english["questions"], other["questions"], strict=True)
    )
    for quiz in (english, other):
        quiz["choices"] = [[c["key"] for c in each["choices"]] for each in quiz["questions"]]
    for key in ("version", "questionKeys", "choices"):
        assert english[key] == other[key]


@pytest.mark.parametrize(
    ("id", "old", "new"),
    [
        ("neuron", "A single input", "Just one input"),
        ("deep-forward", "Fractions in {name} alone", "Only {name} has fractions"),
        ("init", "Draw each one at random.", "Draw each by itself."),
        ("init", "The weights are", "Your weights are"),
    ],
)
def test_rewording_cases_and_mistakes_keeps_the_version(id, old, new):
    exercise = COURSE[id]
    assert old in exercise.cases
    assert identity(replace(exercise, cases=exercise.cases.replace(old, new))) == identity(exercise)


def test_a_name_that_is_also_an_input_still_counts_for_the_version(tmp_path):
    def version(text):
        cases = (
            f"from forward_lab.tutor import Case\nTESTS = [Case(t, {{'t': t}}) for t in [{text!r}]]"
        )
        files = LOSS | {"cases.py": cases, "solution.py": "def size(t):\n    return len(t)\n"}
        return identity(write_exercise(tmp_path, files))["version"]

    assert version("The cat sat") != version("The dog sat down")


def test_renaming_parts_keeps_the_version_and_moving_a_case_between_them_does_not(tmp_path):
    def version(first, second, counts_for):
        parts = "".join(f"[[parts]]\nname = '{name}'\npoints = 1\n" for name in (first, second))
        cases = "from forward_lab.tutor import Case\nTESTS = [{}]".format(
            ", ".join(f"Case('T{n}', {{'t': [{n}]}}, part={p!r})" for n, p in enumerate(counts_for))
        )
        files = {"cases.py": cases, "solution.py": "def size(t):\n    return len(t)\n"}
        config = {"exercise.toml": f"title = 'Size'\n{parts}"}
        return identity(write_exercise(tmp_path, LOSS | files | config))["version"]

    assert version("A", "B", "AB") == version("X", "Y", "XY") != version("A", "B", "BA")


def test_the_prose_of_test_cells_is_no_part_of_the_version():
    def version(name="One", note="Small", why="No", value=1, shown=2, points=3):
        tests = (
            f"# %% {name}\n# {note}\nassert f() == {value}, '{why}'\n{points}\n"
            f'# %% Two\n"""{note}\n>>> f() + 1\n{shown}\n"""\n'
        )
        neuron = COURSE["neuron"]
        cells = replace(neuron, tests=tests, config=neuron.config | {"kind": "cells"})
        return identity(cells)["version"]

    assert version() == version(name="First", note="Tiny", why="Not so")
    assert len({version(), version(value=2), version(shown=3), version(points=1)}) == 4


def test_rewording_a_quiz_keeps_the_version_and_another_right_choice_does_not(tmp_path):
    def version(text, first, second):
        choices = f"choices = [{{ text = {first} }}, {{ text = {second} }}]"
        config = f"title = 'Quiz'\n[[questions]]\ntext = '{text}'\n{choices}"
        quiz = write_exercise(tmp_path, {"exercise.toml": config, "lesson.md": "Answer."})
        return identity(quiz)["version"]

    first = version("Which?", "'Rows', right = true", "'Columns'")
    assert first == version("Which one is it?", "'The rows', right = true", "'The columns'")
    assert first != version("Which?", "'Rows'", "'Columns', right = true")


@quick
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1).filter(str.strip))
def test_no_translation_of_a_comment_changes_the_code(text):
    code = "def f(x):\n    # Add one to it.\n    # Then return it.\n    return x + 1  # the sum of both\n"
    names = {}
    exec(with_comments(code, lambda _: text), names)
    assert names["f"](1) == 2


def test_plurals_lists_and_thousands_follow_the_language(tmp_path):
    write_files(tmp_path / "loss", LOSS)
    translate_course(tmp_path, "pl", lambda text: text)
    polish = language_of(Translation("pl", tmp_path, "en"))
    forms = {key_of("{count:,} file"): ["{count:,} plik", "{count:,} pliki", "{count:,} plików"]}
    with speaking(polish, forms):
        said = [say_count(n, "{count:,} file", "{count:,} files") for n in (1, 22, 112, 1001)]
        assert said == ["1 plik", "22 pliki", "112 plików", "1\u202f001 plików"]
        assert all_of(["a", "b", "c"]) == "a, b i c"
    with speaking(Language("he", "rtl")):
        assert (
            say("{a} of {b:.1f}", a="(2, 3)", b=-0.25) == "\u2068(2, 3)\u2069 of \u2068-0.2\u2069"
        )


@pytest.mark.parametrize(
    "marked",
    [
        "אב «1×0.5 + 2×(−1) = −1.5». גד «(2, 3)», «[[1, 2], [3, 4]]» או «−4»: «3 → 2».",
        "אב «{rows} × {columns}», «{percent}%» ו-{count:,} ({name}) גד «10 000» או 2.5",
        "אב `x - (1, 2)` (גד «-1») ב-3 ReLU",
    ],
)
def test_arithmetic_is_kept_apart_from_right_to_left_words(marked):
    assert with_arithmetic(re.sub("[«»]", "", marked), "«{}»".format) == marked


@pytest.fixture(scope="module")
def third(tmp_path_factory):
    """The made-up language, and what Python is given of it."""
    translation = Translation(TAG, made_up_course(tmp_path_factory.mktemp("made-up")), "en")
    return translation, given_to_python(
        described(TAG, language_of(translation))[1], translation.home
    )


def test_advice_that_is_kept_with_a_network_follows_a_change_of_language(third):
    asked = {"op": "figure", "figure": "descent", "program": COURSE["descent"].program()}
    run = None
    while not (run and run["over"]):
        run = ask(**asked, state={"rate": 100, "advance": "slice", "run": run})["run"]
    state = {"rate": 0.3, "run": run}  # the rate has been lowered since
    assert "trouble" not in ask(**asked, state=state)
    told = ask(**asked, state=state, catalogue=third[1])["trouble"]
    assert made_up("diverged") in told
    assert re.findall(r"\d+", told) == re.findall(r"\d+", run["trouble"])


NAMES = r"`[^`]*`|ReLU|[Ss]oftmax|tanh|GELU|NaN|\w*\d\w*|\w+Error: .*"


@pytest.mark.parametrize("id", sorted(SUBMISSIONS.keys() & COURSE.keys()))
def test_the_tutor_finds_the_same_in_a_third_language_and_no_english_escapes(third, id):
    translation, catalogue = third
    program = COURSE[id].program()
    translated = worded(replace(COURSE[id], translation=translation), program)[0]["program"]
    repeatable = [
        each for each in SUBMISSIONS[id] if "set(" not in each["code"]
    ]  # a set has no order
    for answer in repeatable[:2]:
        english = ask(op="run", program=program, code=answer["code"])
        other = ask(op="run", program=translated, code=answer["code"], catalogue=catalogue)
        assert other["score"] == english["score"]
        found, wanted = (each["diagnosis"] or {} for each in (other, english))
        same = (
            ["id"] if wanted.get("id") == "time-limit" else ["id", "kind", "line"]
        )  # by the clock
        assert [*map(found.get, same)] == [*map(wanted.get, same)]
        if "kind" in same and wanted:
            assert retold(found["source"]) == wanted["title"]
        said = [found.get("message", ""), *other["notes"], *(t["name"] for t in other["tests"])]
        assert [each for each in said if re.search("[A-Za-z]{3}", re.sub(NAMES, "", each))] == []
