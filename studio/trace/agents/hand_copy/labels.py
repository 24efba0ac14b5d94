"""Cuts a hand copy at its labels: `User:`, `**Assistant**`, `[tool]`, `### Tool result (call_1)`."""

import re
from dataclasses import dataclass, replace
from typing import Literal, cast

from studio.trace.readers.text.blocks import TextBlock, fenced_rows

Kind = Literal["human", "agent", "reasoning", "system", "call", "tool", "command", "result", "stranger"]
"""`tool` may be a call or a result; `command` is a call or its arguments; `stranger` is a label that we do not know."""

_WORDS: dict[Kind, str] = {
    "result": (
        r"(?:tool|function|command|shell|bash|terminal|edit|read)[ _-]?(?:results?|outputs?|response|return)"
        r"|results?|outputs?|observation|stdout|stderr|returned"
    ),
    "call": r"(?:tool|function)[ _-]?(?:call|use|request|invocation)|call|action",
    "command": r"command|cmd|input|arguments|args|parameters",
    "tool": (
        r"tool|function|shell|bash|terminal|powershell|exec|ran(?: (?:a )?command)?|run|edit(?:ed)?|read|write|update"
        r"|(?:apply_)?patch"
    ),
    "human": r"user|human|me|you|student|(?:my )?prompt",
    "agent": (
        r"assistant|agent|ai|model|bot|llm|final (?:answer|message)|claude(?: code)?|codex|gemini(?: cli)?"
        r"|(?:github )?copilot|chatgpt|gpt|cursor|opencode|deepseek|aider|cline|windsurf|qwen"
    ),
    "reasoning": r"thinking|thought|reasoning",
    "system": r"system|developer",
}
_TIME = r"[\[(]?(?:\d{4}-\d\d-\d\d[ T])?\d{1,2}:\d\d(?::\d\d)?(?: ?[AP]M|Z)?[\])]?"
_COUNTER = r"\[?#?\d{1,3}[.):\]] |(?:step|turn|message) \d{1,3}[ :.-]{1,3}"
_LEAD = re.compile(rf"(?i)(?:{_TIME} |{_COUNTER})?(?P<open>[^\w$\"'`|/\\+]{{0,16}})(?:{_TIME} |{_COUNTER})?")
# In "Assistant (tool call):" and "Cursor ran command:", the agent's name is not the label.
_BY_AGENT = (
    f"(?:(?:{_WORDS['agent']}) ?"
    r"(?:->|[→:,/(\[-])? ?(?=(?:tool|function)(?:[ _-]?(?:call|use)|\W*$|:)|ran(?: (?:a )?command)?:))?"
)
_ROLE = re.compile(
    f"(?i){_BY_AGENT}(?:{'|'.join(f'(?P<{kind}>{words})' for kind, words in _WORDS.items())})(?!_?[a-z])"
)
_BRACKETS = r"\([^()]{0,120}\)|\[[^\[\]]{0,120}\]"
_ID = r"#?\d{1,4}\b(?!:\d)|id[=: ]{1,2}[\w-]{1,80}|(?:call|toolu|tc|c)_?(?=\w{0,80}\d)\w{1,80}"
_NOTE = f"(?: ?(?:{_BRACKETS}|{_ID}|{_TIME}))"
_CLOSE = re.compile(
    rf"(?i)(?: (?:message|said|says|reply|response))?(?P<note>{_NOTE}{{0,3}})"
    rf"(?P<close>[*_\])]{{0,4}}(?: ?[=-]{{2,40}}(?!>))?)(?P<more>{_NOTE}{{0,2}})"
    r"(?P<colon> ?(?:[:：>→]|->|[—–-](?= ))[*_]{0,2})?"
)
_RESULT_FOR = re.compile(
    r"(?i)(?:tool[ _])?(?:result|output) (?:for|of) (?:id=)?(?P<id>(?=\w{0,80}\d)\w{1,80})(?P<note>[^:]{0,60})(?:: ?|$)"
)
_TOOL_WORD = re.compile(r"(?i)(?:tool|function)_(?:use|call|result)\b")
_EVERYDAY_WORDS = ("run", "read", "me", "you", "update")
_LONGEST_LABEL = 600

TOOL_KINDS = ("call", "tool", "command", "result")

_STRANGER = re.compile(
    r"(?:#{1,6} |\*\*|\[)?(?!\w{0,40}(?:Error|Exception|Warning)|PASS|FAIL|Exit|Status)"
    r"[A-Z][\w.-]{1,24}(?: [\w.]{1,12})?(?:\*\*|\])?:(?:\*\*)?(?: |$)"
)
_CLOSING_TAG = re.compile(r"</(?:user|human|assistant|agent|tool\w{0,10}|result|output)>\s*$")
_DEEPEST_STEP_IN = 4


@dataclass(frozen=True, slots=True)
class Label:
    kind: Kind
    word: str
    """As it was written, in lower case."""
    note: str
    """What stands in brackets beside it: an id, a tool's name, an exit status."""
    rest: str
    """What follows it on the same row."""

    @property
    def says_tool(self) -> bool:
        """An agent's own summary has headings such as "Ran" and "Result", but it does not call them tools."""
        return self.word.startswith(("tool", "function"))


