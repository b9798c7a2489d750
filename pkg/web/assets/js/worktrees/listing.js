// The worktrees are no feed: listing them looks into each, which is worth doing
// only while someone is looking. And nothing watches uncommitted files.

import { send } from "../lib/api.js";
import { redraw } from "../lib/dom.js";
import { live } from "../lib/live.js";

const REST_MS = 2000;

export const listing = {
  /** @type {import("./types.js").Worktree[] | undefined} */
  rows: undefined,
  /** @type {import("../lib/api.js").Refusal | null} */
  refusal: null,
};

let shown = false;
let timer = 0;
let tasksSeen = "";
/** @type {Promise<void>} */
let latest = Promise.resolve();
let waiting = false;

/** Reads the list again, after any reading that is under way. */
export function relist() {
  if (!waiting) latest = latest.then(read);
  waiting = true;
  return latest;
}

async function read() {
  waiting = false;
  clearTimeout(timer);
  if (!shown) return;
  const began = performance.now();
  try {
    if (!document.hidden || !listing.rows) listing.rows = await send("GET", "/api/worktrees");
    listing.refusal = null;
  } catch (error) {
    listing.refusal = /** @type {any} */ (error);
  }
  // A slow listing rests longer, to leave the machine to the agents.
  timer = setTimeout(relist, Math.max(REST_MS, 5 * (performance.now() - began)));
  redraw();
}

/** The list is kept fresh for as long as an element with these props is drawn. */
export const keepListing = {
  onupdate() {
    const tasks = live.tasks?.map((task) => task.id).join() ?? "";
    if (!shown || tasks !== tasksSeen) relist();
    shown = true;
    tasksSeen = tasks;
  },
  onremove() {
    shown = false;
  },
};
