from studio.trace.agents.dsh.log import NAME, read, recognises

__all__ = ["NAME", "read", "recognises"]
