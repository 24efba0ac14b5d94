"""How the time to read a repository and judge a rule grows with its size.

    python benchmarks/history.py

The smaller repository is as large as real students' get: 120 commits, 320 files and 20 MB of pictures.
"""

import random
import subprocess
import tempfile
import time
from pathlib import Path

from studio.checks.rule_keys import Rule
from studio.checks.rule_verdicts import judge_rule
from studio.trace.commits import read_history
from studio.trace.commits.events import history_trace
from studio.trace.commits.own_work import Starter, own_work

COMMITS, FILES, PICTURES, PICTURE_BYTES = 120, 320, 20, 1_000_000
RULE = Rule(each={"edits": "src/**"}, after={"edits": "spec/**"})


def stream(scale: int) -> bytes:
    """Input for `git fast-import`. Each commit changes five files, and every tenth is a merge."""
    chance, parts = random.Random(0), []
    for number in range(1, COMMITS * scale + 1):
        parts.append(b"commit refs/heads/main\nmark :%d\ncommitter S <s@example.invalid> %d +0000\n" % (number, number))
        parts.append(b"data 4\nStep\n" + (b"merge :%d\n" % (number - 3) if number % 10 == 0 else b""))
        files = {}
        for place in (each % (FILES * scale) for each in range(number * 5, number * 5 + 5)):
            lines = (f"const value{line} = {place * line};\n" for line in range(200))
            files[f"{'src' if number > 1 else 'spec'}/{place // 20}/{place}.js"] = (
                f"{''.join(lines)}// {number}".encode()
            )
        if number % (COMMITS // PICTURES) == 0:
            files[f"pictures/{number}.png"] = chance.randbytes(PICTURE_BYTES)
        parts += (b"M 644 inline %s\ndata %d\n%s\n" % (name.encode(), len(data), data) for name, data in files.items())
    return b"".join(parts)


def repository(scale: int) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "-q", "--bare", "-b", "main", folder], check=True)
        subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=stream(scale), check=True)
        paths = (path for path in Path(folder).rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def seconds(raw: dict[str, bytes]) -> float:
    start = time.process_time()
    history = read_history(raw)
    assert history and not history.gaps
    assert judge_rule(history_trace(history, own_work(history, Starter({}))), RULE, "history").status == "met"
    return time.process_time() - start


if __name__ == "__main__":
    times = []
    for scale in (1, 10):
        raw = repository(scale)
        times.append(min(seconds(raw) for _ in range(5)))
        print(f"{COMMITS * scale:5} commits, {sum(map(len, raw.values())) / 1e6:4.0f} MB: {times[-1]:.2f} CPU seconds")
    print(f"Ten times the size takes {times[1] / times[0]:.1f} times as long.")
