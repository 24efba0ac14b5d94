"""What an observation says was done (the kind of call, its file, how it went), against the cited calls."""

import re
from collections.abc import Iterator
from itertools import takewhile

from studio.model.session import Call, FileEdit
from studio.writeup.claims import (
    INFERENCE_AS_OBSERVED,
    Examiner,
    Objection,
    affirms,
    commands_of,
    doubt,
    is_plain,
    kinds_of,
)
from studio.writeup.places import Place
from studio.writeup.quotations import squash, unquoted

_CLAUSE_BREAK = re.compile(r"[,;:]| \(|\. | (?:and|but|then|so|which|that) ")
_FILE = re.compile(r"[\w-]{1,60}\.(?:py|md|txt|json|toml|ya?ml|cfg|ini|sh)\b")
_NAMED_TOOL = re.compile(
    r"\b(?:us(?:ed|es|ing)|call(?:ed|s)|via|with|through) (?:the |an? |its )?`?(\w{2,30})`?( tool)?"
)
_ONLY_LOOKS = re.compile(r"(?:cat|ls|head|tail|nl|grep|rg|type|sed -n) [^;&|>]{0,200}")
_KINDS_OF_TOOL = {"shell": "run", "terminal": "run", "bash": "run", "patch": "edit", "editing": "edit", "file": "read"}
_CODE = re.compile(r"\b\w{3,40}\(|\b\w{1,40}error\b")
_MODELS_VERB = re.compile(
    r"(?:the )?(?:it|model|agent) "
    r"(?:(?:is|was|has|had|then|now|still|also|first|just|only|again|\w{2,12}ly) ){0,3}([\w'-]{1,30})"
)
_NEWS = ("deeds.good_news", "deeds.bad_news")
_DONE = {"run": "run anything", "read": "read a file", "edit": "change a file"}


def deeds_of(call: Call, examiner: Examiner) -> set[str]:
    """What it may have done. A shell command may read or change a file, unless it plainly only runs the check."""
    kinds = kinds_of(call)
    for command in commands_of(call):
        if _ONLY_LOOKS.fullmatch(command.text):
            kinds.add("read")
        elif command.text.count(" ") > 1 or not command.text.endswith(examiner.task.check):
            kinds |= {"read", "edit"}
    return kinds or set(_DONE)


def _wrong_edit_outcome(own_words: str, place: Place, examiner: Examiner) -> Objection | None:
    actions = [action for call in place.calls for action in call.actions]
    outcomes = {action.applied if isinstance(action, FileEdit) else None for action in actions}
    if outcomes not in ({True}, {False}):
        return None
    applied, refused = (affirms(f"deeds.{cue}", own_words, examiner.cues) for cue in ("applied", "not_applied"))
    if (refused and not applied) if outcomes == {True} else (applied and not refused):
        return doubt(
            f"The cited edit was {'applied' if outcomes == {True} else 'not applied'}; the row seems to differ."
        )
    return None


def wrong_outcome(own_words: str, place: Place, examiner: Examiner) -> Objection | None:
    """A read or a run is said to have gone wrong and did not, or an edit is said to have gone the other way."""
    results, cues = place.of("result"), examiner.cues
    if results and affirms("deeds.went_wrong", own_words, cues) and not any(map(examiner.shows_failure, results)):
        is_clean = all(
            examiner.shows_pass(r) or (isinstance(r.event, Call) and kinds_of(r.event) == {"read"}) for r in results
        )
        if is_clean and not cues["citations.earlier"].search(own_words):
            return doubt("The cited result shows no failure.")
    return _wrong_edit_outcome(own_words, place, examiner)


def wrong_news(call: str, result: str, observed: str, place: Place, examiner: Examiner) -> Objection | None:
    """What a row tells of a run of the check must agree with it in so many words, or it may be saying the opposite."""
    cues, told = examiner.cues, f"{call} | {result} | {observed}"
    runs = [r for r in place.of("result") if examiner.runs_the_check(r) and any(map(r.spans[0].overlaps, place.spans))]
    passes = {examiner.shows_pass(run) for run in runs if examiner.shows_pass(run) or examiner.shows_failure(run)}
    if len(passes) != 1:
        return None
    commands = " ".join(command.text for each in place.calls for command in commands_of(each))
    if cues["verification.other_copy"].search(commands.lower()) and not cues["deeds.other_copy"].search(told):
        return doubt("The cited run is of another copy of the check, and the row does not say so.")
    agreeing, opposite = _NEWS if passes == {True} else _NEWS[::-1]
    differs, alone = cues[opposite].search(told), len(runs) == len(place.calls)
    if affirms(agreeing, told, cues) or (not affirms(opposite, told, cues) if differs else not alone):
        return None
    shown = f"The cited result shows the check {'passing' if passes == {True} else 'failing'}"
    if alone and is_plain(told, cues) and all(cues[opposite].search(cell) for cell in (result, observed)):
        return Objection("unmet", f"{shown}, and the row says the opposite.")
    return doubt(f"{shown}, which the row does not clearly say.")


