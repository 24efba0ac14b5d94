"""What `studio grade` checks against the last run in OUT, so that a slip cannot change a class's grades unnoticed."""

from pathlib import Path

from studio.base.errors import StudioError
from studio.base.text import plural
from studio.gradebook import Summary
from studio.gradebook.layout import RUN
from studio.gradebook.store import read_object
from studio.lms import Class
from studio.model.rubric import Rubric
from studio.rubric import default_rubric, load_rubric


class LastRun:
    """Where OUT is new or its run is damaged, there is nothing to check."""

    def __init__(self, out: Path) -> None:
        if out.exists() and not out.is_dir():
            raise StudioError(f"--out must be a folder, and {out} is a file.")
        self._out, self._stored = out, read_object(out / RUN)
        options = self._stored.get("options")
        self._options = options if isinstance(options, dict) else {}

    def choose_rubric(self, name: str | None, *, adding: bool) -> Rubric:
        rubric = load_rubric(name or default_rubric())
        earlier = self._stored.get("rubric", rubric.id)
        if name is None and (earlier != rubric.id or (adding and "--rubric" in self._options)):
            raise StudioError(
                f"{self._out} was graded with the rubric '{earlier}'"
                + (f" ({self._options['--rubric']})" if "--rubric" in self._options else "")
                + ". Name it with --rubric, or use another --out."
            )
        return rubric

    def dropped_options(self, rubric: str | None, roster: Path | None) -> list[str]:
        """A private rubric may have the default one's id."""
        return [
            f"The last run had {option} {self._options[option]} and this one did not. "
            "If that was a slip, grade again with it."
            for option, value in (("--rubric", rubric), ("--roster", roster))
            if value is None and option in self._options
        ]

    def refuse_one_for_a_class(self, students: Class, source: Path) -> None:
        entries = self._stored.get("entries")
        if students.single and isinstance(entries, list) and len(entries) > len(students.entries):
            raise StudioError(
                f"{source} is one student's work, and would take the place of the {plural(len(entries), 'submission')} "
                f"in {self._out}. To add it to them, use --add. To grade it alone, use another --out."
            )


def passed_over(rubric: Rubric) -> list[str]:
    """A folder's name means its `rubric.yaml`, which is easily taken to include the hidden tests beside it."""
    private = rubric.path.with_name("private.yaml")
    if rubric.path.name == "rubric.yaml" and private.is_file():
        return [f"This run left out what {private} adds. If that was a slip, grade again with it as --rubric."]
    return []


def wrong_default(name: str | None, rubric: Rubric, summaries: list[Summary]) -> list[str]:
    """Work on another assignment earns next to nothing under the default rubric, and nothing else says why."""
    if name is not None or any(each["score"] >= each["max_score"] / 4 for each in summaries):
        return []
    return [
        f"No --rubric was given, so this was graded as {rubric.id}, and no one has a quarter of the points. "
        "If it is another assignment, grade again with --rubric."
    ]


def chosen_options(rubric: str | None, roster: Path | None) -> dict[str, str]:
    given = {"--rubric": None if rubric == default_rubric() else rubric, "--roster": roster}
    return {option: Path(value).name for option, value in given.items() if value}
