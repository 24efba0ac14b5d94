"""Whether the person objected to a turn: by a flag, by a rating in the log, or by the words of the next message."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from studio.anatomy.segments import Turn
from studio.base.errors import StudioError
from studio.base.text import one_line, plural
from studio.model.session import Note

_CHARACTERS_READ = 4_000
_MOST_TRIGGERS = 6

_START = r"(?:^|(?<=[.!?;:,] ))"
_IT = r"(?:that|this|it|these|those|they|your \w+)"
# After a noun, as in "a function that throws", "that" describes what is wanted.
_SUBJECT = rf"(?:(?:{_START}|(?<=but )|(?<=and ))that|\b(?:this|it|they|your \w+))"
_NOT = r"(?:n'?t| not)"
_BROKEN = r"(?:fail(?:s|ed|ing)|crash(?:es|ed|ing)|broken|breaks|wrong|hangs|throws|raises|errors|missing|red)"

# Pasted code and output are not the person's words.
_QUOTED = re.compile(r'```.*?(?:```|\Z)|`[^`\n]{0,200}`|"[^"\n]{0,200}"|^>[^\n]*', re.DOTALL | re.MULTILINE)
_HARMLESS = re.compile(
    "|".join(
        (
            r"\b(?:nothing(?:'s| is| was)?|not|isn'?t|no longer|never) (?:wrong|broken|bad|fails|crashes)\b",
            r"\b(?:i|we)(?: was| were| am|'m| had it| got it| got that) wrong\b",
            r"\bmy (?:mistake|bad|fault)\b[^.!?;]{0,100}",
            r"\b(?:if|when|whenever|unless|whether|in case|make sure|ensure|so that|(?:check|test|confirm|verify) that)"
            r"\b[^.!?;,]{0,120}",
            r"\bwhat(?:'s| is| was) wrong\b|\bnot (?:the )?wrong\b",
            r"\byou (?:did|do)n'?t (?:have|need) to\b",
            r"^(?:no|nope|nah)[,.!]* (?:thanks|thank you|that'?s (?:all|it|fine|ok\w*|good)|that is (?:all|it|fine)"
            r"|nothing else|(?:it |that )?looks (?:good|fine)|(?:we|i)(?:'re|'m| are| am) (?:done|good)|all good"
            r"|you(?:'re| are| were) right|go ahead|i (?:don'?t have|have no)\b)",
        )
    ),
    re.IGNORECASE,
)
_OBJECTION = re.compile(
    "|".join(
        (
            r"^(?:(?:hm+|um+|uh+|ugh|oh|wait|actually)[,. ]{1,4})?(?:no+|nope|nah)(?=[,.!:;]| [-–—]| no\b| not\b|$)",
            r"^no (?=that|this|it\b|i\b|you\b|don'?t|use\b)",
            rf"{_START}(?:wrong|incorrect|not (?:quite|like that|that|there|really|good enough))\b",
            rf"{_START}(?:stop|wait|hold on)(?=[,.!]| [-–—]|$| \w+ing\b)",
            rf"\b{_IT}(?:'s|'re| is| are| was| looks| seems)(?: \w+)? (?:wrong|incorrect|broken|worse|overkill"
            r"|backwards|unnecessary|too \w+)\b",
            rf"\b{_IT}(?:'s| is| was){_NOT} (?:right|correct|it|true|enough|how|what|the|going to)\b",
            r"\bnot what (?:i|we)\b|\b(?:the )?wrong (?:file|function|place|one|branch|approach|way|thing|test)\b",
            rf"\b(?:does|do|did|is|are|wo|was){_NOT} (?:even )?(?:work|compile|build|pass|fix|help|solve)(?:ing|ed)?\b",
            rf"{_SUBJECT} (?:does|did|wo){_NOT} \w+|{_START}(?:almost|close|nearly),? but\b",
            rf"\bstill (?:\w+ )?(?:{_BROKEN}|fail|crash|not|getting|happens|(?:does|do|is|ca|wo)n'?t)\b",
            r"\b(?:but|except) (?:\w+ ){0,3}still\b|\b(?:it|that|this) still (?:returns|prints|gives|shows|says)\b",
            r"\b(?:is|are) (?:\w+ )?(?:wrong|incorrect)\b|\b(?:that|this|it) only (?:handles|works|fixes|covers)\b",
            r"\b(?:bug|mistake|typo|error) in your\b|\b(?:after|since) your (?:\w+ )?(?:change|edit|fix)",
            r"\bi(?:'m| am)? (?:get|getting|got|see|seeing) (?:\w+ ){0,2}\w*(?:error|exception|traceback)\b",
            r"\byou \w+ed (?:\w+ ){1,4}(?:rather than|instead of)\b|\bnot (?:good|right|correct)(?=[.!,]|$)",
            r"^(?:please )?(?:don'?t|do not|never) (?:touch|change|edit|modify|delete|remove|use|rewrite|hard-?code)\b",
            rf"\bnow (?:{_IT}|the|my|all|every\w*)(?:'s)? (?:\w+ ){{0,3}}{_BROKEN}\b",
            rf"\b{_BROKEN} (?:\w+ ){{0,2}}(?:now|again)\b",
            rf"{_SUBJECT} (?:will |would |just )?(?:{_BROKEN}|broke|break|crash|fail|misses|ignores|skips)\b",
            r"\bsame (?:error|failure|problem|bug|crash)\b|\bmade (?:it|things) worse\b",
            r"\byou(?:'ve| have)? (?:just |also |completely )?(?:broke|broken|forgot|forgotten|missed|ignored|skipped"
            r"|misread|misunderstood|never|deleted|removed|overwrote|introduced|weakened|made up|were supposed to)\b",
            rf"\byou (?:did|have|should|were){_NOT}\b|\byou should have\b",
            rf"\bwhy (?:did|would|are|have)(?:n'?t)? you\b|\bi (?:did{_NOT}|never) (?:ask|say|want|tell)\b",
            rf"\bi (?:said|meant|told you|asked (?:for|you))\b|\bi do{_NOT} (?:like|want) (?:that|this|it|the)\b",
            rf"(?:{_START}|(?<=please )|(?<=you ))(?:revert|undo|redo|roll (?:\w+ )?back|start over|try again)\b",
            rf"\b(?:put|change) (?:\w+ ){{1,3}}back\b|\bdo{_NOT} do (?:that|this|it)\b|\binstead(?=[.!]|$)",
        )
    ),
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Pushback:
    found: bool | None
    source: Literal["flag", "rating", "words", "none"]
    why: str
    words: tuple[str, ...] = ()


def objections(text: str) -> list[str]:
    """The phrases of an English message that object to the work before it."""
    own_words = one_line(_QUOTED.sub(" ", text[:_CHARACTERS_READ].replace("’", "'")))
    found = (match.group().strip() for match in _OBJECTION.finditer(_HARMLESS.sub("…", own_words)))
    return list(dict.fromkeys(found))[:_MOST_TRIGGERS]


def _feedback_by_turn(turns: list[Turn]) -> dict[Turn, list[Note]]:
    """A rating names the message that it is about, which may be in an earlier turn."""
    home = {event.id: turn for turn in turns for event in turn.events if event.id and not isinstance(event, Note)}
    feedback: dict[Turn, list[Note]] = {turn: [] for turn in turns}
    for turn in turns:
        for event in turn.events:
            if isinstance(event, Note) and event.kind == "feedback" and event.subagent is None:
                feedback[home.get(event.id or "", turn)].append(event)
    return feedback


def _judge(turn: Turn, feedback: list[Note]) -> Pushback:
    if rated := [note for note in feedback if note.rating]:
        note = rated[-1]
        return Pushback(note.rating == "negative", "rating", f"rated {note.rating} at line {note.span.line}")
    said = [note.text for note in feedback] + [reply.text or "" for reply in turn.replies]
    if words := tuple(word for text in said for word in objections(text)):
        return Pushback(True, "words", "the person wrote " + ", ".join(f"“{word}”" for word in words), words)
    if any(reply.text is None for reply in turn.replies):
        return Pushback(None, "none", "the person's next message is not in the log")
    if said:
        return Pushback(False, "words", "no words of objection follow")
    return Pushback(False, "none", "no message follows")


def find_pushback(turns: list[Turn], overruled: Mapping[int, bool]) -> dict[Turn, Pushback]:
    for number in overruled:
        if not 1 <= number <= len(turns):
            raise StudioError(f"there is no turn {number}: this log has {plural(len(turns), 'turn')}.")
    return {
        turn: Pushback(overruled[turn.number], "flag", "set on the command line")
        if turn.number in overruled
        else _judge(turn, feedback)
        for turn, feedback in _feedback_by_turn(turns).items()
    }