def label_of(row: str, agent: str = "") -> Label | None:
    """`agent` is the name in the log's header, which may serve as a label too."""
    row = row.strip()
    start, opening = (lead.end(), lead["open"].strip()) if (lead := _LEAD.match(row)) else (0, "")
    kind: Kind
    if role := _ROLE.match(row, start):
        kind, word, end = cast(Kind, role.lastgroup), role[role.lastgroup or 0].lower(), role.end()
    elif agent and row[start : start + len(agent)].lower() == agent.lower():
        kind, word, end = "agent", agent.lower(), start + len(agent)
    else:
        return None
    if kind == "call" and opening in ("<-", "←"):
        kind = "result"
    close = _CLOSE.match(row, end, _LONGEST_LABEL + end)
    if close is None:
        return None
    label = Label(kind, word, f"{close['note']} {close['more']}".strip(), row[close.end() :].strip())
    if kind in ("agent", "tool", "human") and (inner := _inner_label(label)):
        return inner
    closed, colon = bool(close["close"] and opening), (close["colon"] or "").strip()
    if opening.endswith(("[", "**")) and not closed and kind not in ("human", "agent"):
        # `[tool: bash] ls` and `**Tool: bash**` keep their details inside the brackets.
        inside, bracket, after = label.rest.partition("**" if "**" in opening else "]")
        if bracket and (colon or "[" in opening):
            return Label(kind, word, label.note, f"{inside} {after.lstrip(':').strip()}".strip())
    if opening.startswith(("==", "--")):
        return Label(kind, word, label.note, label.rest.rstrip("=- ")) if closed or colon else None
    has_colon = bool(colon) and not (colon in "—–-" and word in _EVERYDAY_WORDS)
    is_plainly_a_call = kind in ("call", "result") and label.says_tool and (label.note or "_" in word)
    return label if has_colon or closed or not label.rest or is_plainly_a_call else None


@dataclass(frozen=True, slots=True)
class LabelledBlock:
    label: Label
    block: TextBlock

    @property
    def body(self) -> TextBlock:
        """The rows under the label, after whatever shares its row."""
        return TextBlock(self.block.file, self.block.first, [self.label.rest, *self.block.rows[1:]])


def _inner_label(outer: Label) -> Label | None:
    """As the API has it, a call is part of the assistant's message: `[assistant] tool_use …`, `[tool] result for …`."""
    if answers := _RESULT_FOR.match(outer.rest):
        return Label("result", "tool result", f"id={answers['id']} {answers['note']}", outer.rest[answers.end() :])
    inner = label_of(outer.rest) if _TOOL_WORD.match(outer.rest) else None
    return inner if inner and inner.kind in ("call", "result") and outer.kind != "tool" else None


def entries(body: TextBlock, agent: str) -> list[LabelledBlock]:
    body = replace(body, rows=["" if _CLOSING_TAG.match(row) else row for row in body.rows])
    quoted = fenced_rows(body.rows)
    found = {index: label_of(row, agent) for index, row in enumerate(body.rows) if row.strip() and index not in quoted}
    mid_turn = _rows_in_mid_turn(found)
    labels: dict[int, Label] = {}
    current, margin = None, 0
    for index, label in found.items():
        row = body.rows[index]
        indent, spaced = len(row) - len(row.lstrip()), not index or not body.rows[index - 1].strip()
        if label is None:
            in_output = current is not None and current.kind in ("result", "tool")
            label = Label("stranger", "", "", row) if in_output and spaced and _STRANGER.match(row) else None
        elif current and _is_content(current, label, row, indent - margin, spaced=spaced, mid_turn=index in mid_turn):
            continue
        if label:
            labels[index], current, margin = label, label, indent
    return [LabelledBlock(label, block) for label, block in zip(labels.values(), body.cut_at(labels), strict=True)]


def _rows_in_mid_turn(found: dict[int, Label | None]) -> set[int]:
    """Where `Command:` or `Output:` under a message is the copier's label and not the agent's own heading.

    The agent speaks again later, so this is not its closing summary, and the copier has no plainer label for a call.
    """
    labels = {index: label for index, label in found.items() if label}
    if any(label.says_tool and label.kind != "result" for label in labels.values()):
        return set()
    rows, speaks_again = set(), False
    for index, label in reversed(labels.items()):
        if label.kind in ("agent", "human"):
            speaks_again = label.kind == "agent"
        elif speaks_again:
            rows.add(index)
    return rows


def _is_content(current: Label, label: Label, row: str, step_in: int, *, spaced: bool, mid_turn: bool) -> bool:
    """Whether a row that reads as a label belongs to the entry above it."""
    if step_in > (0 if current.kind == "result" else _DEEPEST_STEP_IN):
        return True
    if row.strip().isalpha() and not spaced and not row.isupper():
        return True  # a bare word in the middle of some text
    if current.kind in TOOL_KINDS and label.kind == "command" and step_in > 0:
        return True  # one of the call's arguments
    if current.kind in TOOL_KINDS:
        return row.startswith(("-", "+")) and not row.startswith(("---", "->", "- "))  # a row of a diff
    return label.kind in TOOL_KINDS and not label.says_tool and not mid_turn and not _has_id(label)


def _has_id(label: Label) -> bool:
    return re.search(r"(?:^|[\s(\[])(?:id\b|call_|toolu_|c\d)", label.note) is not None
