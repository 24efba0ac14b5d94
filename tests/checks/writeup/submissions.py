# ruff: noqa: E501
"""One synthetic run in three forms, and a right write-up about it whose parts a test can swap."""

import json
from functools import cache

from studio.checks import check_named
from studio.facts import Facts
from studio.model.submission import Submission
from studio.rubric import load_rubric
from studio.run.sandbox import UNCONFINED, open_sandbox

RUBRIC = load_rubric("a1")
TASK = RUBRIC.task
FAILURE = "Traceback (most recent call last):\nAssertionError: (' OK ', 'passed', 'unknown')"
SOURCE = TASK.template["status_label.py"].decode()
REPAIRED = SOURCE.replace("raw.lower()", "raw.strip().lower()")
CLOSING = (
    "It first gave AssertionError: (' OK ', 'passed', 'unknown') and now prints PASS: four status cases. All done."
)
STARTED = "2026-09-14T10:00:00.000Z"
RUN = {"command": "python3 check_status.py"}


def _jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


@cache
def native(prompt=TASK.prompt, ids="toolu_01Made"):
    """Line 1 is the prompt; 2-3 the failure, 4-5 a read, 6-7 the edit, 8-9 the pass; 10 the closing message."""
    edit = {"file_path": "/w/status_label.py", "old_string": "raw.lower()", "new_string": "raw.strip().lower()"}
    steps = [
        ("Bash", RUN, f"Exit code 1\n{FAILURE}"),
        ("Read", {"file_path": "/w/status_label.py"}, SOURCE),
        ("Edit", edit, "The file /w/status_label.py has been updated successfully."),
        ("Bash", RUN, TASK.passing_output),
    ]
    return claude_log(steps, prompt, ids)


def claude_log(steps, prompt=TASK.prompt, ids="toolu_01Made"):
    messages = [{"role": "user", "content": prompt}]
    for number, (name, arguments, output) in enumerate(steps, 1):
        call = {"type": "tool_use", "id": f"{ids}Up{number}", "name": name, "input": arguments}
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": output, "is_error": FAILURE in output}
        messages += [
            {"role": "assistant", "id": f"msg_{number}", "content": [call]},
            {"role": "user", "content": [result]},
        ]
    messages.append({"role": "assistant", "id": "msg_last", "content": [{"type": "text", "text": CLOSING}]})
    common = {
        "sessionId": f"synthetic-{ids}",
        "version": "2.1.40",
        "cwd": "/w",
        "timestamp": STARTED,
        "isSidechain": False,
    }
    return _jsonl(
        {
            "type": message["role"],
            "uuid": f"u{n}",
            "parentUuid": f"u{n - 1}" if n else None,
            "message": message,
            **common,
        }
        for n, message in enumerate(messages)
    )


@cache
def course():
    """Whole requests: request N is line N + 1, and carries the result of call_(N-1)."""
    steps = [
        ("run_shell", RUN, f"exit code: 1\n{FAILURE}"),
        ("read_file", {"path": "status_label.py"}, SOURCE),
        (
            "edit_file",
            {"path": "status_label.py", "old": "raw.lower()", "new": "raw.strip().lower()"},
            "edited status_label.py",
        ),
        ("run_shell", RUN, f"exit code: 0\n{TASK.passing_output}"),
        None,
    ]
    tools = [
        {"type": "function", "function": {"name": name, "parameters": {}}}
        for name in ("run_shell", "read_file", "edit_file")
    ]
    header = {"kind": "header", "format": "course-session", "format_version": 1, "provenance": "student-recording"}
    records = [header | {"agent": "tiny-loop", "agent_version": "1.0", "wire": "chat-completions", "task": TASK.prompt}]
    sent = [{"role": "system", "content": "This log is synthetic."}, {"role": "user", "content": TASK.prompt}]
    for number, step in enumerate(steps, 1):
        reply = {"role": "assistant", "content": None if step else CLOSING}
        if step:
            function = {"name": step[0], "arguments": json.dumps(step[1])}
            reply["tool_calls"] = [{"id": f"call_{number}", "type": "function", "function": function}]
        response = {"choices": [{"message": reply, "finish_reason": "tool_calls" if step else "stop"}]}
        records.append(
            {"kind": "exchange", "seq": number, "request": {"messages": sent, "tools": tools}, "response": response}
        )
        sent = [*sent, reply, {"role": "tool", "tool_call_id": f"call_{number}", "content": step and step[2]}]
    return _jsonl(records)


