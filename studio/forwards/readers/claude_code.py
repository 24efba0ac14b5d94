from studio.trace.agents.claude_code.log import NAME, read, recognises

__all__ = ["NAME", "read", "recognises"]
