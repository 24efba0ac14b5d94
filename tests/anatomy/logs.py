"""Synthetic Claude Code logs, written a step at a time, and the final files that go with them."""

import json

from studio.anatomy.analysis import Settings, analyse
from studio.anatomy.final import Directory
from studio.anatomy.report import report
from studio.submission.opening import open_capture

ROOT = "/srv/shop"
PRICES = "def total(items):\n    return sum(items)\n"


def says(text):
    return [("assistant", [{"type": "text", "text": text}])]


def asks(text):
    return [("user", text)]


def calls(name, arguments, result="", failed=False):
    return [
        ("assistant", [{"type": "tool_use", "name": name, "input": arguments}]),
        ("user", [{"type": "tool_result", "content": result, "is_error": failed}]),
    ]


def reads(path, text):
    listing = "".join(f"{number}\t{line}\n" for number, line in enumerate(text.splitlines(), 1))
    return calls("Read", {"file_path": path}, listing)


def writes(path, text):
    return calls("Write", {"file_path": path, "content": text}, f"File created successfully at: {path}")


def edits(path, old, new, failed=False):
    return calls("Edit", {"file_path": path, "old_string": old, "new_string": new}, "Done.", failed)


def runs(command, output=""):
    return calls("Bash", {"command": command}, output)


def write_log(folder, *steps):
    rows = []
    for number, (role, content) in enumerate(message for step in steps for message in step):
        if isinstance(content, list):
            ids = {"tool_use": {"id": f"t{number}"}, "tool_result": {"tool_use_id": f"t{number - 1}"}}
            content = [block | ids.get(block["type"], {}) for block in content]
        message = {"id": f"m{number}", "role": role, "content": content}
        rows.append({"type": role, "sessionId": "synthetic", "uuid": f"u{number}", "cwd": ROOT, "message": message})
    path = folder / "session.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


def write_final(folder, files):
    final = folder / "final"
    final.mkdir(exist_ok=True)
    for name, text in files.items():
        (final / name).parent.mkdir(parents=True, exist_ok=True)
        (final / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return final


def anatomy_of(folder, steps, files=None, task=None, **settings):
    final = None if files is None else Directory(write_final(folder, files))
    return analyse(open_capture(write_log(folder, *steps)), final, Settings(**settings), task)


def report_of(*arguments, **settings):
    return report(anatomy_of(*arguments, **settings))


def line_counts(found):
    return [(turn["lines_written"], turn["lines_surviving_at_commit"]) for turn in found["rl"]["turns"]]


def statuses(found):
    return {each["file"]: each["status"] for each in found["unrecorded"]["files"]}


CORRECTED_SESSION = (
    asks("Add tax to the total."),
    reads("prices.py", PRICES),
    edits("prices.py", "    return sum(items)\n", "    net = sum(items)\n    return net * 2\n"),
    says("Tax is added."),
    asks("No, that is wrong: the rate is a fifth."),
    edits("prices.py", "net * 2", "net * 1.2"),
    says("Fixed."),
)
CORRECTED_FILES = {
    "prices.py": "def total(items):\n    net = sum(items)\n    return net * tax_factor()\n",
    "rates/tax.py": "def tax_factor():\n    return 1.2\n",
    "other.py": "print(tax_factor())\n",
}
