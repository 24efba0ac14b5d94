"""Moodle: `<name>_<participant id>_assignsubmission_<kind>`, as a folder or as the start of each file's name."""

import re
from collections.abc import Collection

from studio.lms.aliases import LABEL
from studio.lms.downloads.download import Download
from studio.lms.tree import Node
from studio.model.submission import Entry

_NAME = re.compile(r"(?P<label>.{0,300}?)_(?P<id>[0-9]{1,20})_assignsubmission_(?P<kind>[a-z0-9]+)(?:_(?P<file>.*))?")


def read(nodes: list[Node], known_ids: Collection[str]) -> Download:
    download = Download()
    entries: dict[str, Entry] = {}
    for node in nodes:
        found = _NAME.fullmatch(node.name)
        if found is None:
            download.strays.append(node)
            continue
        label, participant = found["label"], found["id"]
        entry = entries.setdefault(participant, Entry(participant, label, [], aliases={LABEL: label}))
        entry.parts += node.parts(found["file"] or ("" if found["kind"] == "file" else found["kind"]))
    download.entries = list(entries.values())
    return download
