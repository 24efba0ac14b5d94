import random

from studio.grading.likeness import class_flags, likeness_prints
from tests.checks.writeup.submissions import CAPTURES, TASK, facts_of, native, on_form

TYPED = CAPTURES["copied"]["session.txt"]


def essay(seed):
    choose = random.Random(seed).choice
    return " ".join(choose(TASK.prompt.split()) for _ in range(200))


def flags(**students):
    found = class_flags({name: likeness_prints(facts_of(files, None)) for name, files in students.items()})
    return {name: [(each["id"], each["students"]) for each in own] for name, own in found.items()}


def test_writeups_that_are_nearly_the_same():
    reworded = essay(1).replace(" strings ", " texts ", 2).upper() + " That is all."
    found = flags(a=on_form(explanation=essay(1)), b=on_form(explanation=reworded), c=on_form(explanation=essay(2)))
    assert found == {"a": [("similar-writeup", ["b"])], "b": [("similar-writeup", ["a"])]}


def test_the_template_and_short_answers_make_no_one_alike():
    template = {"A1.md": TASK.template["A1.md"] + b"\nLine 9 passes.\n", "session.jsonl": native()}
    assert flags(a=template, b=template) == {}


def test_typed_logs_that_are_the_same_however_they_were_saved():
    other = TYPED.replace(b"All done.", b"That was the only change.")
    found = flags(a={"session.txt": TYPED}, b={"log.txt": TYPED.replace(b"\n", b"\r\n")}, c={"session.txt": other})
    assert found == {"a": [("duplicate-capture", ["b"])], "b": [("duplicate-capture", ["a"])]}
