// Shows a log as it was handed in, around any line that is cited.

import { byId, element, on } from "./dom.js";
import { onKey } from "./keys.js";
import { ask } from "./server.js";

let student = "";

async function open({ dataset: { file, line } }) {
  const lines = byId("raw-lines");
  lines.replaceChildren(element("p", { className: "quiet" }, "Loading…"));
  if (!byId("raw").open) byId("raw").showModal();
  await ask(`log?${new URLSearchParams({ student, file, line })}`).then(
    (text) => (lines.innerHTML = text),
    (error) => lines.replaceChildren(element("p", { className: "failure" }, error.message)),
  );
  lines.focus();
  const cited = lines.querySelector(".cited");
  if (cited) lines.scrollTop = cited.offsetTop - 80;
}

on("click", "button[data-line]", (button) => {
  student = button.closest("article")?.dataset.student ?? student;
  open(button);
});
onKey("i", () => {
  const first = (within) => byId("item").querySelector(`${within} button[data-line]`);
  (first(".chosen") ?? first(".passage.cited") ?? first(".cited") ?? first(""))?.click();
});
