"""What copies of a terminal share: wrapped rows, numbered diffs, a banner, and a start that may have scrolled away."""

import re
from collections.abc import Iterable

from studio.model.session import Call, FileEdit, Message, Note, Session, Span
from studio.trace.readers.completeness import gap_note
from studio.trace.readers.patches import diff_replacements
from studio.trace.readers.text.blocks import TextBlock, with_remedy
from studio.trace.readers.text.recognition import is_commentary
from studio.trace.readers.text.shell_text import HERE_DOCUMENT

CUT_ROW = re.compile(r"\s{0,40}(?:…|\.\.\.) \+\d{1,9} (?:more )?lines?\b.{0,60}$")
RULE = re.compile(r"[╭╰]?[─━]{20}")
_MOST_STRAY_WORDS = 120
_ROWS_TO_A_STRAY_WORD = 6
_NUMBERED = re.compile(r"( {0,24}\d{1,9})(?: ([ +-])(.*)|\s*$)")
_FOLDER = re.compile(r"(?:^|\s\s|│ |(?:cwd|directory): )((?:~|/|[A-Z]:\\)(?:[^\s│…]| (?![\s│]))*)\s*(?:│|$)")
_HOME = r"(?:/home/|/Users/|[A-Z]:\\Users\\)[^/\\\n]{1,64}"


def screen_width(rows: list[str]) -> int:
    """A rule runs from edge to edge. Failing that, the longest row is close."""
    ruled = max((len(row.rstrip()) for row in rows if RULE.match(row)), default=0)
    return ruled if ruled >= 60 else max([60, *map(len, rows)])


def unwrap(rows: list[str], margins: Iterable[int], width: int) -> str:
    """Rows without their margins, joined again where the next word would not have fitted."""
    pieces: list[str] = []
    above, room = "", 0
    delimiters = {word for row in rows if "<<" in row for word in HERE_DOCUMENT.findall(row)}
    for row, margin in zip(rows, margins, strict=False):
        text = _without_margin(row, margin)
        word = text.partition(" ")[0]
        if pieces and word and len(above) + 1 + len(word) > width and text.rstrip(")") not in delimiters:
            # Only a word longer than a whole row is broken in the middle.
            broken = len(above) >= width - 1 and len(above.rpartition(" ")[2]) + len(word) > room
            pieces.append("" if broken else " ")
        elif pieces:
            pieces.append("\n")
        pieces.append(text)
        above, room = row.rstrip(), width - margin
    return "".join(pieces).strip()


def _without_margin(row: str, margin: int) -> str:
    """Bullets and gutter lines count as margin, and so does the padding on the right."""
    return (row[:margin].lstrip(" ●⏺•❯›>!$│└⎿") + row[margin:]).rstrip()


def numbered_edit(path: str, rows: list[str], added: int, removed: int, *, created: bool = False) -> FileEdit:
    """An applied edit from a diff with line numbers. If rows are missing, what changed counts as not shown."""
    edit = FileEdit(path, applied=True, created=created)
    lines: list[str] = []
    gutter, above = 0, ""
    for row in rows:
        found = _NUMBERED.match(row)
        if found and (not gutter or len(found[1]) <= gutter):
            gutter = len(found[1])
            lines.append((found[2] or " ") + (found[3] or "").rstrip())
        elif row.strip() in ("...", "…", "⋮") and len(row.rstrip()) <= gutter + 3:
            lines.append("@@")
        elif CUT_ROW.match(row):
            return edit
        elif row.strip() and lines:
            rest = row[gutter + 2 :].rstrip()
            lines[-1] += _lost_space(above, rest) + rest
            # Padding hides whether the row above ended in a space. A row as long as its padded sequel had none.
            edit.approximate |= above.endswith(" ") or len(above) != len(row) or not row.endswith(" ")
        above = row
    signs = [line[0] for line in lines]
    if (signs.count("+"), signs.count("-")) != (added, removed):
        return edit
    if created:
        edit.after, edit.approximate = "".join(f"{line[1:]}\n" for line in lines), True
    else:
        edit.replacements = diff_replacements("\n".join(["@@", *lines]))
    return edit


def _lost_space(above: str, rest: str) -> str:
    end = above.rstrip()[-1:]
    between_words = end in (",", ":", "=") or (end.isalnum() and rest[:1].isalnum())
    return " " if above.endswith(" ") and between_words and not rest.startswith(" ") else ""


def banner_folder(banner: TextBlock, text: str) -> str | None:
    """The working directory. `~` is spelled out if the copy shows the same folder in full somewhere."""
    found = (_FOLDER.search(row[:400]) for row in banner.rows[:16])
    folder = next(
        (each[1] for each in found if each and each[1].count("/") + each[1].count("\\") > (each[1][0] == "/")), None
    )
    if folder and folder.startswith("~") and (full := re.search(_HOME + re.escape(folder[1:]), text)):
        return full[0]
    return folder


def is_write_up(stray: list[str], rows: int) -> bool:
    """Whether so much stands outside the program's own layout that the screen is only being quoted.

    A long copy also holds more of what the terminal showed between sessions.
    """
    sentences = (words for row in stray if (words := len(row.split())) >= 8)
    return is_commentary(stray, most_headings=1) or sum(sentences) > max(
        _MOST_STRAY_WORDS, rows // _ROWS_TO_A_STRAY_WORD
    )


def finish_screen(session: Session, *, has_banner: bool, remedy: str) -> Session:
    """Marks a start that is missing, and gives the remedy if anything is hidden."""
    events = session.events
    first = next((event for event in events if not (isinstance(event, Message) and event.role == "injected")), None)
    prompted = (isinstance(first, Message) and first.role == "human") or (isinstance(first, Call) and first.by_human)
    if first and not prompted and not (isinstance(first, Note) and first.unseen and first.unseen.may_edit):
        line = events[0].span.line
        events.insert(0, gap_note("the start of the session, which was not copied", Span(session.file, line, line)))
    # With no banner, the first prompt on the screen may not be the first of the session.
    session.hand_copied = not has_banner
    session.calls_countable &= has_banner and prompted
    return with_remedy(session, remedy)
