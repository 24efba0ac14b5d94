"""Bounds the reading of one submission's documents, since each row and sentence is compared with the capture."""

from studio.base import limits
from studio.base.errors import LimitError
from studio.submission.documents import Document, Table, read_document


class Allowance:
    def __init__(self) -> None:
        self._characters = 0

    def read(self, file: str, data: bytes) -> Document:
        """As `read_document`."""
        if self._characters >= limits.ALL_DOCUMENTS_CHARACTERS:
            raise LimitError(f"comes after {limits.ALL_DOCUMENTS_CHARACTERS:,} characters of other documents")
        document = read_document(file, data)
        self._characters += sum(map(len, document.lines)) + len(document.lines)
        _refuse_outsize(document)
        return document


def _refuse_outsize(document: Document) -> None:
    rows = [row for part in document.parts if isinstance(part, Table) for row in part.rows]
    if len(document.parts) > limits.DOCUMENT_BLOCKS:
        raise LimitError(f"has more than {limits.DOCUMENT_BLOCKS:,} paragraphs, list items and lines of code")
    if len(rows) > limits.DOCUMENT_ROWS:
        raise LimitError(f"has more than {limits.DOCUMENT_ROWS:,} table rows")
    for row in rows:
        if sum(map(len, row.cells)) > limits.ROW_CHARACTERS:
            raise LimitError(f"has a table row of more than {limits.ROW_CHARACTERS:,} characters, at line {row.line}")
