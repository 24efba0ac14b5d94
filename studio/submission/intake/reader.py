"""Gathers a submission's parts into one set of files, within the limits."""

import hashlib
import io
import posixpath
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import BinaryIO

from studio.base import limits
from studio.base.compression import COMPRESSED, Expanding
from studio.model.submission import Part, Skipped, Submission
from studio.submission.intake.folders import file_item, is_folder, list_folder, open_regular
from studio.submission.intake.git_data import GitData, is_bundle
from studio.submission.intake.item import FoundFile, Unreadable, megabytes, reason_for, too_large, too_many_entries
from studio.submission.intake.kinds import (
    HEAD_BYTES,
    archive_kind,
    has_archive_ending,
    without_archive_ending,
)
from studio.submission.intake.names import tidy, under, unused

_MOST_SKIPS_LISTED = 100


def read_submission(parts: Sequence[Part], *, history: bool = False) -> Submission:
    """Whatever cannot be read is listed in `skipped`, and the rest is still read. It raises for no submission.

    A `.git` folder is read only with `history`, or when there is nothing else. Other git data always is.
    """
    reader = _Reader(history)
    for part in parts:
        reader.add(part)
    if not (history or reader.files or reader.git.files):
        return read_submission(parts, history=True)
    return _gathered(reader)


def add_files(submission: Submission, files: Mapping[str, bytes]) -> Submission:
    """As if these lay in it too, under the same limits. A file that it already has stays."""
    reader = _Reader(history=False)
    reader.add_files({name: data for name, data in files.items() if name not in submission.files})
    added = _gathered(reader)
    return replace(
        submission,
        files=dict(sorted((added.files | submission.files).items())),
        skipped=submission.skipped + added.skipped,
        archives=added.archives | submission.archives,
    )


def _gathered(reader: "_Reader") -> Submission:
    skipped, rest = reader.skipped[:_MOST_SKIPS_LISTED], reader.skipped[_MOST_SKIPS_LISTED:]
    if rest:
        reason = f"was not read, nor were {len(rest) - 1:,} more files"
        digest = _digest(" ".join(skip.digest for skip in rest).encode())
        skipped.append(Skipped(rest[0].name, reason, any(skip.has_content for skip in rest), digest))
    files, git = dict(sorted(reader.files.items())), reader.git
    return Submission(files, skipped, reader.archives, dict(sorted(git.files.items())), git.skipped)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _digest_of_unread(item: FoundFile) -> str:
    """Without reading much: the checksum in its archive, else its size and its two ends."""
    if item.checksum:
        return item.checksum
    ends = b""
    with suppress(Unreadable, OSError):
        if item.path:
            with open_regular(item.path) as stream:
                ends = stream.read(limits.MB)
                stream.seek(-limits.MB, io.SEEK_END)
                ends += stream.read()
        elif item.size <= limits.MB:
            ends = item.read()
    return _digest(b"%d %b" % (item.size, ends))


def _likeliest_first(items: list[FoundFile]) -> list[FoundFile]:
    """If a limit is reached, it should cut off the data set or the video and not the work beside it."""
    if len(items) < limits.SUBMISSION_FILES and sum(item.size for item in items) < limits.SUBMISSION_BYTES // 100:
        return items
    crowd = Counter(item.name.rpartition("/")[0] for item in items)
    return sorted(items, key=lambda item: (item.size > limits.MB, crowd[item.name.rpartition("/")[0]], item.size))


