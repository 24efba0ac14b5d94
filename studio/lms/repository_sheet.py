"""A sheet that gives each student's git address."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from studio.base.errors import StudioError
from studio.base.text import one_line
from studio.lms.table import CsvTable, heading_key, read_table

# The likeliest first. Those with underscores are GitHub Classroom's.
_IDS = ("id", "student id", "student number", "identifier", "roster_identifier", "sis user id", "user id", "username",
        "login", "github_username", "email", "email address", "student")  # fmt: skip
_ADDRESSES = ("repository", "repo", "student_repository_url", "repository url", "repo url", "git url", "clone url",
              "git address", "git", "url", "address", "link")  # fmt: skip
_COMMITS = ("commit", "commit hash", "commit id", "commit sha", "hash", "sha", "revision", "ref", "tag", "branch")
_NAMES = ("name", "full name", "student name")

_HOST = r"(?:\w[\w.-]*|\[[0-9a-fA-F:.]+\])"
_REMOTE = re.compile(
    rf"(?:https?|ssh|git)://(?:\w[^/@\s]*@)?{_HOST}(?::\d+)?/[^\s-]\S*|(?:\w[\w.-]*@{_HOST}|\w[\w-]*(?:\.[\w-]+)+):[\w~/]\S*"
)
_WITHOUT_SCHEME = re.compile(r"\w[\w-]*(?:\.[\w-]+)+/[^/\s]+/\S+")
_PAGE = re.compile(
    r"(https?://[^/]+/[^/]+/[^?#]+?)"
    r"(?:(?:/-)?/(?:tree|blob|commits?|src(?:/branch|/commit|/tag)?|releases/tag)/([^?#]+?))?/?(?:[?#].*)?"
)


@dataclass(frozen=True)
class Listed:
    id: str
    name: str
    address: str
    """As the sheet has it."""
    commit: str
    """A hash, tag or branch; empty if the sheet gives none."""


@dataclass(frozen=True)
class GitLocation:
    address: str
    """Safe to give to git."""
    page: str = ""
    """What a link to one of the repository's pages shows: a branch or commit, and perhaps a path after it."""


def locate(address: str, beside: Path) -> GitLocation:
    """A path is taken from the sheet's folder. Raises `StudioError` for what git could take as an option or command."""
    if not address:
        raise StudioError("the sheet gives no address")
    if address.isprintable() and not address.startswith("-") and "::" not in re.sub(r"\[[^]]*\]", "", address):
        if address.startswith("file://"):
            return GitLocation(address)
        if _is_there(path := beside / address):
            return GitLocation(str(path.resolve()))
        address = f"https://{address}" if _WITHOUT_SCHEME.fullmatch(address) else address
        if _REMOTE.fullmatch(address):
            page = _PAGE.fullmatch(address)
            return GitLocation(page[1], unquote(page[2] or "")) if page else GitLocation(address)
    raise StudioError("its address is not an https or ssh address, nor a folder on this computer")


def is_remote(address: str) -> bool:
    return bool(_REMOTE.fullmatch(address) or _WITHOUT_SCHEME.fullmatch(address))


def _is_there(path: Path) -> bool:
    try:
        # On Windows, a look at `\\\\host\\share` would already sign in to that host.
        return not str(path).startswith(("\\\\", "//")) and path.exists()
    except OSError:
        return False


def _tidy(cell: str) -> str:
    return cell.strip().strip("\u200b\ufeff").removeprefix("'").strip()


def _address_column(table: CsvTable) -> int | None:
    """A form's sheet has a question as its heading, so the cells decide where no heading does."""
    if (named := table.column(*_ADDRESSES)) is not None:
        return named
    counts = [
        sum(bool(_REMOTE.fullmatch(_tidy(row.cells[place]))) for row in table.rows)
        for place in range(len(table.header))
    ]
    holding = [place for place, count in enumerate(counts) if count]
    return holding[0] if len(holding) == 1 else None


def read_sheet(path: Path) -> list[Listed]:
    if not path.is_file():
        raise StudioError(f"--repos {path} is not a file. Give a CSV file with the columns id and repository.")
    known = set(map(heading_key, (*_IDS, *_ADDRESSES, *_COMMITS, *_NAMES)))
    table = read_table(path, lambda cells: sum(heading_key(cell) in known for cell in cells))
    places = (table.column(*_IDS), table.column(*_NAMES), _address_column(table), table.column(*_COMMITS))
    if places[0] is None or places[2] is None:
        missing = "id" if places[0] is None else "repository"
        raise StudioError(
            f"{path} has no column named {missing}. Its first row must name the columns id and repository."
        )
    found: dict[str, tuple[int, Listed]] = {}
    for row in table.rows:
        student, name, address, commit = ("" if place is None else _tidy(row.cells[place]) for place in places)
        if not student:
            raise StudioError(f"{path}, line {row.line}: the id is empty.")
        listed = Listed(student, one_line(name) or student, address.removeprefix("git clone ").strip("<> "), commit)
        line, first = found.setdefault(student.casefold(), (row.line, listed))
        if (first.address, first.commit) != (listed.address, listed.commit):
            raise StudioError(f"{path}, lines {line} and {row.line}: {student} is there twice. Keep the row to grade.")
    if not found:
        raise StudioError(f"{path} lists no students.")
    return [listed for _, listed in found.values()]
