// The page on which marks are given: says which key and which button does what.

import "./bar.js";
import "./comments.js";
import "./list.js";
import "./panes.js";
import "./rawlog.js";
import { byId, on } from "./dom.js";
import { beforeLeaving, leaveFor } from "./frame.js";
import { backToLast, givePoints, overturn, withdraw } from "./giving.js";
import { oneClick, onKey, once } from "./keys.js";
import { TOTAL, allItems, anchor, current, find, goTo, grouping, start, step } from "./queue.js";
import { endNumber, hold } from "./typing.js";

/** For what moves on or marks. A number that is being typed is given first. */
const afterNumber = (action) => () => endNumber() && action();

/** The student is the one whose work the button is in, who is not the current one while the next is loading. */
function itemAt(button) {
  hold();
  return find(button.closest("article").dataset.student, button.closest("[data-criterion]").dataset.criterion);
}

function openSheet(criterion) {
  const { student } = current();
  const item = grouping === "sheet" && find(student, criterion);
  if (item) goTo(item);
  else leaveFor(`./?sheet=${student}${anchor({ student, criterion })}`);
}

function overturnByLetter(letter) {
  hold();
  overturn(allItems().find((item) => item.student === current()?.student && item.letter === letter));
}

const next = afterNumber(() => step(1));
const previous = afterNumber(() => step(-1));
onKey("j", next);
onKey("k", previous);
onKey("x", once(afterNumber(withdraw)));
onKey("f", once(afterNumber(() => givePoints(current()?.max))));
onKey("u", afterNumber(backToLast));
onKey("p", () => {
  byId("points").focus();
  byId("points").select();
});
onKey("c", () => byId("comment").focus());
onKey("g", () => byId("twins").hidden || byId("together").click());
onKey("z", () => current() && openSheet(TOTAL));
onKey("a", () => current() && leaveFor(`./?student=${current().student}`));
onKey("y", () => current() && openSheet(current().criterion));
for (const letter of grouping === "sheet" ? "ABCDEFGHIJKLMNOPQRSTUVWXYZ" : "") {
  onKey(letter, once(() => overturnByLetter(letter)));
}

oneClick("[data-give], [data-overturn], #quick button, button.main");
byId("next").addEventListener("click", next);
byId("previous").addEventListener("click", previous);
byId("withdraw").addEventListener("click", withdraw);
on("click", "[data-choose]", (button) => goTo(itemAt(button)));
on("click", "[data-overturn]", (button) => overturn(itemAt(button)));
on("click", "[data-give]", (button) => {
  const item = itemAt(button);
  if (item !== current()) goTo(item);
  givePoints(button.dataset.give);
});
byId("choose").addEventListener("submit", (event) => {
  event.preventDefault();
  leaveFor(`./?${event.target.querySelector("select").value}`);
});

beforeLeaving(endNumber);
start();
