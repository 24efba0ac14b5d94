"""`cites`: a write-up's citations lead somewhere, and enough of them lead to the kind of thing asked for."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Annotated, Any
from urllib.parse import unquote

from studio.base.text import clip, plural
from studio.checks.commit_citations import commit_findings, count_cited, stranded
from studio.checks.history import HAND_IN_HISTORY
from studio.checks.rule_keys import EventKeys, command_problems
from studio.checks.spec import Keywords, Params, Problems, check
from studio.checks.writeup.judging import dead_end, evidence_of, first_line, on_section, on_writeup, section_problems
from studio.facts import Facts
from studio.model.verdict import Finding, Quote, Verdict, met, review, unmet
from studio.trace.events import Event, Gap
from studio.trace.phrases import sought
from studio.trace.selectors import Selector, any_of
from studio.writeup.citations import Citation, find_citations
from studio.writeup.claims import MOST_LOGS, Claim, sentence_claims
from studio.writeup.filled_form import Writeup
from studio.writeup.lines import WrittenLine, paragraphs, sentences
from studio.writeup.links import dead_links
from studio.writeup.places import CitedPlace, LogIndex, indexed_logs
from studio.writeup.sections import REWORDED, FoundSection

_NUMBER = re.compile(r"(?<![\d.])\d{1,7}(?!\d|\.\d)")
# After a citation, a number that counts nothing and is no time: "and passed at 21", "at :21".
_FURTHER_NUMBER = re.compile(r"(?<![\w.-])(?<!\w:)\d{1,7}(?![\w%-]|[.:]\d| [^\W\d])")
_NOTE = re.compile(r"(\[[^\]]{1,40}\]):")
_Kind = Annotated[str, Keywords(**{"if": {"type": "string"}, "then": {"enum": ["log", "commit"]}})]
_HOW = {
    "log line": "Cite a line of your log, such as `session.jsonl:28`.",
    "commit": "Cite a commit by its hash or a link.",
}


def _is_at(event: Event, place: CitedPlace) -> bool:
    if event.call and not isinstance(event, Gap):
        return any(event.call is call for call in place.calls)
    return any(event.span.overlaps(span) for span in (*place.spans, *(piece.spans[0] for piece in place.pieces)))


def _fits(place: CitedPlace, selector: Selector | None, facts: Facts) -> bool | None:
    if place.problem or not place.log:
        return False if place.certain else None
    if selector is None:
        return True if place.certain or place.log.is_cut else None
    events = (event for event in facts.trace.events if _is_at(event, place))
    fits = any_of(map(selector.matches, events))
    return fits if fits or (place.certain and place.log.session.format != "unknown") else None


def _log_claims(lines: list[WrittenLine], selector: Selector | None, facts: Facts) -> Iterator[Claim]:
    """A sentence that names no log is read against the one that suits it best."""
    logs: list[LogIndex | None] = [*facts.get(indexed_logs)[:MOST_LOGS]]
    said = list(sentences(replace(line, kind="text") for line in lines))  # A heading may cite too.
    readings = [list(sentence_claims(said, log, facts)) for log in logs or [None]]
    for claims in zip(*readings, strict=True):
        yield min(
            claims,
            key=lambda claim: (
                len(claim.dead_ends),
                -sum(bool(_fits(place, selector, facts)) for _, place in claim.cited),
            ),
        )


def _trust_a_renamed_log(claims: list[Claim]) -> None:
    """Students copy the guidance's name for the log. With one log and one name throughout, it is that log."""
    named = [(citation.file, place) for claim in claims for citation, place in claim.cited if citation.file]
    if len({posixpath.basename(file) for file, _ in named}) == 1:
        for file, place in named:
            if place.log and not place.problem:
                place.certain |= place.log.session.file.lower().endswith(posixpath.splitext(file)[1])


