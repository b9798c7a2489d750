import { fetched, send } from "../lib/api.js";
import { focusSoon, h } from "../lib/dom.js";
import { live } from "../lib/live.js";
import { canManage } from "../lib/session.js";
import { Action, refusalNotice } from "../ui/action.js";
import { toast } from "../ui/announce.js";
import { dialog } from "../ui/dialog.js";
import { manageNotice } from "../ui/manage.js";
import { listing, relist } from "./listing.js";

/** @import { Branches } from "./types.js" */
/** @typedef {{fresh: boolean, base: string, name: string, existing: string, task: string, action: Action}} Draft */

/** @type {Draft | null} */
let draft = null;

export function startCreating() {
  draft = { fresh: true, base: "", name: "", existing: "", task: "", action: new Action() };
}

export function createDialog() {
  if (!draft) return null;
  const mine = draft;
  const close = () => {
    if (draft === mine) draft = null;
    focusSoon("new-worktree");
  };
  const { data, error } = fetched("/api/branches", listing.rows);
  /** @type {Branches} */
  const known = data ?? { branches: [], branches_in_use: [], current_branch: null };
  const base = mine.base || live.repository?.trunk || "";
  const create = async () => {
    const request = mine.fresh ? { base, branch: mine.name } : { branch: mine.existing };
    const tree = await send("POST", "/api/worktrees", { ...request, task: mine.task });
    await relist();
    close();
    toast(`Added ${tree.task}`);
  };
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    await mine.action.run(create);
    // A hook can take minutes, so the dialog may have been closed. A refusal brings it back.
    if (mine.action.refusal) draft ??= mine;
  };
  return dialog(
    { label: "New worktree", onclose: close, props: { class: "worktree-dialog" } },
    manageNotice("add a worktree"),
    h(
      "form.worktree-form",
      { onsubmit },
      h("div.worktree-kinds", { role: "radiogroup", "aria-label": "Branch" }, [
        kind(mine, true, "New branch"),
        kind(mine, false, "Existing branch"),
      ]),
      mine.fresh
        ? [
            branchField(mine, "base", "Start from, and land on", base, known),
            textField(
              mine,
              "name",
              "Branch",
              "Left empty, it is task/<task>, and goes with the worktree.",
            ),
          ]
        : branchField(mine, "existing", "Branch", mine.existing, known),
      textField(
        mine,
        "task",
        "Task",
        "Lowercase letters, digits and dashes. Left empty, a name is made.",
      ),
      error && refusalNotice(error.message),
      mine.action.notice(),
      h(
        "div.form-buttons",
        h("button.btn", { type: "button", onclick: close }, mine.action.busy ? "Close" : "Cancel"),
        h(
          "button.btn.primary",
          { disabled: mine.action.busy || !canManage() },
          mine.action.busy ? "Creating…" : "Create",
        ),
      ),
    ),
  );
}

/**
 * @param {Draft} mine
 * @param {boolean} fresh
 * @param {string} label
 */
function kind(mine, fresh, label) {
  const onchange = () => {
    mine.fresh = fresh;
    mine.action.refusal = null;
  };
  return h(
    "label",
    h("input", { type: "radio", name: "kind", checked: mine.fresh === fresh, onchange }),
    label,
  );
}

/**
 * @param {Draft} mine
 * @param {"base" | "name" | "existing" | "task"} name
 */
const bound = (mine, name) => ({
  name,
  oninput: (/** @type {any} */ { target }) => {
    mine[name] = target.value;
  },
});

/**
 * @param {Draft} mine
 * @param {"name" | "task"} name
 * @param {string} label
 * @param {string} hint
 */
function textField(mine, name, label, hint) {
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return h(
    "label.worktree-field",
    label,
    h("input.input", {
      ...bound(mine, name),
      ...plain,
      value: mine[name],
      placeholder: "Optional",
    }),
    h("span.muted", hint),
  );
}

/**
 * @param {Draft} mine
 * @param {"base" | "existing"} name
 * @param {string} label
 * @param {string} value
 * @param {Branches} known
 */
function branchField(mine, name, label, value, known) {
  const taken = new Set(name === "existing" ? known.branches_in_use : []);
  /** @param {string} branch */
  const option = (branch) => {
    const note =
      branch === known.current_branch ? " (current)" : taken.has(branch) ? " (in use)" : "";
    return h("option", { key: branch, value: branch, disabled: taken.has(branch) }, branch + note);
  };
  const free = known.branches.length > taken.size;
  return h(
    "label.worktree-field",
    label,
    h(
      "select.input",
      { ...bound(mine, name), required: true, value },
      !value && h("option", { value: "" }, free ? "Choose a branch" : "No branch is free"),
      known.branches.map(option),
    ),
  );
}
