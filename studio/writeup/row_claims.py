"""What one row of the table claims: a call, its result and an observation, each held against the cited place."""

import re
from collections.abc import Iterator

from studio.writeup.claims import (
    INFERENCE_AS_OBSERVED,
    Examiner,
    Objection,
    affirms,
    asserted_quotations,
    doubt,
    is_plain,
    softened,
)
from studio.writeup.counts import number_in
from studio.writeup.deeds import deeds_of, misdescribed, wrong_news, wrong_outcome
from studio.writeup.places import Piece, Place
from studio.writeup.quotations import exit_codes, squash, unquoted
from studio.writeup.rows import Entry, call_kinds, said_in

_SINGLE_NAME = re.compile(r"[\w./-]{1,40}")


class RowClaims:
    def __init__(self, entry: Entry, place: Place, examiner: Examiner) -> None:
        self.entry, self.place, self.examiner, self.cues = entry, place, examiner, examiner.cues
        self.call, self.result, self.observed = (said_in(entry, c, self.cues) for c in ("call", "result", "observed"))
        self.kinds = call_kinds(self.call.lower(), self.cues)
        self.names_tool_result = bool(self.cues["citations.tool_result"].search(entry.low("result", "observed")))

    def objections(self) -> Iterator[Objection | None]:
        place = self.place
        has_call = bool(self.call and (self.kinds or place.calls))
        if self.result and (has_call or (place.of("result") and not place.of("agent"))):
            yield from self._result()
        elif self.result:
            yield from self._message_as_result()
        if has_call:
            yield from self._call()
        elif self.entry.low("next").startswith("stop") and place.calls and not self.result and not place.of("agent"):
            requests = self.examiner.capture.session.requests
            if not (requests and any(requests[-1].span.overlaps(span) for span in place.spans)):
                yield doubt("The row is about the agent's closing message, but the cited place holds none.")
        elif not place.pieces and not self.examiner.capture.raw(place).strip():
            yield doubt("The cited line is empty.")
        yield from self._observed()

    def _result(self) -> Iterator[Objection | None]:
        examiner, low = self.examiner, self.result.lower()
        phrases = examiner.task_phrases(self.result)
        # "PASS, after exit 1 earlier" speaks of two results, and only one is cited.
        own_words = unquoted(low)
        both_outcomes = all(self.cues[f"rows.{word}"].search(own_words) for word in ("passed", "failed"))
        compares = both_outcomes or any(
            self.cues[key].search(own_words) for key in ("citations.earlier", "words.supposed")
        )
        for quotation in dict.fromkeys([*asserted_quotations(self.result, self.cues), *phrases]):
            objection = examiner.result_quotation(quotation, self.place)
            is_gloss = objection and not objection.right and quotation not in phrases and self._is_aside(quotation)
            yield softened(objection) if compares or is_gloss else objection
        if codes := exit_codes(own_words):
            objection = examiner.exit_status(codes, self.place)
            yield objection if is_plain(low, self.cues) and not compares else softened(objection)
        if "run" in self.kinds or not self.kinds:
            news = wrong_news(self.call.lower(), low, self.observed.lower(), self.place, examiner)
            yield softened(news) if compares else news
            if examiner.task.passing_output in phrases:
                outcome = examiner.outcome(True, self.place)
                yield softened(outcome) if compares else outcome
            outcome = self._outcome(own_words)
            yield softened(outcome) if phrases or compares or "`" in low else outcome
        yield wrong_outcome(own_words, self.place, examiner)
        if not self.place.of("result"):
            yield self._no_result()

    def _is_aside(self, quotation: str) -> bool:
        """Quote marks around a small part of the cell may hold the student's own name for the result."""
        stands_for_it = quotation[0] + quotation[-1] in ("<>", "[]", "()")
        return stands_for_it or (f"`{quotation}" not in self.result and 2 * len(quotation) < len(self.result))

    def _no_result(self) -> Objection | None:
        examiner = self.examiner
        capture, calls = examiner.capture, self.place.calls
        # A call that is here, even folded away, has its own result or none: a neighbour's would be a wrong hint.
        has_own = calls or self.place.of("note")
        own = capture.results_of(calls) if has_own else [p for p in capture.results if examiner.is_near(self.place, p)]
        objection = examiner.misplaced_result("the returned result", self.place, own)
        if objection.mistake and self.cues["citations.speech"].search(unquoted(self.result.lower())):
            return softened(objection)
        if objection.status == "unmet" and not objection.mistake:
            return doubt("The row gives a returned result, but the cited place holds no tool result.")
        return objection

    def _outcome(self, own_words: str) -> Objection | None:
        """The check is said to pass or to fail, with nothing quoted."""
        passed, failed = (affirms(f"rows.check_{word}", own_words, self.cues) for word in ("passed", "failed"))
        return self.examiner.outcome(passed, self.place) if passed != failed else None

    def _message_as_result(self) -> Iterator[Objection | None]:
        """With no call in the row, the result column may only be describing the agent's reply."""
        phrases = self.examiner.task_phrases(self.result)
        own_words = unquoted(self.entry.low("call", "result", "observed"))
        attributed = self.cues["citations.speech"].search(own_words)
        carried_over = self.cues["citations.earlier"].search(own_words)
        if phrases and not self.place.of("result") and (self.names_tool_result or not attributed):
            objection = self.examiner.result_quotation(phrases[0], self.place)
            yield softened(objection) if attributed or carried_over else objection
        for quotation in asserted_quotations(self.result, self.cues):
            yield self.examiner.quotation(quotation, self.place, firm=not carried_over)

    def _call(self) -> Iterator[Objection | None]:
        examiner, calls, low = self.examiner, self.place.calls, self.call.lower()
        pieces = [piece for piece in examiner.capture.pieces if any(piece.event is call for call in calls)]
        whole = self.place | Place(pieces, [piece.spans[0] for piece in pieces])
        quoted = asserted_quotations(self.call, self.cues)
        for quotation in quoted:
            if not _is_rewritten_call(quotation, pieces):
                yield examiner.quotation(quotation, whole, "call", "result", firm=False)
        named = any(call.name.lower() in low for call in calls)
        alike = any(self.kinds & deeds_of(call, examiner) for call in calls)
        files = [name for name in (examiner.task.check, *examiner.task.candidates) if name.lower() in low]
        text = "".join(piece.squashed for piece in pieces)
        if not calls:
            yield doubt("The cited place does not hold the call that the row describes.")
        elif files and not examiner.hides(self.place) and not any(squash(name) in text for name in files):
            yield doubt(f"The cited call is not about {files[0]}.")
        elif not (named or alike or quoted or (not self.kinds and (files or self.result))):
            yield doubt("The cited call is not of the kind that the row says.")

    def _observed(self) -> Iterator[Objection | None]:
        examiner, cues, own_words = self.examiner, self.cues, unquoted(self.observed.lower())
        is_speech = cues["citations.speech"].search(own_words) is not None
        for quotation in asserted_quotations(self.observed, cues):
            # A file's name or a single word in backticks is typography, not a quotation of this place.
            is_name = _SINGLE_NAME.fullmatch(quotation) and f"`{quotation}" in self.observed
            if not (is_name and examiner.capture.holding(quotation)):
                yield examiner.quotation(quotation, self.place, firm=is_speech)
        yield from examiner.mind_reading(self.observed, self.place)
        hidden = not examiner.capture.session.system_prompt_visible
        if hidden and cues["visibility.system"].search(own_words) and is_plain(own_words, cues):
            yield doubt("The capture holds no system or developer message.", INFERENCE_AS_OBSERVED)
        if self.names_tool_result or not is_speech:
            outcome = self._outcome(own_words)
            yield outcome if self.names_tool_result and not is_speech else softened(outcome)
        if not is_speech and is_plain(own_words, cues):
            if codes := exit_codes(own_words):
                yield softened(examiner.exit_status(codes, self.place))
            yield self._beyond_the_place(own_words)
        if not is_speech:
            yield from misdescribed(self.observed, self.place, examiner)
        elif (said := self.place.of("agent")) and not self.place.calls:
            yield self._misreported(own_words, " ".join(piece.text for piece in said).lower())

    def _misreported(self, own_words: str, message: str) -> Objection | None:
        """The agent is said to report a failure that its message does not end on."""
        fails = affirms("rows.check_failed", own_words, self.cues) and not self.cues["rows.passed"].search(own_words)
        if fails and self.cues["rows.passed"].search(message):
            return doubt("The cited message speaks of a pass, and the row of a failure.")
        return None

    def _beyond_the_place(self, own_words: str) -> Objection | None:
        examiner = self.examiner
        if self.cues["rows.fixed"].search(own_words) and not any(map(examiner.shows_pass, self.place.of("result"))):
            return doubt("That the repair works is not shown at the cited place.", INFERENCE_AS_OBSERVED)
        if command := self.cues["rows.commands"].search(own_words):
            return examiner.quotation(command.group(), self.place, firm=False)
        numbers = self.cues["rows.how_many"]
        claimed, printed = numbers.search(own_words), numbers.search(examiner.task.passing_output.lower())
        if not claimed or not printed or number_in(claimed.group()) == number_in(printed.group()):
            return None
        about_the_pass = self.cues["rows.check_passed"].search(own_words)
        return doubt(f"“{claimed.group()}” is not what the check prints.") if about_the_pass else None


def _is_rewritten_call(quotation: str, pieces: list[Piece]) -> bool:
    """A call is often written as `name(argument=value)`. Then it is enough that each of its words is there."""
    text = "".join(piece.squashed for piece in pieces if piece.kind == "call")
    return bool(re.match(r"\w+[({ :]", quotation)) and all(w in text for w in re.findall(r"\w+", quotation.lower()))
