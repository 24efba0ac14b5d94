"""The course's own recorder, which can stand in front of any agent."""

from studio.trace.readers.registry import Agent

AGENT = Agent(logs=["session", "trajectory"])
