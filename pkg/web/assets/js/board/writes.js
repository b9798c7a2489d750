// The board's requests. Each returns once the page shows its outcome.

import { send } from "../lib/api.js";
import { caughtUp } from "../lib/live.js";
import { findLane, findTodo, UNTRIAGED } from "./model.js";

/** @import { Lane, Todo } from "./types.js" */

/** @param {number} lane */
export const laneRef = (lane) => (lane === UNTRIAGED ? "none" : String(lane));

/**
 * @param {object} fields
 * @param {File[]} files
 */
function body(fields, files) {
  if (!files.length) return fields;
  const form = new FormData();
  form.append("json", JSON.stringify(fields));
  for (const file of files) form.append("files", file);
  return form;
}

/** @param {Todo} saved */
async function shown(saved) {
  /** @param {Todo} [todo] */
  const state = (todo) => String([todo?.revision, todo?.lane, todo?.position, todo?.blockedBy]);
  await caughtUp(() => state(findTodo(saved.id)) === state(saved) && findLane(saved.lane));
  return saved;
}

/**
 * @param {object} fields
 * @param {File[]} files
 */
export const addTodo = (fields, files = []) =>
  send("POST", "/api/todos", body(fields, files)).then(shown);

/**
 * @param {number} id
 * @param {object} fields
 * @param {File[]} files
 */
export const updateTodo = (id, fields, files = []) =>
  send("PATCH", `/api/todos/${id}`, body(fields, files)).then(shown);

/** @param {number} id */
export const removeTodo = (id) => send("DELETE", `/api/todos/${id}`);

/** @param {Lane} saved */
async function laneShown(saved) {
  await caughtUp(() => findLane(saved.id)?.name === saved.name);
  return saved;
}

/** @param {string} name */
export const addLane = (name) => send("POST", "/api/lanes", { name }).then(laneShown);

/**
 * @param {number} id
 * @param {{name?: string, moveTo?: string}} fields
 */
export const updateLane = (id, fields) => send("PATCH", `/api/lanes/${id}`, fields).then(laneShown);

/** @param {number} id */
export const removeLane = (id) => send("DELETE", `/api/lanes/${id}`);

/** Makes a function that runs pieces of work one after another, in the order asked. */
export function inTurn() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @type {<T>(work: () => Promise<T>) => Promise<T>} */
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
