// The points and comment that were typed for an item and are not yet a mark. They stay with that item until given or cleared.

import { changed, expected } from "./queue.js";
import { shelf } from "./shelf.js";

const drafts = shelf("draft");
// With the basis, so that words about one hand-in never reach the next.
const nameOf = (item) => `${item.student} ${item.basis} ${item.criterion}`;

export const hasDraft = (item) => drafts.get(nameOf(item)) !== undefined;
export const draftOf = (item) => drafts.get(nameOf(item)) ?? { points: "", comment: expected(item).comment };

export function editDraft(item, changes) {
  const draft = { ...draftOf(item), ...changes };
  drafts.put(nameOf(item), draft.points === "" && draft.comment === expected(item).comment ? null : draft);
  changed();
}

export function clearDraft(item) {
  drafts.put(nameOf(item), null);
  changed();
}
