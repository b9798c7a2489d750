// Moving a card, whether by pointer or by keyboard. The board holds still
// while a card is lifted, and shows a drop before the server has agreed to it.

import { focusSoon, redraw } from "../lib/dom.js";
import { Action } from "../ui/action.js";
import { announce } from "../ui/announce.js";
import { isShown } from "./filter.js";
import { liveColumns, locate, NEW_LANE, withMove } from "./model.js";
import { inTurn, laneRef, updateTodo } from "./writes.js";

/** @import { Column, Move } from "./types.js" */

/**
 * @typedef {object} Lift
 * @property {number} id
 * @property {"pointer" | "keyboard"} by
 * @property {Column[]} columns as they stood when it began
 * @property {Move} [target] where letting go would put it
 */

export const moves = {
  /** @type {Lift | undefined} */
  lift: undefined,
  /** The new lane while its name is asked for, with the todo that starts it. @type {{todo?: number} | undefined} */
  naming: undefined,
};

/** @type {Set<Move>} */
const unconfirmed = new Set();
const afterEarlierMoves = inTurn();

/** @type {Map<number, Action>} */
const actions = new Map();

/**
 * What was last asked of a column, whose refusal it shows.
 * @param {number} lane
 */
export function columnAction(lane) {
  const action = actions.get(lane) ?? new Action();
  actions.set(lane, action);
  return action;
}

/** @returns {Column[]} */
export function shownColumns() {
  const { lift, naming } = moves;
  if (lift?.by === "keyboard" && lift.target) return withMove(lift.columns, lift.target);
  if (lift) return lift.columns;
  const starting = naming?.todo ? [{ id: naming.todo, lane: NEW_LANE }] : [];
  return [...unconfirmed, ...starting]
    .reduce(withMove, liveColumns())
    .filter((column) => isShown(column.id));
}

/**
 * @param {number} id
 * @param {Lift["by"]} by
 */
export function liftCard(id, by) {
  moves.lift = undefined;
  moves.naming = undefined;
  moves.lift = { id, by, columns: shownColumns() };
  redraw();
  return moves.lift;
}

export function putBack() {
  moves.lift = undefined;
  announce("Put back.");
}

/**
 * @param {Column[]} columns
 * @param {number} id
 */
export function describePlace(columns, id) {
  const place = locate(columns, id);
  if (!place) return "";
  if (place.column.id === NEW_LANE) return "in a new lane";
  return `${place.index + 1} of ${place.column.todos.length} in ${place.column.name}`;
}

export function dropCard() {
  const { lift } = moves;
  if (!lift?.target) return putBack();
  const { id, lane } = lift.target;
  const after = withMove(lift.columns, lift.target);
  const [from, to] = [locate(lift.columns, id), locate(after, id)];
  if (!to || (from?.column.id === lane && from.index === to.index)) return putBack();

  moves.lift = undefined;
  for (const action of actions.values()) action.refusal = null;
  if (lane === NEW_LANE) return startNaming(id);
  // The cards below it may have left the lane while the board held still.
  const present = liveColumns().find((column) => column.id === lane)?.todos ?? [];
  const below = to.column.todos.slice(to.index + 1);
  const before = below.find((todo) => present.some((other) => other.id === todo.id))?.id;
  announce(`Dropped ${describePlace(after, id)}.`);
  sendMove({ id, lane, before });
}

/** @param {Move} move */
function sendMove(move) {
  const place = move.before ? { before: move.before } : { last: true };
  const request = () => updateTodo(move.id, { lane: laneRef(move.lane), ...place });
  unconfirmed.add(move);
  columnAction(move.lane).run(() =>
    afterEarlierMoves(request).finally(() => unconfirmed.delete(move)),
  );
}

/** @param {number} [todo] */
export function startNaming(todo) {
  moves.naming = { todo };
  focusSoon("new-lane-name");
}
