"""Reads Markdown, plain text, HTML, CSV, .docx and PDF into one small model with line numbers."""

import csv
import posixpath
import re

from studio.base import limits
from studio.base.errors import LimitError, StudioError
from studio.base.text import decode, is_text, split_lines
from studio.submission.documents.blocks import parse_lines
from studio.submission.documents.model import Block as Block
from studio.submission.documents.model import Document as Document
from studio.submission.documents.model import Table as Table
from studio.submission.documents.model import TableRow as TableRow

_NOT_READ = "is in a form that is not read; save it as Markdown, plain text, .docx or a PDF with text"
# Text to a byte test, but mostly markup that would be taken for the writer's words.
_MARKUP_SUFFIXES = {".rtf", ".tex", ".ipynb", ".fodt", ".svg", ".gdoc", ".url", ".webloc"}
# Editors put whole pictures into Markdown. They are no part of its text.
_EMBEDDED = re.compile(r"(data:[\w.+-]{1,20}/[\w.+-]{1,40};base64,)[A-Za-z0-9+/=%]+")


def read_document(file: str, data: bytes) -> Document:
    """Raises StudioError, whose message is a clause to follow the file's name."""
    if len(data) > limits.DOCUMENT_BYTES:
        raise LimitError(f"is larger than {limits.DOCUMENT_BYTES // limits.MB} MB")
    suffix = posixpath.splitext(file)[1].lower()
    if data.startswith(b"%PDF-"):
        from studio.submission.documents.office import pdf_lines

        document = Document(file, pdf_lines(data), form="pdf")
    elif data.startswith(b"PK\x03\x04") and b"word/" in data:
        from studio.submission.documents.office import docx_lines

        document = Document(file, docx_lines(data), form="docx")
    elif not is_text(data) or data.startswith(b"{\\rtf") or suffix in _MARKUP_SUFFIXES:
        raise StudioError(_NOT_READ)
    else:
        document = Document(file, split_lines(_EMBEDDED.sub(r"\1…", decode(data))))
    text = "\n".join(document.lines)
    if len(text) >= limits.DOCUMENT_CHARACTERS:
        raise LimitError(f"holds more than {limits.DOCUMENT_CHARACTERS:,} characters")
    if re.search(r"&#[0-9]{100}", text):  # Python's `html` raises on a long enough one.
        raise StudioError("holds an HTML character reference (&#...) of 100 digits or more")
    document.parts = [_spreadsheet(document.lines)] if suffix == ".csv" else parse_lines(document.lines)
    return document


def _spreadsheet(lines: list[str]) -> Table:
    head = "".join(lines[:3])
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=max(",;\t", key=head.count))
    rows, line = [], 1
    try:
        for cells in reader:
            if any(cells):
                rows.append(TableRow(line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise StudioError(f"is not valid CSV ({error})") from None
    return Table(rows)
