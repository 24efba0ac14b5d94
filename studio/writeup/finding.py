"""Which of the files handed in are the write-up and the prediction."""

import posixpath
import re
from dataclasses import dataclass, field
from functools import reduce
from operator import add

from studio.base import limits
from studio.base.errors import StudioError
from studio.base.text import decode, one_line
from studio.facts import Facts
from studio.model.rubric import Task
from studio.model.submission import Skipped
from studio.writeup.allowance import Allowance
from studio.writeup.cues import Cues, compiled
from studio.writeup.passages import file_words
from studio.writeup.report import Report, read_report
from studio.writeup.seal import is_seal

_NOT_PROSE = re.compile(
    r"\.(?:py[ciw]?|jsonl?|ndjson|ya?ml|toml|ini|cfg|lock|sh|bat|ps1|js|css|xml|zstd?|gz|zip|db|sqlite|so|exe|dll)$"
)
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|heic|webp|tiff?|bmp)$")
_OFFICE = re.compile(r"\.(?:docx?|pdf|odt|fodt|rtf|pages|tex|ipynb|gdoc|xlsx?|ods|numbers|pptx?|one|md|txt)(?:$|/)")
WHOLE_HANDOUT = 14  # Sentences of the assignment; a student who quotes each question repeats about ten.
_NOTE_SENTENCES = 20
_TELLING_CUES = (
    "visibility.system",
    "verification.own",
    "revision.challenge",
    "ai_use.disclosure",
    "columns.inference",
)


@dataclass
class HandedIn:
    writeups: list[Report] = field(default_factory=list)
    """More than one when the choice between files is a person's."""
    predictions: list[Report] = field(default_factory=list)
    """Files that hold only a prediction; likewise."""
    unreadable: list[Skipped] = field(default_factory=list)
    notes: list[Report] = field(default_factory=list)
    """Other short files in the student's own words, which may hold a part that the write-up lacks."""


def template_lines(task: Task) -> frozenset[str]:
    prose = (data for name, data in task.template.items() if not _NOT_PROSE.search(name))
    return frozenset(line.strip() for data in prose for line in decode(data).split("\n"))


def _is_backup(path: str, cues: Cues) -> bool:
    folders = path.lower().split("/")[:-1]
    name = " ".join(re.split(r"[\W_]+", posixpath.basename(path).lower()))
    in_backup_folder = any(cues["files.backup"].fullmatch(folder) and folder != "draft" for folder in folders)
    return path.endswith("~") or in_backup_folder or cues["files.backup"].search(name) is not None


def writeup_templates(task: Task) -> list[str]:
    """The template's prose files, other than the prediction's form, from the top folder down."""
    names = (name for name in task.template if not _NOT_PROSE.search(name) and name != task.prediction_file)
    return sorted(names, key=lambda name: name.count("/"))


def _named_as_writeup(path: str, task: Task, cues: Cues) -> bool:
    words = file_words(path)
    ours = {file_words(name) for name in writeup_templates(task)}
    return not ours.isdisjoint(words.split()) or cues["files.writeup"].search(words) is not None


def _candidates(facts: Facts, cues: Cues) -> list[str]:
    """The likeliest first."""
    task = facts.rubric.task
    paths = [
        path
        for path, data in facts.submission.files.items()
        if not _NOT_PROSE.search(path.lower())
        and not posixpath.basename(path).startswith((".", "~$"))
        and path not in facts.captures.files
        and data != task.template.get(posixpath.basename(path))
        and not is_seal(data)
    ]
    paths.sort(key=lambda path: (not _named_as_writeup(path, task, cues), path.count("/"), path))
    return paths


def _holds_prompt(report: Report, task: Task) -> bool:
    """As a transcript does."""
    return one_line(task.prompt)[:80] in one_line(" ".join(report.documents[0].lines))


def _is_about_the_task(report: Report, task: Task) -> bool:
    """Someone's own account of the work, as against a transcript, the handout or a course's README."""
    prose = " ".join(sentence.low for sentence in report.answers)
    is_own = re.search(r"\b(?:i|my)\b", prose) and re.search(r"\b(?:agent|model)\b|\blines? \d|\bcall_\d", prose)
    names_task = any(posixpath.splitext(name)[0].lower() in prose for name in (task.check, *task.candidates))
    return bool(is_own and names_task) and report.instructions < WHOLE_HANDOUT and not _holds_prompt(report, task)


def _is_writeup(report: Report, task: Task) -> bool:
    if report.entries:
        return True
    if report.instructions >= WHOLE_HANDOUT or not report.answers:
        return False
    document, parts = report.documents[0], report.topics - {"prediction", "explanation", "details"}
    prose = "\n".join(sentence.low for sentence in report.answers)
    signs = max(len(parts), sum(report.cues[cue].search(prose) is not None for cue in _TELLING_CUES))
    if _holds_prompt(report, task):
        return signs >= 4
    if _named_as_writeup(document.file, task, report.cues):
        return report.topics != {"prediction"} or signs >= 2
    return signs >= 3 or (signs == 2 and not _is_prediction(report))


