"""Chooses what is to be handed in, and zips it."""

import posixpath
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from studio.base import globs
from studio.base.errors import StudioError
from studio.base.storage import replacing
from studio.base.text import decode, is_plain_text
from studio.checks.no_keys import all_leaks, history_leaks
from studio.facts import Facts
from studio.grading.judging import gather_facts
from studio.model.rubric import Rubric
from studio.model.submission import Submission
from studio.run.sandbox import UNCONFINED, open_sandbox
from studio.student.capture import redacted
from studio.student.draft import EVIDENCE, MARKER, Draft
from studio.student.reading import Work
from studio.submission.file_names import GENERATED
from studio.submission.history import reads_history
from studio.submission.intake.kinds import PACK_COMMENT
from studio.submission.intake.names import under
from studio.submission.leaks import Leak
from studio.writeup import unreadable_writeups, writeup_files
from studio.writeup.seal import is_seal

_PRIVATE = ("**/.env", "**/.env.*", "**/settings.local.json", MARKER)
_MOST_KEYS_LISTED = 10


@dataclass(frozen=True)
class Selection:
    submission: Submission
    """As the zip will be read."""
    left_out: list[str]
    without_keys: list[str]
    """Logs that are packed without the keys that they hold."""
    without_names: list[str]
    """Logs that are packed without the user names and e-mail addresses that they hold."""


def _asked_for(rubric: Rubric) -> Iterator[str]:
    for criterion in rubric.criteria:
        if criterion.check == "file-present":
            file = criterion.params["file"]
            yield from [file] if isinstance(file, str) else file


def _needed(facts: Facts, folder: str) -> set[str]:
    """All that a criterion reads, the evidence folder, and any file that the write-up names."""
    task, files, roles = facts.rubric.task, facts.submission.files, facts.roles
    documents = facts.get(writeup_files) if task.check or facts.rubric.form.file else []
    written = "\n".join(line for document in documents for line in document.lines)
    own = {name: name.removeprefix(f"{folder}/") for name in files}
    asked_for = [*_asked_for(facts.rubric), f"{EVIDENCE}/**"]
    named = (name for name in files if "." in posixpath.basename(name)[1:] and posixpath.basename(name) in written)
    return {
        *roles.code_paths,
        *roles.log_files,
        *(each.file for each in (*documents, *(roles.possible_logs(likely=bool(roles.logs)) if task.check else ()))),
        *(each.name for each in unreadable_writeups(facts) if task.check),
        *(name for name, data in files.items() if own[name] in task.template or is_seal(data)),
        *(name for name in files if globs.matches(own[name], asked_for)),
        *(name for name in named if not globs.matches(name, _PRIVATE)),
        *([under(folder, MARKER)] if folder else []),  # It shows which folder of the repository is the work.
    }


def _rest_of_project(facts: Facts, top: Path) -> Iterator[str]:
    """What git would take: a project needs more than its code, and no rubric can list it."""
    from dulwich.ignore import IgnoreFilterManager

    ignored = IgnoreFilterManager(str(top), [], ignorecase=False)
    history = facts.history
    committed = {posixpath.join(history.root, name) for name in history.head_versions} if history else set()
    for name in facts.submission.files:
        unwanted = GENERATED.search(name) or globs.matches(name, _PRIVATE)
        if name in committed or not (unwanted or ignored.is_ignored(name)):
            yield name


def _outer_archive(name: str, archives: Collection[str]) -> str | None:
    return min((archive for archive in archives if f"{name}/".startswith(f"{archive}/")), key=len, default=None)


def _keeping(whole: Submission, names: Collection[str]) -> Submission:
    """An archive stays whole if any part of it is kept."""
    outer = {_outer_archive(name, whole.archives) for name in names}

    def is_kept(name: str) -> bool:
        return archive in outer if (archive := _outer_archive(name, whole.archives)) else name in names

    return Submission(
        {name: data for name, data in whole.files.items() if is_kept(name)},
        [each for each in whole.skipped if each.name not in names and is_kept(each.name)],
        {name: data for name, data in whole.archives.items() if is_kept(name)},
    )


def _without_earlier_zips(whole: Submission, output: str) -> Submission:
    earlier = [output, *(name for name, data in whole.archives.items() if data.endswith(PACK_COMMENT))]
    files, archives, history = (
        {name: data for name, data in group.items() if not _outer_archive(name, earlier)}
        for group in (whole.files, whole.archives, whole.history)
    )
    return replace(whole, files=files, archives=archives, history=history)


