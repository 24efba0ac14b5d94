"""The write-up as a form: finding its files, its sections and their answers, and following its citations."""

from studio.facts import Facts
from studio.model.submission import Skipped
from studio.submission.documents import Document
from studio.writeup.files import handed_in
from studio.writeup.sections import FoundSection


def writeup_files(facts: Facts) -> list[Document]:
    """Every file that is, or may be, a part of the write-up."""
    found = facts.get(handed_in)
    parts = (*found.writeups, *(each for own in found.own_files.values() for each in own if each.size))
    return list(dict.fromkeys(document for each in parts for document in each.documents))


def found_sections(facts: Facts) -> list[FoundSection]:
    """In the form's order. Where there are rival write-ups, those of the first."""
    found = facts.get(handed_in)
    holders = ((name, found.holding(name)) for name in facts.rubric.form.sections)
    return [each[0].sections[name] for name, each in holders if each and name in each[0].sections]


def prediction_document(facts: Facts) -> Document | None:
    """The prediction's own file, or the write-up if it is a part of that."""
    found = (each for each in facts.get(handed_in).holding("prediction") if "prediction" in each.sections and each.size)
    return next((each.document_of("prediction") for each in found), None)


def unreadable_writeups(facts: Facts) -> list[Skipped]:
    """Files that could not be read, and so may hold a part that was not found."""
    return facts.get(handed_in).unreadable
