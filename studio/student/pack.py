"""Chooses what is to be handed in, and zips it."""

import posixpath
import zipfile
from dataclasses import dataclass
from pathlib import Path

from studio.base.errors import StudioError
from studio.base.storage import replacing
from studio.checks.code.programs import assemble, chosen_candidates
from studio.checks.general import all_leaks
from studio.facts import Facts
from studio.grading.engine import gather_facts
from studio.model.submission import Submission
from studio.run.sandbox import UNCONFINED, open_sandbox
from studio.student.draft import EVIDENCE, Draft
from studio.writeup import unreadable_writeups, writeup_files
from studio.writeup.seal import is_seal


@dataclass(frozen=True)
class Selection:
    submission: Submission
    left_out: list[str]


def _wanted(facts: Facts) -> set[str]:
    """All that a criterion reads, the evidence folder, and any file that the write-up names."""
    task, files = facts.rubric.task, facts.submission.files
    candidates = chosen_candidates(facts)
    program = assemble(facts, candidates, task.starter(task.check)).own.values() if candidates else ()
    documents = facts.get(writeup_files)
    written = "\n".join(line for document in documents for line in document.lines)
    return {
        *(path for file in (*facts.code.values(), *program) for path in (file.path, *file.rivals)),
        *(document.file for document in documents),
        *(each.name for each in unreadable_writeups(facts)),
        *(
            file
            for task_log in facts.task_logs
            if task_log.on_task or not task_log.session.agent
            for file in task_log.session.lines
        ),
        *(name for name, data in files.items() if name in task.template or is_seal(data)),
        *(name for name in files if name.startswith(f"{EVIDENCE}/")),
        *(name for name in files if "." in posixpath.basename(name)[1:] and posixpath.basename(name) in written),
    }


def _refuse_keys(facts: Facts) -> None:
    if leaks := facts.get(all_leaks):
        places = "".join(f"\n  {leak.file}{f':{leak.line}' if leak.line else ''}: {leak.kind}" for leak in leaks[:10])
        raise StudioError(
            f"nothing was packed, because a key is in the draft:{places}\n"
            "Revoke the key with its vendor and take it out. For a log, `studio capture FILE` makes a redacted copy."
        )


def select(draft: Draft, output: Path) -> Selection:
    if not draft.path.is_dir():
        raise StudioError(f"{draft.path} is not a directory. Name the draft's directory.")
    whole = draft.read()
    if output.resolve().is_relative_to(draft.path.resolve()):
        earlier_zip = output.resolve().relative_to(draft.path.resolve()).as_posix()
        whole.files = {name: data for name, data in whole.files.items() if not name.startswith(f"{earlier_zip}/")}
    with open_sandbox(UNCONFINED) as idle:
        facts = gather_facts(draft.rubric, whole, idle)
        _refuse_keys(facts)
        wanted = _wanted(facts)
    kept = {name: data for name, data in whole.files.items() if name in wanted}
    if not kept:
        raise StudioError(f"{draft.path.resolve()} holds nothing to hand in. Is it the draft's directory?")
    left_out = [name for name in whole.files if name not in kept and not posixpath.basename(name).startswith(".")]
    return Selection(Submission(kept), [*left_out, *(f"{each.name} (it {each.reason})" for each in whole.skipped)])


def write_zip(submission: Submission, output: Path) -> None:
    if output.exists() and not (output.is_file() and zipfile.is_zipfile(output) and output.suffix.lower() == ".zip"):
        raise StudioError(f"{output} exists and is not a zip, so it was left alone. Give --output another name.")
    output.parent.mkdir(parents=True, exist_ok=True)
    with replacing(output) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in submission.files.items():
            entry = zipfile.ZipInfo(name.encode("utf-8", "replace").decode())
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
