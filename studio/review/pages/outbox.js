// Changes on their way to the disk. They go one at a time and in order, and one that fails stays until a person decides.
// Each has an id, so sending it again after a lost answer cannot save it twice.

import { byId, dropFocus, element, say } from "./dom.js";
import { beforeLeaving } from "./frame.js";
import { post } from "./server.js";
import { shelf } from "./shelf.js";

const kept = shelf("unsaved");
const unsaved = kept.all().sort((one, other) => one.order - other.order);
const whenEmpty = [];
let failure = unsaved.length ? "The page was closed or reloaded before these were saved." : "";
let sending = false;

/** Tells listeners of each `change`, and of each one that has been `settled`: saved, with its answer, or discarded. */
export const outbox = new EventTarget();
export const stopped = () => failure !== "";
export const unsavedCount = () => unsaved.length;
export const unsavedMarks = ({ student, criterion }) =>
  unsaved.map(({ body }) => body).filter((body) => body.student === student && body.criterion === criterion);

export function send(path, fields, description) {
  const id = crypto.randomUUID().replaceAll("-", "").slice(-16);
  const order = Math.max(Date.now(), (unsaved.at(-1)?.order ?? 0) + 1);
  const change = { path, body: { ...fields, id }, description, order };
  unsaved.push(change);
  kept.put(id, change);
  draw();
  drain();
}

function settleFirst(answer) {
  const { body, description } = unsaved.shift();
  kept.put(body.id, null);
  const conflict = answer?.state === "conflict" ? " It conflicts with another's mark." : "";
  byId("status").textContent = `${answer ? "Saved" : "Discarded"} ${description}.${conflict}`;
  say("warning", answer?.warning ?? "");
  outbox.dispatchEvent(new CustomEvent("settled", { detail: { body, answer } }));
}

async function drain() {
  if (sending) return;
  sending = true;
  while (unsaved.length && !stopped()) {
    await post(unsaved[0].path, unsaved[0].body).then(settleFirst, (error) => (failure = error.message));
    draw();
  }
  sending = false;
  // Not on a button: an Enter typed ahead would restart the marking after some keys had been ignored.
  if (stopped()) byId("failure").focus();
  else whenEmpty.splice(0).forEach((resolve) => resolve());
}

function draw() {
  byId("failure").hidden = !stopped();
  byId("cause").textContent = failure;
  const listed = ({ description, body }) => element("li", {}, description, body.comment ? ` (${body.comment})` : "");
  byId("unsaved").replaceChildren(...(stopped() ? unsaved : []).map(listed));
  outbox.dispatchEvent(new Event("change"));
}

function resume() {
  failure = "";
  dropFocus();
  draw();
  drain();
}

byId("retry").addEventListener("click", resume);
byId("discard").addEventListener("click", () => {
  settleFirst(null);
  resume();
});
beforeLeaving(() => new Promise((resolve) => (unsaved.length ? whenEmpty.push(resolve) : resolve())));
window.addEventListener("beforeunload", (event) => unsaved.length && event.preventDefault());
draw();
