// An edit of a todo's subject or detail, from the first keystroke until the
// server has it. It is saved only over the text that it began from.

import { send } from "../lib/api.js";
import { redraw } from "../lib/dom.js";
import { Action } from "../ui/action.js";
import { findTodo } from "./model.js";
import { inTurn, updateTodo } from "./writes.js";

/** @import { Todo } from "./types.js" */
/** @typedef {"subject" | "detail"} Field */

/** @type {Map<string, Draft>} */
const drafts = new Map();
const afterEarlierSaves = inTurn();

addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.changed)) event.preventDefault();
});

/**
 * @param {number} id
 * @param {Field} field
 */
export const findDraft = (id, field) => drafts.get(`${id} ${field}`);

/** @param {number} id */
export const draftsOf = (id) =>
  [findDraft(id, "subject"), findDraft(id, "detail")].filter((draft) => draft !== undefined);

/** @param {number} id */
export const hasUnsavedEdit = (id) => draftsOf(id).some((draft) => draft.stuck);

/**
 * @param {Todo} todo
 * @param {Field} field
 */
export function startDraft(todo, field) {
  const draft = findDraft(todo.id, field) ?? new Draft(todo, field);
  drafts.set(`${todo.id} ${field}`, draft);
  return draft;
}

export class Draft {
  action = new Action();
  /** Whether the last try to save it failed. */
  stuck = false;
  /** What is on its way to the server, and so nobody else's edit. @type {string | undefined} */
  #sending;

  /**
   * @param {Todo} todo
   * @param {Field} field
   */
  constructor(todo, field) {
    this.field = field;
    this.base = todo[field];
    this.text = todo[field];
    this.known = todo;
  }

  get changed() {
    return this.text !== this.base;
  }

  /** The latest that is known of the todo, from the feed or from an answer. */
  get todo() {
    const fed = findTodo(this.known.id);
    return fed && fed.revision >= this.known.revision ? fed : this.known;
  }

  /** What someone else has made of the same field meanwhile, if anything. */
  get theirs() {
    const now = this.todo[this.field];
    return [this.base, this.text, this.#sending].includes(now) ? undefined : now;
  }

  discard() {
    const key = `${this.known.id} ${this.field}`;
    if (drafts.get(key) === this) drafts.delete(key);
    this.base = this.text;
  }

  /** Saves it over the other edit, which the person has now seen. */
  overwrite() {
    this.base = this.todo[this.field];
    return this.save();
  }

  /** @returns {Promise<boolean>} whether nothing is left unsaved */
  async save() {
    const saved = await this.action.run(() => afterEarlierSaves(() => this.#send()));
    this.stuck = !saved;
    if (saved) this.discard();
    redraw();
    return Boolean(saved);
  }

  async #send() {
    while (this.changed) {
      if (this.theirs !== undefined) return false;
      const { text, field, todo } = this;
      this.#sending = field === "subject" ? text.trim() : text;
      try {
        this.known = await updateTodo(todo.id, { [field]: text, revision: todo.revision });
        this.base = this.known[field];
        if (this.text === text) this.text = this.base;
      } catch (error) {
        if (/** @type {any} */ (error).reason !== "conflict") throw error;
        // Their edit may be to another part of the todo.
        this.known = await send("GET", `/api/todos/${todo.id}`);
      } finally {
        this.#sending = undefined;
      }
    }
    return true;
  }
}
