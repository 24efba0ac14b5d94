// What every view shares: going to another view, and the switch for names.

import { byId, on, say } from "./dom.js";
import { onKey } from "./keys.js";
import { ask, post } from "./server.js";

const preparations = [];

/** Every move to another view first calls `prepare`, and waits for any promise that it returns. The newest goes first. */
export const beforeLeaving = (prepare) => preparations.unshift(prepare);

async function leave(go) {
  for (const prepare of preparations) await prepare();
  await go().catch((error) => say("warning", error.message));
}

export const leaveFor = (address) =>
  leave(async () => {
    await ask("alive"); // After a restart, this puts the page's address right.
    location.assign(address);
  });

on("click", "a[href]:not([href^='#'])", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  leaveFor(link.getAttribute("href"));
});

byId("names").addEventListener("click", () =>
  leave(async () => {
    await post("names", { hidden: document.body.dataset.hidden !== "true" });
    location.reload();
  }),
);

for (const control of document.querySelectorAll(".top [aria-keyshortcuts]")) {
  onKey(control.getAttribute("aria-keyshortcuts"), () => control.click());
}
