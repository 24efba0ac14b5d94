// The small forms beside the work, which resolve a flag or adjust a score. What is typed there is kept until it is sent.

import { byId, dropFocus, on } from "./dom.js";
import { send, stopped } from "./outbox.js";
import { changed } from "./queue.js";
import { shelf } from "./shelf.js";

const drafts = shelf("note");
const studentOf = (control) => control.closest("article").dataset.student;
const nameOf = (form) => `${studentOf(form)} ${form.id}`;
const fieldsOf = (form) => Object.fromEntries(new FormData(form));
const boxesOf = (form) => [...form.querySelectorAll("input:not([type=hidden])")];

export const allNotes = drafts.all;

on("input", "form[data-path]", (form) => {
  const isTyped = boxesOf(form).some((box) => box.value);
  drafts.put(nameOf(form), isTyped ? { student: studentOf(form), fields: fieldsOf(form) } : null);
  changed();
});

on("submit", "form[data-path]", (form, event) => {
  event.preventDefault();
  if (stopped()) return;
  const fields = fieldsOf(form);
  drafts.put(nameOf(form), null);
  form.reset();
  dropFocus();
  send(form.dataset.path, { student: studentOf(form), ...fields }, form.dataset.what);
});

byId("item").addEventListener("shown", () => {
  for (const form of byId("item").querySelectorAll("form[data-path]")) {
    const draft = drafts.get(nameOf(form));
    if (!draft) continue;
    for (const box of boxesOf(form)) box.value = draft.fields[box.name];
    form.closest("details")?.setAttribute("open", "");
  }
});
