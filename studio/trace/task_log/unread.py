"""Files that may be the capture although no reader takes them. They call for a person, not for a zero."""

import re
from collections.abc import Iterator

from studio.base.text import decode, first_line, is_plain_text, split_lines
from studio.facts import Facts
from studio.model.rubric import Task
from studio.model.session import Note, Session, Span, Unseen
from studio.trace.task_log.telling import holds_prompt, mentions_task
from studio.writeup import writeup_files

UNKNOWN_FORM = "unknown"
_REMEDY = "Hand in your agent's own log; `studio capture` finds it. `studio show FILE` lists the forms that are read."
_PICTURE = re.compile(r"(?i)\.(?:png|jpe?g|gif|webp|heic|mov|mp4|webm)$")
_RECORD_NAME = re.compile(r"(?i)session|transcript|capture|evidence|conversation|chat|rollout|(?<![a-z])logs?\b")


def _stand_in(file: str, why: str, text: str = "") -> Session:
    lines = split_lines(text)
    first, _ = first_line(lines)
    gap = Note(span=Span(file, first, first), kind="gap", text=why, unseen=Unseen(why))
    return Session(file, UNKNOWN_FORM, {file: lines}, [gap], calls_countable=False, remedy=_REMEDY)


def _tells_of_a_run(text: str, task: Task) -> bool:
    return task.passing_output in text or (task.baseline_output[0] in text and mentions_task(text, task))


def unread_records(facts: Facts, only_sure: bool) -> Iterator[Session]:
    """`only_sure` leaves out files that merely might be transcripts, such as notes and screenshots."""
    task, captures = facts.rubric.task, facts.captures
    unreadable = [*captures.refused, *facts.submission.unread]
    yield from (_stand_in(each.name, f"{each.name}, which could not be read ({each.reason})") for each in unreadable)

    written = {document.file: "\n".join(document.lines) for document in facts.get(writeup_files)}
    for file, text in written.items() if not only_sure else ():
        if holds_prompt(text, task) and "Traceback (most recent call last)" in text:
            yield _stand_in(file, f"what looks like a transcript pasted into {file}", text)

    accounted = {*captures.files, *written, *(each.name for each in unreadable), *(f.path for f in facts.code.values())}
    templates = {decode(data).strip() for data in task.template.values()}
    for file, data in facts.submission.files.items():
        if file in accounted or file.endswith(".py") or not data.strip():
            continue
        named_so = not only_sure and bool(_RECORD_NAME.search(file))
        if not is_plain_text(data):
            if named_so or (not only_sure and _PICTURE.search(file)):
                yield _stand_in(file, f"{file}, which is not plain text")
        elif (text := decode(data)).strip() not in templates and (
            named_so or (_tells_of_a_run(text, task) and (not only_sure or holds_prompt(text, task)))
        ):
            yield _stand_in(file, f"{file}, which is in a form that is not known", text)
