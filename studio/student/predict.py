"""Seals the student's prediction before the session."""

from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

from studio.base import limits
from studio.base.errors import StudioError
from studio.base.storage import write_atomically
from studio.model.form import Section
from studio.student.draft import Draft
from studio.submission.documents import read_document
from studio.writeup.cues import has_cue
from studio.writeup.filled_form import Writeup, as_section, read_writeup
from studio.writeup.lines import guidance_of
from studio.writeup.seal import SEAL_FILE, Seal, make_seal, read_seals, write_seals

_SECTION = "prediction"
_OTHER_ENDINGS = (".txt", ".docx", ".rtf")


@dataclass(frozen=True)
class Sealing:
    file: Path
    seal: Seal
    is_new: bool
    """False when this very text had been sealed already."""
    earlier: int
    """How many other texts the seal file records."""
    unrecognised: list[str]
    """Questions whose answers a person will have to find."""


def _read(path: Path, draft: Draft, section: Section) -> Writeup:
    with path.open("rb") as stream:
        data = stream.read(limits.DOCUMENT_BYTES + 1)
    try:
        document = read_document(path.name, data)
    except StudioError as error:
        raise StudioError(f"{path} {error}.") from None
    return as_section(read_writeup(document, draft.rubric.form, guidance_of(draft.rubric)), section)


def _read_prediction(draft: Draft) -> tuple[Path, Writeup]:
    """Notepad and Word save under another ending, and leave the blank form where it was."""
    rubric, section = draft.rubric, draft.rubric.form.sections.get(_SECTION)
    if section is None or section.file == rubric.form.file:
        raise StudioError(f"the assignment '{rubric.id}' has no prediction to seal.")
    given = draft.path / section.file
    saved_as = {f"{stem}{ending}".lower() for stem in (given.name, given.stem) for ending in ("", *_OTHER_ENDINGS)}
    others = (path for path in sorted(given.parent.glob("*")) if path.name.lower() in saved_as)
    blank = None
    for path in filter(Path.is_file, dict.fromkeys([given, *others])):
        if (prediction := _read(path, draft, section)).size:
            return path, prediction
        blank = blank or (path, prediction)
    if blank is None:
        raise StudioError(
            f"there is no {section.file} in {draft.path.resolve()}. "
            "Go to your draft, or make the form with `studio init`."
        )
    return blank


def _unrecognised(path: Path, prediction: Writeup) -> list[str]:
    """Refuses a form that is plainly unanswered. Wording that we do not know is no reason to refuse."""
    answers, fields = prediction.fields(_SECTION), prediction.form.sections[_SECTION].fields
    missing = [each for each in fields if each.id not in answers or not answers[each.id].text]
    text = prediction.sections[_SECTION].text
    missing = [
        each for each in missing if each.id in answers or not has_cue(prediction.form, f"fields.{each.id}", text)
    ]
    if missing and (not prediction.size or any(answer.exact for answer in answers.values())):
        listed = "; ".join(each.label for each in missing)
        raise StudioError(
            f"{path} does not answer: {listed}. Nothing was sealed. "
            "Write each guess in words, and save the file. A wrong guess costs no points."
        )
    return [each.label for each in missing]


def sealed_on(seal: Seal) -> str:
    """By the student's own clock."""
    return f"{seal.time.astimezone():%Y-%m-%d at %H:%M}"


def seal_prediction(draft: Draft, reseal: bool = False) -> Sealing:
    """Seals are only ever added, so the first one is kept."""
    path, prediction = _read_prediction(draft)
    unrecognised = _unrecognised(path, prediction)
    lines = prediction.documents[0].lines
    seal_path = draft.path / SEAL_FILE
    seals = read_seals(str(seal_path), seal_path.read_bytes()) if seal_path.exists() else []
    if same := next((seal for seal in seals if seal.fits(lines)), None):
        return Sealing(path, same, False, len(seals) - 1, unrecognised)
    if seals and not reseal:
        raise StudioError(
            f"{path} has changed since it was sealed on {sealed_on(seals[-1])}. If you have not started the "
            "agent yet, run `studio predict --reseal`; the earlier seal is kept. Otherwise undo the change."
            + (f" This is what you sealed:\n\n{seals[-1].text}" if seals[-1].text else "")
        )
    seal = make_seal(lines, datetime.now(timezone.utc).replace(microsecond=0))
    write_atomically(seal_path, write_seals([*seals, seal]), durable=True)
    return Sealing(path, seal, True, len(seals), unrecognised)


def agent_prompt(draft: Draft, seal: Seal | None) -> str:
    prompt = draft.rubric.task.prompt
    return f"{prompt} (For my records, and nothing to act on: prediction seal {seal.short}.)" if seal else prompt