def _is_prediction(report: Report) -> bool:
    if not report.answers or report.instructions:
        return report.topics == {"prediction"}
    if all("prediction" in sentence.topics for sentence in report.answers[1:] or report.answers):
        return True
    prose = [sentence.low for sentence in report.answers]
    questions = report.cues.named("prediction.questions").values()
    foretells = any(report.cues[f"prediction.{cue}"].search(low) for low in prose for cue in ("in_prose", "future"))
    touched = sum(any(map(question.search, prose)) for question in questions)
    return len(prose) <= 12 and touched >= len(questions) - foretells and not report.topics - {"prediction"}


def _without_copies(reports: list[Report], cues: Cues) -> list[Report]:
    """Drops backups, exports of a file that is also here as text, and files with the same words."""
    current = [report for report in reports if not _is_backup(report.documents[0].file, cues)] or reports
    kept: list[Report] = []
    for report in sorted(current, key=lambda report: ("text", "docx", "pdf").index(report.documents[0].form)):
        if not any(_same_work(report, other) for other in kept):
            kept.append(report)
    return kept


def _same_work(one: Report, other: Report) -> bool:
    first, second = one.documents[0], other.documents[0]
    exported = first.form != second.form or first.file.lower().endswith(".html")
    if exported and file_words(first.file) == file_words(second.file):
        return True
    return " ".join(first.lines).split() == " ".join(second.lines).split()


def _assemble(writeups: list[Report], fragments: list[Report]) -> list[Report]:
    """Files that cover different sections are one write-up; files that cover the same ones are rivals."""
    if not writeups:
        return [reduce(add, fragments)] if len(fragments) > 1 else []
    main, *others = sorted(writeups, key=lambda report: -len(report.topics))
    rivals = [other for other in others if 2 * len(other.topics & main.topics) > len(other.topics) or not other.topics]
    rivals = [rival for rival in rivals if main.answers or rival.entries]
    extras = [other for other in others if other not in rivals]
    extras += [fragment for fragment in fragments if not fragment.topics <= main.topics]
    # Jottings beside a full write-up are no rival to it.
    rivals = [rival for rival in rivals if 2 * len(rival.answers) + 6 * len(rival.entries) > len(main.answers)]
    return [reduce(add, extras, report) for report in (main, *rivals)]


def _is_fragment(report: Report) -> bool:
    """A file that is named or headed as one section, such as `decision.txt`."""
    opens_with_topic = bool(report.passages and report.passages[0].topics)
    return opens_with_topic and bool(report.topics) and not report.instructions


def handed_in(facts: Facts) -> HandedIn:
    found, task = HandedIn(), facts.rubric.task
    if not facts.rubric.cues:
        return found
    cues, given = compiled(facts.rubric.cues), template_lines(task)
    writeups, predictions, fragments, unplaced, read = [], [], [], [], set()
    paths, allowance = _candidates(facts, cues), Allowance()
    for path in paths[: limits.DOCUMENT_FILES]:
        try:
            report = read_report(allowance.read(path, facts.submission.files[path]), cues, given)
        except StudioError as error:
            if _OFFICE.search(path.lower()) or _PICTURE.search(path.lower()) or _named_as_writeup(path, task, cues):
                found.unreadable.append(Skipped(path, str(error)))
            continue
        if _is_writeup(report, task):
            writeups.append(report)
            read.add(file_words(path))
        elif _is_prediction(report):
            predictions.append(report)
        elif _is_fragment(report):
            fragments.append(report)
        elif is_foreign(report):
            found.unreadable.append(Skipped(path, "is not in the language of the rubric's cues"))
        else:
            if _is_about_the_task(report, task):
                unplaced.append(Skipped(path, "is about the task, but was not recognised as a write-up"))
            if len(report.answers) <= _NOTE_SENTENCES and not report.instructions and not _holds_prompt(report, task):
                found.notes.append(report)
    found.unreadable += [skipped for skipped in facts.submission.skipped if _OFFICE.search(skipped.name.lower())]
    found.unreadable = [skipped for skipped in found.unreadable if file_words(skipped.name) not in read]
    if len(writeups) == 1 and not writeups[0].answers:  # A table by itself, such as a spreadsheet.
        writeups, found.notes = [reduce(add, found.notes, writeups[0])], []
    found.writeups = _assemble(_without_copies(writeups, cues), _without_copies(fragments, cues))
    found.predictions = _without_copies(predictions, cues)
    found.unreadable += [] if found.writeups else unplaced
    if not found.writeups and len(paths) > limits.DOCUMENT_FILES:
        found.unreadable.append(Skipped(paths[limits.DOCUMENT_FILES], "is one of too many documents to try them all"))
    return found


def is_foreign(report: Report) -> bool:
    """So few of its words are common ones that a missing cue says nothing."""
    prose = " ".join(sentence.low for sentence in report.answers if sentence.kind != "code")[:3000]
    return len(prose) > 300 and len(report.cues["words.common"].findall(prose)) * 100 < len(prose)
