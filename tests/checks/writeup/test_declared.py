"""A form that a rubric declares, and the checks that suit any form."""

import pytest

from studio.base.errors import StudioError
from studio.checks import check_named
from studio.rubric import load_rubric
from studio.submission.documents import read_document
from studio.writeup.lines import Guidance, read_lines
from tests.checks.writeup.submissions import facts_of, on_form
from tests.project_logs import FIX, GREEN, RED, log

RUBRIC = """format: 1
id: report
title: A report
task: {directory: report, prompt: Repair it.}
writeup:
  file: REPORT.md
  sections:
    plan: {heading: My plan, guidance: Say what you meant to do.}
    run:
      heading: The run
      fields:
        calls: {label: Calls, equals: calls}
        agent: {label: Agent, equals: agent}
        trust: {label: Trust, choices: [high, low]}
criteria:
  - {id: it, title: It, points: 4, %s}
"""


@pytest.fixture
def judge(tmp_path):
    def run(criterion, files, capture="native"):
        (tmp_path / "rubric.yaml").write_text(RUBRIC % criterion, "utf-8")
        rubric = load_rubric(tmp_path / "rubric.yaml")
        files = {"REPORT.md": files} if isinstance(files, str) else files or dict(rubric.task.template)
        [only] = rubric.criteria
        return check_named(only.check).run(facts_of(files, capture, rubric), only.params)

    return run


def plan(text):
    return f"# A report\n\n## My plan\n\n> Say what you meant to do.\n\n{text}\n\n## The run\n\nIt ran.\n"


@pytest.mark.parametrize(
    ("wanted", "text"),
    [
        ("met", "Test first, then repair it."),
        ("met", "先写测试，然后再修复。"),
        ("met", "### Steps\n\nTest first, then repair it.\n\n```\n" + "output " * 30 + "\n```"),
        ("unmet", ""),
        ("unmet", "TODO: write about the plan that I had here"),
        ("review", "TODO app first, then its tests."),
        ("unmet", "Test first."),
        ("unmet", "word " * 11),
        ("review", "See below.\n\n## More\n\nTest first, then repair it."),
    ],
)
def test_section_written(judge, wanted, text):
    verdict = judge("check: section-written, with: {section: plan, min_words: 5, max_words: 10}", plan(text))
    assert (verdict.status, verdict.provisional, verdict.section) == (wanted, wanted == "met", "plan")


def test_the_blank_form_is_made_from_the_declaration_and_earns_nothing(judge, tmp_path):
    assert judge("check: section-written, with: {section: plan}", None).status == "unmet"
    blank = load_rubric(tmp_path / "rubric.yaml").task.template["REPORT.md"].decode()
    assert blank.startswith("# A report\n\n## My plan\n\n> Say what you meant to do.\n\n## The run\n\n- Calls:\n")
    assert blank.endswith("- Trust:\n  - [ ] high\n  - [ ] low\n")


@pytest.mark.parametrize(
    ("wanted", "answers"),
    [
        ("met", ("4", "Claude Code", "\n  - [ ] high\n  - [x] low")),
        ("met", ("cuatro", "claude", "high")),
        ("unmet", ("3", "Claude Code", "low")),
        ("unmet", ("4", "Claude Code", "\n  - [ ] high\n  - [ ] low")),
        ("review", ("4", "Claude Code", "high/low")),
        ("review", ("4", "Codex", "low")),
        ("review", ("4", "Claude Code", "middling")),
    ],
)
def test_fields(judge, wanted, answers):
    text = "## The run\n\n- Calls: {}\n- Agent: {}\n- Trust: {}\n".format(*answers)
    verdict = judge("check: fields-filled, with: {section: run}", text)
    assert (verdict.status, verdict.provisional) == (wanted, False)


