"""A repository's commits, with what each changed."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from operator import itemgetter
from typing import TYPE_CHECKING

from studio.base.text import clip, one_line

if TYPE_CHECKING:
    from studio.trace.commits.objects import ObjectStore
    from studio.trace.commits.trees import FileChange, TreeEntry, Trees

SHORT = 7


@dataclass(slots=True, eq=False)
class GitCommit:
    hash: str
    parents: list[str]
    tree: str
    author: str
    """As git has it: `Name <address>`."""
    committer: str
    message: str
    authored: int
    """Seconds since the epoch, by the author's own clock. Rebasing and amending keep it."""
    committed: int
    changes: "list[FileChange] | None" = None
    """`None` where they cannot be worked out. A merge has only those that come from none of its parents."""

    @property
    def short(self) -> str:
        return self.hash[:SHORT]

    @property
    def subject(self) -> str:
        return clip(one_line(self.message.strip().partition("\n")[0]), 200)


@dataclass
class History:
    path: str
    """The `.git` folder, bare repository or bundle."""
    root: str
    """The folder of the submission that its paths start from."""
    has_work_tree: bool
    store: "ObjectStore"
    head: GitCommit | None = None
    head_versions: "dict[str, TreeEntry]" = field(default_factory=dict)
    """The files of the commit that a clone would check out, by their paths from `root`."""
    commits: list[GitCommit] = field(default_factory=list)
    """Those on any branch or tag, parents first, and otherwise by date."""
    stored: dict[str, GitCommit] = field(default_factory=dict)
    """Every commit in the repository by its hash, also one that was amended or whose branch was deleted."""
    lost: list[str] = field(default_factory=list)
    """Why commits may be missing from any part of it, as noun phrases."""
    shallow: bool = False
    past_limit: str = ""
    """If it was too large to read, a clause such as "has more than 20,000 commits"."""

    def is_cut_at(self, commit: GitCommit) -> bool:
        return any(parent not in self.stored for parent in commit.parents)

    @property
    def cut(self) -> str:
        """What is missing before a commit at which the history is cut."""
        return "the commits that a shallow clone leaves out" if self.shallow else "commits missing from the repository"

    @cached_property
    def missing_commits(self) -> list[str]:
        """Empty if every commit is here."""
        return [*self.lost, *([self.cut] if any(map(self.is_cut_at, self.commits)) else [])]

    @property
    def whole(self) -> bool:
        return not self.missing_commits

    @cached_property
    def gaps(self) -> list[str]:
        """Empty if every commit is here, with every version of every file."""
        complete = all(
            commit.changes is not None
            and all(not new or new.is_submodule or new.hash in self.store.objects for _, _, new in commit.changes)
            for commit in self.commits
        )
        return self.missing_commits or ([] if complete else ["files missing from the repository"])

    @cached_property
    def unmerged(self) -> set[str]:
        """The hashes of the `commits` that `head` does not lead to."""
        merged = {self.head.hash} if self.head else set()
        for commit in reversed(self.commits):
            if commit.hash in merged:
                merged.update(commit.parents)
        return {commit.hash for commit in self.commits} - merged

    @cached_property
    def authors(self) -> str:
        """Their names and addresses, in lower case, one to a line."""
        return "\n".join({commit.author.lower() for commit in self.commits})

    @cached_property
    def _hashes(self) -> list[str]:
        return sorted(self.store.objects)

    def starting_with(self, prefix: str) -> list[str]:
        """The hashes of commits, files and folders alike."""
        prefix, hashes = prefix.lower(), self._hashes
        later = (hashes[place] for place in range(bisect_left(hashes, prefix), len(hashes)))
        return list(takewhile(lambda name: name.startswith(prefix), later))

    def find(self, prefix: str) -> list[GitCommit]:
        return [self.stored[name] for name in self.starting_with(prefix) if name in self.stored]

    def versions(self, commit: GitCommit) -> "Iterator[tuple[str, TreeEntry]]":
        """The files of a commit, as far as they can be listed."""
        return ((path, new) for path, _, new in self._trees.differences(None, commit.tree) if new)

    def brought_by(self, commit: GitCommit) -> "list[FileChange]":
        """Its changes as a reader expects them: for a merge, all that it brought to its branch."""
        if len(commit.parents) < 2 or commit.changes is None:
            return commit.changes or []
        return sorted(self._trees.differences(self.stored[commit.parents[0]].tree, commit.tree), key=itemgetter(0))

    @cached_property
    def _trees(self) -> "Trees":
        from studio.trace.commits.trees import Trees

        return Trees(self.store)

    def content(self, version: "TreeEntry | None") -> bytes | None:
        return self.store.get(version.hash, "blob") if version else None

    def stored_texts(self) -> Iterator[tuple[str, str, bytes]]:
        """Each message and each version of a file, once: its place in words, its path if known, and its content."""
        seen: set[str] = set()
        # Whoever gets the repository also gets a stash, an amended commit and a file that was only ever staged.
        for commit in dict.fromkeys([*self.commits, *self.stored.values()]):
            yield f"the message of commit {commit.short}", "", self.store.objects[commit.hash].data
            for path, _, new in commit.changes or ():
                if new and new.hash not in seen and (data := self.content(new)) is not None:
                    seen.add(new.hash)
                    yield f"{path} in commit {commit.short}", path, data
        paths = {version.hash: path for path, version in self.head_versions.items()}
        for name in (*self.store.named("blob"), *self.store.named("tag")):
            if name not in seen:
                yield f"git's stored object {name[:SHORT]}", paths.get(name, ""), self.store.objects[name].data
