import { todosView } from "./board/view.js";
import { inboxView } from "./inbox/view.js";
import { reviewAction, reviewView } from "./review/view.js";
import { tasksView } from "./tasks/view.js";
import { threadsView } from "./threads/view.js";
import { worktreesView } from "./worktrees/view.js";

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
export const views = [todosView, tasksView, inboxView, reviewView, threadsView, worktreesView];

/**
 * What other views offer in a task's dialog.
 * @type {((task: import("./lib/types.js").Task) => import("./lib/dom.js").Child)[]}
 */
export const taskActions = [reviewAction];
