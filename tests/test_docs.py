import re
import runpy
from pathlib import Path

import pytest
import yaml

from studio import load_rubric

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^(`{3,}).*?^\1", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]
    assert [each for each in targets if not each[0].exists() or (each[1] and each[1] not in anchors(each[0]))] == []


def test_the_rubric_reference_is_what_the_schema_says():
    filled = runpy.run_path(str(ROOT / "scripts" / "rubric_reference.py"))["filled"]
    page = (ROOT / "docs" / "rubric.md").read_text("utf-8")
    assert page == filled(page), "Run python scripts/rubric_reference.py"
    assert ": \n" not in page, "A key has no description"


def test_every_rule_to_copy_loads(tmp_path):
    blocks = re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs" / "rules.md").read_text("utf-8"))
    criteria = [criterion for block in blocks for criterion in yaml.safe_load(block)]
    rubric = {"format": 1, "id": "x", "title": "X", "task": {"directory": "x", "prompt": "Work."}, "criteria": criteria}
    (tmp_path / "rubric.yaml").write_text(yaml.safe_dump(rubric), "utf-8")
    assert len(load_rubric(tmp_path).criteria) == len(criteria) > 10


@pytest.mark.parametrize("kind", ["script", "project", "open"])
def test_a_rule_can_be_pasted_into_each_example_as_it_stands(kind):
    example = (ROOT / "templates" / "examples" / kind / "rubric.yaml").read_text("utf-8")
    for block in re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs" / "rules.md").read_text("utf-8")):
        assert yaml.safe_load(example + block)["criteria"][-1] == yaml.safe_load(block)[-1]
