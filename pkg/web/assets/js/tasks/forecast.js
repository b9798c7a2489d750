import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { href } from "../lib/route.js";
import { count } from "../lib/words.js";
import { icon } from "../ui/icon.js";
import { section } from "../ui/page.js";

/** @import { Overlap } from "./types.js" */

const PAIRS_SHOWN = 5;
const FILES_SHOWN = 4;

let showAll = false;

export function forecast() {
  const pairs = worstFirst(live.overlap ?? []);
  if (pairs.length === 0) {
    const text = live.overlap ? "No tasks are in each other’s way." : "Comparing the tasks…";
    return section({ title: "Forecast" }, h("p.panel.quiet-panel", text));
  }
  const clashes = pairs.filter((pair) => pair.conflicts.length > 0).length;
  const toggle = () => {
    showAll = !showAll;
  };
  return section(
    { title: "Forecast", note: clashes > 0 && count(clashes, "conflict") },
    overlapList(showAll ? pairs : pairs.slice(0, PAIRS_SHOWN)),
    pairs.length > PAIRS_SHOWN &&
      h(
        "button.btn.quiet",
        { onclick: toggle },
        showAll ? "Show fewer" : `Show all ${pairs.length}`,
      ),
  );
}

/** @param {string} task */
export const overlapsOf = (task) =>
  worstFirst(
    (live.overlap ?? []).filter(
      (pair) => pair.task === task || (!pair.base && pair.other === task),
    ),
  );

/** @param {Overlap[]} pairs */
const worstFirst = (pairs) =>
  [...pairs].sort((a, b) => Math.sign(b.conflicts.length) - Math.sign(a.conflicts.length));

/**
 * @param {Overlap[]} pairs
 * @param {number} most how many files to name for each
 */
export const overlapList = (pairs, most = FILES_SHOWN) =>
  h(
    "ul.panel",
    pairs.map((pair) => overlapRow(pair, most)),
  );

/**
 * @param {Overlap} pair
 * @param {number} most
 */
function overlapRow(pair, most) {
  const clashing = new Set(pair.conflicts);
  const files = [...new Set([...pair.conflicts, ...pair.files])];
  /** @param {string} name */
  const link = (name) => h("a.task-name.plain-link", { href: href("tasks", name) }, name);
  /** @param {string} path */
  const file = (path) =>
    h(
      "li.mono",
      { class: { bad: clashing.has(path) } },
      path,
      clashing.has(path) && h("span.visually-hidden", " conflicts"),
    );
  return h(
    "li.row.overlap",
    { key: `${pair.task} ${pair.other} ${pair.base}` },
    h(
      "span.task-mark",
      { class: { bad: clashing.size } },
      icon(clashing.size ? "conflict" : "file"),
    ),
    h(
      "div.task-main",
      h(
        "p",
        link(pair.task),
        h("span.muted", clashing.size ? " will conflict with " : " shares files with "),
        pair.base ? h("span.task-name", pair.other) : link(pair.other),
      ),
      h(
        "ul.overlap-files",
        files.slice(0, most).map(file),
        files.length > most && h("li", `and ${files.length - most} more`),
      ),
    ),
  );
}
