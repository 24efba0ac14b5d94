"""Sorts the files handed in into code, logs and documents for every check. Nothing is worked out until asked for."""

import posixpath
import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache

from studio.base.globs import matches
from studio.base.text import decode, is_plain_text, is_text
from studio.model.rubric import Rubric
from studio.model.session import Session
from studio.model.submission import Skipped, Submission
from studio.submission.code_files import CodeFile, pick_code_files
from studio.submission.file_names import (
    CLOSED,
    DATA,
    DATA_SET,
    GENERATED,
    LOG_NAME,
    MEDIA,
    PICTURE,
    PROGRAM,
    PROSE,
    SOURCE,
    WRITEUP_NAME,
)
from studio.submission.helper_modules import helpers_of
from studio.submission.intake.item import LINK, UNMERGED
from studio.submission.misplaced_code import in_another_form, without_the_starter
from studio.submission.mistaken_uploads import bare_link, failed_download, holds_link
from studio.submission.project import Project, find_project
from studio.submission.unknown_logs import is_json, looks_like_a_log, of_unknown_form, stand_in
from studio.trace.readers import Captures, read_captures

_HEADINGS_OF_A_WRITEUP = 4
_SHORTEST_JSON_LOG = 500  # Characters. Agents keep short notes in JSON beside their logs.


@lru_cache(maxsize=256)
def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0].lower()


