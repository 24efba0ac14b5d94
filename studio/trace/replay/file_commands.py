"""The commands that print, copy, rewrite or remove files."""

import posixpath
import re
from dataclasses import replace
from itertools import pairwise

from studio.trace.readers.patches import parse_patch
from studio.trace.replay.invocation import Argument, Handler, Invocation, Stream
from studio.trace.replay.model import Version
from studio.trace.replay.reading import read_as_quoted, read_files
from studio.trace.replay.sed import substitute
from studio.trace.replay.workspace import GONE

_MOST_RUNS_IN_A_FILE = 20
_MOST_APPENDS = 200
"""Each version of a file is kept, so one that grows line by line would take the square of its size."""
_SEARCHES = ("grep", "egrep", "fgrep", "rg", "ag")
_SEARCH_OPTIONS = ("-e", "--regexp", "-A", "-B", "-C", "-m", "-g", "--glob", "-t", "--type", "--include", "--exclude")
_REWRITES_OUTCOME = re.compile(r"(?i)(?:\bs[^\w\s]|\{).*(?:pass|fail)")
_SHOWS_NO_LINE = ("-q", "-l", "-c", "--quiet", "--count", "--files-with-matches")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"', "'": "'"}


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text)


def _printed(text: str | None, words: list[Argument]) -> Stream:
    return Stream(text, literals=(text or "\n".join(filter(None, words)),))


def _echo(run: Invocation) -> Stream:
    option = run.arguments[0] if run.arguments[:1] in (["-n"], ["-e"], ["-ne"], ["-en"]) else ""
    words = run.arguments[bool(option) :]
    text = None if None in words else " ".join(map(str, words)) + "\n" * ("n" not in str(option))
    return _printed(text and (_unescaped(text) if "e" in str(option) else text), words)


def _printf(run: Invocation) -> Stream:
    if None in run.arguments or not run.arguments:
        return _printed(None, run.arguments)
    pattern, *values = map(str, run.arguments)
    before, hole, after = _unescaped(pattern).partition("%s")
    if "%" in before + after:
        return _printed(None, run.arguments)
    return _printed("".join(before + value + after for value in values or [""]) if hole else before, [])


def _input(run: Invocation, files: list[Argument], certain: bool = True) -> Stream:
    stream = Stream("") if files else run.stdin or Stream("")
    for file in files:
        stream = stream.then(Stream.of(run.read(run.path(file), certain)))
    return replace(stream, succeeded=None if run.complained() else True)


def _cat(run: Invocation) -> Stream:
    stream = _input(run, run.operands())
    return stream if len(run.operands()) == len(run.arguments) else replace(stream, text=None)


def cut_down(stream: Stream, succeeded: bool | None = True, rewords: bool = False) -> Stream:
    for execution in stream.executions:
        execution.partial = True
        execution.reworded |= rewords
    return replace(stream, text=None, succeeded=succeeded)


def _rewords(run: Invocation) -> bool:
    """The filter keeps only a part of each line, or rewrites the words that tell a test's outcome."""
    if run.program in (*_SEARCHES, "cut"):
        return run.has("-f") if run.program == "cut" else run.has("-o", "--only-matching")
    return any(_REWRITES_OUTCOME.search(word[:500]) for word in run.arguments if word)


def _excerpt(run: Invocation) -> Stream:
    files = run.operands(valued=("-n", "-c"))
    read_files(run, files if run.stdin and run.program != "tr" else ())
    return cut_down(_input(run, [] if run.stdin else files), rewords=_rewords(run))


def _sort(run: Invocation) -> Stream:
    targets = (word for option, word in pairwise(run.arguments) if option == "-o")
    for target in targets:
        run.write(run.path(target), Version())
    return _excerpt(run)


def _head(run: Invocation) -> Stream:
    """It cut nothing if the whole output is shorter than what it lets through."""
    piped, command = run.stdin, run.context.command
    most = re.fullmatch(r"(?:-(?:n ?)?(\d{1,9}))?", " ".join(map(str, run.arguments)))
    if piped and most and not command.truncated and command.output.strip("\n").count("\n") + 3 < int(most[1] or 10):
        return replace(piped, text=None, succeeded=True)
    return _excerpt(run)


def _tail(run: Invocation) -> Stream:
    """It keeps a lone run's last line, which is the one that tells the outcome."""
    piped = run.stdin
    keeps_lines = re.fullmatch(r"(?:-(?:n ?)?[1-9]\d*)?", " ".join(map(str, run.arguments)))
    if piped and keeps_lines and len(piped.executions) == 1 and not piped.literals and not piped.foreign:
        return replace(piped, text=None, succeeded=True)
    return _excerpt(run)


