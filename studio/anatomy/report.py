"""The analysis as plain data. `--json` prints it, and the terminal view and the page are drawn from it."""

from typing import Any

from studio.anatomy.analysis import Anatomy, Hindsight
from studio.anatomy.rewards import Score
from studio.anatomy.segments import Segment
from studio.base.diffs import unified_diff

Json = dict[str, Any]

FORMAT = 1


def _ids(segments: list[Segment]) -> list[int]:
    return [segment.id for segment in segments]


def _chars(segments: list[Segment]) -> int:
    return sum(segment.chars or 0 for segment in segments)


def _segment(segment: Segment, objections: set[Segment]) -> Json:
    return {
        "id": segment.id,
        "event": segment.event,
        "actor": segment.actor,
        "turn": segment.turn,
        "kind": segment.kind,
        "label": "Human pushback" if segment in objections else segment.label,
        "chars": segment.chars,
        "in_log": segment.span is not None,
        "line": segment.span.line if segment.span else None,
    } | ({"note": segment.note} if segment.note else {})


def _mask(segments: list[Segment], total: int, teaches: str) -> Json:
    share = round(_chars(segments) / total, 3) if total else None
    return {"loss_on": _ids(segments), "supervised_share": share, "teaches": teaches}


def _hindsight_mask(hindsight: Hindsight, total: int) -> Json:
    chief = hindsight.corrections[-1]
    teaches = f"Turn {hindsight.turn.number} as if the agent had written the person's version."
    if hindsight.unseen:
        teaches += " That version uses names found nowhere in the logged context, so it also teaches guessing."
    return _mask(hindsight.turn.authored, total, teaches) | {
        "replaced_segment": chief.segment.id,
        "original_new_string": chief.original,
        "hindsight_new_string": chief.corrected,
        "unseen_identifiers": hindsight.unseen,
        "unseen_identifiers_live_in": hindsight.defined_in,
        "corrections": [
            {"segment": each.segment.id, "file": each.name, "original": each.original, "corrected": each.corrected}
            for each in hindsight.corrections
        ],
    }


def _sft(anatomy: Anatomy) -> Json:
    turns = anatomy.conversation.turns
    total = _chars(anatomy.conversation.segments)
    authored = [segment for turn in turns for segment in turn.authored]
    last = "The last turn alone." + " Earlier turns are read as context and carry no loss." * (len(turns) > 1)
    every = "All that the agent wrote, mistakes included."
    if objected := [str(score.turn.number) for score in anatomy.scores if score.pushback.found]:
        every += f" The person objected to turn{'s' * (len(objected) > 1)} {', '.join(objected)}."
    return {
        "unit": "Sizes are counted in characters. A tokenizer would give other shares.",
        "total_chars_in_log": total,
        "agent_authored_chars": _chars(authored),
        "policies": {
            "final_turn_only": _mask(turns[-1].authored if turns else [], total, last),
            "all_agent_turns": _mask(authored, total, every),
            "hindsight_corrected": anatomy.hindsight and _hindsight_mask(anatomy.hindsight, total),
        },
    }


def _turn(score: Score) -> Json:
    return {
        "turn": score.turn.number,
        "lines_written": score.written,
        "lines_surviving_at_commit": score.surviving,
        "persistence": score.persistence,
        "pushback": score.pushback.found,
        "pushback_source": score.pushback.source,
        "pushback_words": list(score.pushback.words),
        "pushback_reason": score.pushback.why,
        "reward": score.reward,
        "gradient_touches": _ids(score.turn.authored),
        "advantage": score.advantage,
        "files": [
            {"file": name, "lines_written": lines.written, "lines_surviving_at_commit": lines.surviving}
            for name, lines in score.files.items()
        ],
        "notes": score.notes,
    }


def _rl(anatomy: Anatomy) -> Json:
    weights = anatomy.settings.weights
    return {
        "reward_rule": f"reward = {weights.persistence:g} × persistence − {weights.pushback:g} × pushback. "
        "The weights are chosen, not measured.",
        "weights": {"persistence": weights.persistence, "pushback": weights.pushback},
        "baseline": anatomy.baseline,
        "turns": [_turn(score) for score in anatomy.scores],
        "on_policy_note": "These advantages hold only on-policy: for updating the very model that wrote the turns.",
    }


def _dpo(anatomy: Anatomy, hindsight: Hindsight) -> Json:
    chief = hindsight.corrections[-1]
    return {
        "turn": hindsight.turn.number,
        "context_ids": _ids(anatomy.conversation.before(hindsight.turn.authored[0])),
        "rejected_ids": _ids(hindsight.turn.authored),
        "rejected_edit": chief.original,
        "chosen_edit": chief.corrected,
        "chosen_was_sampled_from_a_policy": False,
        "note": "No model ever produced the chosen turn: it is the rejected one with the person's edit spliced in.",
    }


def _unrecorded(anatomy: Anatomy) -> Json:
    compared = [fate for fate in anatomy.fates if fate.status != "unknown"]
    return {
        "events": None,
        "diff": "".join(fate.diff for fate in compared) if compared else None,
        "files": [
            {"file": fate.name, "status": fate.status, "reason": fate.reason, "presumed": fate.presumed}
            for fate in anatomy.fates
        ],
    }


def _interim(anatomy: Anatomy) -> list[Json]:
    return [
        {
            "file": name,
            "seen_at_line": change.call.span.line,
            "diff": unified_diff(name, change.before.text or "", change.after.text or ""),
        }
        for name, change in anatomy.interim
        if not change.before.assumed
    ]


def _reasons(anatomy: Anatomy) -> dict[str, str]:
    """For each part that is `null`, by its place in the report."""
    reasons = {}
    if anatomy.hindsight is None:
        reasons["sft.policies.hindsight_corrected"] = reasons["dpo"] = anatomy.no_hindsight
    if anatomy.baseline is None:
        reasons["rl.baseline"] = f"No turn has a reward. {anatomy.not_compared or ''}".strip()
    if anatomy.not_compared:
        reasons["unrecorded"] = anatomy.not_compared
    else:
        reasons["unrecorded.events"] = "What happened outside the log has no event numbers."
        if all(fate.status == "unknown" for fate in anatomy.fates):
            reasons["unrecorded.diff"] = "No file could be compared."
    return reasons


def report(anatomy: Anatomy) -> Json:
    objections = {reply for score in anatomy.scores if score.pushback.found for reply in score.turn.replies}
    return {
        "format": FORMAT,
        "source": anatomy.session.file,
        "segments": [_segment(segment, objections) for segment in anatomy.conversation.segments],
        "sft": _sft(anatomy),
        "rl": _rl(anatomy),
        "dpo": anatomy.hindsight and _dpo(anatomy, anatomy.hindsight),
        "unrecorded": None if anatomy.not_compared else _unrecorded(anatomy),
        "changed_during_session": _interim(anatomy),
        "reasons": _reasons(anatomy),
        "notes": anatomy.notes,
    }
