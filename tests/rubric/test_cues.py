"""Cues of format 1 still load. Those that judged meaning are not read."""

from studio.checks import check_named
from studio.rubric import load_rubric
from tests.checks.writeup.submissions import facts_of
from tests.drafts import write

CUES = """format: 1
words: {negation: ['no|not']}
sections: {decision: ['our ruling']}
deeds: {edit: ['edit\\w{0,3}']}
prediction:
  questions: {first tool: ['first'], the cost: ['cost']}
decision:
  options: {ship: ['ship(?:ped)?'], hold: ['hold']}
  choosing: ['i pick']
"""
RUBRIC = """format: 1
id: old
title: Old
task: {directory: old, prompt: Repair it., prediction_file: guess.md, template: draft}
cues: cues.yaml
criteria:
  - {id: prediction, title: Prediction, points: 1, check: prediction-answered}
  - {id: decision, title: Decision, points: 1, check: decision-made}
"""


def test_a_rubric_with_cues_and_no_form_keeps_its_own_questions_and_options(tmp_path):
    write(
        tmp_path, {"rubric.yaml": RUBRIC, "cues.yaml": CUES, "draft/guess.md": "# Guess\n", "draft/notes.md": "# N\n"}
    )
    rubric = load_rubric(tmp_path / "rubric.yaml")
    files = {"guess.md": "First tool: ls\nThe cost: a cent\n", "notes.md": "## Our ruling\n\nShipped, for line 9.\n"}
    facts = facts_of(files, rubric=rubric)
    assert [check_named(each.check).run(facts, {}).status for each in rubric.criteria] == ["met", "met"]
    assert rubric.task.template["notes.md"] == b"# N\n"