def _log_findings(claims: list[Claim], selector: Selector | None, facts: Facts) -> tuple[list[Finding], int, int]:
    """With the number of different places that surely fit, and of those that may."""
    findings, sure, possible = [], set(), set()
    for claim in claims:
        fitting = [(place, _fits(place, selector, facts)) for _, place in claim.cited]
        # A call and its result are one event, however many of their lines are cited.
        keys = [
            (id(place.calls[0]) if selector and place.calls else tuple(place.spans), fits) for place, fits in fitting
        ]
        sure |= {key for key, fits in keys if fits}
        possible |= {key for key, fits in keys if fits is not False}
        note = "The cited place exists."
        if selector:
            shows = {True: "shows a", False: "shows no", None: "may or may not show a"}[any_of(f for _, f in fitting)]
            note = f"The cited place {shows} {sought(selector)}.".replace(" a e", " an e").replace(" a i", " an i")
        findings.append(dead_end(claim) or Finding("met", claim.quote, claim.quotes, note))
    return findings, len(sure), len(possible)


def _loose_numbers(line: WrittenLine) -> list[str]:
    if line.kind == "code" or not (citations := find_citations(line.own)):
        return _NUMBER.findall(line.own)
    return _FURTHER_NUMBER.findall(line.own, citations[0].start)


def _may_be_cited(lines: list[WrittenLine], claims: list[Claim], selector: Selector | None, facts: Facts) -> int:
    """How many numbers would be fitting lines of a log: "line" may be in an unknown language, or left out."""
    cited = {number for claim in claims for citation, _ in claim.cited for number in (citation.first, citation.last)}
    numbers = dict.fromkeys(int(each) for line in lines for each in _loose_numbers(line) if int(each) not in cited)
    citations = [Citation("line", "", 0, number, number) for number in list(numbers)[:200]]
    logs = facts.get(indexed_logs)[:MOST_LOGS]
    return sum(any(_fits(log.follow(each), selector, facts) for log in logs) for each in citations)


def _with_titles(found: FoundSection) -> list[WrittenLine]:
    """A citation may stand in the section's heading. The heading's number is none."""
    read = {line.line for line in found.lines}
    titles = (line for line in found.titles if line.line not in read)
    return [*(replace(line, own=line.own.lstrip("0123456789.) ")) for line in titles), *found.lines]


def _is_only_a_citation(text: str) -> bool:
    return any(each.file and each.text == text for each in find_citations(text))


def _with_notes(lines: list[WrittenLine], writeup: Writeup) -> list[WrittenLine]:
    """A footnote, or a link's address, belongs to the section that refers to it."""
    text, own = " ".join(line.own for line in lines), set(lines)
    notes = ((line, _NOTE.match(line.own)) for line in writeup.lines if line not in own)
    return lines + [line for line, note in notes if note and note[1] in text]


def _broken_links(pieces: list[Quote], facts: Facts) -> Iterator[Finding]:
    for piece, link in dead_links(pieces, facts):
        what = f"{'picture' if link.is_picture else 'link to'} {clip(unquote(link.target), 100)}"
        yield Finding("review", piece, [], f"The {what} leads to no file that was handed in.")


