"""The rubric's cues: their schema, and their patterns compiled once."""

import re
from collections.abc import Mapping
from typing import Any

TOPICS = (
    *("prediction", "details", "table", "visibility", "counts"),
    *("verification", "revision", "ai_use", "decision", "explanation"),
)
COLUMNS = ("location", "context", "call", "result", "next", "observed", "inference")

_NAMES = {
    "words": "common negation placeholder nothing supposed general instruction",
    "files": "writeup backup",
    "sections": " ".join((*TOPICS, "trimming")),
    "could_be": " ".join(topic for topic in TOPICS if topic != "explanation"),
    "columns": " ".join((*COLUMNS, "remarks", "going_on")),
    "prediction": "questions asking no_answer none_made in_prose hindsight reporting outcome past "
    "future answers hints preamble after_the_fact",
    "details": "agent_label no_name agents version_label no_version other_version date vague_date task task_verb",
    "rows": "failed passed run read edit refused fixed how_many commands check_passed check_failed no_such_run",
    "deeds": "run read edit observable other_time before_edit after_edit the_check several_changes lacking "
    "applied not_applied went_wrong bad_news good_news other_copy",
    "citations": "speech earlier tool_result mind reasons sweeping "
    "labelled_observed labelled_inferred other_numbering practice",
    "visibility": "system tools request actions_only both about seen shows filler ellipsis tangled plain in_vain "
    "surmised contrary described borrowed unseen partly elsewhere",
    "counts": "about requests request_like asked calls called partial adjusted retracted lumped uncountable",
    "verification": "own running denied unreal other_copy agent agents_run outcome diff not_looked",
    "revision": "challenge challenger correction substance locates place denied unchanged",
    "ai_use": "ai disclosure own_part agents_part who use unwritten",
    "decision": "options choosing other_object set_aside limiting undecided wavering synonyms "
    "evidence intended praise hearsay",
}
_CUE = {"type": "array", "minItems": 1, "items": {"type": "string", "minLength": 1, "format": "regex"}}
_NAMED_CUES = {"type": "object", "minProperties": 1, "additionalProperties": _CUE}


def _all_of(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


CUES_SCHEMA = _all_of(
    {"format": {"const": 1}}
    | {
        group: _all_of(
            {
                name: _NAMED_CUES if name in ("questions", "answers", "hints", "options") else _CUE
                for name in names.split()
            }
        )
        for group, names in _NAMES.items()
    }
)


def _whole_words(patterns: list[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!(?<=\w)\w)")


class Cues(dict[str, re.Pattern[str]]):
    """Patterns by "group.name", each compiled when first used."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data = data

    def __hash__(self) -> int:  # type: ignore[override]
        """By identity, so that what is worked out from the cues can be cached."""
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other

    def __missing__(self, key: str) -> re.Pattern[str]:
        patterns: Any = self.data
        for step in key.split(".", 2):
            patterns = patterns[step]
        self[key] = _whole_words(patterns)
        return self[key]

    def named(self, key: str) -> dict[str, re.Pattern[str]]:
        """The cues whose names the rubric chooses: the prediction's questions, the decision's options."""
        group, name = key.split(".")
        return {each: self[f"{key}.{each}"] for each in self.data[group][name]}


_latest = Cues({})


def compiled(data: Mapping[str, Any]) -> Cues:
    """A class is graded against one rubric, so only the latest is kept."""
    global _latest
    if _latest.data is not data:
        _latest = Cues(data)
    return _latest
