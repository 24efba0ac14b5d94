"""Copies a session's log, redacted, into a draft's evidence folder."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Literal

from studio.base.errors import StudioError
from studio.base.redaction import count_marks, redact, redact_name
from studio.base.storage import write_atomically
from studio.base.text import decode, is_text, split_lines
from studio.model.rubric import Task
from studio.model.session import Command, FileEdit, Note, Session, Span, Unseen
from studio.student.draft import EVIDENCE, Draft
from studio.submission.opening import NotACapture, open_capture
from studio.submission.transcripts import UNKNOWN_FORM
from studio.trace.readers import read_captures
from studio.trace.task_log import holds_prompt

_UNKNOWN_FORM_REMEDY = (
    "A person will have to read this file. To have it checked now, label each part with `User:`, `Assistant:`, "
    "`Tool call:` or `Tool result:`."
)
_HOME_OF = re.compile(r"(?:/home/|/Users/|[A-Za-z]:[/\\]Users[/\\])[^/\\]+")
_SHORTEST_OWN_NAME = 4
# Accounts that name no one, and words that a log is built from.
_ORDINARY = {"home", "root", "user", "student", "admin", "ubuntu", "runner", "vscode", "node", "test", "guest", "main"}


@dataclass(frozen=True, slots=True)
class Copy:
    files: list[Path]
    """The log, then its subagents' files."""
    session: Session
    """As it reads from the copy."""
    redactions: Counter[str]
    change: Literal["new", "same", "longer"]
    kept: list[Path]
    """Different, earlier captures that were left as they are."""


def open_record(path: Path, task: Task) -> Session:
    """A transcript in a form that no reader knows is still evidence for a person, so it too is redacted and copied."""
    try:
        return open_capture(path)
    except NotACapture:
        data = path.read_bytes()
        if path.suffix == ".py" or not is_text(data) or not holds_prompt(text := decode(data), task):
            raise
    why = "a transcript in a form that is not known"
    gap = Note(kind="gap", text=why, span=Span(path.name, 1, 1), unseen=Unseen(why))
    return Session(path.name, UNKNOWN_FORM, {path.name: split_lines(text)}, [gap], remedy=_UNKNOWN_FORM_REMEDY)


def copy_capture(session: Session, draft: Draft, original: Path | None = None) -> Copy:
    """Never writes over anything but an earlier, shorter copy of this same session."""
    files = [session.file, *(name for name in session.lines if name != session.file)]
    plain = ["".join(f"{line}\n" for line in session.lines[name]) for name in files]
    texts = _redacted(plain, session, draft.rubric.task)
    for number in count(1):
        paths = _destinations(draft.path / EVIDENCE, number, files, texts)
        earlier = [decode(path.read_bytes()) if path.is_file() else None for path in paths]
        if all(_may_take(*each, original) for each in zip(paths, earlier, texts, strict=True)):
            break
    changed = [(path, text) for path, old, text in zip(paths, earlier, texts, strict=True) if not _same(old, text)]
    copied = session if session.format == UNKNOWN_FORM else _read_back(paths, texts)
    if copied is None:
        raise StudioError("the log cannot be read once redacted, so nothing was copied. Copy it by hand.")
    for path, text in reversed(changed):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text)
    kept = sorted(set(paths[0].parent.glob("session*.*")) - {paths[0]})
    marks = sum(map(count_marks, texts), Counter[str]()) - sum(map(count_marks, plain), Counter[str]())
    return Copy(paths, copied, marks, "same" if not changed else "new" if earlier[0] is None else "longer", kept)


def _destinations(evidence: Path, number: int, files: list[str], texts: list[str]) -> list[Path]:
    stem = "session" if number == 1 else f"session-{number}"
    suffixes = [_suffix(name, text) for name, text in zip(files, texts, strict=True)]
    subagents = [evidence / stem / "subagents" / f"{index}{suffix}" for index, suffix in enumerate(suffixes[1:], 1)]
    return [evidence / f"{stem}{suffixes[0]}", *subagents]


def _suffix(name: str, text: str) -> str:
    known = [suffix for suffix in PurePosixPath(name.lower()).suffixes if suffix in (".jsonl", ".json", ".md", ".txt")]
    return known[-1] if known else ".jsonl" if text.startswith("{") else ".txt"


def _same(old: str | None, new: str) -> bool:
    return old is not None and old.rstrip("\n") == new.rstrip("\n")


def _may_take(path: Path, old: str | None, new: str, original: Path | None) -> bool:
    if old is None:
        return not path.exists() and not path.is_symlink()
    return _same(old, new) or (new.startswith(old) and not (original and path.samefile(original)))


def _redacted(texts: list[str], session: Session, task: Task) -> list[str]:
    """A user name also goes where it stands alone, unless it is a word that the record or the task needs."""
    homes = {str(Path.home()), *_HOME_OF.findall(session.cwd or "")[:1]}
    texts = [redact(text, homes) for text in texts]
    needed = " ".join([task.prompt, task.directory, *task.template, *map(decode, task.starter().values())]).lower()
    paths = [Path(str(index)) for index in range(len(texts))]
    for name in sorted(re.split(r"[/\\]", home)[-1] for home in homes):
        if len(name) < _SHORTEST_OWN_NAME or name.lower() in _ORDINARY or name.lower() in needed:
            continue
        thorough = [redact_name(text, name) for text in texts]
        if thorough != texts and _outline(_read_back(paths, thorough)) == _outline(_read_back(paths, texts)):
            texts = thorough
    return texts


def _read_back(paths: list[Path], texts: list[str]) -> Session | None:
    files = {path.as_posix(): text.encode(errors="replace") for path, text in zip(paths, texts, strict=True)}
    return next(iter(read_captures(files).sessions), None)


def _outline(session: Session | None) -> list[object]:
    """What verdicts are made from. Output and messages may lose a name; commands and edits may not."""
    if session is None:
        return []
    outline: list[object] = [session.format, session.request_count]
    outline += [(type(event), event.span, getattr(event, "role", None)) for event in session.events]
    for action in (action for call in session.calls() for action in call.actions):
        if isinstance(action, Command):
            outline.append((action.text.split()[:1], action.outcome, action.exit_code))
        else:
            outline.append((type(action), isinstance(action, FileEdit) and (action.applied, action.replacements)))
    return outline
