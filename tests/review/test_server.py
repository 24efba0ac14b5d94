import json
import re
import socket
from functools import partial

import pytest

from studio.gradebook import publish
from studio.model.results import flag
from studio.review.desk import Desk
from studio.review.hiding import HIDDEN
from studio.review.names import handle
from studio.review.server import create_app
from studio.review.share import Share
from tests.gradebook.classes import assessment, criterion, grade, mark, quote, rows, standing

OWN_PAGE = {"Origin": "http://localhost"}


def client(out, share="1/1", hide_names=False):
    return create_app(Desk(out, "ana", Share.parse(share), hide_names), "token").test_client()


def queued(out, query="", **options):
    page = client(out, **options).get(f"/token/?{query}").text
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])["items"]


def order(out, query=""):
    return [f"{item['label'].split()[1][:-3].lower()} {item['criterion']}" for item in queued(out, query)]


def mark_request(out, **changes):
    return queued(out)[0] | {"points": "7", "settles": []} | changes


@pytest.fixture
def out(tmp_path):
    grade(tmp_path, ["ann", "bob"])
    return tmp_path


@pytest.mark.parametrize("path", ["/", "/wrong/", "/tokens/", "/é/", "/static/frame.js", "/overview", "/?token=token"])
def test_nothing_is_served_without_the_token(out, path):
    assert client(out).get(path).status_code == 403


@pytest.mark.parametrize("host", ["example.test", "localhost.example.test", "127.0.0.1.example.test:80"])
def test_another_host_name_is_refused(out, host):
    assert client(out).get("/token/", headers={"Host": host}).status_code == 400


@pytest.mark.parametrize("headers", [{}, {"Origin": "null"}, {"Origin": "http://localhost:1"}])
def test_only_the_page_itself_may_mark(out, headers):
    assert client(out).post("/token/mark", json=mark_request(out), headers=headers).status_code == 403
    assert standing(out, "ann")[0] == 15
    assert client(out).post("/token/mark", json=mark_request(out), headers=OWN_PAGE).json["score"] == 7


