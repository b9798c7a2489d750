import { refetchAll } from "./api.js";
import { redraw } from "./dom.js";
import { adoptServer } from "./session.js";
import { subscribe } from "./stream.js";

/**
 * The repository as the server last described it, by the name of each feed.
 * A feed is undefined until it has arrived, and a new value whenever it changes.
 * @type {import("./types.js").Feeds & Record<string, any>}
 */
export const live = {};

export const connection = {
  offline: false,
  /** Why a feed could not be read, by its name. @type {Map<string, string>} */
  problems: new Map(),
};

/**
 * Lists that change an item at a time, by the event that carries an item.
 * @type {Record<string, {feed: string, key: string, order: (a: any, b: any) => number}>}
 */
const ITEMS = {
  todo: { feed: "todos", key: "id", order: (a, b) => a.position - b.position },
  task: { feed: "tasks", key: "task", order: (a, b) => a.task.localeCompare(b.task) },
};

/** @param {import("./stream.js").News[]} batch */
function apply(batch) {
  /** @type {Map<string, Map<unknown, unknown>>} */
  const edited = new Map();
  for (const { event, data } of batch) {
    const kind = event.replace(/_removed$/, "");
    const list = ITEMS[kind];
    if (event === "server") {
      adoptServer(data);
    } else if (event === "problem") {
      connection.problems.set(data.feed, data.message);
    } else if (!list) {
      live[event] = data;
      connection.problems.delete(event);
    } else if (live[list.feed]) {
      const items =
        edited.get(kind) ??
        new Map(live[list.feed].map((/** @type {any} */ item) => [item[list.key], item]));
      edited.set(kind, items);
      if (kind === event) items.set(data[list.key], data);
      else items.delete(data[list.key]);
    }
  }
  for (const [kind, items] of edited) {
    live[ITEMS[kind].feed] = [...items.values()].sort(ITEMS[kind].order);
  }
}

const CATCH_UP_MS = 2000;

/** @type {Set<() => void>} */
const watchers = new Set();

/**
 * Waits for the feeds to show a change that the server has accepted. They may
 * never, if someone else has changed the same thing since, so the wait is short.
 * @param {() => unknown} shown
 * @returns {Promise<void>}
 */
export function caughtUp(shown) {
  return new Promise((resolve) => {
    const finish = () => {
      watchers.delete(check);
      resolve();
    };
    const check = () => shown() && finish();
    watchers.add(check);
    setTimeout(finish, CATCH_UP_MS);
    check();
  });
}

export function connect() {
  subscribe((batch) => {
    const wasOffline = connection.offline;
    connection.offline = batch === null;
    if (batch) apply(batch);
    for (const check of watchers) check();
    if (wasOffline && batch) refetchAll();
    if (batch?.length || wasOffline !== connection.offline) redraw();
  });
}
