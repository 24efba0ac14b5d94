// The items, and which one the keys apply to. An item is one criterion of one student, as in items.py.
// The place moves at once and the evidence follows, so a key always means the item that the mark bar names.

import { byId } from "./dom.js";
import { beforeLeaving } from "./frame.js";
import { outbox, unsavedMarks } from "./outbox.js";

export const { items, aside, grouping, comments, students } = JSON.parse(byId("data").textContent);
export const TOTAL = "(total)";
/** Tells listeners of each `move` to another item, and each `change` to what is known of the items. */
export const queue = new EventTarget();

export const anchor = ({ student, criterion }) => `#${student}/${encodeURIComponent(criterion)}`;
const known = new Map([...aside, ...items].map((item) => [anchor(item), item]));
let place = 0;
let detour = null;
let anchoring = null;

/** Undefined past the end of the queue. */
export const current = () => detour ?? items[place];
export const find = (student, criterion) => known.get(anchor({ student, criterion }));
export const allItems = () => [...known.values()];
export const upcoming = () => (detour ? [detour] : items.slice(place));
export const changed = () => queue.dispatchEvent(new Event("change"));

/** The item as it will be once its marks on the way are saved. */
export function expected(item) {
  const last = unsavedMarks(item).at(-1);
  if (!last) return item;
  const own = last.points !== null;
  return { ...item, state: "saving", own, score: own ? Number(last.points) : item.automatic, comment: last.comment };
}

export const isWaiting = (item) => ["pending", "stale", "conflict"].includes(expected(item).state);

export function learn(news) {
  for (const item of news) known.set(anchor(item), Object.assign(known.get(anchor(item)) ?? {}, item));
  changed();
}

function move(to, outside = null) {
  [place, detour] = [Math.min(Math.max(to, 0), items.length), outside];
  // Browsers refuse a page that changes its address many times a second.
  clearTimeout(anchoring);
  anchoring = setTimeout(keepPlace, 100);
  queue.dispatchEvent(new Event("move"));
}

function keepPlace() {
  history.replaceState(null, "", current() ? anchor(current()) : "#");
}

/** An item that is not in the queue is a detour, after which the queue goes on with the same student. */
export function goTo(item) {
  if (items.includes(item)) return move(items.indexOf(item));
  const sameStudent = items[place]?.student === item.student;
  move(sameStudent ? place : items.findIndex((each) => each.student === item.student), item);
}

export const step = (by) => move(detour ? place : place + by);

/** To the next item, passing over those for which `isDone` holds. */
export function advance(isDone) {
  let to = detour ? place : place + 1;
  while (to < items.length && isDone(items[to])) to += 1;
  move(to);
}

export function start() {
  const asked = () => known.get(location.hash) ?? items.find(({ student }) => location.hash.startsWith(`#${student}/`));
  window.addEventListener("hashchange", () => asked() && goTo(asked()));
  beforeLeaving(keepPlace);
  if (asked()) goTo(asked());
  else move(0);
}

outbox.addEventListener("change", changed);
outbox.addEventListener("settled", ({ detail: { answer } }) => learn((answer?.items ?? []).filter((item) => known.has(anchor(item)))));
