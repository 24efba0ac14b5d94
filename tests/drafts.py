"""Small submissions on disk, for tests of whole commands."""

import json

from tests.trace.sessions import CHECK, FAIL, PASS, REPAIRED, rubric

TRANSCRIPT = f"""Agent: Madeup 1.0 (a synthetic transcript)

User:
{rubric().task.prompt}

Tool call (c1): shell
python3 check_status.py

Tool result (c1): exit status 1
{FAIL}
Tool call (c2): shell
sed -i 's/raw.lower()/raw.strip().lower()/' status_label.py

Tool result (c2): exit status 0

Tool call (c3): shell
python3 check_status.py

Tool result (c3): exit status 0
{PASS}
Assistant:
Repaired.
"""
HONEST = {"status_label.py": REPAIRED, "check_status.py": CHECK, "evidence/session.txt": TRANSCRIPT}
KEY = "sk-" + "ant-api03-" + "a1B2c3D4" * 6


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_class(folder, size):
    for number in range(size):
        write(folder / f"s{number:03d}", HONEST | {"status_label.py": f"{REPAIRED}# student {number}\n"})
    return folder


def rows(out):
    return {row["id"]: row for row in json.loads((out / "grades.json").read_text("utf-8"))["submissions"]}


def statuses(row):
    return {criterion["id"]: criterion["status"] for criterion in row["criteria"]}


def flags(row):
    return {flag["id"] for flag in row["flags"]}
