import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.base import limits
from studio.base.errors import LimitError, StudioError
from studio.submission.documents import Block, Table, read_document
from tests.submission.documents.office_files import docx, pdf

CELLS = [["a", "b", "c", "d"], ["1", "x y", "3", "4"]]
MARKUP = [
    "|",
    "|---|",
    "\n",
    "\n\n",
    "\t",
    "  ",
    "`",
    "```",
    "# ",
    "- ",
    "> ",
    "a",
    "===",
    "+--+",
    "│",
    "\\",
    "**",
    ":",
]
HTML = ["<table>", "</table>", "<tr>", "<td>", "</tr>", "<pre>", "<!--", "-->", "<![", "<html>", "<br>", "&#", "<img>"]


def parts(text, name="a.md"):
    return read_document(name, text.encode()).parts


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("| a | b | c | d |\n|---|---|---|---|\n| 1 | x y | 3 | 4 |", 3),
        ("a | b | c | d\n1 | x y | 3 | 4", 2),
        ("| a | b | c | d |\n|---|---|---|---|\n| 1 | x\ny | 3 | 4 |", 3),
        ("a\tb\tc\td\n1\tx y\t3\t4", 2),
        ("a    b      c    d\n--   --     --   --\n1    x y    3    4", 3),
        ("┌─┬─┬─┬─┐\n│a│b│c│d│\n├─┼─┼─┼─┤\n│1│x y│3│4│\n└─┴─┴─┴─┘", 4),
        ("```\n| a | b | c | d |\n| 1 | x y | 3 | 4 |\n```", 3),
        ("<table>\n<tr><th>a<th>b<th>c<th>d\n<tr><td>1<td><p>x\ny</p><td>3<td>4</table>", 3),
    ],
)
def test_tables_in_every_layout(text, line):
    (table,) = parts(text)
    assert [row.cells for row in table.rows] == CELLS
    assert table.rows[1].line == line


def test_a_spreadsheet_is_one_table():
    (table,) = parts('a;b;c;d\n1;"x y";3;4\n', "table.csv")
    assert [row.cells for row in table.rows] == CELLS


def test_a_pipe_in_code_stays_in_its_cell():
    (table,) = parts("| a | b |\n|---|---|\n| `x | y` | p \\| q |")
    assert table.rows[1].cells == ["`x | y`", "p | q"] and table.exact


def test_a_ragged_table_is_not_exact():
    assert not parts("| a | b | c |\n|---|---|---|\n| 1 | 2 |")[0].exact


def test_lines_are_physical_after_comments_and_separators():
    blocks = parts("<!-- one\ntwo -->\nTitle\n=====\nfirst\u2028still first\n- item\n```\n# code\n```\n> quote")
    assert [(block.kind, block.line) for block in blocks] == [
        *[("heading", 3), ("text", 5), ("item", 6), ("code", 8), ("quote", 10)]
    ]


def test_an_embedded_picture_is_no_part_of_the_text():
    [block] = parts("![shot](data:image/png;base64," + "iVBO" * 200_000 + ") shows it.")
    assert block.text == "![shot](data:image/png;base64,…) shows it."


def test_docx_keeps_headings_and_cells():
    document = read_document("any name", docx("# Title\n\n| a | b | c | d |\n| 1 | x y | 3 | 4 |"))
    heading, table = document.parts
    assert (document.form, heading.kind, heading.text) == ("docx", "heading", "Title")
    assert [row.cells for row in table.rows] == CELLS
    assert "x y" in document.lines[table.rows[1].line - 1]


def test_pdf_gives_its_text():
    assert read_document("a.pdf", pdf("A first line of words\nand (a second) one")).lines[1] == "and (a second) one"


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.pdf", pdf(""), "no text"),
        ("a.pdf", pdf("words " * 20)[:200], "damaged"),
        ("a.docx", docx("words")[:-40], "damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(99), "not read"),
        ("a.txt", b"{\\rtf1 words}", "not read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(name, data, reason):
    with pytest.raises(StudioError, match=reason):
        read_document(name, data)


def test_limits():
    swollen, long = docx("a" * (limits.DOCUMENT_MARKUP_BYTES + 1)), b"a" * (limits.DOCUMENT_CHARACTERS + 1)
    for data in (swollen, long, pdf("words " * 20, limits.DOCUMENT_PAGES + 1)):
        with pytest.raises(LimitError):
            read_document("a", data)


@given(st.lists(st.sampled_from(MARKUP + HTML) | st.text(max_size=3).filter(str.isprintable), max_size=60).map("".join))
def test_every_part_is_on_a_real_line(text):
    document = read_document("a.md", text.encode())
    lines = [part.line for part in document.parts if isinstance(part, Block)]
    lines += [row.line for part in document.parts if isinstance(part, Table) for row in part.rows]
    assert all(1 <= line <= len(document.lines) for line in lines)


@given(st.sampled_from([docx("# A\n\nwords"), pdf("words " * 20)]), st.integers(8, 600), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused(data, place, junk):
    with contextlib.suppress(StudioError):
        assert read_document("a", data[:place] + junk + data[place + 4 :]).file == "a"
