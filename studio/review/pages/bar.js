// The mark bar. It shows the current item's draft, and holds nothing of its own.

import { byId, element } from "./dom.js";
import { draftOf, editDraft } from "./drafts.js";
import { canYield, give, givePoints, prompt, twinsOf } from "./giving.js";
import { current, expected, queue } from "./queue.js";

const MOST_BUTTONS = 10;

function drawButtons(item) {
  if (byId("quick").dataset.max === String(item?.max)) return; // The button that has the focus keeps it.
  byId("quick").dataset.max = item?.max;
  const button = (points, ...key) =>
    element("button", { type: "button", onclick: () => givePoints(points) }, String(points), ...key);
  const lower = item?.max <= MOST_BUTTONS ? [...Array(Math.ceil(item.max)).keys()] : [0];
  const full = () => button(item.max, element("kbd", { ariaHidden: true }, "f"));
  byId("quick").replaceChildren(...(item ? [...lower.map((points) => button(points)), full()] : []));
}

function drawTwins(item) {
  const count = item ? twinsOf(item).length : 0;
  byId("twins").hidden = !count;
  byId("twin-count").textContent = count === 1 ? "1 other student" : `${count} other students`;
}

function draw() {
  const item = current();
  const draft = item ? draftOf(item) : { points: "", comment: "" };
  for (const box of ["points", "comment"]) if (byId(box).value !== draft[box]) byId(box).value = draft[box];
  byId("comment").rows = Math.min(draft.comment.split("\n").length, 4);
  byId("controls").disabled = !item;
  byId("target").textContent = item ? `${item.label} · ${item.title}` : "End of the queue";
  byId("out-of").textContent = item ? `of ${item.max}` : "";
  byId("given").textContent = item?.given ? `${item.state === "stale" ? "Stale: " : ""}${item.given}` : "";
  byId("withdraw").hidden = !item || !(expected(item).own || canYield(item));
  byId("withdraw").firstChild.data = item && canYield(item) ? "Use the automatic verdict" : "Withdraw";
  drawButtons(item);
  drawTwins(item);
}

for (const box of ["points", "comment"]) {
  byId(box).addEventListener("input", () => editDraft(current(), { [box]: byId(box).value }));
}
byId("comment").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  give();
});
byId("marking").addEventListener("submit", (event) => {
  event.preventDefault();
  give();
});
queue.addEventListener("change", draw);
queue.addEventListener("move", () => {
  byId("together").checked = false;
  prompt("");
  draw();
});
