"""Role labels in a transcript copied by hand: `User:`, `**Assistant**`, `[tool]`, `### Tool result (call_1)`."""

import re
from dataclasses import dataclass
from typing import Literal, cast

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
_EVERYDAY_WORDS = ("run", "read", "me", "you", "update")
_LONGEST_LABEL = 600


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
    """`agent` is the name in the transcript's header, which may serve as a label too."""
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
