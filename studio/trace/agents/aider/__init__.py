"""Aider, which keeps its history in the project."""

from pathlib import Path

from studio.trace.readers.registry import Agent, Location

AGENT = Agent(
    exports={"history": ["# aider chat", "> Aider v"]},
    locations=lambda: [Location("Aider", Path(), (".aider.chat.history.md",))],
)
