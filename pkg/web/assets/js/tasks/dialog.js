import { fetched } from "../lib/api.js";
import { focusSoon, h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { go, href } from "../lib/route.js";
import { moment } from "../lib/time.js";
import { count } from "../lib/words.js";
import { threadButton } from "../threads/summary.js";
import { refusalNotice } from "../ui/action.js";
import { command, copy } from "../ui/copy.js";
import { dialog } from "../ui/dialog.js";
import { icon } from "../ui/icon.js";
import { loading, section } from "../ui/page.js";
import { overlapList, overlapsOf } from "./forecast.js";
import { attemptRow, attempts } from "./landings.js";
import { needsOf } from "./needs.js";
import { planSection, questionsSection, settledSection } from "./plan.js";
import { diffStat, parentOf, progressBar, statusChip, statusMark, withCode } from "./row.js";

/** @import { Task } from "../lib/types.js" */
/** @import { Child } from "../lib/dom.js" */

const ATTEMPTS_SHOWN = 3;
const FILES_SHOWN = 30;

/** @param {string} name */
export function taskDialog(name) {
  const task = live.tasks?.find((candidate) => candidate.task === name);
  const head = [task && statusMark(task), h("h2.truncate", name), task && statusChip(task)];
  const props = { key: name, class: { "task-sheet": task } };
  return dialog(
    { label: name, head, onclose: () => backToRow(name), props },
    task ? details(task) : aftermath(name),
  );
}

/**
 * The browser cannot give the focus back to a row that has moved to another list.
 * @param {string} name
 */
function backToRow(name) {
  go("tasks");
  queueMicrotask(() => document.activeElement?.matches("a, button") || focusSoon(`task-${name}`));
}

/** @param {string} name of a task that is not under way */
function aftermath(name) {
  const landed = attempts().find((entry) => entry.task === name)?.landed;
  return [
    h("p.muted", landed ? "This task has landed." : "No such task is under way."),
    h("div.task-actions", threadButton(name)),
    history(name),
  ];
}

/** @param {Task} task */
function details(task) {
  const { data: shown, error } = fetched(`/api/tasks/${encodeURIComponent(task.task)}`, task);
  const overlaps = overlapsOf(task.task);
  // The plan shows questions in full.
  const needs = needsOf(task).filter((need) => need.label !== "Question");
  return [
    needs.map((need) =>
      h(
        "div.task-ask",
        h(
          "div.notice",
          { class: need.tone },
          icon("alert"),
          h("p", h("b", need.label), ": ", withCode(need.text)),
        ),
        need.command && command(need.command),
      ),
    ),
    facts(task),
    h(
      "div.task-actions",
      Boolean(task.ahead) &&
        h("a.btn", { href: href("review", task.task) }, icon("diff"), "Review changes"),
      threadButton(task.task),
    ),
    error && refusalNotice(error.message),
    // What lies under the questions waits for them, so that it does not jump under a finger.
    shown || error
      ? [
          shown && questionsSection(shown),
          history(task.task, task),
          overlaps.length > 0 && section({ title: "Forecast" }, overlapList(overlaps, FILES_SHOWN)),
          shown && [planSection(shown), settledSection(shown)],
        ]
      : loading(),
  ];
}

/** @param {Task} task */
function facts(task) {
  /**
   * @param {string} name
   * @param {Child} value
   */
  const fact = (name, value) => value && h("div", h("dt", name), h("dd", value));
  const parent = parentOf(task);
  const todos = (live.todos ?? []).filter((todo) => todo.task === task.task);
  const { worktree } = task;
  return h(
    "dl.task-facts",
    fact("Progress", progressBar(task)),
    fact(
      "Lands on",
      parent ? h("a.plain-link", { href: href("tasks", parent.task) }, parent.task) : task.base,
    ),
    fact(
      "Changes",
      task.ahead !== null &&
        (task.ahead ? [count(task.ahead, "commit"), diffStat(task)] : "No commits yet"),
    ),
    fact("Started", task.createdAt && moment(task.createdAt)),
    fact(
      "Lease",
      { held: "Held by a command", stale: "Stale: its holder has stopped" }[String(task.lease)],
    ),
    fact(
      "Merges",
      task.mergeAttempts > 0 &&
        `${task.mergeAttempts} failed, ${count(task.attemptsLeft, "attempt")} left`,
    ),
    todos.map((todo) =>
      fact(
        "Todo",
        h("a.plain-link.truncate", { href: href("todos", todo.id) }, `#${todo.id} ${todo.subject}`),
      ),
    ),
    fact(
      "Worktree",
      worktree &&
        h(
          "button.task-path",
          { "aria-label": `Copy ${worktree}`, title: worktree, onclick: () => copy(worktree) },
          h("code.truncate", worktree),
          icon("copy"),
        ),
    ),
  );
}

/**
 * @param {string} name
 * @param {Task} [task] an older task may have had its name
 */
function history(name, task) {
  const since = Date.parse(task?.createdAt ?? "") || 0;
  const own = attempts().filter((entry) => entry.task === name && Date.parse(entry.at) >= since);
  return (
    own.length > 0 &&
    section(
      { title: "Merges" },
      h(
        "ol.panel",
        own.slice(0, ATTEMPTS_SHOWN).map((entry) => attemptRow(entry)),
      ),
    )
  );
}
