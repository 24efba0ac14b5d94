"""A session that a person copied from any agent's screen."""

from studio.trace.readers.registry import Agent

AGENT = Agent(screens={"log": []})