def _search(run: Invocation) -> Stream:
    has_pattern = run.program in _SEARCHES and run.has("-e", "--regexp")
    operands = run.operands(valued=_SEARCH_OPTIONS if run.program in _SEARCHES else ("-F", "-v"))
    named = operands[0 if has_pattern else 1 :]
    files = [each for each in named if (path := run.path(each)) is None or run.workspace.is_file(path)]
    shows = not (run.program in _SEARCHES and run.has(*_SHOWS_NO_LINE))
    read_files(run, (word for option, word in pairwise(run.arguments) if option == "-f"), certain=False)
    if run.stdin or (named and files == named):
        read_files(run, files if run.stdin else (), shows)
        return cut_down(_input(run, [] if run.stdin else files, shows), None, _rewords(run))
    read_as_quoted(run)
    if run.program in _SEARCHES and run.has("-h", "--no-filename") and run.context.command.output.strip():
        run.may_read(filter(None, map(run.path, named or ["."])))
    return cut_down(_input(run, files, shows).then(Stream(foreign=True)), succeeded=None)


def perhaps_shown(run: Invocation, files: list[Argument]) -> Stream:
    """For a program that reads these files and may print any part of them."""
    stream = _input(run, files) if files else Stream()
    return Stream(None, None, stream.executions, foreign=stream.foreign or bool(stream.literals))


def _diff(run: Invocation) -> Stream:
    files = run.operands(valued=("-U", "--label", "-x", "--exclude"))
    if run.has("-r", "--recursive") and run.context.command.output.strip():
        run.may_read(filter(None, map(run.path, files)))
    return perhaps_shown(run, files)


def _awk(run: Invocation) -> Stream:
    program = next(iter(run.operands(valued=("-F", "-v"))), None)
    if program is None or "inplace" in run.arguments or re.search(r'system|> ?"|\| ?"', program):
        return run.not_understood()
    return _search(run)


def _tee(run: Invocation) -> Stream:
    stream = replace(run.stdin or Stream(), succeeded=True)
    for file in run.operands():
        save(run, run.path(file), stream, append=run.has("-a", "--append"))
    return stream


def _touch(run: Invocation) -> Stream:
    """It makes an empty file, unless one was there."""
    for path in filter(None, map(run.path, run.operands(valued=("-d", "-t", "-r")))):
        if (before := run.workspace.get(path)).text is None and not (before.exists and run.workspace.is_known(path)):
            run.write(path, Version("", assumed=before.exists), certain=not before.exists)
    return Stream("", None if run.complained() else True)


def save(run: Invocation, path: str | None, stream: Stream, append: bool) -> None:
    if path is None and stream.executions:
        return  # Whatever its name, a file that keeps a run's output is a log.
    if append:
        before = run.workspace.get(path)
        run.workspace.appends[path] += 1
        so_far = None if run.workspace.appends[path] > _MOST_APPENDS else before.known if before.exists else ""
        stream = replace(Stream.of(before), text=so_far).then(stream)
    runs = tuple(dict.fromkeys(stream.executions))[-_MOST_RUNS_IN_A_FILE:]
    run.write(path, Version(stream.text, assumed=stream.assumed, output_of=runs))


def _scripts_and_files(run: Invocation) -> tuple[list[Argument], list[Argument]]:
    scripts: list[Argument] = []
    files: list[Argument] = []
    for argument, previous in zip(run.arguments, [None, *run.arguments], strict=False):
        if re.fullmatch(r"-[A-Za-z0-9]{0,8}e|--expression", previous or ""):
            scripts.append(argument)
        # BSD's sed takes its backup suffix as a separate argument.
        elif argument is None or not (argument.startswith("-") or (previous == "-i" and argument in ("", ".bak"))):
            files.append(argument)
    return (scripts, files) if scripts else (files[:1], files[1:])


def _stream_editor(run: Invocation) -> Stream:
    perl = run.program == "perl"
    scripts, files = _scripts_and_files(run)
    if perl and not run.has("-p", "-n"):
        return run.not_understood()
    script = None if None in scripts or run.has("-n", "-f", "-z") else "\n".join(map(str, scripts))

    def edited(text: str | None) -> str | None:
        if script is None or text is None:
            return None
        return substitute(script, text, extended=perl or run.has("-E", "-r"), perl=perl)

    if not run.has("-i", "--in-place"):
        stream = cut_down(given := _input(run, files), rewords=_rewords(run))
        return replace(stream, text=edited(given.text), literals=(*stream.literals, *filter(None, scripts)))
    suffix = next((found[1] for word in run.arguments if (found := re.fullmatch(r"-p?i(\.\w+|~)", word or ""))), None)
    for path in map(run.path, files):
        before = run.workspace.get(path)
        if suffix and path:
            run.write(path + suffix, before)
        if before.text is None or edited(before.text) != before.text or (before.assumed and not run.workspace.names):
            run.write(path, replace(before, text=edited(before.text)), certain=not run.complained())
    return Stream("", None if run.complained() else True)


