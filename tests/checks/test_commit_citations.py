import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.checks import check_named
from studio.checks.commit_citations import commit_findings
from studio.model.verdict import Quote
from tests.repositories import Repo, facts_for

SITE = "https://git.example.invalid/course/work-20261234567"
DEAD = "9f8e7d6"


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("cited") / "work")
    repo.a, repo.b = repo.commit("a", "First", name="d4v3c0d"), repo.commit("b", "Second")
    repo.commit({"PROCESS.md": f"[one]: {SITE}/commit/{repo.a}\n"})
    repo.facts = facts_for(repo.path)
    return repo


def findings(repo, *texts, facts=None):
    names = {"a": repo.a[:7], "b": repo.b[:7], "full": repo.a, "upper": repo.a[:9].upper(), "site": SITE, "dead": DEAD}
    return commit_findings(facts or repo.facts, [Quote("PROCESS.md", 1, text.format(**names)) for text in texts])


@pytest.mark.parametrize(
    "text",
    [
        "See {a}.",
        "Commit #{a}",
        "({upper})",
        "`{full}`",
        "**{a}**: the dial",
        "在{a}中修复",
        "| {a} | why |",
        "{site}/commit/{a}.",
        "<{site}/commit/{full}#diff-0a1b2c3d4e>",
        "[`{a}`]({site}/commit/{a})",
        "[here]({site}/-/commit/{a}?view=parallel)",
        "[here]({site}/commits/{a})",
        "[here]({site}/src/commit/{a}/a.py)",
        "[here]({site}/blob/{full}/a.py#L3)",
        "[here]({site}/-/tree/{a})",
        "[here]({site}/pull/12/commits/{a})",
        "[here]({site}/-/merge_requests/2/diffs?commit_id={a})",
        "[here]({site}/compare/{a}...main)",
        "[here](../../commit/{a})",
        "[here][one]",
        '<a href="{site}/commit/{a}">{a}</a>',
    ],
)
def test_ways_to_cite_a_commit(repo, text):
    [finding] = findings(repo, text)
    assert (finding.status, finding.cited) == ("met", [Quote(repo.a[:7], None, "First")])


@pytest.mark.parametrize(
    "text",
    [
        "{a}..{b}",
        "`{a}^...{b}`",
        "`{a}`...`{b}`",
        "[x]({site}/compare/{a}...{b})",
        "[x]({site}/branches/compare/{a}%0D{b})",
    ],
)
def test_a_range_is_one_citation(repo, text):
    [finding] = findings(repo, text)
    assert (finding.status, [each.quote for each in finding.cited]) == ("met", ["First", "Second"])


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("[x]({site}/commit/{dead})", "unmet"),
        ("[`{a}`]({site}/commit/{dead})", "unmet"),
        ("[x]({site}/compare/{a}...{dead})", "unmet"),
        ("{a}..{dead}", "unmet"),
        ("In commit {dead}, it broke.", "unmet"),
        ("Commits {b} and {dead}.", "unmet"),
        ("Then `{dead}`.", "unmet"),
        ("Then {dead}.", "review"),
        ("[`{dead}`]({site}/commit/{a})", "review"),
        ("[x]({site}/pull/3/commits/{dead})", "review"),
        ("[x](https://git.example.invalid/course/last-week/commit/{dead})", "review"),
    ],
)
def test_a_dead_citation_is_unmet_only_when_it_is_clearly_one(repo, text, status):
    last = findings(repo, "[x]({site}/commit/{a}) and `{b}`", text)[-1]
    assert last.status == status
    assert DEAD in last.note


@pytest.mark.parametrize(
    "text",
    [
        "`#c0ffee00`, #a1b2c3, `a1b2c3d4` and 0x1a2b3c4d",
        "defaced by 31536000 ticks, or `1700000000`, or 1e10000",
        "I commit defaced pictures",
        "@a1b2c3d, a1b2c3d@example.invalid, e1234567 and d4v3c0d",
        "my user name is `ab12c34`",
        "session 0a1b2c3d-1a2b-4c3d-8e9f-0a1b2c3d4e5f",
        "`index-3f9a1c2.js`, `dist/3f9a1c2/x` and `3f9a1c2.png`",
        "d41d8cd98f00b204e9800998ecf8427e",
        "https://example.invalid/share/3f9a1c2 and ![3f9a1c2](3f9a1c2)",
        "[x]({site}/tree/20261225) and [y]({site}/commits/feed)",
        "[x](https://git.example.invalid/other/library/blob/{dead}/a.py)",
        "<!-- commit {dead} -->",
    ],
)
def test_what_only_looks_like_a_hash(repo, text):
    assert len(findings(repo, "[x]({site}/commit/{a}) and `{b}`", text)) == 2