def _judge(lines: list[WrittenLine], where: Quote, to: Mapping[str, Any] | str, at_least: int, facts: Facts) -> Verdict:
    selector = None if isinstance(to, str) else Selector.of(to)
    prose = [line for line in lines if line.own and (line.kind != "code" or _is_only_a_citation(line.own))]
    pieces = [Quote(each[0].file, each[0].line, "\n".join(line.own for line in each)) for each in paragraphs(prose)]
    claims = list(_log_claims(prose, selector, facts))
    commits, is_whole = commit_findings(facts, pieces), bool(facts.history and facts.history.whole)
    if to == "commit":
        # Here "line 12" is more likely one of the code.
        named = [claim for claim in claims if claim.place.log and any(citation.file for citation, _ in claim.cited)]
        findings = commits + _log_findings(named, None, facts)[0]
        sure, possible = count_cited(facts, commits, "\n".join(line.own for line in lines), at_least)
    else:
        if not selector:
            _trust_a_renamed_log(claims)
        findings, sure, possible = _log_findings(claims, selector, facts)
        findings += commits if is_whole else []
        if possible < at_least:
            possible += _may_be_cited(lines, claims, selector, facts)
    kind = "commit" if to == "commit" else "log line"
    what = f"{at_least} {sought(selector, many=at_least != 1)}" if selector else plural(at_least, kind)
    verdict = _verdict(findings, sure, possible, at_least, what, where)
    if verdict.status != "met" and not verdict.next_step:
        verdict.next_step = HAND_IN_HISTORY if kind == "commit" and not facts.history else _HOW[kind]
    if verdict.status == "unmet" and all(each.status != "unmet" for each in findings):
        missed = [each.note for each in commits if each.status == "review" and to == "commit"]
        if selector and (others := [citation.text for claim in claims for citation, _ in claim.cited]) and not sure:
            missed.append(f"The log shows none at {', '.join(f'“{text}”' for text in others[:3])}.")
        verdict.message += "".join(f" {note}" for note in missed[:3])
    remarks = [*stranded(facts, commits), *_broken_links(pieces, facts)]
    uncounted = [each for each in commits if each.status == "met" and not each.cited and sure < at_least]
    verdict.message += "".join(f" {each.note}" for each in (uncounted + remarks)[:3])
    verdict.findings = findings + remarks
    return verdict


def _verdict(findings: list[Finding], sure: int, possible: float, at_least: int, what: str, where: Quote) -> Verdict:
    evidence, needed = evidence_of(findings) or [where], f"It must cite at least {what}"
    if (dead := [each for each in findings if each.status == "unmet"]) or possible < at_least:
        verdict = unmet(f"{needed}, and cites {sure or 'none'}.", *evidence)
        if dead:
            message = " ".join(each.note for each in dead[:3])
            verdict = unmet(message, *(each.claim for each in dead[:5]), next_step="Mend that citation.")
        verdict.fraction = min(possible / at_least if at_least else 1, 1) * (1 - len(dead) / max(len(findings), 1))
        return verdict
    if doubts := [each for each in findings if each.status == "review"]:
        return review(doubts[0].note, *(each.claim for each in doubts[:5]))
    if sure < at_least:
        return review(f"{needed}. A person checks whether it does.", *evidence)
    return met(f"Every citation leads somewhere, and it cites at least {what}.", *evidence, provisional=True)


def _problems(params: Params, rubric: Mapping[str, Any]) -> Problems:
    yield from section_problems()(params, rubric)
    if isinstance(params.get("to"), Mapping):
        yield from command_problems(("to",), params["to"])
        if "commit" in Selector.of(params["to"]).kinds:
            yield ("to",), "for a commit, write `to: commit`; an event here is one of the log"


@check("cites", reads=("writeup", "capture", "history"), problems=_problems)
def cites(
    facts: Facts,
    *,
    section: Annotated[str | None, "The section that must cite. By default, the whole write-up."] = None,
    to: Annotated[EventKeys | _Kind, "`log`, `commit`, or an event of the log such as `{tests: fail}`."] = "log",
    at_least: Annotated[int, {"minimum": 0}, "How many different ones must be cited."] = 1,
) -> Verdict:
    """Every citation leads somewhere, and enough are of the kind asked for. What a claim says is left to a reader."""

    def judge(writeup: Writeup, found: FoundSection) -> Verdict:
        verdict = _judge(_with_notes(_with_titles(found), writeup), found.start.quote, to, at_least, facts)
        is_short = verdict.status == "unmet" and all(each.status != "unmet" for each in verdict.findings)
        elsewhere = "the next section" if found.may_go_on else found.rank == REWORDED and "another section"
        if is_short and (other := "a picture" if "![" in found.text else elsewhere):
            return review(f"{verdict.message} More may be in {other}.", *verdict.evidence, next_step=verdict.next_step)
        return verdict

    if section:
        return on_section(facts, section, judge)
    return on_writeup(facts, lambda writeup: _judge(writeup.lines, first_line(writeup), to, at_least, facts))
