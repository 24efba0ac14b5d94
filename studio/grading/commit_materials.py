"""What a marker sees of a repository: its commits, and how they fit with the logs."""

from collections.abc import Iterable
from datetime import datetime, timezone

from studio.base import limits
from studio.base.diffs import unified_diff
from studio.base.keys import redact_keys
from studio.base.text import clip, decode, is_plain_text, one_line, plural
from studio.facts import Facts
from studio.model.results import CommitData, LoggedShare, Materials, TimelineRow
from studio.model.verdict import Verdict
from studio.submission.history import reads_history
from studio.trace.commits.history import SHORT, GitCommit, History
from studio.trace.commits.in_logs import commit_moments, lines_in_logs
from studio.trace.events import CommandRun, Event, Prompt, TestRun

_MOST_COMMITS = 500
_MOST_DIFFS = 60
_MOST_FILES = 50
_MOST_ROWS = 1_000
_DIFF_WIDTH = 20_000
_FILE_DIFF_WIDTH = 6_000
_MESSAGE_WIDTH = 2_000
_ROW_WIDTH = 300
_LATEST_DATE = 2**32


def _iso(seconds: float | None) -> str:
    known = seconds is not None and 0 < seconds < _LATEST_DATE
    return datetime.fromtimestamp(int(seconds or 0), timezone.utc).isoformat() if known else ""


def _file_diff(path: str, old: bytes | None, new: bytes | None) -> str:
    if (
        old is None
        or new is None
        or not all(is_plain_text(each) and len(each) <= limits.SOURCE_BYTES for each in (old, new))
    ):
        return f"--- a/{path}\n+++ b/{path}\n(not shown: it is large, is not text, or is not in the repository)\n"
    diff = unified_diff(path, decode(old), decode(new))
    return (
        diff if len(diff) <= _FILE_DIFF_WIDTH else f"{diff[:_FILE_DIFF_WIDTH]}\n(the rest of this file is left out)\n"
    )


def _diff(commit: GitCommit, history: History) -> str:
    diff, changes = "", history.brought_by(commit)
    for shown, (path, old, new) in enumerate(changes):
        if len(diff) > _DIFF_WIDTH:
            return f"{diff}({plural(len(changes) - shown, 'more file')} left out)\n"
        diff += _file_diff(path, *(history.content(version) if version else b"" for version in (old, new)))
    return diff


def _commit_data(commit: GitCommit, diff: str, moment: CommandRun | None) -> CommitData:
    return {
        "hash": commit.hash,
        "subject": commit.subject,
        "message": clip(commit.message.strip(), _MESSAGE_WIDTH),
        "time": _iso(commit.authored),
        "files": [change.path for change in (commit.changes or [])[:_MOST_FILES]],
        "diff": diff,
        "log": {"file": moment.span.file, "line": moment.span.line} if moment else None,
    }


def _row(event: Event | None, commit: GitCommit | None = None) -> TimelineRow:
    text = commit.subject if commit else redact_keys(event.text if event else "")
    return {
        "kind": "commit" if commit else "tests" if isinstance(event, TestRun) else "prompt",
        "time": _iso(commit.authored if commit else event.time if event else None),
        "text": clip(one_line(text), _ROW_WIDTH),
        "outcome": event.outcome if isinstance(event, TestRun) and event.outcome in ("pass", "fail") else "",
        "file": event.span.file if event else "",
        "line": event.span.line if event else 0,
        "commit": commit.hash if commit else "",
    }


def _timeline(facts: Facts, commits: list[GitCommit], moments: dict[str, CommandRun]) -> list[TimelineRow]:
    """In the logs' order. A commit that no log made goes by its date, and before any later commit."""
    made: dict[Event, list[GitCommit]] = {}
    for commit in commits:
        if commit.hash in moments:
            made.setdefault(moments[commit.hash], []).append(commit)
    waiting = [commit for commit in reversed(commits) if commit.hash not in moments]
    rows = []
    for event in facts.trace.events:
        while waiting and event.time is not None and waiting[-1].authored < event.time:
            rows.append(_row(None, waiting.pop()))
        if isinstance(event, Prompt | TestRun):
            rows.append(_row(event))
        for commit in made.get(event, ()):
            while waiting and waiting[-1].authored < commit.authored:
                rows.append(_row(None, waiting.pop()))
            rows.append(_row(event, commit))
    return [*rows, *(_row(None, commit) for commit in reversed(waiting))][:_MOST_ROWS]


def _logged_share(facts: Facts) -> LoggedShare | None:
    shown, total = lines_in_logs(facts.roles.written_code, facts.rubric.task.template, facts.traces)
    if not total:
        return None
    sentence = (
        f"The logs show {shown:,} of the {plural(total, 'new line')} of code being written ({shown / total:.0%})."
    )
    if shown < total and any(gap.anywhere and "edit" in gap.hides for gap in facts.trace.gaps):
        sentence += " A log here leaves edits out or cannot be read, so it may account for more."
    if shown < total:
        sentence += " Others may have been typed, generated, moved, reformatted, or written with no log kept."
    return {"share": round(shown / total, 3), "sentence": sentence}


def _cited(verdicts: list[Verdict], history: History) -> list[GitCommit]:
    """Those that the student cites come first."""
    quotes = [quote for verdict in verdicts for finding in verdict.findings for quote in finding.cited]
    quotes += [quote for verdict in verdicts for quote in verdict.evidence]
    names = dict.fromkeys(quote.file for quote in quotes if quote.line is None and len(quote.file) == SHORT)
    return [commit for name in names for commit in history.find(name)[:1]]


def add_commits(materials: Materials, facts: Facts, verdicts: Iterable[Verdict]) -> None:
    """Only where the rubric grades commits or one is cited. Only cited commits get their diff."""
    history = facts.history
    if history is None:
        return
    wanted = _cited(list(verdicts), history)[:_MOST_DIFFS]
    if not wanted and not any(map(reads_history, facts.rubric.criteria)):
        return
    diffs = {commit.hash: _diff(commit, history) for commit in wanted}
    own = list(facts.own_work.commits.values())[-_MOST_COMMITS:]
    listed = {commit.hash: commit for commit in own}
    listed = {commit.hash: commit for commit in wanted if commit.hash not in listed} | listed
    moments = commit_moments(listed.values(), facts.trace)
    materials["commits"] = [_commit_data(each, diffs.get(name, ""), moments.get(name)) for name, each in listed.items()]
    if facts.trace.sessions:
        materials["timeline"] = _timeline(facts, own, moments)
        if share := _logged_share(facts):
            materials["logged_share"] = share
