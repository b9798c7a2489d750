import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { href } from "../lib/route.js";
import { rowAge } from "../lib/time.js";
import { icon } from "../ui/icon.js";
import { overlapsOf } from "./forecast.js";
import { needsOf } from "./needs.js";

/** @import { Task } from "../lib/types.js" */

/** @param {Task} task */
export function taskRow(task) {
  const [need, ...others] = needsOf(task);
  const clashes = overlapsOf(task.task).some((pair) => pair.conflicts.length > 0);
  const since = need?.since ?? task.createdAt;
  return h(
    "li",
    { key: task.task },
    h(
      "a.row.task-row",
      { id: `task-${task.task}`, href: href("tasks", task.task) },
      statusMark(task),
      h(
        "span.task-main",
        h(
          "span.task-title",
          h("span.task-name.truncate", task.task),
          statusChip(task),
          others.length > 0 && h("span.chip", `+${others.length} more`),
          clashes && h("span.chip.bad", icon("conflict"), "Will conflict"),
        ),
        need
          ? h("span.task-need", withCode(need.text))
          : h("span.task-about.truncate", about(task)),
      ),
      diffStat(task),
      progressBar(task),
      since && rowAge(since),
    ),
  );
}

/**
 * Agents put names in backticks, even in a line that is not markdown.
 * @param {string} text
 */
export const withCode = (text) =>
  text.split(/`([^`\n]+)`/).map((part, place) => (place % 2 ? h("code", part) : part));

/** @param {Task} task */
export const parentOf = (task) => live.tasks?.find((other) => other.branch === task.base);

/** @param {Task} task */
function about(task) {
  const parent = parentOf(task);
  const todos = (live.todos ?? []).filter((todo) => todo.task === task.task);
  return [parent && `On ${parent.task}`, ...todos.map((todo) => `#${todo.id} ${todo.subject}`)]
    .filter(Boolean)
    .join(" · ");
}

/**
 * Plain work gets no chip, so that anything else stands out.
 * @param {Task} task
 */
export function statusChip(task) {
  const [need] = needsOf(task);
  if (need) return h("span.chip", { class: need.tone }, need.label);
  if (task.status === "merging") return h("span.chip.info", "Merging");
  if (task.status === "delivered") return h("span.chip.info", "Pull request");
  if (task.status === "escalated") return h("span.chip", "Answered");
  if (task.interrupted) return h("span.chip.warn", "Interrupted");
  return task.operation && h("span.chip", `Mid-${task.operation}`);
}

/** @param {Task} task */
export function statusMark(task) {
  const [need] = needsOf(task);
  if (need) {
    return h(
      "span.task-mark",
      { class: need.tone },
      icon(need.tone === "bad" ? "alert" : "question"),
    );
  }
  return h("span.task-mark", { class: { info: task.status === "merging" } }, icon("branch"));
}

/** @param {Task} task */
export function diffStat({ added, removed }) {
  return h(
    "span.task-stat",
    Boolean(added || removed) && [h("span.good", `+${added}`), " ", h("span.bad", `−${removed}`)],
  );
}

/** @param {Task} task */
export function progressBar(task) {
  const { done, total } = task.progress ?? { done: 0, total: 0 };
  if (total === 0) return h("span.task-progress", "No steps");
  return h(
    "span.task-progress",
    {
      role: "progressbar",
      "aria-label": "Plan",
      "aria-valuemax": total,
      "aria-valuenow": done,
      "aria-valuetext": `${done} of ${total} steps done`,
    },
    h("span.meter", h("span", { style: { width: `${(done / total) * 100}%` } })),
    h("span", `${done}/${total}`),
  );
}
