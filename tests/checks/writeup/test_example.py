import re
from pathlib import Path

from tests.checks.writeup.submissions import not_met

ROOT = Path(__file__).parents[3]


def test_the_manuals_example_is_met():
    pieces = re.findall(r"(?s)````markdown\n(.*?)````", (ROOT / "docs/writeup.md").read_text("utf-8"))
    log = (ROOT / "sample-submissions/a1/ada-example/evidence/session.jsonl").read_bytes()
    assert not_met({"prediction.md": pieces[0], "A1.md": "\n".join(pieces[1:]), "session.jsonl": log}) == {}
