"""Small synthetic logs of work on a project, in Claude Code's form, and a rubric with one rule."""

import json
from datetime import datetime, timedelta

import yaml

from studio import load_rubric

RED = ("pytest -q | tail -1", "1 failed, 2 passed in 0.02s")
GREEN = ("python -m pytest -q", "3 passed in 0.02s")
FIX = ("echo 'CENTS = 100' >> src/bill.py", "")
NEW_TEST = ("echo 'def test_new(): pass' > tests/test_new.py", "")
COMMIT = ("git add -A && git commit -qm Done", "")


def log(*steps, session="one", hour=9, closed=True):
    """A step is a prompt, or a command with its output. A prompt takes one line, and a command two."""
    rows = []

    def add(role, content):
        time = datetime(2026, 10, 5, hour) + timedelta(seconds=len(rows))
        message = {"role": role, "id": f"{session}-message-{len(rows)}", "content": content}
        ids = {"uuid": f"{session}-{len(rows)}", "parentUuid": rows[-1]["uuid"] if rows else None, "sessionId": session}
        rows.append(
            {"type": role, **ids, "cwd": "/home/sam/lab", "timestamp": f"{time.isoformat()}Z", "message": message}
        )

    for step in ("Repair the bill. This log is synthetic.", *steps):
        if isinstance(step, str):
            add("user", step)
        else:
            call = f"{session}-call-{len(rows)}"
            add("assistant", [{"type": "tool_use", "id": call, "name": "Bash", "input": {"command": step[0]}}])
            add("user", [{"type": "tool_result", "tool_use_id": call, "content": step[1], "is_error": False}])
    if closed:
        add("assistant", "Done.")
    return "".join(json.dumps(row) + "\n" for row in rows)


def write_rubric(folder, *criteria, **task):
    text = yaml.safe_dump(
        {"format": 1, "id": "lab", "title": "Lab", "task": {"directory": "lab", "prompt": "Repair the bill."} | task}
    )
    rows = (
        json.dumps({"id": f"rule{n}", "title": f"Rule {n}", "points": 1, "check": "session"} | each)
        for n, each in enumerate(criteria, 1)
    )
    (folder / "rubric.yaml").write_text("criteria:\n" + "".join(f"  - {row}\n" for row in rows) + text)
    return folder / "rubric.yaml"


def rubric_with(folder, rule):
    return load_rubric(write_rubric(folder, {"with": rule}))
