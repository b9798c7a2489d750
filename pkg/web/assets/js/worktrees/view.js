import { send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { canManage } from "../lib/session.js";
import { byteSize } from "../lib/words.js";
import { Action, refusalNotice } from "../ui/action.js";
import { icon } from "../ui/icon.js";
import { manageNotice } from "../ui/manage.js";
import { empty, loading, page, section } from "../ui/page.js";
import { createDialog, startCreating } from "./create.js";
import { keepListing, listing } from "./listing.js";
import { removedNotice } from "./remove.js";
import { worktreeRow } from "./row.js";

/** @import { Worktree } from "./types.js" */

const measuring = new Action();
/** Bytes by id, as last measured. @type {Map<string, number | undefined>} */
let sizes = new Map();

export function render() {
  const { rows, refusal } = listing;
  const content = h(
    "div.worktrees",
    keepListing,
    refusal && refusal.reason !== "offline" && refusalNotice(refusal.message),
    measuring.notice(),
    rows
      ? [removedNotice(rows), lists(rows), manageNotice("add or remove worktrees")]
      : !refusal && loading(),
  );
  return [page({ title: "Worktrees", actions: actions(rows ?? []) }, content), createDialog()];
}

async function measure() {
  /** @type {Worktree[]} */
  const rows = await send("GET", "/api/worktrees?size=true");
  sizes = new Map(rows.map((tree) => [tree.id, tree.sizeBytes]));
}

/** @param {Worktree[]} rows */
const actions = (rows) => [
  rows.length > 0 &&
    h(
      "button.btn",
      { id: "measure-worktrees", disabled: measuring.busy, onclick: () => measuring.run(measure) },
      measuring.busy ? "Measuring…" : "Disk use",
    ),
  canManage() &&
    h(
      "button.btn.primary",
      { id: "new-worktree", "aria-label": "New worktree", onclick: startCreating },
      icon("plus"),
      "New",
    ),
];

/** @param {Worktree[]} rows */
function lists(rows) {
  if (rows.length === 0) {
    const text = [
      "Each task gets one. Those made with ",
      h("code", "git worktree add"),
      " show here too.",
    ];
    return empty({ icon: "folder", title: "No worktrees", text });
  }
  const footnote = h(
    "p.worktrees-note",
    "git-arbor never removes these. ",
    h("code", "git arbor adopt <path>"),
    " makes one a task.",
  );
  const tasks = rows.filter((tree) => tree.managed);
  const others = rows.filter((tree) => !tree.managed);
  return [list("Tasks", tasks), list("Made by hand", others, footnote)];
}

/**
 * @param {string} title
 * @param {Worktree[]} rows
 * @param {import("../lib/dom.js").Child} [footnote]
 */
function list(title, rows, footnote) {
  if (rows.length === 0) return null;
  const total = rows.reduce((sum, tree) => sum + (sizes.get(tree.id) ?? Number.NaN), 0);
  return section(
    { title, note: Number.isNaN(total) ? rows.length : `${rows.length} · ${byteSize(total)}` },
    h(
      "ul.panel",
      rows.map((tree) => worktreeRow(tree, sizes.get(tree.id))),
    ),
    footnote,
  );
}
