// Turns a draft into a mark. Every key and button that marks comes through here.

import { byId, dropFocus } from "./dom.js";
import { clearDraft, draftOf, editDraft, hasDraft } from "./drafts.js";
import { send, stopped } from "./outbox.js";
import { overrides, pointsOf } from "./points.js";
import { TOTAL, advance, allItems, current, expected, find, goTo, items } from "./queue.js";

const OVERTURNED = "A reader found that this part does not do what was asked.";
let lastMarked = null;

export const prompt = (words) => (byId("prompt").textContent = words);
export const backToLast = () => lastMarked && goTo(lastMarked);
export const needsReason = (item, points) => overrides(item, points) && !draftOf(item).comment.trim();

/** `null` withdraws. */
function save(item, points, comment, settles = item.settles) {
  const { student, criterion, key } = item;
  const what = `${item.label}, ${item.title}: ${points === null ? "withdrawn" : `${points} of ${item.max}`}`;
  send("mark", { student, criterion, key, settles, points: points === null ? null : String(points), comment }, what);
  clearDraft(item);
}

/** Keys typed ahead now fall into the box, and not onto the wrong student. */
export function askFor(box, words) {
  byId(box).focus();
  prompt(words);
}

/** The unmarked items of other students whose answer is the same. */
export function twinsOf(item) {
  const isOpen = (each) => expected(each).state === "pending" && !hasDraft(each);
  return item.answer ? items.filter((each) => each !== item && each.answer === item.answer && isOpen(each)) : [];
}

/** A mark also confirms provisional verdicts. So where those rest on other text, it is only filled in, for Enter. */
function serveTwins(item, points, comment) {
  const [twins, served] = [twinsOf(item), []];
  const verdicts = allItems().filter((each) => item.rest && each.letter && each.student === item.student);
  const overturned = verdicts.map(expected).filter((each) => each.own);
  for (const twin of twins) {
    if (twin.rest !== item.rest) {
      editDraft(twin, { points: String(points), comment });
      continue;
    }
    for (const { criterion, score, comment } of overturned) {
      const verdict = find(twin.student, criterion);
      if (verdict && expected(verdict).state === "automatic") save(verdict, score, comment);
    }
    save(twin, points, comment);
    served.push(twin);
  }
  return served;
}

/** Gives the current item's draft, or says what it lacks. Returns whether it was given. */
export function give() {
  const item = current();
  if (!item || stopped()) return false;
  const { points: typed, comment } = draftOf(item);
  const { own, state, score } = expected(item);
  const onlyComment = !typed.trim() && own && ["marked", "saving"].includes(state);
  const points = onlyComment ? score : pointsOf(typed, item);
  if (!typed.trim() && !(onlyComment && hasDraft(item))) {
    dropFocus();
    prompt(comment ? "Now give the points. The comment is saved with them." : "");
  } else if (Number.isNaN(points)) {
    askFor("points", `Not saved. Give 0 to ${item.max} points, then Enter. Esc clears the box.`);
  } else if (needsReason(item, points)) {
    askFor("comment", "This overrides the automatic verdict. Give a reason, then Enter.");
  } else {
    const served = byId("together").checked ? serveTwins(item, points, comment.trim()) : [];
    save(item, points, comment.trim());
    lastMarked = item;
    if (!document.activeElement.matches("#quick button")) dropFocus();
    advance((next) => served.includes(next) || (item.criterion === TOTAL && next.student === item.student));
    return true;
  }
  return false;
}

export function givePoints(points) {
  if (!current() || stopped()) return false;
  editDraft(current(), { points: String(points) });
  return give();
}

/** A stale override is withdrawn whoever gave it, so that the new automatic verdict counts. */
export const canYield = (item) => expected(item).state === "stale" && (item.status !== "review" || item.criterion === TOTAL);

export function withdraw() {
  const item = current();
  if (!item || stopped()) return;
  if (canYield(item)) save(item, null, "");
  else if (expected(item).own) save(item, null, "", []);
  else prompt(item.given ? `You have no mark here to withdraw: ${item.given}.` : "There is no mark to withdraw.");
}

/** Takes a provisional verdict's points away, or gives them back. The place in the queue stays. */
export function overturn(item) {
  if (!item || stopped()) return;
  const { own, state } = expected(item);
  if (own && state !== "stale") return save(item, null, "", []);
  if (state === "marked") return goTo(item); // Another person's mark needs reading first.
  save(item, 0, (hasDraft(item) && draftOf(item).comment.trim()) || OVERTURNED);
  lastMarked = item;
}
