"""Tables drawn with pipes or box characters, pasted with tabs, or lined up with spaces."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import zip_longest

from studio.submission.documents.model import NumberedLine, Table, TableRow

Lines = Sequence[NumberedLine]
Found = tuple[Table, int]
"""A table, and the index of the first line after it."""

_RULE = re.compile(r"[\s|:+=\-–—\u2500-\u257f]+")
_BORDER = re.compile(r"[|│┃║](?<!\\.)")
_CODE_SPAN = re.compile(r"`[^`]{1,300}`")
_COLUMN = re.compile(r"\S+(?: \S+)*")
_LEAST_COLUMNS = 4  # With nothing drawn, fewer columns are more likely a form or indented code.


def is_rule(text: str) -> bool:
    """A line that is only drawn: `---`, `|:--|--:|`, `+====+`. A row of empty cells is not one."""
    return _RULE.fullmatch(text) is not None and len(text.strip()) > 2 and bool(text.replace("|", "").strip())


def table_at(lines: Lines, index: int) -> Found | None:
    text = lines[index][1].strip()
    if _BORDER.search(text):
        return _bordered(lines, index)
    if text.count("\t") >= _LEAST_COLUMNS - 1:
        return _tabbed(lines, index)
    return _aligned(lines, index) if text.count("  ") >= _LEAST_COLUMNS - 1 else None


def _text(lines: Lines, index: int) -> str:
    return lines[index][1] if index < len(lines) else ""


def _split(text: str, width: int | None = None) -> list[str]:
    cells = _BORDER.split(text.strip())
    cells = cells[not cells[0] : -1 if not cells[-1] else None]
    if width is not None and len(cells) > width and "`" in text:
        # Markdown splits a cell at a pipe inside backticks, but the writer did not mean it to.
        return _split(_CODE_SPAN.sub(lambda code: _BORDER.sub(r"\\|", code.group()), text))
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _extend(row: TableRow, cells: list[str]) -> None:
    row.cells = [f"{old} {new}".strip() for old, new in zip_longest(row.cells, cells, fillvalue="")]


def _bordered(lines: Lines, start: int) -> Found | None:
    header, below = _split(lines[start][1]), _text(lines, start + 1)
    width = len(header)
    ruled = is_rule(below) and len(re.split(r"[|+\u253c-\u256c]", below)) > 1
    if width < 2 or not (ruled or len(_split(below or _text(lines, start + 2))) == width >= _LEAST_COLUMNS - 1):
        return None
    groups, index = [[TableRow(lines[start][0], header)]], start + 1
    while index < len(lines):
        number, text = lines[index]
        if is_rule(text):
            groups.append([])
        elif _BORDER.search(text):
            text, index = _unwrapped(lines, index, width)
            groups[-1].append(TableRow(number, _split(text, width)))
        elif text.strip() or len(_split(_text(lines, index + 1), width)) != width or is_rule(_text(lines, index + 2)):
            break
        index += 1
    groups = [group for group in groups if group]
    # A grid has a rule under every row, and a row's cells may run over several lines.
    grid = len(groups) > 2 and start > 0 and is_rule(lines[start - 1][1])
    rows = [_joined(group) for group in groups] if grid else [row for group in groups for row in group]
    return Table(rows, exact=all(len(row.cells) == width for row in rows)), index


def _unwrapped(lines: Lines, index: int, width: int) -> tuple[str, int]:
    """A row that an editor wrapped, put back on one line, and the index of its last piece."""
    text = lines[index][1].strip()
    if text.endswith("|") or not text.startswith("|"):
        return text, index
    for last in range(index + 1, min(index + 8, len(lines))):
        text = f"{text} {lines[last][1].strip()}"
        if text.endswith("|") and len(_split(text, width)) == width:
            return text, last
    return lines[index][1], index


def _joined(rows: list[TableRow]) -> TableRow:
    for row in rows[1:]:
        _extend(rows[0], row.cells)
    return rows[0]


def _from_spreadsheet(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if '""' in cell and cell[0] == cell[-1] == '"' else cell


def _tabbed(lines: Lines, start: int) -> Found | None:
    rows, index = [], start
    while index < len(lines):
        number, text = lines[index]
        if text.count("\t") >= _LEAST_COLUMNS - 1:
            rows.append(TableRow(number, [_from_spreadsheet(cell) for cell in text.split("\t")]))
        elif text.strip() or _text(lines, index + 1).count("\t") < _LEAST_COLUMNS - 1:
            break
        index += 1
    even = len({len(row.cells) for row in rows}) == 1
    if not even:
        # Tabs typed to line columns up come in runs.
        packed = [TableRow(row.line, list(filter(None, row.cells))) for row in rows]
        rows = packed if len({len(row.cells) for row in packed}) == 1 else rows
    return (Table(rows, exact=even and "\t" not in _text(lines, index)), index) if len(rows) > 1 else None


def _aligned(lines: Lines, start: int) -> Found | None:
    header = list(_COLUMN.finditer(lines[start][1]))
    if len(header) < _LEAST_COLUMNS:
        return None
    starts = [column.start() for column in header]
    table, index = Table([TableRow(lines[start][0], [column.group() for column in header])]), start + 1
    while index < len(lines):
        number, text = lines[index]
        pieces = list(_COLUMN.finditer(text))
        if not pieces and len(_COLUMN.findall(_text(lines, index + 1))) < _LEAST_COLUMNS:
            break
        if len(pieces) == 1 and pieces[0].start() <= starts[0] and not is_rule(text):
            break
        if pieces and not is_rule(text):
            _add_aligned(table, number, pieces, starts)
        index += 1
    return (table, index) if len(table.rows) > 1 else None


def _add_aligned(table: Table, line: int, pieces: list[re.Match[str]], starts: list[int]) -> None:
    if len(pieces) == len(starts):
        table.rows.append(TableRow(line, [piece.group() for piece in pieces]))
        return
    table.exact = False
    cells = [""] * len(starts)
    for piece in pieces:
        column = max(bisect_right(starts, piece.start() + 1) - 1, 0)
        cells[column] = f"{cells[column]} {piece.group()}".strip()
    if cells[0] and len(pieces) * 2 > len(starts):
        table.rows.append(TableRow(line, cells))
    else:
        _extend(table.rows[-1], cells)
