"""The course's `course-trajectory` format: one line a request, with lengths and tool names but no text."""

from studio.model.session import Session, Unseen
from studio.trace.readers.builder import Builder
from studio.trace.readers.source import Source
from studio.trace.readers.values import mapping, mappings, optional, string, total

NAME = "course-trajectory"


def recognises(source: Source) -> bool:
    return any(
        row.get("schema_version") == "1" and mapping(row, "run") and "steps" in row for row in source.opening[:1]
    )


def read(source: Source) -> Session:
    out = Builder(source, "course-trajectory", None)
    session = out.session
    session.prompts_shown = False
    session.remedy = (
        "A course-trajectory file holds no commands or output. Hand in the agent's own log "
        "(`studio capture` copies it), or copy the visible messages into session.txt."
    )
    for span, row in source.rows:
        run, steps = mapping(row, "run"), mappings(row.get("steps"))
        if not run or not all("role" in step for step in steps):
            out.unknown("", row, span)
            continue
        session.id, session.model = session.id or optional(run.get("id")), session.model or optional(run.get("model"))
        request = out.request(span, failed=run.get("status") != "ok")
        request.settings = run
        answered = not request.failed and steps and "usage" in steps[-1]
        request.tokens = total(mapping(steps[-1], "usage"), "input_tokens", "output_tokens") if answered else None
        for asked in mappings(steps[-1].get("tool_calls")) if answered else ():
            call = out.call(string(asked.get("name")), None, span)
            call.actions = [Unseen(f"a `{call.name[:60]}` call whose arguments and result are not in the log")]
    return out.finish()
