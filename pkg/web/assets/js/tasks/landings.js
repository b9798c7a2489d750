import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { href } from "../lib/route.js";
import { rowAge } from "../lib/time.js";
import { shortCommit } from "../lib/words.js";
import { icon } from "../ui/icon.js";
import { section } from "../ui/page.js";

/** @import { LogEntry } from "../lib/types.js" */

const SHOWN = 8;
const LANDING_ACTIONS = ["merge", "submit"];

/** @type {Record<string, string>} */
const FAILURES = {
  tests_failed: "Gate failed",
  conflict: "Conflicts with its base",
  merge_failed: "Could not land",
};

/** @param {LogEntry} entry */
const isAttempt = (entry) =>
  entry.landed ||
  entry.reason === "tests_failed" ||
  (LANDING_ACTIONS.includes(entry.action) && (entry.reason ?? "") in FAILURES);

/** The landings and the failures to land, newest first. */
export const attempts = () => (live.log ?? []).filter(isAttempt).reverse();

/** The median of the latest gates that passed, or 0. */
export function usualGateMs() {
  const times = attempts().flatMap((entry) => (entry.landed && entry.gateMs ? [entry.gateMs] : []));
  const latest = times.slice(0, 9).sort((a, b) => a - b);
  return latest[latest.length >> 1] ?? 0;
}

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.max(1, Math.round(ms / 1000));
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

/** @param {LogEntry} entry */
export const outputName = (entry) => entry.output?.split("/").at(-1);

export function landings() {
  const latest = attempts().slice(0, SHOWN);
  return section(
    { title: "Latest landings" },
    latest.length === 0
      ? h("p.panel.quiet-panel", "Nothing has landed yet.")
      : h(
          "ol.panel",
          latest.map((entry) => attemptRow(entry, entry.task ?? entry.action)),
        ),
  );
}

/**
 * A failed gate leads to its output, and anything else to its task.
 * @param {LogEntry} entry
 * @param {string} [title] left out where the task is plain
 */
export function attemptRow(entry, title) {
  const output = (!title || entry.reason === "tests_failed") && outputName(entry);
  const place = entry.task && (output ? [entry.task, output] : title && [entry.task]);
  return h(
    "li",
    { key: `${entry.at} ${entry.task}` },
    h(
      place ? "a.row.landing" : "div.row.landing",
      { href: place && href("tasks", ...place) },
      h(
        "span.task-mark",
        { class: entry.landed ? "good" : "bad" },
        icon(entry.landed ? "done" : "alert"),
      ),
      h(
        "span.task-main",
        title && h("span.task-name.truncate", title),
        h(title ? "span.task-about.truncate" : "span", outcome(entry)),
      ),
      output && h("span.chip", icon("terminal"), "Output"),
      rowAge(entry.at),
    ),
  );
}

/** @param {LogEntry} entry */
export function outcome(entry) {
  if (entry.landed) {
    const hook = entry.reason === "hook_failed" ? ", but postMerge failed" : "";
    if (entry.commit === entry.from) return `Had nothing to land on ${entry.base}${hook}`;
    return `Landed on ${entry.base} as ${shortCommit(entry.commit ?? "")}${hook}`;
  }
  const after =
    entry.gateMs && entry.reason === "tests_failed" ? ` after ${duration(entry.gateMs)}` : "";
  const during = LANDING_ACTIONS.includes(entry.action) ? "" : ` in ${entry.action}`;
  return `${FAILURES[entry.reason ?? ""]}${after}${during}`;
}
