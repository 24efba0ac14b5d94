import json

import pytest
import yaml
from jsonschema_rs import Draft202012Validator, meta

from studio.rubric import find_rubric, load_rubric, published_schema, shipped_rubrics
from tests.rubric.assignments import RUBRIC


def is_valid(text):
    return Draft202012Validator(published_schema()).is_valid(json.loads(json.dumps(yaml.safe_load(text))))


def test_the_command_prints_a_valid_schema(studio):
    status, out, _ = studio("rubric", "schema")
    assert (status, json.loads(out)) == (0, published_schema())
    meta.validate(json.loads(out))


@pytest.mark.parametrize("name", shipped_rubrics())
def test_it_accepts_a_shipped_rubric_with_or_without_its_cues_inline(name):
    assert is_valid(find_rubric(name).read_text("utf-8"))
    assert is_valid(json.dumps(load_rubric(name).source))


def test_it_accepts_an_extension_that_gives_only_what_changes():
    assert is_valid(
        "format: 1\nid: a1\nextends: a1\ncues: {details: {agents: [ours]}}\ncriteria:\n"
        "- {id: contract-cases, check: function-cases, with: {cases: [{args: [x], returns: unknown}]}}\n"
        "- {id: counts, remove: true}"
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [("script-passes", "no-such-check"), ("      function: double\n", ""), ("file:", "fil:"), ("    points: 4\n", "")],
)
def test_it_rejects_mistakes(old, new):
    assert is_valid(RUBRIC)
    assert not is_valid(RUBRIC.replace(old, new))
