"""ATIF, the Agent Trajectory Interchange Format, to which Harbor converts many agents' logs."""

from studio.base.errors import StudioError
from studio.model.session import Call, Result, Session, Span, Unseen
from studio.trace.agents.claude_code import wording
from studio.trace.agents.codex.code_mode import CodeModeCall
from studio.trace.readers.builder import Builder
from studio.trace.readers.calls import commands, mark_exit
from studio.trace.readers.endings import Ending
from studio.trace.readers.source import Source
from studio.trace.readers.tools import SUBAGENT_WORK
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
    tool_names,
    total,
)

NAME = "ATIF trajectories"

_SUBAGENT_REMEDY = "A subagent's trajectory is in a file of its own. Hand that in too, or the agent's own log."
_ONE_SHELL = ("claude", "openhands", "terminus", "swe-agent", "trae")  # agents in which a `cd` lasts
_MOST_CALLS_A_STEP = 1000


def recognises(source: Source) -> bool:
    return string(source.document.get("schema_version")).startswith("ATIF-v") and "steps" in source.document


def read(source: Source) -> Session:
    document, agent = source.document, mapping(source.document, "agent")
    if not document["schema_version"].startswith("ATIF-v1."):
        raise StudioError(f"is {document['schema_version'][:20]}; this studio reads ATIF-v1, so update it")
    out = Builder(source, "atif", optional(agent.get("name")))
    session = out.session
    if session.agent == "claude-code":
        out.wording = _converted_claude_code
    session.agent_version, session.model = optional(agent.get("version")), optional(agent.get("model_name"))
    session.id, session.cwd = first_string(document, "trajectory_id", "session_id"), _cwd(mapping(agent, "extra"))
    if names := tool_names(agent.get("tool_definitions")):
        session.tools, session.tool_spans = names, [source.span_of(agent, "tool_definitions")]
    _trajectory(out, document)
    if document.get("continued_trajectory_ref"):
        out.gap("work that goes on in another file", source.span_of(document, "continued_trajectory_ref"))
    return out.finish(_SUBAGENT_REMEDY)


def _cwd(extra: Json) -> str | None:
    several = extra.get("cwds")
    return optional(several[0] if isinstance(several, list) and len(several) == 1 else extra.get("cwd"))


def _converted_claude_code(text: str, failed: bool | None) -> Ending:
    """The converter appends second copies of the output to the result."""
    for mark in ("[stdout]", "[stderr]", "[metadata]", "[error] tool reported failure"):
        text = text.partition(f"\n\n{mark}")[0]
    return wording.ending(text, failed)


def _trajectory(out: Builder, trajectory: Json) -> None:
    embedded = {string(each.get("trajectory_id")): each for each in mappings(trajectory.get("subagent_trajectories"))}
    owner = out.subagent
    for step in mappings(trajectory.get("steps")):
        span, text = out.source.span_of(step), text_of(step.get("message"))
        out.time = seconds(step.get("timestamp")) or out.time
        out.subagent = owner or ("sidechain" if mapping(step, "extra").get("is_sidechain") else None)
        if step.get("source") == "agent":
            _agent_step(out, step, span, embedded)
        elif step.get("source") == "user":
            out.message("human", text, span)
        elif step.get("source") == "system":
            out.message("injected" if out.requests else "system", text, span)
        else:
            out.unknown("step", step, span)


def _agent_step(out: Builder, step: Json, span: Span, embedded: dict[str, Json]) -> None:
    source, count = out.source, integer(step.get("llm_call_count"))
    if not out.subagent and not step.get("is_copied_context"):
        tokens = total(mapping(step, "metrics"), "prompt_tokens", "completion_tokens")
        for _ in range(1 if count is None else min(count, _MOST_CALLS_A_STEP)):
            out.request(span, tokens=tokens)
            tokens = None if tokens is None else 0  # the step counts them together
        out.session.model = out.session.model or optional(step.get("model_name"))
    elif step.get("is_copied_context") and out.subagent:
        return  # the parent's own steps
    out.message("reasoning", string(step.get("reasoning_content")), source.span_of(step, "reasoning_content"))
    out.message("agent", text_of(step.get("message")), source.span_of(step, "message"))
    calls = [
        out.call(
            string(each.get("function_name")),
            each.get("arguments"),
            source.span_of(each),
            optional(each.get("tool_call_id")),
        )
        for each in mappings(step.get("tool_calls"))
    ]
    results = mappings(mapping(step, "observation").get("results"))
    in_order = calls if len(calls) == len(results) else [None] * len(results)
    for result, fallback in zip(results, in_order, strict=True):
        call = out.calls.get(string(result.get("source_call_id")), fallback)
        if call and not call.result:
            _answer(out, call, result, mapping(step, "extra") if len(calls) == 1 else {})
        elif not calls and text_of(result.get("content")).strip():
            out.gap("an observation with no tool call to explain it", source.span_of(result))
        _subagents(out, call, mappings(result.get("subagent_trajectory_ref")), embedded)


def _answer(out: Builder, call: Call, result: Json, step_extra: Json) -> None:
    text, span = text_of(result.get("content")), out.source.span_of(result)
    extra = {**step_extra, **mapping(result, "extra")}
    code = first_string(mapping(call.arguments), "input", "code") or ""
    if call.name == "exec" and "tools." in code:
        call.result, script = Result(text=text, span=span), CodeModeCall(call, code)
        script.hear([text])
        script.close(out, span, logs_commands=False)
        return
    flags = [extra[key] for key in ("is_error", "isError", "tool_result_is_error") if isinstance(extra.get(key), bool)]
    out.answer(call, text, span, flags[0] if flags else None)
    for command in commands(call):
        mark_exit(command, integer(extra.get("exit_code")))
        command.cwd = command.cwd or optional(extra.get("cwd"))
        command.persistent_shell = string(out.session.agent).startswith(_ONE_SHELL)


def _subagents(out: Builder, call: Call | None, references: list[Json], embedded: dict[str, Json]) -> None:
    owner, missing = out.subagent, False
    for reference in references:
        name = string(reference.get("trajectory_id"))
        if child := embedded.pop(name, None):
            out.subagent = name or "subagent"
            _trajectory(out, child)
        else:
            missing = True
            file = string(reference.get("trajectory_path")).replace("\\", "/").rpartition("/")[2]
            if call:
                call.spawned.append(file or name or string(reference.get("session_id")))
    out.subagent = owner
    if call and references:
        call.actions = [Unseen(SUBAGENT_WORK)] if missing else []
        call.purpose = "subagent"
