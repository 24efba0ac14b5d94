"""The closing decision: exactly one of the options, with its evidence."""

import re
from dataclasses import dataclass
from itertools import pairwise

from studio.checks.writeup.judging import absent
from studio.model.verdict import Verdict, met, review, unmet
from studio.writeup.cases import Case
from studio.writeup.citations import find_citations
from studio.writeup.claims import affirms, is_negated
from studio.writeup.cues import Cues
from studio.writeup.passages import Passage
from studio.writeup.report import Report

_JOINT = re.compile(r"\W{0,2}(?:,? (?:and/or|and|and also|or|or maybe|&|\+) |,? ?/ ?)\W{0,2}")
_STANDS_ALONE = re.compile(
    r"(?: ?[☑✓✔✅👍]\ufe0f?)?\W{0,2}(?:$|[.,:;!(/]| - "
    r"| (?:because|bc|since|as|given|based|on|the|to|it|this|with|for|and|or|once|after|here|now)\b)"
)
_ARTICLE = re.compile(r"\b(?:an?|too|very|quite)$")
_TICKED = re.compile(r"\[x\]|[☑☒✓✔]")
_UNTICKED = re.compile(r"(?:\[ ?\]|☐) ?\S{1,12}|~~[^~]{1,20}~~")
_CLOSING_SENTENCES = 8


@dataclass(frozen=True)
class _Mention:
    option: str
    passage: Passage
    chosen: bool
    """It stands where a choice does: first, or after words such as "my decision is"."""
    joined: bool
    """It follows another option directly, as in "one or other"."""
    qualifies: bool
    """It only says how far the choice goes, as in "I take it only for these cases"."""


def _mentions(sentence: Passage, cues: Cues) -> list[_Mention]:
    low, options = _UNTICKED.sub("", sentence.low), cues.named("decision.options")
    found = sorted((match.start(), match.end(), name) for name, cue in options.items() for match in cue.finditer(low))
    if len(found) >= len(options) and len({name for _, _, name in found[: len(options)]}) == len(options):
        is_menu = found[len(options) - 1][1] - found[0][0] < 15 * len(options)
        found = found[len(options) :] if is_menu else found
    mentions: list[_Mention] = []
    previous_end = 0
    for start, end, name in found:
        before, after = low[:start].rstrip(" \"'`(["), low[end:]
        clause = re.split(r"[,;:]| so | - | but ", low[:start])[-1].strip()
        set_aside = cues["decision.set_aside"].search(clause.removeprefix("i would")) and "also" not in clause
        if set_aside or is_negated(clause, len(clause), cues):
            continue
        if _ARTICLE.search(before) and after[1:2].isalpha() and not after.startswith((" because", " since")):
            continue  # An ordinary adjective or noun.
        if cues["decision.other_object"].match(after.lstrip()) or (clause.endswith("would") and " if " in after):
            continue
        cued = any(cue.end() == len(before) for cue in cues["decision.choosing"].finditer(before))
        opens = not any(map(str.isalpha, _TICKED.sub("", before))) or before.endswith(":")
        joined = bool(mentions) and _JOINT.fullmatch(low[previous_end:start]) is not None
        joined = joined and _STANDS_ALONE.match(after) is not None and not after.startswith((" here", "?", ":"))
        chosen = cued or (opens and _STANDS_ALONE.match(after) is not None)
        qualifies = bool(cues["decision.limiting"].search(f"{before[-8:]} {after[:40]}"))
        mentions.append(_Mention(name, sentence, chosen, joined, qualifies))
        previous_end = end
    return mentions


def _ending(report: Report) -> list[Passage]:
    """The decision's section, or with none the write-up's last paragraph."""
    answers = set(report.section("decision"))
    section = [s for s in report.passages if s in answers or (s.kind == "title" and "decision" in s.topics)]
    if any(sentence.kind != "title" or _mentions(sentence, report.cues) for sentence in section):
        return section
    options = report.cues.named("decision.options").values()
    prose = [s for s in report.outside() if "revision" not in s.topics or any(cue.match(s.low) for cue in options)]
    last = [
        s for s in prose[-_CLOSING_SENTENCES:] if s.file == prose[-1].file and s.paragraph >= prose[-1].paragraph - 4
    ]
    chosen = [index for index, s in enumerate(last) if any(mention.chosen for mention in _mentions(s, report.cues))]
    return report.answers[report.answers.index(last[chosen[0]]) :] if chosen else []


