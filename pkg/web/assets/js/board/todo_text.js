// An opened todo's subject and detail, which are edited where they stand.

import { afterRedraw, focusSoon, h } from "../lib/dom.js";
import { refusalNotice } from "../ui/action.js";
import { icon } from "../ui/icon.js";
import { markdown } from "../ui/markdown.js";
import { findDraft, startDraft } from "./draft.js";
import { findTodo } from "./model.js";
import { textField } from "./text_field.js";

/** @import { Draft } from "./draft.js" */
/** @import { Todo } from "./types.js" */

/** Settles once the click under way, if any, has reached what it was aimed at. */
let clickOver = Promise.resolve();
addEventListener("mousedown", () => {
  clickOver = new Promise((resolve) => {
    addEventListener("mouseup", () => setTimeout(resolve), { once: true });
  });
});

/** @param {Todo} todo */
export function subjectField(todo) {
  const draft = findDraft(todo.id, "subject");
  return h(
    "div.todo-text",
    textField({
      id: "todo-subject",
      look: "todo-subject",
      label: "Subject",
      value: draft?.text ?? todo.subject,
      write: (text) => {
        startDraft(todo, "subject").text = text.replace(/\n/g, " ");
      },
      enter: () => document.querySelector("dialog")?.focus(),
      leave: () => draft?.save(),
    }),
    draft && trouble(draft),
  );
}

/** @param {Todo} todo */
export function detailField(todo) {
  const draft = findDraft(todo.id, "detail");
  if (!draft) return renderedDetail(todo);
  const finish = async () => (await draft.save()) && focusSoon("edit-detail");
  // Saving changes the height, which would move what is being clicked.
  const leave = () => clickOver.then(() => draft.save());
  return h(
    "div.todo-text",
    textField({
      id: "todo-detail",
      look: "todo-source",
      label: "Detail, in markdown",
      placeholder: "Markdown. @ names a file, and #7 a todo.",
      value: draft.text,
      write: (text) => {
        draft.text = text;
      },
      finish,
      leave,
    }),
    trouble(draft) ||
      h(
        "div.board-buttons",
        h("button.btn", { onclick: finish }, "Done"),
        h("span.muted", "Saved when you click away"),
      ),
  );
}

/** @param {Todo} todo */
function renderedDetail(todo) {
  const edit = () => {
    startDraft(todo, "detail");
    focusSoon("todo-detail");
    afterRedraw(() => document.getElementById("todo-detail")?.scrollIntoView({ block: "nearest" }));
  };
  /** @param {any} event */
  const onclick = ({ target }) => {
    const selecting = getSelection()?.type === "Range" && !target.closest("button");
    if (!target.closest("a[href]") && !selecting) edit();
  };
  return h(
    "div.todo-detail",
    { onclick },
    todo.detail ? markdown(todo.detailHtml) : h("p.muted", "Add detail…"),
    h("button.icon-btn", { id: "edit-detail", "aria-label": "Edit the detail" }, icon("edit")),
  );
}

/**
 * Why an edit is not saved, and the ways on.
 * @param {Draft} draft
 */
function trouble(draft) {
  const { theirs, action, field } = draft;
  if (!findTodo(draft.todo.id)) return null;
  /** @type {(label: string, choose: () => unknown) => import("../lib/dom.js").VNode} */
  const button = (label, choose) => {
    // Taking the focus from the field would be taken for a wish to save it.
    const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
    return h("button.btn", { onmousedown, onclick: choose }, label);
  };
  if (theirs !== undefined && draft.changed) {
    return h(
      "div.edit-conflict",
      h(
        "div.notice.warn",
        { role: "alert" },
        icon("conflict"),
        h("p", `Someone else changed the ${field} while you were editing. Theirs reads:`),
      ),
      h("blockquote", theirs || "(nothing)"),
      h(
        "div.board-buttons",
        button("Keep mine", () => draft.overwrite()),
        button("Use theirs", () => draft.discard()),
      ),
    );
  }
  return (
    action.refusal && [
      refusalNotice(action.refusal.message),
      h(
        "div.board-buttons",
        button("Try again", () => draft.save()),
        button("Discard my edit", () => draft.discard()),
      ),
    ]
  );
}
