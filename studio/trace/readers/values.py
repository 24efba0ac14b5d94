"""Lenient access to JSON values. A value of the wrong type reads as absent, so no shape can crash a reader."""

import json
import re
from datetime import datetime, timezone
from itertools import accumulate
from typing import Any
from urllib.parse import unquote

from studio.base import limits

Json = dict[str, Any]

_LAST_SECOND = 4_102_444_800  # the year 2100
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_DEPTH_CHANGE = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}


def mapping(value: Any, *keys: str) -> Json:
    """The object at `value[keys[0]][keys[1]]...`, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def mappings(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def optional(value: Any) -> str | None:
    return value if isinstance(value, str) else None


def string(value: Any) -> str:
    return value if isinstance(value, str) else ""


def strings(value: Any) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def first_string(holder: Json, *keys: str) -> str | None:
    for key in keys:
        if isinstance(value := holder.get(key), str):
            return value
    return None


def integer(value: Any) -> int | None:
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def identifier(value: Any) -> str | None:
    """An id, which some programs write as a number."""
    return str(value) if isinstance(value, str | int) and value != "" else None


def text_of(content: Any) -> str:
    """A message's content, whether it is a string, a part with `text`, or a list of either."""
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in content)
        return "\n".join(part for part in parts if isinstance(part, str))
    return string(content.get("text") if isinstance(content, dict) else content)


def has_words(value: Any) -> bool:
    """Whether some text in it is more than a label, an id or a number."""
    if isinstance(value, str):
        return len(value.split(maxsplit=1)) > 1
    return any(map(has_words, value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()))


def without_strings(text: str) -> str:
    """The punctuation and line ends of a JSON text."""
    return "".join(text.replace("\\\\", "").replace('\\"', "").split('"')[::2])


def is_too_deep(text: str) -> bool:
    if text.count("{") + text.count("[") <= limits.JSON_DEPTH:
        return False
    brackets = without_strings(text).encode("ascii", "ignore").translate(None, _NOT_BRACKETS)
    return any(map(limits.JSON_DEPTH.__lt__, accumulate(map(_DEPTH_CHANGE.__getitem__, brackets))))


def parsed(value: Any) -> Any:
    """The object that a string holds as JSON; any other value, malformed JSON included, as it is."""
    if isinstance(value, str) and value.lstrip()[:1] == "{" and not is_too_deep(value):
        try:
            return json.loads(value, strict=False)
        except ValueError:
            pass
    return value


def seconds(value: Any) -> float | None:
    """Seconds since the epoch, from an ISO 8601 time or from epoch milliseconds."""
    if isinstance(value, str):
        try:
            moment = datetime.fromisoformat(value.replace("Z", "+00:00"))
            value = (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp() * 1000
        except (ValueError, OverflowError):
            return None
    return value / 1000 if isinstance(value, int | float) and 1000 < value < _LAST_SECOND * 1000 else None


def uri_path(uri: str) -> str:
    """The path in a `file:` address, or in one of a remote machine."""
    path = unquote(re.sub(r"^[\w-]{2,30}://[^/]*", "", uri.partition("#")[0]))
    return path[1:] if re.match("/[A-Za-z]:", path) else path


def tool_names(tools: Any) -> list[str]:
    """Names from a list of tool definitions, in any vendor's nesting."""
    names = strings(tools)
    for tool in mappings(tools):
        members = mappings(tool.get("tools")) or [mapping(tool, "function") or tool]
        names += [name for member in members if (name := first_string(member, "name", "type"))]
    return names


def total(counts: Json, *keys: str) -> int | None:
    """The sum of these members; `None` unless the first is there."""
    return None if integer(counts.get(keys[0])) is None else sum(integer(counts.get(key)) or 0 for key in keys)