def _refuse(leaks: list[Leak], remedy: str) -> None:
    if leaks:
        places = (f"{leak.file}{f':{leak.line}' if leak.line else ''}: {leak.kind}" for leak in leaks)
        listed = "".join(f"\n  {place}" for place in list(places)[:_MOST_KEYS_LISTED])
        raise StudioError(
            f"nothing was packed, because a key is in the draft:{listed}\nRevoke the key with its vendor. {remedy}"
        )


def _take_out_keys(facts: Facts, packed: Submission) -> list[str]:
    """A log is as good without its keys. Any other file is the student's to change."""
    logs = facts.roles.log_files & facts.submission.originals.keys()
    cleaned = [name for name in packed.files if name in logs and not _outer_archive(name, packed.archives)]
    leaks = [leak for leak in facts.get(all_leaks) if leak.file in packed.files and leak.file not in cleaned]
    _refuse(leaks, "Then take it out of the file.")
    packed.files |= {name: facts.submission.files[name] for name in cleaned}
    return cleaned


def _take_out_names(facts: Facts, packed: Submission) -> list[str]:
    """`capture` did so for its copies, but some agents keep their log in the draft, and some are put there by hand."""
    changed = []
    for name, cwd in {name: log.cwd for log in facts.roles.logs for name in log.lines}.items():
        if name in facts.roles.code_paths or _outer_archive(name, packed.archives):
            continue  # A test may read a log, and must find it unchanged.
        if name in packed.files and is_plain_text(packed.files[name]):
            text = decode(packed.files[name])
            if (private := redacted([text], cwd, facts.rubric.task)[0]) != text:
                packed.files[name] = private.encode("utf-8", "replace")
                changed.append(name)
    return changed


def select(draft: Draft, work: Work, output: Path) -> Selection:
    target = output.resolve()
    inside = target.relative_to(work.top).as_posix() if target.is_relative_to(work.top) else ""
    whole = _without_earlier_zips(work.submission, inside if inside.lower().endswith(".zip") else "")
    with open_sandbox(UNCONFINED) as idle:
        facts = gather_facts(draft.rubric, whole, idle)
        rest = () if draft.rubric.task.check else _rest_of_project(facts, work.top)
        packed = _keeping(whole, {*_needed(facts, work.folder), *rest})
        without_keys, without_names = _take_out_keys(facts, packed), _take_out_names(facts, packed)
        if any(map(reads_history, draft.rubric.criteria)):
            packed.history, packed.history_skipped = whole.history, whole.history_skipped
            # The search of a history leaves out what the files hold, so it has to see only those that are packed.
            in_history = gather_facts(draft.rubric, packed, idle).get(history_leaks)
            _refuse(in_history, "Then rewrite the commits that hold it, for example with git-filter-repo.")
    if not (packed.files or packed.history):
        raise StudioError(f"{draft.path.resolve()} holds nothing to hand in. Go to your draft.")
    left_out = [name for name in whole.files if name not in packed.files and name != MARKER]
    unread = (f"{each.name} (it {each.reason})" for each in whole.skipped if each not in packed.skipped)
    return Selection(packed, [*left_out, *unread], without_keys, without_names)


def _entries(submission: Submission) -> dict[str, bytes]:
    everything = submission.files | submission.archives | submission.history
    # Git takes no folder for a repository unless it has `refs`, which is empty once they are packed.
    folders = {f"{name.removesuffix('HEAD')}refs/": b"" for name in submission.history if name.endswith(".git/HEAD")}
    loose = {name for name in everything if _outer_archive(name, submission.archives) in (None, name)}
    return {name: data for name, data in sorted((everything | folders).items()) if name in loose or name in folders}


def write_zip(submission: Submission, output: Path) -> None:
    if output.exists() and not (output.is_file() and zipfile.is_zipfile(output) and output.suffix.lower() == ".zip"):
        raise StudioError(f"{output} exists and is not a zip, so it was left alone. Give --output another name.")
    output.parent.mkdir(parents=True, exist_ok=True)
    with replacing(output, durable=True) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.comment = PACK_COMMENT
        for name, data in _entries(submission).items():
            entry = zipfile.ZipInfo(name.encode("utf-8", "replace").decode())
            entry.external_attr = (0o040755 if name.endswith("/") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
