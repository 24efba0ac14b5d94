"""Gradescope: `submission_<id>/` folders, and `submission_metadata.yml` to say whose they are."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from studio.base import limits
from studio.base.errors import StudioError
from studio.base.text import decode
from studio.lms.aliases import EMAIL, SID
from studio.lms.downloads.download import Download
from studio.lms.times import parse_time
from studio.lms.tree import Node
from studio.model.submission import Entry

_METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_[0-9]{1,20}")


def read(nodes: list[Node], known_ids: Collection[str]) -> Download:
    metadata = next((node for node in nodes if node.name == _METADATA), None)
    folders = [node for node in nodes if node.is_folder and _FOLDER.fullmatch(node.name)]
    if metadata is None or not folders:
        return Download()
    records, used = _load(decode(metadata.read())), {metadata, *folders}
    download = Download(strays=[node for node in nodes if node not in used])
    entries = []
    for folder in folders:
        members = _members(folder, records.get(folder.name))
        if not members:
            download.notes.append(f"{_METADATA} does not say whose {folder.name} is; it is graded under that name.")
        elif len(members) > 1:
            names = ", ".join(member.name for member in members)
            download.notes.append(f"{folder.name} is a group's ({names}); each member gets a row.")
        history = (_field(each, "created_at", str) for each in _field(records.get(folder.name), "history", list))
        times = list(filter(None, map(parse_time, history)))
        download.other_times |= {member.id: list(times) for member in members}
        entries += members or [Entry(folder.name, folder.name, folder.parts())]
    for attempts in _by_student(entries):
        download.add_latest(attempts)
    if absent := sorted(set(records) - {folder.name for folder in folders}):
        download.notes.append(f"{_METADATA} lists submissions that have no folder: {', '.join(absent)}.")
    return download


def _load(text: str) -> dict[str, Any]:
    import yaml

    # The base loader keeps every value a string, so that an unquoted id does not become an octal number.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth = 0
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.JSON_DEPTH:
                raise yaml.YAMLError("it is nested too deeply")
        records = yaml.load(text, loader)
    except yaml.YAMLError as error:
        raise StudioError(f"{_METADATA} cannot be read; export the submissions again. ({error})") from None
    return records if isinstance(records, dict) else {}


def _field(record: Any, key: str, kind: type[Any]) -> Any:
    value = record.get(f":{key}", record.get(key)) if isinstance(record, dict) else None
    return value if isinstance(value, kind) and value not in ("null", "~") else kind()


def _members(folder: Node, record: Any) -> list[Entry]:
    """The top-level record is the active attempt, even when its history holds a later one."""
    submitted, others = parse_time(_field(record, "created_at", str)), len(_field(record, "history", list))
    attempt = f"The active one of {others + 1} attempts in Gradescope ({folder.name})." if others else None
    entries = []
    for person in _field(record, "submitters", list):
        aliases = {kind: value for kind in (SID, EMAIL) if (value := _field(person, kind, str).strip())}
        student = aliases.get(SID) or aliases.get(EMAIL) or folder.name
        name = _field(person, "name", str) or student
        entries.append(Entry(student, name, folder.parts(), submitted, attempt=attempt, aliases=aliases))
    return entries


def _by_student(entries: list[Entry]) -> list[list[Entry]]:
    """Students type their own ids, so two may share one. Those go by their addresses."""
    addresses = defaultdict(set)
    for entry in entries:
        addresses[entry.id].add(entry.aliases.get(EMAIL))
    grouped = defaultdict(list)
    for entry in entries:
        if len(addresses[entry.id]) > 1 and EMAIL in entry.aliases:
            entry.id = entry.aliases[EMAIL]
            entry.aliases.pop(SID, None)
        grouped[entry.id].append(entry)
    return list(grouped.values())
