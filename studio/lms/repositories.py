"""A class handed in as git addresses: fetches each repository, and picks the commit to grade."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path
from typing import Literal

from studio.base import limits
from studio.base.errors import StudioError
from studio.base.text import clip, plural
from studio.gradebook.layout import file_stem
from studio.lms.downloads.download import Download
from studio.lms.late import lateness
from studio.lms.mirrors import GitRunner, Mirror, without_password
from studio.lms.repository_sheet import GitLocation, Listed, is_remote, locate, read_sheet
from studio.lms.times import show_time
from studio.model.rubric import Deadline, Rubric
from studio.model.submission import Entry, Part
from studio.trace.commits import read_history
from studio.trace.commits.own_work import Starter, own_work

Progress = Callable[[Iterable[list[str]], int], Iterable[list[str]]]
"""Passes on each repository's notes, given how many will come."""
_Named = Literal["commit", "branch", "nothing"]
"""What the sheet names. A tag is as fixed as a commit, but a branch may have moved on since the deadline."""
_Line = list[tuple[str, int]]
FOLDER = "repositories"
_BRANCH = "refs/heads/"
_AT_ONCE = 8
_LATEST_DATE = 2**32


def _time(seconds: int) -> datetime:
    """In this computer's zone, which a due time without one is taken to be in."""
    return datetime.fromtimestamp(min(max(seconds, 86_400), _LATEST_DATE), timezone.utc).astimezone()


def _named_commit(mirror: Mirror, listed: Listed, place: GitLocation, branches: dict[str, str]) -> tuple[str, _Named]:
    given = listed.commit.rstrip("/").rpartition("/")[2] if "://" in listed.commit else listed.commit
    parts = place.page.split("/")
    names = [given] if given else ["/".join(parts[:end]) for end in range(len(parts), 0, -1) if place.page]
    for name in names or ["HEAD", "main", "master"]:
        if commit := branches.get(f"refs/heads/{name}"):
            return commit, "branch" if names else "nothing"
        if commit := mirror.commit_named(name):
            return commit, "nothing" if name == "HEAD" else "commit"
    if names:
        raise StudioError(f"it has no commit, tag or branch '{clip(names[-1], 70)}'")
    if not branches:
        raise StudioError("it has no commits")
    return next(iter(branches.values())), "nothing"


def _last(line: _Line, counts: Callable[[int], bool]) -> int | None:
    return next((place for place, (_, time) in enumerate(line) if counts(time)), None)


def _is_only_starter(bundle: Path, rubric: Rubric) -> bool:
    history = read_history({"": bundle.read_bytes()}) if bundle.stat().st_size <= limits.HISTORY_BYTES else None
    return history is not None and history.whole and not own_work(history, Starter.of(rubric)).commits


def _fetch(entry: Entry, listed: Listed, place: GitLocation, mirror: Mirror, rubric: Rubric) -> list[str]:
    def on_time(seconds: int) -> bool:
        return lateness(replace(entry, submitted=_time(seconds)), rubric.deadline) is None

    def bundle(commit: str, time: int) -> Path:
        """The other branches count as they stood then, since a write-up may cite a commit that was never merged."""
        refs, by_deadline = {"HEAD": commit}, named == "nothing" and on_time(time)
        for name, other in others.items():
            kept = _last(other, on_time if by_deadline else lambda seconds: seconds <= time)
            # A rebase gives many commits one date, so a date alone may let in what came after.
            if kept is not None and (by_deadline or (commit, time) not in other):
                refs[name] = other[kept][0]
        return mirror.bundle(refs)

    mirror.update(place.address)
    branches = mirror.branches()
    tip, named = _named_commit(mirror, listed, place, branches)
    line = mirror.line_of(tip)
    others = {name: mirror.line_of(target) for name, target in branches.items() if target != tip}
    later = 0 if named == "commit" else _last(line, on_time) or 0
    if later and _is_only_starter(bundle(*line[later]), rubric):
        later = 0  # All of the student's own work is late.
    commit, time = line[later]
    entry.parts = [Part("repository.bundle", bundle(commit, time))]
    entry.submitted = entry.submitted or _time(time)
    entry.attempt = f"Commit {commit[:7]} of {without_password(listed.address)}, dated {show_time(_time(time))}."
    remarks = f" It is the last before the deadline, and leaves out {plural(later, 'later commit')}." * bool(later)
    ahead = [name for name, other in others.items() if other[0][1] > line[0][1] and name.startswith(_BRANCH)]
    if ahead and named == "nothing":
        branch = clip(ahead[0].removeprefix(_BRANCH), 70)
        remarks += f" The branch {branch} has later work. To grade its files, name it in the column commit."
    entry.attempt += remarks
    return [f"{entry.id}: {entry.attempt}"] if remarks else []


def _fetch_all(
    entries: list[Entry], listed: dict[str, Listed], sheet: Path, folder: Path, rubric: Rubric
) -> Iterator[list[str]]:
    """Fills in each entry, and gives the notes for the TA on each as it is done."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".gitignore").write_text("*\n", "utf-8")
    git = GitRunner()

    def fetch(entry: Entry) -> list[str]:
        try:
            place = locate(listed[entry.id].address, sheet.parent)
            return _fetch(entry, listed[entry.id], place, Mirror(folder / file_stem(entry.id), git), rubric)
        except (StudioError, OSError) as error:
            entry.parts = [Part("the repository", folder, problem=f"could not be fetched: {error}")]
            entry.attempt = f"The repository could not be fetched: {error}."
            return [f"{entry.id} is waiting. {entry.attempt}"]

    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        yield from (done.result() for done in as_completed([pool.submit(fetch, entry) for entry in entries]))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        git.stop()


def listed_class(sheet: Path, out: Path, rubric: Rubric, shown: Progress) -> Download:
    """The students of a sheet. Their repositories are kept in `out`."""
    if shutil.which("git") is None:
        raise StudioError("--repos needs git, which is not installed here.")
    listed = {each.id: each for each in read_sheet(sheet)}

    def fetch(entries: list[Entry]) -> list[str]:
        done = _fetch_all(entries, listed, sheet, (out / FOLDER).resolve(), rubric)
        return sorted(note for notes in shown(done, len(entries)) for note in notes)

    entries = [Entry(each.id, each.name, []) for each in listed.values()]
    return Download(entries=entries, notes=_sheet_notes(list(listed.values()), rubric.deadline), fetch=fetch)


def _sheet_notes(sheet: list[Listed], deadline: Deadline) -> list[str]:
    sharing: dict[str, list[str]] = {}
    for listed in sheet:
        sharing.setdefault(listed.address.casefold().rstrip("/").removesuffix(".git"), []).append(listed.id)
    notes = [
        f"These gave the same address: {', '.join(ids)}." for address, ids in sharing.items() if address and ids[1:]
    ]
    local = [each.id for each in sheet if each.address and not is_remote(each.address)]
    if local and any(is_remote(each.address) for each in sheet):
        notes.append(
            f"These give no web or ssh address. If one names a folder here, check whose it is: {', '.join(local)}."
        )
    if deadline.due or deadline.extensions:
        notes.append(
            "A commit's date is the student's own word, and is not when it was pushed. "
            "To be sure of what was there at the deadline, collect each commit's hash then."
        )
    return notes
