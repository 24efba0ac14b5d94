"""Checks that suit any assignment: no keys handed in, and a person's judgement."""

from typing import Annotated, Literal

from studio.base.text import clip, first_line, is_plain_text, plural
from studio.checks.spec import check
from studio.facts import Facts
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.submission.leaks import Leak, leaks_in
from studio.trace.task_log import all_task_logs
from studio.writeup import has_unreadable_writeup, writeup_document, writeup_files
from studio.writeup.finding import handed_in

_MOST_CITED = 10
_SUBJECTS = {"writeup": "write-up", "code": "code", "capture": "capture", "everything": "work"}


def all_leaks(facts: Facts) -> list[Leak]:
    """Those in plain files, and those that show only once a log or a document is unpacked."""
    files = facts.submission.files
    unpacked = {file: lines for session in facts.sessions for file, lines in session.lines.items()}
    unpacked |= {document.file: document.lines for document in facts.get(writeup_files) if document.form != "text"}
    packed = (file for file in unpacked if file not in files or not is_plain_text(files[file]))
    return [*facts.leaks, *(leak for file in packed for leak in leaks_in(file, "\n".join(unpacked[file])))]


@check("no-keys", reads=("everything",))
def no_keys(facts: Facts) -> Verdict:
    """No key or token is in any file handed in."""
    if leaks := facts.get(all_leaks):
        return unmet(
            f"A key or token is in {', '.join(dict.fromkeys(leak.file for leak in leaks[:_MOST_CITED]))}.",
            *(Quote(leak.file, leak.line, f"[REDACTED: {leak.kind}]") for leak in leaks[:_MOST_CITED]),
            next_step="Revoke the key with its vendor, then take it out. `studio capture` redacts a log for you.",
        )
    if unread := facts.submission.unread:
        return review(
            "No key was found, but not every file could be searched.",
            *(Quote(each.name, None, each.reason) for each in unread[:_MOST_CITED]),
            next_step="Hand in only files that can be read: no damaged, encrypted or very large ones.",
        )
    names = list(facts.submission.files)
    if not names:
        return unmet("Nothing was handed in.", next_step="Hand in your draft; `studio pack` zips it.")
    searched = (Quote(name, None, "") for name in names[:_MOST_CITED])
    return met(f"No key or token was found in the {plural(len(names), 'file')} handed in.", *searched)


def _start_of_reading(facts: Facts, section: str | None) -> list[Quote]:
    """The named section if the write-up has it, else its first line."""
    reports = facts.get(handed_in).writeups
    if section and reports and (passages := reports[0].section(section)):
        return [passages[0].quote]
    if document := facts.get(writeup_document):
        line, text = first_line(document.lines)
        return [Quote(document.file, line, clip(text, 200))]
    return []


def _files_to_judge(facts: Facts, reads: str) -> list[str]:
    if reads == "code":
        return [file.path for file in facts.code.values()]
    if reads == "capture":
        return [task_log.session.file for task_log in facts.get(all_task_logs)]
    return list(facts.submission.files)


@check("human", reads=("writeup",))
def human(
    facts: Facts,
    *,
    reads: Annotated[Literal["writeup", "code", "capture", "everything"], "What the marker judges."] = "writeup",
    section: Annotated[str | None, "The section of the write-up that is judged."] = None,
) -> Verdict:
    """A person decides. It is `review` whenever there is something to judge."""
    if reads == "writeup":
        evidence = _start_of_reading(facts, section)
    else:
        evidence = [Quote(file, None, "") for file in _files_to_judge(facts, reads)[:_MOST_CITED]]
    if not evidence and reads == "writeup" and facts.get(has_unreadable_writeup):
        unreadable = (Quote(each.name, None, each.reason) for each in facts.get(handed_in).unreadable)
        return review("A person judges this. The write-up is in a form that could not be read here.", *unreadable)
    if not evidence:
        return unmet(f"There is no {_SUBJECTS[reads]} to judge.")
    return review(f"A person judges this from the {_SUBJECTS[reads]}.", *evidence)
