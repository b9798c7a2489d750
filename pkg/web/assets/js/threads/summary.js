import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { href } from "../lib/route.js";
import { icon } from "../ui/icon.js";

/** @import { ThreadSummary } from "./types.js" */

/** @type {Record<string, [label: string, tone: string]>} */
const STATUSES = {
  open: ["Open", ""],
  waiting: ["Waits for subtasks", ""],
  delivered: ["Pull request", "info"],
  parked: ["Parked", "warn"],
  merged: ["Merged", "good"],
  done: ["Done", "good"],
  removed: ["Removed", ""],
  unknown: ["Unreadable", "bad"],
};

/** @param {string | null} task null for the product thread */
export const threadOf = (task) => live.threads?.find((thread) => thread.task === task);

/** @param {string | null} task */
export const threadHref = (task) =>
  task === null ? href("threads", "product") : href("threads", "task", task);

/** @param {string | null} task */
export const threadPath = (task) =>
  task === null ? "/api/product-thread" : `/api/threads/${encodeURIComponent(task)}`;

/** @param {ThreadSummary} thread */
export const isFinished = (thread) => ["merged", "done", "removed"].includes(thread.status);

/** @param {ThreadSummary} thread */
export function threadChip(thread) {
  if (thread.running.length > 0) {
    return h(
      "span.chip.info",
      h("span.pulse"),
      thread.stage,
      h("span.visually-hidden", " is working"),
    );
  }
  if (thread.task === null && !thread.problem) return null;
  const [label, tone] = STATUSES[thread.status] ?? [thread.status, ""];
  return h("span.chip", { class: tone }, label);
}

/**
 * The way to a task's thread, if it has one.
 * @param {string} task
 */
export const threadButton = (task) =>
  threadOf(task) && h("a.btn", { href: threadHref(task) }, icon("comment"), "Thread");
