// The queue at the side of the page: a row for each student on the sheet, and otherwise for each item.

import { byId, element } from "./dom.js";
import { allDrafts, hasDraft } from "./drafts.js";
import { allNotes } from "./notes.js";
import { unsavedCount } from "./outbox.js";
import { anchor, current, expected, goTo, grouping, isWaiting, items, queue, students } from "./queue.js";
import { endNumber } from "./typing.js";

const rows = [];
for (const item of items) {
  if (grouping === "sheet" && rows.at(-1)?.items[0].student === item.student) rows.at(-1).items.push(item);
  else rows.push({ items: [item] });
}

function listed(row, at) {
  const [item] = row.items;
  const [group, name] = grouping === "student" ? [item.label, item.title] : [item.title, item.label];
  row.link = element("a", { href: anchor(item), tabIndex: -1, title: name }, element("span", {}, name), element("span"));
  row.link.addEventListener("click", (event) => {
    event.preventDefault();
    if (endNumber()) goTo(row.items.find(isWaiting) ?? item);
  });
  const startsGroup = grouping !== "sheet" && rows[at - 1]?.items[0][grouping] !== item[grouping];
  return element("li", {}, startsGroup ? element("h2", { title: group }, group) : "", row.link);
}

/** Its class and its words. */
function tagOf(row) {
  const [waiting, all] = [row.items.filter(isWaiting), row.items.map(expected)];
  if (row.items.some(hasDraft)) return ["draft", "not saved"];
  if (all.some((item) => item.state === "saving")) return ["saving", "saving"];
  if (waiting.length) {
    const state = waiting.find((item) => item.state !== "pending")?.state;
    return state ? [state, state] : ["pending", `${row.items[0].flagged ? "⚑ " : ""}${grouping === "sheet" ? waiting.length : "–"}`];
  }
  const { state, status, score, max } = all.at(-1);
  if (grouping === "sheet") return ["marked", "done"];
  return state === "marked" ? [state, `${score} / ${max}`] : Array(2).fill(state === "automatic" ? status : state);
}

/** Counts what was typed in any view, and links to the first of it. */
function drawSaving() {
  const typed = [...allDrafts(), ...allNotes()].filter(({ student }) => students.includes(student));
  const [saving, [first]] = [byId("saving"), typed];
  saving.textContent = unsavedCount() ? `${unsavedCount()} to save` : first ? `${typed.length} not saved` : "all saved";
  saving.classList.toggle("unsaved", Boolean(unsavedCount() || first));
  if (first) saving.href = `./?sheet=${first.student}${first.criterion ? anchor(first) : ""}`;
  else saving.removeAttribute("href");
}

function draw() {
  for (const row of rows) {
    const [kind, words] = tagOf(row);
    const tag = row.link.lastChild;
    if (tag.textContent !== words) Object.assign(tag, { className: `tag ${kind}`, textContent: words });
  }
  const left = rows.filter((row) => row.items.some(isWaiting)).length;
  byId("left").textContent = `${left} waiting`;
  drawSaving();
  Object.assign(byId("progress"), { max: rows.length || 1, value: rows.length - left });
}

function drawPlace() {
  const item = current();
  const holds = (row) => (grouping === "sheet" ? row.items[0].student === item?.student : row.items[0] === item);
  byId("items").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const link = rows.find(holds)?.link;
  link?.setAttribute("aria-current", "true");
  link?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

byId("items").append(...rows.map(listed));
queue.addEventListener("change", draw);
queue.addEventListener("move", drawPlace);
draw();
