"""A zip of feedback files, named so that Canvas or Moodle hands each to its student."""

import io
import re
import zipfile
from html.parser import HTMLParser
from pathlib import Path

from studio.base.errors import StudioError
from studio.base.text import one_line
from studio.gradebook import feedback_path, load_assessment
from studio.lms.aliases import ATTACHMENT, LABEL
from studio.model.results import Run, RunEntry

_OURS = b"Feedback written by studio"
_PAGE = "feedback.html"
_OPENS_AS_TEXT = (".md", ".txt", ".markdown", ".log", ".py", ".jsonl", ".json")
_BLOCK_STARTS = {"h1": "\n\n# ", "h2": "\n\n## ", "h3": "\n\n### ", "li": "\n- ", "pre": "\n\n    "}
_BLOCK_STARTS |= dict.fromkeys(("p", "summary", "figure"), "\n\n")
_UNSHOWN = ("title", "style", "script")


def check_feedback_target(run: Run, lms: str, path: Path) -> None:
    if lms not in ("canvas", "moodle") or run["lms"] != lms:
        raise StudioError(
            "--feedback needs a Canvas or Moodle download, exported to that same LMS. "
            "For any other, each student's page is in OUT's feedback folder."
        )
    if path.exists() and not _is_ours(path):
        raise StudioError(
            f"{path} exists and is not a feedback zip that studio made. It could be the download: choose another name."
        )


def _is_ours(path: Path) -> bool:
    if not path.is_file() or path.stat().st_size == 0:
        return path.is_file()
    with path.open("rb") as stream:
        stream.seek(max(0, path.stat().st_size - len(_OURS)))
        return stream.read() == _OURS


def feedback_zip(out: Path, lms: str, entries: list[RunEntry]) -> tuple[bytes, list[RunEntry]]:
    """The zip, and the students for whom no file could be named."""
    files, unnamed = {}, []
    for entry in entries:
        page = feedback_path(out, entry["id"]).read_bytes()
        if lms == "moodle":
            label = entry["aliases"].get(LABEL, entry["name"]).replace("_", " ")
            files[f"{label}_{entry['id']}_assignsubmission_file/{_PAGE}"] = page
        elif name := _canvas_name(out, entry):
            files[name] = _zipped({_PAGE: page}) if name.lower().endswith(".zip") else _as_text(page)
        else:
            unnamed.append(entry)
    return _zipped(files), unnamed


def _canvas_name(out: Path, entry: RunEntry) -> str | None:
    """Canvas shows feedback under the name of the file that it answers: the write-up, if that opens as text."""
    attached = {
        key.removeprefix(ATTACHMENT): name for key, name in entry["aliases"].items() if key.startswith(ATTACHMENT)
    }
    assessment = load_assessment(out, entry["key"])
    write_ups = [document["file"] for document in assessment["materials"]["documents"]] if assessment else []
    hosts = [name for ending in (*_OPENS_AS_TEXT, ".zip") for name in attached if name.lower().endswith(ending)]
    if not hosts:
        return None
    # The first two all-digit fields are read as the ids, so a group's number must not come before them.
    label = "".join(filter(str.isalpha, entry["aliases"].get(LABEL, ""))) or "student"
    return f"{label}_{entry['id']}_{attached[min(hosts, key=lambda name: name not in write_ups[:1])]}"


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _OURS
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


class _Text(HTMLParser):
    """The page's own words, so that the text can never say more than the page does."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._within: set[str] = set()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        # Within a block of code, each line is an element.
        self.pieces.append("\n    " if "pre" in self._within else _BLOCK_STARTS.get(tag, " "))
        self._within.add(tag)

    def handle_endtag(self, tag: str) -> None:
        self._within.discard(tag)

    def handle_data(self, data: str) -> None:
        if "pre" in self._within:
            self.pieces.append(data.replace("\n", "\n    "))
        elif self._within.isdisjoint(_UNSHOWN):
            self.pieces.append(one_line(f"<{data}>")[1:-1])


def _as_text(page: bytes) -> bytes:
    parser = _Text()
    parser.feed(page.decode("utf-8"))
    lines = [
        line.rstrip() if line.startswith("    ") else one_line(line) for line in "".join(parser.pieces).split("\n")
    ]
    return (re.sub("\n{3,}", "\n\n", "\n".join(lines)).strip() + "\n").encode("utf-8")
