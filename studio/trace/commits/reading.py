"""From the raw files of a repository to its history."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import islice

from dulwich.errors import ObjectFormatException
from dulwich.objects import Commit

from studio.base import limits
from studio.base.errors import LimitError
from studio.base.keys import redact_keys
from studio.base.text import decode
from studio.trace.commits.history import GitCommit, History
from studio.trace.commits.objects import ObjectStore
from studio.trace.commits.ordering import by_date, parents_first
from studio.trace.commits.repositories import Repository, below, find_repositories
from studio.trace.commits.trees import FileChange, MissingTree, Trees

_TAGS_OF_TAGS = 10


def _parse(name: str, data: bytes) -> GitCommit:
    commit = Commit.from_string(data)
    return GitCommit(
        name,
        [parent.decode("ascii") for parent in commit.parents],
        commit.tree.decode("ascii"),
        decode(commit.author),
        decode(commit.committer),
        redact_keys(decode(commit.message or b"")),
        int(commit.author_time),
        int(commit.commit_time),
    )


def _stored_commits(store: ObjectStore) -> dict[str, GitCommit]:
    names = list(islice(store.named("commit"), limits.HISTORY_COMMITS + 1))
    if len(names) > limits.HISTORY_COMMITS:
        raise LimitError(f"more than {limits.HISTORY_COMMITS:,} commits")
    stored = {}
    for name in names:
        with suppress(ObjectFormatException, ValueError, AttributeError, TypeError, IndexError, AssertionError):
            stored[name] = _parse(name, store.objects[name].data)
    return stored


def _untagged(store: ObjectStore, name: str) -> str:
    for _ in range(_TAGS_OF_TAGS):
        if (tag := store.get(name, "tag")) is None:
            break
        name = tag.partition(b"\n")[0].removeprefix(b"object ").decode("ascii", "replace")
    return name


def _tips(history: History, repositories: list[Repository]) -> list[str]:
    """Of the first repository and of its copies. An unrelated one inside it is a library, and plays no part."""
    main, store, stored = repositories[0], history.store, history.stored
    tips = [_untagged(store, name) for name in main.tips]
    known = {commit.hash for commit in parents_first(tips, stored)}
    for other in repositories[1:]:
        more = [_untagged(store, name) for name in other.tips]
        if not known or any(commit.hash in known for commit in parents_first(more, stored)):
            tips += more
        elif not main.has_work_tree or below(other.root, main.root) is None or other.root == main.root:
            history.lost.append(f"the commits of a second repository ({other.path})")
    if any(name not in stored and not store.get(name, "blob") and store.get(name, "tree") is None for name in tips):
        history.lost.append("a branch whose commits are missing from the repository")
    elif not tips and store.objects and (stored or not main.has_work_tree):
        history.lost.append("the repository's branches, which could not be read")
    if stored and not any(name in stored for name in tips):
        tips = [max(parents_first(stored, stored)[::-1], key=lambda commit: commit.committed).hash]
    return [name for name in dict.fromkeys(tips) if name in stored]


def _changes(commit: GitCommit, history: History, trees: Trees) -> list[FileChange]:
    olds: list[str | None] = [history.stored[parent].tree for parent in commit.parents] or [None]
    changes = set(trees.changes(olds[0], commit.tree))
    for old in olds[1:]:
        # Where the parents differ, a merge only joins edits that other commits made.
        changes &= set(trees.changes(old, commit.tree))
    return sorted(changes, key=lambda change: change.path)


def _stays_inside(path: str) -> bool:
    return not {"", ".", "..", ".git"} & set(path.lower().replace("\\", "/").split("/")) and ":/" not in path


def _fill(history: History, repositories: list[Repository]) -> None:
    store = history.store
    for repository in repositories:
        for pack, start in repository.packs:
            store.add_pack(pack, start)
        for packed in repository.loose:
            store.add_loose(packed)
    store.resolve_deltas()
    history.stored = _stored_commits(store)
    tips = _tips(history, repositories)
    history.commits = by_date(parents_first(tips, history.stored))
    if not tips:
        return
    named = next((each.head for each in repositories if each.head in tips), None)
    history.head = history.stored[named] if named else history.commits[-1]
    trees = Trees(store)
    with suppress(MissingTree):
        files = trees.changes(None, history.head.tree)
        history.head_versions = {path: new for path, _, new in files if new and _stays_inside(path)}
    for commit in history.stored.values():
        if not history.is_cut_at(commit):
            with suppress(MissingTree):
                commit.changes = _changes(commit, history, trees)


def read_history(raw: Mapping[str, bytes]) -> History | None:
    """`None` if there is no repository. One that is past a limit has no commits, and says so in `lost`."""
    repositories = find_repositories(raw)
    if not repositories:
        return None
    main = repositories[0]
    algorithm = "sha256" if any(len(name) > 40 for name in main.tips) else "sha1"
    history = History(main.path, main.root, main.has_work_tree, ObjectStore(algorithm))
    history.shallow = f"{main.path}/shallow".lstrip("/") in raw
    try:
        if len(repositories) > limits.HISTORY_REPOSITORIES:
            raise LimitError(f"more than {limits.HISTORY_REPOSITORIES} repositories")
        _fill(history, repositories)
    except LimitError as error:
        lost = f"a history that was not read, because it has {error}"
        return History(main.path, main.root, main.has_work_tree, ObjectStore(), lost=[lost], past_limit=f"has {error}")
    return history
