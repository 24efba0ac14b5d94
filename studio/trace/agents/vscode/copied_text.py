"""What Copy All in VS Code's chat puts on the clipboard. Commands are named, but without their output."""

import re
from collections import Counter

from studio.model.session import Session
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import body_of, gap, message, plain_row
from studio.trace.readers.text.chats import read_chat
from studio.trace.readers.text.recognition import is_commentary, log_start

NAME = "text copied from VS Code's Copilot Chat (prompts and answers only)"
_REMEDY = (
    "Text copied from VS Code's chat leaves out what commands printed and what edits changed. Hand in the log itself: "
    "run `studio capture`, or choose Chat: Export Chat in the command palette and give that file to `studio capture`."
)

_ANSWER = "GitHub Copilot: "
_PERSON = re.compile(r"([\w-]{1,39}): \S")
_AFTER_BLANK = re.compile(r"\n\r?\n([\w-]{1,39}): \S")
_MOST_TO_COUNT = 1_000_000
_ACTION = re.compile(r"^(?:GitHub Copilot: )?(?:Ran terminal command: |(?:Read|Created) \[\]\(\w)", re.MULTILINE)
_HAND_LABEL = re.compile(r"(?im)^\W{0,3}(?:tool (?:call|result|output)|result|output|exit code)\W{0,3}:|^\$ \w")


def _person(source: Source) -> tuple[int, str] | None:
    """Where the first prompt stands, and its label: `User`, or the student's name on GitHub."""
    if "Copilot:" not in source.head or f"\n{_ANSWER}" not in (head := plain_row(source.head)):
        return None
    above = head.partition(f"\n{_ANSWER}")[0].split("\n")
    names = [found[1] for row in above if (found := _PERSON.match(row))]
    # A prompt, or a note above it, can hold other words with a colon. The name comes back after each answer.
    again = Counter(found[1] for found in _AFTER_BLANK.finditer(source.text[:_MOST_TO_COUNT]) if found[1] in names)
    name = "User" if "User" in names else max(names, key=lambda each: again[each], default=None)
    start = log_start(source, lambda row: row.startswith(f"{name}: ")) if name else None
    return None if start is None or name is None else (start, name)


def recognises(source: Source) -> bool:
    """A student who pasted the output in as well has made a hand copy, which shows more."""
    action, person = _ACTION.search(source.head), _person(source)
    if (action or person) and is_commentary(source.head.split("\n"), most_headings=len(source.head)):
        return False  # a write-up that quotes the chat
    if person:
        above = source.head.partition(f"\n{_ANSWER}")[0].split("\n")
        is_chat = person[1] == "User" or not is_commentary(above, most_headings=1)
        return is_chat and (action is not None or not _HAND_LABEL.search(source.head))
    return action is not None and log_start(source, _ACTION.match) is not None


def read(source: Source) -> Session:
    start, name = _person(source) or (0, "User")
    label = re.compile(f"(?P<person>{re.escape(name)}: )|{_ANSWER}")
    body = body_of(source, start)
    session = read_chat(source, "vscode-copy", "Copilot Chat", body, label=label, remedy=_REMEDY)
    if not any(session.messages("human")):  # one answer, copied alone
        session.events = [message("agent", body), gap(body.span, "the commands' output, which the copy leaves out")]
    return session
