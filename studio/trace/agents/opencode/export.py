"""The JSON document that OpenCode 1's `opencode export` prints."""

from studio.model.session import Call, FileRead, Request, Session, Span, Unseen
from studio.trace.agents.opencode import wording
from studio.trace.readers.builder import Builder
from studio.trace.readers.calls import commands, edits, mark_exit, notice_powershell
from studio.trace.readers.source import Source
from studio.trace.readers.tools import within
from studio.trace.readers.values import Json, first_string, integer, mapping, mappings, optional, seconds, string, total

NAME = "OpenCode 1 exports"

_SUBAGENT_REMEDY = (
    "A subagent's commands are in a session of their own. Run `studio capture`, or export that session too: "
    "its id is in the `task` call's result."
)
_SANITISED_REMEDY = (
    "This export was made with --sanitize, which removes commands and output. Run `studio capture`, "
    "or `opencode export SESSION_ID > session.json` without that option."
)
_QUIET = ("patch", "snapshot", "file", "agent", "compaction", "subtask")
_TYPED = "The following tool was executed by the user"


def recognises(source: Source) -> bool:
    return string(mapping(source.document, "info").get("id")).startswith("ses_") and "messages" in source.document


def start(source: Source, form: str) -> Builder:
    out = Builder(source, form, "OpenCode", wording.ending)
    session, info = out.session, mapping(source.document, "info")
    session.id, session.agent_version = optional(info.get("id")), optional(info.get("version"))
    session.cwd = _shown((mapping(info, "location") or info).get("directory"))
    session.parent_id = optional(info.get("parentID"))
    session.started = seconds(mapping(info, "time").get("created"))
    return out


def read(source: Source) -> Session:
    out = start(source, "opencode")
    typed = False
    for message in mappings(source.document["messages"]):
        about, parts = mapping(message, "info"), mappings(message.get("parts"))
        out.time = seconds(mapping(about, "time").get("created")) or out.time
        if about.get("role") == "user":
            _user(out, parts)
            typed = any(part.get("synthetic") and part.get("text") == _TYPED for part in parts)
        elif about.get("role") != "assistant":
            out.unknown(string(about.get("role")), message, source.span_of(message))
        elif about.get("mode") == "compaction":
            out.compaction("\n".join(string(part.get("text")) for part in parts).strip(), source.span_of(message))
        else:
            _assistant(out, about, parts, source.span_of(message), typed=typed)
            typed = False
    return finish(out)


def finish(out: Builder) -> Session:
    info = mapping(out.source.document, "info")
    if mapping(info, "revert"):
        out.files_put_back("an undo, which put files back", out.source.span_of(info, "revert"))
    notice_powershell(session := out.finish(_SUBAGENT_REMEDY))
    return session


def tokens_of(holder: Json) -> int | None:
    tokens = mapping(holder, "tokens")
    return total({**tokens, **mapping(tokens, "cache")}, "input", "output", "reasoning", "read", "write")


def _shown(value: object) -> str | None:
    return None if string(value).startswith("[redacted:") else optional(value)


def _user(out: Builder, parts: list[Json]) -> None:
    for part in parts:
        text = string(part.get("text"))
        if len(text) > 1 and text[0] == text[-1] == '"':  # `opencode run` quotes its argument
            text = text[1:-1].replace('\\"', '"')
        if part.get("type") in ("file", "agent", "compaction", "subtask") and not text:
            continue
        out.message("injected" if part.get("synthetic") else "human", text, out.source.span_of(part))


def _assistant(out: Builder, about: Json, parts: list[Json], whole: Span, *, typed: bool) -> None:
    out.session.model = out.session.model or optional(about.get("modelID"))
    request: Request | None = None
    for part in parts:
        kind, span = string(part.get("type")), out.source.span_of(part)
        if kind == "step-start":
            request = out.request(span if request else out.source.span(whole.line, span.end))
        elif kind == "step-finish" and request:
            request.stop_reason, request.span = (
                optional(part.get("reason")),
                out.source.span(request.span.line, span.end),
            )
            request.tokens = tokens_of(part)
        elif kind == "step-finish":
            out.session.requests = None  # its start was not understood
        elif kind == "retry":
            out.request(span, failed=True, stop_reason="error")
        elif kind in ("text", "reasoning"):
            out.message("agent" if kind == "text" else "reasoning", string(part.get("text")), span)
        elif kind == "tool":
            _tool(out, part, _shown(mapping(about, "path").get("cwd")), by_human=typed and request is None)
        elif kind not in _QUIET:
            out.unknown(kind, part, span)
    if mapping(about, "error"):
        (request or out.request(whole)).failed = True
        out.note("turn-end", string(mapping(about, "error").get("name")) or "error", out.source.span_of(about, "error"))
        if mapping(about, "error").get("name") == "MessageAbortedError":
            out.interruption(out.source.span_of(about, "error"))


def _tool(out: Builder, part: Json, cwd: str | None, *, by_human: bool) -> None:
    source, state = out.source, mapping(part, "state")
    out.time = seconds(mapping(state, "time").get("start")) or out.time
    name, call_id = string(part.get("tool")), optional(part.get("callID"))
    call = out.call(name, state.get("input"), source.span_of(part), call_id, by_human=by_human)
    metadata, failed = mapping(state, "metadata"), state.get("status") == "error"
    if failed or state.get("status") == "completed":
        key = "error" if failed else "output"
        out.answer(call, string(state.get(key)), source.span_of(state, key), failed)
        if call.result and metadata:  # a second copy of the output, and the exit status
            call.result.echoes.append(source.span_of(state, "metadata"))
    take_metadata(out, call, metadata, cwd)


def take_metadata(out: Builder, call: Call, metadata: Json, cwd: str | None) -> None:
    if "redacted" in mapping(call.arguments):
        _sanitised(out, call)
        return
    if child := first_string(metadata, "sessionId", "sessionID"):
        call.spawned = [child]
    for command in commands(call):
        command.cwd = within(cwd, command.cwd) if command.cwd else cwd
        command.truncated = command.truncated or metadata.get("truncated") is True
        mark_exit(command, integer(metadata.get("exit")))
    for edit in edits(call)[:1] if "after" in (whole := mapping(metadata, "filediff")) else ():
        edit.before, edit.after = optional(whole.get("before")), optional(whole["after"])
    for action in call.actions:
        if isinstance(action, FileRead) and metadata.get("truncated") is True:
            action.content = None


def _sanitised(out: Builder, call: Call) -> None:
    out.session.remedy = _SANITISED_REMEDY
    if call.name not in ("read", "glob", "grep", "list", "todowrite", "webfetch"):
        runs = call.name not in ("edit", "write", "apply_patch", "multiedit")
        call.actions = [Unseen(f"a `{call.name[:60]}` call that the export redacted", may_run=runs)]
