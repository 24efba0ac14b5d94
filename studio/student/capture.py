"""Copies a session's log, redacted, into a draft's evidence folder."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Literal

from studio.base.errors import StudioError
from studio.base.redaction import count_marks, redact, redact_name
from studio.base.storage import write_atomically
from studio.base.text import decode, is_text
from studio.model.rubric import Task
from studio.model.session import Command, FileEdit, Session
from studio.student.draft import EVIDENCE, Draft
from studio.submission.opening import NotALog, open_capture
from studio.submission.unknown_logs import UNKNOWN_FORM, looks_like_a_log, of_unknown_form
from studio.trace.readers import read_captures

_UNKNOWN_FORM_REMEDY = (
    "A person will have to read this file. To have it checked now, label each part with `User:`, `Assistant:`, "
    "`Tool call:` or `Tool result:`."
)
_HOME_OF = re.compile(r"(?:/home/|/Users/|[A-Za-z]:[/\\]Users[/\\])[^/\\]+")
# Accounts that name no one.
_ORDINARY = {"home", "root", "user", "student", "admin", "ubuntu", "runner", "vscode", "node", "test", "guest", "main"}


@dataclass(frozen=True, slots=True)
class Copy:
    files: list[Path]
    """The log, then its subagents' files."""
    session: Session
    """As it reads from the copy."""
    redactions: Counter[str]
    change: Literal["new", "same", "longer"]


def open_log_to_copy(path: Path, task: Task) -> Session:
    """A log in a form that no reader knows is still evidence for a person, so it too is redacted and copied."""
    try:
        return open_capture(path)
    except NotALog:
        data = path.read_bytes()
        text = decode(data) if is_text(data) and path.suffix != ".py" else ""
        if not task.prompt_is_in(text) and not looks_like_a_log(text):
            raise
    return replace(of_unknown_form(path.name, text), remedy=_UNKNOWN_FORM_REMEDY)


def copy_capture(session: Session, draft: Draft, original: Path | None = None) -> Copy:
    """Never writes over anything but an earlier, shorter copy of this same session."""
    files = [session.file, *(name for name in session.lines if name != session.file)]
    plain = ["".join(f"{line}\n" for line in session.lines[name]) for name in files]
    texts = redacted(plain, session.cwd, draft.rubric.task)
    paths = _place(draft.path / EVIDENCE, _names(session, files, texts), texts, original)
    earlier = [_text_at(path) for path in paths]
    changed = [(path, text) for path, old, text in zip(paths, earlier, texts, strict=True) if not _same(old, text)]
    copied = session if session.format == UNKNOWN_FORM else _read_back(paths, texts)
    if copied is None:
        raise StudioError("the log cannot be read once redacted, so nothing was copied. Copy it by hand.")
    for path, text in reversed(changed):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text)
    marks = sum(map(count_marks, texts), Counter[str]()) - sum(map(count_marks, plain), Counter[str]())
    return Copy(paths, copied, marks, "same" if not changed else "new" if earlier[0] is None else "longer")


def other_logs(draft: Draft, copies: list[Copy]) -> list[Path]:
    """Earlier copies that were left as they are."""
    return sorted(set((draft.path / EVIDENCE).glob("session*.*")) - {copy.files[0] for copy in copies})


def _place(evidence: Path, names: list[str], texts: list[str], original: Path | None) -> list[Path]:
    """Where an earlier copy of this session is, or else under the first name that nothing has."""
    used = {path.name.partition(".")[0] for path in evidence.glob("session*")}
    for stem in sorted(used):
        paths = [evidence / f"{stem}{name}" for name in names]
        if paths[0].is_file() and all(_may_take(*each, original) for each in zip(paths, texts, strict=True)):
            return paths
    stems = ("session" if number == 1 else f"session-{number}" for number in count(1))
    free = next(stem for stem in stems if stem not in used)
    return [evidence / f"{free}{name}" for name in names]


def _text_at(path: Path) -> str | None:
    return decode(path.read_bytes()) if path.is_file() else None


def _names(session: Session, files: list[str], texts: list[str]) -> list[str]:
    """What follows the copy's own name in each path. A subagent's file keeps a name by which its parent knows it."""
    spawned = {name for call in session.calls() for name in call.spawned}
    names = [_suffix(files[0], texts[0])]
    for index, (file, text) in enumerate(zip(files[1:], texts[1:], strict=True), 1):
        own = PurePosixPath(file).name
        names.append(f"/subagents/{own if own in spawned else f'{index}{_suffix(file, text)}'}")
    return names


def _suffix(name: str, text: str) -> str:
    known = [suffix for suffix in PurePosixPath(name.lower()).suffixes if suffix in (".jsonl", ".json", ".md", ".txt")]
    return known[-1] if known else ".jsonl" if text.startswith("{") else ".txt"


def _same(old: str | None, new: str) -> bool:
    return old is not None and old.rstrip("\n") == new.rstrip("\n")


def _may_take(path: Path, new: str, original: Path | None) -> bool:
    if (old := _text_at(path)) is None:
        return not path.exists() and not path.is_symlink()
    return _same(old, new) or (bool(old) and new.startswith(old) and not (original and path.samefile(original)))


def redacted(texts: list[str], cwd: str | None, task: Task) -> list[str]:
    """A user name also goes outside paths, unless the log or the task needs that word."""
    homes = {str(Path.home()), *_HOME_OF.findall(cwd or "")[:1]}
    texts = [redact(text, homes) for text in texts]
    needed = " ".join([task.prompt, task.directory, *task.template, *map(decode, task.template.values())]).lower()
    paths = [Path(str(index)) for index in range(len(texts))]
    for name in sorted(re.split(r"[/\\]", home)[-1] for home in homes):
        if name.lower() in _ORDINARY or (not name.isalpha() and name.lower() in needed):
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
