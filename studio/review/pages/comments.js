// Comments that can be used again. Each is one whole line of the comment box.

import { byId, element } from "./dom.js";
import { draftOf, editDraft } from "./drafts.js";
import { onKey } from "./keys.js";
import { outbox, unsavedMarks } from "./outbox.js";
import { comments, current, queue } from "./queue.js";
import { hold } from "./typing.js";

const KEYS = [..."qwert"];
const earlier = new Map(Object.entries(comments));
const linesOf = (comment) => comment.split("\n").map((line) => line.trim()).filter(Boolean);
const usedOn = (item) => (item && earlier.get(item.criterion)) ?? [];

/** A new comment goes last, so that no key changes its meaning in mid-sitting. */
function remember(item) {
  const given = unsavedMarks(item).flatMap((mark) => linesOf(mark.comment));
  earlier.set(item.criterion, [...new Set([...usedOn(item), ...given])]);
}

function toggle(text) {
  if (!text) return;
  hold();
  const lines = linesOf(draftOf(current()).comment);
  const toggled = lines.includes(text) ? lines.filter((line) => line !== text) : [...lines, text];
  editDraft(current(), { comment: toggled.join("\n") });
}

function drawPressed() {
  const lines = current() ? linesOf(draftOf(current()).comment) : [];
  for (const button of byId("reuse").children) button.setAttribute("aria-pressed", lines.includes(button.title));
}

function draw() {
  const used = usedOn(current());
  const button = (text, at) =>
    element("button", { type: "button", title: text, onclick: () => toggle(text) }, element("kbd", {}, KEYS[at]), text);
  const others = used.slice(KEYS.length).map((text) => new Option(text, text));
  byId("reuse").replaceChildren(...used.slice(0, KEYS.length).map(button));
  byId("earlier").replaceChildren(new Option("More…", ""), ...others);
  byId("earlier").hidden = !others.length;
  drawPressed();
}

KEYS.forEach((key, at) => onKey(key, () => toggle(usedOn(current())[at])));
byId("earlier").addEventListener("change", ({ target }) => {
  toggle(target.value);
  target.value = "";
  target.blur();
});
outbox.addEventListener("change", () => current() && remember(current()));
queue.addEventListener("move", draw);
queue.addEventListener("change", drawPressed);