def copied():
    """Lines 4-5 and 7-9 are the failure, 11-13 and 15 the edit, 17-18 and 20-21 the pass, 23-24 the closing."""
    return f"""User:
{TASK.prompt}

Tool call (call_1): shell
python3 check_status.py

Tool result (call_1): exit status 1
{FAILURE}

Tool call (call_2): edit status_label.py
-{SOURCE.splitlines()[1]}
+{REPAIRED.splitlines()[1]}

Tool result (call_2): edit applied

Tool call (call_3): shell
python3 check_status.py

Tool result (call_3): exit status 0
{TASK.passing_output}

Assistant:
{CLOSING}
""".encode()


CAPTURES = {
    "native": {"session.jsonl": native()},
    "course": {"session.jsonl": course()},
    "copied": {"session.txt": copied()},
}
HEADER = f"| {' | '.join(TASK.table_columns)} |\n|---|---|---|---|---|---|---|\n"
ROWS = [
    "| lines 2-3 | prompt | Bash `python3 check_status.py` | `Exit code 1` | continue | It fails. | Padding; try without. |",
    "| lines 6-7 | source | Edit `raw.strip().lower()` | `updated successfully` | continue | One edit. | Enough; rerun. |",
    "| lines 8-9 | edit | Bash `python3 check_status.py` | `PASS: four status cases` | continue | It passes. | The edit; undo it. |",
]
PREDICTION = "First tool: Bash\nThe failed check returns: exit 1\nRecovery: add strip()\nThe loop ends: after a pass\n"
SECTIONS = {
    "Details": "Claude Code 2.1.40, 2026-09-14. Task: repair status_label.py for padded input.",
    "Dissection": HEADER + "\n".join(ROWS),
    "Visibility": "The log has no system message and no tool list.",
    "Counts": "5 requests, 4 tool calls.",
    "Verification": "I ran it myself: `PASS: four status cases`. The line now has `raw.strip().lower()`.",
    "Revision": "A peer challenged line 10. Corrected claim: the pass is the result at line 9.",
    "AI use": "The agent made the edit, and the words are mine.",
    "Decision": "Accept, because line 9 and my rerun pass.",
}


def writeup(**changes):
    """`None` leaves a section out."""
    sections = SECTIONS | {name.replace("_", " "): text for name, text in changes.items()}
    return "# A1\n\n" + "".join(f"## {name}\n\n{text}\n\n" for name, text in sections.items() if text is not None)


FORM = {
    "prediction": ["Bash", "an AssertionError", "it strips the input", "a reply with no call"],
    "details": ["Claude Code", "2.1.40", "2026-09-14", "repair the padded status"],
    "table": SECTIONS["Dissection"],
    "visibility": ["not visible", "not visible"],
    "counts": ["5", "4"],
    "explanation": "Each result goes back with the next request.",
    "verification": f"```\n{TASK.passing_output}\n-{SOURCE.splitlines()[1]}\n+{REPAIRED.splitlines()[1]}\n```",
    "revision": ["line 10", "The pass is the result at line 9."],
    "ai_use": SECTIONS["AI use"],
    "decision": SECTIONS["Decision"],
}


def on_form(**changes):
    """Under the form's own headings and labels. A list answers a section's fields, and a text is its whole body."""
    files = {}
    for name, answer in (FORM | changes).items():
        section = RUBRIC.form.sections[name]
        if isinstance(answer, list):
            answer = "\n".join(f"- {each.label}: {text}" for each, text in zip(section.fields, answer, strict=True))
        files[section.file] = files.get(section.file, "") + f"## {section.heading}\n\n{answer}\n\n"
    return files


CODE = {"status_label.py": REPAIRED, TASK.check: TASK.template[TASK.check]}
CRITERIA = RUBRIC.criteria[8:18]


def facts_of(files, capture="native", rubric=RUBRIC):
    files = (CODE if rubric is RUBRIC else {}) | CAPTURES.get(capture, {}) | files
    encoded = {name: data.encode() if isinstance(data, str) else data for name, data in sorted(files.items())}
    return Facts(rubric, Submission(encoded), open_sandbox(UNCONFINED))


def verdict_on(criterion, files, capture="native"):
    [found] = (each for each in RUBRIC.criteria if each.id == criterion)
    return check_named(found.check).run(facts_of(files, capture), found.params)


def verdicts(files, capture="native"):
    facts = facts_of(files, capture)
    return {each.id: check_named(each.check).run(facts, each.params) for each in CRITERIA}


def outcome(criterion, files, capture="native"):
    """The status, where a `met` that a reader may overturn is "provisional"."""
    verdict = verdict_on(criterion, files, capture)
    assert verdict.evidence
    return "provisional" if verdict.provisional else verdict.status


def not_met(files, capture="native"):
    return {name: verdict.status for name, verdict in verdicts(files, capture).items() if verdict.status != "met"}


def complete(**changes):
    return {"A1.md": writeup(**changes), "prediction.md": PREDICTION}
