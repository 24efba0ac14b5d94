from studio.submission.documents import Block, Document, Table, read_document
from studio.submission.documents import TableRow as Row

__all__ = ["Block", "Document", "Row", "Table", "read_document"]
