import { send } from "../lib/api.js";
import { focusSoon, h } from "../lib/dom.js";
import { canManage } from "../lib/session.js";
import { moment } from "../lib/time.js";
import { announce } from "../ui/announce.js";
import { icon } from "../ui/icon.js";
import { composer, Draft } from "./composer.js";
import { exact, nameOf, taskApi, typed } from "./text.js";

/** @import { NewNote, Review } from "./state.js" */
/** @import { Anchor, Note, Remark } from "./types.js" */

/**
 * A note with its replies. One that is not under its line quotes the line.
 * @param {Review} review
 * @param {Note} note
 * @param {{quoted?: boolean, outdated?: boolean}} [options]
 */
export function thread(review, note, { quoted = false, outdated = note.outdated } = {}) {
  const reply = review.replies.get(note.id);
  const folded = note.resolved && !review.unfolded.has(note.id) && !reply;
  return h(
    "article.note",
    {
      key: `note-${note.id}`,
      id: `note-${note.id}`,
      tabindex: -1,
      "aria-label": `Note ${note.id} on line ${note.line}`,
    },
    note.resolution && resolvedBar(review, note, folded),
    !folded && [
      quoted && quote(note),
      remark(note, outdated && h("span.chip.warn", "Outdated"), h("span.note-number", note.id)),
      note.replies.map((entry) => remark(entry)),
      reply ? replyForm(review, note, reply) : canManage() && buttons(review, note),
    ],
  );
}

/** @param {Anchor} anchor */
const quote = ({ path, line, code }) =>
  h("div.note-quote", h("span.muted", exact(`${path}:${line}`)), h("code", exact(code.trim())));

/**
 * @param {Remark} said
 * @param {...import("../lib/dom.js").Child} marks
 */
const remark = (said, ...marks) =>
  h(
    "div.remark",
    h("header", h("strong.truncate", { title: said.by }, nameOf(said.by)), moment(said.at), marks),
    h("div.typed", typed(said.text.trim())),
  );

/**
 * @param {Review} review
 * @param {Note} note
 * @param {boolean} folded
 */
const resolvedBar = (review, note, folded) =>
  h(
    "button.note-resolved",
    {
      id: `note-${note.id}-fold`,
      "aria-expanded": !folded,
      onclick: () => review.unfolded.delete(note.id) || review.unfolded.add(note.id),
    },
    icon("done"),
    h(
      "span.truncate",
      `Resolved by ${nameOf(note.resolution?.by ?? "")}`,
      folded && `: ${note.text}`,
    ),
    icon(folded ? "chevron" : "down"),
  );

/**
 * @param {Review} review
 * @param {Note} note
 */
function buttons(review, note) {
  const resolving = review.resolving(note.id);
  const startReply = () => {
    const draft = new Draft();
    review.replies.set(note.id, draft);
    focusSoon(draft.id);
  };
  const resolve = () =>
    resolving.run(async () => {
      await send("POST", taskApi(review.task, `notes/${note.id}/resolve`), {});
      await review.loadNotes();
      focusSoon(`note-${note.id}-fold`);
    });
  return h(
    "footer",
    resolving.notice(),
    h("button.btn.quiet", { onclick: startReply }, icon("comment"), "Reply"),
    !note.resolved &&
      h(
        "button.btn.quiet",
        { disabled: resolving.busy, onclick: resolve },
        icon("check"),
        "Resolve",
      ),
  );
}

/**
 * @param {Review} review
 * @param {Note} note
 * @param {Draft} draft
 */
function replyForm(review, note, draft) {
  const close = () => {
    review.replies.delete(note.id);
    focusSoon(`note-${note.id}`);
  };
  const submit = async () => {
    await send("POST", taskApi(review.task, `notes/${note.id}/replies`), { text: draft.text });
    await review.loadNotes();
    close();
    announce("Replied");
  };
  return composer(draft, { label: "Reply", button: "Reply", deed: "reply", submit, cancel: close });
}

/**
 * The form for a note that is being written.
 * @param {Review} review
 * @param {NewNote} newNote
 * @param {string} [lineId] the button of its line, if that is on screen
 */
export function newNoteForm(review, newNote, lineId) {
  const { anchor, draft, side } = newNote;
  const close = () => {
    review.newNotes = review.newNotes.filter((other) => other !== newNote);
    if (lineId) focusSoon(lineId);
  };
  const submit = async () => {
    const { path, line, commit } = anchor;
    await send("POST", taskApi(review.task, "notes"), { path, line, commit, text: draft.text });
    await review.loadNotes();
    close();
    announce("Note added");
  };
  const label = `Note on ${side === "old" ? "removed " : ""}line ${anchor.line}`;
  return h(
    "div.note",
    { key: draft.id },
    !lineId && quote(anchor),
    composer(draft, { label, button: "Add note", deed: "leave a note", submit, cancel: close }),
  );
}
