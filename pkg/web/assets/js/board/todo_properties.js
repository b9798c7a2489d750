// The row under an opened todo's subject: its lane and its links.

import { focusSoon, h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { href } from "../lib/route.js";
import { Action } from "../ui/action.js";
import { icon } from "../ui/icon.js";
import { menuItem, popover } from "../ui/popover.js";
import { allLanes, findLane, findTodo, reachable } from "./model.js";
import { nameField } from "./name_field.js";
import { laneRef, updateTodo } from "./writes.js";

/** @import { Todo } from "./types.js" */
/** @typedef {"blockedBy" | "blocks"} Link */

const MOST_RESULTS = 50;

const action = new Action();
let namingLane = false;
let query = "";

export function resetProperties() {
  namingLane = false;
  action.refusal = null;
}

/** @param {Todo} todo */
export const properties = (todo) => [
  h(
    "div.properties",
    namingLane ? newLaneName(todo) : laneChoice(todo),
    links(todo, "blockedBy", "Blocked by"),
    links(todo, "blocks", "Blocking"),
  ),
  action.notice(),
];

/** @param {Todo} todo */
function laneChoice(todo) {
  const current = findLane(todo.lane);
  /** @param {import("./types.js").Lane} lane */
  const option = ({ id, name }) => {
    const here = id === current?.id;
    const label = [h("span.truncate", name), here && h("span.end", icon("check"))];
    const move = () => updateTodo(todo.id, { lane: laneRef(id), last: true });
    return menuItem({ key: id, label, "aria-current": here }, () => here || action.run(move));
  };
  const startLane = () => {
    namingLane = true;
  };
  return popover(
    {
      id: "todo-lane",
      label: `Lane: ${current?.name}`,
      button: "button.chip.lane-choice",
      face: [icon("board"), h("span.truncate", current?.name), icon("down")],
    },
    () => [
      allLanes().map(option),
      h("hr"),
      menuItem({ label: "A new lane…", icon: "plus" }, startLane),
    ],
  );
}

/** @param {Todo} todo */
function newLaneName(todo) {
  const returnTo = "todo-lane";
  /** @param {string} name */
  const save = async (name) => {
    if (!(await action.run(() => updateTodo(todo.id, { newLane: name })))) return;
    resetProperties();
    focusSoon(returnTo);
  };
  const stop = resetProperties;
  return nameField({ id: "todo-lane-name", action, save, stop, returnTo, submit: "Add" });
}

/**
 * A link is kept by the todo that is blocked, whichever end it is made from.
 * @param {Todo} todo
 * @param {Link} link
 * @param {number} other
 * @param {"blockedBy" | "removeBlockedBy"} change
 */
function relink(todo, link, other, change) {
  const [blocked, blocker] = link === "blockedBy" ? [todo.id, other] : [other, todo.id];
  return action.run(() => updateTodo(blocked, { [change]: [blocker] }));
}

/**
 * @param {Todo} todo
 * @param {Link} link
 * @param {string} title
 */
function links(todo, link, title) {
  const adder = `link-${link}`;
  /** @param {number} id */
  const chip = (id) => {
    const subject = findTodo(id)?.subject;
    const unlink = () => {
      focusSoon(adder);
      return relink(todo, link, id, "removeBlockedBy");
    };
    return h(
      "span.chip",
      { key: id },
      h("a", { href: href("todos", id), title: subject }, `#${id}`),
      h("button.chip-remove", { "aria-label": `Unlink #${id}`, onclick: unlink }, icon("x")),
    );
  };
  const onopen = () => {
    query = "";
  };
  return h(
    "div.property",
    { role: "group", "aria-label": title },
    h("span.muted", title),
    todo[link].map(chip),
    popover(
      {
        id: adder,
        label: `${title}: add a todo`,
        button: "button.chip",
        face: icon("plus"),
        onopen,
      },
      () => search(todo, link),
    ),
  );
}

/**
 * The todos that have every word, or whose number begins so; an exact number first.
 * @param {string} typed
 */
function matching(typed) {
  const words = typed.toLowerCase().match(/\S+/g) ?? [];
  const exact = Number(typed.trim().replace("#", ""));
  /** @type {(todo: Todo, word: string) => boolean} */
  const has = (todo, word) =>
    String(todo.id).startsWith(word.replace(/^#/, "")) ||
    (!/^#\d+$/.test(word) && `${todo.subject} ${todo.detail}`.toLowerCase().includes(word));
  return (live.todos ?? [])
    .filter((todo) => words.every((word) => has(todo, word)))
    .sort((a, b) => Number(b.id === exact) - Number(a.id === exact));
}

/**
 * @param {Todo} todo
 * @param {Link} link
 */
function search(todo, link) {
  const loops = reachable(todo.id, link === "blockedBy" ? "blocks" : "blockedBy");
  const found = matching(query).filter(({ id }) => id !== todo.id && !todo[link].includes(id));
  /** @param {Todo} other */
  const result = ({ id, subject }) => {
    const label = [
      h("span.muted", `#${id}`),
      h("span.truncate", subject),
      loops.has(id) && h("span.end", "makes a loop"),
    ];
    const props = { key: id, label, title: subject, disabled: loops.has(id) };
    return menuItem(props, () => relink(todo, link, id, "blockedBy"));
  };
  return h(
    "div.link-search",
    h("input.input", {
      "aria-label": "Search the todos",
      placeholder: "Number or words",
      autocomplete: "off",
      value: query,
      oninput: (/** @type {any} */ { target }) => {
        query = target.value;
      },
      onkeydown: (/** @type {any} */ event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        event.target.parentElement.querySelector(".menu-item")?.click();
      },
    }),
    found.slice(0, MOST_RESULTS).map(result),
    found.length === 0 && h("p.menu-title", query ? "No todo matches." : "There is no other todo."),
    found.length > MOST_RESULTS &&
      h("p.menu-title", `${found.length - MOST_RESULTS} more. Type to narrow them down.`),
  );
}
