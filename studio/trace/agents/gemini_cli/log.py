"""Gemini CLI: the chat log (JSON Lines, or one document in older versions) and `/chat share x.json`."""

import re

from studio.model.session import Call, Role, Session, Span
from studio.trace.agents.gemini_cli import wording
from studio.trace.readers import endings
from studio.trace.readers.builder import Builder
from studio.trace.readers.calls import (
    commands,
    edits,
    mark_denied,
    mark_outcome_unknown,
    on_windows,
    take_plain_read,
    use_powershell,
)
from studio.trace.readers.endings import Ending
from studio.trace.readers.source import Source
from studio.trace.readers.values import (
    Json,
    first_string,
    integer,
    mapping,
    mappings,
    optional,
    seconds,
    string,
    text_of,
)

NAME = "Gemini CLI logs and JSON shares"

_SUBAGENT_REMEDY = (
    "A subagent's commands are in a log of their own. Run `studio capture`, or copy the folder "
    "~/.gemini/tmp/<project>/chats/<session id> next to the log."
)
_SHARE_REMEDY = (
    "A shared chat holds only what the model still had in view. Run `studio capture`, or copy the log "
    "from ~/.gemini/tmp/<project>/chats."
)
_WORKSPACE = re.compile(r"Workspace Directories:\*\*\n +- (.+)|I'm currently working in the directory: (.+)")
_AFTER_SUMMARY = "Got it. Thanks for the additional context"  # the program writes this, not the model
_TYPED = "I ran the following shell command:\n```sh\n"
_TYPED_RESULT = "\n```\n\nThis produced the following result:\n```\n"
_TYPED_EXIT = re.compile(r"Command exited with code (-?\d{1,10})\.\n?")
_INJECTED = re.compile(r"<session_context>|<hook_context>|This is the Gemini CLI\.|System:|/[a-z-]+(?: \S+){0,2}\s*$")


def recognises(source: Source) -> bool:
    return any(_is_header(row) or row.get("type") == "gemini" for row in source.opening) or _is_share(source)


def _is_header(row: Json) -> bool:
    return "sessionId" in row and "projectHash" in row


def _is_share(source: Source) -> bool:
    rows = source.opening
    return any(row.get("role") in ("user", "model") for row in rows) and all("parts" in row for row in rows)


def read(source: Source) -> Session:
    if _is_share(source):
        return _read_share(source)
    out = Builder(source, "gemini-cli", "Gemini CLI", wording.ending)
    if not any(map(_is_header, source.opening)):
        out.lost_start()
    records = _gather(source, out.session)
    counts_tokens = any(copies[-1][1].get("tokens") for copies in records)
    for copies in records:
        span, record = copies[-1]
        out.time = seconds(record.get("timestamp")) or out.time
        if record.get("type") == "gemini":
            _response(out, copies, is_request=bool(record.get("tokens")) or not counts_tokens)
        elif record.get("type") == "user":
            _user_parts(out, _parts(record.get("content")), span)
        elif "$rewindTo" in record:
            out.files_put_back("a rewind, which may have put files back", span)
        elif "$patch" in record:
            _echo_patch(out, mapping(record, "$patch"), span)
        elif record.get("type") == "info" and text_of(record.get("content")).startswith("Request cancelled"):
            out.interruption(span)
        elif record.get("type") not in ("info", "error", "warning"):
            out.unknown(string(record.get("type")), record, span)
    if not source.document and any(each.get("type") == "gemini" and "id" not in each for _, each in source.rows):
        out.session.requests = None  # a response is written again as it grows, and only its id says so
        for call in out.session.calls():
            call.may_repeat = True
    return _finish(out, _SUBAGENT_REMEDY)


def _finish(out: Builder, remedy: str) -> Session:
    session = out.finish(remedy)
    if on_windows(session) or any("operating system is: win32" in each.text for each in session.messages("injected")):
        use_powershell(session)
    return session