def _other_files(run: Invocation, folders: list[str]) -> None:
    """A folder may hold files that the log never names."""
    run.may_change(folders, layout_only=True)


def _copy(run: Invocation) -> Stream:
    run.note_copies()
    *sources, target = [run.path(operand) for operand in run.operands()] or [None]
    if target is None or run.has("-t", "--target-directory") or (None in sources and run.program == "mv"):
        return run.not_understood()
    if None in sources:
        run.may_change([target])
        return Stream("", None)
    certain = not run.complained() and not run.has("-n", "-u")
    last = str(run.operands()[-1])
    for source in map(str, sources):
        name = posixpath.basename(source)
        no_extension = not run.workspace.is_file(source)
        if no_extension and run.workspace.is_watched(target):
            # It is a file after all, though `cp check.py backup` had to be read as a copy into a directory.
            kept = f"{source}/{posixpath.basename(target)}"
            moves = {kept if kept in run.workspace.timeline.history else source: target}
        elif no_extension:
            into = last.endswith("/") or len(sources) > 1 or target in run.workspace.files_in
            whole = str(run.operands()[0]).endswith(".")
            folder = f"{target}/{name}" if into and not whole else target
            moves = {path: folder + path[len(source) :] for path in run.workspace.below(source)}
            _other_files(run, [folder, source] if run.program == "mv" else [folder])
        else:
            into = len(sources) > 1 or last.endswith(("/", ".")) or not run.workspace.is_file(target)
            is_folder = into and (target in run.workspace.files_in or not run.workspace.is_known(target))
            moves = {source: f"{target}/{name}" if is_folder else target}
        for old, new in moves.items():
            run.write(new, run.workspace.get(old), certain)
            if run.program == "mv" and old != new:
                run.write(old, GONE, certain)
    return Stream("", certain or None)


def _remove(run: Invocation) -> Stream:
    workspace, certain = run.workspace, not run.complained()
    for path in map(run.path, run.operands()):
        if path and workspace.timeline.is_worktree(path):
            continue
        if path and run.has("-r", "-R", "--recursive") and not workspace.is_file(path):
            _other_files(run, [path])
            inside = dict.fromkeys([*workspace.watched(path), *workspace.left_in.get(path, ())])
            files: list[Argument] = [file for file in inside if workspace.get(file).exists]
        else:
            files = [] if path and not workspace.get(path).exists else [path]
        for file in files:
            # With `-f`, nothing is said of a file that was never there.
            was_there = (
                not run.has("-f", "--force") or workspace.is_known(file or "") or workspace.is_watched(file or "")
            )
            run.write(file, GONE, certain and was_there)
    return Stream("", certain or None)


def apply_diff(run: Invocation, diff: str | None, failed: bool, target: Argument = None) -> Stream:
    """`target` is the file to change, whatever the diff names."""
    edits = parse_patch(diff or "", None if failed or not run.context.certain else True)
    if not edits or run.has("-R", "--reverse", "-d", "--directory", "-o", "--output"):
        return run.not_understood()
    for edit in edits:
        if path := run.path(target or edit.path):
            run.workspace.apply(edit, path, run.path(edit.moved_to), run.context.call, "shell")
        else:
            run.not_understood()
    return Stream(None, None if failed else True)


def _patch(run: Invocation) -> Stream:
    output = run.context.command.output
    if run.has("--dry-run") or (run.program != "patch" and "apply_patch verification failed" in output):
        return Stream(None, None)
    failed = run.complained() or bool(re.search(r"FAILED|Failed to|Invalid patch", output))
    first = next(iter(run.operands(valued=("-p", "-i", "-F"))), None)
    if run.program != "patch":
        return apply_diff(run, run.stdin.text if run.stdin else first, failed)
    return apply_diff(run, run.stdin.text if run.stdin else None, failed, target=first)


HANDLERS: dict[str, Handler] = {
    "echo": _echo,
    "printf": _printf,
    "cat": _cat,
    "head": _head,
    "sort": _sort,
    "tail": _tail,
    "tee": _tee,
    "touch": _touch,
    "diff": _diff,
    **dict.fromkeys(["nl", "less", "more", "bat", "tac", "uniq", "cut", "tr", "column"], _excerpt),
    **dict.fromkeys([*_SEARCHES, "jq"], _search),
    **dict.fromkeys(["awk", "gawk"], _awk),
    **dict.fromkeys(["sed", "gsed", "perl"], _stream_editor),
    **dict.fromkeys(["cp", "mv"], _copy),
    **dict.fromkeys(["rm", "unlink"], _remove),
    **dict.fromkeys(["patch", "apply_patch", "applypatch"], _patch),
}
