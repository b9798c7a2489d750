// The row under an opened todo's subject: its lane and its links.

import { focusSoon, h } from "../lib/dom.js";
import { href } from "../lib/route.js";
import { Action } from "../ui/action.js";
import { toast } from "../ui/announce.js";
import { icon } from "../ui/icon.js";
import { menuItem, popover } from "../ui/popover.js";
import { taskLink } from "./card.js";
import { allLanes, findLane, findTodo, liveColumns, locate, reachable } from "./model.js";
import { describePlace } from "./moves.js";
import { nameField } from "./name_field.js";
import { clearSearch, todoSearch } from "./todo_search.js";
import { laneRef, updateTodo } from "./writes.js";

/** @import { Todo } from "./types.js" */
/** @typedef {"blockedBy" | "blocks"} Link */

const action = new Action();
let namingLane = false;

export function resetProperties() {
  namingLane = false;
  action.refusal = null;
}

/** @param {Todo} todo */
export const properties = (todo) => [
  h(
    "div.properties",
    namingLane ? newLaneName(todo) : laneChoice(todo),
    todo.task && taskLink(todo.task),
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
      reorderings(todo),
    ],
  );
}

/**
 * Moves within the column, for those who cannot drag, or not that far.
 * @param {Todo} todo
 */
function reorderings({ id }) {
  const { column, index = 0 } = locate(liveColumns(), id) ?? {};
  const others = column?.todos.filter((todo) => todo.id !== id) ?? [];
  /** @type {(label: string, name: "top" | "up" | "down", to: number) => unknown} */
  const item = (label, name, to) => {
    const place = others[to] ? { before: others[to].id } : { last: true };
    const move = async () => {
      if (!(await action.run(() => updateTodo(id, place)))) return;
      toast(`Now ${describePlace(liveColumns(), id)}`);
    };
    const disabled = to === index || to < 0 || to > others.length;
    return menuItem({ label, icon: name, disabled }, move);
  };
  return (
    others.length > 0 && [
      h("hr"),
      item("Move to the top", "top", 0),
      item("Move up", "up", index - 1),
      item("Move down", "down", index + 1),
    ]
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
        onopen: clearSearch,
      },
      () => search(todo, link),
    ),
  );
}

/**
 * @param {Todo} todo
 * @param {Link} link
 */
function search(todo, link) {
  const loops = reachable(todo.id, link === "blockedBy" ? "blocks" : "blockedBy");
  return todoSearch({
    pick: ({ id }) => relink(todo, link, id, "blockedBy"),
    omit: ({ id }) => id === todo.id || todo[link].includes(id),
    barred: ({ id }) => loops.has(id),
    note: ({ id }) => loops.has(id) && "makes a loop",
  });
}
