"""How the time to grade a repository grows with its size.

    python benchmarks/history.py

The smaller repository is as large as real students' get: 120 commits, 320 files and 20 MB of pictures.
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

COMMITS, FILES, PICTURES, PICTURE_BYTES, CITATIONS = 120, 320, 20, 1_000_000, 10
RUBRIC = """
format: 1
id: open
title: Open
task: {directory: work, prompt: Build what you like.}
writeup: {file: PROCESS.md, sections: {moments: Moments}}
criteria:
  - {id: cited, title: Cited, points: 1, check: cites, with: {to: commit, at_least: 2}}
  - {id: steps, title: Steps, points: 1, check: history, with: {count: {event: commit}, at_least: 4}}
  - {id: order, title: Order, points: 1, check: history, with: {each: {edits: "src/**"}, after: {edits: "spec/**"}}}
  - {id: keys, title: Keys, points: 1, check: no-keys}
"""


def stream(scale: int) -> bytes:
    """Input for `git fast-import`. Each commit changes five files, and every tenth is a merge."""
    chance, parts = random.Random(0), []
    for number in range(1, COMMITS * scale + 1):
        parts.append(b"commit refs/heads/main\nmark :%d\ncommitter S <s@example.invalid> %d +0000\n" % (number, number))
        parts.append(b"data 4\nStep\n" + (b"merge :%d\n" % (number - 3) if number % 10 == 0 else b""))
        files = {}
        for place in (each % (FILES * scale) for each in range(number * 5, number * 5 + 5)):
            lines = (f"const value{line} = {place * line};\n" for line in range(200))
            name = f"{'src' if number > 1 else 'spec'}/{place // 20}/{place}.{'js' if place % 10 else 'md'}"
            files[name] = f"{''.join(lines)}// {number}".encode()
        if number % (COMMITS // PICTURES) == 0:
            files[f"pictures/{number}.png"] = chance.randbytes(PICTURE_BYTES)
        parts += (b"M 644 inline %s\ndata %d\n%s\n" % (name.encode(), len(data), data) for name, data in files.items())
    return b"".join(parts)


def make_clone(folder: Path, scale: int) -> None:
    def git(*words: str, given: bytes = b"") -> str:
        return subprocess.run(["git", *words], cwd=folder, input=given, capture_output=True, check=True).stdout.decode()

    folder.mkdir(parents=True)
    git("init", "-b", "main")
    git("fast-import", given=stream(scale))
    git("checkout", "main")
    cited = git("rev-list", f"--max-count={CITATIONS * scale}", "main").split()
    claims = "".join(f"\nThis step mattered: `{name[:7]}`.\n" for name in cited)
    (folder / "PROCESS.md").write_text(f"# Moments\n{claims}", "utf-8")


def seconds(folder: Path) -> float:
    """CPU time, with that of the workers."""
    words = ["grade", "class", "--rubric", "rubric.yaml", "--fresh", "--jobs", "1"]
    before = os.times()
    done = subprocess.run([sys.executable, "-m", "studio", *words], cwd=folder, capture_output=True, check=True)
    after = os.times()
    assert b" 4/4 " in done.stdout, done.stdout
    return after.children_user + after.children_system - before.children_user - before.children_system


if __name__ == "__main__":
    times = []
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            make_clone(Path(scratch, "class", "ada"), scale)
            Path(scratch, "rubric.yaml").write_text(RUBRIC, "utf-8")
            times.append(min(seconds(Path(scratch)) for _ in range(3)))
        print(f"{COMMITS * scale:5} commits, {PICTURES * scale:3} MB of pictures: {times[-1]:.2f} CPU seconds")
    print(f"Ten times the size takes {times[1] / times[0]:.1f} times as long.")