def _gather(source: Source, session: Session) -> list[list[tuple[Span, Json]]]:
    """Every copy of each record, at the first one's place. Removals are not obeyed: what ran still ran."""
    records: dict[object, list[tuple[Span, Json]]] = {}
    for span, row in source.rows:
        if _is_header(row) and session.id is None:
            session.id, session.started = optional(row["sessionId"]), seconds(row.get("startTime"))
            session.parent_id = "" if row.get("kind") == "subagent" else None
        if _is_header(row) or "$set" in row:
            messages = mappings((mapping(row, "$set") or row).get("messages"))
            # What a summary leaves of the conversation is listed again, under new ids.
            said = {_words(copies[-1][1]) for copies in records.values()} if messages else set()
            for message in (each for each in messages if each.get("toolCalls") or _words(each) not in said):
                place = source.span_of(message) if source.document else span
                records.setdefault(optional(message.get("id")) or id(message), [(place, message)])
        else:
            records.setdefault(optional(row.get("id")) or id(row), []).append((span, row))
    return list(records.values())


def _words(record: Json) -> tuple[str, str | int]:
    """One that has none is like no other."""
    return string(record.get("type")), text_of(_parts(record.get("content"))) or id(record)


def _parts(content: object) -> list[Json]:
    return [{"text": content}] if isinstance(content, str) else mappings(content) or mappings([content])


def _response(out: Builder, copies: list[tuple[Span, Json]], *, is_request: bool) -> None:
    first, record = copies[0][0], copies[-1][1]
    text = text_of([part for part in _parts(record.get("content")) if not part.get("thought")])
    asked = {
        optional(call.get("id")) or index: (span, call)
        for span, copy in copies
        for index, call in enumerate(mappings(copy.get("toolCalls")))
    }
    if not record.get("tokens") and text.startswith(_AFTER_SUMMARY):
        out.message("injected", text, first)
        return
    if is_request:
        out.request(first, tokens=integer(mapping(record, "tokens").get("total")))
    out.session.model = out.session.model or optional(record.get("model"))
    thoughts = [
        f"{string(each.get('subject'))}: {string(each.get('description'))}" for each in mappings(record.get("thoughts"))
    ]
    said: tuple[tuple[Role, str], ...] = (("reasoning", "\n".join(thoughts)), ("agent", text))
    for role, words in said:
        if message := out.message(role, words, first, optional(record.get("id"))):
            message.echoes = [span for span, _ in copies[1:]]
    for span, call in asked.values():
        _recorded_call(out, call, span).echoes = [place for place, _ in copies if place != span]


def _recorded_call(out: Builder, record: Json, span: Span) -> Call:
    source = out.source
    span = source.span_of(record) if source.document else span
    call = out.call(string(record.get("name")), record.get("args"), span, optional(record.get("id")))
    if agent := optional(record.get("agentId")):
        call.spawned = [agent]
    responses = [mapping(part, "functionResponse") for part in _parts(record.get("result"))]
    if any(responses):
        place = source.span_of(record, "result") if source.document else span
        _answer(out, call, next(filter(None, responses)), place, failed=record.get("status") in ("error", "cancelled"))
    if record.get("status") == "cancelled" and call.result:
        (mark_denied if endings.was_denied(call.result.text) else mark_outcome_unknown)(call)
    for command in commands(call):
        own_line = f"Exit Code: {command.exit_code}"
        if (
            command.exit_code
            and _last_shown(record.get("resultDisplay")) == own_line != command.output.rpartition("\n")[2]
        ):
            command.output, command.exit_code = f"{command.output}\n{own_line}", 0  # the command printed it
    take_shown_edit(call, mapping(record, "resultDisplay"))
    return call


def take_shown_edit(call: Call, shown: Json) -> None:
    """The display of an edit holds the whole file, before and after."""
    for edit in edits(call):
        if edit.applied and "newContent" in shown:
            edit.path = optional(shown.get("filePath")) or edit.path
            edit.created = shown.get("isNewFile") is True
            edit.before = None if edit.created else optional(shown.get("originalContent"))
            edit.after = optional(shown["newContent"])


def _last_shown(display: object) -> str:
    """The last line on the screen, which is text under `-p` and styled cells in an interactive session."""
    if isinstance(display, list):
        display = "\n".join("".join(string(cell.get("text")) for cell in mappings(line)) for line in display)
    return string(display).rstrip().rpartition("\n")[2]


