// The points and comment that were typed for an item and are not yet a mark. They stay with that item until given or cleared.

import { changed, expected, find, queue } from "./queue.js";
import { shelf } from "./shelf.js";

const drafts = shelf("draft");
const nameOf = ({ student, criterion }) => `${student} ${criterion}`;

export const allDrafts = drafts.all;
export const hasDraft = (item) => drafts.get(nameOf(item))?.basis === item.basis;
export const draftOf = (item) => (hasDraft(item) ? drafts.get(nameOf(item)) : { points: "", comment: expected(item).comment });

export function editDraft(item, changes) {
  const { student, criterion, basis } = item;
  const draft = { ...draftOf(item), ...changes, student, criterion, basis };
  drafts.put(nameOf(item), draft.points === "" && draft.comment === expected(item).comment ? null : draft);
  changed();
}

export function clearDraft(item) {
  drafts.put(nameOf(item), null);
  changed();
}

// Words about one hand-in never reach the next.
queue.addEventListener("change", () => {
  for (const draft of drafts.all()) {
    const item = find(draft.student, draft.criterion);
    if (item && !hasDraft(item)) drafts.put(nameOf(item), null);
  }
});
