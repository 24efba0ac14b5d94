"""What `studio grade` prints."""

import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from tabulate import tabulate

from studio.base.quoting import shell_word
from studio.base.text import clip, first_few, one_line, plural, printable
from studio.cli.console import say
from studio.gradebook import Summary, layout
from studio.gradebook.wording import called
from studio.model.results import Person, Run

_MOST_NAMED = 3


def _cell(text: str, width: int) -> str:
    return clip(printable(one_line(text)), width)


def _not_met(summary: Summary, narrow: bool) -> str:
    names = [name for name, outcome in summary["criteria"].items() if outcome.status == "unmet"]
    if narrow:
        return str(len(names) or "")
    return first_few(names, _MOST_NAMED if len(names) <= _MOST_NAMED else 2)


def _table(summaries: list[Summary], narrow: bool = False) -> str:
    columns = {
        "id": [_cell(each["id"], 32) for each in summaries],
        "name": ["" if each["name"] == each["id"] else _cell(each["name"], 28) for each in summaries],
        "score": [f"{each['score']:g}/{each['max_score']:g}" for each in summaries],
        "pending": [f"{each['pending']:g}" for each in summaries],
        "not met": [_not_met(each, narrow) for each in summaries],
        "flags": [("\n" if narrow else ", ").join(each["flags"]) for each in summaries],
    }
    shown = {title: cells for title, cells in columns.items() if any(cells)}
    alignment = ["right" if title in ("score", "pending") else "left" for title in shown]
    return tabulate(shown, "keys", disable_numparse=True, colalign=alignment)


def _fitted_table(summaries: list[Summary]) -> str:
    """A terminal would fold rows that are too wide, so there the criteria are counted and the flags stacked."""
    table = _table(summaries)
    too_wide = sys.stdout.isatty() and max(map(len, table.split("\n"))) > shutil.get_terminal_size().columns
    return _table(summaries, narrow=True) if too_wide else table


def _listed(people: Iterable[Person | Summary]) -> str:
    return "; ".join(called(each["id"], each["name"]) for each in people)


def show_class(run: Run, summaries: list[Summary], out: Path, reused: Mapping[str, bool]) -> None:
    """`reused` says, for each student who was graded just now, whether the stored result still held."""
    say(_fitted_table([each for each in summaries if each["id"] in reused]))
    say()
    unchanged = f" ({sum(reused.values()):,} unchanged)" if any(reused.values()) else ""
    among = f", in a class of {len(run['entries']):,}" if len(run["entries"]) > len(reused) else ""
    graded = f"{plural(len(reused), 'submission')}{unchanged}{among}"
    say(f"Graded {graded}. Rubric: {run['rubric']}. Sandbox: {run['sandbox']}.")
    given_a_total = {each["id"] for each in summaries}
    if missing := [person for person in run["missing"] if person["id"] not in given_a_total]:
        say(f"Handed in nothing: {_listed(missing)}", "doubt")
    if undecided := [each for each in summaries if each["pending"] and not each["met"] + each["unmet"]]:
        say(f"No automatic verdict at all: {_listed(undecided)}", "doubt")
        say("  The review page says why. If an archive could not be read, ask for it again before you mark.")
    if run["unmatched"]:
        say(f"Matching no one: {'; '.join(run['unmatched'])}", "doubt")
    say(f"Wrote {layout.GRADES_JSON}, {layout.GRADES_CSV}, {layout.OVERVIEW} and {layout.FEEDBACK}/ in {out}.")
    waiting = sum(each["state"] != "final" for each in summaries)
    if waiting:
        say(f"Next: `studio review {shell_word(out)}`. A person is needed for {plural(waiting, 'submission')}.")
    else:
        say(f"Next: `studio export {shell_word(out)} --to FORMAT --output FILE`.")
