import { send } from "../lib/api.js";
import { Action } from "../ui/action.js";
import { Memo } from "./memo.js";
import { Portion } from "./portion.js";
import { taskApi } from "./text.js";

/** @import { Change, Diff, FileDiff, Line } from "./types.js" */

/** How many unchanged lines one press reveals. */
export const REVEALED_AT_ONCE = 40;

/**
 * Unchanged lines that are not on screen, by their new numbers. Adding shift gives the old ones.
 * @typedef {{first: number, last: number, shift: number, heading: string}} Gap
 */

let nextId = 0;

/** One file of the diff on screen: whether it is open, and the lines loaded so far. */
export class FileState {
  id = `file-${nextId++}`;
  open = false;
  loading = new Action();
  /** @type {FileDiff | undefined} */
  content;
  /** @type {(Line | Gap)[]} */
  rows = [];
  drawnRows = new Portion(250);
  card = new Memo();
  entry = new Memo();
  /** @type {Map<Line, Memo>} */
  drawnLines = new Map();

  /**
   * @param {Diff} diff
   * @param {Change} change
   */
  constructor(diff, change) {
    this.diff = diff;
    this.change = change;
  }

  /** @param {Promise<void>} [ahead] a load to let finish first */
  async show(ahead) {
    if (!this.open) this.drawnRows.reset();
    this.open = true;
    if (this.content || this.loading.busy) return;
    const { task, from, head } = this.diff;
    const address = taskApi(task, "diff/file", { path: this.change.path, from, head });
    await this.loading.run(async () => {
      await ahead;
      this.content = /** @type {FileDiff} */ (await send("GET", address));
      this.rows = withGaps(this.content);
    });
  }

  /**
   * Loads the top or the bottom of a gap, and returns the lines that took its place.
   * @param {Gap} gap
   * @param {"top" | "bottom"} end
   * @returns {Promise<Line[] | undefined>}
   */
  reveal(gap, end) {
    const first = end === "top" ? gap.first : Math.max(gap.first, gap.last - REVEALED_AT_ONCE + 1);
    const last = Math.min(gap.last, first + REVEALED_AT_ONCE - 1);
    const { task, from, head } = this.diff;
    const query = { path: this.change.path, from, head, first: `${first}`, last: `${last}` };
    return this.loading.run(async () => {
      /** @type {Line[]} */
      const lines = await send("GET", taskApi(task, "diff/lines", query));
      const revealed = lines.map((line) => ({ ...line, old: (line.new ?? 0) + gap.shift }));
      const parts = [
        ...(first > gap.first ? [{ ...gap, last: first - 1, heading: "" }] : []),
        ...revealed,
        ...(last < gap.last ? [{ ...gap, first: last + 1 }] : []),
      ];
      this.rows = this.rows.flatMap((row) => (row === gap ? parts : [row]));
      return revealed;
    });
  }
}

/** @param {FileDiff} content */
function withGaps({ hunks, newLines }) {
  /** @type {(Line | Gap)[]} */
  const rows = [];
  let next = 1;
  let shift = 0;
  for (const { heading, lines } of hunks) {
    const starts = lines.find((line) => line.new)?.new ?? next;
    if (starts > next) rows.push({ first: next, last: starts - 1, shift, heading });
    for (const line of lines) {
      rows.push(line);
      if (line.new) next = line.new + 1;
      shift += { added: -1, removed: 1, context: 0 }[line.kind];
    }
  }
  if (next <= newLines) rows.push({ first: next, last: newLines, shift, heading: "" });
  return rows;
}
