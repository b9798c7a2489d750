import { live } from "../lib/live.js";

/** @import { Task } from "../lib/types.js" */

/**
 * Why a task cannot go on without the person.
 * @typedef {{label: string, text: string, tone: "warn" | "bad", since?: string, command?: string}} Need
 */

/** @type {Record<string, string>} */
const LABELS = {
  question: "Question",
  review: "Review",
  escalation: "Escalated",
  budget: "Out of attempts",
};

/**
 * @param {Task} task
 * @returns {Need[]} the one that says most comes first
 */
export function needsOf(task) {
  const asked = (live.inbox ?? [])
    .filter((item) => item.task === task.task)
    .map(
      (item) =>
        /** @type {Need} */ ({
          label: LABELS[item.kind] ?? "Waiting",
          text: item.summary,
          tone: "warn",
          since: item.since,
          command: item.command,
        }),
    );
  const damage = damageTo(task);
  return damage ? [damage, ...asked] : asked;
}

/**
 * @param {Task} task
 * @returns {Need | undefined}
 */
function damageTo(task) {
  const broken = /** @type {const} */ ({ tone: "bad", command: "git arbor doctor" });
  if (task.status === "orphaned") {
    return { ...broken, label: "Orphaned", text: "Its worktree is gone or broken." };
  }
  if (task.status === "unknown") {
    return { ...broken, label: "Unreadable", text: task.problem ?? "Its record cannot be read." };
  }
  return undefined;
}

/** The tasks that need the person, the longest wait first. */
export function needyTasks() {
  /** @param {Task} task */
  const since = (task) => Date.parse(needsOf(task)[0].since ?? "") || 0;
  return (live.tasks ?? [])
    .filter((task) => needsOf(task).length > 0)
    .sort((a, b) => since(a) - since(b));
}
