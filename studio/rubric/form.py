"""From a rubric's `writeup` key to a `Form`, and from a form to its blank files."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from studio.base.text import decode
from studio.model.form import Field, Form, Section
from studio.rubric.located_yaml import LocatedDict
from studio.rubric.problems import Problem


def _spelled_out(value: Any, key: str) -> Mapping[str, Any]:
    """A section may be just its heading, and a field just its label."""
    return {key: value} if isinstance(value, str) else value


def _field(name: str, data: Mapping[str, Any]) -> Field:
    return Field(name, data["label"].strip(), tuple(data.get("choices", ())), data.get("equals"))


def _section(name: str, data: Mapping[str, Any], file: str) -> Section:
    fields = tuple(_field(key, _spelled_out(value, "label")) for key, value in data.get("fields", {}).items())
    heading, choices = data["heading"].strip(), tuple(data.get("choices", ()))
    return Section(name, heading, data.get("file", file), data.get("guidance", ""), fields, choices)


def read_form(writeup: Mapping[str, Any], cues: Mapping[str, str]) -> Form:
    file = writeup.get("file", "")
    sections = {name: _spelled_out(each, "heading") for name, each in writeup.get("sections", {}).items()}
    return Form(file, {name: _section(name, each, file) for name, each in sections.items()}, cues)


def form_problems(writeup: LocatedDict) -> Iterator[Problem]:
    if "file" not in writeup:
        yield writeup.place, "the key 'file' is missing"
    seen: dict[str, str] = {}
    for name, section in writeup.get("sections", {}).items():
        heading = _spelled_out(section, "heading").get("heading")
        if heading is None:
            yield section.place, "the key 'heading' is missing"
        elif (first := seen.setdefault(heading.strip().casefold(), name)) != name:
            yield writeup["sections"].places[name], f"the section '{first}' has this heading too"


def _boxes(choices: tuple[str, ...], indent: str = "") -> list[str]:
    return [f"{indent}- [ ] {choice}" for choice in choices]


def _blank_section(section: Section) -> Iterator[str]:
    yield f"## {section.heading}"
    yield "\n".join(f"> {line}" for line in section.guidance.strip().splitlines())
    yield "\n".join(line for each in section.fields for line in (f"- {each.label}:", *_boxes(each.choices, "  ")))
    yield "\n".join(_boxes(section.choices))


def _start_of(section: Section, text: str) -> int | None:
    found = re.search(rf"(?im)^[#*_ \d.)]{{0,12}}{re.escape(section.heading)}(?!\w)", text)
    return found.start() if found else None


def blank_files(form: Form, title: str, template: Mapping[str, bytes]) -> dict[str, bytes]:
    """The form's files that the template lacks, and those that lack a section, with it put in at its place."""
    files = {}
    for name in filter(None, dict.fromkeys([form.file, *(each.file for each in form.sections.values())])):
        given = decode(template[name]) if name in template else f"# {title}\n"
        text, sections = given, [each for each in form.sections.values() if each.file == name]
        if name in template and not any(_start_of(each, given) is not None for each in sections):
            continue  # The staff's own layout, which has no headings to go by.
        for number, section in enumerate(sections):
            if _start_of(section, text) is None:
                later = (_start_of(each, text) for each in sections[number + 1 :])
                at = next((start for start in later if start is not None), len(text))
                blocks = (text[:at].rstrip(), *_blank_section(section), text[at:].rstrip())
                text = "\n\n".join(filter(None, blocks)) + "\n"
        if text != given or name not in template:
            files[name] = text.encode()
    return files
