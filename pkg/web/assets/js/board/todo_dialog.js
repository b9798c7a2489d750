import { focusSoon, h, redraw } from "../lib/dom.js";
import { go, href } from "../lib/route.js";
import { moment } from "../lib/time.js";
import { Action, refusalNotice } from "../ui/action.js";
import { toast } from "../ui/announce.js";
import { dialog } from "../ui/dialog.js";
import { icon } from "../ui/icon.js";
import { closePopover, menuItem, popover } from "../ui/popover.js";
import { attachButton, attachmentList, receiveFiles } from "./attachments.js";
import { todoNumber } from "./card.js";
import { draftsOf, findDraft } from "./draft.js";
import { findTodo } from "./model.js";
import { properties, resetProperties } from "./todo_properties.js";
import { detailField, subjectField } from "./todo_text.js";
import { addTodo, removeTodo, updateTodo } from "./writes.js";

/** @import { Todo } from "./types.js" */

const filing = new Action();
const whole = new Action();

/** @param {number} id */
const saveEdits = (id) => Promise.all(draftsOf(id).map((draft) => draft.save()));

/** @param {number} id */
function leave(id) {
  location.replace(href("todos"));
  focusSoon(`open-${id}`);
}

/** @param {number} id */
export function todoDialog(id) {
  const listed = findTodo(id);
  // A todo that goes while it is being edited stays on screen, with the edit.
  const todo = listed ?? draftsOf(id).find((draft) => draft.changed)?.todo;
  const close = async () => {
    if (!listed) discardEdits(id);
    if ((await saveEdits(id)).every(Boolean)) leave(id);
  };
  /** @param {File[]} files */
  const attach = (files) => filing.run(() => updateTodo(id, {}, files));
  const props = {
    key: id,
    class: "todo-dialog",
    ...(listed && receiveFiles(attach)),
  };
  const head = [
    todoNumber(id),
    listed && h("div.todo-actions", attachButton(attach), removeButton(listed)),
  ];
  return dialog(
    { label: `Todo #${id}`, head, onclose: close, props },
    h("div", { hidden: true, onremove: () => queueMicrotask(() => tidyAfter(id)) }),
    whole.notice(),
    !listed && goneNotice(id, todo),
    todo?.problem && refusalNotice(todo.problem),
    todo && subjectField(todo),
    listed && properties(listed),
    todo && detailField(todo),
    listed && files(listed),
    todo && origin(todo),
  );
}

/**
 * The dialog also goes with the browser's Back, or a link to another todo.
 * @param {number} id
 */
function tidyAfter(id) {
  filing.refusal = null;
  whole.refusal = null;
  resetProperties();
  saveEdits(id);
  redraw();
}

/** @param {number} id */
function discardEdits(id) {
  for (const draft of draftsOf(id)) draft.discard();
}

/**
 * @param {number} id
 * @param {Todo} [edited]
 */
function goneNotice(id, edited) {
  /** @param {"subject" | "detail"} field */
  const text = (field) => findDraft(id, field)?.text ?? edited?.[field];
  const keep = async () => {
    const todo = await whole.run(() =>
      addTodo({ subject: text("subject"), detail: text("detail") }),
    );
    if (!todo) return;
    discardEdits(id);
    go("todos", todo.id);
  };
  return h(
    "div.todo-text",
    h(
      "div.notice.warn",
      { role: "alert" },
      icon("alert"),
      h("p", `Todo #${id} is not on the list. A todo leaves it when it merges or is removed.`),
    ),
    edited &&
      h(
        "div.board-buttons",
        h("button.btn", { onclick: keep, disabled: whole.busy }, "Keep my edit as a new todo"),
      ),
  );
}

/** @param {Todo} todo */
function files(todo) {
  /** @param {string} name */
  const remove = (name) => filing.run(() => updateTodo(todo.id, { removeFiles: [name] }));
  const reveal = (/** @type {Element} */ el) => el.scrollIntoView({ block: "nearest" });
  return [
    attachmentList(todo, remove),
    filing.busy && h("p.muted", { role: "status", oncreate: reveal }, "Saving files…"),
    filing.refusal && h("div", { oncreate: reveal }, filing.notice()),
  ];
}

/** @param {Todo} todo */
function origin({ createdAt, from, stale }) {
  return (
    createdAt &&
    h(
      "p.todo-origin",
      "Added ",
      moment(createdAt),
      from && ` by ${from}`,
      stale && ". Stale: remove it unless it still applies.",
    )
  );
}

/** @param {Todo} todo */
function removeButton({ id, task, files }) {
  const remove = async () => {
    if (!(await whole.run(() => removeTodo(id)))) return;
    discardEdits(id);
    leave(id);
    toast(`Removed #${id}`);
  };
  const warning = [
    task && `${task} is working on it. `,
    files.length > 0 && "Its files go with it. ",
    "This cannot be undone.",
  ];
  return popover(
    {
      id: "remove-todo",
      label: "Remove this todo",
      button: "button.btn.quiet",
      face: [icon("trash"), "Remove"],
    },
    () => [
      h("p.menu-title", warning),
      menuItem({ label: `Remove #${id}`, icon: "trash", class: "danger" }, remove),
      menuItem({ label: "Keep it", icon: "back" }, closePopover),
    ],
  );
}
