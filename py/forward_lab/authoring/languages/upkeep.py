"""For translators: `forward-lab translate`, and what `check` says about their files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.files import BUILT_IN
from forward_lab.authoring.languages.po_files import catalogue_at, translated_in, update
from forward_lab.authoring.languages.product import language_of
from forward_lab.authoring.languages.translation import Translation, singular
from forward_lab.authoring.publish import course_title, describe_course, worded
from forward_lab.authoring.wording import Source
from forward_lab.tutor.words import shorten

MAX_NAMED = 5
STALE, ABSENT = "stale, as the source has changed", "not translated"


def ask_for_everything(exercises: Sequence[Exercise], translation: Translation) -> None:
    """Words the course as its teacher sees it, which is how its texts are listed."""
    describe_course(exercises[0].outline, [each.id for each in exercises], translation)
    language_of(translation)
    exercises = [replace(each, for_teacher=True, translation=translation) for each in exercises]
    course_title(exercises)
    for exercise in exercises:
        worded(exercise, exercise.program(private=True))


def write_files(exercises: Sequence[Exercise], translation: Translation) -> Iterator[str]:
    ask_for_everything(exercises, translation)
    like = next(iter(translation.of(BUILT_IN).catalogues.values()), None)
    is_whole = len(exercises) >= len(exercises[0].outline.entries)
    for path, wanted in translation.asked.items():
        if not translation.owns(path) or (path.parent == translation.home and not is_whole):
            continue  # the course's file may serve exercises that have not been asked
        update(path, wanted, catalogue_at(path) if path.exists() else like)
        left = len(translation.missing[path]) + len(translation.faults[path])
        yield f"{path}: {left} of its {len(wanted)} texts to translate."


def faults(translation: Translation) -> Iterator[str]:
    for path, found in translation.faults.items():
        for source, fault in found.items():
            yield f"{path}: the translation of {_quoted(source)} {fault}. It is not used."


def _quoted(source: Source) -> str:
    return f"“{shorten(singular(source))}”"


def _some(sources: Sequence[Source]) -> str:
    return ", ".join(map(_quoted, sources[:MAX_NAMED])) + ", …" * (len(sources) > MAX_NAMED)


def gaps(translation: Translation) -> Iterator[str]:
    """A text is stale if it is marked so, or is like one that nothing asks for any more."""
    advice = f"Run `forward-lab translate {translation.tag}`, and fill in the file."
    for path, missing in translation.missing.items():
        written = translated_in(catalogue_at(path)) if path.exists() else set()
        former = written - set(map(singular, translation.asked[path]))
        kinds: dict[str, list[Source]] = {STALE: [], ABSENT: []}
        for source in filter(missing.__contains__, translation.asked[path]):
            is_stale = singular(source) in written or get_close_matches(singular(source), former, 1)
            kinds[STALE if is_stale else ABSENT].append(source)
        for kind, sources in kinds.items():
            if sources:
                yield f"{path}: {kind} ({len(sources)}): {_some(sources)}. {advice}"
