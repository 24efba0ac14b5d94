"""What a logged `git` command did to the working files."""

import re
import shlex
from collections.abc import Collection
from dataclasses import replace

from studio.trace.replay.file_commands import HANDLERS, apply_diff
from studio.trace.replay.invocation import Invocation, Stream
from studio.trace.replay.model import Version
from studio.trace.replay.paths import resolve
from studio.trace.replay.reading import read_as_diffed, read_as_quoted, read_files

_CHANGE_FILES = {
    *("am", "apply", "bisect", "checkout", "cherry-pick", "filter-branch", "filter-repo", "merge", "mv", "pull"),
    *("read-tree", "rebase", "reset", "restore", "revert", "rm", "stash", "switch", ""),
}
_NOTHING_TO_BRING = re.compile(r"(?m)^(?:Already up.to.date|Current branch \S+ is up to date|Already on ')")
_ADD_FAILS = re.compile(
    r"(?im)^The following paths|^(?:fatal|error): .{0,300}(?:path|index|repository|adding|add |unknown|permi|read-only)"
)
_REFUSES = re.compile(
    r"(?m)^error: (?:Your local changes|pathspec|patch failed|corrupt patch)|^fatal: '\S+' is already"
)
_ANSWERS_BY_STATUS = {"check-ignore", "config", "grep", "merge-base", "show-ref"}
_MOST_UNCOMMITTED = 100
"""Past this, putting files back is one doubt and not an edit of each, to keep the replay linear."""
_DISPLAY_TEXT = {"blame", "cat-file", "grep", "log"}
_TAKE_A_MESSAGE = ("-m", "-am", "-qm", "-qam", "--message", "-F")


def _committed(run: Invocation, path: str) -> Version:
    timeline = run.workspace.timeline
    first = next(iter(timeline.changes_by_path.get(path, ())), None)
    at_start = timeline.version(path, 0)
    # Without a starter, a file is taken to have been committed as the session found it.
    found = replace(first.before, assumed=True) if first and at_start.text is None else at_start
    return run.workspace.committed.get(path) or found


def _staged(run: Invocation, path: str) -> Version:
    return run.workspace.staged.get(path) or _committed(run, path)


def _among(run: Invocation, path: str, changed: Collection[str]) -> list[str]:
    """The file at a path, or those of `changed` in the folder there."""
    return [path] if run.workspace.is_file(path) else run.workspace.below(path, changed)


def _is_tracked(run: Invocation, path: str) -> bool | None:
    """`None` for a file that the session wrote whole, where nothing says if it was there before."""
    kept, timeline = _staged(run, path), run.workspace.timeline
    if kept.text is not None or not kept.exists or path in run.workspace.staged or path in run.workspace.committed:
        return kept.exists
    first = next(iter(timeline.changes_by_path.get(path, ())), None)
    if timeline.template or timeline.starters:
        return False
    return True if first is None or (first.edit and first.edit.replacements) else None


def _tracked(run: Invocation, path: str) -> list[str]:
    """The changed files that a path names, less those that the session made and never staged."""
    workspace = run.workspace
    doubted = [file for name in workspace.names if workspace.get(file := f"{path}/{name}").doubt]
    files = dict.fromkeys([*_among(run, path, workspace.uncommitted), *doubted])
    return [file for file in files if file == path or _is_tracked(run, file) is not False]


def _places(run: Invocation, root: str) -> list[str]:
    """What an `add`, `commit` or `reset` is given. A path that we cannot know may be the whole tree."""
    return [run.path(operand) or root for operand in run.operands(valued=_TAKE_A_MESSAGE) if operand != "HEAD"]


def _record(run: Invocation, root: str) -> Stream:
    workspace = run.workspace
    places = _places(run, root) or [root] * run.has("-a", "-A", "-u", "--all")
    for file in (file for place in places for file in _among(run, place, workspace.unstaged)):
        workspace.staged[file] = workspace.get(file)
        workspace.unstaged.pop(file, None)
    if run.program == "commit":
        for file in (file for file in workspace.staged if file not in workspace.unstaged):
            workspace.uncommitted.pop(file, None)
        workspace.committed |= workspace.staged
        workspace.staged.clear()
    command = run.context.command
    if run.program == "add":
        unmatched = any(f"fatal: pathspec '{name}' did not match" in command.output for name in run.operands())
        return Stream(None, False if unmatched else None if _ADD_FAILS.search(command.output) else True)
    made = re.search(r"(?m)^\[.{1,200} [0-9a-f]{7,40}\] ", command.output)
    return Stream(
        None, True if made or not (command.exit_code or "to commit" in command.output or _failed(run)) else None
    )


def _unstage(run: Invocation, root: str) -> Stream:
    workspace = run.workspace
    for file in [file for place in _places(run, root) or [root] for file in _among(run, place, workspace.staged)]:
        workspace.staged.pop(file, None)
        workspace.unstaged[file] = None
    return Stream()


def _failed(run: Invocation) -> bool:
    return bool(re.search(r"(?m)^(?:fatal|error): ", run.context.command.output))


