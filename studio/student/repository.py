"""Git, used only in directories that we made, with the system's and the user's settings off."""

import os
import shutil
from pathlib import Path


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


def commit_baseline(directory: Path, names: list[str]) -> None:
    from git import Git

    git = Git(directory.resolve())
    git.update_environment(**_isolated(directory.resolve()))
    git.init("--quiet", "--template=")
    git.symbolic_ref("HEAD", "refs/heads/main")
    (directory / ".git" / "info").mkdir(exist_ok=True)
    (directory / ".git" / "info" / "exclude").write_text("__pycache__/\n", "utf-8")
    git.add("--force", "--", *names)
    git.commit("--quiet", "--message", "Starter files")
