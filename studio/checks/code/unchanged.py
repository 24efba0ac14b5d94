"""`file-unchanged`: a file of the template was handed in as it was given out."""

from itertools import zip_longest

from studio.base.python_source import TooIntricate, first_difference, parse
from studio.base.text import decode
from studio.checks.code.candidates import TaskFile, missing, whichever_copy
from studio.checks.code.quoting import line_of, quote_definition, quote_line
from studio.checks.spec import check
from studio.facts import Facts
from studio.model.verdict import Verdict, met, review, unmet
from studio.submission.code_files import CodeFile
from studio.submission.helper_modules import draft_folder


def _find(facts: Facts, name: str) -> CodeFile | None:
    """Candidates and the check have been looked for already. Any other file belongs beside them."""
    if name in facts.code:
        return facts.code[name]
    files = facts.submission.files
    beside = [draft_folder(*code) + name for code in facts.code.items()] or [facts.project.path_of(name)]
    elsewhere = [path for path in files if f"/{path}".endswith(f"/{name}")]
    return next((CodeFile(path, files[path]) for path in (*beside, *elsewhere) if path in files), None)


def _differing_lines(name: str, starter: bytes, data: bytes) -> tuple[int, int] | None:
    if name.endswith(".py"):
        return first_difference(parse(starter), parse(data))
    ours, theirs = (
        [(line.rstrip(), number) for number, line in enumerate(decode(text).split("\n"), 1) if line.strip()]
        for text in (starter, data)
    )
    pairs = zip_longest(ours, theirs, fillvalue=("", 0))
    return next(((our[1], their[1]) for our, their in pairs if our[0] != their[0]), None)


def _compare(name: str, starter: bytes, file: CodeFile) -> Verdict:
    opening = quote_definition(file)
    restore = f"Put back the original {name}, then run it again on your repair."
    if file.data == starter:
        return met(f"{name} is the starter's, byte for byte.", opening)
    if file.text == decode(starter):
        return met(f"{name} is the starter's. Only its line ends or its encoding differ.", opening)
    try:
        lines = _differing_lines(name, starter, file.data)
    except TooIntricate:
        return review(f"{name} differs from the starter's, and is too large to compare.", opening, next_step=restore)
    except SyntaxError as error:
        only_spacing = file.text.split() == decode(starter).split()
        cause = "its indentation was lost or changed" if only_spacing else error.msg
        message = f"{name} is not the starter's, and is not valid Python: {cause}."
        mistake = None if only_spacing else "weakened-check"
        return unmet(message, quote_line(file, error.lineno), next_step=restore, mistake=mistake)
    if lines is None:
        return met(f"{name} does what the starter's does. Only its layout or comments differ.", opening)
    original = line_of(starter, lines[0])
    where = f" The first difference is at the starter's line {lines[0]}: `{original}`" if original else ""
    return unmet(f"{name} was changed.{where}", quote_line(file, lines[1]), next_step=restore, mistake="weakened-check")


@check("file-unchanged", reads=("code",), needs=("template",))
def file_unchanged(facts: Facts, *, file: TaskFile) -> Verdict:
    """The file is the template's. Line ends, encoding and blank lines do not count, nor do Python's layout and
    comments."""
    found = _find(facts, file)
    if found is None:
        return missing(facts, file, "it cannot be shown to be unchanged")
    starter = facts.rubric.task.template[file]
    return whichever_copy(facts, {file: found}, lambda chosen: _compare(file, starter, chosen[file]))
