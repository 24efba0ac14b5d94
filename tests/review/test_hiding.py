import pytest

from studio.review.hiding import HIDDEN, Blackout, logins_in
from studio.review.names import ordinary_words

CLASS = ["Ada Example", "Bo Li", "Cléo Müller", "Will Mockup", "王小明"]
black_out = Blackout(CLASS, ["s1234567"], {"example", "will"})


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("ada_example_a1.zip", "#_a1.zip"),
        ("AdaExample_A1.zip", "#_A1.zip"),
        ("by ada example, for example", "by #, for example"),
        ("Bo asked about the box", "# asked about the box"),
        ("Cleo, CLÉO and mueller", "# and #"),
        ("Will will check", "# will check"),
        ("wmockup-final.md", "#-final.md"),
        ("我是王小明。", "我是#。"),
        ("zq77@laptop:~/a1$ ls", "#:~/a1$ ls"),
        ("Zoes-MacBook:a1 zoe$ ls", "#$ ls"),
        (r"C:\Users\Zoe Quill\a1 and /home/zq77/a1", r"C:\Users\#\a1 and /home/#/a1"),
        ("https://github.com/zq77/a1", "https://github.com/#/a1"),
        ("Id S1234567, line 12", "Id #, line 12"),
        ("npm i left-pad@1.3.0", "npm i left-pad@1.3.0"),
        ("Ada\nExample\nline 3", "#\n\nline 3"),
    ],
)
def test_a_name_goes_in_any_spelling_and_other_words_stay(text, left):
    assert black_out(text) == left.replace("#", HIDDEN)


def test_a_login_in_a_path_or_a_prompt_is_learned():
    assert logins_in("zq77@laptop:~$ cat /Users/quill/a1/A1.md") == {"zq77", "quill"}


def test_words_that_many_write_in_lower_case_are_ordinary():
    assert ordinary_words([f"it will fail, said {name}" for name in ("ada", "bo", "cy")]) == {
        "it",
        "will",
        "fail",
        "said",
    }