def _was_refused(run: Invocation) -> bool:
    """Git checks before it changes anything, and no other git command of the line can have said so."""
    command = run.context.command
    verbs = re.findall(r"\bgit (?:-\S+ \S+ )*([a-z-]+)", command.text)
    return sum(verb in {*_CHANGE_FILES, "commit"} for verb in verbs) == 1 and bool(_REFUSES.search(command.output))


def _is_suspected(run: Invocation, path: str) -> bool:
    """Nothing shows that the last change to this file was one."""
    return any(change.suspected for change in run.workspace.timeline.changes_by_path.get(path, [])[-1:])


def _restore(run: Invocation, paths: list[str], from_index: bool = False) -> Stream:
    command = run.context.command
    if _failed(run) and command.exit_code and command.text.count("git ") == 1:
        return Stream(None, False)
    for path in paths:
        was_staged = not from_index and run.workspace.staged.pop(path, None) is not None
        certain = not _failed(run) and _is_tracked(run, path) is not None
        now, kept = run.workspace.get(path), _staged(run, path)
        # Two versions whose text is not known look alike.
        if now != kept or (now.text is None and now.exists and (was_staged or path in run.workspace.unstaged)):
            only_suspected = now.doubt is not None and now.text == kept.text and _is_suspected(run, path)
            run.write(path, kept, certain and not only_suspected)
        if certain and run.context.certain and path not in run.workspace.staged:
            run.workspace.uncommitted.pop(path, None)
    return Stream(None, None if _failed(run) else True)


def _is_path(run: Invocation, path: str) -> bool:
    """And not a branch, such as `fix/rounding` or `v1.2`."""
    workspace = run.workspace
    is_known = workspace.is_known(path) or path in workspace.files_in or path == run.context.cwd
    return is_known or bool(re.search(r"[^/.]\.[A-Za-z]\w{0,9}$|\*", path))


def _bring_in(run: Invocation, root: str) -> Stream:
    """Another commit's files take the place of these."""
    is_alone = len(re.findall(r"\bgit (?:pull|merge|rebase|checkout|switch)\b", run.context.command.text)) == 1
    if is_alone and _was_refused(run):
        return Stream(None, False)
    if not (is_alone and _NOTHING_TO_BRING.search(run.context.command.output)):
        run.may_change(None if run.workspace.timeline.root.startswith(root) else [root])
    return Stream(None, None if _failed(run) or "CONFLICT" in run.context.command.output else True)


def _swap_in(run: Invocation, places: list[str]) -> Stream:
    """Another commit's version of these. The files that the log changed are named, so that putting them back counts."""
    changed = run.workspace.timeline.changes_by_path
    files = [file for place in places for file in run.workspace.below(place, changed)]
    run.may_change(dict.fromkeys([*places, *files[:_MOST_UNCOMMITTED]]))
    return Stream(None, None if _failed(run) else True)


def _checkout(run: Invocation, root: str) -> Stream:
    if run.has("-b", "-B", "-c", "-C"):
        return Stream() if run.operands()[1:] in ([], ["HEAD"]) else _bring_in(run, root)
    if run.has("--staged", "-S") and not run.has("--worktree", "-W"):
        return _unstage(run, root)
    from_head = "HEAD" in run.arguments or "--source=HEAD" in run.arguments
    operands = [operand for operand in run.operands(valued=("--source", "-s")) if operand != "HEAD"]
    paths = [run.path(operand) for operand in operands]
    dashes = run.arguments.index("--") if "--" in run.arguments else None
    other_source = run.has("--source", "-s", "--ours", "--theirs") and not from_head
    if run.program == "restore":
        revision = False
    elif dashes is None:
        revision = not operands or not (paths[0] and _is_path(run, paths[0]))
    else:
        revision = bool(set(run.arguments[:dashes]) & set(operands))
    if None in paths[revision:] or run.program == "switch" or (revision and len(paths) < 2):
        return _bring_in(run, root)
    if revision or other_source or run.has("-p"):
        return _swap_in(run, [str(path) for path in paths[revision:]])
    files = [file for path in paths for file in _tracked(run, str(path))]
    return _restore(run, files, from_index=not from_head and not run.has("--staged", "-S"))


def _stash(run: Invocation, root: str) -> Stream:
    action, *named = run.operands(valued=("-m",)) or ["push"]
    workspace = run.workspace
    if action in ("list", "show", "drop", "clear"):
        return Stream()
    if action in ("pop", "apply"):
        if not workspace.stashes:
            return run.not_understood()
        for path, version in (workspace.stashes.pop() if action == "pop" else workspace.stashes[-1]).items():
            run.write(path, version, certain=not _failed(run))
        return Stream()
    places = [run.path(name) for name in named] if named and action == "push" else [root]
    paths = [file for place in places for file in _tracked(run, place or root)]
    workspace.stashes.append({path: workspace.get(path) for path in paths})
    return _restore(run, paths)


