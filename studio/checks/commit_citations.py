"""Sets each commit that a write-up cites beside the history."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from studio.base.text import clip
from studio.facts import Facts
from studio.model.verdict import Finding, Quote, Status
from studio.trace.commits.history import SHORT, GitCommit, History
from studio.writeup.commit_mentions import Mention, commit_mentions
from studio.writeup.lines import wording
from studio.writeup.links import documents_of

_CLAIM_WIDTH = 700
_MOST_BETWEEN = 6
_COLOUR = 8  # digits. The start of a session's id has as many.
_IN_A_REQUEST = "It may be in a pull request that was squashed or not merged."
_HASH = re.compile(rf"\b[0-9a-f]{{{SHORT},64}}\b")
_START_OF_A_HASH = re.compile("[0-9a-f]{5,64}")
_WORD_OR_POWER = re.compile(r"[a-f]+|\de\d+")
_ONE_OF_BOTH = re.compile(r"(?=.*\d)(?=.*[a-f])")


def _looks_random(name: str) -> bool:
    """Most hashes go back and forth between letters and digits. Few words, numbers or user names do."""
    return len(list(groupby(name, str.isdigit))) > 2


@dataclass
class _Context:
    history: History | None
    repositories: set[str] = field(default_factory=set)
    """The addresses under which some link leads to a commit of this history."""
    lengths: set[int] = field(default_factory=set)
    """Those of the real hashes that the student wrote."""
    code_lengths: set[int] = field(default_factory=set)
    """Those of the real hashes that they wrote as code."""

    def commits(self, name: str) -> list[GitCommit]:
        return self.history.find(name) if self.history else []

    def is_known_otherwise(self, name: str) -> bool:
        """As a file's hash in a pasted diff, or as part of the student's own name or address."""
        if any(name in address for address in self.repositories):
            return True
        return self.history is not None and (bool(self.history.starting_with(name)) or name in self.history.authors)

    def link_is_citation(self, mention: Mention) -> bool | None:
        if not mention.repository or mention.repository in self.repositories:
            return True
        if not self.repositories:
            return None
        # Another of the student's own repositories, or this one before it was renamed or forked.
        parts = set(mention.repository.split("/")[-2:])
        return None if any(parts & set(own.split("/")[-2:]) for own in self.repositories) else False

    def word_is_citation(self, mention: Mention, name: str) -> bool | None:
        if len(name) < SHORT or mention.form == "other" or self.is_known_otherwise(name):
            return False
        if any(map(self.commits, mention.hashes)):
            return True
        if _WORD_OR_POWER.fullmatch(name):
            return False
        if mention.form == "named":
            return True if _ONE_OF_BOTH.match(name) else None
        if not _looks_random(name) or 12 < len(name) != 40:
            return None if mention.form == "code" and len(name) == SHORT and _ONE_OF_BOTH.match(name) else False
        if len(name) == _COLOUR:
            return None if _COLOUR in self.lengths or not self.lengths else False
        return True if mention.form == "code" and len(name) in self.code_lengths else None

    def is_citation(self, mention: Mention, name: str) -> bool | None:
        """For a hash that no commit has. `None`: it may or may not be meant as one."""
        if mention.form not in ("link", "files", "request"):
            return self.word_is_citation(mention, name)
        if mention.form == "files" and not _looks_random(name) and len(name) < 40:
            return False  # the name of a branch
        return self.link_is_citation(mention)


def _quote(commit: GitCommit) -> Quote:
    return Quote(commit.short, None, commit.subject)


def _shown(mention: Mention) -> list[str]:
    """The hashes in a link's text."""
    words = [] if "/" in mention.label else _HASH.findall(mention.label)
    return [word for word in words if _looks_random(word)]


def _why_dead(context: _Context, mention: Mention, name: str, clear: bool) -> tuple[Status, str]:
    history, shown = context.history, name[:12]
    if history is None:
        return "review", f"No git history was handed in, so {shown} cannot be looked up."
    if not history.whole:
        return "review", f"No commit here is {shown}, but it may be in {history.missing_commits[0]}."
    if mention.form == "request":
        return "review", f"No commit here is {shown}. {_IN_A_REQUEST}"
    if not clear and mention.repository:
        return "review", f"No commit here is {shown}. The link may lead to another repository."
    if not clear:
        return "review", f"No commit here is {shown}, but it may not be meant as one."
    if any(map(context.commits, _shown(mention))) and len(mention.hashes) == 1:
        return "unmet", f"The link shows a real commit, but it leads to {shown}, which is not in the repository."
    return "unmet", f"The repository has no commit {shown}."


def _between(context: _Context, first: GitCommit, last: GitCommit) -> list[GitCommit]:
    """What a short range holds between its ends, oldest first."""
    found: list[GitCommit] = []
    while last.parents and len(found) <= _MOST_BETWEEN and (parent := context.commits(last.parents[0])):
        if (last := parent[0]) is first:
            return found
        found.insert(0, last)
    return []


