"""The report as one self-contained page."""

import json

from studio.anatomy import wording
from studio.anatomy.analysis import Anatomy
from studio.anatomy.report import Json
from studio.anatomy.segments import Segment
from studio.base.html import page_environment
from studio.base.keys import without_keys
from studio.base.text import clip, split_lines

_EXCERPT_CHARACTERS = 1_500


def _excerpt(segment: Segment) -> str:
    text = segment.text or ""
    if segment.call and segment.kind != "tool_result":
        arguments = segment.call.arguments
        text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False, indent=2)
    return clip(text, _EXCERPT_CHARACTERS)


def _views_of(report: Json) -> dict[int, list[str]]:
    """For each segment, the positions of the switch in which it is lit."""
    views: dict[int, list[str]] = {segment["id"]: [] for segment in report["segments"]}
    for key, mask in report["sft"]["policies"].items():
        for number in mask["loss_on"] if mask else ():
            views[number].append(key)
        for correction in (mask or {}).get("corrections", ()):
            views[correction["segment"]].append("replaced")
    for turn in report["rl"]["turns"]:
        for number in turn["gradient_touches"] if turn["advantage"] else ():
            views[number].append("up" if turn["advantage"] > 0 else "down")
    return views


def render_page(anatomy: Anatomy, report: Json) -> str:
    report = without_keys(report)
    template = page_environment("studio.anatomy").get_template("anatomy.html")
    return template.render(
        report=report,
        views=_views_of(report),
        excerpts={segment.id: _excerpt(segment) for segment in anatomy.conversation.segments},
        words=wording,
        split_lines=split_lines,
    )
