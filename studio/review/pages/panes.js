// Loads the work for the current item, picks out what that item is about, and scrolls it.

import { byId, element, on } from "./dom.js";
import { onKey } from "./keys.js";
import { outbox } from "./outbox.js";
import { current, grouping, learn, queue } from "./queue.js";
import { ask } from "./server.js";

const PANES = ["writeup", "evidence"];
const all = (selector) => [...byId("item").querySelectorAll(selector)];
let wanted = null;
let shown = null;

function addressOf({ student, criterion }) {
  const query = new URLSearchParams(grouping === "sheet" ? { student } : { student, criterion });
  return `${grouping === "sheet" ? "sheet" : "item"}?${query}`;
}

function pickOut() {
  const { criterion } = current() ?? {};
  for (const each of all("[data-about]")) each.classList.toggle("cited", each.dataset.about.split(" ").includes(criterion));
  for (const each of all("[data-criterion]")) each.classList.toggle("chosen", each.dataset.criterion === criterion);
}

/** Only the pane moves: `scrollIntoView` would move the whole page too. */
function reveal(target) {
  const pane = target?.closest(".pane");
  if (pane) pane.scrollTop += target.getBoundingClientRect().top - pane.getBoundingClientRect().top - 48;
}

function revealItem() {
  reveal(byId("writeup")?.querySelector(".passage.cited"));
  byId("evidence")?.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

/** Drawing the same work again, as after a save, leaves everything where the marker had it. */
function show(address, content) {
  const again = address === shown;
  const tops = PANES.map((id) => byId(id)?.scrollTop);
  const open = new Map(all("details[id]").map((each) => [each.id, each.open]));
  const { id: focused, selectionStart: caret } = byId("item").contains(document.activeElement) ? document.activeElement : {};
  byId("item").replaceChildren(content);
  byId("item").setAttribute("aria-busy", false);
  shown = address;
  pickOut();
  byId("item").dispatchEvent(new Event("shown"));
  if (!again) return grouping === "sheet" || revealItem();
  for (const each of all("details[id]")) each.open = open.get(each.id) ?? each.open;
  PANES.forEach((id, at) => byId(id)?.scrollTo({ top: tops[at] }));
  const control = focused && byId(focused);
  if (control) control.focus({ preventScroll: true });
  if (control && Number.isInteger(caret)) control.setSelectionRange(caret, caret);
}

async function load() {
  const request = (wanted = { address: current() ? addressOf(current()) : "" });
  if (!current()) return show("", byId("finished").content.cloneNode(true));
  byId("item").setAttribute("aria-busy", request.address !== shown);
  try {
    const { content } = element("template", { innerHTML: await ask(request.address) });
    if (request !== wanted) return;
    // A mark answers what was on the screen: that grading of the work, and those marks of other people.
    const news = JSON.parse(content.querySelector("article").dataset.items);
    learn(grouping === "sheet" ? news : news.filter((item) => item.criterion === current().criterion));
    show(request.address, content);
  } catch (error) {
    if (request === wanted) show(null, element("p", { className: "failure", role: "alert" }, error.message));
  }
}

function scrollPane(id, screens) {
  byId(id)?.scrollBy({ top: byId(id).clientHeight * 0.8 * screens });
}

queue.addEventListener("move", () => {
  if (!current() || addressOf(current()) !== shown || wanted.address !== shown) return load();
  pickOut();
  revealItem();
});
// After a save, the student's total and marks on the screen are out of date.
outbox.addEventListener("settled", ({ detail: { body } }) => (body.student === current()?.student || !shown) && load());

on("click", "#item a[href^='#']", (link, event) => {
  event.preventDefault();
  reveal(byId(link.hash.slice(1)));
});
onKey(" ", (event) => scrollPane("writeup", event.shiftKey ? -1 : 1));
for (const [key, screens] of Object.entries({ PageDown: 1, PageUp: -1, ArrowDown: 0.15, ArrowUp: -0.15 })) {
  onKey(key, ({ target }) => scrollPane(target.closest(".pane")?.id ?? "writeup", screens));
}
onKey("n", () => scrollPane("evidence", 1));
onKey("m", () => scrollPane("evidence", -1));
onKey("d", () => reveal(byId("diff")));
onKey("l", () => reveal(byId("log")));
