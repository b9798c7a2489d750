import { afterRedraw, focusSoon, h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { icon } from "../ui/icon.js";
import { card } from "./card.js";
import { cardsOnTheirWay, composer } from "./composer.js";
import { laneHead } from "./lane_head.js";
import { NEW_LANE, UNTRIAGED } from "./model.js";
import { columnAction, moves, startNaming } from "./moves.js";
import { nameField } from "./name_field.js";
import { rememberScroll } from "./scroll.js";
import { addLane, updateTodo } from "./writes.js";

/** @import { Column } from "./types.js" */

/** @param {Column} column */
export function column(column) {
  const { id, name, todos } = column;
  const target = moves.lift?.by === "pointer" ? moves.lift.target : undefined;
  const coming = cardsOnTheirWay(column);
  return h(
    "section.column",
    { key: id, "data-lane": id, "aria-label": name, class: { target: target?.lane === id } },
    laneHead(column),
    columnAction(id).notice(),
    h(
      "ol.cards",
      {
        ...rememberScroll("top"),
        id: `cards-${id}`,
        class: { "drop-last": target?.lane === id && !target.before },
      },
      todos.map((todo, index) => card(todo, id, index)),
      coming,
    ),
    todos.length + coming.length === 0 && h("p.column-empty", whyEmpty(id)),
    composer(column),
  );
}

/** @param {number} lane */
function whyEmpty(lane) {
  if (lane !== UNTRIAGED) return "Drag todos here, in the order that one agent should do them.";
  if (live.todos?.length) return "Everything is in a lane. New todos land here.";
  return [
    "Nothing to do yet. Add a todo here, or with ",
    h("code", "git arbor todo add"),
    ". Agents add what they come across.",
  ];
}

/**
 * The end of the board: a button, a place to drop a card, or the new lane's name.
 * @param {Column} column holds the todo that starts the lane, if one does
 */
export function newLaneColumn({ todos }) {
  const { lift, naming } = moves;
  const action = columnAction(NEW_LANE);
  const stop = () => {
    moves.naming = undefined;
    action.refusal = null;
  };
  /** @param {string} name */
  const save = async (name) => {
    const todo = naming?.todo;
    const lane = await action.run(async () =>
      todo ? (await updateTodo(todo, { newLane: name })).lane : (await addLane(name)).id,
    );
    if (!lane) return;
    stop();
    focusSoon(todo ? `grip-${todo}` : `add-todo-${lane}`);
    afterRedraw(() =>
      document.querySelector(`[data-lane="${lane}"]`)?.scrollIntoView({ inline: "nearest" }),
    );
  };
  const returnTo = naming?.todo ? `grip-${naming.todo}` : "add-lane";
  return h(
    "section.column.new-lane",
    {
      key: NEW_LANE,
      "data-lane": NEW_LANE,
      "aria-label": "New lane",
      class: { naming, open: lift, target: lift?.target?.lane === NEW_LANE },
    },
    naming && nameField({ id: "new-lane-name", action, save, stop, returnTo, submit: "Add" }),
    action.notice(),
    todos.length > 0 && h("ol.cards", card(todos[0], NEW_LANE, 0)),
    lift && !todos.length && h("p.new-lane-hint", icon("plus"), "Drop here to start a lane"),
    !lift &&
      !naming &&
      h(
        "button.column-add",
        { id: "add-lane", onclick: () => startNaming() },
        icon("plus"),
        "Add another lane",
      ),
  );
}