@pytest.mark.parametrize(
    ("wanted", "options", "text"),
    [
        ("met", "to: log, at_least: 2", "It failed (session.jsonl:3) and passed (línea 9)."),
        ("unmet", "to: log, at_least: 2", "See line 3, and line 3 again."),
        ("unmet", "to: log", "See line 3 and session.jsonl:99."),
        ("unmet", "to: log", "It went well."),
        ("review", "to: log", "Here it is: ![the failure](log.png)"),
        ("review", "to: log", "See below.\n\n## The failure\n\nIt is at line 3."),
        ("met", "to: {edits: '*.py'}", "修改在第6行。"),
        ("unmet", "to: {edits: '*.py'}", "The edit is at line 4."),
        ("unmet", "to: {event: call}, at_least: 2", "See line 2 and line 3."),
        ("review", "to: {edits: '*.py'}", "Ändringen finns på rad 6."),
        ("unmet", "to: {edits: '*.py'}", "It has 4 cases."),
        ("met", "to: {event: prompt}", "I asked at line 1."),
        ("met", "to: log", "### The failure, at session.jsonl:3\n\nIt failed."),
        ("met", "to: log", "It failed:\n\n```\nsession.jsonl:3\n```"),
        ("met", "to: log, at_least: 3", "See line **3**, then line `6`, and **session.jsonl**:**9**."),
        ("met", "to: log", "See [it](https://example.org/a/b/blob/main/session.jsonl?plain=1#L3-L4)."),
        ("review", "to: log, at_least: 2", "It failed at session.jsonl:3 and then passed at :9."),
        ("unmet", "to: log, at_least: 2", "It failed at session.jsonl:3 with 4 cases, at 10:05."),
        ("met", "to: log, at_least: 2", "See old-name.jsonl:3 and old-name.jsonl:9."),
        ("review", "to: log, at_least: 2", "See session.jsonl:3 and other.jsonl:9."),
        ("review", "to: log", "See notes.md:3."),
        ("met", "to: log", "Voir session.jsonl : 3."),
    ],
)
def test_cites(judge, wanted, options, text):
    assert judge(f"check: cites, with: {{section: plan, {options}}}", plan(text)).status == wanted


@pytest.mark.parametrize(("heading", "wanted"), [("My plan (session.jsonl:3)", "met"), ("3. My plan", "unmet")])
def test_a_citation_may_stand_in_the_heading(judge, heading, wanted):
    text = plan("It failed.").replace("My plan", heading)
    assert judge("check: cites, with: {section: plan}", text).status == wanted


@pytest.mark.parametrize(("length", "wanted"), [(50, "met"), (30, "review")])
def test_a_line_that_only_the_named_file_has_is_of_that_file(judge, length, wanted):
    files = {"REPORT.md": plan("See line 3. In slots.py the bug is on line 40."), "src/slots.py": "pass\n" * length}
    assert judge("check: cites, with: {section: plan}", files).status == wanted


@pytest.mark.parametrize(
    ("wanted", "text"),
    [
        ("met", "## Our first plan\n\nTest first, then repair it."),
        ("met", "**The plan**\nTest first, then repair it."),
        ("met", "## Plan 1\n\nTest it first.\n\n## Plan 2\n\nThen repair it."),
        ("met", "## My plan\n\nTest it first.\n\n## Second plan\n\nThen repair it."),
        ("review", "## The plan\n\nTest first."),
        ("review", "## My thoughts\n\nTest first, then repair it."),
        ("review", "# The plan\n\nBy Ada Example, of the second group."),
    ],
)
def test_a_reworded_heading_can_earn_points_but_never_lose_them(judge, wanted, text):
    text += "\n\n## The run\n\nIt ran.\n"
    assert judge("check: section-written, with: {section: plan, min_words: 5}", text).status == wanted


def test_a_reworded_heading_does_not_hide_labels_elsewhere(judge):
    text = "- Calls: 4\n- Agent: Claude Code\n- Trust: low\n\n## My plan\n\nTest.\n\n## On the run\n\nIt failed."
    assert judge("check: fields-filled, with: {section: run}", text).status == "met"


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("Say why it *went* wrong. No idea. Cite the line of your log where it failed, like log.jsonl:12.", "No idea."),
        ("Say why it went wrong. Cite the line of your log where it failed,\nlike log.jsonl:12.\nNo idea.", "No idea."),
        ("Cite the line of your log where it failed, like log.jsonl:120.", None),
        ("I cannot say why it failed.", None),
    ],
)
def test_guidance_among_the_answer_is_not_the_students(text, own):
    given = Guidance([b"> Say why it went wrong. Cite the line of your log where it failed, like log.jsonl:12."])
    lines = read_lines(read_document("REPORT.md", text.encode()), given)
    assert "".join(line.own for line in lines) == (own or text)


def test_a_footnote_belongs_to_the_section_that_refers_to_it(judge):
    notes = "\n[^1]: session.jsonl:3\n[^2]: session.jsonl:99\n"
    assert judge("check: cites, with: {section: plan}", plan("It failed.[^1]") + notes).status == "met"


