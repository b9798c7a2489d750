import { send } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { asOnScreen } from "../lib/terminal.js";
import { refusalNotice } from "../ui/action.js";

/** @import { Entry } from "./types.js" */

const POLL_MS = 400;

/** Reads a run's transcript for as long as it is on screen and may grow. */
class Tail {
  /** @type {Entry[]} */
  entries = [];
  offset = 0;
  loaded = false;
  running = false;
  stopped = false;
  reading = false;
  /** @type {import("../lib/api.js").Refusal | null} */
  refusal = null;

  /** @param {string} run */
  constructor(run) {
    this.path = `/api/runs/${encodeURIComponent(run)}`;
  }

  async follow() {
    this.reading = true;
    while (!this.stopped) {
      // The read that starts after the run's end is the one that has it all.
      const wasRunning = this.running;
      if (!document.hidden || !wasRunning) await this.readOn(wasRunning);
      if (!wasRunning && this.refusal?.reason !== "offline") break;
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
    this.reading = false;
  }

  /** @param {boolean} running */
  async readOn(running) {
    try {
      const { entries, offset } = await send("GET", `${this.path}?offset=${this.offset}`);
      if (this.loaded && !this.refusal && entries.length === 0) return;
      for (const entry of entries) this.append(entry);
      Object.assign(this, { offset, loaded: true, refusal: null });
    } catch (error) {
      const refusal = /** @type {any} */ (error);
      // A run is announced a moment before its transcript exists.
      if (running && refusal.reason === "not_found") return;
      this.refusal = refusal;
    }
    redraw();
  }

  /** @param {Entry} entry */
  append(entry) {
    const last = this.entries.at(-1);
    if (last?.kind === entry.kind)
      this.entries.splice(-1, 1, { ...last, text: last.text + entry.text });
    else this.entries.push(entry);
  }
}

/** @type {Map<string, Tail>} */
const tails = new Map();

/** Entries never change, so a long transcript costs a redraw little. @type {WeakMap<Entry, import("../lib/dom.js").VNode>} */
const drawn = new WeakMap();

/**
 * @param {string} run
 * @param {boolean} running
 */
export function transcript(run, running) {
  const tail = tails.get(run) ?? new Tail(run);
  const isNew = !tails.has(run);
  tails.set(run, tail);
  tail.running = running;
  if (!tail.reading && (isNew || running)) tail.follow();
  const onremove = () => {
    tail.stopped = true;
    tails.delete(run);
  };
  const silent = tail.entries.every((entry) => entry.kind === "prompt");
  const ended = tail.loaded && !running;
  return h(
    "div.transcript",
    // Read aloud, a stream of words would drown the messages around it.
    { "aria-live": "off", onremove },
    tail.entries.map((entry) => {
      const node = drawn.get(entry) ?? entryItem(entry);
      drawn.set(entry, node);
      return node;
    }),
    tail.refusal && refusalNotice(tail.refusal.message),
    silent &&
      !tail.refusal &&
      h("p.muted", ended ? "The agent printed nothing." : "Waiting for output…"),
  );
}

/** @param {Entry} entry */
function entryItem({ kind, text }) {
  const words = h("p.printed", { "data-kind": kind }, asOnScreen(text));
  return kind === "prompt" ? h("details", h("summary", "Prompt"), words) : words;
}
