"""Cuts a transcript copied by hand at its labels, leaving alone the text that only looks like one."""

import re
from dataclasses import dataclass, replace

from studio.trace.readers.text.blocks import Block, fenced_rows
from studio.trace.readers.text.hand_labels import Label, label_of

TOOL_KINDS = ("call", "tool", "command", "result")

_STRANGER = re.compile(
    r"(?:#{1,6} |\*\*|\[)?(?!\w{0,40}(?:Error|Exception|Warning)|PASS|FAIL|Exit|Status)"
    r"[A-Z][\w.-]{1,24}(?: [\w.]{1,12})?(?:\*\*|\])?:(?:\*\*)?(?: |$)"
)
_CLOSING_TAG = re.compile(r"</(?:user|human|assistant|agent|tool\w{0,10}|result|output)>\s*$")
_DEEPEST_STEP_IN = 4


@dataclass(frozen=True, slots=True)
class Entry:
    label: Label
    block: Block

    @property
    def body(self) -> Block:
        """The rows under the label, after whatever shares its row."""
        return Block(self.block.file, self.block.first, [self.label.rest, *self.block.rows[1:]])


def entries(body: Block, agent: str) -> list[Entry]:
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
    return [Entry(label, block) for label, block in zip(labels.values(), body.cut_at(labels), strict=True)]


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
