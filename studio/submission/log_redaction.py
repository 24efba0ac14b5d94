"""Takes keys out of a session before any view sees it. Afterwards would be too late: half a key matches no pattern."""

from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from studio.base.keys import redact_keys
from studio.model.session import Session, Span

_SHORTEST_KEY = 20


def redact_session(session: Session) -> None:
    """In place. A key that a log holds in pieces is whole only once it is read, so its lines are not enough."""
    lines, session.lines = session.lines, {}
    _Redactor().clean(session)
    session.lines = {file: redact_keys("\n".join(own)).split("\n") if own else own for file, own in lines.items()}


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind)) if is_dataclass(kind) and kind is not Span else ()


class _Redactor:
    def __init__(self) -> None:
        # A result and its command's output are often one text, and a whole request repeats all before it.
        self._redact = cache(redact_keys)

    def clean(self, value: Any) -> Any:
        if isinstance(value, str):
            return self._redact(value) if len(value) >= _SHORTEST_KEY else value
        if isinstance(value, list):
            return [self.clean(item) for item in value]
        if isinstance(value, dict):
            return {self.clean(key): self.clean(item) for key, item in value.items()}
        for name in _field_names(value.__class__):
            if member := getattr(value, name):
                setattr(value, name, self.clean(member))
        return value
