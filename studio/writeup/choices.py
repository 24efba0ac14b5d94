"""The choices that a student ticked or wrote."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from studio.model.form import Form
from studio.writeup.cues import cue_pattern
from studio.writeup.languages import END, START, denials
from studio.writeup.lines import BOX, WrittenLine, sentences, wording, words

STRUCK_OUT = re.compile(r"~~[^~]{1,40}~~")
_NOT_READ = re.compile(f"{STRUCK_OUT.pattern}|_")
_EMPTY_BOX = "[]()☐ "
_CLAUSE_END = re.compile(r"[,;:.!，；：。\n]|\s[-–—]\s|\sbut\s")


@lru_cache(maxsize=32)
def _choices_pattern(cues: tuple[tuple[str, str], ...]) -> re.Pattern[str]:
    spelled = (r"[\W_]{0,2}".join(map(re.escape, wording(choice).split() or [choice])) for choice, _ in cues)
    named = (f"(?P<c{number}>{own}|{cues[number][1]})" for number, own in enumerate(spelled))
    return re.compile(f"{START}(?:{'|'.join(named)}){END}")


def mentions(text: str, choices: Sequence[str], form: Form) -> list[tuple[str, int, int]]:
    """Each choice that the text names, with its start and end. "not visible" is no mention of "visible"."""
    longest_first = sorted(choices, key=len, reverse=True)
    pattern = _choices_pattern(tuple((each, cue_pattern(form, f"choices.{each}")) for each in longest_first))
    found = pattern.finditer(_NOT_READ.sub(lambda each: " " * len(each[0]), text.lower()))
    return [(longest_first[int((each.lastgroup or "c0")[1:])], each.start(), each.end()) for each in found]


def _boxed_choices(line: str, choices: Sequence[str], form: Form) -> Iterator[tuple[str, str | None]]:
    """For each box, the mark in it and the choice beside it. In a line, boxes all lead or all follow."""
    pieces, boxes = BOX.split(line), BOX.findall(line)
    named = [mentions(piece, choices, form) for piece in pieces] if boxes else []
    for number, box in enumerate(boxes):
        before = [each for each, _, end in named[number][-1:] if not wording(pieces[number][end:])]
        after = [each for each, start, _ in named[number + 1][:1] if not wording(pieces[number + 1][:start])]
        yield box.strip(_EMPTY_BOX).lower(), next(iter(before + after if named[0] else after + before), None)


def ticked(text: str, choices: Sequence[str], form: Form) -> dict[str, str]:
    """The choices beside a ticked box, each with its mark. Translated ones are told by their order."""
    boxes = [box for line in text.split("\n") for box in _boxed_choices(line, choices, form)]
    in_order = len(boxes) == len(choices) and sum(bool(mark) for mark, _ in boxes) == 1
    return {name or choices[index]: mark for index, (mark, name) in enumerate(boxes) if mark and (name or in_order)}


def without_boxes(text: str, choices: Sequence[str], form: Form) -> str:
    """What is written beside the boxes and the names of their choices."""
    first, *pieces = BOX.split(text)
    for number, piece in enumerate(pieces):
        named = next(iter(mentions(piece, choices, form)), None)
        pieces[number] = piece[named[2] :] if named and not wording(piece[: named[1]]) else piece
    return " ".join([first, *pieces])


def written_choices(text: str, choices: Sequence[str], form: Form) -> list[str]:
    """Those that are not denied. Once a sentence opens with a choice, a later one counts only if it opens one too."""
    lines = [WrittenLine("", 0, each, "text", 0, own=each) for each in without_boxes(text, choices, form).split("\n")]
    chosen: list[str] = []
    is_settled = False
    for sentence in (part for each in sentences(lines) for part in re.split(r"[:：]|\s[–—]\s", each.quote)):
        named, end = mentions(sentence, choices, form), 0
        opens = bool(named) and not words(sentence[: named[0][1]])
        for choice, start, stop in named if opens or not is_settled else ():
            if not denials(_CLAUSE_END.split(sentence[end:start])[-1]):
                chosen.append(choice)
            end = stop
        is_settled |= opens
    return list(dict.fromkeys(chosen))
