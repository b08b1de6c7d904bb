"""The `forward-lab` command."""

import argparse
import io
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from forward_lab.authoring.cautions import class_warnings
from forward_lab.authoring.check import check_exercise, gaps_in_cases
from forward_lab.authoring.exercise import Exercise, entries_in, load_course, load_entry
from forward_lab.authoring.files import BUILT_IN, ExerciseError, contents, read_optional
from forward_lab.authoring.languages import upkeep
from forward_lab.authoring.languages.offered import translations_of
from forward_lab.authoring.languages.po_files import is_tag, standard
from forward_lab.authoring.languages.translation import Translation
from forward_lab.authoring.lesson import render_lesson
from forward_lab.authoring.notebooks.course import import_notebooks
from forward_lab.authoring.outline import is_built_in
from forward_lab.authoring.output import OutputError, write_site
from forward_lab.authoring.publish import exercise_files
from forward_lab.authoring.publish_course import check_site, describe_course
from forward_lab.authoring.scorm import write_scorm
from forward_lab.authoring.server import serve
from forward_lab.authoring.site import site_files
from forward_lab.authoring.teacher import open_class

TEMPLATE = Path(__file__).parent / "authoring" / "template"


def _shortened(text: object) -> str:
    return str(text).replace(f"{Path.cwd()}{os.sep}", "") if Path.cwd().name else str(text)


def _report(error: Exception) -> None:
    known = isinstance(error, ExerciseError | OutputError | OSError)
    print(_shortened(error if known else repr(error)), file=sys.stderr, flush=True)


def _new(options: argparse.Namespace) -> int:
    folder: Path = options.folder
    if folder.exists() and (folder.is_file() or contents(folder)):
        raise OutputError(f"{folder} already exists. Choose another name.")
    template = TEMPLATE if options.course else TEMPLATE / "dense"
    shutil.copytree(
        template, folder, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True
    )
    print(f"Wrote {folder}. Try it with: forward-lab serve {folder}")
    for course in (parent / "course.toml" for parent in folder.resolve().parents):
        if course.is_file() and not options.course:
            name = folder.resolve().relative_to(course.parent).as_posix()
            print(_shortened(f'Add "{name}" to a unit in {course}.'))
            break
    return 0


def _gaps(exercise: Exercise) -> list[str]:
    terminal = sys.stderr  # while variants run, the usual stream is silenced

    def show(text: str) -> None:
        if terminal.isatty():
            print(f"\r{text:<60}\r", end="", file=terminal, flush=True)

    gaps = gaps_in_cases(exercise, lambda n, all: show(f"Trying wrong variant {n + 1} of {all}."))
    show("")
    return gaps


def _say_about(translation: Translation) -> int:
    """How many of its texts are wrong. One that is missing or stale only falls back."""
    faults = list(upkeep.faults(translation))
    for fault in faults:
        _report(ExerciseError(fault))
    for gap in (*upkeep.gaps(translation), *upkeep.doubts(translation)):
        print(_shortened(gap))
    return len(faults)


def _translate(options: argparse.Namespace) -> int:
    if not is_tag(tag := standard(options.language)):
        raise OutputError(f"{options.language!r} is not a language's tag, such as es or pt-BR.")
    exercises = load_course(options.folder)
    own = exercises[0].words.translation
    said = list(upkeep.write_files(exercises, Translation(tag, own.home, own.written_in)))
    print(_shortened("\n".join(said) or f"There is nothing here to translate into {tag}."))
    return 0


