"""From a rubric's `writeup` key to a `Form`, and from a form to its blank files."""

from collections.abc import Iterator, Mapping
from typing import Any

from studio.model.form import Field, Form, Section
from studio.rubric.located_yaml import Table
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


def form_problems(writeup: Table) -> Iterator[Problem]:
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


def blank_files(form: Form, title: str) -> dict[str, bytes]:
    files: dict[str, list[str]] = {form.file: []} if form.file else {}
    for section in form.sections.values():
        files.setdefault(section.file, []).extend(filter(None, _blank_section(section)))
    return {name: ("\n\n".join([f"# {title}", *blocks]) + "\n").encode() for name, blocks in files.items()}