def _answer(out: Builder, call: Call, response: Json, span: Span, *, failed: bool = False) -> None:
    body = mapping(response, "response")
    out.answer(call, first_string(body, "error", "output") or "", span, failed or "error" in body)
    take_plain_read(call)


def _user_parts(out: Builder, parts: list[Json], span: Span) -> None:
    for part in parts:
        place = out.source.span_of(part) if span.end > span.line else span
        if response := mapping(part, "functionResponse"):
            if call := out.awaiting(first_string(response, "id", "name"), place):
                _answer(out, call, response, place)
        elif "text" not in part and part.keys().isdisjoint(("inlineData", "fileData")):
            out.unknown("part", part, place)
        elif string(part.get("text")).strip():
            _user_text(out, part["text"], place)


def _user_text(out: Builder, text: str, span: Span) -> None:
    if text.startswith(_TYPED) and _TYPED_RESULT in text:
        line, _, output = text.removeprefix(_TYPED).partition(_TYPED_RESULT)
        output = output.rstrip().removesuffix("```")
        if failure := _TYPED_EXIT.match(output):
            out.typed_command(line, span, Ending(output[failure.end() :], int(failure[1])))
        else:
            stopped = output.startswith(("Command was cancelled", "Command terminated"))
            out.typed_command(line, span, Ending(output, None, "unknown") if stopped else Ending(output, 0))
    elif "<state_snapshot>" in text:
        out.compaction(text, span)
    elif _INJECTED.match(text):
        context, end, prompt = text.partition("</session_context>")
        if found := _WORKSPACE.search(context):
            out.session.cwd = out.session.cwd or (found[1] or found[2]).strip()
        out.message("injected", context + end, span)
        if prompt.strip():
            out.message("human", prompt, span)
    else:
        out.message("human", text, span)


def _echo_patch(out: Builder, patch: Json, span: Span) -> None:
    for update in mappings(patch.get("updates")):
        for part in _parts(update.get("content")):
            out.echo("message", part.get("text"), span)
            out.echo("call", mapping(part, "functionCall").get("id"), span)
            out.echo("result", mapping(part, "functionResponse").get("id"), span)
        for call in mappings(update.get("toolCalls")):
            out.echo("result", call.get("id"), span)


def _read_share(source: Source) -> Session:
    out = Builder(source, "gemini-cli-share", "Gemini CLI", wording.ending)
    compressed = False
    for span, entry in source.rows:
        parts = mappings(entry.get("parts"))
        if entry.get("role") not in ("user", "model"):
            out.gap("an entry whose role is not known", span)
        elif entry["role"] == "user":
            _user_parts(out, _paired(out, parts), span)
            compressed = compressed or "<state_snapshot>" in text_of(parts)
        elif text_of(parts).startswith(_AFTER_SUMMARY):
            out.message("injected", text_of(parts), span)
        else:
            out.request(span)
            for part in parts:
                place = source.span_of(part) if span.end > span.line else span
                if asked := mapping(part, "functionCall"):
                    out.call(string(asked.get("name")), asked.get("args"), place, optional(asked.get("id")))
                else:
                    out.message("reasoning" if part.get("thought") else "agent", string(part.get("text")), place)
    if compressed:
        out.session.requests, out.session.calls_countable, out.session.remedy = None, False, _SHARE_REMEDY
    return _finish(out, _SHARE_REMEDY)


def _paired(out: Builder, parts: list[Json]) -> list[Json]:
    """Some models give a call no id. Its result then has one that the program made up, and comes in order."""
    responses = [response for part in parts if (response := mapping(part, "functionResponse"))]
    recent = out.session.events[-2 * len(responses) - 2 :]
    unnamed = [event for event in recent if isinstance(event, Call) and event.id is None and not event.by_human]
    for response in responses:
        call = next((each for each in unnamed if each.id is None and each.name == response.get("name")), None)
        if call and (call_id := first_string(response, "id", "name")):
            call.id = response["id"] = call_id if "id" in response else f"{call_id}-{len(out.calls) + 1}"
            out.calls[response["id"]] = call
    return parts
