"""Git, used only in directories that we made, with the system's and the user's settings off."""

import os
import shutil
from pathlib import Path

_NAMES_AT_ONCE = 100  # Windows limits the length of a command.


def has_git() -> bool:
    return shutil.which("git") is not None


def _isolated(directory: Path) -> dict[str, str]:
    identity = {"NAME": "studio", "EMAIL": "studio@example.invalid"}
    return {
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_COUNT": "0",
        "GIT_DIR": str(directory / ".git"),
        "GIT_WORK_TREE": str(directory),
        "GIT_INDEX_FILE": str(directory / ".git" / "index"),
        **{f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()},
    }


def enclosing_repository(directory: Path) -> Path | None:
    """Found by looking, because running git in someone's repository runs its hooks and filters."""
    ceilings = [Path(each) for each in os.environ.get("GIT_CEILING_DIRECTORIES", "").split(os.pathsep) if each]
    for folder in (directory.resolve(), *directory.resolve().parents):
        if folder in ceilings:
            break
        if (folder / ".git").exists():
            return folder
    return None


def commit_baseline(directory: Path, names: list[str]) -> bool:
    """Starts a repository where there is none. If git fails, it leaves none behind and returns False."""
    from git import Git, GitCommandError, rmtree

    git = Git(directory.resolve())
    git.update_environment(**_isolated(directory.resolve()))
    try:
        git.init("--quiet", "--template=")
        git.symbolic_ref("HEAD", "refs/heads/main")
        (directory / ".git" / "info").mkdir(exist_ok=True)
        (directory / ".git" / "info" / "exclude").write_text("__pycache__/\n", "utf-8")
        for start in range(0, len(names), _NAMES_AT_ONCE):
            git.update_index("--add", "--", *names[start : start + _NAMES_AT_ONCE])
        git.commit("--quiet", "--message", "Starter files")
    except GitCommandError:
        if (directory / ".git").is_dir():
            rmtree(directory / ".git")
        return False
    return True
