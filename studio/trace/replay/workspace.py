"""The files as the replay goes along."""

from collections.abc import Mapping
from dataclasses import replace

from studio.base import limits
from studio.model.session import Call, FileEdit, Replacement, Span
from studio.trace.replay.model import Change, Doubt, Means, Timeline, Version
from studio.trace.replay.paths import ARBITRARY
from studio.trace.sameness import same_characters

GONE = Version(exists=False)


def _replace_loosely(text: str, replacement: Replacement) -> str | None:
    """Whole lines, matched whatever their white space, for a diff that came off a wrapped screen."""
    lines = text.split("\n")
    old = replacement.old.strip("\n").split("\n")
    for start in range(len(lines) - len(old) + 1):
        if all(same_characters(lines[start + offset], line) for offset, line in enumerate(old)):
            return "\n".join([*lines[:start], replacement.new.strip("\n"), *lines[start + len(old) :]])
    return None


def _edited_text(edit: FileEdit, text: str | None) -> str | None:
    if edit.after is not None:
        return edit.after.replace("\r\n", "\n")
    for replacement in edit.replacements:
        if text is None or not replacement.old or len(text) > limits.SOURCE_BYTES:
            return None
        old, new = replacement.old.replace("\r\n", "\n"), replacement.new.replace("\r\n", "\n")
        if old in text:
            text = replaced(text, old, new, -1 if replacement.everywhere else 1)
        else:
            text = _replace_loosely(text, replacement)
    return text if edit.replacements else None


def replaced(text: str, old: str, new: str, count: int = -1) -> str | None:
    """`None` rather than a result too large to be a source file."""
    times = text.count(old) if count < 0 else count
    return text.replace(old, new, count) if len(text) + times * len(new) <= limits.SOURCE_BYTES else None


class Workspace:
    def __init__(self, root: str, starters: Mapping[str, str], exact: bool = False) -> None:
        self.timeline = Timeline(root, starters)
        self.names = tuple(starters)
        self.exact = exact
        """Files are shown with their white space intact."""
        self.moment = 0
        self.staged: dict[str, Version] = {}
        self.committed: dict[str, Version] = {}
        """Git's index and HEAD, where they differ from the files as the session found them."""
        self.stashes: list[dict[str, Version]] = []

    def tick(self) -> int:
        self.moment += 1
        return self.moment

    def get(self, path: str | None) -> Version:
        return Version() if path is None else self.timeline.version(path)

    def is_watched(self, path: str) -> bool:
        return self.timeline.starter_of(path.replace("\\", "/")) is not None

    def below(self, directory: str) -> list[str]:
        """The files that the replay knows of in a directory, presumed ones included."""
        presumed = (f"{directory}/{name}" for name in self.names)
        seen = (path for path in self.timeline.history if path.startswith(f"{directory}/"))
        return list(dict.fromkeys([*presumed, *seen]))

    def _store(self, path: str, version: Version) -> None:
        self.timeline.history.setdefault(path, []).append((self.tick(), version))

    def write(
        self, path: str, version: Version, call: Call, by: Means, certain: bool = True, edit: FileEdit | None = None
    ) -> None:
        before = self.get(path)
        if version.text is not None and (len(version.text) > limits.SOURCE_BYTES or ARBITRARY in version.text):
            version = replace(version, text=None)
        if not certain:
            version = replace(version, doubt=Doubt("a change that may not have taken effect", call.span, self.moment))
        self._store(path, version)
        if version.text is None or version.text != before.text or before.doubt:
            self.timeline.changes.append(Change(path, self.moment, call, before, version, by, certain, edit))

    def suspect(self, path: str, what: str, call: Call) -> None:
        before = self.get(path)
        after = replace(before, doubt=Doubt(what, call.span, self.moment))
        self._store(path, after)
        self.timeline.changes.append(Change(path, self.moment, call, before, after, "shell", certain=False))

    def doubt(self, what: str, span: Span, *, may_run: bool = False, may_edit: bool = True) -> None:
        doubt = Doubt(what, span, self.tick(), may_run, may_edit)
        self.timeline.doubts.append(doubt)
        if may_edit:
            self.timeline.edit_doubts.append(doubt)

    def observe(self, path: str, text: str, call: Call) -> None:
        """A call showed the whole file. That settles doubts, and exposes changes made outside the capture."""
        known = self.get(path)
        text = text.replace("\r\n", "\n").lstrip("\ufeff")
        if known.text is not None and same_characters(known.text, text):
            laid_out_anew = self.exact and (known.assumed or known.doubt) and text.strip() != known.text.strip()
            self._store(path, Version(text if laid_out_anew else known.text))
        elif known.known is not None and path in self.timeline.history:
            self.write(path, Version(text), call, "outside")
        else:
            self._store(path, Version(text, output_of=known.output_of))

    def apply(self, edit: FileEdit, path: str, moved_to: str | None, call: Call, by: Means) -> None:
        if edit.before is not None and not edit.created:
            self.observe(path, edit.before, call)
        elif edit.created and self.get(path).text is None:
            self._store(path, GONE)
        before = self.get(path)
        if edit.deleted:
            after = GONE
        elif edit.after is not None:
            after = Version(_edited_text(edit, None), assumed=edit.approximate)
        else:
            text = _edited_text(edit, before.text)
            after = Version(text, assumed=before.assumed or edit.approximate, doubt=before.doubt)
        certain = edit.applied is True
        if moved_to and moved_to != path:
            self.write(path, GONE, call, by, certain)
        self.write(moved_to or path, after, call, by, certain, edit)