def test_a_commit_of_another_repository_neither_counts_nor_harms(repo):
    last = findings(repo, "{site}/commit/{a}", "https://git.example.invalid/other/library/commit/{dead}")[-1]
    assert (last.status, last.cited) == ("met", [])


def test_a_shallow_clone_may_hide_the_commit(repo, tmp_path):
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), tmp_path / "shallow")
    [finding] = findings(repo, "commit {a}", facts=facts_for(tmp_path / "shallow"))
    assert finding.status == "review"
    assert "shallow" in finding.note


@given(
    st.lists(st.sampled_from(["{a}", "{site}", "/commit/", "/compare/", "...", "[", "](", ")", "`", " ", "<", "\n"]))
)
def test_whatever_is_cited_is_real(repo, pieces):
    assert {each.file for finding in findings(repo, "".join(pieces)) for each in finding.cited} <= {repo.a[:7]}


def cites(tmp_path, text, at_least=2, files=()):
    repo = Repo(tmp_path / "work")
    names = {name: repo.commit(name)[:7] for name in "abc"} | {"site": SITE, "dead": DEAD}
    repo.commit({"docs/PROCESS.md": f"# Process\n\n{text.format(**names)}\n", **dict(files)})
    facts = facts_for(repo.path, writeup={"file": "docs/PROCESS.md", "sections": {"all": "Process"}})
    return check_named("cites").run(facts, {"to": "commit", "at_least": at_least})


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("First {a}, then {b}.", "met"),
        ("All of {a}..{c}, and above all {c}.", "met"),
        ("First[^1], then [this][two].\n\n[^1]: {a}\n\n[two]: {site}/commit/{b}", "met"),
        ("First {a}, and again {a}.", "unmet"),
        ("Only {a}...{c}.", "unmet"),
        ("First {a}, then the one called “Add b”.", "review"),
        ("First {a}, then {b:.5}.", "review"),
        ("First {a}, then {b}, then commit {dead}.", "unmet"),
        ("See {site}/commit/{dead} and {site}/commit/1a2b3c4.", "unmet"),
        ("First {a}, then {site}/pull/2/commits/{dead}.", "review"),
        ("My log:\n\n```\n{b} Add b\n{a} Add a\n```", "review"),
        ("First {a}, then {b}.\n\n```\nindex {dead}..1a2b3c4 100644\n```", "met"),
    ],
)
def test_enough_different_commits_must_be_cited(tmp_path, text, status):
    assert cites(tmp_path, text).status == status


def test_a_range_shows_the_commits_between_its_ends(tmp_path):
    [finding] = cites(tmp_path, "All of {a}..{c}.", 1).findings
    assert [each.quote for each in finding.cited] == ["Add a", "Add b", "Add c"]


def test_a_commit_that_a_clone_would_lose_is_pointed_out(tmp_path):
    repo = Repo(tmp_path / "work")
    first = repo.commit("a")
    repo.git("commit", "-q", "--amend", "-m", "Better")
    repo.commit({"PROCESS.md": f"# Process\n\nIt began in {first[:7]}.\n"})
    facts = facts_for(repo.path, writeup={"file": "PROCESS.md", "sections": {"all": "Process"}})
    verdict = check_named("cites").run(facts, {"to": "commit"})
    assert verdict.status == "met"
    assert f"Commit {first[:7]} is on no branch" in verdict.message


def test_links_and_pictures_that_lead_nowhere_are_pointed_out_and_cost_nothing(tmp_path):
    alive = "[x](../a#L1) [x](/b) [x](.) [x](../docs/) [x](#top) [x](../../../issues) ![x](my%20shot.png?raw=true)"
    elsewhere = "[x](mailto:a@example.invalid) [x](//example.invalid/x) `[x](code.md)` <!-- <img src='x.png'> -->"
    dead = "[x](a) [x](/docs/b) ![x](Shot.png) <img width=9 src='gone.png'> [x][ref]\n\n[ref]: ../lost.md"
    verdict = cites(
        tmp_path, f"See {{a}}. {alive} {elsewhere} {dead}", 1, {"docs/my shot.png": "", "docs/shot.png": ""}
    )
    assert verdict.status == "met"
    assert [each.note.split(" leads")[0] for each in verdict.findings[1:]] == [
        "The link to a",
        "The link to /docs/b",
        "The picture Shot.png",
        "The picture gone.png",
        "The link to ../lost.md",
    ]
