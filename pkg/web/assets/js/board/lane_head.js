import { focusSoon, h } from "../lib/dom.js";
import { href } from "../lib/route.js";
import { toast } from "../ui/announce.js";
import { copy } from "../ui/copy.js";
import { icon } from "../ui/icon.js";
import { menuItem, popover } from "../ui/popover.js";
import { taskLink } from "./card.js";
import { allLanes, UNTRIAGED } from "./model.js";
import { columnAction } from "./moves.js";
import { nameField } from "./name_field.js";
import { laneRef, removeLane, updateLane } from "./writes.js";

/** @import { Column } from "./types.js" */

/** The lane whose name is being edited, and the name that it had then. @type {Column | undefined} */
let renaming;
let choosingTarget = false;

/** @param {number} lane */
const copyPrompt = (lane) => copy(`[ARBOR LANE ${lane}]`);

/** @param {Column} lane */
export function laneHead(lane) {
  const { length } = lane.todos;
  const unit = h("span.visually-hidden", length === 1 ? " todo" : " todos");
  const size = h("span.column-size", length, unit);
  if (lane.id === UNTRIAGED) {
    return h("header.column-head", h("div.column-title", h("h2.lane-name", lane.name), size));
  }
  const rename = () => {
    renaming = lane;
  };
  const name = h(
    "button.lane-name.truncate",
    { id: `lane-name-${lane.id}`, title: `Rename ${lane.name}`, onclick: rename },
    lane.name,
  );
  return h(
    "header.column-head",
    renaming?.id === lane.id
      ? renameField(renaming)
      : h("div.column-title", h("h2", name), size, menu(lane, rename)),
    agents(lane),
  );
}

/** @param {Column} lane */
function renameField(lane) {
  const id = `rename-${lane.id}`;
  const returnTo = `lane-name-${lane.id}`;
  const action = columnAction(lane.id);
  const stop = () => {
    if (renaming === lane) renaming = undefined;
    action.refusal = null;
  };
  /** @param {string} name */
  const save = async (name) => {
    if (!(await action.run(() => updateLane(lane.id, { name })))) return;
    if (document.activeElement?.id === id) focusSoon(returnTo);
    stop();
  };
  return nameField({ id, current: lane.name, action, save, stop, returnTo });
}

/** @param {Column} lane */
function agents({ id, todos }) {
  const taken = todos.filter((todo) => todo.task);
  if (!taken.length) {
    const title = `Copy [ARBOR LANE ${id}], the prompt that sets an agent on this lane`;
    const start = { title, onclick: () => copyPrompt(id) };
    return h("div.lane-agent", h("button.lane-start", start, icon("play"), "Start lane"));
  }
  return [...Map.groupBy(taken, (todo) => todo.task ?? "")].map(([task, held]) =>
    h(
      "div.lane-agent",
      taskLink(task),
      " is on ",
      held.map((todo) => h("a", { href: href("todos", todo.id) }, `#${todo.id}`)),
    ),
  );
}

/**
 * @param {Column} lane
 * @param {() => void} rename
 */
function menu(lane, rename) {
  const action = columnAction(lane.id);
  /** @param {boolean} value */
  const choosing = (value) => () => {
    choosingTarget = value;
  };
  const remove = async () => {
    if (!(await action.run(() => removeLane(lane.id)))) return;
    toast(`Removed ${lane.name}${lane.todos.length ? "; its todos are untriaged" : ""}`);
  };
  const targets = () => [
    h("p.menu-title", "Move all its todos to the end of"),
    allLanes()
      .filter((other) => other.id !== lane.id)
      .map((other) =>
        menuItem({ key: other.id, label: h("span.truncate", other.name) }, () =>
          action.run(() => updateLane(lane.id, { moveTo: laneRef(other.id) })),
        ),
      ),
  ];
  const items = () => [
    menuItem({ label: "Copy its prompt", icon: "copy" }, () => copyPrompt(lane.id)),
    menuItem({ label: "Rename", icon: "edit" }, rename),
    menuItem(
      { label: "Move all todos to…", icon: "arrow", stayOpen: true, disabled: !lane.todos.length },
      choosing(true),
    ),
    h("hr"),
    menuItem({ label: "Remove lane", icon: "trash", class: "danger" }, remove),
  ];
  return popover(
    {
      id: `lane-menu-${lane.id}`,
      label: `Menu of ${lane.name}`,
      button: "button.icon-btn",
      face: icon("more"),
      onopen: choosing(false),
    },
    choosingTarget ? targets : items,
  );
}
