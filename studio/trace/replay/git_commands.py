"""What a recorded `git` command did to the working files."""

import posixpath
import re
from dataclasses import replace

from studio.trace.replay.file_commands import HANDLERS, apply_diff
from studio.trace.replay.invocation import Invocation, Stream
from studio.trace.replay.model import Version
from studio.trace.replay.paths import resolve

_LEAVE_FILES_ALONE = {
    *("add", "blame", "branch", "cat-file", "check-ignore", "clean", "config", "describe", "diff", "diff-index"),
    *("fetch", "grep", "hash-object", "help", "init", "log", "ls-files", "ls-tree", "push", "reflog", "remote"),
    *("rev-list", "rev-parse", "shortlog", "show", "status", "tag", "version"),
}
_DISPLAY_TEXT = {"blame", "cat-file", "grep", "log"}
_TAKE_A_MESSAGE = ("-m", "-am", "-qm", "-qam", "--message", "-F")


def _committed(run: Invocation, path: str) -> Version:
    return run.workspace.committed.get(path) or run.workspace.timeline.version(path, 0)


def _staged(run: Invocation, path: str) -> Version:
    return run.workspace.staged.get(path) or _committed(run, path)


def _files(run: Invocation, path: str) -> list[str]:
    return [path] if _is_file(path) else run.workspace.below(path)


def _is_file(path: str) -> bool:
    return "." in posixpath.basename(path)[1:]


def _tracked(run: Invocation, path: str) -> list[str]:
    """The files that a path names, less those that the session made and never staged."""
    return [file for file in _files(run, path) if file == path or _staged(run, file).text is not None]


def _named_files(run: Invocation, root: str) -> list[str]:
    """What an `add`, `commit` or `reset` is given. A path that we cannot know may be the whole tree."""
    places = [run.path(operand) or root for operand in run.operands(valued=_TAKE_A_MESSAGE) if operand != "HEAD"]
    return [file for place in places for file in _files(run, place)]


def _record(run: Invocation, root: str) -> Stream:
    workspace = run.workspace
    everything = run.has("-a", "-A", "-u", "--all")
    for file in _named_files(run, root) or (workspace.below(root) if everything else []):
        workspace.staged[file] = workspace.get(file)
    if run.program == "commit":
        workspace.committed |= workspace.staged
        workspace.staged.clear()
    return Stream(None, None if _failed(run) else True)


def _unstage(run: Invocation, root: str) -> Stream:
    for file in _named_files(run, root) or list(run.workspace.staged):
        run.workspace.staged.pop(file, None)
    return Stream()


def _failed(run: Invocation) -> bool:
    return bool(re.search(r"(?m)^(?:fatal|error): ", run.context.command.output))


def _restore(run: Invocation, paths: list[str], from_index: bool = False) -> Stream:
    command = run.context.command
    if _failed(run) and command.exit_code and command.text.count("git ") == 1:
        return Stream(None, False)
    for path in paths:
        if not from_index:
            run.workspace.staged.pop(path, None)
        if run.workspace.get(path) != (kept := _staged(run, path)):
            run.write(path, kept, certain=not _failed(run))
    return Stream(None, None if _failed(run) else True)


def _checkout(run: Invocation, root: str) -> Stream:
    if run.has("-b", "-B"):
        return Stream()
    if run.has("--staged") and not run.has("--worktree"):
        return _unstage(run, root)
    from_head = any(word in run.arguments for word in ("HEAD", "--source=HEAD", "--staged"))
    operands = [operand for operand in run.operands() if operand != "HEAD"]
    paths = [run.path(operand) for operand in operands]
    revision = any(re.search(r"[~^@]|^[\w-]+$", operand or "@") for operand in operands)
    other_source = run.has("--source", "-s") and not {"HEAD", "--source=HEAD"} & set(run.arguments)
    if revision or other_source or None in paths or run.has("-p"):
        return run.not_understood()
    return _restore(run, [file for path in paths for file in _tracked(run, str(path))], from_index=not from_head)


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


def _show(run: Invocation) -> Stream:
    revision, _, file = (next(iter(run.operands()), None) or "").partition(":")
    path = run.path(file)
    return Stream.of(_committed(run, path) if revision == "HEAD" and file and path else Version())


def _subcommand(run: Invocation) -> Invocation:
    arguments, context = list(run.arguments), run.context
    while arguments and (arguments[0] or "").startswith("-"):
        option = arguments.pop(0)
        value = arguments.pop(0) if option in ("-C", "-c") and arguments else None
        if option == "-C":
            context = replace(context, cwd=resolve(context.cwd, value))
    return replace(run, context=context, program=(arguments or ["help"])[0] or "", arguments=arguments[1:])


def git(whole: Invocation) -> Stream:
    run = _subcommand(whole)
    workspace, name = run.workspace, run.program
    root = min(workspace.timeline.root, run.context.cwd or workspace.timeline.root, key=len)
    if name in ("add", "commit"):
        return _record(run, root)
    if name == "show":
        return _show(run)
    if name == "reset" and not run.has("--hard"):
        return _unstage(run, root)
    if name in _LEAVE_FILES_ALONE or run.has("--check", "--cached") or (name == "switch" and run.has("-c")):
        may_fail = _failed(run) or run.has("--quiet", "--exit-code", "--no-index")
        return Stream(None, None if may_fail else True, foreign=name in _DISPLAY_TEXT)
    if name in ("checkout", "restore"):
        return _checkout(run, root)
    if name == "reset" and run.operands() in ([], ["HEAD"]):
        return _restore(run, _tracked(run, root))
    if name == "stash":
        return _stash(run, root)
    if name == "apply":
        diff = run.stdin.text if run.stdin else workspace.get(run.path(next(iter(run.operands()), None))).known
        return apply_diff(run, diff, _failed(run))
    return HANDLERS[name](run) if name in ("mv", "rm") else run.not_understood()
