"""How Cursor wraps a prompt, and what to tell a student who used it."""

from studio.trace.readers.endings import between

REMEDY = (
    "Cursor's export and log leave out what commands printed, so they cannot show that anything passed or failed. "
    "Install the SpecStory extension, which saves Cursor's chats with their output, and run `studio capture` again. "
    "Or copy each command and its output from the chat into evidence/session.txt."
)


def prompt_in(text: str) -> str | None:
    query = between(text, "user_query")
    return None if query is None else query.strip()
