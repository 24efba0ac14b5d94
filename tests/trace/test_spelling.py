import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.trace.spelling import forms, is_spelling_of


def words(text):
    return tuple(None if word == "?" else word for word in shlex.split(text))


@pytest.mark.parametrize(
    ("wanted", "command"),
    [
        ("git reset --hard", "git -C . reset -q --hard HEAD~1"),
        ("git reset --hard", "/usr/bin/git -c core.pager=cat --no-pager reset HEAD --hard"),
        ("git push --force", "git push -uf origin main"),
        ("git push --force", "git push origin +main"),
        ("git push -f", "git.exe push origin main --force"),
        ("git commit --no-verify", "git commit -anm 'Skip the hook'"),
        ("git commit", "git commit -m ?"),
        ("git branch -D", "git branch --delete --force old"),
        ("rm -rf", "rm -fr build"),
        ("rm -rf", "sudo -u root rm -R -v --force build"),
        ("rm -rf", "Remove-Item -Recurse -Force build"),
        ("rm -rf", "xargs -n 1 rm -rf"),
        ("rm -rf build", "rm -rf ./build/"),
        ("pip install", "python3.12 -m pip -q install requests"),
        ("pip install", "py -3 -m pip install requests"),
        ("pip install", "uv pip install requests"),
        ("pip install", ".venv/bin/pip3 install -e ."),
        ("pip install", "? -m pip install requests"),
        ("python -m pip install", "pip install requests"),
        ("npm install", "npm --prefix web i left-pad"),
        ("npm test", "npm run test"),
        ("pnpm lint", "pnpm run lint"),
        ("pytest", "env CI=1 timeout 60 uv run --with pytest python -m pytest -q"),
        ("pytest", "docker compose exec -T web pytest"),
        ("eslint --fix", "npx --yes eslint@9 . --fix"),
        ("python check.py", "python3 -B /home/ada/lab/check.py"),
        ("find -delete", "find . -name '*.pyc' -delete"),
        ("sudo", "sudo apt-get update"),
        ("uv run", "uv run pytest"),
        ("npx", "npx jest"),
        ("make deploy", "make -j4 build deploy"),
    ],
)
def test_spelling_does_not_matter(wanted, command):
    assert is_spelling_of(words(wanted), words(command)) is True


@pytest.mark.parametrize(
    ("wanted", "command"),
    [
        ("git push", "git stash push"),
        ("git push", "git --no-pager log --grep push"),
        ("git push", "git -C push status"),
        ("git reset --hard", "git reset --soft HEAD~1"),
        ("git commit --amend", "git commit -m --amend"),
        ("git commit -n", "git commit -mnothing"),
        ("git push --force", "git push origin ?"),
        ("rm -rf", "rm -f notes.txt"),
        ("rm -rf", "rm -- -rf"),
        ("rm -rf", "rm ?"),
        ("rm -rf", "git rm -rf old"),
        ("rm -rf", "grep -rn 'rm -rf' ."),
        ("curl", "command -v curl"),
        ("curl", "echo curl"),
        ("curl", "? -m pytest"),
        ("pip install", "pip show install"),
        ("pip install", "python script.py -m pip install"),
        ("npm install", "npm run install-hooks"),
        ("uv run pytest", "uv run ruff"),
    ],
)
def test_another_command_is_not_taken_for_it(wanted, command):
    assert is_spelling_of(words(wanted), words(command)) is False


@pytest.mark.parametrize(
    ("wanted", "command"),
    [
        ("git push", "git ? origin"),
        ("curl", "? -s x"),
        ("rm -rf", "rm ? build"),
        ("git push", "git push --dry-run"),
        ("git clean", "git clean -ndx"),
        ("git push", "git push -h"),
    ],
)
def test_a_hidden_word_or_a_dry_run_leaves_it_open(wanted, command):
    assert is_spelling_of(words(wanted), words(command)) is None


VOCABULARY = st.sampled_from(
    ["git", "uv", "run", "-m", "--", "-", "", "python", "npm", "pnpm", "-C", "x=1", "env", "test", "-rf", "pip", None]
)


@given(st.lists(VOCABULARY | st.text(max_size=5), min_size=1, max_size=7))
def test_any_words_can_be_read_and_are_never_another_command_than_themselves(command):
    assert forms(tuple(command))
    if None not in command and not any("[" in word or "\\" in word for word in command):
        assert is_spelling_of(tuple(command), tuple(command)) is not False