def _no_choice(case: Case, ending: list[Passage], next_step: str) -> Verdict:
    report, cues = case.report, case.report.cues
    said = [sentence for sentence in ending if sentence.kind != "title"]
    closing = said or report.outside("ai_use", "revision")[-3:]
    hints = [s for s in closing if _mentions(s, cues) or cues["decision.synonyms"].search(s.low)]
    # Even an option that seems denied, or one of a list, may be the choice: emphasis and circling are lost to us.
    hints += [s for s in closing if any(cue.search(s.low) for cue in cues.named("decision.options").values())]
    hints += [s for s in report.passages if any(mention.chosen for mention in _mentions(s, cues))]
    if hints:
        return review(
            "No clear closing decision was recognised, but this may be one.", hints[0].quote, next_step=next_step
        )
    verdict = absent(case, "decision", "The write-up does not end with one of the decisions.", next_step)
    if verdict.status == "unmet" and closing:
        verdict.evidence = [closing[-1].quote]
    return verdict


def _evidence(said: list[Passage], cues: Cues) -> list[Passage]:
    """Something that was seen: not the agent's word, and not a test that is still to be made."""
    own = [
        s for s in said if affirms("verification.own", s.low, cues) and not cues["verification.denied"].search(s.low)
    ]
    firsthand = {s for s in said if not affirms("decision.hearsay", s.low, cues)}
    places = [s for s in said if len(find_citations(s.text)) > (s not in firsthand)]
    if own or places or len(firsthand) < len(said):
        return places + own
    return [s for s in said if affirms("decision.evidence", cues["decision.intended"].split(s.low)[0], cues)]


def _is_bare(choice: _Mention, said: list[Passage], report: Report) -> bool:
    """The section holds the choice and no more, and nothing follows that could be its evidence."""
    cues, text = report.cues, _UNTICKED.sub("", " ".join(sentence.low for sentence in said))
    for key in (f"decision.options.{choice.option}", "decision.praise", "sections.decision", "words.common"):
        text = cues[key].sub("", text)
    later = report.passages[report.passages.index(choice.passage) + 1 :]
    goes_on = any(s.topics.isdisjoint(("decision", "ai_use", "revision")) for s in later)
    return bool(choice.passage.topics) and not goes_on and not re.search(r"\w\w|\d", text)


def _supported(case: Case, choice: _Mention, ending: list[Passage]) -> Verdict:
    report, quote = case.report, choice.passage.quote
    said = [sentence for sentence in ending if sentence.kind != "title"]
    next_step = "Follow the decision with its evidence: lines of the capture, your own rerun, the diff."
    evidence = _evidence(said, report.cues)
    if not evidence and _is_bare(choice, said, report):
        return unmet(f"The decision is {choice.option}, but no evidence is given.", quote, next_step=next_step)
    if not evidence:
        return review(f"The decision is {choice.option}, but its evidence is unclear.", quote, next_step=next_step)
    if any(entry.whole.file == quote.file and entry.whole.line > choice.passage.line for entry in report.entries):
        return review("The decision is not at the end of the write-up.", quote, next_step="Move it to the end.")
    return met(f"The decision is {choice.option}, with evidence.", *dict.fromkeys((quote, evidence[0].quote)))


def _two_offered(mentions: list[_Mention], cues: Cues) -> tuple[_Mention, _Mention] | None:
    """Two options are ticked, or put forward side by side and left at that."""
    for index, (first, second) in enumerate(pairwise(mentions)):
        if first.option == second.option:
            continue
        if all(_TICKED.match(each.passage.low) for each in (first, second)) and first.passage is not second.passage:
            return first, second
        offered = first.chosen or cues["decision.undecided"].search(first.passage.low)
        if second.joined and offered and not second.qualifies:
            settled = len({m.option for m in mentions[index + 2 :]}) == 1 or any(m.chosen for m in mentions[:index])
            return None if settled else (first, second)
    return None


def decision_made(case: Case) -> Verdict:
    cues, ending = case.report.cues, _ending(case.report)
    next_step = f"End with exactly one of {', '.join(cues.named('decision.options'))}, and the evidence for it."
    mentions = [mention for sentence in ending for mention in _mentions(sentence, cues)]
    if two := _two_offered(mentions, cues):
        message = f"The ending gives more than one decision: {two[0].option} and {two[1].option}."
        return unmet(message, *dict.fromkeys(each.passage.quote for each in two), next_step=next_step)
    choice = next((mention for mention in mentions if mention.chosen), None)
    if choice is None:
        return _no_choice(case, ending, next_step)
    undecided = any(cues["decision.undecided"].search(sentence.low) for sentence in ending)
    rivals = [m for m in mentions if m.option != choice.option and (m.joined or undecided or not m.qualifies)]
    if cues["decision.wavering"].search(choice.passage.low):
        return review(f"It is unclear whether {choice.option} is chosen.", choice.passage.quote, next_step=next_step)
    if not rivals:
        return _supported(case, choice, ending)
    message = f"The ending may give more than one decision: {choice.option} and {rivals[0].option}."
    return review(message, *dict.fromkeys((choice.passage.quote, rivals[0].passage.quote)), next_step=next_step)
