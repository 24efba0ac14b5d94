"""The files as the replay goes along."""

import posixpath
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from studio.base import limits
from studio.model.session import Call, FileEdit, Replacement
from studio.trace.events import Kind, Words
from studio.trace.replay.model import Change, Doubt, Look, Means, Surprise, Timeline, Version
from studio.trace.replay.paths import ARBITRARY, folders_above
from studio.trace.sameness import same_characters

GONE = Version(exists=False)
_MOST_ORIGINALS = 20
_DOTFILES = (".env", ".envrc", ".gitignore", ".netrc", ".npmrc", ".pypirc")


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
    def __init__(self, timeline: Timeline, exact: bool = False, test_commands: Sequence[Words] = ()) -> None:
        self.timeline = timeline
        self.names = tuple(timeline.starters)
        self.exact = exact
        """Files are shown with their white space intact."""
        self.test_commands = test_commands
        self.moment = 0
        self.files_in: dict[str, list[str]] = {}
        """Every file met so far, under each folder above it."""
        self.left_in: dict[str, dict[str, None]] = {}
        """The same, less those that were removed."""
        self.unstaged: dict[str, None] = {}
        self.uncommitted: dict[str, None] = {}
        """The files written since git last took them, so that a commit costs no more than its changes."""
        self.exactly_known: dict[str, None] = {}
        """The files whose layout is known, which is all that a formatter can take away."""
        self.staged: dict[str, Version] = {}
        self.committed: dict[str, Version] = {}
        """Git's index and HEAD, where they differ from the files as the session found them."""
        self.stashes: list[dict[str, Version]] = []
        self.originals: dict[str, tuple[str, ...]] = {}
        """For each copy of a file or folder, link to it or new name of it: where it came from."""
        self.git_aliases: dict[str, str] = {}
        self.appends: Counter[str | None] = Counter()
        for path in timeline.template:
            self._index(path)

    def tick(self) -> int:
        self.moment += 1
        return self.moment

    def next_step(self) -> int:
        self.timeline.steps.append(self.tick())
        return self.moment

    def get(self, path: str | None) -> Version:
        return Version() if path is None else self.timeline.version(path)

    def is_watched(self, path: str) -> bool:
        """The task names this file."""
        return self.timeline.named_starter(path.replace("\\", "/")) is not None

    def watched(self, directory: str) -> list[str]:
        return [f"{directory}/{name}" for name in self.names]

    def is_known(self, path: str) -> bool:
        return path in self.timeline.history or path in self.timeline.template

    def is_file(self, path: str) -> bool:
        """As far as can be told. Most files have an extension, and most folders have none."""
        name = posixpath.basename(path)
        return path not in self.files_in and (self.is_known(path) or "." in name[1:] or name in _DOTFILES)

    def below(self, directory: str, among: Collection[str] | None = None) -> list[str]:
        """The files that the replay knows of in a directory, presumed ones included."""
        seen = self.files_in.get(directory, [])
        if among is None:
            return list(dict.fromkeys([*self.watched(directory), *seen]))
        if len(among) < len(seen):
            return [path for path in among if path.startswith(f"{directory}/")]
        return [path for path in seen if path in among]

    def _index(self, path: str) -> None:
        for folder in folders_above(path):
            self.files_in.setdefault(folder, []).append(path)
            self.left_in.setdefault(folder, {})[path] = None

    def _store(self, path: str, version: Version) -> None:
        if not self.is_known(path):
            self._index(path)
        if not version.exists or not self.get(path).exists:
            for files in (self.left_in[folder] for folder in folders_above(path)):
                files[path] = None
                if not version.exists:
                    del files[path]
        self.timeline.history.setdefault(path, []).append((self.tick(), version))
        if version.text is None or version.assumed:
            self.exactly_known.pop(path, None)
        else:
            self.exactly_known[path] = None

    def _note(self, change: Change) -> None:
        self.timeline.changes.append(change)
        self.timeline.changes_by_path.setdefault(change.path, []).append(change)
        self.unstaged[change.path] = self.uncommitted[change.path] = None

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
            self._note(Change(path, self.moment, call, before, version, by, certain, edit))
        elif before.assumed and not self.names:
            what = "a change to a file whose earlier text the log does not show"
            self.doubt(Doubt(what, call.span, 0, places=(path,), by_program=True, call=call), layout_only=True)

    def blur(self, place: str, suffixes: tuple[str, ...]) -> None:
        """The files there hold the same code, perhaps laid out anew."""
        for path in (place, *self.below(place, self.exactly_known)):
            if path in self.exactly_known and path.endswith(suffixes or ""):
                self._store(path, replace(self.get(path), assumed=True))

    def look(self, path: str, call: Call, certain: bool = True) -> None:
        self.timeline.looks.append(Look(path, self.tick(), call, certain))
        if originals := self.originals_of(path):
            name = self.timeline.name_of
            what = f"the read of {name(path)}, which came from {name(originals[0])}"
            hides = frozenset[Kind]({"read"})
            self.doubt(Doubt(what, call.span, 0, may_edit=False, also_hides=hides, places=originals, call=call))

    def originals_of(self, path: str) -> tuple[str, ...]:
        places = (path, *folders_above(path)) if self.originals else ()
        return tuple(origin + path[len(place) :] for place in places for origin in self.originals.get(place, ()))

    def note_copy(self, source: str, copy: str) -> None:
        """To read the copy may be to read the source."""
        known = (source, *self.originals_of(source), *self.originals.get(copy, ()))
        self.originals[copy] = tuple(each for each in dict.fromkeys(known) if each != copy)[:_MOST_ORIGINALS]

    def doubt(self, doubt: Doubt, layout_only: bool = False) -> None:
        """A formatter changes layout alone, so what is known of a file's code still holds after it."""
        doubt = replace(doubt, moment=self.tick())
        if doubt.places is None:
            self.timeline.doubts.append(doubt)
            self.timeline.edit_doubts += [doubt] if doubt.may_edit else []
            return
        self.timeline.local_doubts.append(doubt)
        for place in doubt.places if doubt.may_edit and not layout_only else ():
            if not doubt.suffixes:
                self.timeline.doubts_by_place.setdefault(place, []).append(doubt)
            if (self.is_watched(place) or place in self.timeline.history) and doubt.call:
                self._suspect(place, doubt, doubt.call)

    def _suspect(self, path: str, doubt: Doubt, call: Call) -> None:
        before = self.timeline.version(path, doubt.moment - 1)
        after = replace(before, doubt=doubt)
        self._store(path, after)
        self._note(Change(path, self.moment, call, before, after, "shell", certain=False, suspected=True))

    def observe(self, path: str, text: str, call: Call) -> None:
        """A call showed the whole file. That settles doubts, and exposes changes made outside the log."""
        known = self.get(path)
        text, differs = text.replace("\r\n", "\n").lstrip("\ufeff"), known.text is not None
        if known.text is not None and same_characters(known.text, text):
            laid_out_anew = self.exact and (known.assumed or known.doubt) and text.strip() != known.text.strip()
            self._store(path, Version(text if laid_out_anew else known.text))
            differs = bool(laid_out_anew)
        elif known.known is not None and path in self.timeline.history:
            self.write(path, Version(text), call, "outside")
        else:
            self._store(path, Version(text, output_of=known.output_of))
        if differs:
            self.timeline.surprises.append(Surprise(path, self.timeline.last_seen.get(path, 0), self.moment))
        self.timeline.last_seen[path] = self.moment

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
