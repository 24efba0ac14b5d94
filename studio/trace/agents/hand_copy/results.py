"""A tool result in a log copied by hand: where the output ends, and how the command did."""

import re
from dataclasses import dataclass
from textwrap import dedent

from studio.trace.readers import endings
from studio.trace.readers.endings import Ending
from studio.trace.readers.text.blocks import FENCE, TextBlock, fences
from studio.trace.readers.text.screens import CUT_ROW
from studio.trace.readers.text.shell_text import PROMPT, displays_text, marks_work

_STATUS = (
    r"(?:exit(?:ed)?(?:[ _](?:with )?(?:exit )?(?:code|status))?|return[ _]?code|rc|status|code)"
    r"[*_]{0,2}[ :=]{1,3}[*_` ]{0,3}(-?\d{1,3})\b"
)
_STATUS_IN_LABEL = re.compile(rf"(?i)\b{_STATUS}")
_STATUS_FIRST = re.compile(
    rf"(?i)[\s(\[*_>✓✗-]{{0,12}}(?:(?:error|failed|ok|success|command"
    rf"|process)\W{{1,3}}){{0,2}}(?:with )?{_STATUS}[)\]*_`.,;:]{{0,4}}(?: [—–-](?= ))?(?: |$)"
)
_STATUS_LAST = re.compile(rf"(?i)[(\[]{_STATUS}[)\]]\s*$")
_ECHOED = re.compile(r"(?i)\s*(?:exit|status|code|rc)=")
_REFUSED = re.compile(
    r"(?i)\W{0,3}(?:(?:i|user|the user|was|command|call) )?(?:denied|rejected|declined|not (?:run|approved|executed))\b"
)
_STOPPED = re.compile(r"(?i)\W{0,3}(?:interrupted|cancell?ed|aborted|timed out|still running)\b")
_ELISION = re.compile(
    r"(?i)\s{0,12}(?:[\[(<]?(?:\.\.\.|…)[\])>]?\s*$|[\[(<.…].{0,60}\b(?:omitted|truncated|snip(?:ped)?|skipped"
    r"|cut|collapsed"
    r"|hidden|missing|lost|not (?:copied|shown|visible)|(?:could|did) ?n[o']t copy)\b)"
)
_OUTPUT_FIELD = re.compile(r"^\s{0,8}(?:output|stdout): ?(?:\|\n)?")
_NOTHING = re.compile(r"(?i)[\[(]?(?:no output|no content|empty|none)[\])]?")
_SPEECH = re.compile(
    r"(?:I|I'\w{1,2}|I’\w{1,2}|Let me|Let's|Now|Next|The (?!above)|That|This|It|As expected|Done|Fixed|Great|Good)\b"
)
_SENTENCE = re.compile(r"[A-Z][a-z]*[,.!]? ")


@dataclass(slots=True)
class ResultBlock:
    block: TextBlock
    """The label and the output."""
    text: str
    ending: Ending
    cut: bool
    leftover: TextBlock
    """What stands under the same label but is not output."""


def is_elision(row: str) -> bool:
    return bool(_ELISION.match(row) or CUT_ROW.match(row))


def is_status(row: str) -> bool:
    found = _STATUS_FIRST.match(row)
    return found is not None and not row[found.end() :].strip()


def answer_of(body: TextBlock, note: str, command: str) -> ResultBlock:
    """`body` starts with what shares the label's row. `note` is what the label holds in brackets."""
    end, certain = _output_end(body.rows)
    if (work := _other_work(body.part(0, end), command)) < end:
        end, certain = work, work > 1
    rows = dedent("\n".join(row.rstrip() for row in body.rows[1:end] if not FENCE.match(row))).split("\n")
    first = body.rows[0].strip() if end else ""
    text = "\n".join([first, *rows]).strip("\n")
    ending = _ending("\n".join(rows), f"{note} {first}") if is_status(first) else _ending(text, note)
    ending.output = _OUTPUT_FIELD.sub("", ending.output if "\n" in ending.output else ending.output.strip("`"))
    cut = not certain or any(map(is_elision, text.split("\n")))
    return ResultBlock(body.part(0, end), text, ending, cut, body.part(end).trimmed(also=("---",)))


def _other_work(output: TextBlock, command: str) -> int:
    """The first row that announces some other run or edit. An edit's own result may well say "Edited file"."""
    announces = marks_work if command else PROMPT.match
    index = output.find(announces)
    above = output.rows[:index]
    if index == len(output.rows) or (displays_text(command) and any(map(FENCE.match, above))):
        return len(output.rows)
    repeats_command = command and output.rows[index].rstrip().endswith(command) and not any(map(_is_output, above))
    return output.find(announces, index + 1) if repeats_command else index


def _is_output(row: str) -> bool:
    return bool(row.strip()) and not FENCE.match(row) and not is_status(row)


def _output_end(rows: list[str]) -> tuple[int, bool]:
    """A fence ends the output for certain. Without one, it ends where someone seems to be talking."""
    opened, closed = next(fences(rows), (0, 0))
    if closed and not any(map(_is_output, rows[1:opened])):
        after = next((index for index in range(closed + 1, len(rows)) if rows[index].strip()), closed)
        return after + 1 if is_status(rows[after]) else closed + 1, True
    for index in range(1, len(rows)):
        row, spaced = rows[index], not rows[index - 1].strip() and (index > 1 or bool(rows[0].strip()))
        if row.strip() == "---" and spaced:
            return index, True
        if _is_speech(row, spaced=spaced):
            return index, spaced
    return len(rows), True


def _is_speech(row: str, *, spaced: bool) -> bool:
    """It takes less to believe it after a blank row."""
    words = len(row.split())
    if _SPEECH.match(row):
        return words >= (3 if spaced else 6)
    return spaced and words >= 8 and _SENTENCE.match(row) is not None and "exception" not in row


def _ending(text: str, note: str) -> Ending:
    if _REFUSED.match(text) or any(_REFUSED.match(part.strip()) for part in note.split(",")):
        return Ending("", outcome="not-run")
    if _STOPPED.match(text) or _STOPPED.match(note):
        return Ending(text, outcome="unknown")
    above, _, last = text.rpartition("\n")
    code = _STATUS_IN_LABEL.search(note)
    if not code and not _ECHOED.match(text) and (code := _STATUS_FIRST.match(text.partition("\n")[0])):
        text = text[code.end() :].strip("\n")
    elif not code and not _ECHOED.match(last) and is_status(last):
        code, text = _STATUS_FIRST.match(last), above
    elif not code and (code := _STATUS_LAST.search(text[-60:])):
        text = text[: text.rindex(code[0])].rstrip()
    ending = Ending(text, int(code[1])) if code else endings.any_agent(text, None)
    if _NOTHING.fullmatch(ending.output.strip()):
        ending.output = ""
    return ending
