import { h } from "../lib/dom.js";
import { go, href } from "../lib/route.js";
import { age } from "../lib/time.js";
import { count } from "../lib/words.js";
import { toast } from "../ui/announce.js";
import { copy } from "../ui/copy.js";
import { icon } from "../ui/icon.js";
import { markdown } from "../ui/markdown.js";
import { receiveFiles } from "./attachments.js";
import { hasUnsavedEdit } from "./draft.js";
import { cardKey, heldByKeyboard, toggleLift } from "./drag_keys.js";
import { pressCard } from "./drag_pointer.js";
import { findTodo, outsideBlockers, UNTRIAGED } from "./model.js";
import { columnAction, moves, putBack } from "./moves.js";
import { updateTodo } from "./writes.js";

/** @import { VNode } from "../lib/dom.js" */
/** @import { Todo } from "./types.js" */

/** Far more than two lines, yet a detail of a megabyte is not laid out for them. */
const PREVIEW_LENGTH = 2000;

/** @type {WeakMap<Todo, {look: string, node: VNode}>} */
const drawn = new WeakMap();

/**
 * A card is described again only when its todo or its look has changed, so a
 * keystroke costs little on a board of hundreds.
 * @param {Todo} todo
 * @param {number} lane the column that it is shown in
 * @param {number} index
 */
export function card(todo, lane, index) {
  const look = lookOf(todo, lane, index);
  const known = drawn.get(todo);
  if (known?.look === JSON.stringify(look)) return known.node;
  const node = describe(todo, look);
  drawn.set(todo, { look: JSON.stringify(look), node });
  return node;
}

/**
 * @param {Todo} todo
 * @param {number} lane
 * @param {number} index
 */
function lookOf(todo, lane, index) {
  const { lift } = moves;
  return {
    lane,
    step: lane === UNTRIAGED ? 0 : index + 1,
    held: heldByKeyboard(todo.id),
    left: lift?.by === "pointer" && lift.id === todo.id,
    below: lift?.by === "pointer" && lift.target?.before === todo.id,
    blocked: outsideBlockers(todo),
    unsaved: hasUnsavedEdit(todo.id),
    mentions: todo.mentions.map(({ id }) => findTodo(id)?.subject),
  };
}

/**
 * @param {Todo} todo
 * @param {ReturnType<typeof lookOf>} look
 */
function describe(todo, look) {
  const { id } = todo;
  /** @param {File[]} files */
  const attach = async (files) => {
    if (!(await columnAction(look.lane).run(() => updateTodo(id, {}, files)))) return;
    toast(`Attached ${count(files.length, "file")} to #${id}`);
  };
  return h(
    "li.card",
    {
      ...receiveFiles(attach),
      key: id,
      id: `card-${id}`,
      "data-id": id,
      class: { held: look.held, left: look.left, "drop-above": look.below, taken: todo.task },
      onpointerdown: pressCard,
      ondragstart: (/** @type {Event} */ event) => event.preventDefault(),
      onkeydown: (/** @type {KeyboardEvent} */ event) => cardKey(event, id),
      onclick: (/** @type {any} */ { target }) => target.closest("a, button") || go("todos", id),
    },
    look.step > 0 && h("span.card-step", h("span.visually-hidden", "Step "), look.step),
    h(
      "div.card-body",
      h("a.card-subject", { id: `open-${id}`, href: href("todos", id) }, todo.subject),
      !look.step &&
        todo.detailHtml &&
        h("div.card-detail", markdown(todo.detailHtml.slice(0, PREVIEW_LENGTH))),
      facts(todo, look),
    ),
    h(
      "button.card-grip",
      {
        id: `grip-${id}`,
        "aria-label": `Move #${id}`,
        "aria-describedby": "move-help",
        "aria-pressed": look.held,
        // A click that no pointer made is Space, Enter or a screen reader.
        onclick: (/** @type {MouseEvent} */ event) => event.detail === 0 && toggleLift(id),
        onblur: () => heldByKeyboard(id) && putBack(),
      },
      icon("grip"),
    ),
  );
}

/**
 * @param {Todo} todo
 * @param {ReturnType<typeof lookOf>} look
 */
function facts(todo, { blocked, unsaved }) {
  const files = count(todo.files.length, "file");
  return h(
    "div.card-facts",
    todoNumber(todo.id),
    blocked &&
      h(
        "button.card-blocked",
        // A finger cannot hover, so a tap says it too.
        { title: blocked, "aria-label": blocked, onclick: () => toast(blocked) },
        icon("hourglass"),
      ),
    todo.task && taskLink(todo.task),
    todo.files.length > 0 &&
      h("span.card-files", { role: "img", title: files, "aria-label": files }, [
        icon("clip"),
        todo.files.length,
      ]),
    todo.stale && h("span.card-stale", icon("clock"), `stale, ${age(todo.createdAt ?? "")}`),
    todo.problem && h("span.card-problem", icon("alert"), "unreadable"),
    unsaved && h("span.card-problem", icon("edit"), "not saved"),
  );
}

/**
 * A todo's number, which copies the reference that agents read.
 * @param {number} id
 */
export function todoNumber(id) {
  const reference = `[ARBOR TODO #${id}]`;
  const label = `Copy ${reference}`;
  return h(
    "button.todo-number",
    { title: label, "aria-label": label, onclick: () => copy(reference) },
    `#${id}`,
  );
}

/** @param {string} task */
export const taskLink = (task) =>
  h("a.task-link", { href: href("tasks", task) }, icon("branch"), h("span.truncate", task));
