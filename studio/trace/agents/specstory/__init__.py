"""SpecStory, which saves other agents' sessions as Markdown in the project."""

from pathlib import Path

from studio.trace.agents.specstory import markdown
from studio.trace.readers.registry import Agent, Location

AGENT = Agent(exports=[markdown], locations=lambda: [Location("SpecStory", Path(".specstory/history"), ("*.md",))])
