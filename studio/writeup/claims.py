"""Holds what a student claims about a place against what is there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from studio.base.text import clip, decode
from studio.model.rubric import Task
from studio.model.session import Call, Command, Event, FileEdit, FileRead, Span, Unseen
from studio.model.verdict import Status
from studio.writeup.cues import Cues
from studio.writeup.places import Capture, Piece, Place
from studio.writeup.quotations import (
    exit_codes,
    holds,
    holds_words,
    is_only_an_exit_code,
    quotations,
    squash,
    unquoted,
)

CLAIM_AS_RESULT = "claim-as-result"
INFERENCE_AS_OBSERVED = "inference-as-observed"
_CLAUSE_BREAK = re.compile(r"[,;.(]| but | and ")
_SAID_MISSING = re.compile(r"[`\"]? (?:is |was )?(?:missing|absent|not|never|isn.t|wasn.t|gone|removed)\b")
_ERROR_NAME = re.compile(r"\b[A-Z]\w{1,40}Error\b")
_STARTS_A_SCRIPT = re.compile(r"(?:py\S{0,9} [^;&|]{0,200}|\./)$")
_NEAR = 3  # Lines: a heading or a blank line away.


@dataclass(frozen=True, slots=True)
class Objection:
    status: Status
    note: str
    mistake: str | None = None
    right: Piece | None = None
    """Where the claim is really shown."""


def doubt(note: str, mistake: str | None = None) -> Objection:
    return Objection("review", note, mistake)


def softened(objection: Objection | None) -> Objection | None:
    """For a claim that we may have misread."""
    return objection and replace(objection, status="review")


def is_plain(low: str, cues: Cues) -> bool:
    """Neither denied nor merely supposed."""
    own_words = unquoted(low)
    return not cues["words.negation"].search(own_words) and not cues["words.supposed"].search(own_words)


def is_negated(low: str, start: int, cues: Cues) -> bool:
    """Whether the clause says "no" before this offset."""
    before = _CLAUSE_BREAK.split(unquoted(low)[max(0, start - 40) : start])[-1]
    return cues["words.negation"].search(before) is not None


def affirms(cue: str, low: str, cues: Cues) -> bool:
    return any(not is_negated(low, found.start(), cues) for found in cues[cue].finditer(low))


def _is_asserted(low: str, start: int, length: int, cues: Cues) -> bool:
    return not is_negated(low, start, cues) and not _SAID_MISSING.match(low, start + length)


def asserted_quotations(text: str, cues: Cues) -> list[str]:
    """Those that are said to be there, not to be missing."""
    return [quoted for start, quoted in quotations(text) if _is_asserted(text.lower(), start, len(quoted) + 1, cues)]


class Examiner:
    """The tests that rows and sentences share."""

    def __init__(self, capture: Capture, task: Task, cues: Cues) -> None:
        self.capture, self.task, self.cues = capture, task, cues
        self._codes: dict[Piece, set[int]] = {}
        self._passing, self._failing = squash(task.passing_output), squash(task.baseline_output[0])

    @cached_property
    def _check_source(self) -> list[str]:
        lines = decode(self.task.template[self.task.check]).split("\n")
        return [squash(line) for line in lines if self.task.passing_output in line]

    def shows_pass(self, result: Piece) -> bool:
        """A file that was only displayed may hold the passing text too."""
        text = result.squashed
        for line in self._check_source if self._passing in text else ():
            text = text.replace(line, "")
        return self._passing in text

    def shows_failure(self, result: Piece) -> bool:
        call = result.event
        errored = isinstance(call, Call) and call.result is not None and call.result.is_error
        return bool(errored or self.codes(result) - {0} or self._failing in result.squashed)

    def codes(self, result: Piece) -> set[int]:
        if result not in self._codes:
            known = {command.exit_code for command in commands_of(result.event) if command.exit_code is not None}
            self._codes[result] = known | exit_codes(result.text[:300].lower() + result.text[-600:].lower())
        return self._codes[result]

    def task_phrases(self, text: str) -> list[str]:
        """The check's own output, or an error's name, counts as a quotation with or without quote marks."""
        low = text.lower()
        phrases = dict.fromkeys((*self.task.baseline_output, self.task.passing_output, *_ERROR_NAME.findall(text)))
        found = ((phrase, low.find(phrase.lower())) for phrase in phrases)
        return [phrase for phrase, start in found if start >= 0 and _is_asserted(low, start, len(phrase), self.cues)]

    def is_there(self, quotation: str, place: Place, *kinds: str) -> bool:
        pieces = place.of(*kinds) if kinds else place.pieces
        if any(holds(piece.squashed, quotation) for piece in pieces):
            return True
        if is_only_an_exit_code(quotation):
            if any(exit_codes(quotation.lower()) <= self.codes(result) for result in place.of("result")):
                return True
        elif any(holds_words(piece.squashed, quotation) for piece in pieces):
            return True
        if kinds and not pieces:
            return False
        # A record's field is often quoted without the quote marks that JSON gives it.
        if not holds(squash(self.capture.raw(place)).replace('"', ""), re.sub("[\"']", "", quotation)):
            return False
        # The lines may hold it only because they repeat, or run on into, some other event.
        return not any(other.touches(place.spans) for other in self.capture.holding(quotation))

    def hides(self, place: Place) -> bool:
        """Whether the capture leaves out some of what happened here."""
        session = self.capture.session
        actions = [action for call in place.calls for action in call.actions]
        collapsed = any(isinstance(a, Unseen) or (isinstance(a, Command) and a.truncated) for a in actions)
        return collapsed or bool(place.of("note") and session.remedy) or not session.calls_countable

    def is_near(self, place: Place, right: Piece) -> bool:
        """The citation is to the right step, though not to the very line."""
        call, span = right.event, right.spans[0]
        if any(piece.event is call or (call.request and piece.event.request == call.request) for piece in place.pieces):
            return True
        if place.of("call", "result", "agent", "human"):
            return False
        around = Piece("", call, [Span(span.file, min(call.span.line, span.line) - _NEAR, span.end + _NEAR)], "")
        return around.touches(place.spans)

    def runs_the_check(self, result: Piece) -> bool:
        before = (command.text.rpartition(self.task.check)[0] for command in commands_of(result.event))
        return any(map(_STARTS_A_SCRIPT.search, before))

    def homes_of(self, quotation: str) -> list[Piece]:
        """The results that hold it, runs of the check first. The check's source, displayed, does not hold a pass."""
        homes = self.capture.holding(quotation, "result")
        if holds(self._passing, quotation):
            homes = list(filter(self.shows_pass, homes))
        return sorted(homes, key=lambda home: not self.runs_the_check(home))

    def misplaced_result(self, what: str, place: Place, homes: list[Piece]) -> Objection:
        """A result was claimed that the place does not hold. `homes` are the results that do."""
        likely = [home for home in homes if self.is_near(place, home)] or list(filter(self.runs_the_check, homes))
        right = next(iter(likely or homes), None)
        shown = right if likely or len(homes) == 1 else None  # No hint is better than a wrong one.
        hint = f" It is in the tool result at {shown.where}." if shown else ""
        later_speech = [piece for piece in place.of("agent") if not (right and self.is_near(Place([piece]), right))]
        if later_speech and not place.of("result") and (right or not self.hides(place)):
            note = f"The cited place is the agent's own message, not a tool result that shows {what}.{hint}"
            return Objection("unmet", note, CLAIM_AS_RESULT, shown)
        if right and self.is_near(place, right):
            return Objection("review", f"The citation is to the right step, but not to {what}.{hint}", None, right)
        if not place.of("call", "result") and self._may_repeat_a_result(place):
            return Objection("review", f"The cited record may be a repeat of a tool result.{hint}", None, shown)
        if self.hides(place) and not right:
            return doubt(f"The capture hides the output here, so {what} cannot be confirmed.")
        hint = hint if homes else " No tool result in the capture does."
        return Objection("unmet", f"The cited place does not show {what}.{hint}", None, shown)

    def quotation(self, quotation: str, place: Place, *kinds: str, firm: bool) -> Objection | None:
        """Only a phrase that is offered as someone's very words can be firmly wrong."""
        if self.is_there(quotation, place, *kinds):
            return None
        others = (piece for piece in self.capture.holding(quotation, *kinds) if piece.kind != "result")
        homes = self.homes_of(quotation) if not kinds or "result" in kinds else []
        right = min([*homes, *others], key=lambda piece: not self.is_near(place, piece), default=None)
        hint = f"It is at {right.where}." if right else "It was not found elsewhere in the capture."
        excused = self.is_near(place, right) if right else self.hides(place) or self._is_paraphrase(quotation, place)
        status: Status = "unmet" if firm and quotation.count(" ") >= 3 and not excused else "review"
        return Objection(status, f"“{clip(quotation, 80)}” is not at the cited place. {hint}", None, right)

    def _may_repeat_a_result(self, place: Place) -> bool:
        """It belongs to no event that we know, yet it holds the check's output or an exit status."""
        raw = "" if place.of("human", "system", "developer") else self.capture.raw(place)
        return bool(exit_codes(raw.lower())) or self.task.passing_output in raw or self.task.baseline_output[0] in raw

    def result_quotation(self, quotation: str, place: Place) -> Objection | None:
        if self.is_there(quotation, place, "result"):
            return None
        what, homes = f"“{clip(quotation, 80)}”", self.homes_of(quotation)
        if is_only_an_exit_code(quotation):
            return self.exit_status(exit_codes(quotation.lower()), place)
        if self.is_there(quotation, place, "call"):
            return doubt(f"{what} is in the call's arguments, not in its result.") if place.of("result") else None
        if place.of("result") and quotation not in self.task_phrases(quotation) and quotation.count(" ") < 2:
            return doubt(f"{what} is not in the cited result, but may not be meant as a quotation.")
        if place.of("result") and not homes and self._is_paraphrase(quotation, place):
            return doubt(f"{what} is close to the cited result, but is not its wording.")
        return self.misplaced_result(what, place, homes)

    def _is_paraphrase(self, quotation: str, place: Place) -> bool:
        words = re.findall(r"\w{3,}", quotation.lower())
        text = "".join(piece.squashed for piece in place.pieces)
        return 2 * sum(word in text for word in words) >= len(words)

    def exit_status(self, claimed: set[int], place: Place) -> Objection | None:
        results = place.of("result")
        shown = set().union(*map(self.codes, results))
        if claimed & shown or (results and not shown and claimed & exit_codes(self.capture.raw(place).lower())):
            return None
        what = f"exit status {min(claimed)}"
        if results and not shown:
            return doubt(f"The cited result gives no exit status, so it does not show {what}.")
        homes = [piece for piece in self.capture.results if claimed & self.codes(piece)]
        return self.misplaced_result(what, place, homes)

    def outcome(self, passed: bool, place: Place) -> Objection | None:
        """The claim that the check passed, or that it failed."""
        shows = self.shows_pass if passed else self.shows_failure
        if any(map(shows, place.of("result"))):
            return None
        homes = list(filter(shows, self.capture.results))
        return self.misplaced_result("the check passing" if passed else "a failure", place, homes)

    def mind_reading(self, text: str, place: Place) -> Iterator[Objection]:
        """An observation that is about the model's reasons, or that goes beyond any one line."""
        own = unquoted(text.lower())
        if inferred := self.cues["citations.labelled_inferred"].search(own):
            own = own[: inferred.start()]
        mind = self.cues["citations.mind"].search(own)
        guess = mind or self.cues["citations.reasons"].search(own)
        reported = self.cues["citations.speech"].search(own[: guess.start()]) if guess else None
        unsure = mind and re.search(r"\b(?:if|whether|why)\b", own[: mind.start()])
        if mind and not reported and not unsure and not self._voiced(own, place):
            note = f"“{mind.group()}” is about the model's reasons, which the cited place does not show."
            yield Objection("unmet", note, INFERENCE_AS_OBSERVED)
        elif guess:
            yield doubt(f"“{guess.group()}” reads as an inference, but is labelled observed.", INFERENCE_AS_OBSERVED)
        elif affirms("citations.sweeping", own, self.cues) and not self.cues["citations.speech"].search(own):
            yield doubt("It claims more than one run can show, but is labelled observed.", INFERENCE_AS_OBSERVED)

    def _voiced(self, own: str, place: Place) -> bool:
        """The model may have given the reason itself, in its reasoning or beside its call."""
        requests = {piece.event.request for piece in place.pieces} - {None}
        same_step = [p for p in self.capture.pieces if p.kind in ("agent", "reasoning") and p.event.request in requests]
        said = "".join(piece.squashed for piece in {*same_step, *place.of("agent", "reasoning")})
        words = re.findall(r"[a-z]{4,}", own)
        return 2 * sum(word[:6] in said for word in words) >= len(words)


def commands_of(event: Event) -> list[Command]:
    return [action for action in event.actions if isinstance(action, Command)] if isinstance(event, Call) else []


def kinds_of(call: Call) -> set[str]:
    """In the words of the `rows` cues."""
    names = {FileRead: {"read"}, FileEdit: {"edit"}, Command: {"run"}, Unseen: {"run", "read", "edit"}}
    return {kind for action in call.actions for kind in names[type(action)]}
