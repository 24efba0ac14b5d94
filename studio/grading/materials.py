"""What a marker needs beside the verdicts: the write-up, the changes, the logs and the commits."""

from collections.abc import Collection

from studio.base.text import clip
from studio.facts import Facts
from studio.grading.commit_materials import add_commits
from studio.grading.outlines import MOST_ROWS, outline
from studio.grading.pictures import pictures_of
from studio.grading.raw_logs import keep_lines
from studio.model.results import Materials, SectionLines, no_materials
from studio.model.session import Session
from studio.model.verdict import Verdict
from studio.submission.unknown_logs import UNKNOWN_FORM
from studio.writeup import found_sections, writeup_files

_DIFF_WIDTH = 200_000
_FILE_DIFF_WIDTH = 30_000


def _changes(facts: Facts) -> str:
    """Every changed file is named, however long the ones before it are."""
    pieces, room = [], _DIFF_WIDTH
    for diff in facts.diffs.values():
        width = min(room, _FILE_DIFF_WIDTH)
        if len(diff) > width:
            lines = diff.split("\n", 2)
            diff = "\n".join([*lines[:2], clip(lines[-1], width) if width > 1 else "", "(the rest is left out)\n"])
        pieces.append(diff)
        room -= len(diff)
    return "".join(pieces)


def _sections(facts: Facts) -> list[SectionLines]:
    places: dict[tuple[str, str], set[int]] = {}
    for found in found_sections(facts):
        for line in (found.start, *found.lines):
            places.setdefault((found.section.id, line.file), set()).add(line.line)
    return [{"id": section, "file": file, "lines": sorted(lines)} for (section, file), lines in places.items()]


def _cited_lines(verdicts: Collection[Verdict], materials: Materials) -> set[tuple[str, int]]:
    quotes = [quote for each in verdicts for quote in each.evidence]
    quotes += [quote for each in verdicts for finding in each.findings for quote in finding.cited]
    cited = {(quote.file, quote.line) for quote in quotes if quote.line}
    return cited | {(row["file"], row["line"]) for row in materials.get("timeline", ())}


def _logs(facts: Facts, cited_files: Collection[str]) -> list[Session]:
    """A text that only may be a log is shown as one where a verdict cites it."""
    sessions = (log.session for log in facts.task_logs)
    return [each for each in sessions if each.format != UNKNOWN_FORM or each.file in cited_files]


def _described(session: Session) -> str:
    return " ".join(filter(None, [session.agent, session.agent_version, f"({session.file})"]))


def gather_materials(facts: Facts, verdicts: Collection[Verdict] = ()) -> Materials:
    materials = no_materials()
    materials["documents"] = [{"file": each.file, "text": "\n".join(each.lines)} for each in facts.get(writeup_files)]
    materials["sections"] = _sections(facts)
    materials["diff"] = _changes(facts)
    if pictures := pictures_of(facts):
        materials["pictures"] = pictures
    add_commits(materials, facts, verdicts)
    cited = _cited_lines(verdicts, materials)
    sessions = _logs(facts, {file for file, _ in cited} - {each["file"] for each in materials["documents"]})
    materials["capture"] = ", ".join(map(_described, sessions))
    materials["outline"] = outline(sessions, cited)
    if len(materials["outline"]) >= MOST_ROWS:
        materials["capture"] += ". After its start, this outline has only what is cited."
    materials["logs"] = keep_lines({file: lines for each in sessions for file, lines in each.lines.items()}, cited)
    return materials