class Roles:
    def __init__(self, rubric: Rubric, submission: Submission, named: Sequence[str] = ()) -> None:
        self._named = named
        self._rubric, self._task, self._form, self._submission = rubric, rubric.task, rubric.form, submission
        self._writeup_name: str | None = (rubric.source.get("writeup") or {}).get("file")
        self._helpers: dict[tuple[object, ...], dict[str, CodeFile]] = {}

    # Code

    @cached_property
    def code(self) -> dict[str, CodeFile]:
        """The student's copy of each candidate and of the check, by its name in the task. Absent if missing."""
        return pick_code_files(self._task, self._submission.files)

    def helpers(self, chosen: Mapping[str, CodeFile] | None = None, staff: Collection[str] = ()) -> dict[str, CodeFile]:
        """The files that the candidates import or open, by path within the draft. None shadows a `staff` file."""
        if chosen is None:
            chosen = {name: file for name, file in self.code.items() if name in self._task.candidates}
        if (key := (*chosen.items(), *staff)) not in self._helpers:
            self._helpers[key] = helpers_of(chosen, self._task, self._submission.files, staff)
        return self._helpers[key]

    @cached_property
    def project(self) -> Project:
        return find_project(self._rubric, self._submission, self._writeup_name, self._named)

    @cached_property
    def written_code(self) -> dict[str, bytes]:
        """By path in the project: what the task calls code, or else each source file that no tool has built."""
        if self._task.source or self._task.tests:
            return {name: data for name, data in (self.project.source | self.project.tests).items() if is_text(data)}
        if self._task.candidates:
            return {name: file.data for name, file in self.code.items() if name in self._task.candidates}
        own = (name for name in self.project.files if self.project.path_of(name) not in self.log_files)
        return {name: self.project.files[name] for name in own if SOURCE.search(name) and not GENERATED.search(name)}

    @cached_property
    def code_paths(self) -> set[str]:
        """Where the files lie that the task calls code, with their rivals and the helpers that they use."""
        paths = {path for file in (*self.code.values(), *self.helpers().values()) for path in (file.path, *file.rivals)}
        if self._task.source or self._task.tests:
            projects = (self.project, *self.project.rivals)
            paths |= {project.path_of(name) for project in projects for name in (*project.source, *project.tests)}
        return paths

    @property
    def has_code(self) -> bool:
        return bool(self.code_paths or self.written_code)

    def is_among_code(self, path: str) -> bool:
        """It lies with a project's source or tests, as a fixture does."""
        is_project = not self._task.named_files or bool(self._task.source or self._task.tests)
        return is_project and any(project.owns(path) for project in (self.project, *self.project.rivals))

    # Files that cannot be read

    @cached_property
    def _beside_code(self) -> dict[str, bytes]:
        """Those that are not code, and not an untouched file of the template."""
        code, given = {file.path for file in self.code.values()}, set(self._task.template.values()) - {b""}
        return {
            path: data
            for path, data in self._submission.files.items()
            if path not in code and data not in given and not self.is_among_code(path)
        }

    @cached_property
    def _links(self) -> list[Skipped]:
        """A repository is full of short files with links, and a write-up with a heading is just a short one."""
        return [
            link
            for path, data in self._beside_code.items()
            if not self._submission.history and _stem(path) != "readme"
            if not (self._has_given_name(path) and b"# " in data)
            if (link := bare_link(path, data))
        ]

    @cached_property
    def unread(self) -> list[Skipped]:
        """Files that could not be opened, or only stand for something else. A project's own archive runs as it is."""
        whole = tuple(f"{path}/" for path in self._submission.archives if self.is_among_code(path))
        closed = (each for each in self._submission.unread if not f"{each.name}/".startswith(whole))
        failed = (failed_download(path, data) for path, data in self._beside_code.items())
        return [*closed, *filter(None, failed), *self._links]

    @cached_property
    def unread_code(self) -> list[Skipped]:
        """Files that may hold code or history that was not found. Beside code, a link leads to something else."""
        task, other = self._task, (MEDIA, DATA_SET, PROSE, CLOSED)
        found = [
            each
            for each in self.unread
            if each not in self._links and not any(kind.search(each.name) for kind in other)
        ]
        for name in (name for name in task.named_files if name not in self.code):
            found += in_another_form(name, self._beside_code)
        found += [*self.missing_pieces, *(() if self.has_code else self._links), *self._links_in_documents]
        return list(dict.fromkeys(found))

    @cached_property
    def missing_pieces(self) -> list[Skipped]:
        """Signs that the program was not run whole, so that any failure of it may be ours."""
        unread = [each for each in self.unread if SOURCE.search(each.name) or self.is_among_code(each.name)]
        pieces = [each for each in unread if each not in self._links]
        # An editor marks an open file with a hidden link.
        linked = (each for each in self._submission.skipped if each.reason == LINK and "/." not in f"/{each.name}")
        pieces += [each for each in (*self._unmerged, *linked) if self._is_task_code(each.name)]
        return [*pieces, *without_the_starter(self._task, self.project, self._submission.files)]

    @cached_property
    def _unmerged(self) -> list[Skipped]:
        return [each for each in self._submission.skipped if each.reason.startswith(UNMERGED)]

    def _is_task_code(self, path: str) -> bool:
        name, task = self.project.name_of(path), self._task
        return name is not None and (name in task.candidates or matches(name, (*task.source, *task.tests)))

    @cached_property
    def _links_in_documents(self) -> list[Skipped]:
        """A write-up that comes alone may say where the rest is."""
        if self.has_code or self.logs or self._submission.history:
            return []
        linking = (path for path in self.documents if holds_link(self._unread_texts.get(path, "")))
        return [Skipped(path, "holds a link that may lead to the rest of the work") for path in linking]

    @cached_property
    def _unread_words(self) -> list[Skipped]:
        """Those that may hold a log or the write-up."""
        other = (PROGRAM, DATA_SET)
        return [each for each in self.unread if not any(kind.search(each.name) for kind in other)]

    @cached_property
    def _other_files(self) -> dict[str, bytes]:
        """What is left to be a log or a document."""
        unread = {each.name for each in self.unread}
        return {path: data for path, data in self._beside_code.items() if path not in unread and data.strip()}

    # Logs

    @cached_property
    def captures(self) -> Captures:
        return read_captures(self._other_files)

    @property
    def sessions(self) -> list[Session]:
        """The logs that a reader took, with their subagents' files merged in."""
        return self.captures.sessions

    @cached_property
    def _unread_texts(self) -> dict[str, str]:
        taken = {*self.captures.files, *(each.name for each in self.captures.refused)}
        return {
            path: decode(data)
            for path, data in self._other_files.items()
            if path not in taken and not PROGRAM.search(path) and is_plain_text(data)
        }

    @cached_property
    def unread_logs(self) -> list[Session]:
        """Files that surely are logs, but are damaged or in a form that no reader takes. Each is one gap."""
        damaged = [_unreadable(each) for each in self.captures.refused]
        texts = self._unread_texts.items()
        return damaged + [of_unknown_form(path, text) for path, text in texts if self._is_unknown_log(path, text)]

    @property
    def logs(self) -> list[Session]:
        """All of them, read or not."""
        return [*self.sessions, *self.unread_logs]

    @cached_property
    def log_files(self) -> frozenset[str]:
        return frozenset([*self.captures.files, *(session.file for session in self.unread_logs)])

    def _is_unknown_log(self, path: str, text: str) -> bool:
        if self._has_given_name(path):
            return False
        return looks_like_a_log(text) or (is_json(text) and self._task.prompt_is_in(text))

    def _tells_of_a_run(self, text: str) -> bool:
        return any(output and output in text for output in (self._task.passing_output, *self._task.baseline_output[:1]))

    def possible_logs(self, *, likely: bool = False) -> list[Session]:
        """Stand-ins for further files that may be a log: unread ones, screenshots, notes with a check's output.

        `likely` leaves out the long shots.
        """
        written = {path for path in self.documents if self._is_named_as_written(path) or self._is_on_form(path)}
        found = [
            _unreadable(each)
            for each in self._unread_words
            if not (likely and (each in self._links or MEDIA.search(each.name)))
        ]
        for path in self._other_files:
            if path in self.log_files or PROGRAM.search(path):
                continue
            text = self._unread_texts.get(path)
            if text is None:
                if not likely and path not in written and not DATA_SET.search(path):
                    found.append(stand_in(path, f"{path}, which is not plain text"))
            elif path in written:
                failure = self._task.baseline_output
                if (
                    not likely
                    and self._task.prompt_is_in(text)
                    and failure
                    and "Traceback (most recent call last)" in text
                ):
                    found.append(stand_in(path, f"what looks like a log pasted into {path}", text))
            elif self._is_likely_log(path, text) or (not likely and self._may_be_log(path, text)):
                found.append(stand_in(path, f"{path}, which is in a form that is not known", text))
        found += [] if likely else map(_unreadable, self._links_in_documents)
        if not likely and not self.logs:
            found += [stand_in(path, f"{path}, which lies among the code") for path in self._logs_among_code]
        return found

    def _is_named_as_log(self, path: str) -> bool:
        """The project's own folder may be called anything, such as `chat-app`."""
        return LOG_NAME.search(self.project.name_of(path) or path) is not None

    def _is_likely_log(self, path: str, text: str) -> bool:
        is_long_json = len(text) >= _SHORTEST_JSON_LOG and is_json(text)
        return (is_long_json and self._is_named_as_log(path)) or (
            self._tells_of_a_run(text) and self._task.prompt_is_in(text)
        )

    def _may_be_log(self, path: str, text: str) -> bool:
        if self._is_named_as_log(path) or self._tells_of_a_run(text) or path.lower().endswith((".jsonl", ".ndjson")):
            return True
        return self._task.prompt_is_in(text) and not self._has_given_name(path)

    @cached_property
    def _logs_among_code(self) -> list[str]:
        given = set(self._task.template.values())
        own = {path: data for path, data in self._submission.files.items() if data not in given}
        return sorted(read_captures({path: own[path] for path in filter(self.is_among_code, own)}).files)

    # Write-up

    @cached_property
    def _given_names(self) -> set[str]:
        names = [name for name in self._task.template if not PROGRAM.search(name) and not DATA.search(name)]
        return {_stem(name) for name in (*names, self._writeup_name or "") if _stem(name)[:1] not in ("", ".")}

    def _has_given_name(self, path: str) -> bool:
        return _stem(path) in self._given_names and not DATA.search(path)

    @property
    def has_given_files(self) -> bool:
        """Some file bears the name of the write-up or of another document that the assignment gives."""
        unread = {each.name for each in self.unread}
        return any(self._has_given_name(path) for path in self._submission.files if path not in unread)

    def _is_named_as_written(self, path: str) -> bool:
        words = set(re.split(r"[\W_]+", _stem(path)))
        named_so = not words.isdisjoint(self._given_names) or bool(WRITEUP_NAME.search(_stem(path)))
        return named_so and not LOG_NAME.search(_stem(path))

    def _is_on_form(self, path: str) -> bool:
        text = self._unread_texts.get(path)
        if text is None:
            return path == self.documents[0] and bool(PROSE.search(path)) and not LOG_NAME.search(path)
        lower = text.lower()
        headings = (*(each.heading for each in self._form.sections.values()), *self._task.table_columns)
        return sum(heading.lower() in lower for heading in headings) >= _HEADINGS_OF_A_WRITEUP

    def _likeliest_first(self, path: str) -> tuple[object, ...]:
        declared = bool(self._writeup_name) and _stem(path) == _stem(self._writeup_name or "")
        is_prediction = _stem(path) == _stem(self._task.prediction_file or "/")
        named_so, form = self._is_named_as_written(path), not PROSE.search(path)
        return not declared, is_prediction, not self._has_given_name(path), not named_so, form, path.count("/"), path

    @cached_property
    def _document_paths(self) -> list[str]:
        paths = (
            path
            for path in self._other_files
            if path not in self.log_files
            and not (PROGRAM.search(path) or DATA.search(path) or posixpath.basename(path).startswith("."))
        )
        return sorted(paths, key=self._likeliest_first)

    @cached_property
    def documents(self) -> list[str]:
        """The files that may be the write-up or the prediction, the likeliest first. No log is among them."""
        return [each for each in self._document_paths if not (PICTURE.search(each) or CLOSED.search(each))]

    @cached_property
    def unreadable_documents(self) -> list[Skipped]:
        """Files that may be the write-up, but are pictures, in a form that is not read, or could not be opened."""
        reason = "is in a form that is not read; save it as Markdown, plain text, .docx or a PDF with text"
        readable = set(self.documents)
        closed = (Skipped(path, reason) for path in self._document_paths if path not in readable)
        unmerged = (each for each in self._unmerged if _stem(each.name) == _stem(self._writeup_name or "/"))
        return [*closed, *self._unread_words, *unmerged]


def _unreadable(skipped: Skipped) -> Session:
    return stand_in(skipped.name, f"{skipped.name}, which {skipped.reason}")
