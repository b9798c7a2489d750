// The box at a column's foot that adds todos. It is ready for the next one at
// once, while those before it are still on their way.

import { afterRedraw, focusSoon, h, redraw } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { Action, refusalNotice } from "../ui/action.js";
import { announce, toast } from "../ui/announce.js";
import { icon } from "../ui/icon.js";
import { attachButton, receiveFiles } from "./attachments.js";
import { setShown } from "./filter.js";
import { findLane, UNTRIAGED } from "./model.js";
import { textField } from "./text_field.js";
import { addTodo, inTurn, laneRef } from "./writes.js";

/** @import { Column } from "./types.js" */

/**
 * @typedef {object} Entry
 * @property {number} lane
 * @property {string} text its first line is the subject, and the rest the detail
 * @property {File[]} files
 * @property {Action} action
 * @property {number} newest the highest number on the board when it was sent
 */

const FIELD = "composer";

const box = {
  /** The column that it is open in. @type {number | undefined} */
  lane: undefined,
  text: "",
  /** @type {File[]} */
  files: [],
  refusal: "",
};

/** @type {Set<Entry>} */
const entries = new Set();
const afterEarlierEntries = inTurn();

addEventListener("beforeunload", (event) => {
  if (entries.size > 0 || (box.lane !== undefined && box.text.trim())) event.preventDefault();
});

/** A lane goes when its last todo merges. What was being typed in it must not. */
export function followVanishedLane() {
  for (const entry of entries) entry.lane = findLane(entry.lane)?.id ?? UNTRIAGED;
  if (box.lane === undefined || findLane(box.lane)) return;
  box.lane = UNTRIAGED;
  setShown([UNTRIAGED], true);
  toast("That lane is gone, so this todo goes to Untriaged");
  afterRedraw(() => document.getElementById(FIELD)?.scrollIntoView({ inline: "center" }));
}

/** @param {number} lane */
const showFoot = (lane) =>
  afterRedraw(() => {
    const cards = document.getElementById(`cards-${lane}`);
    cards?.scrollTo(0, cards.scrollHeight);
  });

/** @param {string} text */
function split(text) {
  const [subject, ...rest] = text.trim().split("\n");
  return { subject: subject.trim(), detail: rest.join("\n").replace(/^\n+/, "") };
}

/** @param {number} lane */
function submit(lane) {
  focusSoon(FIELD);
  if (!box.text.trim()) return;
  const entry = { lane, text: box.text, files: box.files, action: new Action(), newest: 0 };
  Object.assign(box, { text: "", files: [], refusal: "" });
  entries.add(entry);
  showFoot(lane);
  deliver(entry);
}

/** @param {Entry} entry */
async function deliver(entry) {
  const request = () => {
    entry.newest = Math.max(0, ...(live.todos ?? []).map((todo) => todo.id));
    return addTodo({ ...split(entry.text), lane: laneRef(entry.lane) }, entry.files);
  };
  entry.newest = Infinity;
  const todo = await entry.action.run(() => afterEarlierEntries(request));
  if (todo) {
    entries.delete(entry);
    announce(`Added #${todo.id}`);
  } else if (box.lane === entry.lane && !box.text && !box.files.length) {
    entries.delete(entry);
    const { text, files, action } = entry;
    Object.assign(box, { text, files, refusal: action.refusal?.message });
  }
  if (box.lane === entry.lane) showFoot(entry.lane);
  redraw();
}

/**
 * What was entered and is not on the board: still on its way, or refused
 * while the box was in use for the next.
 * @param {Column} column
 */
export function cardsOnTheirWay({ id, todos }) {
  return [...entries].flatMap((entry) => {
    const { subject } = split(entry.text);
    const { refusal } = entry.action;
    // The feed can bring a todo before the answer to the request does.
    const arrived = () => todos.some((todo) => todo.id > entry.newest && todo.subject === subject);
    if (entry.lane !== id || (!refusal && arrived())) return [];
    return h(
      "li.card.unsent",
      h(
        "div.card-body",
        h("p", entry.text),
        refusal
          ? [
              refusalNotice(refusal.message),
              h(
                "div.board-buttons",
                h("button.btn", { onclick: () => deliver(entry) }, "Try again"),
                h("button.btn.quiet", { onclick: () => entries.delete(entry) }, "Discard"),
              ),
            ]
          : h("div.card-facts", "Adding…"),
      ),
    );
  });
}

/** @param {Column} column */
export function composer({ id: lane, name }) {
  const open = () => {
    box.lane = lane;
    focusSoon(FIELD);
    showFoot(lane);
  };
  const close = () => {
    Object.assign(box, { lane: undefined, refusal: "" });
    focusSoon(`add-todo-${lane}`);
  };
  if (box.lane !== lane) {
    const props = { id: `add-todo-${lane}`, "aria-label": `Add a todo to ${name}`, onclick: open };
    return h("button.column-add", props, icon("plus"), "Add a todo");
  }
  /** @param {File[]} files */
  const attach = (files) => {
    box.files = [...box.files, ...files];
    focusSoon(FIELD);
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key === "Escape" && !event.defaultPrevented && !event.isComposing) close();
  };
  return h(
    "div.composer",
    { ...receiveFiles(attach), onkeydown },
    textField({
      id: FIELD,
      label: `New todo in ${name}`,
      placeholder: "What needs doing? @ names a file",
      value: box.text,
      write: (text) => {
        box.text = text;
      },
      enter: () => submit(lane),
    }),
    box.files.length > 0 && h("div.composer-files", box.files.map(waitingFile)),
    box.refusal && refusalNotice(box.refusal),
    h(
      "div.board-buttons",
      h("button.btn.primary", { onclick: () => submit(lane) }, "Add"),
      attachButton(attach),
      h("button.icon-btn.composer-close", { "aria-label": "Put away", onclick: close }, icon("x")),
    ),
  );
}

/** @param {File} file */
function waitingFile(file) {
  const drop = () => {
    box.files = box.files.filter((other) => other !== file);
    focusSoon(FIELD);
  };
  return h(
    "span.chip",
    h("span.truncate", file.name),
    h("button.chip-remove", { "aria-label": `Remove ${file.name}`, onclick: drop }, icon("x")),
  );
}
