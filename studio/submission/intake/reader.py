"""Gathers a submission's parts into one set of files, within the limits."""

import io
import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from studio.base import limits
from studio.model.submission import Part, Skipped, Submission
from studio.submission.intake.folders import file_item, is_folder, list_folder, open_regular
from studio.submission.intake.item import Item, Unreadable, megabytes, system_reason, too_large, too_many_entries
from studio.submission.intake.kinds import COMPRESSED, HEAD_BYTES, archive_kind, without_archive_ending
from studio.submission.intake.names import tidy, under, unused

_MOST_SKIPS_LISTED = 100


def read_submission(parts: Sequence[Part]) -> Submission:
    """Whatever cannot be read is listed in `skipped`, and the rest is still read. It raises for no submission."""
    reader = _Reader()
    for part in parts:
        reader.add(part)
    skipped, rest = reader.skipped[:_MOST_SKIPS_LISTED], reader.skipped[_MOST_SKIPS_LISTED:]
    if rest:
        reason = f"was not read, nor were {len(rest) - 1:,} more files"
        skipped.append(Skipped(rest[0].name, reason, any(skip.has_content for skip in rest)))
    return Submission(dict(sorted(reader.files.items())), skipped)


def _likeliest_first(items: list[Item]) -> list[Item]:
    """If a limit is reached, it should cut off the data set or the video and not the work beside it."""
    if len(items) < limits.SUBMISSION_FILES and sum(item.size for item in items) < limits.SUBMISSION_BYTES // 100:
        return items
    crowd = Counter(item.name.rpartition("/")[0] for item in items)
    return sorted(items, key=lambda item: (item.size > limits.MB, crowd[item.name.rpartition("/")[0]], item.size))


class _Reader:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.skipped: list[Skipped] = []
        self._bytes_left = limits.SUBMISSION_BYTES
        self._entries_left = limits.ARCHIVE_ENTRIES
        # Archives and failed reads leave no file behind, but cost time and memory all the same.
        self._effort_left = 2 * limits.SUBMISSION_BYTES
        self._reads_left = 2 * limits.SUBMISSION_FILES

    def add(self, part: Part) -> None:
        label = part.name or tidy(posixpath.basename((part.member or "").rstrip("/")) or part.path.name)
        try:
            if part.member is None:
                status = part.path.lstat()
                if is_folder(status):
                    self._take_all(list_folder(part.name, part.path), 0)
                else:
                    self._take(file_item(label, part.path, status), part.name, 0)
                return
            from studio.submission.intake.zips import shared_zip

            archive = shared_zip(part.path)
            if part.member.endswith("/"):
                self._take_all(archive.items(part.name, part.member), 0)
            else:
                self._take(archive.item(label, part.member), part.name, 0)
        except (Unreadable, OSError) as error:
            self._skip(label, error)

    def _skip(self, name: str, error: Unreadable | OSError) -> None:
        self.skipped.append(Skipped(name, system_reason(error) if isinstance(error, OSError) else str(error)))

    def _take_all(self, listing: Iterable[Item | Skipped], depth: int) -> None:
        found = list(listing)
        self.skipped += [entry for entry in found if isinstance(entry, Skipped)]
        for item in _likeliest_first([entry for entry in found if isinstance(entry, Item)]):
            self._take(item, item.name, depth)

    def _take(self, item: Item | Skipped, inside: str, depth: int) -> None:
        """Keeps a file or, if it is an archive, its members under the name `inside`."""
        if isinstance(item, Skipped):
            self.skipped.append(item)
            return
        try:
            if item.size <= limits.FILE_BYTES:
                self._spend(item.size)
                data = item.read()
                kind = archive_kind(item.name, data)
                if not (kind and self._unpack(kind, item.name, io.BytesIO(data), inside, depth)):
                    self._keep(item.name, data)
            elif item.path is None:
                raise Unreadable(too_large(limits.FILE_BYTES))
            else:
                # An archive may be large only because of an environment, which is never read.
                with open_regular(item.path) as stream:
                    kind = archive_kind(item.name, stream.read(HEAD_BYTES))
                    if not (kind and self._unpack(kind, item.name, stream, inside, depth)):
                        raise Unreadable(too_large(limits.FILE_BYTES))
        except (Unreadable, OSError) as error:
            self._skip(item.name, error)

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
        """False if it turns out to be a document."""
        if kind == "zip":
            return self._unpack_zip(stream, inside, depth)
        if kind == "tar":
            self._unpack_tar(name, stream, inside, depth)
        elif kind in COMPRESSED:
            self._expand(kind, name, stream, inside, depth)
        else:
            raise Unreadable(f"is a {kind} archive, and only zip and tar archives are read")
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
            self._take_all(archive.items(inside), depth + 1)
        return not archive.is_document

    def _unpack_tar(self, name: str, stream: BinaryIO, inside: str, depth: int, problem: str | None = None) -> None:
        from studio.submission.intake.tars import Tar

        self._allow_archive(depth)
        archive = Tar(stream)
        self._entries_left -= archive.entry_count
        if problem := problem or archive.problem:
            self.skipped.append(Skipped(name, f"{problem}, so only its start was read"))
        self._take_all(archive.items(inside), depth + 1)

    def _expand(self, kind: str, name: str, stream: BinaryIO, inside: str, depth: int) -> None:
        from studio.submission.intake.tars import copy_up_to, expanding

        self._allow_archive(depth)
        stream.seek(0)
        source, plain = expanding(kind, stream), io.BytesIO()
        sound = copy_up_to(source, plain, HEAD_BYTES)
        is_tar = archive_kind("", plain.getvalue()) == "tar"
        limit = limits.SUBMISSION_BYTES if is_tar else limits.FILE_BYTES
        room = min(limit, self._effort_left)
        sound = sound and copy_up_to(source, plain, room)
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
            self._take(Item(member, size, plain.getvalue), member, depth + 1)