def _unobservable(clause: str, _: Place, examiner: Examiner) -> Objection | None:
    found = _MODELS_VERB.match(unquoted(clause).strip())
    if found and not examiner.cues["deeds.observable"].fullmatch(found[1]):
        return doubt(f"“{found.group()}” may be more than the cited place shows.", INFERENCE_AS_OBSERVED)
    return None


def _wrong_order(own_words: str, place: Place, examiner: Examiner) -> Objection | None:
    """A run is said to come before any edit, or after one."""
    before, after = (examiner.cues[f"deeds.{when}_edit"].search(own_words) for when in ("before", "after"))
    if bool(before) == bool(after) or len(place.calls) != 1:
        return None
    earlier = list(takewhile(lambda call: call is not place.calls[0], examiner.capture.session.calls()))
    if before and any(isinstance(action, FileEdit) and action.applied for call in earlier for action in call.actions):
        return doubt("An edit comes before the cited call.")
    if after and not any("edit" in deeds_of(call, examiner) for call in (*earlier, *place.calls)):
        return doubt("No edit comes before the cited call.")
    return None


def _absent_code(clause: str, place: Place, examiner: Examiner) -> Objection | None:
    """A function or an error is named, without quote marks, that is neither in the call nor in its result."""
    names = _CODE.findall(unquoted(clause))
    if not names or examiner.cues["deeds.lacking"].search(clause):
        return None
    cited = {id(piece.event) for piece in place.pieces}
    text = "".join(piece.squashed for piece in examiner.capture.pieces if id(piece.event) in cited)
    absent = next((name for name in names if name.rstrip("(") not in text), None)
    return doubt(f"“{absent.rstrip('(')}” is not at the cited place.") if absent else None


def _wrong_tool(clause: str, place: Place, examiner: Examiner) -> Objection | None:
    named = _NAMED_TOOL.search(clause)
    if not named or not place.calls:
        return None
    is_a_tool = named[2] or any(call.name.lower() == named[1] for call in examiner.capture.session.calls())
    kind = _KINDS_OF_TOOL.get(named[1], named[1])
    fits = any(named[1] in call.name.lower() or kind in kinds_of(call) for call in place.calls)
    return doubt(f"The cited call is not to “{named[1]}”.") if is_a_tool and not fits else None


def _wrong_deed(clause: str, place: Place, examiner: Examiner) -> Objection | None:
    said = {kind for kind in _DONE if examiner.cues[f"deeds.{kind}"].search(unquoted(clause))}
    if not said:
        return None
    if said.isdisjoint(kind for call in place.calls for kind in deeds_of(call, examiner)):
        return doubt(f"No cited call is seen to {_DONE[min(said)]}.")
    cited = set(map(id, place.calls))
    calls = "".join(p.squashed for p in examiner.capture.pieces if p.kind == "call" and id(p.event) in cited)
    files = _FILE.findall(
        examiner.cues["deeds.the_check"].sub(examiner.task.check, clause) if "run" not in said else clause
    )
    if other := next((name for name in files if squash(name) not in calls), None):
        return doubt(f"The cited call is not about {other}.") if said != {"run"} or other.endswith(".py") else None
    if "edit" in said and len(place.calls) == 1 and examiner.cues["deeds.several_changes"].search(clause):
        return doubt("The size of the change could not be confirmed.")
    return None


def misdescribed(observed: str, place: Place, examiner: Examiner) -> Iterator[Objection | None]:
    """Never more than a doubt: these are the student's own words, which we may have misread."""
    cues, low = examiner.cues, observed.lower()
    if examiner.hides(place):
        return
    for whole in _CLAUSE_BREAK.split(low):
        clause = cues["deeds.other_time"].split(whole)[0]
        if " " in clause.strip() and is_plain(clause, cues):
            yield from (
                test(clause, place, examiner) for test in (_wrong_deed, _wrong_tool, _absent_code, _unobservable)
            )
    own_words = unquoted(low)
    yield wrong_outcome(own_words, place, examiner)
    if is_plain(own_words, cues):
        yield _wrong_order(own_words, place, examiner)