class _Reader:
    def __init__(self, history: bool) -> None:
        self._history = history
        self.git = GitData()
        self.archives: dict[str, bytes] = {}
        self.files: dict[str, bytes] = {}
        self.skipped: list[Skipped] = []
        self._bytes_left = limits.SUBMISSION_BYTES
        self._entries_left = limits.ARCHIVE_ENTRIES
        # Archives and failed reads leave no file behind, but cost time and memory all the same.
        self._effort_left = 2 * limits.SUBMISSION_BYTES
        self._large_left = limits.ARCHIVE_BYTES
        self._reads_left = 2 * limits.SUBMISSION_FILES

    def add(self, part: Part) -> None:
        label = part.name or tidy(posixpath.basename((part.member or "").rstrip("/")) or part.path.name)
        try:
            if part.problem:
                raise Unreadable(part.problem)
            if part.member is None:
                status = part.path.lstat()
                if is_folder(status):
                    self._take_all(list_folder(part.name, part.path, history=self._history), 0)
                else:
                    self._take(file_item(label, part.path, status), part.name, 0)
                return
            from studio.submission.intake.zips import shared_zip

            archive = shared_zip(part.path)
            if part.member.endswith("/"):
                git = archive.git_items(part.name, part.member) if self._history else []
                self._take_all([*archive.items(part.name, part.member), *git], 0)
            else:
                self._take(archive.item(label, part.member), part.name, 0)
        except (Unreadable, OSError) as error:
            self._skip(label, error)

    def add_files(self, files: Mapping[str, bytes]) -> None:
        self._take_all((FoundFile(name, len(data), partial(bytes, data)) for name, data in files.items()), 0)

    def _skip(self, name: str, error: Unreadable | OSError, digest: str = "") -> None:
        self.skipped.append(Skipped(name, reason_for(error), digest=digest))

    def _take_all(self, listing: Iterable[FoundFile | Skipped], depth: int) -> None:
        found = self.git.take_from(list(listing))
        self.skipped += [entry for entry in found if isinstance(entry, Skipped)]
        for item in _likeliest_first([entry for entry in found if isinstance(entry, FoundFile)]):
            self._take(item, item.name, depth)

    def _take(self, item: FoundFile | Skipped, inside: str, depth: int) -> None:
        """Keeps a file or, if it is an archive, its members under the name `inside`."""
        if isinstance(item, Skipped):
            self.skipped.append(item)
            return
        data = None
        try:
            if item.size <= limits.FILE_BYTES:
                self._spend(item.size)
                self._take_content(item, data := item.read(), inside, depth)
            elif item.name.lower().endswith(".bundle"):
                self.git.take(item)
            elif item.path:
                # An archive may be large only because of an environment, which is never read.
                with open_regular(item.path) as stream:
                    self._take_large(item, stream, inside, depth)
            elif has_archive_ending(item.name) and item.size <= self._large_left:
                self._large_left -= item.size
                self._take_large(item, io.BytesIO(item.read()), inside, depth)
            else:
                raise Unreadable(too_large(limits.FILE_BYTES))
        except (Unreadable, OSError) as error:
            self._skip(item.name, error, _digest_of_unread(item) if data is None else _digest(data))

    def _take_content(self, item: FoundFile, data: bytes, inside: str, depth: int) -> None:
        if is_bundle(data):
            self.git.take(FoundFile(item.name, len(data), lambda: data))
            return
        kind = archive_kind(item.name, data)
        if kind and inside:
            self.archives[inside] = data
        if not (kind and self._unpack(kind, item.name, io.BytesIO(data), inside, depth)):
            self.archives.pop(inside, None)
            self._keep(item.name, data)

    def _take_large(self, item: FoundFile, stream: BinaryIO, inside: str, depth: int) -> None:
        kind = archive_kind(item.name, stream.read(HEAD_BYTES))
        if not (kind and self._unpack(kind, item.name, stream, inside, depth)):
            raise Unreadable(too_large(limits.FILE_BYTES))

    def _spend(self, size: int) -> None:
        if len(self.files) >= limits.SUBMISSION_FILES or self._reads_left <= 0:
            raise Unreadable(f"is past the limit of {limits.SUBMISSION_FILES:,} files in a submission")
        if size > min(self._bytes_left, self._effort_left):
            raise Unreadable(f"would take the submission past its limit of {megabytes(limits.SUBMISSION_BYTES)}")
        self._reads_left -= 1
        self._effort_left -= size

    def _keep(self, name: str, data: bytes) -> None:
        if self.files.get(name) != data:
            self.files[unused(name, self.files)] = data
            self._bytes_left -= len(data)

    def _unpack(self, kind: str, name: str, stream: BinaryIO, inside: str, depth: int) -> bool:
        """False if it turns out to be a document, or a log as its agent stores it."""
        if kind == "zip":
            return self._unpack_zip(stream, inside, depth)
        if kind in COMPRESSED:
            return self._expand(kind, name, stream, inside, depth)
        if kind != "tar":
            raise Unreadable(f"is a {kind} archive, and only zip and tar archives are read")
        self._unpack_tar(name, stream, inside, depth)
        return True

    def _allow_archive(self, depth: int) -> None:
        if depth >= limits.ARCHIVE_DEPTH:
            raise Unreadable(f"is an archive nested more than {limits.ARCHIVE_DEPTH} deep")
        if self._entries_left < 0:
            raise Unreadable(f"was not opened, as the submission {too_many_entries()}")

    def _unpack_zip(self, stream: BinaryIO, inside: str, depth: int) -> bool:
        from studio.submission.intake.zips import Zip

        self._allow_archive(depth)
        archive = Zip(stream)
        self._entries_left -= archive.entry_count
        if not archive.is_document:
            self._take_all([*archive.items(inside), *(archive.git_items(inside) if self._history else ())], depth + 1)
        return not archive.is_document

    def _unpack_tar(self, name: str, stream: BinaryIO, inside: str, depth: int, problem: str | None = None) -> None:
        from studio.submission.intake.tars import Tar

        self._allow_archive(depth)
        archive = Tar(stream)
        self._entries_left -= archive.entry_count
        if problem := problem or archive.problem:
            self.skipped.append(Skipped(name, f"{problem}, so only its start was read"))
        self._take_all([*archive.items(inside), *(archive.git_items(inside) if self._history else ())], depth + 1)

    def _expand(self, kind: str, name: str, stream: BinaryIO, inside: str, depth: int) -> bool:
        source, plain = Expanding(kind, stream), io.BytesIO()
        sound = source.copy_up_to(plain, HEAD_BYTES)
        is_tar = archive_kind("", plain.getvalue()) == "tar"
        if kind == "zstd" and not (is_tar or has_archive_ending(name)):
            return False
        self._allow_archive(depth)
        limit = limits.SUBMISSION_BYTES if is_tar else limits.FILE_BYTES
        room = min(limit, self._effort_left)
        sound = sound and source.copy_up_to(plain, room)
        size = plain.tell()
        self._effort_left -= size
        problem = None if sound else f"is a damaged or incomplete {kind} file"
        if size > room:
            problem = f"{too_large(limit if room == limit else limits.SUBMISSION_BYTES)} when unpacked"
        if is_tar:
            self._unpack_tar(name, plain, inside, depth, problem)
        elif problem:
            raise Unreadable(problem)
        else:
            member = under(inside, without_archive_ending(posixpath.basename(name)))
            self._take(FoundFile(member, size, plain.getvalue), member, depth + 1)
        return True
