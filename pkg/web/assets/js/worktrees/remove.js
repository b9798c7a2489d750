import { send } from "../lib/api.js";
import { focusSoon, h } from "../lib/dom.js";
import { canManage } from "../lib/session.js";
import { count } from "../lib/words.js";
import { Action, refusalNotice } from "../ui/action.js";
import { command } from "../ui/copy.js";
import { icon } from "../ui/icon.js";
import { relist } from "./listing.js";

/** @import { Worktree } from "./types.js" */

/** @type {{id: string, action: Action} | null} */
let asked = null;
/** The task that was removed last, while it is worth saying how to get it back. */
let removed = "";

/** @param {Worktree} tree */
export function askToRemove(tree) {
  asked = { id: tree.id, action: new Action() };
  focusSoon("keep-worktree");
}

/**
 * The question under a row, and then the refusal if there is one.
 * @param {Worktree} tree
 */
export function removalPrompt(tree) {
  if (asked?.id !== tree.id) return null;
  const { action } = asked;
  const force = action.refusal?.reason === "dirty";
  const keep = () => {
    asked = null;
    focusSoon(`remove-${tree.id}`);
  };
  const remove = async () => {
    await send("DELETE", `/api/worktrees/${encodeURIComponent(tree.id)}?force=${force}`);
    await relist();
    removed = tree.task ?? "";
    if (asked?.action === action) asked = null;
    focusSoon("worktree-removed");
  };
  return h(
    "div.worktree-prompt",
    { onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && keep() },
    action.refusal ? refusalNotice(action.refusal.message) : h("p", consequences(tree)),
    h(
      "div.form-buttons",
      h("button.btn", { id: "keep-worktree", onclick: keep }, "Keep"),
      h(
        "button.btn.danger",
        {
          id: "remove-worktree",
          disabled: action.busy || !canManage(),
          // The second click of a double one must not answer a refusal that nobody has read.
          onclick: (/** @type {MouseEvent} */ event) =>
            (force && event.detail > 1) || action.run(remove),
        },
        force ? "Save and remove" : "Remove",
      ),
    ),
  );
}

/** @param {Worktree} tree */
function consequences({ ownBranch, branch, ahead }) {
  if (!ownBranch) return `Remove this worktree? The branch ${branch} stays.`;
  const saved = ahead
    ? ` Its work (${count(ahead, "commit")}) has not landed, and is saved first.`
    : "";
  return `Remove this worktree and the branch ${branch}?${saved}`;
}

/** @param {Worktree[]} rows */
export function removedNotice(rows) {
  if (rows.some((tree) => tree.task === removed)) removed = "";
  const dismiss = () => {
    removed = "";
  };
  return (
    removed &&
    h(
      "div.notice.worktree-removed",
      { id: "worktree-removed", role: "status", tabindex: -1 },
      icon("check"),
      h("p", `Removed ${removed}. To bring it back: `, command(`git arbor restore ${removed}`)),
      h("button.icon-btn", { "aria-label": "Dismiss", onclick: dismiss }, icon("x")),
    )
  );
}
