"""Takes git's data out from among the files: what commits are made of, and nothing that git would act on."""

import re

from studio.base import limits
from studio.model.submission import Skipped
from studio.submission.intake.item import FoundFile, Unreadable, megabytes, reason_for
from studio.submission.intake.names import GIT_FOLDER

_DATA = re.compile(
    r"HEAD|packed-refs|shallow|(?:refs|reftable)/.+|objects/(?:[0-9a-f]{2}/[0-9a-f]+|pack/[^/]+\.(?:pack|idx|promisor))"
)
_ALTERNATES = re.compile(r"objects/info/(?:http-)?alternates")
# Anything else in a bare repository's folder, such as a write-up, is the student's.
_GITS_OWN = re.compile(
    r"(?:objects|refs|reftable|hooks|info|branches|worktrees|modules|lfs|logs/refs)/"
    r"|(?:config|description|index|packed-refs|shallow|COMMIT_EDITMSG|(?:logs/|[A-Z]+_)?HEAD)\Z"
)


def is_bundle(data: bytes) -> bool:
    return data.startswith((b"# v2 git bundle\n", b"# v3 git bundle\n"))


def _bare_repositories(names: list[str]) -> list[str]:
    """Folders with a HEAD and objects, each ending in `/` unless it is the top."""
    heads = (name.removesuffix("HEAD") for name in names if name == "HEAD" or name.endswith("/HEAD"))
    with_objects = {name[: name.rindex("objects/")] for name in names if "objects/" in name}
    return [folder for folder in heads if folder in with_objects]


def _within_repository(name: str, bare: list[str]) -> str | None:
    """The path within git's own folder, if that is where it lies."""
    _, mark, inner = f"/{name}".partition(f"/{GIT_FOLDER}/")
    if mark:
        return inner
    inside = (name[len(folder) :] for folder in bare if name.startswith(folder))
    return next((inner for inner in inside if _GITS_OWN.match(inner)), None)


class GitData:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.skipped: list[Skipped] = []
        self._bytes_left = limits.HISTORY_BYTES

    def take_from(self, listing: list[FoundFile | Skipped]) -> list[FoundFile | Skipped]:
        """Returns the rest."""
        bare = _bare_repositories([entry.name for entry in listing])[: limits.REPOSITORIES]
        rest, wanted = [], []
        for entry in listing:
            inner = _within_repository(entry.name, bare)
            if inner is None:
                if isinstance(entry, FoundFile) or not entry.name.endswith(GIT_FOLDER):
                    rest.append(entry)
            elif _ALTERNATES.fullmatch(inner):
                self.files[entry.name] = b""
            elif isinstance(entry, Skipped):
                self._skip(entry if _DATA.fullmatch(inner) else None)
            elif _DATA.fullmatch(inner):
                wanted.append(entry)
        # If a limit is reached, it should cut off pictures and not commits.
        for item in sorted(wanted, key=lambda item: item.size):
            self.take(item)
        return rest

    def take(self, item: FoundFile) -> None:
        try:
            if len(self.files) >= limits.HISTORY_FILES:
                raise Unreadable(f"is past the limit of {limits.HISTORY_FILES:,} files in a history")
            if item.size > self._bytes_left:
                raise Unreadable(f"would take the history past its limit of {megabytes(limits.HISTORY_BYTES)}")
            self._bytes_left -= item.size
            self.files[item.name] = item.read()
        except (Unreadable, OSError) as error:
            self._skip(Skipped(item.name, reason_for(error), digest=item.checksum))

    def _skip(self, skipped: Skipped | None) -> None:
        """The first is enough to say that the history is not whole."""
        if skipped and not self.skipped:
            self.skipped.append(skipped)
