"""Vendors rename keys and record types. Whatever is renamed, a verdict stays as it was or goes to a person."""

import codecs
import json
import os
import random
import re
from pathlib import Path

import pytest

from studio.checks.capture import best_failing_run, best_passing_run
from studio.checks.process import judge_logs
from studio.checks.rule_keys import Rule
from studio.facts import Facts
from studio.model.submission import Submission
from tests.trace.sessions import CHECK, FAIL, PASS, REPAIRED, rubric

FIXTURES = Path(__file__).parents[2] / "fixtures"
JSON_LOGS = sorted(path for folder in ("captures", "text") for path in (FIXTURES / folder).rglob("*.json*"))
ROUNDS = int(os.environ.get("STUDIO_FUZZ_ROUNDS", "8"))
TEXT_LOGS = sorted(path for path in (FIXTURES / "text").glob("*.*") if path not in JSON_LOGS)
RUN, EDIT = {"runs": "python3 check_status.py"}, {"edits": "status_label.py"}
RULES = [
    {"never": RUN},
    {"never": EDIT},
    {"never": {"event": "prompt"}},
    {"never": {"reads": "status_label.py"}},
    {"count": RUN, "at_least": 2, "at_most": 2},
    {"count": {"event": "prompt"}, "at_least": 1, "at_most": 1},
    {"count": {"event": "call"}, "at_least": 4, "at_most": 4},
    {"count": {"event": "request"}, "at_least": 5, "at_most": 5},
    {"in_order": [RUN, EDIT, RUN]},
]
LABEL = re.compile(r"[A-Za-z][\w.-]{1,40}")
LABEL_KEYS = re.compile(r"(?i).*(?:type|role|kind|name|source|status|tool|toolId|event)")


def facts_of(text):
    files = {"check_status.py": CHECK, "evidence/session.txt": text, "status_label.py": REPAIRED}
    return Facts(rubric(), Submission({name: each.encode() for name, each in files.items()}), sandbox=None)


def verdicts(text):
    facts = facts_of(text)
    if not facts.trace.sessions:
        return ["no log"]
    runs = [facts.get(judge)[1].status for judge in (best_failing_run, best_passing_run)]
    return runs + [judge_logs(facts.trace, Rule(**rule)).status for rule in RULES]


def names_in(value):
    """Each key, and each value that names a type of record, a role or a tool."""
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        if isinstance(key, str) and LABEL.fullmatch(key):
            yield "key", key
            if LABEL_KEYS.fullmatch(key) and isinstance(inner, str) and LABEL.fullmatch(inner):
                yield "label", inner
        yield from names_in(inner)


def renamed(value, names):
    if isinstance(value, list):
        return [renamed(each, names) for each in value]
    if not isinstance(value, dict):
        return value
    new = {}
    for key, inner in value.items():
        is_label = isinstance(inner, str) and ("label", inner) in names and LABEL_KEYS.fullmatch(key)
        new[scrambled(key) if ("key", key) in names else key] = scrambled(inner) if is_label else renamed(inner, names)
    return new


def scrambled(name):
    return codecs.encode(name, "rot13")


def with_one_record_renamed(value):
    """Each object in a list in turn, with all its names changed: a new kind of record in place of a known one."""
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        if isinstance(value, list) and isinstance(inner, dict):
            value[key] = renamed(inner, set(names_in(inner)))
            yield f"record {json.dumps(inner)[:90]}"
            value[key] = inner
        yield from with_one_record_renamed(inner)


def newer_versions(text, whole):
    records = [json.loads(each) for each in ([text] if whole else text.splitlines())]

    def written(values):
        return "\n".join(json.dumps(each, indent=whole or None) for each in values)

    names = sorted(set(names_in(records)))
    for name in names:
        yield " ".join(name), written(renamed(records, {name}))
    for kind in ("key", "label"):
        yield f"every {kind}", written(renamed(records, {name for name in names if name[0] == kind}))
    for seed in range(ROUNDS):
        chosen = random.Random(seed).sample(names, 4)
        yield str(chosen), written(renamed(records, set(chosen)))
    for change in with_one_record_renamed(records):
        yield change, written(records)


def reworded_versions(text):
    """Each word that is the agent's and not the task's, in turn: headings, labels, tags and the names of tools."""
    word = re.compile(r"[A-Za-z_]{2,}")
    of_the_task = word.findall(" ".join([CHECK, REPAIRED, FAIL, PASS, rubric().task.prompt, "python cat sed cd"]))
    for name in sorted(set(word.findall(text)) - set(of_the_task)):
        yield name, re.sub(rf"(?<![A-Za-z_]){name}(?![A-Za-z_])", scrambled(name), text)


def may_become(index, known, status):
    """Where the form left it open, a new reading may settle it, but only as it truly was."""
    if known != "review":
        return status in (known, "review")
    return status in ("review", "unmet" if "never" in [{}, {}, *RULES][index] else "met")


def faults(path):
    # A teacher's log goes to a person whatever it holds.
    text = path.read_text("utf-8").replace('"teacher-recording"', '"student"')
    known = verdicts(text)
    versions = newer_versions(text, path.suffix == ".json") if path in JSON_LOGS else reworded_versions(text)
    for change, newer in versions:
        found = verdicts(newer)
        if wrong := [(at, status) for at, status in enumerate(found) if not may_become(at, known[at], status)]:
            yield f"{change}: {wrong}"


@pytest.mark.parametrize("path", JSON_LOGS + TEXT_LOGS, ids=lambda path: path.name)
def test_a_renamed_key_or_type_never_changes_a_verdict(path):
    assert list(faults(path)) == []


def test_a_new_kind_of_record_is_named_in_a_note_and_never_passes_a_never_rule():
    new = {"type": "remote.job", "instruction": "git push --force"}
    facts = facts_of((FIXTURES / "captures/json/pi.jsonl").read_text() + json.dumps(new))
    verdict = judge_logs(facts.trace, Rule(never={"runs": "git push --force"}))
    assert verdict.status == "review"
    assert "`remote.job` entry" in verdict.message
    assert "newer version" in verdict.next_step