def _finding(facts: Facts, context: _Context, mention: Mention, claim: Quote) -> Finding | None:
    is_word = mention.form in ("code", "plain", "other")
    if is_word and all(len(name) < SHORT for name in mention.hashes):
        return None
    found = {name: context.commits(name) for name in mention.hashes}
    commits = [commit for each in found.values() for commit in each[:1]]
    cited = [_quote(commit) for commit in commits]
    for name in (name for name, each in found.items() if not each):
        if (clear := context.is_citation(mention, name)) is not False:
            status, note = _why_dead(context, mention, name, bool(clear))
            return Finding(status, claim, cited, note)
    if not commits and mention.form in ("link", "request"):
        return Finding(
            "met", claim, [], f"This link leads to another repository, {mention.repository}, so it does not count."
        )
    if not commits:
        return None
    if wrong := [name for name in _shown(mention) if not context.commits(name) and mention.form == "link"]:
        return Finding(
            "review",
            claim,
            cited,
            f"The link leads to {commits[0].short}, but shows {wrong[0][:12]}, which no commit here is.",
        )
    if all(commit.hash in facts.own_work.starter for commit in commits):
        return Finding("met", claim, [], f"Commit {commits[0].short} came with the starter, so it does not count.")
    if len(commits) > 1:
        first, last = commits[0], commits[-1]
        cited = [_quote(commit) for commit in (first, *_between(context, first, last), last)]
        return Finding("met", claim, cited, f"Both ends of {first.short}..{last.short} exist.")
    return Finding("met", claim, cited, f"Commit {commits[0].short} exists.")


def _claim(paragraph: Quote, mention: Mention) -> Quote:
    """The lines around the citation, where a paragraph is too long to quote whole."""
    if len(paragraph.quote) <= _CLAIM_WIDTH:
        return paragraph
    place = max(paragraph.quote.lower().find(mention.hashes[0]) - _CLAIM_WIDTH * 2 // 3, 0)
    line = paragraph.line and paragraph.line + paragraph.quote.count("\n", 0, place)
    return Quote(paragraph.file, line, clip("…" * bool(place) + paragraph.quote[place:], _CLAIM_WIDTH))


def commit_findings(facts: Facts, paragraphs: Sequence[Quote]) -> list[Finding]:
    """One for each citation in these pieces of Markdown."""
    documents = documents_of(paragraphs, facts)
    mentions = [(each, mention) for each in paragraphs for mention in commit_mentions(each.quote, documents[each.file])]
    context = _Context(facts.history)
    for _, mention in mentions:
        real = [name for name in mention.hashes if len(name) >= SHORT and context.commits(name)]
        if real and mention.repository:
            context.repositories.add(mention.repository)
        context.lengths.update(map(len, real))
        if mention.form in ("code", "named"):
            context.code_lengths.update(map(len, real))
    findings = (_finding(facts, context, mention, _claim(paragraph, mention)) for paragraph, mention in mentions)
    return list({(each.claim, each.note): each for each in findings if each}.values())


def count_cited(facts: Facts, findings: Sequence[Finding], text: str, enough: int) -> tuple[int, float]:
    """How many different commits and ranges are cited: for sure, and at most.

    A hash that no commit has does not count, however it was meant. A person decides on one that `text` gives
    in another way: in pasted output, by a very short hash or by its subject.
    """
    sure = {frozenset(each.cited) for each in findings if each.status == "met" and each.cited}
    if facts.history is None or not facts.history.whole:
        return len(sure), math.inf
    starts, said = tuple(_START_OF_A_HASH.findall(text.lower())), f" {wording(text)} "
    own = (commit for commit in facts.history.commits if commit.hash not in facts.own_work.starter)
    given = {
        _quote(commit)
        for commit in (own if len(sure) < enough else ())
        if commit.hash.startswith(starts) or (" " in (subject := wording(commit.subject)) and f" {subject} " in said)
    }
    possible = {frozenset(each.cited) for each in findings if each.status != "unmet" and each.cited}
    possible |= {frozenset([quote]) for quote in given.difference(*(each.cited for each in findings))}
    return len(sure), len(possible) + sum(each.note.endswith(_IN_A_REQUEST) for each in findings)


def stranded(facts: Facts, findings: Sequence[Finding]) -> Iterator[Finding]:
    """Citations that hold in this copy of the repository, but would be dead in a clone of it."""
    if facts.history is None or not facts.history.whole:
        return
    on_branches = {commit.short for commit in facts.history.commits}
    for finding in findings:
        for name in (quote.file for quote in finding.cited if quote.file not in on_branches):
            note = (
                f"Commit {name} is on no branch, as after an amend or a rebase, so it is lost when the work is pushed "
                "or cloned. Cite the commit that replaced it."
            )
            yield Finding("review", finding.claim, [], note)
