from studio.facts import Facts

__all__ = ["Facts"]
