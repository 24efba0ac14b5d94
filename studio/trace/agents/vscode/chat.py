"""A Copilot chat as VS Code stores or exports it.

A turn holds its work twice: as the items that the panel showed, and, once it has ended, as the rounds that the model
was sent. The rounds have every call with its arguments. The items add exit codes, refusals and subagents.
"""

from collections import defaultdict, deque
from functools import cached_property
from itertools import chain

from studio.model.session import Call, FileEdit, Message, Session
from studio.trace.agents.vscode import stored
from studio.trace.agents.vscode.tool_items import ToolCalls, is_of_subagent, path_of, shown_as, was_sent_as
from studio.trace.readers import tools
from studio.trace.readers.builder import PICTURE, Builder
from studio.trace.readers.calls import edits, notice_powershell, reveal_subagent
from studio.trace.readers.source import Source
from studio.trace.readers.values import Json, integer, mapping, mappings, optional, parsed, seconds, string

NAME = "VS Code's Copilot Chat, as JSON or JSON Lines"

_CALL = "toolInvocationSerialized"
_PROSE = (None, "markdownContent", "markdownVuln")
_EDITS = ("textEditGroup", "notebookEditGroup")
_DECORATION = (
    *("prepareToolInvocation", "undoStop", "codeblockUri", "inlineReference", "mcpServersStarting", "confirmation"),
    *("progressMessage", "progressTask", "progressTaskSerialized", "warning", "command", "treeData", "extensions"),
    *("elicitation", "elicitationSerialized", "autoModeResolution", "questionCarousel", "thinking"),
)
_CANCELLED = 2
_NOT_PUT_TOGETHER = "a part of the chat that could not be put together"


def recognises(source: Source) -> bool:
    first = source.opening[0] if source.opening else {}
    state = mapping(first, "v") if stored.is_operation(first) else first
    named = "responderUsername" in state or state.keys() >= {"requests", "sessionId"}
    return named or any(
        stored.is_operation(row) and str(row.get("k")).startswith("['requests'") for row in source.opening
    )


def read(source: Source) -> Session:
    chat = stored.load(source)
    out = Builder(source, "vscode", "Copilot Chat")
    session = out.session
    session.id, session.started = optional(chat.state.get("sessionId")), seconds(chat.state.get("creationDate"))
    lost = [span for span, row in chat.not_applied if "k" in row or "v" in row]
    if lost or not isinstance(chat.state.get("requests"), list):
        out.gap(_NOT_PUT_TOGETHER, (lost or [source.span(1)])[0])
    kept = set(map(id, mappings(chat.state.get("requests"))))
    for turn in chat.turns:
        _Turn(out, chat, turn).read()
        if id(turn) not in kept:
            out.note("rewind", "The person took this turn back. What ran in it still ran.", chat.span_of(turn))
            out.files_put_back("a turn that was taken back, which may have put files back", chat.span_of(turn))
    for call_id, span in chat.earlier:
        out.echo("call", call_id, span)
        out.echo("result", call_id, span)
    for span, row in chat.not_applied:
        out.unknown(str(row.get("kind", "")), row, span)
    if lost:
        out.gap(_NOT_PUT_TOGETHER, lost[-1])
    notice_powershell(out.finish())
    return session


def _prose(item: Json) -> str:
    return string(item.get("value") or mapping(item, "content").get("value") or item.get("content"))


def _kind(name: object) -> str | None:
    return tools.kind_of(string(name))


def _spelled(edit: FileEdit) -> str:
    """As the panel spells its path."""
    return edit.path.replace("\\", "/").lower()


