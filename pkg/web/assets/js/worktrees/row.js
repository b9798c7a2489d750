import { h } from "../lib/dom.js";
import { href } from "../lib/route.js";
import { canManage } from "../lib/session.js";
import { byteSize, count, shortCommit } from "../lib/words.js";
import { copy } from "../ui/copy.js";
import { icon } from "../ui/icon.js";
import { askToRemove, removalPrompt } from "./remove.js";

/** @import { Worktree } from "./types.js" */

/**
 * @param {Worktree} tree
 * @param {number} [size] in bytes, once measured
 */
export function worktreeRow(tree, size) {
  const name = tree.task ?? tree.path.slice(tree.path.lastIndexOf("/") + 1);
  const branch = tree.branch ?? (tree.head ? `detached at ${shortCommit(tree.head)}` : "detached");
  return h(
    "li.worktree",
    { key: tree.id, "data-name": name },
    h(
      "div.row",
      h(
        "div.worktree-main",
        h(
          "div.worktree-title",
          tree.task
            ? h("a.worktree-name.truncate", { href: href("tasks", tree.task) }, name)
            : h("span.worktree-name.truncate", name),
          chips(tree),
        ),
        h(
          "div.worktree-facts",
          h("span.worktree-branch", icon("branch"), h("span.truncate", { title: branch }, branch)),
          h(
            "button.worktree-path",
            { title: tree.path, "aria-label": `Copy ${tree.path}`, onclick: () => copy(tree.path) },
            icon("folder"),
            h("span.truncate", h("bdi", tree.path)),
          ),
        ),
      ),
      size !== undefined && h("span.worktree-size", byteSize(size)),
      tree.managed &&
        canManage() &&
        h(
          "button.icon-btn",
          {
            id: `remove-${tree.id}`,
            "aria-label": `Remove ${name}`,
            onclick: () => askToRemove(tree),
          },
          icon("trash"),
        ),
    ),
    removalPrompt(tree),
  );
}

/** @param {Worktree} tree */
function chips(tree) {
  const faults = [
    tree.operation && `Mid-${tree.operation}`,
    tree.uncommitted > 0 && `${count(tree.uncommitted, "file")} uncommitted`,
    tree.unpushed > 0 && `${count(tree.unpushed, "commit")} unpushed`,
  ].filter(Boolean);
  return [
    tree.missing && h("span.chip.bad", "Directory gone"),
    tree.clean && !tree.missing && h("span.chip.good", "Clean"),
    !tree.clean && faults.length === 0 && h("span.chip.bad", "Unreadable"),
    faults.map((fault) => h("span.chip.warn", fault)),
    Boolean(tree.ahead) && h("span.chip", `${tree.ahead} ahead`),
    tree.status === "escalated" && h("span.chip.warn", "Escalated"),
    tree.status === "delivered" && h("span.chip.info", "Pull request"),
    tree.lease === "held" && h("span.chip.info", "In use"),
    tree.locked && h("span.chip", icon("lock"), "Locked"),
  ];
}
