"""Readers of records that were made for people to read: exports, copies of a screen, and copies made by hand."""

from typing import TYPE_CHECKING

from studio.trace.readers.text import (
    claude_screen,
    codex_export,
    codex_screen,
    copilot_markdown,
    gemini_markdown,
    hand_copied,
    opencode_markdown,
)

if TYPE_CHECKING:
    from studio.trace.readers.registry import Reader

# A hand copy comes last: most of the other forms have role labels too.
READERS: tuple["Reader", ...] = (
    codex_export,
    gemini_markdown,
    opencode_markdown,
    copilot_markdown,
    claude_screen,
    codex_screen,
    hand_copied,
)
