"""The write-up under a rubric without cues: any document that says more than the template does."""

import posixpath
from dataclasses import dataclass, field

from studio.base import limits
from studio.base.errors import StudioError
from studio.facts import Facts
from studio.submission.documents import Document, read_document
from studio.writeup.finding import template_lines

_SUFFIXES = (".md", ".markdown", ".txt", ".rst", ".html", ".docx", ".pdf", ".doc", ".odt", ".rtf", ".pages", ".tex")


@dataclass
class Written:
    documents: list[Document] = field(default_factory=list)
    """Those with a name from the template first."""
    has_unreadable: bool = False


def written_documents(facts: Facts) -> Written:
    task, files, found = facts.rubric.task, facts.submission.files, Written()
    names = {posixpath.basename(name).lower() for name in task.template}
    code = {file.path for file in facts.code.values()}
    paths = [
        path
        for path in files
        if path.lower().endswith(_SUFFIXES) and path not in facts.captures.files and path not in code
        if files[path] not in task.template.values()
    ]
    paths.sort(key=lambda path: (posixpath.basename(path).lower() not in names, path.count("/"), path))
    given = template_lines(task) | {""}
    for path in paths[: limits.DOCUMENT_FILES]:
        try:
            document = read_document(path, files[path])
        except StudioError:
            found.has_unreadable = True
            continue
        if any(line.strip() not in given for line in document.lines):
            found.documents.append(document)
    return found
