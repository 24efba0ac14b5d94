"""Small real git repositories for tests."""

import json
import os
import subprocess

from studio.grading.judging import gather_facts
from studio.model.submission import Part
from studio.rubric import load_rubric
from studio.submission.intake import read_submission
from studio.trace.commits import read_history
from tests.needs import require

START = 1_790_000_000


class Repo:
    """Each commit is made a minute after the last."""

    def __init__(self, path, *options):
        require("git")
        self.path, self.clock = path, START
        path.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "--template=", "-b", "main", *options)

    def git(self, *words, name="Sam Sample", **settings):
        identity = {"NAME": name, "EMAIL": f"{name.split()[0].lower()}@example.invalid", "DATE": f"{self.clock} +0000"}
        env = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in identity.items()}
        done = subprocess.run(
            ["git", *map(str, words)],
            cwd=self.path,
            env=os.environ | env | settings | {"GIT_CONFIG_NOSYSTEM": "1"},
            capture_output=True,
            text=True,
            check=True,
        )
        return done.stdout.strip()

    def write(self, files):
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files, message=None, name="Sam Sample"):
        """`files` maps names to contents, or is one name."""
        self.clock += 60
        files = {files: f"{files} at {self.clock}\n"} if isinstance(files, str) else files
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message or f"Add {', '.join(files)}", name=name)
        return self.git("rev-parse", "HEAD")

    def merge(self, branch):
        self.clock += 60
        self.git("merge", "-q", "--no-ff", "--no-edit", branch)
        return self.git("rev-parse", "HEAD")

    def history(self):
        return read_history(raw_files(self.path))


def raw_files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rubric_file(folder, template=None, task=(), **more):
    """An open brief's rubric, in `folder`."""
    task = {"directory": "work", "prompt": "Build what you like.", **dict(task)}
    for name, text in (template or {}).items():
        (folder / "template" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "template" / name).write_bytes(text.encode())
        task["template"] = "template"
    steps = {"id": "steps", "title": "Steps", "points": 10, "check": "history"}
    criteria = [steps | {"with": {"count": {"event": "commit"}, "at_least": 2}}]
    rubric = {"format": 1, "id": "open", "title": "Open", "task": task, "criteria": criteria}
    (folder / "rubric.yaml").write_text(json.dumps(rubric | more), "utf-8")
    return folder / "rubric.yaml"


def facts_for(folder, template=None, **more):
    rubric = load_rubric(str(rubric_file(folder.parent, template, **more)))
    return gather_facts(rubric, read_submission([Part("", folder)], history=True), None)
