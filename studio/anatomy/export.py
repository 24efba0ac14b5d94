"""One session as a line of chat-format JSONL, in the conversational shapes that TRL's trainers take."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from studio.anatomy.analysis import Anatomy, Hindsight
from studio.anatomy.hindsight import Correction, Fix
from studio.anatomy.report import Json
from studio.anatomy.segments import Segment, Turn, strings_in
from studio.base.errors import StudioError
from studio.base.redaction import redact


def _swapped(value: Any, swaps: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _swapped(item, swaps) for key, item in value.items()}
    if isinstance(value, list):
        return [_swapped(item, swaps) for item in value]
    return swaps.get(value, value) if isinstance(value, str) else value


def _spellings(fix: Fix, text: str) -> Iterator[tuple[str, str]]:
    """The lines before and after, as a patch or a here-document holds them, bare or inside a script's string."""
    if "*** Begin Patch" in text:
        mark = "+"
    elif len(fix.old) == len(fix.new) and "\n@@ " in text:
        mark = "+"  # a unified diff counts its lines, so their number may not change
    else:
        mark = ""
    old, new = ("\n" + "".join(f"{mark}{line}\n" for line in lines) for lines in (fix.old, fix.new))
    yield old, new
    yield json.dumps(old, ensure_ascii=False)[1:-1], json.dumps(new, ensure_ascii=False)[1:-1]


def _corrected(arguments: Any, correction: Correction) -> Any:
    texts = list(strings_in(arguments))
    if correction.swaps and all(texts.count(text) == 1 for text in correction.swaps):
        return _swapped(arguments, correction.swaps)
    for fix in correction.fixes:
        swaps = {
            text: text.replace(old, new)
            for text in strings_in(arguments)
            for old, new in _spellings(fix, text)
            if text.count(old) == 1
        }
        if len(swaps) != 1:
            raise StudioError(
                f"the person's edit cannot be put into segment {correction.segment.id}: "
                "that call does not spell out the lines that they changed, in just one place."
            )
        arguments = _swapped(arguments, swaps)
    return arguments


def _tool_call(segment: Segment, name: str, arguments: Any, corrections: list[Correction]) -> Json:
    for correction in corrections:
        if correction.segment is segment:
            arguments = _corrected(arguments, correction)
    if not isinstance(arguments, dict):  # chat templates want an object, even for a tool that takes free text
        arguments = {} if arguments is None else {"input": arguments}
    return {"id": f"call{segment.id:05d}", "type": "function", "function": {"name": name, "arguments": arguments}}


def _append(message: Json, key: str, text: str) -> None:
    message[key] = f"{message[key]}\n\n{text}" if message.get(key) else text


def _messages(segments: list[Segment], corrections: list[Correction]) -> list[Json]:
    """Neighbours of one role are merged, because many chat templates insist that roles alternate."""
    messages: list[Json] = []
    call_ids: dict[int, str] = {}
    for segment in segments:
        text, call = segment.text, segment.call
        if text is None:
            continue
        if segment.actor == "tool" and call and id(call) in call_ids:
            messages.append({"role": "tool", "tool_call_id": call_ids[id(call)], "name": call.name, "content": text})
            continue
        opening = segment.kind == "system" and all(message["role"] == "system" for message in messages[-1:])
        role = "assistant" if segment.actor == "agent" else "system" if opening else "user"
        if not messages or messages[-1]["role"] != role:
            messages.append({"role": role, "content": ""})
        if call and role == "assistant":
            asked = _tool_call(segment, call.name, call.arguments, corrections)
            messages[-1].setdefault("tool_calls", []).append(asked)
            call_ids[id(call)] = asked["id"]
        else:
            _append(messages[-1], "thinking" if segment.kind == "reasoning" else "content", text)
    return messages


def _prompt(anatomy: Anatomy, turn: Turn) -> list[Json]:
    """Refuses an example that would teach an answer to a question that it does not hold."""
    if not turn.authored:
        raise StudioError(f"the log does not show what the agent wrote in turn {turn.number}.")
    prompt = _messages(anatomy.conversation.before(turn.authored[0]), [])
    if not prompt or prompt[-1]["role"] != "user":
        raise StudioError(
            "this log leaves out what the person asked, so it cannot be exported. Use the agent's own log."
        )
    return prompt


def _hindsight(anatomy: Anatomy) -> Hindsight:
    if anatomy.hindsight is None:
        raise StudioError(f"there is no corrected turn to export. {anatomy.no_hindsight}")
    return anatomy.hindsight


def sft_record(anatomy: Anatomy, mask: str) -> Json:
    conversation = anatomy.conversation
    turns = [turn for turn in conversation.turns if turn.authored]
    if not turns:
        raise StudioError("the agent wrote nothing in this log, so there is nothing to export.")
    if mask == "all_agent_turns":
        rest = conversation.segments[turns[0].authored[0].id - 1 : turns[-1].authored[-1].id]
        return {"messages": _prompt(anatomy, turns[0]) + _messages(rest, [])}
    hindsight = _hindsight(anatomy) if mask == "hindsight_corrected" else None
    turn, corrections = (hindsight.turn, hindsight.corrections) if hindsight else (conversation.turns[-1], [])
    return {"prompt": _prompt(anatomy, turn), "completion": _messages(conversation.of_turn(turn), corrections)}


def dpo_record(anatomy: Anatomy) -> Json:
    hindsight = _hindsight(anatomy)
    segments = anatomy.conversation.of_turn(hindsight.turn)
    return {
        "prompt": _prompt(anatomy, hindsight.turn),
        "chosen": _messages(segments, hindsight.corrections),
        "rejected": _messages(segments, []),
        "chosen_was_sampled_from_a_policy": False,
    }


def redacted_line(record: Json) -> str:
    """Lone surrogates go too: data set loaders refuse them."""
    text = json.dumps(record, ensure_ascii=False).encode("utf-8", "replace").decode()
    return json.dumps(json.loads(redact(text)))
