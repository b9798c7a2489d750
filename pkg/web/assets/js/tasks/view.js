import { h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { count } from "../lib/words.js";
import { empty, loading, page, section } from "../ui/page.js";
import { rowKeys } from "../ui/rows.js";
import { taskDialog } from "./dialog.js";
import { forecast } from "./forecast.js";
import { attempts, landings } from "./landings.js";
import { needsOf, needyTasks } from "./needs.js";
import { outputDialog } from "./output.js";
import { taskRow } from "./row.js";
import { train } from "./train.js";

/** @import { Task } from "../lib/types.js" */

/** @type {import("../views.js").View} */
export const tasksView = {
  id: "tasks",
  title: "Tasks",
  icon: "tasks",
  badge: () => needyTasks().length,
  render([name, output]) {
    const { tasks } = live;
    if (!tasks) return page({ title: "Tasks" }, loading());
    const total = tasks.length > 0 && h("span.muted", count(tasks.length, "task"));
    return [
      page({ title: "Tasks", actions: total }, overview(tasks)),
      name && (output ? outputDialog(name, output) : taskDialog(name)),
    ];
  },
};

/** @param {Task[]} tasks */
function overview(tasks) {
  const idle = tasks.length === 0 && !live.queue?.length;
  if (idle) return [noTasks(), attempts().length > 0 && landings()];

  /**
   * @param {string} title
   * @param {Task[]} listed
   */
  const list = (title, listed) =>
    listed.length > 0 &&
    section({ title, note: listed.length }, h("ul.panel", listed.map(taskRow)));
  return h(
    "div.tasks",
    rowKeys,
    h("div.tasks-wide", list("Needs you", needyTasks()), train()),
    h(
      "div.tasks-list",
      list(
        "In progress",
        tasks.filter((task) => needsOf(task).length === 0),
      ),
    ),
    h("div.tasks-side", forecast(), landings()),
  );
}

const noTasks = () =>
  empty({
    icon: "branch",
    title: "No tasks under way",
    text: [
      "A task is one agent’s branch and worktree. Start one with ",
      h("code", "git arbor add <name>"),
      ", or hand an agent a todo from the board.",
    ],
  });
