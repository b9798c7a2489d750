import { fetched } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { href } from "../lib/route.js";
import { count } from "../lib/words.js";
import { refusalNotice } from "../ui/action.js";
import { icon } from "../ui/icon.js";
import { section } from "../ui/page.js";

/** @import { Overlap } from "./types.js" */

/** A forecast reads every worktree, so busy agents must not keep one running. */
const REST_MS = 3000;
const PAIRS_SHOWN = 5;
const FILES_SHOWN = 4;

let stamp = Symbol("forecast");
/** @type {unknown} */
let forecastTasks;
let resting = false;
let showAll = false;

function refresh() {
  stamp = Symbol("forecast");
}

/** @returns {{data?: Overlap[], error?: Error, loading: boolean}} */
export function currentForecast() {
  if (forecastTasks !== live.tasks && !resting && !document.hidden) {
    forecastTasks = live.tasks;
    resting = true;
    refresh();
    setTimeout(() => {
      resting = false;
      redraw();
    }, REST_MS);
  }
  return fetched("/api/overlap", stamp);
}

export function forecast() {
  const { data, error, loading } = currentForecast();
  const pairs = worstFirst(data ?? []);
  const clashes = pairs.filter((pair) => pair.conflicts.length > 0).length;
  const toggle = () => {
    showAll = !showAll;
  };
  const note = [
    clashes > 0 && count(clashes, "conflict"),
    h(
      "button.icon-btn.forecast-refresh",
      {
        "aria-label": "Forecast again",
        title: "Forecast again",
        "aria-busy": loading,
        onclick: refresh,
      },
      icon("refresh"),
    ),
  ];
  return section(
    { title: "Forecast", note },
    error && refusalNotice(error.message),
    pairs.length > 0 && overlapList(showAll ? pairs : pairs.slice(0, PAIRS_SHOWN)),
    pairs.length > PAIRS_SHOWN &&
      h(
        "button.btn.quiet",
        { onclick: toggle },
        showAll ? "Show fewer" : `Show all ${pairs.length}`,
      ),
    pairs.length === 0 &&
      !error &&
      h("p.panel.quiet-panel", data ? "No tasks are in each other’s way." : "Comparing the tasks…"),
  );
}

/** @param {Overlap[]} pairs */
export const worstFirst = (pairs) =>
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
  const link = (name) => h("a.task-name.task-link", { href: href("tasks", name) }, name);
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
