// What the board shows, worked out from the live todos and lanes.

import { live } from "../lib/live.js";

/** @import { Column, Lane, Move, Todo } from "./types.js" */

/** The column of the todos that are in no lane. */
export const UNTRIAGED = 0;
/** The column at the end, where a lane starts. */
export const NEW_LANE = -1;

/** @type {WeakMap<Todo[], Map<number, Todo>>} */
const indexes = new WeakMap();

/** @param {number} id */
export function findTodo(id) {
  const todos = live.todos ?? [];
  if (!indexes.has(todos)) indexes.set(todos, new Map(todos.map((todo) => [todo.id, todo])));
  return indexes.get(todos)?.get(id);
}

/** @returns {Lane[]} Untriaged, and then the lanes */
export const allLanes = () => [{ id: UNTRIAGED, name: "Untriaged" }, ...(live.lanes ?? [])];

/** @param {number | null} id */
export const findLane = (id) => allLanes().find((lane) => lane.id === (id ?? UNTRIAGED));

/** @returns {Column[]} a column for each lane, and the one where a lane starts */
export function liveColumns() {
  const lanes = [...allLanes(), { id: NEW_LANE, name: "a new lane" }];
  const byLane = Map.groupBy(live.todos ?? [], (todo) => findLane(todo.lane)?.id ?? UNTRIAGED);
  return lanes.map(({ id, name }) => ({ id, name, todos: byLane.get(id) ?? [] }));
}

/**
 * @param {Column[]} columns
 * @param {number} id a todo's
 */
export function locate(columns, id) {
  for (const column of columns) {
    const index = column.todos.findIndex((todo) => todo.id === id);
    if (index >= 0) return { column, index, todo: column.todos[index] };
  }
  return undefined;
}

/**
 * @param {Column[]} columns
 * @param {Move} move
 * @returns {Column[]} as they would be after it
 */
export function withMove(columns, { id, lane, before }) {
  const moving = locate(columns, id)?.todo;
  if (!moving || !columns.some((column) => column.id === lane)) return columns;
  return columns.map((column) => {
    const todos = column.todos.filter((todo) => todo !== moving);
    if (column.id === lane) {
      const index = todos.findIndex((todo) => todo.id === before);
      todos.splice(index < 0 ? todos.length : index, 0, moving);
    }
    return { ...column, todos };
  });
}

/**
 * What blocks a todo that its lane's order does not already show.
 * @param {Todo} todo
 * @returns {string} such as "Blocked by #177 in Licensing", or nothing
 */
export function outsideBlockers(todo) {
  const names = todo.blockedBy.flatMap((id) => {
    const blocker = findTodo(id);
    if (!blocker || (todo.lane !== null && blocker.lane === todo.lane)) return [];
    return `#${id} in ${findLane(blocker.lane)?.name}`;
  });
  return names.length ? `Blocked by ${names.join(", ")}` : "";
}

/**
 * A todo and all that can be reached from it by one kind of link.
 * @param {number} start
 * @param {"blockedBy" | "blocks"} link
 */
export function reachable(start, link) {
  const reached = new Set([start]);
  for (const id of reached) {
    for (const next of findTodo(id)?.[link] ?? []) reached.add(next);
  }
  return reached;
}
