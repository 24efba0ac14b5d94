"""The write-up and the prediction: finding them, and reading what they claim."""

from studio.facts import Facts
from studio.submission.documents import Document
from studio.writeup.finding import handed_in
from studio.writeup.prediction import predictions
from studio.writeup.uncued import written_documents


def writeup_document(facts: Facts) -> Document | None:
    """The write-up's main file."""
    if not facts.rubric.cues:
        return next(iter(facts.get(written_documents).documents), None)
    writeups = facts.get(handed_in).writeups
    return writeups[0].documents[0] if writeups else None


def prediction_document(facts: Facts) -> Document | None:
    """The prediction's own file, or the write-up if it is a part of that."""
    found = predictions(facts.get(handed_in))
    return found[0].document if found else None


def writeup_files(facts: Facts) -> list[Document]:
    """Every file that is, or may be, a part of the write-up or the prediction."""
    if not facts.rubric.cues:
        return facts.get(written_documents).documents
    found = facts.get(handed_in)
    reports = (*found.writeups, *found.predictions)
    return list(dict.fromkeys(document for report in reports for document in report.documents))


def has_unreadable_writeup(facts: Facts) -> bool:
    """No write-up could be read, but a file that may be one was handed in."""
    if not facts.rubric.cues:
        written = facts.get(written_documents)
        return not written.documents and written.has_unreadable
    found = facts.get(handed_in)
    return not found.writeups and bool(found.unreadable)
