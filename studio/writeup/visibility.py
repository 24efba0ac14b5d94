"""What a write-up says was visible in its capture: the system messages, and the list of tools.

A "not" counts only where it governs the seeing: "is not shown" denies, "does not mention tabs" does not.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from studio.writeup.cues import Cues
from studio.writeup.passages import Passage
from studio.writeup.report import Report

SUBJECTS = ("system", "tools")
_MARKS = {"system": "\x01", "tools": "\x02", "request": "\x03"}
_MARK = re.compile("[\x01-\x03]")
_ASIDE = re.compile(r" \((?!lines? \d|l\d|no\b|not (?:visible|shown)|yes)[^()]{0,120}\)|[`\"]")
_CLAUSE_BREAK = re.compile(
    r"; | - (?=\w+ \w+ )|, (?=(?:i |it )?(?:only|just) )| (?=except |apart from |other than )"
    r"|(?::|, and) (?=the [\x01-\x03](?: and the [\x01-\x03])? (?:is|are|was|were) )"
    r"|,? (?:but|however|while|whereas|although|though|yet|because|since|which|so(?! (?:is|are|was|were) the))\b,?"
)
_JOINT = re.compile(r",? (?:and|or|plus|as well as|along with|&|\+) |,? (?=nor )|, | / ")
_ONLY_A_JOINT = re.compile(
    r"(?:\([^)]{0,60}\)|\W|\b(?:and|or|nor|plus|the|a|an|any|its|full|complete|whole|of)\b){0,16}"
)
_WHOLE_CLAUSE = re.compile(r"[\x01-\x03] (?:is|are|was|were)\b")
_INTERJECTION = re.compile(r"^\W{0,2}(?:no|nope), (?=(?:it|they|both|the)\b)")
_DENIES_THE_PLACE = re.compile(r"(?:,|but|just|only|though) not (?:in|on|here)\b")
_NOT_THIS_CAPTURE = ("words.supposed", "words.general", "visibility.elsewhere")
_REFERS_BACK = re.compile(r"\b(?:it|they|them|both|neither|either)\b")


@dataclass(frozen=True, slots=True)
class Statement:
    subject: str
    visible: bool | None
    """`None` when the part is mentioned, but nothing clear is said of it."""
    passage: Passage
    general: bool = False
    """It speaks of the whole request, not of this part by name."""
    simple: bool = True
    """False when it takes some working out or has a word that we do not know: it may mean the opposite."""


def _governed(low: str, negation: re.Match[str], cues: Cues) -> bool | None:
    """What a negation leaves of the subject: `False` for unseen, `True` for "not hidden", `None` if it is elsewhere."""
    rest = low[negation.end() :].lstrip()
    while filler := cues["visibility.filler"].match(rest):
        rest = rest[filler.end() :].lstrip()
    if cues["visibility.unseen"].match(rest):
        return True
    if negation.group() in ("neither", "nor") and (hidden := cues["visibility.unseen"].search(rest)):
        return bool(re.search(r"\b(?:is|are|was|were) $", rest[: hidden.start()]))
    if not rest[:1].isalnum() or cues["visibility.seen"].match(rest):
        return False
    verb = cues["visibility.shows"].match(rest)
    return False if verb and _MARK.search(rest, verb.end()) else None


def _polarity(low: str, cues: Cues) -> bool | None:
    low = _INTERJECTION.sub("", low.replace("not only", ""))
    label, _, rest = low.partition(": ")
    if not _MARK.search(label) and _WHOLE_CLAUSE.search(rest):
        low = rest  # The label, such as "What I could not see", does not govern a clause with its own verb.
    negations = list(cues["words.negation"].finditer(low))
    for negation in negations:
        if (stance := _governed(low, negation, cues)) is not None:
            return stance
    unseen, verb = cues["visibility.unseen"].search(low), cues["visibility.shows"].search(low)
    cue = unseen or cues["visibility.seen"].search(low) or (verb if verb and _MARK.search(low, verb.end()) else None)
    if cue is None or any(each.end() < cue.start() and ":" not in low[each.end() : cue.start()] for each in negations):
        return None
    if unseen:
        return False
    doubtful = cues["visibility.surmised"].search(low) or any(n.start() - cue.end() == 1 for n in negations)
    return None if doubtful else True


def _parts(clause: str) -> list[str]:
    """A clause cut between two subjects that each have words of their own."""
    marks = [found.start() for found in _MARK.finditer(clause)]
    cuts = [0]
    for previous, mark in pairwise(marks):
        between = clause[previous + 1 : mark]
        if (joints := list(_JOINT.finditer(between))) and not _ONLY_A_JOINT.fullmatch(between):
            cuts.append(previous + 1 + joints[-1].start())
    return [clause[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)] if marks else []


def _marked(low: str, cues: Cues) -> str:
    """With each mention of a subject as one character."""
    for name, mark in _MARKS.items():
        low = cues[f"visibility.{name}"].sub(mark, low)
    return low


def _answer(text: str, cues: Cues) -> bool | None:
    """What a clause with no subject of its own says of the last one: "but it is not there", "yes"."""
    if _MARK.search(text) or not (len(text) < 40 or _REFERS_BACK.search(text)):
        return None
    return _polarity(_REFERS_BACK.sub("\x01", text.replace("neither", "nor either")), cues)


def _stances(marked: str, asks: bool, fallback: bool | None, cues: Cues) -> Iterator[tuple[str, bool | None]]:
    """Each part of a sentence that has a subject, with what is said of it."""
    clauses = _CLAUSE_BREAK.split(_ASIDE.sub("", marked))
    for index, clause in enumerate(clauses):
        parts = _parts(clause)
        unreal = asks or any(cues[key].search(clause) for key in _NOT_THIS_CAPTURE)
        stances = [None if unreal else _polarity(part, cues) for part in parts]
        for part, stance in zip(parts, stances, strict=True):
            if cues["visibility.ellipsis"].search(part):
                yield part, None
                continue
            if stance is None and len(part) < 30:  # With no verb of its own, it shares its neighbour's.
                stance = next((each for each in stances if each is not None), fallback)
            if stance is None and not any(cues[key].search(clause) for key in _NOT_THIS_CAPTURE[1:]):
                later = (_answer(each, cues) for each in clauses[index + 1 :])
                stance = next((each for each in later if each is not None), fallback if asks else None)
            yield part, stance


def _context(passages: list[Passage], index: int, asks: bool, cues: Cues) -> bool | None:
    """What the neighbours say: the answer after a question, or the lead-in above a list."""
    following = _marked(passages[index + 1].low, cues) if index + 1 < len(passages) else ""
    if passages[index].kind == "item" and not asks:
        lead = next((each for each in reversed(passages[max(0, index - 8) : index]) if each.kind != "item"), None)
        return _polarity(f"{lead.low.rstrip(':')} \x01", cues) if lead and lead.low.endswith(":") else None
    return _answer(_CLAUSE_BREAK.split(following)[0], cues) if asks and following else None


def _is_simple(marked: str, cues: Cues) -> bool:
    """No expectation, comparison, ellipsis or double negative."""
    if any(cues[key].search(marked) for key in ("words.supposed", "visibility.tangled", "visibility.ellipsis")):
        return False
    return not any(
        _MARK.search(clause) and cues["words.negation"].search(clause) and cues["visibility.unseen"].search(clause)
        for clause in _CLAUSE_BREAK.split(re.sub(r": |, (?=nothing)", "; ", marked))
    )


def _in_known_words(part: str, cues: Cues) -> bool:
    words = " ".join(piece for piece in re.split(", |: (?=the|my|it)", part) if _MARK.search(piece))
    for key in (
        "visibility.plain",
        "visibility.unseen",
        "visibility.seen",
        "visibility.shows",
        "words.negation",
        "details.agents",
    ):
        words = cues[key].sub("", words)
    return not re.search("[a-z]{2}", words)


def _is_taken_back(marked: str, cues: Cues) -> bool:
    """As in "it is in the request, but not in my export" and "but I cannot see it"."""
    later = (clause for clause in _CLAUSE_BREAK.split(marked)[1:] if _REFERS_BACK.search(clause))
    return bool(_DENIES_THE_PLACE.search(marked) or cues["visibility.in_vain"].search(marked)) or any(
        _answer(clause, cues) is False for clause in later
    )


def _statements(passages: list[Passage], index: int, last: bool | None, cues: Cues) -> Iterator[Statement]:
    """`last` is what was said just before, which "so is" and "nor is" repeat."""
    sentence = passages[index]
    marked = _marked(sentence.low, cues)
    asks = sentence.kind == "title" or marked.endswith(("?", ":"))
    if (
        marked == sentence.low
        and "visibility" not in sentence.topics
        and not cues["visibility.actions_only"].search(marked)
    ):
        return
    simple = _is_simple(marked, cues)
    if marked != sentence.low:
        for part, stance in _stances(marked, asks, _context(passages, index, asks, cues), cues):
            named = [subject for subject in SUBJECTS if _MARKS[subject] in part]
            if cues["visibility.ellipsis"].search(part):
                stance = last if len(named) == 1 else _polarity(part, cues)
            elif stance and _is_taken_back(marked, cues):
                stance = None
            if stance is not None or (named and not asks):
                sure = simple and _in_known_words(part, cues)
                yield from (Statement(subject, stance, sentence, not named, sure) for subject in named or SUBJECTS)
            last = stance
    general = None
    if marked == sentence.low and not asks and "visibility" in sentence.topics:
        general = _answer(marked, cues) if cues["visibility.both"].search(marked) else None
    if cues["visibility.actions_only"].search(marked) and not cues["words.supposed"].search(marked):
        general = False
    if general is not None:
        yield from (Statement(subject, general, sentence, True, simple) for subject in SUBJECTS)


def visibility_statements(report: Report) -> list[Statement]:
    passages = [s for s in report.passages if "revision" not in s.topics and s not in report.foretelling]
    statements: list[Statement] = []
    for index, sentence in enumerate(passages):
        if "visibility" in sentence.topics or report.cues["visibility.about"].search(sentence.low):
            follows = statements and statements[-1].passage is passages[index - 1]
            statements += _statements(passages, index, statements[-1].visible if follows else None, report.cues)
    return statements
