"""Commands apart from their spelling: `git -C . reset -q --hard` is `git reset --hard`."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from studio.trace.events import Words


def _table(rows: Mapping[str, str]) -> dict[str, list[str]]:
    """Several commands, with commas between, can share a row."""
    return {name.strip(): words.split() for names, words in rows.items() for name in names.split(",")}


def _aliases(rows: Mapping[str, str]) -> dict[str, dict[str, str]]:
    return {name: dict(pair.split(":") for pair in pairs) for name, pairs in _table(rows).items()}


_PROGRAMS = {
    "py": "python",
    "pythonw": "python",
    "pypy": "python",
    "py.test": "pytest",
    "nodejs": "node",
    "gmake": "make",
    "mvnw": "mvn",
    "gradlew": "gradle",
    "gtimeout": "timeout",
    "apt-get": "apt",
    "_mocha": "mocha",
    "remove-item": "rm",
    "ri": "rm",
    "mamba": "conda",
    "micromamba": "conda",
    "pnpx": "npx",
}
# The options that take the next word as their value. The first operand of each of `_WITH_VERBS` says what it does.
_VALUED = _table({
    "git": "-C -c --git-dir --work-tree --namespace",
    "git commit, git merge, git tag, git stash": "-m --message -F --file --author --date -C -c",
    "git push": "-o --push-option --repo",
    "git clean": "-e --exclude",
    "npm, pnpm, yarn, bun": "--prefix -C --dir --cwd -w --workspace --filter -F --registry --loglevel",
    "npx, bunx, npm exec, pnpm dlx": "-p --package",
    "pip": "--python --cache-dir --log --proxy --timeout",
    "uv, uv run, uvx, uv tool run": "-p --python --with --from --project --directory --extra --group --package"
    " --env-file --with-requirements --with-editable",
    "poetry, pdm, hatch, pixi, pixi run": "-C --directory -P --project -e --env --environment",
    "conda run": "-n --name -p --prefix --cwd",
    "coverage run": "--source --include --omit --rcfile --data-file",
    "python": "-W -X",
    "node": "-r --require --import --loader --env-file --test-reporter --test-reporter-destination",
    "make": "-C -f --directory --file",
    "go": "-C",
    "cargo": "-C -Z --config --color",
    "mvn": "-f --file -pl --projects -P -s",
    "gradle": "-p --project-dir -x --exclude-task --tests",
    "gh": "-R --repo",
    "docker": "-H --context",
    "docker compose": "-f --file -p --project-name --profile --env-file",
    "docker exec, docker run, docker compose exec, docker compose run": "-e --env -u --user -w --workdir -v --volume"
    " -p --name --network --platform --env-file --mount",
    "sudo": "-u -g",
    "env": "-u -C --chdir",
    "timeout": "-s -k",
    "nice": "-n",
    "xargs": "-n -I -P -L -d",
})  # fmt: skip
_WITH_VERBS = frozenset(
    [
        "git",
        "gh",
        "npm",
        "pnpm",
        "yarn",
        "bun",
        "deno",
        "pip",
        "pipx",
        "uv",
        "poetry",
        "pdm",
        "hatch",
        "pipenv",
        "pixi",
        "conda",
        "cargo",
        "go",
        "dotnet",
        "docker",
        "apt",
        "brew",
        "gem",
        "bundle",
        "coverage",
    ]
)
_ONE_DASH_WORDS = frozenset(["find", "go", "java", "javac", "mvn", "terraform", "gofmt"])
_VERBS = _aliases({
    "npm": "i:install add:install in:install t:test run-script:run x:exec un:uninstall rm:uninstall remove:uninstall",
    "pnpm, bun": "i:install t:test a:add run-script:run",
    "cargo": "t:test b:build r:run c:check",
})  # fmt: skip
_OPTIONS = _aliases({
    "rm": "-R:-r --recursive:-r --force:-f -recurse:-r -force:-f",
    "cp, chmod, chown": "-R:-r --recursive:-r --force:-f",
    "git push": "--force:-f --delete:-d -n:--dry-run --set-upstream:-u",
    "git clean, git rm": "--force:-f -n:--dry-run",
    "git checkout, git switch": "--force:-f",
    "git add": "--all:-A --force:-f --update:-u -n:--dry-run",
    "git branch": "--force:-f --delete:-d",
    "git commit": "--all:-a --message:-m --no-verify:-n",
    "git rebase": "--interactive:-i",
    "npm install, pnpm add, pnpm install": "--global:-g --save-dev:-D",
    "pip install": "--upgrade:-U --requirement:-r --editable:-e",
    "sed": "--in-place:-i",
    "make": "-n:--dry-run --just-print:--dry-run",
    "pytest": "-V:--version --co:--collect-only --collectonly:--collect-only",
})  # fmt: skip
# Commands that start another, each with the number of its own operands that come before that one.
_WRAPPERS = {
    **dict.fromkeys(
        [
            "sudo",
            "env",
            "time",
            "nice",
            "nohup",
            "command",
            "exec",
            "xargs",
            "stdbuf",
            "winpty",
            "caffeinate",
            "xvfb-run",
        ],
        0,
    ),
    **dict.fromkeys(["npx", "bunx", "uvx", "cross-env", "c8", "nyc", "rtk", "bundle exec", "uv tool run"], 0),
    **dict.fromkeys(
        (f"{name} run" for name in ["uv", "poetry", "pipenv", "pdm", "hatch", "pixi", "conda", "pipx", "coverage"]), 0
    ),
    **dict.fromkeys(["npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x"], 0),
    **dict.fromkeys(["timeout", "docker exec", "docker run", "docker compose exec", "docker compose run"], 1),
}
_RUNS_SCRIPTS = ("pnpm", "yarn", "bun")
_ASKS_ONLY = {"--help", "--version", "--dry-run"}
_COMMAND_NAMES = {*_VALUED, *_WRAPPERS, "uv tool"}


class PlainCommand(NamedTuple):
    """A command with its spelling taken out. `None` is a word that the log does not show."""

    program: str | None
    operands: Words
    options: frozenset[str]
    values: Words = ()
    """What was given to its options."""


@lru_cache(maxsize=1024)
def program_name(word: str) -> str:
    name = posixpath.basename(word.replace("\\", "/")).lower()
    name = re.sub(r"(?<=.)(?:\.(?:exe|cmd|bat)|@[\w.^~-]+)$", "", name)
    name = re.sub(r"^(python|pypy|pip)[\d.]+t?$", r"\1", name)
    return _PROGRAMS.get(name, name)


def _options_in(word: str, command: str) -> tuple[list[str], bool]:
    """The options in one word, and whether the last takes the next word."""
    valued, aliases = _VALUED.get(command, []), _OPTIONS.get(command, {})
    name, equals, _ = word.partition("=")
    if word.startswith("--") or command.partition(" ")[0] in _ONE_DASH_WORDS or name in valued:
        return [name], name in valued and not equals
    if len(word) > 2 and word.lower() in aliases:
        return [word.lower()], False
    options = []
    for index, letter in enumerate(word[1:], 2):
        options.append(f"-{letter}")
        if options[-1] in valued or not letter.isalnum():
            return options, index == len(word) and options[-1] in valued
    return options, False


def _read(words: Words) -> tuple[PlainCommand, Words]:
    """The command, and the words of the one that it starts."""
    program = None if words[0] is None else program_name(words[0])
    command, operands, values, options = program or "", list[str | None](), list[str | None](), set[str]()
    index, ended, own = 1, False, 0
    while index < len(words):
        word, index = words[index], index + 1
        if word == "--" and not ended:
            ended = True
        elif word == "-m" and command in ("python", "coverage run", "uv run", "") and not own:
            return PlainCommand(program, (*operands, *words[index:]), frozenset({*options, word})), words[index:]
        elif word and word.startswith("-") and word != "-" and not ended:
            found, takes_value = _options_in(word, command)
            options.update(found)
            values += words[index : index + 1] if takes_value else [word.partition("=")[2]]
            index += takes_value
        elif program in _WITH_VERBS and word and (not operands or f"{command} {word}" in _COMMAND_NAMES) and not own:
            if program == "cargo" and word.startswith("+"):
                continue
            operands.append(_VERBS.get(command, {}).get(word, word))
            command = f"{command} {operands[-1]}"
        elif command in _WRAPPERS and own >= _WRAPPERS[command] and not re.match(r"\w+=", word or ""):
            inner = () if command == "command" and options & {"-v", "-V"} else words[index - 1 :]
            return PlainCommand(program, (*operands, *words[index - 1 :]), frozenset(options)), inner
        else:
            operands.append(word)
            own += not re.match(r"\w+=", word or "")
    if command == "git push" and any(word and word.startswith("+") for word in operands):
        options.add("-f")
    if command == "git branch" and "-D" in options:
        options = options - {"-D"} | {"-d", "-f"}
    aliases = _OPTIONS.get(command, {})
    plain = PlainCommand(
        program, tuple(operands), frozenset(aliases.get(each, each) for each in options), tuple(values)
    )
    return plain, _implied(plain, words)


def _implied(plain: PlainCommand, words: Words) -> Words:
    """Another command that this one amounts to."""
    first = plain.operands[0] if plain.operands else None
    if first is None or first not in words:
        return ()
    rest = words[words.index(first) + 1 :]
    if plain.program == "uv" and first == "pip":
        return ("pip", *rest)
    if plain.program == "npm" and plain.operands[:2] in (("run", "test"), ("run", "start")):
        return ("npm", *rest)
    if plain.program in _RUNS_SCRIPTS and first == "run" and plain.operands[1:2] != ("run",):
        return (plain.program, *rest)
    if plain.program == "node" and (tool := re.search(r"node_modules[/\\](?:\.bin[/\\])?([\w-]+)", first)):
        return (tool[1], *rest)
    return ()


@lru_cache(maxsize=4096)
def forms(words: Words) -> tuple[PlainCommand, ...]:
    """The command itself, then each that it wraps or amounts to."""
    found: list[PlainCommand] = []
    while words and len(found) < 8:
        plain, words = _read(words)
        found.append(plain)
    return tuple(found)


def _same_operand(wanted: str, word: str) -> bool:
    path = posixpath.normpath(word.replace("\\", "/")) if word else word
    wanted = posixpath.normpath(wanted) if wanted else wanted
    return path == wanted or fnmatchcase(path, wanted) or path.endswith(f"/{wanted}")


def _holds(wanted: Sequence[str | None], words: Words, unknown_fits: bool) -> bool:
    """`wanted` occurs among `words` in that order."""
    rest: Iterator[str | None] = iter(words)
    return all(
        any(unknown_fits if word is None else _same_operand(each or "", word) for word in rest) for each in wanted
    )


def _fits(wanted: PlainCommand, given: PlainCommand, unknown_fits: bool) -> bool:
    if given.program != wanted.program and not (given.program is None and unknown_fits):
        return False
    verbs = int(wanted.program in _WITH_VERBS and bool(wanted.operands))
    if verbs and given.operands[:1] != wanted.operands[:1] and not (unknown_fits and given.operands[:1] == (None,)):
        return False
    # An unknown last word is what the command works on. One before it may be an option.
    has_options = wanted.options <= given.options or (unknown_fits and None in given.operands[:-1])
    return (
        has_options
        and _holds(wanted.operands[verbs:], given.operands[verbs:], unknown_fits)
        and all(_holds([value], given.values, unknown_fits) for value in wanted.values if value)
    )


def is_spelling_of(wanted: Words, words: Words) -> bool | None:
    """`None` when a hidden word decides it, or the command was only asked about or rehearsed."""
    pattern = forms(wanted)[-1] if forms(wanted)[0].program not in _WRAPPERS else forms(wanted)[0]
    for given in forms(words):
        if _fits(pattern, given, unknown_fits=False):
            # To many other programs, `-h` names a host or a way to show sizes.
            asks = _ASKS_ONLY | ({"-h"} if given.program == "git" else set())
            return None if (given.options - pattern.options) & asks else True
    # With `$PYTHON -m pytest`, the unknown program is accounted for by what it starts.
    return None if _fits(pattern, forms(words)[-1], unknown_fits=True) else False