class _Turn:
    def __init__(self, out: Builder, chat: stored.StoredChat, turn: Json) -> None:
        self.out, self.chat, self.turn = out, chat, turn
        self.about = mapping(turn, "result", "metadata")
        self.rounds = mappings(self.about.get("toolCallRounds"))
        self.items = mappings(turn.get("response"))
        self.calls = ToolCalls(out, chat, mapping(self.about, "toolCallResults"))
        self.made: list[Call] = []
        self.starter: Call | None = None
        """The latest call that started a subagent."""
        self.all_paired = True
        self.said: list[Message] = []

    def read(self) -> None:
        out, turn, session = self.out, self.turn, self.out.session
        out.time = seconds(turn.get("timestamp")) or out.time
        session.model = session.model or optional(turn.get("modelId"))
        session.agent_version = session.agent_version or optional(mapping(turn, "agent").get("extensionVersion"))
        self.prompt()
        if self.items and not self.rounds:
            session.requests = None
        self.work()
        took = integer(mapping(turn, "result", "timings").get("totalElapsed")) or 0
        if ended := seconds(
            mapping(turn, "modelState").get("completedAt") or (integer(turn.get("timestamp")) or 0) + took
        ):
            session.events[-1].time = max(ended, session.events[-1].time or 0)
        stopped = integer(mapping(turn, "modelState").get("value")) == _CANCELLED or turn.get("isCanceled") is True
        if stopped or mapping(turn, "result", "errorDetails").get("code") == "canceled":
            out.interruption(self.chat.span_of(turn, "result"))

    def prompt(self) -> None:
        asked = mapping(self.turn, "message")
        text = optional(asked.get("text") if asked else self.turn.get("message"))
        span = self.chat.span_of(asked or self.turn)
        if text is None:
            self.out.gap("a prompt that studio does not understand", span)
        else:
            by_button = self.turn.get("confirmation") or self.turn.get("isSystemInitiated")
            self.out.message("injected" if by_button else "human", text or PICTURE, span)

    def work(self) -> None:
        partners, following = self.paired()
        later = [item for item in following.pop(0, []) if not self.show(item)]
        for round_ in self.rounds:
            self.out.time = seconds(round_.get("timestamp")) or self.out.time
            self.out.request(self.chat.span_of(round_))
            span = self.chat.span_of(round_, "response")
            if round_.keys().isdisjoint(("response", "toolCalls")):
                self.out.unknown("", round_, span)
            self.said += filter(None, [self.out.message("agent", string(round_.get("response")), span)])
            for asked in mappings(round_.get("toolCalls")):
                self.add(asked, partners.get(id(asked), {}))
                later += [item for item in following.pop(id(asked), []) if not self.show(item)]
        for item in later:
            self.repeat(item)

    def add(self, asked: Json, item: Json) -> Call:
        self.made.append(call := self.calls.add(asked, item))
        self.starter = call if _kind(call.name) == "subagent" else self.starter
        return call

    def paired(self) -> tuple[dict[int, Json], dict[int, list[Json]]]:
        """The item of each call in the rounds, and the other items that follow it. Ids often differ between the two."""
        by_id: dict[str, Json] = {}
        alike: dict[object, deque[Json]] = defaultdict(deque)
        for asked in (asked for round_ in self.rounds for asked in mappings(round_.get("toolCalls"))):
            by_id[string(asked.get("id")).partition("__vscode")[0]] = asked
            alike[was_sent_as(asked)].append(asked)
        calls = [item for item in self.items if item.get("kind") == _CALL and not is_of_subagent(item)]
        partners = {id(by_id[key]): item for item in calls if (key := string(item.get("toolCallId"))) and key in by_id}
        positions = {id(item): asked for asked, item in partners.items()}
        for item in calls:
            waiting = alike[shown_as(item)]
            while id(item) not in positions and waiting:
                if id(asked := waiting.popleft()) not in partners:
                    partners[id(asked)], positions[id(item)] = item, id(asked)
        # Tools that only look have one name in the panel and another in the rounds.
        others = (asked for asked in by_id.values() if id(asked) not in partners and not _kind(asked.get("name")))
        for item in (each for each in calls if id(each) not in positions and not _kind(each.get("toolId"))):
            if other := next(others, None):
                partners[id(other)], positions[id(item)] = item, id(other)
        self.all_paired = len(partners) == len(by_id)
        following: dict[int, list[Json]] = defaultdict(list)
        after = 0
        for item in self.items:
            if id(item) in positions:
                after = positions[id(item)]
            else:
                following[after].append(item)
        return partners, following

    def show(self, item: Json) -> bool:
        """Reads an item that is no call of the rounds. False if it may repeat something else in them."""
        kind, span = item.get("kind"), self.chat.span_of(item)
        if kind == _CALL:
            self.tool_item(item)
        elif kind in _EDITS:
            self.edit_item(item)
        elif kind in _PROSE and _prose(item):
            if self.rounds:
                return False
            self.out.message("agent", _prose(item), span)
        elif kind == "thinking":
            self.out.message("reasoning", string(item.get("value")), span)
        elif kind == "workspaceEdit":
            self.out.files_put_back("files that the agent moved or deleted", span)
        elif kind not in _DECORATION and (kind is not None or item.keys().isdisjoint(("value", "inlineReference"))):
            self.out.unknown(string(kind), item, span)
        return True

    def repeat(self, item: Json) -> None:
        text, span = _prose(item).strip(), self.chat.span_of(item)
        if original := next((message for message in self.said[:200] if text in message.text), None):
            original.echoes.append(span)
        elif text.strip("`\n"):  # an edit is shown between two empty fences
            self.out.message("agent", text, span)

    def tool_item(self, item: Json) -> None:
        if is_of_subagent(item):
            self.out.subagent = optional(item.get("subAgentInvocationId")) or "subagent"
            if self.starter:
                reveal_subagent(self.starter)
        elif string(item.get("toolId")).endswith("_internal"):  # a step inside another call
            return
        call = self.add({}, item)
        call.may_repeat = not self.all_paired and not call.subagent
        self.out.subagent = None

    def edit_item(self, item: Json) -> None:
        """Its pieces are placed by line and column in a text that is not given, so only the file is taken from it."""
        path, span = path_of(mapping(item, "uri")), self.chat.span_of(item)
        for call in self.made[:-50:-1]:
            same = [edit for edit in edits(call) if _spelled(edit) == path.lower()]
            if same:
                call.echoes.append(span)
                for edit in same:
                    edit.applied = edit.applied is not False or None
                return
            if _kind(call.name) in ("edit", "patch") and not call.arguments and not call.denied:
                call.actions = [*edits(call), FileEdit(path, applied=True)]
                call.echoes.append(span)
                return
            if not edits(call) and not self.rounds:
                break
        if path.lower() not in self.edited_in_rounds:
            call = self.out.call("edit", {"path": path}, span)
            call.actions, call.may_repeat = [FileEdit(path, applied=True)], bool(self.made)

    @cached_property
    def edited_in_rounds(self) -> set[str]:
        asked = (each for round_ in self.rounds for each in mappings(round_.get("toolCalls")))
        actions = (tools.actions_for(string(each.get("name")), parsed(each.get("arguments"))) for each in asked)
        return {_spelled(action) for action in chain(*actions) if isinstance(action, FileEdit)}
