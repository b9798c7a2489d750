import { todosView } from "./board/view.js";
import { inboxView } from "./inbox/view.js";
import { live } from "./lib/live.js";
import { currentRoute } from "./lib/route.js";
import { tasksView } from "./tasks/view.js";
import { onDemand } from "./ui/on_demand.js";

/**
 * @typedef {object} View
 * @property {string} id the first part of its address
 * @property {string} title
 * @property {import("./ui/icon.js").IconName} icon
 * @property {(args: string[]) => import("./lib/dom.js").Child} render gets the rest of the address
 * @property {() => number} [badge] how many things in it need the person
 * @property {() => boolean} [listed] whether the navigation offers it; it does by default
 * @property {string} [parent] the view to mark as current, for one that is not listed
 */

/**
 * In the order of the navigation. The first is the home page.
 * @type {View[]}
 */
export const views = [
  todosView,
  tasksView,
  inboxView,
  {
    id: "review",
    icon: "diff",
    parent: "inbox",
    listed: () => false,
    ...onDemand("Review", async () => (await import("./review/view.js")).render),
  },
  {
    id: "threads",
    icon: "comment",
    // The runner is opt-in, and so is its part of the page.
    listed: () => Boolean(live.threads?.length) || currentRoute()[0] === "threads",
    ...onDemand("Threads", async () => (await import("./threads/view.js")).render),
  },
  {
    id: "worktrees",
    icon: "folder",
    ...onDemand("Worktrees", async () => (await import("./worktrees/view.js")).render),
  },
];
