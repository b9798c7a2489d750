import { fetched } from "../lib/api.js";
import { h } from "../lib/dom.js";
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
import { taskActions } from "../views.js";
import { currentForecast, overlapList, worstFirst } from "./forecast.js";
import { attemptRow, attempts } from "./landings.js";
import { needsOf } from "./needs.js";
import { planSections } from "./plan.js";
import { concerns, diffStat, parentOf, progressBar, statusChip, statusMark } from "./row.js";

/** @import { Task } from "../lib/types.js" */
/** @import { Child } from "../lib/dom.js" */

const ATTEMPTS_SHOWN = 3;
const FILES_SHOWN = 30;

/** @param {string} name */
export function taskDialog(name) {
  const task = live.tasks?.find((candidate) => candidate.task === name);
  const head = [task && statusMark(task), h("h2.truncate", name), task && statusChip(task)];
  return dialog(
    { label: name, head, onclose: () => go("tasks"), props: { key: name } },
    task
      ? details(task)
      : [h("p.muted", "No such task is under way."), h("div.task-actions", threadButton(name))],
    history(name, task),
  );
}

/** @param {Task} task */
function details(task) {
  const { data: shown, error } = fetched(`/api/tasks/${encodeURIComponent(task.task)}`, task);
  const overlaps = (currentForecast().data ?? []).filter((pair) => concerns(pair, task.task));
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
          h("p", h("b", need.label), ": ", need.text),
        ),
        need.command && command(need.command),
      ),
    ),
    facts(task),
    h(
      "div.task-actions",
      taskActions.map((action) => action(task)),
      threadButton(task.task),
    ),
    error && refusalNotice(error.message),
    shown ? planSections(shown) : !error && loading(),
    overlaps.length > 0 &&
      section({ title: "Forecast" }, overlapList(worstFirst(overlaps), FILES_SHOWN)),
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
      parent ? h("a.task-link", { href: href("tasks", parent.task) }, parent.task) : task.base,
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
        h("a.task-link.truncate", { href: href("todos", todo.id) }, `#${todo.id} ${todo.subject}`),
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
