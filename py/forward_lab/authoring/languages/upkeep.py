"""For translators: `forward-lab translate`, and what `check` says about their files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from babel import Locale

from forward_lab.authoring.exercise import Exercise
from forward_lab.authoring.files import BUILT_IN
from forward_lab.authoring.languages.merging import Merge
from forward_lab.authoring.languages.po_files import forms_of, locale_of, standard, wider
from forward_lab.authoring.languages.product import language_of
from forward_lab.authoring.languages.translation import Translation
from forward_lab.authoring.publish import worded
from forward_lab.authoring.publish_course import course_title, describe_course
from forward_lab.authoring.wording import Source, singular

MAX_NAMED, MAX_QUOTED = 5, 60
STALE, ABSENT = "stale, as the source has changed", "not translated"
ADVICE = {STALE: "Mend each, and remove its `#, fuzzy`.", ABSENT: "Fill in each msgstr."}


def ask_for_everything(exercises: Sequence[Exercise], translation: Translation) -> None:
    """Words the course as its teacher sees it, which is how its texts are listed."""
    exercises = [replace(each, for_teacher=True, translation=translation) for each in exercises]
    course_title(exercises)
    describe_course(exercises[0].outline, [each.id for each in exercises], translation)
    language_of(translation)
    for exercise in exercises:
        worded(exercise, exercise.program(private=True))


def _command(translation: Translation) -> str:
    folder = str(translation.home.absolute())
    quoted = f'"{folder}"' if " " in folder else folder
    return f"`forward-lab translate {translation.tag} {quoted}`"


def write_files(exercises: Sequence[Exercise], translation: Translation) -> Iterator[str]:
    ask_for_everything(exercises, translation)
    like = next(iter(translation.of(BUILT_IN).catalogues.values()), None)
    is_whole = len(exercises) >= len(exercises[0].outline.entries)
    merges = []
    for path, wanted in translation.asked.items():
        # `es-MX` draws on es.po, and asks it for only a part of what it holds.
        if not translation.owns(path) or standard(path.stem) != translation.tag:
            continue
        if is_whole or path.parent != translation.home:
            merges.append(Merge(path, wanted))
        elif translation.missing[path]:  # it may serve exercises that have not been asked
            yield f"{path} serves the whole course. To write it, run {_command(translation)}."
    moved = {text: entry for merge in merges for text, entry in merge.unused.items()}
    for merge in merges:
        entries, faulty = merge.write(like, moved), translation.faults[merge.path]
        left = sum(
            each.fuzzy or each.id in faulty or not all(map(str.strip, forms_of(each)))
            for each in entries
        )
        yield f"{merge.path}: {left} of its {len(entries)} texts to translate."
    yield from doubts(translation)


def doubts(translation: Translation) -> Iterator[str]:
    """A slip such as `jp`, or a backup called old.po, would be offered to learners."""
    if not locale_of(tag := translation.tag) and wider(tag)[-1] not in Locale("en").languages:
        yield (
            f"No language is known by the tag {tag}, and the site will offer it under that name. "
            f"If that is a slip, rename or remove each {tag}.po."
        )


def faults(translation: Translation) -> Iterator[str]:
    for path, found in translation.faults.items():
        for source, fault in found.items():
            yield f"{path}: the translation of {_quoted(source)} {fault}. It is not used."


def _quoted(source: Source) -> str:
    """As in the file, where it will be searched for."""
    text = " ".join(singular(source).split())
    return f"“{text[:MAX_QUOTED]}{'…' * (len(text) > MAX_QUOTED)}”"


def _some(sources: Sequence[Source]) -> str:
    return ", ".join(map(_quoted, sources[:MAX_NAMED])) + ", …" * (len(sources) > MAX_NAMED)


def gaps(translation: Translation) -> Iterator[str]:
    """A text is stale if it is marked so, or if `translate` would mark it."""
    for path, missing in translation.missing.items():
        merge, kinds = Merge(path, translation.asked[path]), defaultdict(list)
        for source in filter(missing.__contains__, merge.wanted):
            old = merge.earlier(source)
            kinds[STALE if old and (old.fuzzy or old.id != source) else ABSENT].append(source)
        for kind, sources in kinds.items():
            is_listed = all(singular(each) in merge.listed for each in sources)
            advice = ADVICE[kind] if is_listed else f"Run {_command(translation)}, and fill it in."
            yield f"{path}: {kind} ({len(sources)}): {_some(sources)}. {advice}"
