import { h } from "../lib/dom.js";
import { count } from "../lib/words.js";
import { refusalNotice } from "../ui/action.js";
import { icon } from "../ui/icon.js";
import { loading } from "../ui/page.js";
import { crlfOf, facts, summary } from "./file_facts.js";
import { lines } from "./lines.js";
import { fold, setViewed } from "./moves.js";
import { countOpen, spotOf } from "./placement.js";
import { exact, lineCounts } from "./text.js";
import { newNoteForm, thread } from "./thread.js";

/** @import { FileState } from "./file_state.js" */
/** @import { Placed } from "./placement.js" */
/** @import { Review } from "./state.js" */

/**
 * One changed file: its header and, while it is open, its diff.
 * @param {Review} review
 * @param {FileState} file
 * @param {Placed[]} placed
 */
export function fileCard(review, file, placed) {
  const seen = review.viewed.of(file.change);
  const { open, rows, content, diff } = file;
  // A draft changes in place, so a file with anything said of it is always drawn afresh.
  const said = open && placed.length > 0 ? Symbol("changing") : countOpen(placed);
  const inputs = [seen, open, rows, file.drawnRows.size, content, diff, file.loading.refusal, said];
  return file.card.of(inputs, () =>
    h(
      "section.file",
      { key: file.id, id: file.id, class: { open, viewed: seen === "viewed" } },
      header(review, file, seen, countOpen(placed)),
      open && h("div.file-body", body(review, file, placed)),
    ),
  );
}

/** @param {import("./types.js").Change} change */
export const statusMark = ({ status }) =>
  h(
    "span.file-status",
    { class: status, role: "img", "aria-label": status, title: status },
    status[0],
  );

/** @param {number} open */
export const noteCount = (open) =>
  open > 0 &&
  h(
    "span.chip.info",
    { role: "img", "aria-label": count(open, "open note") },
    icon("comment"),
    open,
  );

/**
 * @param {Review} review
 * @param {FileState} file
 * @param {import("./viewed.js").Seen} seen
 * @param {number} openNotes
 */
function header(review, file, seen, openNotes) {
  const { change } = file;
  const name = change.path.lastIndexOf("/") + 1;
  const toggle = h(
    "button.file-toggle",
    {
      id: `${file.id}-toggle`,
      "aria-expanded": file.open,
      onclick: () => (file.open ? fold(file) : file.show()),
    },
    icon("chevron"),
    statusMark(change),
    h(
      "span.file-title",
      h(
        "span.file-path",
        h("span.muted", exact(change.path.slice(0, name))),
        h("b", exact(change.path.slice(name))),
      ),
      change.status === "renamed" && h("span.file-was", "from ", exact(change.oldPath)),
      change.binary ? h("span.file-was", "binary") : lineCounts(change),
      change.oldMode &&
        change.newMode &&
        change.oldMode !== change.newMode &&
        h("span.file-was", "mode"),
      noteCount(openNotes),
      seen === "changed" && h("span.chip.warn", "Changed since viewed"),
    ),
  );
  const mark = h("input", {
    type: "checkbox",
    checked: seen === "viewed",
    "aria-label": `Viewed ${change.path}`,
    onclick: () => setViewed(review, file, seen !== "viewed"),
  });
  return h("header.file-head", h("h2", toggle), h("label.file-viewed", mark, "Viewed"));
}

/**
 * @param {Review} review
 * @param {FileState} file
 * @param {Placed[]} placed
 */
function body(review, file, placed) {
  const { refusal } = file.loading;
  const retry = !file.content && h("button.btn", { onclick: () => file.show() }, "Try again");
  const problem = refusal && h("div.file-summary", refusalNotice(refusal.message), retry);
  if (!file.content) return problem ?? loading();

  const crlf = crlfOf(file);
  const shown = new Set(
    placed.length > 0 ? file.rows.map((row) => "kind" in row && spotOf(row)) : [],
  );
  const elsewhere = placed.filter(({ spot }) => !shown.has(spot));
  return [
    facts(file, crlf),
    problem,
    elsewhere.length > 0 && h("div.line-notes", quotedNotes(review, elsewhere)),
    summary(file) ?? lines(review, file, placed, crlf === "some"),
  ];
}

/**
 * Notes and drafts whose lines are not on screen.
 * @param {Review} review
 * @param {Placed[]} placed
 */
export const quotedNotes = (review, placed) =>
  placed.map(({ note, newNote }) =>
    note ? thread(review, note, { quoted: true }) : newNoteForm(review, newNote),
  );
