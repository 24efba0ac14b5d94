"""Qwen Code, which grew out of Gemini CLI and has most of its tools."""

from studio.trace.readers.locations import home_folder
from studio.trace.readers.registry import Agent, Location


def _locations() -> list[Location]:
    patterns = ("projects/*/chats/*.jsonl", "projects/*/subagents/*/*.jsonl", "tmp/*/chats/*.jsonl")
    return [Location("Qwen Code", home_folder("QWEN_HOME", ".qwen"), patterns)]


AGENT = Agent(logs=["log"], locations=_locations)
