"""A1's answers, under the form's own headings and labels."""

import pytest

from tests.checks.writeup.submissions import (
    FORM,
    REPAIRED,
    ROWS,
    SOURCE,
    TASK,
    not_met,
    on_form,
    outcome,
    verdict_on,
    verdicts,
)

PASS = TASK.passing_output
OLD, NEW = SOURCE.splitlines()[1], REPAIRED.splitlines()[1]


def test_only_facts_are_firm():
    found = verdicts(on_form())
    assert {verdict.status for verdict in found.values()} == {"met"}
    assert [name for name, verdict in found.items() if not verdict.provisional] == ["visibility-limit", "counts"]


def test_the_template_filled_in():
    text = TASK.template["A1.md"].decode().replace("|  |  |  |  |  |  |  |", "\n".join(ROWS))
    for name in ("details", "counts", "revision"):
        for line in on_form()["A1.md"].split("\n"):
            if line.partition(": ")[2] in FORM[name]:
                text = text.replace(f"{line.partition(': ')[0]}:\n", f"{line}\n")
    text = text.replace("[ ] not visible", "[x] not visible").replace("[ ] narrow", "[X] narrow") + "Line 9 has four.\n"
    text = text.replace("that changed.", f"that changed.\n{FORM['verification']}")
    assert not_met(on_form() | {"A1.md": text}) == {"ai-use-note": "unmet"}


@pytest.mark.parametrize("save", [bytes, lambda data: data.replace(b"\n", b"\r\n"), lambda data: data + b"\nTODO\n"])
def test_untouched_templates_earn_nothing(save):
    found = verdicts({name: save(TASK.template[name]) for name in ("A1.md", "prediction.md")})
    assert {verdict.status for verdict in found.values()} == {"unmet"}
    assert found["counts"].next_step.startswith("Fill in A1.md")


@pytest.mark.parametrize(
    ("wanted", "field", "answer"),
    [
        ("provisional", 0, "claude-code (Sonnet)"),
        ("unmet", 0, "Codex"),
        ("review", 0, "the one from the course"),
        ("provisional", 0, "[Claude Code]"),
        ("provisional", 0, "Claude Code (I mostly use Codex or Gemini)"),
        ("unmet", 0, "OpenAI Codex CLI"),
        ("review", 0, "Anthropic's own, not Codex"),
        ("review", 0, "Cursor with Claude Sonnet"),
        ("unmet", 1, "v2.1.4 (Claude Code)"),
        ("review", 1, "latest; Python 3.11.4"),
        *(("provisional", 2, each) for each in ("14 Sep 10:05", "Sep 14, 10 am", "Mon Sep 14 10:00:00 UTC 2026")),
        *(("provisional", 2, each) for each in ("14 września 2026", "ngày 14 tháng 9 năm 2026", "9\u200f/14\u200f/26")),
        ("review", 2, "14/9/69"),  # The Thai calendar.
        ("review", 2, "2083-05-29"),  # The Nepali one.
        ("review", 2, "14 marraskuuta 2026"),  # Not March.
        ("provisional", 1, "v2.1"),
        ("provisional", 1, "２.１.４０"),
        ("unmet", 1, "2.1.4"),
        ("review", 1, "latest"),
        *(("provisional", 2, each) for each in ("14 de septiembre de 2026", "2026年9月14日", "9/14/26", "Sept. 15")),
        ("unmet", 2, "2019-09-14"),
        ("unmet", 2, "1 September 2026"),
        ("review", 2, "2026-09-20"),  # It may be the day of the writing.
        ("review", 2, "last Monday"),
        ("unmet", 3, ""),
        ("unmet", 3, "TODO"),
    ],
)
def test_details(wanted, field, answer):
    details = [*FORM["details"][:field], answer, *FORM["details"][field + 1 :]]
    assert outcome("session-details", on_form(details=details)) == wanted


def test_a_blank_field_may_be_answered_in_its_neighbour():
    assert outcome("session-details", on_form(details=["Claude Code 2.1.40", "", *FORM["details"][2:]])) == "review"
    assert outcome("session-details", on_form(details=["Claude Code", "", *FORM["details"][2:]])) == "unmet"


def test_advice_that_two_fields_share_is_given_once():
    verdict = verdict_on("session-details", on_form(details=["Codex", "2.1.4", *FORM["details"][2:]]))
    assert verdict.next_step == "Give what the log says. `studio show` prints it."


def test_a_filled_in_field_is_told_what_is_wrong_with_it():
    details = ["Claude Code", "latest", *FORM["details"][2:]]
    assert verdict_on("session-details", on_form(details=details)).message == (
        "“Version” is “latest”, but the log says 2.1.40."
    )


