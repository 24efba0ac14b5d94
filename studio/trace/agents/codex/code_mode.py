"""What one code-mode script did.

Command and patch events are the best evidence. Some versions log none, and a failed patch never has one:
then the script and what it printed are all there is.
"""

import re
from dataclasses import dataclass

from studio.model.session import Action, Call, Command, FileEdit, Span, Unseen
from studio.trace.agents.codex import wording
from studio.trace.agents.codex.javascript import ScriptCall, parse_script
from studio.trace.readers import endings, tools
from studio.trace.readers.builder import Builder
from studio.trace.readers.calls import commands
from studio.trace.readers.endings import Ending
from studio.trace.readers.values import mapping, parsed

_HEADER = re.compile(
    r"Script (completed|failed|running|terminated)(?: with cell ID ([\w-]+))?.*\n(?:Wall time.*\n)?(?:Output:\n?)?"
)
_PATCH_REFUSED = re.compile(r"apply_patch verification failed|patch rejected|invalid patch")
_SHORTEST_CLAIM = 12  # a label such as "exit code: " is shorter


@dataclass(slots=True)
class _Planned:
    step: ScriptCall
    actions: list[Action]
    witnessed: bool = False


class CodeModeCall:
    def __init__(self, call: Call, code: str) -> None:
        self.call = call
        self.script = parse_script(code)
        self.planned = [_Planned(step, _actions(step)) for step in self.script.steps]
        self.witnessed: list[Action] = []
        self.printed: list[str] = []
        self.state = "running"
        self.cell: str | None = None
        """The id by which `wait` asks for the rest of its output."""
        self.computes_its_calls = any(map(_is_computed, self.planned))

    def claims(self, action: Action) -> bool:
        """Whether the script spells out this command or edit, which an event has just shown."""
        for planned in self.planned[:200]:
            if not planned.witnessed and any(is_same_work(action, own) for own in planned.actions):
                planned.witnessed = True
                return True
        return False

    def hear(self, parts: list[str]) -> None:
        """Takes the output of the call, or of a later `wait` for it."""
        header = _HEADER.match(parts[0]) if parts else None
        self.state = header[1] if header else "terminated"
        if header:
            self.cell = header[2] or self.cell
            parts = [parts[0][header.end() :], *parts[1:]] if parts[0][header.end() :] else parts[1:]
        self.printed += parts

    def close(self, out: Builder, span: Span, *, logs_commands: bool) -> list[Command]:
        """Sets the call's actions, and returns the commands whose event may yet come."""
        error = self.printed.pop() if self.printed and self.printed[-1].startswith("Script error:") else ""
        denied = endings.was_denied(error.removeprefix("Script error:"))
        self._read_printed(out, span)
        actions, waiting, stopped = list(self.witnessed), [], "SyntaxError" in error[:40]
        for index, planned in enumerate(self.planned):
            sure = planned.witnessed or (planned.step.certain and self.state == "completed")
            self.call.inner[planned.step.tool] = sure or self.call.inner.get(planned.step.tool, False)
            if planned.witnessed or (self.witnessed and logs_commands and _is_computed(planned)):
                continue
            for action in planned.actions:
                if isinstance(action, FileEdit):
                    action.applied = False if stopped else self._patch_applied(planned.step, error)
                elif isinstance(action, Command) and action.outcome == "unknown":
                    skipped = logs_commands and not planned.step.certain and self.state == "completed"
                    if stopped or skipped or denied:
                        action.outcome = "not-run"
                    waiting += [] if stopped else [action]
            stopped = stopped or (planned.step.tool == "apply_patch" and self._is_the_refused_patch(error))
            actions[index:index] = planned.actions
        self.call.actions = actions
        self.call.denied |= denied
        asked = commands(self.call)
        if denied and asked and asked[-1].outcome == "unknown":  # its event does not say why it failed
            asked[-1].outcome = "not-run"
        return waiting

    def _is_the_refused_patch(self, text: str) -> bool:
        patches = sum(each.step.tool == "apply_patch" and not each.witnessed for each in self.planned[:200])
        return patches == 1 and _PATCH_REFUSED.search(text) is not None

    def _patch_applied(self, step: ScriptCall, error: str) -> bool | None:
        if self._is_the_refused_patch(error or "\n".join(self.printed)):
            return False
        return True if self.state == "completed" and step.certain else None

    def _read_printed(self, out: Builder, span: Span) -> None:
        """Pairs printed results with commands, but only where there is one way to do it."""
        runs = [each for each in self.planned if each.step.tool in ("exec_command", "shell_command", "write_stdin")]
        if all(each.witnessed for each in runs) or not all(each.step.certain for each in runs):
            return
        own_words = {words.strip() for words in self.script.own_words} - {""}
        printed = [part for part in self.printed if part.strip() not in own_words]  # less the script's headings
        everything = "\n".join(printed)
        labels = [words for words in own_words if words in everything]
        if any(len(label) >= _SHORTEST_CLAIM for label in labels):
            return
        results = [ending for part in printed for ending in _results_in(part)]
        plain, mixed = [part for part in printed if part != "{}"], False
        if not results and plain and self.state == "completed" and len(runs) in (1, len(plain)):
            results = [Ending(text) for text in (plain if len(runs) > 1 else ["\n".join(plain)])]
            mixed = bool(labels) or len(plain) > len(runs)
        if len(results) != len(runs):
            return
        for planned, ending in zip(runs, results, strict=True):
            if planned.step.tool == "write_stdin":
                out.poll(mapping(planned.step.argument), ending, span)
            for command in planned.actions:
                if isinstance(command, Command) and not planned.witnessed:
                    tools.end_command(command, ending)
                    command.mixed = mixed
                    command.span = None if self.call.result and self.call.result.span == span else span
                    if ending.job:
                        out.jobs[ending.job] = command


def _results_in(part: str) -> list[Ending]:
    """Whole results, printed one by one or as a list."""
    listed = mapping(parsed(f'{{"results": {part}}}')).get("results") if part.startswith("[") else None
    values = [mapping(item, "value") or item for item in listed] if isinstance(listed, list) else [part]
    return [ending for value in values if (ending := wording.marked(value))]


def _actions(step: ScriptCall) -> list[Action]:
    computed_place = "workdir" in mapping(step.argument) and step.argument["workdir"] is None
    return tools.actions_for(step.tool, None if computed_place else step.argument)


def _is_computed(planned: _Planned) -> bool:
    logged = planned.step.tool in ("exec_command", "shell_command", "apply_patch", "exec")
    return logged and any(isinstance(action, Unseen) for action in planned.actions)


def is_same_work(seen: Action, own: Action) -> bool:
    if isinstance(seen, Command) and isinstance(own, Command):
        return seen.text.strip() == own.text.strip()
    if isinstance(seen, FileEdit) and isinstance(own, FileEdit):
        return seen.path.replace("\\", "/").endswith(own.path.replace("\\", "/").lstrip("./"))
    return False