def test_a_line_past_the_logs_end_may_be_one_of_the_code(judge):
    files = {"REPORT.md": plan("See line 3. The bug was on line 40."), "src/slots.py": "pass\n" * 50}
    assert judge("check: cites, with: {section: plan}", files).status == "review"


@pytest.mark.parametrize(
    ("wanted", "files"),
    [
        ("met", {"AGENTS.md": "Run the tests."}),
        ("met", {"Agents.md": "Run the tests."}),
        ("unmet", {"CLAUDE.md": " \n"}),
        ("unmet", {}),
        ("review", {"docs/agents.md": "Run the tests."}),
    ],
)
def test_file_present(judge, wanted, files):
    files = {"REPORT.md": plan("A plan."), **files}
    assert judge("check: file-present, with: {file: [CLAUDE.md, AGENTS.md]}", files).status == wanted


def test_a_citation_of_the_wrong_line_is_named(judge):
    verdict = judge("check: cites, with: {to: {edits: '*.py'}}", plan("The edit is at line 4."))
    assert verdict.message.endswith("The log shows none at “line 4”.")


def test_a_mistyped_heading_is_found(judge):
    text = plan("Test first.").replace("My plan", "My plans")
    assert judge("check: section-written, with: {section: plan}", text).status == "met"


@pytest.mark.parametrize(("calls", "wanted"), [(3, "met"), (7, "unmet")])
def test_a_count_may_be_over_all_logs(judge, calls, wanted):
    files = {"one.jsonl": log(RED), "two.jsonl": log(FIX, GREEN, session="two", hour=11)}
    files["REPORT.md"] = f"## The run\n\n- Calls: {calls}\n- Agent: Claude Code\n- Trust: low\n"
    assert judge("check: fields-filled, with: {section: run}", files, capture=None).status == wanted


def test_an_answer_may_be_typed_on_the_line_of_its_heading(judge):
    text = plan("").replace("My plan", "My plan test first, then repair it")
    assert judge("check: section-written, with: {section: plan}", text).status == "review"


def test_a_person_is_shown_the_section(judge):
    verdict = judge("check: human, with: {section: plan, levels: {4: Clear, 0: Absent}}", plan("Test first."))
    assert (verdict.status, [each.quote for each in verdict.evidence]) == ("review", ["My plan", "Test first."])


@pytest.mark.parametrize(
    ("criterion", "problem"),
    [
        ("check: section-written, with: {section: plans}", "unknown section 'plans'; the choices are plan, run"),
        ("check: section-written, with: {section: plan, min_words: 9, max_words: 3}", "no one can meet this"),
        ("check: fields-filled, with: {section: plan}", "to have `fields` or `choices`"),
        ("check: human, with: {levels: {5: Too much}}", "from 0 to 4"),
        ("check: cites, with: {to: {event: commit}}", "write `to: commit`"),
        ("check: file-present, with: {file: [**/notes.md]}", "put quotes around"),
    ],
)
def test_a_mistake_is_reported_with_its_line(judge, criterion, problem):
    with pytest.raises(StudioError, match=rf"rubric\.yaml:16: .*{problem}"):
        judge(criterion, "")


def test_an_instructor_adds_a_section_to_a1_in_one_line(tmp_path):
    criterion = "{id: risks, title: Risks, points: 2, check: section-written, with: {section: risks}}"
    text = f"format: 1\nid: ours\nextends: a1\nwriteup: {{sections: {{risks: Risks}}}}\ncriteria: [{criterion}]\n"
    (tmp_path / "ours.yaml").write_text(text, "utf-8")
    rubric = load_rubric(tmp_path / "ours.yaml")
    assert rubric.task.template["A1.md"] == load_rubric("a1").task.template["A1.md"] + b"\n## Risks\n"
    for answer, wanted in (("", "unmet"), ("Tabs may be missed.", "met")):
        facts = facts_of({"A1.md": f"{on_form()['A1.md']}## Risks\n\n{answer}\n"}, rubric=rubric)
        assert check_named("section-written").run(facts, {"section": "risks"}).status == wanted


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_with_only_a_byte_order_mark_is_empty(judge, encoding):
    files = {"REPORT.md": plan("Test first."), "AGENTS.md": "\r\n".encode(encoding)}
    assert judge("check: file-present, with: {file: AGENTS.md}", files).message == "AGENTS.md is empty."
