import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.base.redaction import EMAIL_MARK, USER_MARK, count_marks, redact, redact_name

KEY = "sk-" + "ant-" + "a1B2" * 10


@pytest.mark.parametrize(
    "text",
    [
        "/home/NAME/course",
        'File "/Users/NAME/x.py"',
        "C:\\Users\\NAME\\course",
        "c:/Users/NAME",
        "file:///home/NAME/x",
        "/mnt/c/Users/NAME/x",
        "PATH=/bin:/home/NAME/bin",
        "first\n/home/NAME.",
        "/home/NAME/x is in projects/-home-NAME-x",
    ],
)
@pytest.mark.parametrize("name", ["nina", "zoë", "a.b"])
def test_a_user_name_goes_at_any_depth_of_escaping(text, name):
    before, after = text.replace("NAME", name), text.replace("NAME", USER_MARK)
    for _ in range(3):
        assert redact(before, []) == after
        before, after = json.dumps(before), json.dumps(after)


def test_a_known_home_may_be_anywhere_and_hold_spaces():
    assert redact("/data/u/ada/x /data/u/adam", ["/data/u/ada"]) == f"/data/u/{USER_MARK}/x /data/u/adam"
    text = "C:\\Users\\Ada King\\x file:///C:/Users/Ada%20King/x C--Users-Ada-King-x"
    assert "King" not in redact(text, ["C:\\Users\\Ada King"])


@pytest.mark.parametrize(
    "text",
    [
        "app/home/views.py",
        "https://x.test/Users/12",
        "+@app.route",
        "\\n@pytest.fixture",
        "left-pad@1.3.0",
        "git@github.com:a/b",
        "a@b.dot(c)",
    ],
)
def test_look_alikes_stay(text):
    assert redact(text, []) == text


def test_an_address_after_an_escape_leaves_the_escape_whole():
    assert json.loads(redact(json.dumps("a\nada@uni.edu\x1bb.c+d@x.org"), [])) == f"a\n{EMAIL_MARK}\x1b{EMAIL_MARK}"


def test_a_bare_name_goes_but_not_from_a_key_or_a_longer_word():
    text = json.dumps({"nina7": "ls\nnina7 nina7 nina7s"})
    assert json.loads(redact_name(text, "nina7")) == {"nina7": f"ls\n{USER_MARK} {USER_MARK} nina7s"}


@pytest.mark.parametrize(
    "text",
    [
        "total 8\n-rw-r--r--  1 mark  staff  91 Oct  5 a.py",
        "drwxr-xr-x. 2 mark mark 4096 Oct  5 src",
        "done\nmark@laptop:~/lab$ ls",
        "USER=mark",
        "uid=1000(mark) gid=1000(mark)",
        "/tmp/pytest-of-mark/pytest-0",
        "https://github.com/mark/lab.git",
    ],
)
def test_a_name_that_may_be_a_word_goes_only_where_it_is_an_account(text):
    words = "@pytest.mark.slow\nmark\nmark = 1  # mark it\n"
    assert json.loads(redact_name(json.dumps(words + text), "mark")) == words + text.replace("mark", USER_MARK)


def test_marks_are_counted():
    assert count_marks(redact(f"{KEY} a@b.org /home/ada", [])) == {"API key": 1, "e-mail": 1, "user name": 1}


@given(
    st.lists(
        st.sampled_from(
            [KEY, "/home/", "Users", "\\", "n", "ada", "@", "x.org", '"', "\n", "é", " ", "C:", "/", "u00e9"]
        )
    )
)
def test_json_stays_valid_and_lines_stay_put(pieces):
    text = "".join(pieces)
    for homes in ([], ["C:\\Users\\n"]):
        assert redact(text, homes).count("\n") == text.count("\n")
        assert isinstance(json.loads(redact_name(redact(json.dumps(text), homes), "n")), str)
