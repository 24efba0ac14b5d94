from studio.submission.documents import Block, Document, Row, Table, read_document

__all__ = ["Block", "Document", "Row", "Table", "read_document"]
