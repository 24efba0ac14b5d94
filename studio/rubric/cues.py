"""A rubric's cues: the words that find the parts of a write-up made without the template."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from studio.base.shipped import RUBRICS
from studio.rubric.located_yaml import LocatedDict, read_yaml

_SHIPPED = RUBRICS / "cues/session-report.yaml"
_GROUPS = ("sections", "paragraphs", "fields", "columns", "choices", "names")
# Groups of format 1 that judged meaning. They are accepted, and not read.
_RETIRED = "words files could_be details rows deeds citations visibility counts verification revision ai_use"
_CUE = {"type": "array", "minItems": 1, "items": {"type": "string", "minLength": 1, "format": "regex"}}
_GROUP = {"type": "object", "additionalProperties": _CUE}
CUES_SCHEMA: dict[str, Any] = {
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "format": {"enum": [1, 2]},
        "form_of": {"type": "string"},
        "first_questions": {"type": "array"},
        **dict.fromkeys(_GROUPS, _GROUP),
        **{name: {"deprecated": True} for name in _RETIRED.split()},
        "prediction": {"type": "object", "deprecated": True, "properties": {"questions": _GROUP}},
        "decision": {"type": "object", "deprecated": True, "properties": {"options": _GROUP}},
    },
}


def _questions(cues: Mapping[str, Any]) -> Mapping[str, list[str]]:
    return cues.get("prediction", {}).get("questions", {})  # type: ignore[no-any-return]


def _options(cues: Mapping[str, Any]) -> Mapping[str, list[str]]:
    return cues.get("decision", {}).get("options", {})  # type: ignore[no-any-return]


def _cues(cues: Mapping[str, Any]) -> Iterator[tuple[str, list[str]]]:
    if cues.get("format") == 1:
        yield from _cues(read_yaml(_SHIPPED))
    groups = [
        *((group, cues.get(group, {})) for group in _GROUPS),
        ("fields", _questions(cues)),
        ("choices", _options(cues)),
    ]
    yield from ((f"{group}.{name}", patterns) for group, named in groups for name, patterns in named.items())


def cue_patterns(cues: Mapping[str, Any]) -> dict[str, str]:
    """A regular expression for each "group.name". A `*` that ends a word stands for any ending."""
    patterns: dict[str, list[str]] = {}
    for name, own in _cues(cues):
        patterns.setdefault(name, []).extend(re.sub(r"(?<=[^\W\d]{2})\*", r"\\w{0,12}", each) for each in own)
    return {name: "|".join(each) for name, each in patterns.items()}


def complete_writeup(rubric: LocatedDict, template: Collection[str]) -> None:
    """Gives a rubric of the first release its form. It had only cues, which could name its questions and options."""
    cues, task = rubric["cues"], rubric["task"]
    if "writeup" not in rubric:
        writeup = read_yaml(RUBRICS / f"{read_yaml(_SHIPPED)['form_of']}.yaml")["writeup"]
        prose = (name for name in template if name.endswith((".md", ".txt")) and name != task.get("prediction_file"))
        writeup["file"] = min(prose, key=lambda name: "readme" in name.lower(), default=writeup["file"])
        rubric.put("writeup", writeup, rubric.places["cues"])
    sections = rubric["writeup"].get("sections", {})
    decision, prediction, is_whole = sections.get("decision"), sections.get("prediction"), cues.get("format") == 1
    if isinstance(decision, LocatedDict) and _options(cues):
        decision["choices"] = list(dict.fromkeys([*decision.get("choices", []) * (not is_whole), *_options(cues)]))
    if isinstance(prediction, LocatedDict) and "prediction_file" in task:
        prediction["file"] = task["prediction_file"]
    if isinstance(prediction, LocatedDict) and _questions(cues):
        first = dict(zip(read_yaml(_SHIPPED)["first_questions"], prediction.get("fields", {}).items(), strict=False))
        asked = [*first] * (not is_whole) + [*_questions(cues)]
        prediction["fields"] = dict(first.get(question, (question, question)) for question in asked)