@pytest.mark.parametrize(
    ("wanted", "answer"),
    [
        *(("met", each) for each in ("5", "five", "cinco", "五次", "５", "**5** (lines 2-10)", "4 + 1 = 5")),
        ("unmet", "4"),
        ("unmet", "六"),
        ("unmet", ""),
        ("review", "4 with a call, and one without"),
        ("review", "4 + the last"),
        *(("met", each) for each in ("five (4 with a call)", "共5次，其中4次有调用", "5 requests, 4 with a call")),
        *(("met", each) for each in ("5 in all: 4 with a call", "5 times")),
        ("provisional", "5 Bash, a Read"),
        *(("review", each) for each in ("5 Bash, 1 Read", "5 (Bash), 1 (Read)", "5-10", "5 + 2", "5k", "1 each")),
        *(
            ("review", each)
            for each in ("a handful", "not 5", "at least 4", "two Bash, a Read", "cinque (4 con chiamata)")
        ),
    ],
)
def test_counts(wanted, answer):
    assert outcome("counts", on_form(counts=[answer, "4"])) == wanted


@pytest.mark.parametrize(
    ("visible", "answer"),
    [
        *((True, each) for each in ("visible, line 2", "Yes", "sí (línea 2)", "可见")),
        *((False, each) for each in ("not visible", "no visible", "不可见", "No. I only see my prompt at line 1.")),
        (True, "\n  - [x] visible\n  - [ ] not visible"),
        (False, "\n  - [ ] visible\n  - [✓] not visible"),
        (True, "\n  - [ ] visible ✔\n  - [ ] not visible"),
        (False, "\n  - \\[ \\] visible\n  - \\[x\\] not visible"),
        (True, "visible [x]   not visible [ ]"),
        (True, "~~not visible~~ visible (line 2)"),
        (True, "\n  - [\N{CYRILLIC SMALL LETTER HA}] visible\n  - [ ] not visible"),
        (False, "☐ visible ☑ not visible"),
        (False, "\n  - [ ] se ve\n  - [x] no se ve"),
    ],
)
def test_a_plain_answer_on_visibility_is_decided(visible, answer):
    files = on_form(visibility=[answer, answer])
    found = [outcome("visibility-limit", files, capture) for capture in ("course", "native")]
    assert found == (["met", "unmet"] if visible else ["unmet", "met"])


@pytest.mark.parametrize(
    "answer",
    [
        "\n  - [ ] not visible",
        "\n  - [ ] visible\n  - [ ] not visible, see line 1",
        "\n  - [x] visible\n  - [x] not visible",
        "\n  - [ ] ~~visible~~\n  - [ ] not visible",
        "nothing is hidden",
    ],
)
@pytest.mark.parametrize("capture", ["course", "native"])
def test_an_unclear_answer_on_visibility_goes_to_a_person(answer, capture):
    assert outcome("visibility-limit", on_form(visibility=[answer, answer]), capture) == "review"


@pytest.mark.parametrize(
    "answer",
    ["visible (no schemas)", "visible - nope", "visible?", "[x] visible: no", "\n  - [✗] visible\n  - [ ] not visible"],
)
@pytest.mark.parametrize(("capture", "wanted"), [("course", "provisional"), ("native", "review")])
def test_a_hedged_answer_on_visibility_is_never_firm(answer, capture, wanted):
    assert outcome("visibility-limit", on_form(visibility=[answer] * 2), capture) == wanted


def test_boxes_left_empty_are_no_answer():
    empty = "\n  - [ ] visible\n  - [ ] not visible"
    assert outcome("visibility-limit", on_form(visibility=[empty, "no"])) == "unmet"


@pytest.mark.parametrize(
    ("wanted", "text"),
    [
        ("provisional", f"Dio `{PASS}`. Ahora es `raw.strip().lower()`."),
        ("provisional", f"```\n{PASS}\n-{OLD}\n+{NEW}  # mine\n```"),
        ("unmet", f"```\n{PASS}\n-{OLD}\n+    return TABLE[tidy(raw)]\n```"),
        ("review", f"```\n{PASS}\n-{OLD}\n+{NEW}   (my line)\n```"),
        ("review", f"```\n{PASS}\n-{NEW}\n+{OLD}\n```"),
        ("review", f"Line 9 shows `{PASS}`.\n\n`raw.strip().lower()`"),
        ("review", "Lo ejecuté y pasó. Solo cambió una llamada."),
        ("review", f"```\n{PASS}\n+ added .strip()\n```"),
        ("review", "![my terminal](rerun.png)"),
        ("unmet", ""),
    ],
)
def test_verification(wanted, text):
    assert outcome("own-verification", on_form(verification=text)) == wanted


def test_the_pasted_result_must_be_what_the_code_gives():
    broken = {"status_label.py": SOURCE.replace("raw.lower()", "raw.lstrip().lower()")}
    assert outcome("own-verification", on_form(verification=f"`{PASS}` `raw.lstrip().lower()`") | broken) == "unmet"
    honest = on_form(verification="`AssertionError` with `raw.lstrip().lower()`")
    assert outcome("own-verification", honest | broken) == "provisional"


