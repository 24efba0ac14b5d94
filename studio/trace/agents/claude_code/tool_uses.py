"""Pairs Claude Code's tool calls with their results, and follows its shell from one directory to the next."""

import re

from studio.model.session import Call, Command, FileRead, Span
from studio.trace.readers.builder import Builder
from studio.trace.readers.calls import commands, edits, mark_denied, mark_exit
from studio.trace.readers.endings import Ending, between
from studio.trace.readers.patches import hunk_replacement
from studio.trace.readers.values import (
    Json,
    first_string,
    mapping,
    mappings,
    optional,
    string,
    strings,
    text_of,
)

_JOB_FILE = re.compile(r"[/\\]tasks[/\\]([\w-]+)\.output$")
_JOB_EXIT = re.compile(r"exit code (-?\d{1,10})\)?\s*</summary>")
_CWD_RESET = re.compile(r"^Shell cwd was reset to (.+)$", re.MULTILINE)


class ToolUses:
    def __init__(self, out: Builder) -> None:
        self.out = out
        self.starts_in: dict[str, str | None] = {}
        """The directory of each call that still waits for its result."""
        self.next_cwd: str | None = None
        self.by_prompt: dict[str, Call] = {}

    def call(self, block: Json, row: Json, span: Span) -> None:
        call = self.out.call(string(block.get("name")), block.get("input"), span, optional(block.get("id")))
        self.starts_in[string(call.id)] = optional(row.get("cwd"))
        if prompt := optional(mapping(call.arguments).get("prompt")):
            self.by_prompt[prompt] = call

    def result(self, block: Json, row: Json, span: Span) -> None:
        call = self.out.awaiting(optional(block.get("tool_use_id")), span)
        if call is None:
            return
        text, failed = text_of(block.get("content")), block.get("is_error") is True
        self.out.answer(call, text, span, failed)
        details = mapping(row, "toolUseResult") or mapping(row, "tool_use_result")
        cwd = self.starts_in.pop(string(call.id), None)
        if failed and row.get("toolDenialKind") and row.get("toolDenialBeforeRun") is not False:
            mark_denied(call)
        for command in commands(call):
            self._place_command(command, cwd, text, optional(row.get("cwd")))
            if details.get("interrupted") is True or details.get("backgroundTaskId"):
                command.outcome, command.exit_code = "unknown", None
                self.out.jobs[string(details.get("backgroundTaskId"))] = command
            elif details.get("returnCodeInterpretation"):  # a status such as grep's 1, reported as no error
                command.exit_code = None
        if not failed:
            self._file_details(call, details, span)
        if agent := optional(details.get("agentId")):
            call.spawned = [agent]

    def _place_command(self, command: Command, cwd: str | None, text: str, cwd_after: str | None) -> None:
        """A `cd` lasts. A log gives the directory on every row; a stream only says when it was put back."""
        command.cwd = cwd
        if cwd_after and cwd_after != cwd and len(self.starts_in) < 100:
            self.starts_in = dict.fromkeys(self.starts_in, cwd_after)
        if cwd is None and not self.out.subagent:
            command.persistent_shell, command.cwd = True, self.next_cwd
            self.next_cwd = reset[1] if (reset := _CWD_RESET.search(text)) else None

    def _file_details(self, call: Call, details: Json, span: Span) -> None:
        for edit in edits(call):
            edit.before = first_string(details, "originalFile", "originalFileContents")
            edit.created = details.get("type") == "create"
            if edit.after is not None:
                edit.after = first_string(details, "content") or edit.after
            elif details.get("userModified") is True:
                hunks = mappings(details.get("structuredPatch"))
                edit.replacements = [hunk_replacement(strings(hunk.get("lines"))) for hunk in hunks]
        file = mapping(details, "file")
        for action in call.actions:
            if not isinstance(action, FileRead) or "content" not in file:
                continue
            whole = file.get("startLine") == 1 and file.get("numLines") == file.get("totalLines")
            action.content = optional(file["content"]) if whole else None
            if job := _JOB_FILE.search(action.path):
                self.out.poll({"task_id": job[1]}, Ending(string(file["content"]), outcome="unknown"), span)

    def job_notice(self, text: str) -> None:
        command = self.out.jobs.get(between(text, "task-id") or "?") if "<task-notification>" in text else None
        if command and (code := _JOB_EXIT.search(text)):
            mark_exit(command, int(code[1]))
            command.truncated = command.truncated or not command.output
