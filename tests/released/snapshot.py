"""Saves what an installed release stores and offers, for `test_released.py`.

Run it with that release's Python, in a checkout of it: `python PATH/TO/snapshot.py OUTPUT.zip`.
"""

import dataclasses
import importlib
import inspect
import json
import pkgutil
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import studio

UNKNOWN_FORM = "Synthetic chat\n\nSam >> Repair status_label.py.\n\nHelper >> PASS: four status cases\n"


def describe(offered):
    """Its arguments in order, and its public members."""
    described = {}
    if inspect.isfunction(offered) or dataclasses.is_dataclass(offered):
        parameters = inspect.signature(offered).parameters.values()
        described["arguments"] = [each.name for each in parameters]
        described["required"] = [each.name for each in parameters if each.default is each.empty]
    if inspect.isclass(offered):
        ours = [vars(each) for each in offered.__mro__ if each.__module__.startswith("studio")]
        names = {name for members in ours for name in (*members, *members.get("__annotations__", ()))}
        described["members"] = sorted(name for name in names if not name.startswith("_"))
    return described


def exports():
    packages = (each.name for each in pkgutil.walk_packages(studio.__path__, "studio.") if each.ispkg)
    modules = [importlib.import_module(name) for name in packages]
    return {
        f"{module.__name__}:{name}": describe(getattr(module, name))
        for module in modules
        for name in getattr(module, "__all__", ())
    }


def run(*words, cwd):
    command = [sys.executable, "-m", "studio", *map(str, words)]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def options(*command, cwd):
    shown = run(*command, "--help", cwd=cwd)
    found = {" ".join(command): sorted(set(re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", shown)))}
    for name in re.findall(r"(?m)^  (\w+)  ", shown.partition("Commands:")[2]):
        found |= options(*command, name, cwd=cwd)
    return found


def write_class(folder):
    """One plain student, and those whose files a later release may well take for something else."""
    for name in ("plain", "unknown-log", "starter-inside", "unread-archive"):
        shutil.copytree("sample-submissions/a1/ada-example", folder / name)
    (folder / "unknown-log/evidence/session.jsonl").unlink()
    (folder / "unknown-log/evidence/chat.md").write_text(UNKNOWN_FORM)
    shutil.copytree("templates/a1/draft", folder / "starter-inside/week01-studio")
    (folder / "unread-archive/evidence/session.jsonl").unlink()
    (folder / "unread-archive/evidence/logs.7z").write_bytes(b"7z\xbc\xaf\x27\x1c" + bytes(26))
    (folder / "sign-in-page.zip").write_text("<!doctype html><title>Sign in</title>")


def save(folder):
    for name in ("rubrics", "templates"):
        shutil.copytree(name, folder / name)
    write_class(folder / "class")
    run("grade", "class", "--out", "out", cwd=folder)
    for row in json.loads((folder / "out/grades.json").read_text())["submissions"]:
        for criterion in row["criteria"]:
            run("mark", "out", row["id"], criterion["id"], 1, "--by", "ana", "--comment", "Seen.", cwd=folder)
    shutil.rmtree(folder / "out/feedback")
    run("new", "lab2", cwd=folder)
    run("init", "sealed", cwd=folder)
    shutil.rmtree(folder / "sealed/.git")
    shutil.copy(folder / "class/plain/prediction.md", folder / "sealed")
    run("predict", "sealed", cwd=folder)
    (folder / "exports.json").write_text(json.dumps(exports(), indent=1))
    (folder / "options.json").write_text(json.dumps(options(cwd=folder), indent=1))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        save(Path(scratch))
        shutil.make_archive(sys.argv[1].removesuffix(".zip"), "zip", scratch)
