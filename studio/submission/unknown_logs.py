"""Tells a log in a form that no reader takes by its shape: speakers who take turns, in text or in JSON."""

import re
from collections import Counter
from itertools import pairwise

from studio.base.text import first_line, split_lines
from studio.model.session import Note, Session, Span, Unseen

UNKNOWN_FORM = "unknown"
_REMEDY = "Hand in your agent's own log; `studio capture` finds it."
_CHARACTERS_TO_JUDGE_BY = 400_000
_MOST_CHARACTERS_BEFORE = 1_200
_PERSON = re.compile(r"(?i)(?:user|human|you|me)(?:[ _-]?(?:input|message|prompt|query|request|said|turn))?")
_MODEL = re.compile(r"(?i)assistant|agent|model|\bai\b|bot\b|response|gpt|copilot|claude|gemini|cursor|codex")
_JSON_START = re.compile(r'\s*(?:[^\n{\["]{0,200}\n\s*)?(?:\[\s*)?\{\s*"')
_JSON_FIELD = re.compile(r'"(\w{1,30})"\s{0,4}:\s{0,4}"([\w -]{1,30})"')
_TALK_FIELD = re.compile(r'"(?:tool_?calls?|tool_?use|function_?call|tool_?result|toolName|tool_name)"', re.IGNORECASE)
# A name at the start of a line, dressed as any export does it, with a time after it or the words that were said.
_LABEL = re.compile(
    r"[\W_]{0,8}(?:\d[\d\W_T]{3,26})?(?P<name>[^\W\d_][\w.-]{0,20}(?: [^\W\d_]\w{0,15}){0,2})"
    r"(?: ?[(\[·—-].{0,60}?)?[*_\]> =-]{0,8}(?::|$)"
)


def stand_in(file: str, why: str, text: str = "") -> Session:
    """A log of which nothing is understood. `why` is a noun phrase."""
    lines = split_lines(text)
    first, _ = first_line(lines)
    gap = Note(span=Span(file, first, first), kind="gap", text=why, unseen=Unseen(why, may_talk=True))
    return Session(file, UNKNOWN_FORM, {file: lines}, [gap], calls_countable=False, prompts_shown=False, remedy=_REMEDY)


def of_unknown_form(file: str, text: str) -> Session:
    return stand_in(file, f"{file}, which is a log in a form that is not known", text)


def is_json(text: str) -> bool:
    return _JSON_START.match(text) is not None


def looks_like_a_log(text: str) -> bool:
    text = text[:_CHARACTERS_TO_JUDGE_BY]
    return _has_messages(text) if is_json(text) else _has_turns(text)


def _has_messages(text: str) -> bool:
    """One field names the person in some objects and someone else in others, or there are tool calls."""
    values: dict[str, set[str]] = {}
    for name, value in _JSON_FIELD.findall(text):
        values.setdefault(name, set()).add(value)
    speakers = [each for each in values.values() if len(each) > 1 and any(map(_PERSON.fullmatch, each))]
    if any(any(map(_MODEL.search, each)) for each in speakers):
        return True
    return bool(speakers) and (_TALK_FIELD.search(text) is not None or re.search(r"\\n.*\\n", text) is not None)


def _labels(text: str) -> list[tuple[int, str]]:
    """Each with the number of characters above it. What is fenced or quoted is not the file's own."""
    labels, position, fenced = [], 0, False
    for line in text.split("\n"):
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced and not line.startswith(("|", "- ", "* ")) and (label := _LABEL.match(line[:120].rstrip())):
            labels.append((position, label["name"].lower()))
        position += len(line) + 1
    return labels


def _has_turns(text: str) -> bool:
    """The person speaks near the top and is answered. A write-up that quotes a session says much else first."""
    labels = _labels(text)
    asks = [index for index, (_, name) in enumerate(labels) if _PERSON.fullmatch(name)]
    if not asks or labels[asks[0]][0] > _MOST_CHARACTERS_BEFORE:
        return False
    headings_before = len(re.findall(r"(?m)^#{1,6} ", text[: labels[asks[0]][0]]))
    turns = [{name for _, name in labels[start + 1 : end]} for start, end in pairwise([*asks, len(labels)])]
    answerers = Counter(name for turn in turns for name in turn)
    answered = any(_MODEL.search(name) or count >= max(2, len(turns) - 1) for name, count in answerers.items())
    return answered and headings_before <= 1
