import { focusSoon, h } from "../lib/dom.js";
import { count } from "../lib/words.js";
import { toast } from "../ui/announce.js";
import { icon } from "../ui/icon.js";
import { Draft } from "./composer.js";
import { REVEALED_AT_ONCE } from "./file_state.js";
import { Memo } from "./memo.js";
import { spotOf } from "./placement.js";
import { exact } from "./text.js";
import { newNoteForm, thread } from "./thread.js";

/** @import { FileState, Gap } from "./file_state.js" */
/** @import { Placed } from "./placement.js" */
/** @import { Review } from "./state.js" */
/** @import { Line } from "./types.js" */

const SIGNS = { added: "+", removed: "−", context: "" };

/**
 * A file's lines, each followed by what was said of it.
 * @param {Review} review
 * @param {FileState} file
 * @param {Placed[]} placed
 * @param {boolean} markCrlf
 */
export function lines(review, file, placed, markCrlf) {
  const bySpot = Map.groupBy(placed, (entry) => entry.spot);
  const rows = [];
  for (const row of file.drawnRows.of(file.rows)) {
    if (!("kind" in row)) {
      rows.push(gap(file, row));
      continue;
    }
    const memo = file.drawnLines.get(row) ?? new Memo();
    file.drawnLines.set(row, memo);
    const isFirst = row === file.content?.hunks[0].lines[0];
    rows.push(memo.of([markCrlf], () => line(review, file, row, { isFirst, markCrlf })));
    const said = bySpot.get(spotOf(row));
    if (said) rows.push(remarks(review, file, row, said));
  }
  const highest = file.rows.reduce(
    (most, row) => ("kind" in row ? Math.max(most, row.new ?? 0, row.old ?? 0) : most),
    0,
  );
  const style = { "--digits": `${Math.max(2, String(highest).length)}ch` };
  return h("div.lines", { style, onkeydown: moveByArrow }, rows);
}

/**
 * @param {FileState} file
 * @param {Line} row
 */
const idOf = (file, row) => `${file.id}-${spotOf(row).replace(" ", "-")}`;

/** The rest of a line that wraps stays within its indentation. @param {Line} row */
function indentOf({ text }) {
  const indent = text.slice(0, text.length - text.trimStart().length);
  const spaces = indent.replaceAll("\t", "").length;
  return indent ? { "--tabs": `${indent.length - spaces}`, "--spaces": `${spaces}` } : undefined;
}

/**
 * @param {Review} review
 * @param {FileState} file
 * @param {Line} row
 * @param {{isFirst: boolean, markCrlf: boolean}} options
 */
function line(review, file, row, { isFirst, markCrlf }) {
  /** @param {any} event */
  const onclick = (event) => {
    // A finger has no room to aim for the margin; a mouse needs the text for selecting.
    const isTap = matchMedia("(pointer: coarse)").matches && getSelection()?.isCollapsed;
    if (isTap || event.target.closest("button")) startNote(review, file, row);
  };
  const name =
    row.kind === "context" ? "Line" : row.kind === "added" ? "Added line" : "Removed line";
  return h(
    "div.line",
    { key: spotOf(row), class: row.kind, onclick },
    h("button.line-margin", {
      id: idOf(file, row),
      tabindex: isFirst ? 0 : -1,
      "data-old": row.old,
      "data-new": row.new,
      "aria-label": `${name} ${row.new ?? row.old}: add a note`,
      "aria-describedby": `${idOf(file, row)}-text`,
    }),
    h(
      "code.line-text",
      { id: `${idOf(file, row)}-text`, "data-sign": SIGNS[row.kind], style: indentOf(row) },
      (row.spans ?? [row]).map((span) =>
        "changed" in span ? h("mark", exact(span.text)) : exact(span.text),
      ),
      markCrlf && row.crlf && h("span.line-end", "CRLF"),
      row.noNewline && h("span.line-end", "no newline"),
    ),
  );
}

/**
 * @param {Review} review
 * @param {FileState} file
 * @param {Line} row
 */
function startNote(review, { change, diff }, row) {
  // Since a rebased approval, the old side is a tree that no commit has.
  if (!row.new && diff.approved && diff.approved !== diff.from) {
    toast("Notes on removed lines are left under All changes");
    return;
  }
  const [side, blob, commit, path] = row.new
    ? /** @type {const} */ (["new", change.newId, diff.head, change.path])
    : /** @type {const} */ (["old", change.oldId, diff.from, change.oldPath]);
  const anchor = { commit, path, line: row.new ?? row.old ?? 0, code: row.text };
  const begun = review.newNotes.find(
    (other) =>
      other.blob === blob && other.anchor.path === path && other.anchor.line === anchor.line,
  );
  const newNote = begun ?? { anchor, side, blob, draft: new Draft() };
  review.newNotes = review.newNotes.filter((other) => other !== begun && other.draft.text.trim());
  review.newNotes.push(newNote);
  focusSoon(newNote.draft.id);
}

/**
 * @param {Review} review
 * @param {FileState} file
 * @param {Line} row
 * @param {Placed[]} said
 */
function remarks(review, file, row, said) {
  // A note on a line that the task removes was never on the head, so it has not gone out of date.
  const outdated = !row.new && Boolean(file.diff.approved);
  return h(
    "div.line-notes",
    { key: `notes ${spotOf(row)}` },
    said.map(({ note, newNote }) =>
      note ? thread(review, note, { outdated }) : newNoteForm(review, newNote, idOf(file, row)),
    ),
  );
}

/**
 * @param {FileState} file
 * @param {Gap} hidden
 */
function gap(file, hidden) {
  const length = hidden.last - hidden.first + 1;
  /** @type {(end: "top" | "bottom", label: string, face: import("../lib/dom.js").Child) => any} */
  const button = (end, label, face) => {
    const onclick = async (/** @type {MouseEvent} */ event) => {
      if (file.loading.busy) return;
      const revealed = await file.reveal(hidden, end);
      const byKeyboard = event.detail === 0;
      if (revealed?.length && byKeyboard) focusSoon(idOf(file, revealed[0]));
    };
    return h("button", { class: `gap-${end}`, "aria-label": label, title: label, onclick }, face);
  };
  const summary = [
    h("span", count(length, "unchanged line")),
    h("code.truncate", exact(hidden.heading)),
  ];
  const props = { key: `gap ${hidden.first}` };
  if (length <= REVEALED_AT_ONCE) {
    const label = `Show ${count(length, "unchanged line")}`;
    return h("div.gap", props, button("top", label, [icon("more"), summary]));
  }
  return h(
    "div.gap",
    props,
    hidden.first > 1 && button("top", `Show the next ${REVEALED_AT_ONCE} lines`, icon("down")),
    hidden !== file.rows.at(-1) &&
      button("bottom", `Show the previous ${REVEALED_AT_ONCE} lines`, icon("down")),
    summary,
  );
}

/** @param {any} event */
function moveByArrow(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[/** @type {string} */ (event.key)];
  if (!step || !event.target.matches(".line-margin")) return;
  const margins = [...event.currentTarget.querySelectorAll(".line-margin")];
  margins[margins.indexOf(event.target) + step]?.focus();
  event.preventDefault();
}