def _check(options: argparse.Namespace) -> int:
    entries, outline = entries_in(options.folder)
    describe_course(outline, [entry.id for entry in entries])
    read_optional(outline.folder if outline.entries else options.folder, "NOTICE.txt")
    faults, published = 0, []
    for entry in entries:
        try:
            exercise = load_entry(entry, outline)
            tests = check_exercise(exercise)
            published.append((exercise, exercise_files(exercise, translations_of([exercise]))))
            hints = len(render_lesson(exercise)["hints"])
            proved = f"the solution passes all {tests} tests, and the starter fails"
            if exercise.config.get("by_hand") or not tests:
                proved = "it is marked by hand"
            print(f"{exercise.id}: {proved}. The lesson has {hints} hint{'s' * (hints != 1)}.")
            for warning in class_warnings(exercise) + _gaps(exercise):
                print(_shortened(warning))
        except ExerciseError as error:
            faults += 1
            _report(error)
    if published:
        check_site(published)
        for translation in translations_of(exercises := [exercise for exercise, _ in published]):
            upkeep.ask_for_everything(exercises, translation)
            faults += _say_about(translation)
    return int(faults > 0)


def _build(options: argparse.Namespace) -> int:
    if not options.out and not options.scorm:
        raise OutputError("Say what to build: --out SITE, --scorm FILE.zip, or both.")
    exercises = load_course(options.folder)
    if options.out:
        for each in (each for each in exercises if each.is_withheld or each.private):
            if each.folder.resolve().is_relative_to(options.out.resolve()):
                raise OutputError(
                    f"{each.folder} is inside {options.out}, and what it withholds would be "
                    "published with the site. Build into a folder of its own."
                )
        write_site(site_files(exercises), options.out)
        print(f"Wrote the site to {options.out}")
    if options.scorm:
        write_scorm(exercises, options.scorm)
        print(f"Wrote the SCORM 1.2 package {options.scorm}")
    for translation in () if is_built_in(options.folder) else translations_of(exercises):
        upkeep.ask_for_everything(exercises, translation)
        for warning in (*upkeep.faults(translation), *upkeep.doubts(translation)):
            _report(ExerciseError(warning))
    return 0


def _import(options: argparse.Namespace) -> int:
    import_notebooks(options.notebooks, options.out, lambda line: print(line, flush=True))
    print(f"Wrote {options.out}. Try it with: forward-lab serve {options.out}")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "forward-lab", description="Write, check and publish exercises."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    new = commands.add_parser("new", help="write an exercise or a course that already works")
    new.add_argument("folder", type=Path, metavar="DIR")
    new.add_argument("--course", action="store_true", help="start a whole course")
    new.set_defaults(run=_new)
    bring = commands.add_parser(
        "import", help="turn nbgrader or Otter source notebooks into a course. It runs their code"
    )
    bring.add_argument("notebooks", type=Path, nargs="+", metavar="NOTEBOOK")
    bring.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")
    bring.set_defaults(run=_import)
    check = commands.add_parser(
        "check",
        help="prove that each solution passes and each starter fails, and find gaps in cases",
    )
    check.set_defaults(run=_check)
    translate = commands.add_parser("translate", help="write or update a language's .po files")
    translate.add_argument("language", metavar="TAG", help="such as es or pt-BR")
    translate.set_defaults(run=_translate)
    build = commands.add_parser("build", help="write a static site or a SCORM package")
    build.add_argument("--out", type=Path, metavar="SITE", help="the folder for the site")
    build.add_argument("--scorm", type=Path, metavar="FILE.zip", help="the SCORM 1.2 package")
    build.set_defaults(run=_build)
    preview = commands.add_parser("serve", help="serve the site on this computer")
    preview.add_argument("--port", type=int, default=8000)
    preview.set_defaults(run=lambda options: serve(options.folder, options.port, _report))
    grade = commands.add_parser("grade", help="grade a class, with the private tests too")
    grade.add_argument("--port", type=int, default=8001)
    grade.set_defaults(run=lambda options: open_class(options.folder, options.port, _report))
    for command in (check, translate, build, preview, grade):
        about = "an exercise, or a folder of them (default: the built-in course)"
        command.add_argument(
            "folder", type=Path, nargs="?", default=BUILT_IN, metavar="DIR", help=about
        )
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a console may not have every character
            stream.reconfigure(errors="backslashreplace")
    options = _parser().parse_args(arguments)
    try:
        return int(options.run(options))
    except (ExerciseError, OutputError, OSError) as error:
        _report(error)
        return 1
    except KeyboardInterrupt:
        return 130
