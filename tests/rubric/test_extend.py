import pytest

from studio.base.errors import StudioError
from studio.rubric import load_rubric
from tests.drafts import write
from tests.rubric.assignments import assignment, private

MORE_CASES = "criteria:\n  - id: cases\n    points: 16\n    with:\n      cases: [{args: [8], returns: 16}]\n"


@pytest.fixture(autouse=True)
def public(tmp_path):
    return assignment(tmp_path)


def test_points_are_replaced_and_cases_are_added_as_staff_only(tmp_path, public):
    rubric = load_rubric(private(tmp_path, MORE_CASES))
    assert (rubric.private, rubric.max_score, rubric.task) == (True, 20, load_rubric(public).task)
    cases = rubric.criteria[1].params["cases"]
    assert [(case["args"], case.get("staff_only")) for case in cases] == [([3], None), ([5], None), ([8], True)]


def test_an_extension_can_be_public(tmp_path):
    rubric = load_rubric(private(tmp_path, f"private: false\n{MORE_CASES}"))
    assert not rubric.private
    assert rubric.criteria[1].params["cases"][2] == {"args": [8], "returns": 16}


def test_criteria_are_removed_replaced_and_added(tmp_path):
    text = "criteria:\n- {id: style, title: Style, points: 1, check: human}\n- {id: passes, remove: true}\n"
    rubric = load_rubric(private(tmp_path, text + "- {id: cases, check: no-keys}"))
    assert [(each.id, each.check, each.params) for each in rubric.criteria] == [
        ("cases", "no-keys", {}),
        ("style", "human", {}),
    ]


@pytest.mark.parametrize("params", ["script: s.py", "support: [s.py]", "args: [x]", "env: {A: b}", "expect_output: x"])
def test_whatever_a_private_rubric_gives_a_script_is_staff_only(tmp_path, params):
    write(tmp_path, {"staff/s.py": ""})
    rubric = load_rubric(private(tmp_path, f"criteria: [{{id: passes, with: {{{params}}}}}]"))
    assert rubric.criteria[0].params["staff_only"] is True


def test_a_chain_over_a_shipped_rubric_can_amend_one_cue(tmp_path):
    write(tmp_path, {"staff/middle.yaml": "format: 1\nid: m\nextends: a1\ncues: {names: {agents: [our-agent]}}"})
    rubric, shipped = load_rubric(private(tmp_path, "title: Ours", "middle.yaml")), load_rubric("a1")
    assert (rubric.title, rubric.criteria) == ("Ours", shipped.criteria)
    assert rubric.cues["names"] == shipped.cues["names"] | {"agents": ["our-agent"]}


@pytest.mark.parametrize(
    ("base", "text", "place"),
    [
        ("gone.yaml", "", "private.yaml:3: there is no rubric 'gone.yaml'"),
        ("private.yaml", "", "private.yaml:3: 'private.yaml' leads back"),
        ("..", "criteria: [{id: case, points: 1}]", "private.yaml:4: unknown criterion 'case'; did you mean 'cases'"),
        ("..", "criteria: [{id: x, check: human, remove: true}]", "private.yaml:4: unknown criterion 'x'"),
        ("..", "criteria: [{id: x, check: human}]", "private.yaml:4: the key 'points' is missing"),
        ("..", "criteria:\n- id: cases\n  with:\n    cases:\n    - {args: [1]}", "private.yaml:8: give exactly one"),
        ("..", "criteria: [{id: cases, with: {cases: 3}}]", "private.yaml:4: 'cases' must be a list"),
        ("a1", "cues: {names: {agents: ['(']}}", "private.yaml:4: 'agents': missing"),
        ("a1", "cues: {names: {agents: ['a{99999999999999}']}}", "private.yaml:4: 'agents': the repetition"),
    ],
)
def test_mistakes_in_an_extension(tmp_path, base, text, place):
    with pytest.raises(StudioError) as caught:
        load_rubric(private(tmp_path, text, base))
    assert place in str(caught.value)


def test_a_mistake_in_the_base_names_the_base(tmp_path):
    assignment(tmp_path, "returns: 10", "return: 10")
    with pytest.raises(StudioError, match=r"rubric\.yaml:27: unknown key 'return'"):
        load_rubric(private(tmp_path, MORE_CASES))
