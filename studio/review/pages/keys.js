// Keys and clicks. Single-key shortcuts apply wherever the focus is not in a box or a dialog.

import { byId, dropFocus, on } from "./dom.js";

const BOXES = "input:not([type=checkbox]), textarea, select";
const CONTROLS = "a, button, summary, input";
const DOUBLE_CLICK_MS = 400;
const actions = new Map();

/** `key` is a character or a key's name. A capital letter means Shift and that letter, whatever Caps Lock says. */
export const onKey = (key, action) => actions.set(key, action);

/** A key that is held down must mark only once. */
export const once = (action) => (event) => event.repeat || action(event);

/** Drops the second click of a double click, which would fall on the next student. */
export function oneClick(selector) {
  let last = -Infinity;
  const dropSecond = (event) => {
    if (!event.detail || !event.target.closest(selector)) return;
    const isSecond = event.detail > 1 || event.timeStamp - last < DOUBLE_CLICK_MS;
    last = event.timeStamp;
    if (!isSecond) return;
    event.preventDefault();
    event.stopPropagation();
    dropFocus();
  };
  document.addEventListener("click", dropSecond, { capture: true });
}

function named(event) {
  if (event.key.length > 1 || !event.getModifierState("CapsLock")) return event.key;
  return event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
}

document.addEventListener("keydown", (event) => {
  const isCommand = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isCommand || event.isComposing || event.defaultPrevented || document.querySelector("dialog[open]")) return;
  if (event.target.matches(BOXES)) return event.key === "Escape" && dropFocus();
  if ([" ", "Enter"].includes(event.key) && event.target.matches(CONTROLS)) return;
  const action = byId("shortcuts").checked && actions.get(named(event));
  if (!action) return;
  event.preventDefault();
  action(event);
});

// What was clicked must not keep the focus, or the next Enter or Space would click it again.
on("click", "a, button, summary, [type=checkbox]", (control, event) => event.detail && control.blur());

byId("help").addEventListener("click", () => byId("keys").showModal());
onKey("?", () => byId("keys").showModal());
byId("shortcuts").checked = sessionStorage.getItem("shortcuts") !== "false";
byId("shortcuts").addEventListener("change", (event) => sessionStorage.setItem("shortcuts", event.target.checked));