@pytest.mark.parametrize("path", ["/token/", "/token/overview", "/token/static/marking.js", "/token/static/item.html"])
def test_every_answer_has_the_strict_policy(out, path):
    policy = client(out).get(path).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"points": "11"}, "from 0 to 10"),
        ({"points": 7}, "no usable points"),
        ({"settles": True}, "no usable settles"),
        ({"student": "gone"}, "no longer"),
        ({"key": "older"}, "regraded"),
        ({"criterion": "run"}, "needs a reason"),
    ],
)
def test_a_bad_mark_is_refused_in_words(out, changes, said):
    answer = client(out).post("/token/mark", json=mark_request(out, **changes), headers=OWN_PAGE)
    assert (answer.status_code // 100, (out / "marks").exists()) == (4, False)
    assert said in answer.text


def test_the_doubtful_come_first(tmp_path):
    unsure = assessment(criterion("run", "review", 15), criterion("essay", "review", 10))
    flagged = assessment(flags=[flag("check-touched", "")])
    grade(tmp_path, {"ann": assessment(), "bob": flagged, "cy": unsure, "di": assessment(), "ed": assessment()})
    mark(tmp_path, "ed", 1)
    assert order(tmp_path, "by=criterion") == ["cy run", "bob essay", "ann essay", "cy essay", "di essay"]
    mark(tmp_path, "di", 1)
    mark(tmp_path, "di", 2, by="ben")
    assert order(tmp_path) == ["di essay", "cy run", "cy essay", "bob essay", "ann essay"]
    assert order(tmp_path, "criterion=essay")[-1] == "ed essay"
    assert order(tmp_path, f"student={handle('ann')}") == ["ann essay", "ann run"]


def test_shares_divide_the_class(tmp_path):
    grade(tmp_path, [f"s{number}" for number in range(30)])
    shares = [{item["student"] for item in queued(tmp_path, share=f"{number}/3")} for number in (1, 2, 3)]
    assert all(shares)
    assert sum(map(len, shares)) == len(set().union(*shares)) == 30


def test_hidden_names_appear_nowhere(tmp_path):
    cites = criterion("essay", "review", 10, evidence=[quote("zquill_A1.md", 1, r"C:\Users\zq77\a /home/zq77/a")])
    mine = assessment(cites, writeup="# By Zquill\nMADEUP ZQUILLSON, zq77@example.test\nIt failed first.")
    grade(tmp_path, {"zquill": mine, "yvane": mine}, flags=[flag("duplicate-capture", "Both zquill and yvane.")])
    (tmp_path / "marks").mkdir()
    (tmp_path / "marks/ana.jsonl").write_text('{"format": 1, "student": "zquill', "utf-8")
    paths = ["", "overview", f"?student={handle('zquill')}", f"item?student={handle('zquill')}&criterion=essay"]
    for path in paths:
        assert "zquill" in client(tmp_path).get(f"/token/{path}").text.lower()
        page = client(tmp_path, hide_names=True).get(f"/token/{path}").text
        assert re.findall("(?i)zquill|yvane|zq77", page) == []
    assert "It failed first." in page
    assert re.search(r"Both Student \d and Student \d", page)


def test_a_claim_is_shown_with_the_events_around_its_citation(tmp_path):
    finding = {"status": "review", "claim": quote("A1.md", 7, "It failed"), "note": "Unclear."}
    cites = criterion("essay", "review", 10, findings=[finding | {"cited": [quote("log.jsonl", 3, "AssertionError")]}])
    grade(tmp_path, {"ann": assessment(cites)})
    page = client(tmp_path).get(f"/token/item?student={handle('ann')}&criterion=essay").text
    claim = page[page.index('class="claim"') : page.index('id="diff"')]
    assert re.findall("<pre>(.*?)</pre>", claim) == ["synthetic call 2", "AssertionError", "synthetic call 4"]
    assert "row-passage cited" in page


def test_the_marker_is_told_what_depends_on_a_criterion(tmp_path):
    run = grade(tmp_path, ["ann"])
    run["criteria"][1]["requires"] = ["run"]
    publish(tmp_path, run)
    assert (
        "Required by “Title of essay”."
        in client(tmp_path).get(f"/token/item?student={handle('ann')}&criterion=run").text
    )


def test_a_busy_port_and_a_bad_share_are_named(out, studio):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, error = studio("review", out, "--no-browser", "--port", taken.getsockname()[1])
    assert status == 2
    assert "Leave out --port" in error
    assert "such as 2/3" in studio("review", out, "--share", "4/3")[2]


def test_a_markers_own_conflict_is_queued_in_every_share(out):
    mark(out, "ann", 1)
    mark(out, "ann", 2, by="ben")
    for share in ("1/2", "2/2"):
        assert "conflict" in [item["state"] for item in queued(out, share=share)]


def test_a_comment_offered_with_a_name_blacked_out_is_saved_with_the_name(out):
    mark(out, "ann", 1, comment="Thin, Annson.")
    offered = queued(out, f"sheet={handle('ann')}", hide_names=True)[0]
    assert offered["comment"] == f"Thin, {HIDDEN}."
    post = partial(client(out, hide_names=True).post, "/token/mark", headers=OWN_PAGE)
    assert "blacked out" in post(json=offered | {"points": "2", "comment": f"Good, {HIDDEN}."}).text
    post(json=offered | {"points": "2", "comment": offered["comment"] + "\nBetter."})
    assert rows(out)["ann"]["criteria"][1]["comment"] == "Thin, Annson.\nBetter."


def test_a_request_as_the_first_release_sent_it_gets_that_release_s_fields(out):
    request = {
        name: mark_request(out)[name] for name in ("student", "criterion", "key", "settles", "points", "comment")
    }
    answer = client(out).post("/token/mark", json=request, headers=OWN_PAGE).json
    assert (answer["state"], answer["score"], answer["warning"]) == ("marked", 7, "")
