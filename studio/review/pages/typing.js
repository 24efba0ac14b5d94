// Number keys. They only ever add to the current item's draft, and nothing is judged or saved until the number ends.
// Enter ends any number. A pause, or a key that moves on, ends one that no further digit could belong to.

import { byId, dropFocus } from "./dom.js";
import { draftOf, editDraft } from "./drafts.js";
import { askFor, backToLast, give, givePoints, needsReason, prompt } from "./giving.js";
import { onKey, once } from "./keys.js";
import { stopped } from "./outbox.js";
import { isFinished, isOneEach, pointsOf } from "./points.js";
import { current, queue, upcoming } from "./queue.js";

const PAUSE_MS = 800;
const AFTERTHOUGHT_MS = 3_000;
let pause = null;
let ended = null;

/** Leaves the number in the draft, to be ended by Enter. */
export function hold() {
  clearTimeout(pause);
  pause = ended = null;
}

/** Ends a number that is being typed. Returns whether the next key may go on, which it may not after a refusal. */
export function endNumber() {
  if (pause === null) return true;
  hold();
  const [item, coming] = [current(), upcoming()];
  const typed = draftOf(item).points;
  if (isOneEach(typed, coming)) return [...typed].every((digit) => givePoints(digit));
  if (Number.isNaN(pointsOf(typed, item))) return give();
  if (!isFinished(typed, item)) return askFor("points", `Press Enter to give ${typed}, or type more.`);
  const given = give();
  if (given) ended = { typed, at: performance.now() };
  return given;
}

/** A point or an Enter that comes just after the pause still belongs to the number before it. */
function afterthought() {
  const typed = ended && performance.now() - ended.at < AFTERTHOUGHT_MS ? ended.typed : "";
  ended = null;
  return typed;
}

function type(character) {
  const before = /\d/.test(character) ? "" : afterthought();
  if (before) backToLast();
  const item = current();
  if (!item || stopped()) return;
  const typed = (pause === null ? before : draftOf(item).points) + character;
  hold();
  dropFocus();
  editDraft(item, { points: typed });
  // From here the box takes the keys, so that the start of a reason is never read as shortcuts.
  if (!/^\d+$/.test(typed) || needsReason(item, NaN)) return askFor("points", "Finish the points, then Enter.");
  prompt("");
  pause = setTimeout(endNumber, PAUSE_MS);
}

function erase() {
  hold();
  if (current()) editDraft(current(), { points: "" });
  prompt("");
}

function enter() {
  if (afterthought()) return;
  hold();
  give();
}

for (const character of "0123456789.,") onKey(character, once(() => type(character)));
onKey("Enter", once(enter));
onKey("Backspace", erase);
onKey("Escape", erase);
byId("points").addEventListener("keydown", (event) => event.key === "Escape" && erase());
byId("marking").addEventListener("focusin", hold);
queue.addEventListener("move", hold);
