"""What programs may write. Builds, test runners, and linters that were not asked to fix, change no source file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from studio.trace.spelling import PlainCommand


@dataclass(frozen=True, slots=True)
class Effect:
    writes: Literal["nothing", "named", "given", "layout", "anything"]
    """`named`: the files in `names`. `given`: its operands. `layout`: the layout of its operands, or of everything."""
    names: tuple[str, ...] = ()
    """For `layout`, the endings of the files that it takes."""
    only_with: frozenset[str] = frozenset()
    """It writes only when given one of these options."""
    runs_code: bool = False
    """It may start the tests and print their output."""


NOTHING = Effect("nothing")
BUILDS = Effect("nothing", runs_code=True)
GIVEN = Effect("given")
ANYTHING = Effect("anything", runs_code=True)
_ONLY_REPORTS = frozenset(["--check", "--diff", "--dry-run", "--check-only", "--list-different", "--verify-no-changes"])
_ASKS_ONLY = frozenset(["--version", "--help"])
_WEB = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .json .css .scss .html .md .yml .yaml"
_NODE_FILES = "package.json package-lock.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb node_modules"
_PYTHON_FILES = "pyproject.toml uv.lock poetry.lock pdm.lock Pipfile Pipfile.lock"
_CHANGES_PACKAGES = "install add uninstall remove update upgrade init"
_READ_ONLY = (
    "[ [[ test type whereis hash read cmp comm fd kill pkill killall pgrep lsof netstat ss ping dig nslookup nc "
    "gh glab aws gcloud az docker brew apt dpkg systemctl journalctl launchctl "
    "open xdg-open code man top free uptime nproc seq expr bc yes base64 strings paste join rev fold tput "
    "psql mysql redis-cli pg_isready sqlite3 openssl jobs disown ulimit umask shopt shift "
    "chown getent pyenv corepack pip pipx gem conda pbcopy "
    "mypy pyright basedpyright ty flake8 pylint pyflakes pycodestyle bandit shellcheck actionlint yamllint coverage "
    "tsc tsgo vue-tsc svelte-check knip vite next nuxt astro webpack esbuild rollup tsup wrangler vercel "
    "go staticcheck govulncheck cargo rustc gcc g++ cc clang clang++ cmake ninja javac swift xcodebuild zig "
    "npm uv poetry pdm pipenv bundle brakeman dotnet mix flutter dart composer terraform lint-imports"
)


def _named(names: str) -> Effect:
    return Effect("named", tuple(names.split()))


def _formats(endings: str, only_with: str = "") -> Effect:
    return Effect("layout", tuple(endings.split()), frozenset(only_with.split()))


def _each(programs: str, verbs: str) -> str:
    return ",".join(f"{program} {verb}" for program in programs.split() for verb in verbs.split())


# A row is a program, perhaps with its first operands. The longest row that fits a command decides.
_ROWS: list[tuple[str, Effect]] = [
    (_READ_ONLY.replace(" ", ","), NOTHING),
    (_each("pnpm yarn bun", "ls list why view info outdated audit pm config store pack publish whoami root"), NOTHING),
    ("mvn,gradle,playwright," + _each("docker", "exec run compose") + "," + _each("deno", "check info"), BUILDS),
    ("ssh,tmux,kubectl,podman,docker-compose,mise,nvm,rbenv,asdf,rustup", BUILDS),
    (_each("npm pnpm yarn bun", f"{_CHANGES_PACKAGES} ci up dedupe link version"), _named(_NODE_FILES)),
    (_each("go", "get mod work"), _named("go.mod go.sum go.work vendor")),
    (_each("cargo", "add remove update"), _named("Cargo.toml Cargo.lock")),
    (_each("uv poetry pdm pipenv", "add remove lock init update"), _named(_PYTHON_FILES)),
    (_each("bundle", "install add update remove lock"), _named("Gemfile Gemfile.lock")),
    (_each("composer", "install require update remove"), _named("composer.json composer.lock vendor")),
    ("black,isort,ruff format,autopep8,yapf", _formats(".py .pyi")),
    ("ruff", _formats(".py .pyi", "--fix --fix-only")),
    ("prettier,biome", _formats(_WEB, "--write -w --fix --apply")),
    ("eslint,oxlint,stylelint,next lint,deno lint", _formats(_WEB, "--fix")),
    ("oxfmt,deno fmt", _formats(_WEB)),
    ("markdownlint,markdownlint-cli2", _formats(".md", "--fix")),
    ("gofmt,goimports,gofumpt,golangci-lint", _formats(".go", "-w --fix")),
    ("go fmt,go fix,golangci-lint fmt", _formats(".go")),
    ("cargo fmt,cargo fix,rustfmt", _formats(".rs")),
    ("cargo clippy", _formats(".rs", "--fix")),
    ("rubocop,standardrb", _formats(".rb .rake", "-a -A -x --fix --autocorrect --autocorrect-all --auto-correct")),
    ("clang-format", _formats(".c .h .cc .cpp .hpp", "-i")),
    ("shfmt", _formats(".sh", "-w")),
    ("dotnet format,mix format,dart format,terraform fmt", _formats(".cs .ex .exs .dart .tf")),
    ("pre-commit run,lint-staged,dos2unix,unix2dos", _formats("")),
    ("pre-commit", NOTHING),
    ("ln,rsync,scp,truncate,install,dd,vi,vim,nvim,nano,ed,ex,gzip,gunzip", GIVEN),
    ("gh pr checkout,gh repo sync,go generate,npm create,cargo new,cargo init,dotnet new,unzip,java", ANYTHING),
    (_each("go cargo dotnet swift deno mix", "run"), ANYTHING),
]  # fmt: skip
_TABLE = {tuple(row.split()): effect for rows, effect in _ROWS for row in rows.split(",")}

# Programs that run a task of the project's own, with the word that comes before its name.
_TASK_RUNNERS = {
    **dict.fromkeys(["npm", "mise", "composer"], "run"),
    **dict.fromkeys(["make", "just", "task", "rake", "turbo", "nx", "pnpm", "yarn", "bun"], ""),
    "deno": "task",
}
_FIXING_TASK = re.compile(r"fix|fmt|format|prettier|prettify|tidy")
_FIXING_JAVA_TASK = re.compile(r"(?i)(?:spotless:?apply|format|rewrite:?run)$")
_CHECKING_TASK = re.compile(
    r"tests?|spec|e2e|build|compile|bundle|lint|vet|check|typecheck|types?|tsc|verify|validate|ci|all|clean|install"
    r"|coverage|cov|bench|dev|start|serve|preview|help"
)


def _row_for(words: Iterable[str | None]) -> Effect | None:
    named = tuple(word or "" for word in words)
    return next((_TABLE[named[:size]] for size in (3, 2, 1) if named[:size] in _TABLE), None)


def _task_effect(task: str | None, options: frozenset[str]) -> Effect:
    """A task is known only by its name, and projects agree on those closely."""
    parts = re.split(r"[:_-]", (task or "").lower())
    fixes = any(map(_FIXING_TASK.fullmatch, parts)) and "check" not in parts
    checks = any(map(_CHECKING_TASK.fullmatch, parts))
    return BUILDS if checks and not fixes and not options & {"--fix", "--write"} else ANYTHING


def is_checking_task(command: PlainCommand) -> bool:
    """Such as `make check` or `npm run coverage`."""
    return command.program in _TASK_RUNNERS and effect_of(command) == BUILDS


def effect_of(command: PlainCommand) -> Effect | None:
    """`None` for a program that is not known."""
    program, operands, options = command.program or "", command.operands, command.options
    asks_version = options <= {"-v", "-V", "-h", "-version"} and not operands
    if options & _ASKS_ONLY or (options and asks_version):
        return NOTHING
    options |= {"--fix", "--write"}.intersection(operands)  # As in `npm run lint -- --fix`.
    effect = _row_for((program, *operands[:2]))
    if program in ("mvn", "gradle") and any(_FIXING_JAVA_TASK.search(task or "") for task in operands):
        effect = replace(_formats(".java .kt .kts .groovy .scala"), runs_code=True)
    verb = _TASK_RUNNERS.get(program)
    if verb is not None and (operands[:1] == (verb or "run",) or (not verb and effect is None)):
        tasks = operands[1:] if operands[:1] == (verb or "run",) else operands
        if program in ("pnpm", "yarn", "bun") and (tool := _row_for(tasks[:3] or (program, "install"))):
            effect = tool
        else:
            # `make` takes several tasks. The others hand what follows to the first.
            named = [task for task in tasks if "=" not in (task or "")][: None if program == "make" else 1]
            effect = ANYTHING if any(_task_effect(task, options) == ANYTHING for task in named) else BUILDS
    if effect and (options & _ONLY_REPORTS or (effect.only_with and not options & effect.only_with)):
        return replace(NOTHING, runs_code=effect.runs_code)
    return effect
