"""VS Code stores a chat as one JSON object, or as the operations that build that object."""

from dataclasses import dataclass, field
from typing import Any

from studio.model.session import Span
from studio.trace.readers.source import JsonRow, Source
from studio.trace.readers.values import Json, integer, mapping, mappings, string

_SNAPSHOT, _SET, _PUSH, _DELETE = range(4)
_LONGEST_PATH = 32


@dataclass(slots=True)
class StoredChat:
    source: Source
    state: Json
    turns: list[Json]
    """Also those that the person took back, which later operations remove."""
    places: dict[int, tuple[Json, Span]] = field(default_factory=dict)
    """The operation that wrote each object, by `id`. It keeps the object alive, so that no other gets that `id`."""
    earlier: list[tuple[str, Span]] = field(default_factory=list)
    """Every line that holds a version of a call, with the call's id."""
    not_applied: list[JsonRow] = field(default_factory=list)

    def span_of(self, holder: Json, key: str | None = None) -> Span:
        return self.places[id(holder)][1] if id(holder) in self.places else self.source.span_of(holder, key)


def is_operation(row: Json) -> bool:
    return integer(row.get("kind")) is not None and ("v" in row or "k" in row)


def load(source: Source) -> StoredChat:
    if source.document and not is_operation(source.document):
        return StoredChat(source, source.document, mappings(source.document.get("requests")))
    chat = StoredChat(source, {}, [])
    turns: dict[object, Json] = {}
    for span, row in source.rows:
        _place(chat, row.get("v"), span)
        if row.get("kind") == _SNAPSHOT:
            chat.state = mapping(row, "v")
        elif not _apply(chat.state, row):
            chat.not_applied.append(JsonRow(span, row))
            continue
        path = row.get("k")
        if row.get("kind") == _SNAPSHOT or path == ["requests"]:
            added = chat.state.get("requests") if path is None else row.get("v")
            turns |= {string(turn.get("requestId")) or id(turn): turn for turn in mappings(added)}
        elif isinstance(path, list) and path[0] == "requests" and len(path) == 2 and (turn := mapping(row, "v")):
            turns[string(turn.get("requestId")) or id(turn)] = turn
    chat.turns = list(turns.values())
    return chat


def _place(chat: StoredChat, value: Any, span: Span) -> None:
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            chat.places[id(value)] = value, span
            pending += value.values()
            if isinstance(call := value.get("toolCallId"), str):
                chat.earlier.append((call, span))
        elif isinstance(value, list):
            pending += value


def _apply(state: Json, operation: Json) -> bool:
    path, kind, value = operation.get("k"), operation.get("kind"), operation.get("v")
    if not isinstance(path, list) or not 0 < len(path) <= _LONGEST_PATH or kind not in (_SET, _PUSH, _DELETE):
        return False
    holder: Any = state
    try:
        for key in path[:-1]:
            holder = holder.setdefault(key, {}) if isinstance(holder, dict) else holder[key]
        if kind == _PUSH:
            kept = integer(operation.get("i"))
            items = holder.get(path[-1]) if isinstance(holder, dict) else holder[path[-1]]
            if not all(isinstance(each, list | None) for each in (items, value)) or (value is None and kept is None):
                return False
            items = holder[path[-1]] = [] if items is None else items
            items[len(items) if kept is None else kept :] = value or []
        else:
            holder[path[-1]] = value if kind == _SET else None
    except (TypeError, LookupError):
        return False
    return True