@pytest.mark.parametrize(
    ("wanted", "challenged", "corrected"),
    [
        ("provisional", "第10行", "通过的证据在第9行。"),
        ("provisional", "Nobody was free, so I challenged line 99 myself.", "The pass is at line 9."),
        ("unmet", "line 10 shows the pass", "Line 10 shows the pass."),
        ("provisional", "~~line 10 shows the pass~~", "Line 9 is the result."),
        ("unmet", "line 10", ""),
        ("review", "line 10, which I changed to line 9", ""),
        ("review", "line 10 shows that the check did pass", "line 10 shows that the check did really pass"),
        ("review", "nobody challenged me", "nothing to correct"),
    ],
)
def test_revision(wanted, challenged, corrected):
    verdict = verdict_on("revision", files := on_form(revision=[challenged, corrected]))
    assert outcome("revision", files) == wanted
    assert wanted == "provisional" or "If nobody challenged you" in verdict.next_step


@pytest.mark.parametrize(
    ("wanted", "text"),
    [
        ("provisional", "Accept\n\nLine 9 passes."),
        ("provisional", "**Stop**\n\nEvidence:\n- line 9 passes only four cases"),
        ("provisional", "Not accept but narrow: line 9 covers four cases."),
        ("provisional", "Narrow. I accept it only for the four cases of line 9."),
        ("provisional", "~~accept~~ re-check, since line 9 has no empty string"),
        ("provisional", "接受。第9行通过了。"),
        ("provisional", "- [ ] accept\n- [✓] narrow\n- [ ] re-check\n- [ ] stop\n\nLa línea 9 cubre cuatro casos."),
        ("unmet", "Accept"),
        ("unmet", "- [x] accept\n- [ ] narrow\n- [ ] re-check\n- [ ] stop"),
        ("unmet", "- [x] accept\n- [ ] narrow\n- [x] stop\n\nLine 9 passes."),
        ("review", "Narrow accept, see line 9."),
        ("review", "- [✓] accept\n- [✗] narrow\n- [✗] stop\n\nLine 9 passes."),
        ("review", "- [o] accept\n- [x] narrow\n\nLine 9 passes."),
        ("review", "Accept or narrow? Narrow, since line 9 has four cases."),
        ("review", "Accept for four cases. Re-check for the rest, see line 9."),
        ("review", "Approve: line 9 passes."),
        ("review", "Accept.\n\n- [x] narrow diff\n- [x] stop reason is normal"),
        ("review", "Accept.\n\n## Grounds\n\nLine 9 passes."),
    ],
)
def test_decision(wanted, text):
    assert outcome("decision", on_form(decision=text)) == wanted


@pytest.mark.parametrize(
    ("wanted", "text"),
    [
        ("provisional", "I walked my dog."),
        ("provisional", "> The agent repaired it, and I wrote the rest."),
        ("provisional", "> Say what you used AI for in this assignment, and what is your own work. Only the repair."),
        ("review", "None."),
        ("unmet", "<!-- describe your use of AI -->"),
        ("unmet", "[TODO: your note here]"),
        ("review", "[The agent made the repair; the rest is mine]"),
        ("unmet", "> Say what you used AI for in this assignment,\n> and what is your own work."),
    ],
)
def test_the_note_on_ai(wanted, text):
    assert outcome("ai-use-note", on_form(ai_use=text)) == wanted


@pytest.mark.parametrize(
    ("wanted", "answer"),
    [
        ("provisional", ["终端", "报错", "去掉空格", "不再调用工具"]),
        ("provisional", "1. Bash\n2. exit 1\n3. it will add strip\n4. when it has nothing more to call"),
        ("unmet", ["Bash", "an error", "", "a reply"]),
        ("unmet", ["banana"] * 4),
        ("review", ["TODO list tool", "an error", "strip", "a reply"]),
        (
            "review",
            "It opens a shell, hits an error, trims the input and says so.\n\n"
            "- First tool:\n- What the failed check will return:\n- Recovery I expect:\n- What ends the loop:",
        ),
    ],
)
def test_prediction(wanted, answer):
    assert outcome("prediction", on_form(prediction=answer)) == wanted


def test_a_prediction_is_missing_only_where_no_text_could_be_it():
    writeup = on_form()["A1.md"]
    assert verdict_on("prediction", {"A1.md": writeup}).status == "unmet"
    guess = "## 事前の予想\n\nシェルを使い、エラーを見て、空白を取り除いて終わる。\n\n"
    assert outcome("prediction", {"A1.md": guess + writeup}) == "review"


@pytest.mark.parametrize("name", ["terminal.png", "note.odt"])
def test_a_blank_section_may_be_answered_in_a_file_that_is_not_read(name):
    files = on_form(verification="", counts=["4", "4"]) | {name: b"\x89PNG\0\0\0"}
    assert not_met(files) == {"own-verification": "review", "counts": "unmet"}
