"""`no-keys`: no key or token was handed in."""

from studio.base.text import plural
from studio.checks.spec import check
from studio.facts import Facts
from studio.model.submission import Skipped
from studio.model.verdict import Quote, Verdict, met, review, unmet
from studio.submission.history import leaks_in_history
from studio.submission.leaks import Leak, leaks_in
from studio.writeup import writeup_files

_MOST_CITED = 10
_CLEAN_HISTORY = (
    "Git keeps a file after it is deleted. Rewrite the commits that hold the key, for example with git-filter-repo, "
    "then run `git reflog expire --expire=now --all` and `git gc --prune=now`."
)


def all_leaks(facts: Facts) -> list[Leak]:
    """Those in the files, and those that show only once a .docx or a PDF is read."""
    packed = (document for document in facts.get(writeup_files) if document.form != "text")
    return [*facts.leaks, *(leak for each in packed for leak in leaks_in(each.file, "\n".join(each.lines)))]


def history_leaks(facts: Facts) -> list[Leak]:
    return list(leaks_in_history(facts.history, facts.submission)) if facts.history else []


def _leaked(leaks: list[Leak], next_step: str) -> Verdict:
    return unmet(
        f"A key or token is in {', '.join(dict.fromkeys(leak.file for leak in leaks[:_MOST_CITED]))}.",
        *(Quote(leak.file, leak.line, f"[REDACTED: {leak.kind}]") for leak in leaks[:_MOST_CITED]),
        next_step=f"Revoke the key with its vendor, then take it out. {next_step}",
    )


@check("no-keys", reads=("everything",))
def no_keys(facts: Facts) -> Verdict:
    """No key or token is in any file handed in, nor in its git history."""
    if leaks := facts.get(all_leaks):
        return _leaked(leaks, "`studio capture` redacts a log for you.")
    if leaks := facts.get(history_leaks):
        return _leaked(leaks, _CLEAN_HISTORY)
    unread = [*facts.submission.unread, *facts.submission.history_skipped]
    if facts.history and facts.history.past_limit:
        unread.append(Skipped(facts.history.path, facts.history.past_limit))
    if unread:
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