def _clean(run: Invocation) -> Stream:
    """It removes the files that git does not track, and names each."""
    removed = re.findall(r"(?m)^Removing (\S.*)$", run.context.command.output)
    if run.has("-q", "--quiet") or run.context.command.truncated:
        folder = run.context.cwd or run.workspace.timeline.root
        run.may_change(
            [file for file in run.workspace.below(folder, run.workspace.unstaged) if not _is_tracked(run, file)]
        )
    return HANDLERS["rm"](replace(run, arguments=["-r", *removed]))


def _show(run: Invocation) -> Stream:
    revision, _, file = (next(iter(run.operands()), None) or "").partition(":")
    path = run.path(file)
    if file and path and not _failed(run):
        run.read(path)
    return Stream.of(_committed(run, path) if revision == "HEAD" and file and path else Version())


def _note_reads(run: Invocation, root: str) -> None:
    if run.program == "grep":
        read_as_quoted(run)
    elif run.program in ("blame", "cat-file"):
        read_files(run, ((word or "").rpartition(":")[2] for word in run.operands()), certain=not _failed(run))
    elif run.program in ("diff", "log", "show", "stash"):
        read_as_diffed(run, root)


def _subcommand(run: Invocation) -> Invocation:
    arguments, context = list(run.arguments), run.context
    while arguments and (arguments[0] or "").startswith("-"):
        option = arguments.pop(0)
        value = arguments.pop(0) if option in ("-C", "-c") and arguments else None
        if option == "-C":
            context = replace(context, cwd=resolve(context.cwd, value))
    return replace(run, context=context, program=(arguments or ["help"])[0] or "", arguments=arguments[1:])


def _top_folder(run: Invocation) -> str:
    timeline = run.workspace.timeline
    cwd = run.context.cwd or timeline.root
    if worktree := timeline.worktree_of(f"{cwd}/"):
        return worktree[0]
    top = timeline.root if f"{cwd}/".startswith(f"{timeline.root}/") else cwd
    in_project = timeline.template and f"{cwd}/".startswith(f"{timeline.project}/")
    return min(top, timeline.project, key=len) if in_project else top


def _aliases(whole: Invocation) -> dict[str, str]:
    """Those that `git config` has set, and those that `-c` sets for this command."""
    words, given = [word or "" for word in whole.arguments], {}
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        if found := re.fullmatch(r"(?s)alias\.([\w-]+)(?:=(.*))?", word):
            if before == "-c":
                given[found[1]] = found[2] or ""
            elif after and "config" in words:
                whole.workspace.git_aliases[found[1]] = after
    return whole.workspace.git_aliases | given


def _by_alias(run: Invocation, meaning: str) -> Stream:
    command = meaning[1:] if meaning.startswith("!") else f"git {meaning}"
    arguments = ('"$UNKNOWN"' if word is None else shlex.quote(word) for word in run.arguments)
    return run.interpret(run, " ".join([command, *arguments]), False)


def git(whole: Invocation) -> Stream:
    run = _subcommand(whole)
    meaning = _aliases(whole).get(run.program)
    # Git ignores an alias with the name of one of its own commands.
    return _by_alias(run, meaning) if meaning and meaning.split()[:1] != [run.program] else _command(run)


def _command(run: Invocation) -> Stream:
    workspace, name, root = run.workspace, run.program, _top_folder(run)
    _note_reads(run, root)
    if name in ("add", "commit"):
        return _record(run, root)
    if name == "worktree" and (operands := run.operands(valued=("-b", "-B")))[:1] == ["add"]:
        workspace.timeline.worktrees.update((path, root) for path in map(run.path, operands[1:2]) if path)
    if name == "rev-parse" and run.arguments == ["--show-toplevel"]:
        return Stream(root)
    if name == "show":
        return _show(run)
    if name in (*_CHANGE_FILES, "clean") and len(workspace.uncommitted) > _MOST_UNCOMMITTED:
        run.may_change(None)
        return Stream(None, None)
    if name == "reset" and not run.has("--hard"):
        return _unstage(run, root)
    if name == "clean" and not run.has("-n", "--dry-run", "-X"):
        return _clean(run)
    if name not in _CHANGE_FILES or run.has("--check", "--cached", "--help", "--dry-run"):
        may_fail = (
            _failed(run) or name in _ANSWERS_BY_STATUS or run.has("--quiet", "--exit-code", "--no-index", "--verify")
        )
        return Stream(None, None if may_fail else True, foreign=name in _DISPLAY_TEXT)
    if name in ("checkout", "restore", "switch"):
        return _checkout(run, root)
    if name == "reset" and run.operands() in ([], ["HEAD"]):
        return _restore(run, _tracked(run, root))
    if name == "stash":
        return _stash(run, root)
    if name == "apply" and _was_refused(run) and not run.has("--reject", "--3way", "-3"):
        return Stream(None, False)
    if name == "apply":
        diff = run.stdin.text if run.stdin else workspace.get(run.path(next(iter(run.operands()), None))).known
        return apply_diff(run, diff, _failed(run))
    return HANDLERS[name](run) if name in ("mv", "rm") else _bring_in(run, root)
