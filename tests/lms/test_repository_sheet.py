import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.base.errors import StudioError
from studio.lms.repository_sheet import GitLocation, Listed, locate, read_sheet

SITE = "https://git.example.invalid/course/ada"


@pytest.mark.parametrize(
    "data",
    [
        f"id,repository\n007,{SITE}\n".encode(),
        f"\ufeffStudent ID;Repo URL;\r\n 007 ; <{SITE}> ;\r\n;;\r\n".encode(),
        f"Week 3\n\nID\tGit\n007\tgit clone {SITE}\n".encode("utf-16"),
        f"github_username,starter_code_url,roster_identifier,student_repository_url\nada,{SITE}0,007,{SITE}".encode(),
        f"Timestamp,ID,Where is your work?\n1,007,{SITE}\n2,007,{SITE}\n".encode(),
    ],
)
def test_sheets_as_people_save_them(tmp_path, data):
    (tmp_path / "s.csv").write_bytes(data)
    assert read_sheet(tmp_path / "s.csv") == [Listed("007", "007", SITE, "")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"who,repository\nada,{SITE}", "no column named id"),
        ("id,score\nada,3", "no column named repository"),
        ("id,repository\n", "lists no students"),
        (f"id,repository\n,{SITE}", "line 2: the id is empty"),
        (f"id,repository\nada,{SITE}\nAda,{SITE}2", "lines 2 and 3"),
    ],
)
def test_a_bad_sheet_names_the_cause(tmp_path, text, cause):
    (tmp_path / "s.csv").write_text(text)
    with pytest.raises(StudioError, match=cause):
        read_sheet(tmp_path / "s.csv")


@pytest.mark.parametrize(
    ("address", "place"),
    [
        (f"{SITE}.git", GitLocation(f"{SITE}.git")),
        (f"{SITE}/?tab=readme", GitLocation(SITE)),
        (SITE.removeprefix("https://"), GitLocation(SITE)),
        (f"{SITE}/tree/week/3", GitLocation(SITE, "week/3")),
        (f"{SITE}/sub/-/commit/abc1234#top", GitLocation(f"{SITE}/sub", "abc1234")),
        ("git@git.example.invalid:course/ada.git", GitLocation("git@git.example.invalid:course/ada.git")),
        ("ssh://git@git.example.invalid:2222/ada", GitLocation("ssh://git@git.example.invalid:2222/ada")),
    ],
)
def test_addresses(tmp_path, address, place):
    assert locate(address, tmp_path) == place


@pytest.mark.parametrize(
    "address",
    [
        "--upload-pack=x",
        "ext::x",
        "fd::3",
        "ssh://-oX=y/z",
        "-x@h.invalid:y",
        "git@h.invalid:-x",
        "ftp://h.invalid/x",
        "a\nb",
        "later",
    ],
)
def test_an_address_is_never_an_option_or_a_command(tmp_path, address):
    with pytest.raises(StudioError, match="not an https or ssh address"):
        locate(address, tmp_path)


@given(st.lists(st.sampled_from(["ssh://", "ext", ":", "-", "a.b", "@", "/", " ", "[", "]", "x", "\0"]), max_size=7))
def test_whatever_is_accepted_is_plainly_a_place(tmp_path_factory, pieces):
    try:
        address = locate("".join(pieces), tmp_path_factory.getbasetemp()).address
    except StudioError:
        return
    assert not address.startswith(("-", "ext::", "ssh://-"))
