"""The versions of a project that are run: whose code, with whose tests."""

from collections.abc import Mapping

from studio.base.globs import matches
from studio.base.python_source import runnable
from studio.model.rubric import Rubric, Task

Files = Mapping[str, bytes]

# These steer a test runner, so they are the staff's even where `source` takes them in.
_RUNNER_SETTINGS = (
    *("**/conftest.py", "**/sitecustomize.py", "**/usercustomize.py", "**/*.pyc", "*.dist-info/", "*.egg-info/"),
    *("**/pytest.ini", "**/.pytest.ini", "**/pytest.toml", "**/.pytest.toml", "**/tox.ini", "**/setup.cfg"),
    *("**/pyproject.toml", "pytest.py", "pytest/", "_pytest/", "Makefile", ".rspec"),
    *("package.json", ".npmrc", "jest.config.*", "vitest.*", "vite.config.*", ".mocharc*"),
    *("**/pom.xml", ".mvn/", "**/*.gradle", "**/*.gradle.kts", "**/junit-platform.properties"),
    *("**/Cargo.toml", "build.rs", ".cargo/", ".config/nextest.toml"),
)
_TEST_FILES = ("**/test_*.py", "**/*_test.*", "**/*.test.*", "**/*.spec.*")
_USUAL_TESTS = ("**/tests/", "**/test/", *_TEST_FILES)


def is_code(task: Task, name: str) -> bool:
    """Whether a student's copy of this file is run in place of the template's."""
    is_test = matches(name, task.tests) if task.tests else name in task.template and matches(name, _USUAL_TESTS)
    return matches(name, task.source) and not is_test and not matches(name, _RUNNER_SETTINGS)


def _as_run(files: Files) -> dict[str, bytes]:
    return {name: runnable(data) if name.endswith(".py") else data for name, data in files.items()}


def with_code(task: Task, project: Files) -> dict[str, bytes]:
    """The template with the project's code. A file of code that the project lacks is gone."""
    kept = {name: data for name, data in task.template.items() if not is_code(task, name)}
    return kept | _as_run({name: data for name, data in project.items() if is_code(task, name)})


def with_tests(task: Task, version: Files, project: Files) -> dict[str, bytes]:
    kept = {name: data for name, data in version.items() if not matches(name, task.tests)}
    return kept | _as_run({name: data for name, data in project.items() if matches(name, task.tests)})


def support(task: Task, project: Files, given_too: bool = False) -> dict[str, bytes]:
    """The student's own files, outside `source` and `tests`, that their tests may need: fixtures, helpers and data.

    With `given_too`, also their copies of the template's, such as its settings.
    """
    own = (name for name in project if given_too or name not in task.template or matches(name, ["**/conftest.py"]))
    names = (name for name in own if not is_code(task, name) and not matches(name, (*task.tests, *_TEST_FILES)))
    return _as_run({name: project[name] for name in names})


def starter(task: Task) -> dict[str, bytes]:
    return with_code(task, task.template)


def reference(task: Task) -> dict[str, bytes]:
    """With the template's tests, not any of its own."""
    return with_code(task, {**task.template, **task.reference})


def faulty_version(rubric: Rubric, folder: str) -> dict[str, bytes]:
    prefix = folder.rstrip("/") + "/"
    laid = {name.removeprefix(prefix): data for name, data in rubric.staff_files.items() if name.startswith(prefix)}
    return with_code(rubric.task, {**rubric.task.template, **rubric.task.reference, **laid})
